//! The values that a `Child` hands over are part of its tree's type, so their types must be known.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use crate::errors::Errors;
use crate::syntax::{Expr, Mode, Node, Op, Pattern, Role, Tree};

pub fn check(tree: &mut Tree, errors: &mut Errors) {
    let parameters = tree.header.parameters.iter();
    let scope = parameters.map(|it| (it.name.to_string(), (!it.is_ref).then(|| it.ty.clone())));
    Checker { scope: scope.collect(), counts: BTreeMap::new(), errors }
        .visit(&mut tree.root, false);
}

struct Checker<'a> {
    /// Innermost last. Only a name that expressions copy has a type here.
    scope: Vec<(String, Option<TokenStream>)>,
    /// How many values the first `Child` of each position hands over.
    counts: BTreeMap<usize, usize>,
    errors: &'a mut Errors,
}

impl Checker<'_> {
    fn visit(&mut self, node: &mut Node, is_handed: bool) {
        match node.op {
            Op::Child(position) => self.child(node, position),
            Op::Inputs if !is_handed => {
                let fix = "remove these names, and bind values with `let`";
                self.errors.at(node.span, format!("only a child of a `use` takes values: {fix}"));
                return node.give_up();
            }
            _ => {}
        }
        let (outer, is_match) = (self.scope.len(), matches!(node.op, Op::Match { .. }));
        node.code.patterns.iter().filter(|_| !is_match).for_each(|pattern| self.bind(pattern));
        for (position, child) in node.children.iter_mut().enumerate() {
            if let Some(arm) = node.code.patterns.get(position).filter(|_| is_match) {
                self.scope.truncate(outer);
                self.bind(arm);
            }
            self.visit(child, matches!(node.op, Op::Use(_)));
        }
        if !node.op.is_let() {
            self.scope.truncate(outer);
        }
    }

    fn bind(&mut self, pattern: &Pattern) {
        let typed = pattern.typed.iter();
        self.scope.extend(pattern.untyped.iter().map(|name| (name.to_string(), None)));
        self.scope.extend(
            typed.map(|it| (it.name.to_string(), (it.mode == Mode::Copy).then(|| it.ty.clone()))),
        );
    }

    fn child(&mut self, node: &mut Node, position: usize) {
        let code = &mut node.code;
        let count = *self.counts.entry(position).or_insert(code.handed.len());
        if count != code.handed.len() {
            let message = format!(
                "each `Child({position})` must hand over as many values as the first: {count}"
            );
            self.errors.at(node.span, message);
            return node.give_up();
        }
        let Some(values) = code.expressions.get_mut(&Role::Build) else { return };
        for (value, ty) in values.body.written_mut().iter_mut().zip(&mut code.handed) {
            let name = value.tokens.to_string();
            let known = || self.scope.iter().rfind(|(it, _)| *it == name)?.1.clone();
            *ty = ty.take().or_else(known);
            if ty.is_none() {
                if !value.is_faulty() {
                    let fix = "write `value as Type`, or hand over a `Copy` binding or parameter";
                    self.errors.over(&value.tokens, format!("name the type of this value: {fix}"));
                }
                (*value, *ty) = (Expr::faulty(), Some(quote::quote!(())));
            }
        }
    }
}

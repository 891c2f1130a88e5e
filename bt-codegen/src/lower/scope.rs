//! The user's expressions, and the names that each can see.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;

use super::builder::Builder;
use super::names::unmarked;
use super::site::Site;
use crate::plan::{Access, Body, Expression, ExpressionId, LocalId, Name, Source, Type, Value};
use crate::syntax::Expr;
use crate::tokens::is_field;

impl Builder<'_> {
    pub fn expression(
        &mut self,
        site: &Site<'_>,
        verb: &str,
        access: Access,
        output: Type,
        body: Body,
    ) -> ExpressionId {
        let (name, names) = (format!("{verb}_{}", self.number(site)), self.names_in(&body));
        self.plan.expressions.push(Expression { name, row: site.row, access, names, output, body })
    }

    /// The value of an expression that only reads, and has the runtime's type `output`.
    pub fn read(
        &mut self,
        site: &Site<'_>,
        verb: &str,
        output: &'static str,
        expr: &Expr,
    ) -> Value {
        self.evaluate(site, verb, Access::Shared, output, expr)
    }

    pub fn evaluate(
        &mut self,
        site: &Site<'_>,
        verb: &str,
        access: Access,
        output: &'static str,
        expr: &Expr,
    ) -> Value {
        let body = Body::Value(Source::Expr(expr.clone()));
        Value::User(self.expression(site, verb, access, Type::named(output), body), Vec::new())
    }

    pub fn draw(&mut self, site: &Site<'_>) -> Value {
        Value::User(
            self.ask_context(site, "draw", "Rng::next_u32", Access::Mutable, "u32"),
            Vec::new(),
        )
    }

    /// All nodes share one function for each method, so that a missing trait is one error.
    pub fn ask_context(
        &mut self,
        site: &Site<'_>,
        name: &str,
        method: &'static str,
        access: Access,
        output: &'static str,
    ) -> ExpressionId {
        let add = || {
            self.plan.expressions.push(Expression {
                name: name.to_owned(),
                row: site.row,
                access,
                names: Vec::new(),
                output: Type::named(output),
                body: Body::Context(method, site.node.node.span),
            })
        };
        *self.context_methods.entry(method).or_insert_with(add)
    }

    /// Lets the nodes that are lowered next see the bindings of `local`, as far as its parent's end.
    pub fn bring_into_scope(&mut self, local: LocalId) {
        let bindings = self.plan.locals[local].bindings.iter().enumerate();
        let named = bindings.map(|(position, it)| (text(&it.name), Name::Binding(local, position)));
        self.scope.extend(named);
        let bindings = self.plan.locals[local].bindings.iter();
        self.bound.extend(bindings.map(|it| (text(&it.name), it.name.clone())));
    }

    pub fn hide(&mut self, untyped: &[Ident]) {
        self.scope.extend(untyped.iter().map(|name| (text(name), Name::Untyped(name.clone()))));
    }

    /// Fetching a binding has a cost, so an expression gets only those that it could mean. Which of
    /// them it does mean is for rustc to say.
    fn names_in(&self, body: &Body) -> Vec<Name> {
        let header = self.plan.header;
        let is_part = matches!(body, Body::Port { .. } | Body::Gateway { .. });
        let words = words(body.written());
        // A `with` may be evaluated for an idle subtree, which has no parameters.
        let parameters = header.parameters.iter().enumerate();
        let parameters = parameters.filter(|(_, it)| !is_part || words.contains(&text(&it.name)));

        // An editor offers only what is in scope, so the first letters of a name count too.
        let context = text(&header.context.name);
        let unknown = words.iter().filter(|&word| {
            *word != context && !word.is_empty() && self.scope.iter().all(|(name, _)| name != word)
        });
        let unknown: Vec<_> = unknown.collect();
        let bindings = self.scope.iter().filter(|(name, _)| {
            words.contains(name) || unknown.iter().any(|&word| name.starts_with(word))
        });
        let bindings = bindings.map(|(_, name)| name.clone());
        let is_declared = |word: &str| header.parameters.iter().any(|it| text(&it.name) == word);
        let ended = unknown.iter().filter(|word| !is_declared(word));
        let ended = ended.filter_map(|&word| self.bound.get(word)).cloned().map(Name::OutOfScope);
        parameters
            .map(|(position, _)| Name::Parameter(position))
            .chain(bindings)
            .chain(ended)
            .collect()
    }
}

pub fn text(name: &Ident) -> String {
    unmarked(&name.unraw().to_string())
}

/// Each word that could be a variable, even in a format string.
pub fn words<'a>(written: impl IntoIterator<Item = &'a TokenStream>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    let mut streams: Vec<_> = written.into_iter().cloned().collect();
    while let Some(stream) = streams.pop() {
        let tokens = Vec::from_iter(stream);
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Ident(word) if !is_field(&tokens, at) => _ = words.insert(text(word)),
                TokenTree::Literal(literal) => {
                    let literal = literal.to_string();
                    let holes = literal.split('{').skip(1).filter_map(|it| it.split('}').next());
                    let is_break = |c: char| !unicode_ident::is_xid_continue(c);
                    words.extend(holes.flat_map(|hole| hole.split(is_break)).map(str::to_owned));
                }
                _ => {}
            }
        }
    }
    words
}

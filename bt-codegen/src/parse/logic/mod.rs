//! The body of a `logic!` tree: rules, each quoted, unquoted or a table.

mod formula;
mod lex;

use std::collections::btree_map::{BTreeMap, Entry};

use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use syn::ext::IdentExt;

use self::formula::Formulas;
use super::cursor::{self, Cursor};
use super::limits::Budget;
use super::repair::faulty;
use crate::errors::Errors;
use crate::syntax::{Node, Op, Rule, Text, Tree};
use crate::tokens::{is_group, is_punct};

pub fn parse(body: &Group, tree: &mut Tree, errors: &mut Errors) {
    let tokens = cursor::tokens(body.stream());
    if tokens.is_empty() {
        errors.at(body.span(), "a logic tree needs a rule: `Default = \"IsHungry & [Eat]\";`");
    }
    let mut indices = BTreeMap::new();
    let mut written = Vec::new();
    for (name, formula) in split(Cursor::new(&tokens, body.span_close()), errors) {
        if let Entry::Vacant(index) = indices.entry(name.unraw().to_string()) {
            index.insert(written.len());
            written.push((name, formula));
        } else {
            errors.at(
                name.span(),
                format!("the rule `{name}` is defined twice: join the two with `|`"),
            );
        }
    }

    let mut budget = Budget::default();
    let mut rules = Vec::new();
    for &(name, tokens) in &written {
        let mut formulas = Formulas::new(name, &indices, &mut budget, errors);
        let body = match tokens {
            [TokenTree::Group(table)] if is_group(&tokens[0], Delimiter::Brace) => {
                formulas.table(table)
            }
            _ => formulas.formula(tokens),
        };
        let body = body.unwrap_or_else(|| faulty(name.span()));
        rules.push(Rule { name: name.unraw().to_string(), body });
    }
    if let (Some(&(name, _)), false) = (written.first(), budget.spent) {
        let text = Text { kind: "Rule", source: name.unraw().to_string(), ..Text::default() };
        tree.root = Node::new(Op::Logic(0), name.span(), text);
        tree.rules = rules;
    }
}

/// Each rule's name, and what follows its `=`.
fn split<'a>(mut cursor: Cursor<'a>, errors: &mut Errors) -> Vec<(&'a Ident, &'a [TokenTree])> {
    let begins_rule =
        |pair: &[TokenTree]| matches!(pair, [TokenTree::Ident(_), equals] if is_punct(equals, '='));
    let mut rules = Vec::new();
    while !cursor.is_empty() {
        if cursor.punct(';').is_some() {
            continue;
        }
        let span = cursor.span();
        let (Some(name), Some(_)) = (cursor.ident(), cursor.punct('=')) else {
            errors.at(span, "expected a rule: `Name = \"IsHungry & [Eat]\";`");
            cursor.take_until(|token| is_punct(token, ';'));
            continue;
        };
        let rest = cursor.rest();
        let ends =
            |&at: &usize| is_punct(&rest[at], ';') || rest.get(at..at + 2).is_some_and(begins_rule);
        let mut formula = cursor.take((0..rest.len()).find(ends).unwrap_or(rest.len()));
        if !cursor.is_empty() && cursor.punct(';').is_none() {
            let span = formula.last().map_or(span, TokenTree::span);
            errors.at(span, format!("expected `;` to end the rule `{name}`"));
            if let [kept @ .., comma] = formula
                && is_punct(comma, ',')
            {
                formula = kept;
            }
        }
        rules.push((name, formula));
    }
    rules
}

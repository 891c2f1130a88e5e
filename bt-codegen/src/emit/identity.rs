//! The texts by which saved trees know nodes. They hold hashes of these, which never change.

use std::collections::BTreeSet;

use pleach_machine::saving::Written;
use pleach_machine::spelling::{Omit, element, listed, literal};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::syntax::{Node, Op, Text};
use crate::tokens::{self, is_punct, is_word, unwrapped};

pub fn written(node: &Node) -> Written<'_> {
    let names = node.code.patterns.iter().flat_map(|it| &it.typed);
    let names = BTreeSet::from_iter(names.map(|it| tokens::spelling(&it.name)));
    let constants = node.code.wiring.iter().flat_map(|it| &it.constants);
    Written {
        kind: node.text.kind,
        spellings: Omit::EACH.map(|omit| spelling(&node.text, omit)),
        start: node.text.uncut.as_ref().and(Some(&node.text.source)),
        label: node.text.label.as_deref(),
        arm: node.text.arm.as_ref().map(|arm| arm.replace(' ', "")),
        names: Vec::from_iter(names).join(","),
        ty: stored_type(node),
        constants: listed(constants.map(|(key, text)| (&**key, &**text))),
        nests: matches!(node.op, Op::Use(_)) || node.op.rule().is_some(),
    }
}

fn stored_type(node: &Node) -> Option<String> {
    let ty = node.code.stored.as_ref().filter(|_| !matches!(node.op, Op::Use(_)))?;
    if node.code.wiring.is_some() {
        return node.text.source.split(' ').next().map(str::to_owned);
    }
    Some(spelling(&Text { tokens: ty.clone(), ..Text::default() }, Omit::Nothing))
}

/// A node's whole source, less what formatting may change: spaces, and commas before a bracket.
fn spelling(text: &Text, omit: Omit) -> String {
    fn write(tokens: TokenStream, omit: Omit, to: &mut String) {
        let mut tokens = unwrapped(tokens);
        tokens.pop_if(|last| is_punct(last, ','));
        for token in tokens {
            let TokenTree::Group(group) = token else {
                let is_literal = matches!(token, TokenTree::Literal(_))
                    || is_word(&token, "true")
                    || is_word(&token, "false");
                // The 0 of `pair.0` is a name.
                let is_field = to.ends_with('.') && !to.ends_with("..");
                literal(
                    &token.to_string(),
                    if is_literal && !is_field { omit } else { Omit::Nothing },
                    to,
                );
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ['{', '}'],
                Delimiter::Bracket => ['[', ']'],
                Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
            };
            to.push(open);
            write(group.stream(), omit, to);
            to.push(close);
        }
    }

    if text.tokens.is_empty() {
        return element(text.uncut.as_ref().unwrap_or(&text.source), omit);
    }
    let mut spelling = String::new();
    write(text.tokens.clone(), omit, &mut spelling);
    spelling
}

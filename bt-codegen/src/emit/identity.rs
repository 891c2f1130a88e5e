//! What saved trees know nodes and variables by. They hold these hashes and names, which never change.

use std::collections::BTreeSet;

use pleach_machine::machine::Usage;
use pleach_machine::spelling::{Omit, digits, element, items, listed, literal};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::emitter::Emitter;
use crate::syntax::{Node, Op, Row, Text};
use crate::tokens::{self, is_punct, is_word, unwrapped};

pub fn purpose(usage: Usage) -> &'static str {
    match usage {
        Usage::Attempts(_) => "attempts",
        Usage::Round => "round",
        Usage::Rounds(_) => "rounds",
        Usage::Successes(_) => "successes",
        Usage::Failures(_) => "failures",
        Usage::Verdict => "verdict",
        Usage::Tally(_) => "tally",
        Usage::Next(_) => "next",
        Usage::Chosen(_) => "chosen",
        Usage::Result => "result",
        Usage::Place => "place",
        Usage::Deadline => "deadline",
        Usage::ReadyAt => "ready_at",
        Usage::Length => "length",
        Usage::Wake => "wake",
        Usage::Watch => "watch",
        Usage::Bound => "bound",
        Usage::Arm => "arm",
        Usage::Parameters => "parameters",
        Usage::HasActed => "has_acted",
        Usage::IsFresh => "is_fresh",
        Usage::IsStale => "stale",
        Usage::HasEvent => "has_event",
        Usage::HasFailed => "has_failed",
        Usage::Memory(_) => "memory",
        Usage::Control => "control",
    }
}

impl Emitter<'_> {
    /// That of the tree or the rule at `root`. Unless it `is_whole`, it has only what format 2 had.
    pub fn outline(&self, root: Row, is_whole: bool) -> String {
        let mut outline = String::new();
        self.identify(root, is_whole, &mut outline);
        outline
    }

    /// Writes a node's kind, the texts that it has, each after its sign, and its children in brackets.
    fn identify(&self, row: Row, is_whole: bool, to: &mut String) {
        let node = self.plan.own.nodes[usize::from(row)];
        let nests = matches!(node.op, Op::Use(_)) || node.op.rule().is_some();
        let [own, lower] = node.op.check().map_or([0; 2], |it| [it.own, it.lower].map(u8::from));
        digits(format!("{} {own} {lower}", node.text.kind).bytes(), 3, to);

        let is_leaf = node.children.is_empty() || nests;
        let names =
            node.code.patterns.iter().flat_map(|it| &it.typed).map(|it| tokens::spelling(&it.name));
        let names = Vec::from_iter(BTreeSet::from_iter(names)).join(",");
        let [source, without_numbers, without_literals] =
            [Omit::Nothing, Omit::Numbers, Omit::Literals].map(|omit| spelling(&node.text, omit));
        let (arm, ty) = (
            node.text.arm.as_ref().map(|arm| arm.replace(' ', "")),
            stored_type(node).filter(|_| is_whole),
        );
        // Format 2 knows a long element only by its start.
        let (source, uncut) = match node.text.uncut {
            Some(_) => (node.text.source.clone(), Some(source)),
            None => (source, None),
        };
        let whole = uncut.as_ref().unwrap_or(&source);
        let is_tuned = is_whole && is_leaf;
        let constants = node.code.wiring.iter().flat_map(|it| &it.constants);
        let constants = listed(constants.map(|(key, text)| (&**key, &**text)));
        let texts = [
            (
                if is_leaf { '=' } else { ':' },
                5,
                Some(&source).filter(|&it| is_leaf || it != node.text.kind),
            ),
            ('~', 5, uncut.as_ref().filter(|_| is_whole)),
            ('#', 5, node.text.label.as_ref()),
            ('?', 5, arm.as_ref()),
            ('$', 5, Some(&names).filter(|names| is_leaf && !names.is_empty())),
            ('+', 3, Some(&without_numbers).filter(|&it| is_tuned && it != whole)),
            ('*', 3, Some(&without_literals).filter(|&it| is_tuned && *it != without_numbers)),
            ('&', 3, ty.as_ref()),
            ('%', 3, Some(&constants).filter(|it| is_whole && !it.is_empty())),
        ];
        for (sign, count, text) in texts {
            if let Some(text) = text {
                to.push(sign);
                digits(text.bytes(), count, to);
            }
        }

        let keeps = |usage| {
            matches!(usage, Usage::Attempts(_) | Usage::Round | Usage::Rounds(_) | Usage::Deadline)
        };
        if is_whole && !is_leaf && !node.op.has_lanes() && self.variable(row, keeps).is_none() {
            to.push('.');
        }
        if nests || !node.children.is_empty() {
            to.push_str(if nests { "(@" } else { "(" });
            self.plan.own.tree.children(row).for_each(|child| self.identify(child, is_whole, to));
            to.push(')');
        }
    }
}

/// The type of its action or `@` node as it is written, or the name of its element. A loop knows
/// its items by position, so it has those.
fn stored_type(node: &Node) -> Option<String> {
    if matches!(node.op, Op::For(_) | Op::Queue { .. }) {
        return Some(items(spelling(&node.text, Omit::Nothing)));
    }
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

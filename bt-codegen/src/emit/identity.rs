//! What saved trees know nodes and variables by. They hold these hashes and names, which never change.

use std::collections::BTreeSet;

use pleach_machine::machine::Usage;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::syntax::{Node, Op, Text};
use crate::tokens::{self, is_punct, unwrapped};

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
        Usage::Result => "result",
        Usage::Place => "place",
        Usage::Deadline => "deadline",
        Usage::ReadyAt => "ready_at",
        Usage::Length => "length",
        Usage::Jitter => "jitter",
        Usage::Wake => "wake",
        Usage::Watch => "watch",
        Usage::Bound => "bound",
        Usage::Arm => "arm",
        Usage::Parameters => "parameters",
        Usage::HasActed => "has_acted",
        Usage::IsFresh => "is_fresh",
        Usage::Memory(_) => "memory",
        Usage::Control => "control",
    }
}

/// A parallel's thresholds, or 1 for each of `self` and `lower` that a guard watches.
pub fn modes(op: &Op) -> [usize; 2] {
    match op {
        Op::Parallel(thresholds) => [thresholds.successes, thresholds.failures],
        op => op.check().map_or([0; 2], |check| [check.own.into(), check.lower.into()]),
    }
}

/// Writes a node's kind, the texts that it has, each after its sign, and its children in brackets.
pub fn identify(node: &Node, to: &mut String) {
    let nests = matches!(node.op, Op::Use(_)) || node.op.rule().is_some();
    // A parallel's thresholds follow its children by default, so they are no part of its kind.
    let [own, lower] = if node.op.check().is_some() { modes(&node.op) } else { [0; 2] };
    digits(format!("{} {own} {lower}", node.text.kind).bytes(), 3, to);

    let is_leaf = node.children.is_empty() || nests;
    let names =
        node.code.patterns.iter().flat_map(|it| &it.typed).map(|it| tokens::spelling(&it.name));
    let names = Vec::from_iter(BTreeSet::from_iter(names)).join(",");
    let source = Some(spelling(&node.text)).filter(|it| is_leaf || it != node.text.kind);
    let texts = [
        (if is_leaf { '=' } else { ':' }, source),
        ('#', node.text.label.clone()),
        ('?', node.text.arm.as_ref().map(|arm| arm.replace(' ', ""))),
        ('$', Some(names).filter(|names| is_leaf && !names.is_empty())),
    ];
    for (sign, text) in texts {
        if let Some(text) = text {
            to.push(sign);
            digits(text.bytes(), 5, to);
        }
    }
    if nests || !node.children.is_empty() {
        to.push_str(if nests { "(@" } else { "(" });
        node.children.iter().for_each(|child| identify(child, to));
        to.push(')');
    }
}

/// A node's whole source, less what formatting may change: spaces, and commas before a bracket.
fn spelling(text: &Text) -> String {
    fn write(tokens: TokenStream, to: &mut String) {
        let mut tokens = unwrapped(tokens);
        tokens.pop_if(|last| is_punct(last, ','));
        for token in tokens {
            let TokenTree::Group(group) = token else {
                to.push_str(&token.to_string());
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ['{', '}'],
                Delimiter::Bracket => ['[', ']'],
                Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
            };
            to.push(open);
            write(group.stream(), to);
            to.push(close);
        }
    }

    if text.tokens.is_empty() {
        return text.source.clone();
    }
    let mut spelling = String::new();
    write(text.tokens.clone(), &mut spelling);
    spelling
}

/// A hash, in the digits of base64url.
fn digits(text: impl Iterator<Item = u8>, count: u32, to: &mut String) {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    // The last bytes have not yet reached FNV's upper bits.
    let hash = fnv(text).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    to.extend(
        (1..=count).map(|place| char::from(DIGITS[(hash >> (64 - 6 * place)) as usize % 64])),
    );
}

/// FNV-1a.
pub fn fnv(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

//! What stands in for a part that is wrong or missing, so that the rest is still compiled.

use proc_macro2::{Ident, Span, TokenTree};

use super::scan;
use crate::syntax::{Node, Op, Outcome, Text};
use crate::tokens::{is_punct, regrouped};

/// Stands in for a node that was reported.
pub fn faulty(span: Span) -> Node {
    let text = Text { kind: "Failure", ..Text::default() };
    Node::new(Op::FAULTY, span, text)
}

/// Keeps the children of a node that was reported, so that their expressions are still checked.
pub fn sequence(mut children: Vec<Node>, span: Span) -> Node {
    for child in &mut children {
        if let Op::Guard(check) | Op::On(check) = &mut child.op {
            check.lower = false;
        }
    }
    Node { op: Op::chain(Outcome::Success), children, ..faulty(span) }
}

/// Puts a word after each `.` or `::` that has none, as there is while an editor offers completions.
/// rustc then reports that word, once, and lists those that it knows. `None` if nothing is missing.
pub fn finished(tokens: &[TokenTree]) -> Option<Vec<TokenTree>> {
    let (mut all, mut changed) = (Vec::new(), false);
    for (at, token) in tokens.iter().enumerate() {
        let is_doubled = |sign| at > 0 && is_punct(&tokens[at - 1], sign);
        let joins =
            (is_punct(token, '.') && !is_doubled('.')) || (is_punct(token, ':') && is_doubled(':'));
        let is_macro_input = at > 0 && is_punct(&tokens[at - 1], '!');
        if let TokenTree::Group(group) = token
            && !is_macro_input
            && let Some(inner) = finished(&Vec::from_iter(group.stream()))
        {
            all.push(regrouped(group, inner));
            changed = true;
        } else if joins && tokens.get(at + 1).is_none_or(scan::is_separator) {
            all.extend([token.clone(), Ident::new("__", token.span()).into()]);
            changed = true;
        } else {
            all.push(token.clone());
        }
    }
    changed.then_some(all)
}

//! The outline of format 2, which says nothing of literals, of types, or of what keeps state.

use super::nodes::Item;
use super::outline::{Token, tokens};
use crate::layout::Layout;

/// The hashes of the plain and reactive chains, of the nodes that map a result, and of a guard in each mode.
const STATELESS: &str = "nL3qX3j5_NO2McJxL03afMEVUwV-fu1zv";

fn is_known(token: &Option<Token>) -> bool {
    !matches!(token, Some(Token::Stateless | Token::Text(b'~' | b'+' | b'*' | b'&' | b'%', _)))
}

pub(super) fn describes(outline: &str, layout: &Layout) -> bool {
    let mut saved = tokens(outline);
    let is_same = layout.outline(&mut |piece| {
        tokens(piece).filter(is_known).all(|it| saved.next() == Some(it)).then_some(()).ok_or(())
    });
    is_same.is_ok() && saved.next().is_none()
}

/// Adds what the kinds tell, if the outline that `items` were read from is in this format.
pub(super) fn complete(outline: &str, items: &mut [Item]) {
    if tokens(outline).all(|token| is_known(&token)) {
        for item in items {
            item.is_stateless = tokens(STATELESS).any(|it| it == Some(Token::Node(item.kind)));
        }
    }
}

/// Whether a node that was saved under `name` is sure to have the type of one with this `source`:
/// the two must agree outside their arguments. A label gives no such proof.
pub fn has_same_type(name: &str, source: &str) -> bool {
    fn around_arguments(text: &str) -> Option<[&str; 2]> {
        Some([text.split_once(['(', '{', '"'])?.0, text.rsplit_once([')', '}', '"'])?.1])
    }
    let saved = around_arguments(name).filter(|[head, _]| !head.starts_with("let "));
    saved.is_some() && saved == around_arguments(source)
}

//! How large and how deep the input may be.

use proc_macro2::{Span, TokenTree};

use crate::errors::Errors;
use crate::syntax::{MAX_DEPTH, MAX_NODES};
use crate::tokens::is_punct;

/// The most tokens in a row that syn is given. Its recursion has no limit of its own.
pub const LONGEST_RUN: usize = 320;

/// syn recurses at most once for each token of a statement, and a few times for each bracket.
pub fn is_shallow(tokens: &[TokenTree]) -> bool {
    fn fits(tokens: &[TokenTree], room: usize) -> bool {
        const BRACKET: usize = 4;

        let mut left = room;
        tokens.iter().all(|token| {
            left = if is_punct(token, ';') { room } else { left.saturating_sub(1) };
            match token {
                TokenTree::Group(group) => {
                    left > BRACKET && fits(&Vec::from_iter(group.stream()), left - BRACKET)
                }
                _ => left > 0,
            }
        })
    }

    fits(tokens, LONGEST_RUN)
}

/// Reports the first bracket that lies too deep for the compiler's own recursion.
pub fn brackets_fit(tokens: impl IntoIterator<Item = TokenTree>, errors: &mut Errors) -> bool {
    fn too_deep(tokens: impl IntoIterator<Item = TokenTree>, room: usize) -> Option<Span> {
        tokens.into_iter().find_map(|token| match token {
            TokenTree::Group(group) if room == 0 => Some(group.span_open()),
            TokenTree::Group(group) => too_deep(group.stream(), room - 1),
            _ => None,
        })
    }
    const ROOM_FOR_EXPRESSIONS: usize = 64;

    let span = too_deep(tokens, MAX_DEPTH + ROOM_FOR_EXPRESSIONS);
    span.inspect(|&span| report_depth(span, errors)).is_none()
}

fn report_depth(span: Span, errors: &mut Errors) {
    let fix = "move a part into a subtree";
    errors.at(span, format!("this is nested more than {MAX_DEPTH} levels deep; {fix}"));
}

/// Counts the nodes of one tree against the limits.
#[derive(Default)]
pub struct Budget {
    nodes: usize,
    pub spent: bool,
}

impl Budget {
    /// Whether there is room for one more node, with `depth` others above it.
    pub fn admits(&mut self, depth: usize, span: Span, errors: &mut Errors) -> bool {
        self.nodes += 1;
        self.reaches(depth, span, errors)
    }

    /// Reports only the first time that a limit is passed.
    pub fn reaches(&mut self, depth: usize, span: Span, errors: &mut Errors) -> bool {
        if !self.spent && depth > MAX_DEPTH {
            report_depth(span, errors);
            self.spent = true;
        } else if !self.spent && self.nodes > MAX_NODES {
            let fix = "move a part into a subtree";
            errors.at(span, format!("a tree can have at most {MAX_NODES} nodes of its own; {fix}"));
            self.spent = true;
        }
        !self.spent
    }
}

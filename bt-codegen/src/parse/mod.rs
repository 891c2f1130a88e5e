//! Tokens to syntax trees.
//!
//! The grammar is read with a cursor of our own, which goes on after a mistake and never recurses
//! into the user's Rust. syn sees only pieces that are known to be shallow.

mod adapt;
mod arguments;
mod attributes;
mod control;
mod cursor;
mod header;
mod kinds;
mod leaf;
mod literals;
mod logic;
mod node;
mod rust;
mod scan;
mod text;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use self::cursor::Cursor;
use crate::errors::Errors;
use crate::syntax::{MAX_DEPTH, MAX_NODES, Node, Op, Text, Tree};
use crate::tokens::is_word;

#[derive(Clone, Copy)]
pub enum Language {
    Tree,
    Logic,
}

pub fn parse(input: TokenStream, language: Language, errors: &mut Errors) -> Vec<Tree> {
    let tokens = cursor::tokens(input);
    let mut cursor = Cursor::new(&tokens, Span::call_site());
    if cursor.is_empty() {
        errors.at(cursor.span(), header::EXPECTED);
    }
    let mut trees = Vec::new();
    while !cursor.is_empty() {
        if cursor.rest().first().is_some_and(|token| is_word(token, "use")) {
            errors.at(cursor.span(), "only trees go in here: move this import out of the macro");
            cursor.take_until(scan::is_separator);
            cursor.take(1);
            continue;
        }
        let header = cursor.take(scan::header(cursor.rest()));
        let body = cursor.group(Delimiter::Brace);
        trees.extend(tree(header, body, language, errors));
        if let Some(stray) = cursor.next_if(scan::is_separator) {
            errors.at(stray.span(), format!("remove this `{stray}`: nothing goes between trees"));
        }
    }
    trees
}

fn tree(
    header: &[TokenTree],
    body: Option<&Group>,
    language: Language,
    errors: &mut Errors,
) -> Option<Tree> {
    let end = body.map(Group::span).or(header.last().map(TokenTree::span))?;
    let header = header::parse(header, end, errors)?;
    let mut tree = Tree { root: faulty(header.name.span()), rules: Vec::new(), header };
    let Some(body) = body else {
        errors.at(end, "expected the tree's body after this, in braces: `{ .. }`");
        return Some(tree);
    };
    if let Some(span) = rust::too_deep(body.stream()) {
        errors.at(span, too_deep());
        return Some(tree);
    }
    match language {
        Language::Tree => tree.root = node::root(body, errors),
        Language::Logic => logic::parse(body, &mut tree, errors),
    }
    Some(tree)
}

/// Stands in for a node that was reported.
fn faulty(span: Span) -> Node {
    let text = Text { kind: "Failure", ..Text::default() };
    Node { op: Op::FAULTY, children: Vec::new(), span, text }
}

fn too_deep() -> String {
    format!("this is nested more than {MAX_DEPTH} levels deep; move a part into a subtree")
}

/// Counts the nodes of one tree against the limits.
#[derive(Default)]
struct Budget {
    nodes: usize,
    spent: bool,
}

impl Budget {
    /// Whether there is room for one more node, with `depth` others above it.
    fn admits(&mut self, depth: usize, span: Span, errors: &mut Errors) -> bool {
        self.nodes += 1;
        self.reaches(depth, span, errors)
    }

    /// Reports only the first time that a limit is passed.
    fn reaches(&mut self, depth: usize, span: Span, errors: &mut Errors) -> bool {
        if !self.spent && depth > MAX_DEPTH {
            errors.at(span, too_deep());
            self.spent = true;
        } else if !self.spent && self.nodes > MAX_NODES {
            let fix = "move a part into a subtree";
            errors.at(span, format!("a tree can have at most {MAX_NODES} nodes of its own; {fix}"));
            self.spent = true;
        }
        !self.spent
    }
}

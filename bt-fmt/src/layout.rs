//! What there is to print, before it is known where the lines break.

use crate::comments::Comment;
use crate::embedded::Piece;

/// Things in brackets, which stand all on one line, or each on its own.
pub struct List<'a> {
    pub kind: ListKind,
    pub brackets: [&'a str; 2],
    pub entries: Vec<Entry<'a>>,
    /// Whether the last item has a separator too, when each has its own line.
    pub ends_in_separator: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    Trees,
    /// The body of a `tree!`.
    Root,
    Children,
    /// Children that have `=>`.
    Arms,
    Arguments,
    /// The body of a `logic!`.
    Rules,
    /// `{"Or"; "A"; "B"}`, in a rule.
    Table,
}

impl ListKind {
    pub fn separator(self) -> &'static str {
        match self {
            Self::Trees | Self::Root => "",
            Self::Children | Self::Arms | Self::Arguments => ",",
            Self::Rules | Self::Table => ";",
        }
    }
}

pub enum Entry<'a> {
    Item(Item<'a>),
    BlankLine,
    /// One that begins a line.
    Comment(Comment<'a>),
    /// One on the line of what comes before it.
    TrailingComment(Comment<'a>),
    /// A tree to leave as it is, with the margin that it had if it began a line.
    Verbatim {
        margin: Option<&'a str>,
        text: &'a str,
    },
}

/// A tree, a node, a rule or an argument.
#[derive(Default)]
pub struct Item<'a> {
    pub head: Vec<Part<'a>>,
    pub body: Option<List<'a>>,
}

pub enum Part<'a> {
    Text(&'a str),
    Space,
    Break(Break),
    Rust(Piece),
    List(List<'a>),
    Comment(Comment<'a>),
}

/// A space that may become a new line.
#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    /// If the rest then fits on one line, as after Rust's `=`.
    Gladly,
    /// If lines would be too long without it.
    IfNeeded,
    /// With no further indent, as for the `{` after a `where`.
    Always,
}

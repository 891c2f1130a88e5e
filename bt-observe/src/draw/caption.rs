//! What a drawing writes on a node.

use core::fmt::{self, Display, Formatter, Write};

use pleach_runtime::shape::Node;

use super::notation::caption;
use crate::printable::Printable;

pub(super) struct Caption {
    pub(super) label: &'static str,
    /// Left out where it would repeat the label.
    pub(super) source: Option<&'static str>,
}

impl Caption {
    pub(super) fn of(node: Node) -> Self {
        let label = caption(node.label(), node.source());
        Self { label, source: Some(node.source()).filter(|&source| source != label) }
    }
}

/// Printable text of a length that diagrams can take: Graphviz and Mermaid both refuse long input.
pub(super) struct Brief(pub(super) &'static str);

impl Display for Brief {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const MOST_CHARS: usize = 200;

        match self.0.char_indices().nth(MOST_CHARS) {
            None => Printable(self.0).fmt(f),
            Some((end, _)) => {
                Printable(&self.0[..end]).fmt(f)?;
                f.write_char('…')
            }
        }
    }
}

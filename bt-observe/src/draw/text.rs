use core::fmt::{self, Display, Formatter};

use pleach_runtime::shape::{Node, Shape};

use super::caption::Caption;
use super::notation::{Name, guide_below, guide_to, symbol};
use crate::printable::Printable;

#[derive(Clone, Copy)]
pub(super) struct Text(pub(super) &'static Shape);

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        branch(f, self.0.root(), &"")
    }
}

/// Finishes the line of `node`, and writes those of its descendants after `margin`.
fn branch(f: &mut Formatter<'_>, node: Node, margin: &dyn Display) -> fmt::Result {
    let Caption { label, source } = Caption::of(node);
    let kind = node.kind();
    Name { symbol: symbol(kind.role(), kind.name()), arm: node.arm(), label }.fmt(f)?;
    if let Some(source) = source {
        write!(f, " · {}", Printable(source))?;
    }
    writeln!(f)?;

    let mut children = node.children().peekable();
    while let Some(child) = children.next() {
        let last = children.peek().is_none();
        write!(f, "{margin}{}", guide_to(last))?;
        branch(f, child, &format_args!("{margin}{}", guide_below(last)))?;
    }
    Ok(())
}

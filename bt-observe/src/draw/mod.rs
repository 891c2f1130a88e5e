//! Drawings of a tree: as text, for Mermaid, and for Graphviz.
//!
//! Each is a [`Display`] value that needs no allocator, and ends with a line break.
//!
//! ```
//! use pleach::{draw, tree};
//!
//! tree! {
//!     tree Enter(open: &mut bool) {
//!         Fallback {
//!             "open?": if *open,
//!             "push": do *open = true,
//!         }
//!     }
//! }
//!
//! let drawing = draw::text(Enter::SHAPE).to_string();
//! assert!(drawing.starts_with("? Fallback\n├─ ○ open?"));
//! ```

mod dot;
mod mermaid;
pub(crate) mod notation;

use core::fmt::{self, Display, Formatter};

use pleach_runtime::shape::{Node, Shape};

use self::notation::{captions, guide_below, guide_to, name, symbol};
use crate::printable::{Printable, display};

/// The tree in Unicode, a line for each node.
///
/// A condition is marked `○`, an action `□`, a decorator `◇` and a subtree `▣`. Control nodes are
/// `→` (sequences), `?` (fallbacks), `⇉` (parallels), `↻` (`Loop`), `⋔` (`Match` and `Random`)
/// and `✱` (your own).
pub fn text(shape: &'static Shape) -> impl Display + Copy {
    display(move |f| branch(f, shape.root(), &""))
}

/// Finishes the line of `node`, and writes those of its descendants after `margin`.
fn branch(f: &mut Formatter<'_>, node: Node, margin: &dyn Display) -> fmt::Result {
    let ((label, source), kind) = (captions(node), node.kind());
    name(symbol(kind.role(), kind.name()), node.arm(), label).fmt(f)?;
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

/// The tree as a [Mermaid](https://mermaid.js.org) flowchart.
///
/// A condition is rounded, an action a box, a control node a hexagon, a decorator a trapezium, and
/// a subtree a box with doubled sides.
pub fn mermaid(shape: &'static Shape) -> impl Display + Copy {
    display(move |f| mermaid::write(f, shape))
}

/// The tree in [Graphviz](https://graphviz.org)'s DOT language, with the outlines of [`mermaid`].
pub fn dot(shape: &'static Shape) -> impl Display + Copy {
    display(move |f| dot::write(f, shape))
}

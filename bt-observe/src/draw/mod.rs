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

mod caption;
mod dot;
mod mermaid;
pub(crate) mod notation;
mod text;

use core::fmt::Display;

use pleach_runtime::shape::Shape;

/// The tree in Unicode, a line for each node.
///
/// A condition is marked `○`, an action `□`, a decorator `◇` and a subtree `▣`. Control nodes are
/// `→` (sequences), `?` (fallbacks), `⇉` (parallels), `↻` (`Loop`), `⋔` (`Match` and `Random`)
/// and `✱` (your own).
pub fn text(shape: &'static Shape) -> impl Display + Copy {
    text::Text(shape)
}

/// The tree as a [Mermaid](https://mermaid.js.org) flowchart.
///
/// A condition is rounded, an action a box, a control node a hexagon, a decorator a trapezium, and
/// a subtree a box with doubled sides.
pub fn mermaid(shape: &'static Shape) -> impl Display + Copy {
    mermaid::Mermaid(shape)
}

/// The tree in [Graphviz](https://graphviz.org)'s DOT language, with the outlines of [`mermaid`].
pub fn dot(shape: &'static Shape) -> impl Display + Copy {
    dot::Dot(shape)
}

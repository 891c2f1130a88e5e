//! A trace as text.

mod columns;
mod outline;
mod screen;
mod stdout;
mod story;
mod timeline;
mod tree;

pub use timeline::Timeline;
pub use tree::TreeView;

//! A trace as text.

mod outline;
mod screen;
mod story;
mod timeline;
mod tree;

pub use timeline::Timeline;
pub use tree::TreeView;

//! Messages and entity events, on their way to trees.

mod delivery;
mod inbox;
mod overflow;
mod post;
mod schedule;
mod taking;

pub(crate) use delivery::{Recipients, collect_messages, deliver_event, deliver_message};
pub(crate) use inbox::Inbox;
#[cfg(feature = "serde")]
pub(crate) use inbox::{AnyQueue, Queue};
pub use overflow::Overflow;
pub(crate) use post::Post;
pub use taking::Events;

/// A message or an event, of which each tree gets its own copy.
pub(crate) trait Mail: Clone + Send + Sync + 'static {}

impl<E: Clone + Send + Sync + 'static> Mail for E {}

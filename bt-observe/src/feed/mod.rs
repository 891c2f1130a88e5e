//! Carries ticks to another thread, without ever making the ticking one wait.

mod drain;
mod observer;
mod pipe;

use std::sync::mpsc;

pub use drain::{Batch, Drain};
pub use observer::Feed;
pub use pipe::Ending;

/// How many new trees a feed can be handed before the drain looks.
const SHAPES: usize = 64;

/// A feed, and the drain at its other end, with about this much room between them.
pub fn channel(bytes: usize) -> (Feed, Drain) {
    let (inlet, outlet) = pipe::new(bytes / size_of::<u32>());
    let (sender, receiver) = mpsc::sync_channel(SHAPES);
    (Feed::new(inlet, sender), Drain::new(outlet, receiver))
}

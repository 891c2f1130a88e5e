//! The two drivers, and futures and threads as actions. No test here measures real time.
#![cfg(feature = "std")]

mod async_loop;
mod budget;
mod clocks;
mod fixtures;
mod pausing;
mod recording;
#[cfg(feature = "tokio")]
mod spawned;
mod stopping;
mod tick_loop;
mod values;
mod waking;
mod work;

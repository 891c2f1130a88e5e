//! The drivers, and futures, threads and goals as actions. No test here measures real time.
#![cfg(feature = "std")]

mod async_loop;
mod budget;
mod clocks;
mod fixtures;
#[cfg(feature = "goal")]
mod goal;
#[cfg(feature = "firmware")]
mod local;
mod pausing;
mod recording;
#[cfg(feature = "tokio")]
mod spawned;
mod stopping;
mod tick_loop;
mod values;
mod waking;
mod work;

//! Trees in a real `App`.

mod crowds;
mod finishing;
mod halting;
#[cfg(feature = "live")]
mod live;
mod missions;
mod parallel;
mod reach;
mod sleeping;
mod stage;
mod tasks;
mod time;

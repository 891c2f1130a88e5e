//! Trees in a real `App`.

mod crowds;
mod events;
mod finishing;
mod halting;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "load")]
mod loaded;
mod missions;
mod parallel;
mod reach;
#[cfg(feature = "reflect")]
mod saving;
mod sleeping;
mod stage;
mod tasks;
mod time;

//! Saved trees: the kept samples, edits that a saved tree survives, and what is refused.

// Edited trees are called `New`.
#![allow(clippy::self_named_constructors)]
#![cfg(feature = "serde")]

#[cfg(feature = "xml")]
mod constants;
mod doubts;
mod edits;
mod formats;
mod matching;
mod patches;
mod refusals;
mod restarts;
mod retuning;
mod samples;
mod samples_2;
mod samples_3;
mod table;
mod values;
mod world;

//! Seeded random trees, compiled by the real macro, against a plain interpreter of the language.
//!
//! `PLEACH_SEED` is the seed of the first tree, and `PLEACH_TREES` is how many follow it:
//!
//! ```text
//! PLEACH_SEED=1000 PLEACH_TREES=300 cargo test -p pleach-differential --all-features
//! ```
//!
//! Two very wide trees are always among them.
//!
//! A failure prints the smallest tree at fault, with its seed and the calls that led up to it.

mod checks;
mod compiled;
mod interpreter;
mod stage;
mod trees;

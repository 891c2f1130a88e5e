//! What the runtime is told of a tree that is saved.

use std::ops::Range;

use super::ids::{LocalId, Row};

pub struct Layout {
    /// What each node is known by, as saved trees have it.
    pub identities: String,
    pub digest: u64,
    pub settings: Vec<Settings>,
    /// In order of rows.
    pub locals: Vec<SavedLocal>,
}

pub struct Settings {
    pub row: Row,
    /// A parallel's thresholds, or what a guard watches.
    pub modes: [usize; 2],
    pub interrupts: bool,
    pub is_place: bool,
}

pub struct SavedLocal {
    /// `None` for what is saved like a local, but has no slot.
    pub local: Option<LocalId>,
    pub purpose: &'static str,
    pub scope: Range<Row>,
    pub keeper: Option<Row>,
    /// The limit of a count.
    pub most: u32,
    pub names: Vec<String>,
    /// The last node with an expression that could mean one of those, or 0.
    pub last_reader: Row,
}

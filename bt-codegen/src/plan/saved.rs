//! What the runtime is told of a tree that is saved. Its `layout` module describes each field.

use std::ops::Range;
use std::time::Duration;

use super::ids::{LocalId, Row};
use super::usage::Usage;

pub struct Layout {
    /// What each node is known by, as saved trees have it.
    pub identities: String,
    pub digest: u64,
    pub settings: Vec<Settings>,
    /// In order of rows.
    pub locals: Vec<SavedLocal>,
}

/// The runtime's `Facts` of one node.
#[derive(Default, PartialEq)]
pub struct Settings {
    pub row: Row,
    /// A variant of the runtime's `Order`, unless it is the usual one.
    pub order: Option<&'static str>,
    /// The same of its `Positions`.
    pub positions: Option<&'static str>,
    pub thresholds: [usize; 2],
    pub counted: usize,
    pub watches: [bool; 2],
    /// The names of those that are true.
    pub flags: Vec<&'static str>,
    pub constants: Vec<String>,
}

pub struct SavedLocal {
    /// `None` for a parallel's thresholds, which are saved like a local, but have no slot.
    pub local: Option<(LocalId, Usage)>,
    pub scope: Range<Row>,
    pub keeper: Option<Row>,
    pub most: u32,
    pub literal: Option<Duration>,
    pub names: Vec<String>,
    pub needed_until: Row,
}

impl SavedLocal {
    pub fn is(&self, usages: &[Usage]) -> bool {
        self.local.is_some_and(|(_, usage)| usages.contains(&usage))
    }
}

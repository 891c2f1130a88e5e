//! What the compiler says of a model.

#![allow(missing_docs)]

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use pleach_machine::tree::Row;
use pleach_runtime::shape::{NodeId, Shape};

use crate::exact::Maker;
use crate::keys::KeyTable;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no model",
    label = "a tree with a model needs one of each subtree",
    note = "add `#[derive(Model)]` to `{Self}`",
    note = "a subtree from another crate needs it outside `cfg(test)`: put it behind a feature"
)]
pub trait Modelled {
    #[doc(hidden)]
    fn blueprint() -> Blueprint;
}

/// One tree, without its subtrees.
pub struct Blueprint {
    pub shape: &'static Shape,
    /// Its [`Tree`](pleach_machine::tree::Tree), as postcard writes it.
    pub tree: &'static [u8],
    /// One for each `use`, in order.
    pub subtrees: Vec<Rc<dyn Fn() -> Blueprint>>,
    /// Its `@` nodes that are exact.
    pub controls: Vec<(Row, Maker)>,
    /// Its actions that are trees.
    pub trees: Vec<Row>,
    /// Each `do` whose type cannot stand for `Running`.
    pub instant: Vec<Row>,
    /// In order of rows.
    pub constants: Vec<(Row, Constant)>,
    /// If it is the root of an `xml_tree!`.
    pub keys: Option<KeyTable>,
    /// If it is the root of a mission that was loaded.
    pub mission: Option<Mission>,
}

/// Its rules are written before it is, and for any mission, so it may have a name twice or not at all.
pub struct Mission {
    /// Each ID that it can use, with the nodes that have it. A `SubTree` has that of its tree.
    pub registered: BTreeMap<&'static str, Vec<NodeId>>,
    /// The ID of a compiled tree in it, whose nodes the model does not have.
    pub opaque: Option<&'static str>,
}

/// The value of a computed argument that names only constants.
#[derive(Clone, Copy)]
pub enum Constant {
    Count(u32),
    Length(Duration),
}

impl Blueprint {
    pub fn new(shape: &'static Shape, tree: &'static [u8], subtrees: &[fn() -> Self]) -> Self {
        let subtrees = subtrees.iter().map(|&it| Rc::new(it) as _).collect();
        let (controls, trees, instant, constants) = Default::default();
        Self {
            shape,
            tree,
            subtrees,
            controls,
            trees,
            instant,
            constants,
            keys: None,
            mission: None,
        }
    }

    #[must_use]
    pub fn with_keys(self, keys: KeyTable) -> Self {
        Self { keys: Some(keys), ..self }
    }

    #[must_use]
    pub fn with_count(mut self, row: Row, count: u32) -> Self {
        self.constants.push((row, Constant::Count(count)));
        self
    }

    #[must_use]
    pub fn with_length(mut self, row: Row, length: Duration) -> Self {
        self.constants.push((row, Constant::Length(length)));
        self
    }

    #[must_use]
    pub fn with_trees(mut self, rows: &[Row], are_trees: bool) -> Self {
        self.trees.extend(rows.iter().filter(|_| are_trees));
        self
    }

    #[must_use]
    pub fn with_instant(mut self, rows: &[(Row, bool)]) -> Self {
        self.instant.extend(rows.iter().filter(|it| it.1).map(|it| it.0));
        self
    }

    #[must_use]
    pub fn with_control(mut self, row: Row, maker: Option<Maker>) -> Self {
        self.controls.extend(maker.map(|maker| (row, maker)));
        self
    }
}

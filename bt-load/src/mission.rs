//! A file that has passed its checks.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Formatter};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pleach_interpreter::Program;
use pleach_machine::tree::{Role, Row, Tree};
use pleach_runtime::shape::Shape;
use pleach_save::private::Layout;

use crate::catalog::{Condition, Work};
use crate::link::shape::{Line, Part};
use crate::run::Maker;
use crate::run::job::Task;
use crate::types::Type;
use crate::{LoadedTree, Mistake};

/// The trees of some XML, checked and ready to run. Cloning it is cheap.
pub struct Mission<C: ?Sized>(pub(crate) Arc<Plan<C>>);

/// All that the trees of one mission share.
pub(crate) struct Plan<C: ?Sized> {
    /// With all its subtrees inlined, but for those that are compiled.
    pub tree: Tree,
    pub program: Program,
    pub shape: &'static Shape,
    /// Each `BehaviorTree` as it is written. The main one is the last.
    pub parts: Vec<Part>,
    /// By row.
    pub nodes: Vec<Node<C>>,
    /// By slot.
    pub keys: Vec<KeyPlan>,
    /// The slots of the root's keys.
    pub roots: BTreeMap<String, usize>,
    /// For each count of writes that a node keeps, that node and the key's name.
    pub watchers: Vec<(Row, &'static str)>,
    /// Made for the first reload.
    pub layout: OnceLock<&'static Layout>,
    pub clock: Option<fn(&C) -> Duration>,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Mistake>,
}

/// What the machine only names of a row.
pub(crate) struct Node<C: ?Sized> {
    pub tasks: Box<[(Role, Task)]>,
    pub own: Own<C>,
    /// Its tree among the `parts`, and its row there.
    pub origin: (usize, Row),
}

/// The user's Rust at a row.
pub(crate) enum Own<C: ?Sized> {
    Nothing,
    Condition(Condition<C>),
    Work(Work<C>),
    Part(Maker<C>),
}

pub(crate) struct KeyPlan {
    pub name: &'static str,
    /// The `SubTree` whose key it is, unless it is the root's.
    pub user: Option<Row>,
    /// Whether that sets it to a literal.
    pub is_preset: bool,
    pub ty: Type,
    pub type_name: String,
}

impl<C: ?Sized> Plan<C> {
    pub fn line(&self, row: Row) -> &Line {
        let (part, row) = self.nodes[usize::from(row)].origin;
        &self.parts[part].lines[usize::from(row)]
    }
}

impl<C: ?Sized> Mission<C> {
    /// An idle tree, with no key set. Any number of trees can share a mission.
    pub fn tree(&self) -> LoadedTree<C> {
        LoadedTree::new(self.clone())
    }

    /// Its nodes, as `SHAPE` has those of a compiled tree.
    pub fn shape(&self) -> &'static Shape {
        self.0.shape
    }

    /// What is allowed, but hardly meant.
    pub fn warnings(&self) -> &[Mistake] {
        &self.0.warnings
    }

    /// The files that were read, with those that they include.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.files.iter().map(PathBuf::as_path)
    }
}

impl<C: ?Sized> Clone for Mission<C> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<C: ?Sized> Debug for Mission<C> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mission").field(self.0.shape).finish()
    }
}

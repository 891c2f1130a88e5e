//! A file that has passed its checks.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Formatter};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pleach_interpreter::Program;
use pleach_machine::tree::{Role, Row, Tree};
use pleach_runtime::shape::Shape;

use crate::Borrows;
use crate::catalog::{Condition, Work};
use crate::link::shape::{Definition, Line};
use crate::run::job::Task;
use crate::run::{Maker, Memory};
use crate::save::Map;
use crate::types::Type;
use crate::{LoadedTree, Mistake, Mode, Standard};

/// The trees of some XML, checked and ready to run. Cloning it is cheap.
pub struct Mission<C: ?Sized, M: Mode<C> = Standard>(pub(crate) Arc<Plan<M::Family>>);

/// All that the trees of one mission share.
pub struct Plan<F: Borrows> {
    /// With all its subtrees inlined, but for those that are compiled.
    pub tree: Tree,
    pub program: Program,
    pub shape: &'static Shape,
    /// Each `BehaviorTree` as it is written. The main one is the last.
    pub definitions: Vec<Definition>,
    /// By row.
    pub nodes: Vec<Node<F>>,
    /// By slot.
    pub keys: Vec<KeyPlan>,
    /// The slots of the root's keys.
    pub roots: BTreeMap<String, usize>,
    /// For each count of writes that a node keeps, that node and the key's name.
    pub seen_keys: Vec<(Row, &'static str)>,
    /// For saving and for reloading, each made when it is first needed.
    pub maps: [OnceLock<Map>; 2],
    #[cfg(feature = "verify")]
    pub proof: crate::model::Sources,
    pub clock: Option<fn(&F::For<'_>) -> Duration>,
    pub files: Vec<PathBuf>,
    /// Of their texts.
    #[cfg(feature = "watch")]
    pub digest: u64,
    pub warnings: Vec<Mistake>,
}

/// What the machine only names of a row.
pub struct Node<F: Borrows> {
    pub tasks: Box<[(Role, Task)]>,
    pub own: Own<F>,
    /// Its tree among the `definitions`, and its row there.
    pub origin: (usize, Row),
    /// The `SubTree` that it stands under.
    pub user: Option<Row>,
    /// The name of its element.
    pub id: &'static str,
}

/// The user's Rust at a row.
pub enum Own<F: Borrows> {
    Nothing,
    Condition(Condition<F>),
    Work(Work<F>),
    Part(Maker<F>),
}

#[derive(Clone)]
pub struct KeyPlan {
    pub name: &'static str,
    /// The `SubTree` whose key it is, unless it is the root's.
    pub user: Option<Row>,
    pub ty: Type,
    pub type_name: String,
    /// In the order of the rows.
    pub uses: Vec<(Row, Access)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Reads,
    Writes,
}

impl<F: Borrows> Plan<F> {
    pub fn line(&self, row: Row) -> &Line {
        let (definition, row) = self.nodes[usize::from(row)].origin;
        &self.definitions[definition].lines[usize::from(row)]
    }
}

impl<C: ?Sized, M: Mode<C>> Mission<C, M> {
    #[doc(hidden)]
    pub fn __new(plan: Arc<Plan<M::Family>>) -> Self {
        Self(plan)
    }

    /// An idle tree, with no key set. Any number of trees can share a mission.
    pub fn tree(&self) -> LoadedTree<C, M> {
        LoadedTree::new(self.clone(), Memory::new(&self.0))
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

impl<C: ?Sized, M: Mode<C>> Clone for Mission<C, M> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<C: ?Sized, M: Mode<C>> Debug for Mission<C, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mission").field(self.0.shape).finish()
    }
}

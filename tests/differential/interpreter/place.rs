//! The node objects, and what they keep.

use std::collections::BTreeSet;
use std::time::Duration;

use pleach::Status;
use pleach::shape::NodeId;

use super::scope::{Bench, Scope, Slot, Value};
use crate::stage::{Leaf, Steer};
use crate::trees::{Case, Kind, Link, Node, Tree};

/// A node in one place of use. A subtree is the one child of the leaf that names it, and a handed
/// child is the one child of the `Child` that runs it.
pub(super) struct Place<'c> {
    pub(super) node: &'c Node,
    /// None inside a tree that is run as an action, where observers do not look.
    pub(super) id: Option<NodeId>,
    pub(super) children: Vec<Place<'c>>,
    /// What a `use` hands over, or the one that a `Child` stands for.
    pub(super) benches: Vec<Bench<'c>>,
    /// What the node's own expressions see.
    pub(super) scope: Scope<'c>,
    /// What it binds, or a subtree's argument.
    pub(super) slot: Slot,
    pub(super) running: bool,
    /// Whether it was running when a `Resumable` above it was stopped.
    pub(super) suspended: bool,
    pub(super) run: Run,
    pub(super) memory: Memory,
}

/// Progress, forgotten when the node stops. Each kind uses the fields that it needs.
#[derive(Default)]
pub(super) struct Run {
    /// The current child.
    pub(super) at: usize,
    /// Attempts or repetitions left, or the rounds that a `For` has had.
    pub(super) count: u32,
    pub(super) deadline: Duration,
    /// Set once a `Cooldown` has entered its child.
    pub(super) cooldown: Option<Duration>,
    /// What each child of a parallel, a `Finally` or a `Utility` came to.
    pub(super) results: Vec<Status>,
    pub(super) action: Option<Leaf>,
    /// What it will return once the holders below it are gone.
    pub(super) verdict: Option<Status>,
    /// The guard that a `Fallback` will enter once the holders below it are gone.
    pub(super) fired: Option<usize>,
    /// Whether it will choose again once the holders below it are gone.
    pub(super) switching: bool,
    /// Whether its last choice came to a branch.
    pub(super) has_chosen: bool,
    /// The branches of a `Utility` that could not start when it last looked.
    pub(super) cooling: Vec<usize>,
    /// Whether a guard's condition has been true.
    pub(super) passed: bool,
    pub(super) interrupted: bool,
    /// Whether its action, `@` node or clean-up has been ticked or wound down in this step.
    pub(super) had_turn: bool,
    /// The children that an `@` node ticked or wound down in its last tick.
    pub(super) ticked: BTreeSet<usize>,
    /// Whether it is a suspended leaf, to be entered afresh when a tick next reaches it.
    pub(super) pending: bool,
    /// What such a leaf gives in place of that, since it finished while winding down.
    pub(super) finished: Option<Status>,
}

/// What outlives a run.
#[derive(Default)]
pub(super) struct Memory {
    pub(super) ready_at: Duration,
    /// What a guard watches, as it last saw it.
    pub(super) seen: bool,
    /// Its condition alone.
    pub(super) condition: bool,
    /// What an `On` has taken, and has yet to hand to its child.
    pub(super) event: Option<Value>,
    /// Whether its last look found no event.
    pub(super) is_drained: bool,
    /// Whether that was because its child could not start.
    pub(super) is_cooling: bool,
    pub(super) result: Option<Status>,
    pub(super) control: Option<Steer>,
    /// Where a `SequenceWithMemory` stopped.
    pub(super) at: usize,
}

/// A tree that is being laid out.
#[derive(Clone, Copy)]
pub(super) struct Source<'c> {
    pub(super) case: &'c Case,
    pub(super) tree: &'c Tree,
}

impl<'c> Source<'c> {
    pub(super) fn root(
        self,
        argument: &Slot,
        handed: &[Bench<'c>],
        next_id: &mut Option<u32>,
    ) -> Place<'c> {
        let mut scope = Scope::default();
        (scope.handed, scope.parameter) = (handed.to_vec(), Some(self.tree.parameter));
        scope.borrows = self.tree.borrows;
        scope.declare(self.tree.parameter, argument);
        self.place(&self.tree.root, &scope, next_id)
    }

    fn place(self, node: &'c Node, scope: &Scope<'c>, next_id: &mut Option<u32>) -> Place<'c> {
        let id = next_id.map(NodeId::new);
        *next_id = next_id.map(|id| id + 1);
        let (slot, mut children, mut benches) = (Slot::default(), Vec::new(), Vec::new());
        match node.kind {
            Kind::Subtree { tree, link, .. } => {
                let next_id = if link == Link::Use { next_id } else { &mut None };
                benches.resize_with(node.children.len(), Bench::default);
                let subtree = Self { tree: &self.case.trees[tree], ..self };
                children.push(subtree.root(&slot, &benches, next_id));
                for (bench, handed) in benches.iter().zip(&node.children) {
                    bench.replace(Some(self.place(handed, scope, next_id)));
                }
            }
            Kind::Child(index, _) => benches.push(scope.handed[index].clone()),
            Kind::Rule(rule) => children.push(self.place(&self.tree.rules[rule], scope, next_id)),
            _ => {
                let mut inner = scope.clone();
                node.kind.binding().inspect(|&binding| inner.declare(binding, &slot));
                for child in &node.children {
                    let place = self.place(child, &inner, next_id);
                    if let Kind::Let { binding, .. } = child.kind {
                        inner.declare(binding, &place.slot);
                    }
                    children.push(place);
                }
            }
        }
        let (scope, run, memory) = (scope.clone(), Run::default(), Memory::default());
        Place {
            node,
            id,
            children,
            benches,
            scope,
            slot,
            running: false,
            suspended: false,
            run,
            memory,
        }
    }
}

impl<'c> Place<'c> {
    /// Adds this node and all below it that an observer knows of, and whether each is running.
    pub(super) fn list(&self, nodes: &mut Vec<(NodeId, &'c Node, bool)>) {
        nodes.extend(self.id.map(|id| (id, self.node, self.running)));
        self.children.iter().for_each(|child| child.list(nodes));
        if let Kind::Subtree { .. } = self.node.kind {
            for bench in &self.benches {
                bench.borrow().iter().for_each(|handed| handed.list(nodes));
            }
        }
    }

    pub(super) fn new_turn(&mut self) {
        self.run.had_turn = false;
        self.children.iter_mut().for_each(Self::new_turn);
    }

    /// When the `Cooldown` that this node is, or stands for, ends.
    pub(super) fn ready_at(&self) -> Duration {
        match (&self.node.kind, self.children.first()) {
            (
                Kind::Subtree { link: Link::Use, .. }
                | Kind::Child(..)
                | Kind::Uninterruptible
                | Kind::Inputs(_),
                Some(child),
            ) => child.ready_at(),
            (Kind::Child(..), None) => {
                self.benches[0].borrow().as_ref().map_or(Duration::ZERO, Self::ready_at)
            }
            _ => self.memory.ready_at,
        }
    }
}

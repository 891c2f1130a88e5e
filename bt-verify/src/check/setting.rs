use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ops::Deref;
use std::rc::Rc;

use pleach_runtime::shape::{Kind, NodeId};

use super::budget::Budget;
use super::inquiry::Inquiry;
use super::monitor::Monitor;
use super::table::{Detail, Table};
use super::watches::Firing;
use crate::keys::{Plan, Wanted};
use crate::link::PartId;
use crate::rule::Claim;

/// All that is known of a model and a rule.
pub struct Setting<'a> {
    inquiry: Inquiry<'a>,
    pub monitor: &'a Monitor,
    pub budget: &'a Budget,
    pub detail: Detail,
    pub firing: Cell<Firing>,
    pub plan: Rc<Plan>,
    /// The first node of a counterexample to read the subject while that may be unset.
    pub reader: OnceCell<NodeId>,
    /// The exact nodes that have had open retries. Those end, as counts do.
    pub retriers: RefCell<BTreeSet<NodeId>>,
    pub tables: Vec<OnceCell<Table>>,
    /// For each part, whether a run of it can make a difference to the next.
    pub remembers: Vec<Cell<bool>>,
    /// For each node, whether a run of it leaves more than its result.
    pub leaves_traces: Vec<Cell<bool>>,
    /// For each node, the parts whose outermost nodes are its children.
    pub parts_below: Vec<Vec<PartId>>,
    /// For each part, whether a node that the rule names can run within it.
    pub matters: Vec<OnceCell<bool>>,
}

impl<'a> Deref for Setting<'a> {
    type Target = Inquiry<'a>;

    fn deref(&self) -> &Inquiry<'a> {
        &self.inquiry
    }
}

impl<'a> Setting<'a> {
    pub fn new(
        inquiry: Inquiry<'a>,
        monitor: &'a Monitor,
        budget: &'a Budget,
        (detail, firing): (Detail, Firing),
    ) -> Self {
        let (layout, parts) = (inquiry.layout, &inquiry.layout.parts);
        let mut parts_below = layout.for_each_node(Vec::new());
        for (id, part) in parts.iter().enumerate() {
            if let Some(parent) = layout.parent(part.first) {
                parts_below[parent.index()].push(id);
            }
        }
        // Only where a node must be entered can it break the rule that it does not start.
        let starters =
            if let Claim::FollowedBy { .. } = monitor.claim { &monitor.b[..] } else { &[] };
        let Inquiry { given, subject, .. } = inquiry;
        Self {
            plan: Rc::new(Plan::new(
                layout,
                Wanted { given, starters, subject, is_rehearsal: false },
            )),
            reader: OnceCell::new(),
            retriers: RefCell::default(),
            inquiry,
            monitor,
            budget,
            detail,
            firing: Cell::new(firing),
            tables: parts.iter().map(|_| OnceCell::new()).collect(),
            remembers: vec![Cell::new(false); parts.len()],
            leaves_traces: layout.for_each_node(Cell::new(false)),
            parts_below,
            matters: vec![OnceCell::new(); parts.len()],
        }
    }

    /// Whether the node's condition is one for which the search does not follow what was seen.
    pub fn is_loose(&self, node: NodeId) -> bool {
        self.firing.get() != Firing::Exact && self.freedoms[node.index()].is_whole()
    }

    /// Marks those of a part's nodes that leave traces, and says whether it may remember anything.
    /// The parts that it uses come before it.
    pub fn trace_memories(&self, part: PartId) -> bool {
        let (layout, part) = (self.layout, &self.layout.parts[part]);
        let below = part.links.iter().flatten().filter(|&&link| self.remembers[link].get());
        let users = below.filter_map(|&link| layout.parent(layout.parts[link].first));
        let memories = Vec::from_iter(users.chain(part.remembering()));
        let above =
            memories.iter().flat_map(|&id| layout.upward(id).take_while(|&id| id >= part.first));
        let is_guard = |id| layout.node(id).kind() == Kind::Guard;
        for id in above.chain(part.lingering().filter(|&id| !self.is_loose(id) || !is_guard(id))) {
            self.leaves_traces[id.index()].set(true);
        }
        !memories.is_empty()
    }

    /// Whether a `Child` at or below `node` stands for something that may remember.
    pub fn handed_may_remember(&self, node: NodeId) -> bool {
        self.layout.handed_within(node).any(|child| {
            let parts =
                self.layout.parent(child).map_or(&[][..], |it| &self.parts_below[it.index()]);
            let mut parts = parts.iter().filter(|&&part| self.layout.parts[part].first == child);
            parts.any(|&part| self.remembers[part].get()) || self.handed_may_remember(child)
        })
    }
}

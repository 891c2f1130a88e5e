//! What has happened so far in a step, cut down to what can still matter.
//!
//! The machine cannot be looked at in the middle of a step. But the state that it started from and
//! the answers since then determine it, and a branch that has finished and remembers nothing leaves
//! only its result. So two ways through a step with the same journal go on alike, and a hundred
//! `Fallback`s in a row make two hundred ways, and not two to the hundredth.

use std::mem;

use pleach_runtime::Status;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::NodeId;

use super::steer::Command;
use crate::link::{Layout, PartId};
use crate::stage::StateId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry {
    pub node: NodeId,
    pub fact: Fact,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Answer(u32),
    Entered,
    Finished(Status),
    /// It runs, holds, or was halted.
    Reported,
    /// The state in which a call has left a part.
    Left(u32, StateId),
    /// What that call gave, and whether the part then ran, held and wound down.
    Gave(u8),
    /// The part that begins at this node has cleared what its handed child remembers.
    Forgot(NodeId, u16),
    Commanded(u16, Command),
    /// A tick begins of a node that may retry any number of times.
    Retries,
}

impl Entry {
    /// What it tells of the parts, which a later entry of the same `subject` outdates.
    fn subject(self) -> Option<(NodeId, Fact)> {
        match self.fact {
            Fact::Left(part, _) => Some((self.node, Fact::Left(part, 0))),
            Fact::Forgot(..) | Fact::Commanded(..) => Some((self.node, self.fact)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Journal {
    pub entries: Vec<Entry>,
    /// Where the entries of the innermost call begin.
    floor: usize,
}

impl Journal {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.floor = 0;
    }

    pub fn note(&mut self, node: NodeId, fact: Fact) {
        self.entries.push(Entry { node, fact });
    }

    /// A node that `leaves_traces` keeps its entries when it has finished.
    pub fn hear(&mut self, layout: &Layout, node: NodeId, event: Event, leaves_traces: bool) {
        let fact = match event {
            Event::Entered => Fact::Entered,
            Event::Returned(status @ (Status::Success | Status::Failure)) => Fact::Finished(status),
            _ => Fact::Reported,
        };
        if matches!(fact, Fact::Finished(_)) && !leaves_traces {
            self.drop_run(layout, node);
        }
        self.note(node, fact);
    }

    /// Drops the entries of the node's latest tick.
    fn drop_run(&mut self, layout: &Layout, node: NodeId) {
        while let Some(&last) = self.entries[self.floor..].last() {
            let is_own = last.node == node;
            let is_earlier = is_own && matches!(last.fact, Fact::Finished(_) | Fact::Reported);
            if is_earlier || !layout.contains(node, last.node) {
                return;
            }
            self.entries.pop();
            if is_own && last.fact == Fact::Entered {
                return;
            }
        }
    }

    /// Begins a call of a part. Gives what [`close`](Self::close) needs.
    pub fn open(&mut self) -> usize {
        mem::replace(&mut self.floor, self.entries.len())
    }

    /// Ends a call. The part's state says all that it did, but for the children that it is handed.
    pub fn close(&mut self, floor: usize, has_children: bool) {
        let start = mem::replace(&mut self.floor, floor);
        let kept = if has_children { latest(&self.entries[start..]) } else { Vec::new() };
        self.entries.truncate(start);
        self.entries.extend(kept);
    }

    /// Blanks the states in which earlier calls have left a part. It is for a user that has seen no more
    /// of them than what they gave.
    pub fn outdate(&mut self, part: PartId) {
        for entry in &mut self.entries[self.floor..] {
            if matches!(entry.fact, Fact::Left(left, _) if left == part as u32) {
                entry.fact = Fact::Left(part as u32, 0);
            }
        }
    }

    /// Keeps of the node's attempts in this tick only the states in which they have left its children.
    /// So the ways through the tick come to an end.
    pub fn forget_retries(&mut self, node: NodeId) {
        let begun = self.entries.iter().rposition(|&it| it == Entry { node, fact: Fact::Retries });
        let attempts = self.entries.split_off(begun.map_or(self.entries.len(), |it| it + 1));
        self.entries.extend(latest(&attempts));
    }

    pub fn leave(&mut self, node: NodeId, part: PartId, state: StateId, outcome: u8) {
        self.note(node, Fact::Left(part as u32, state));
        self.note(node, Fact::Gave(outcome));
    }
}

/// The entries that tell of parts and are not outdated, in their order.
pub fn latest(entries: &[Entry]) -> Vec<Entry> {
    let mut kept = Vec::<Entry>::new();
    for &entry in entries.iter().filter(|entry| entry.subject().is_some()) {
        kept.retain(|earlier| earlier.subject() != entry.subject());
        kept.push(entry);
    }
    kept
}

//! Whether what a `Once`, a `Resumable` or a `SequenceWithMemory` remembers is still true of its steps.
//!
//! Only a later entry of the save says which of them remember anything, so this notes what would follow.

use pleach_runtime::shape::Kind;

use super::Record;
use super::nodes::{NOBODY, Nodes};

pub(super) fn note_doubts(nodes: &Nodes<'_>, records: &mut [Record]) {
    let mut notes = Notes { nodes, records };
    let has_same_shape = nodes.has_same_shape();
    for saved in nodes.saved() {
        let item = &nodes[saved];
        if let Some(rival) = nodes.replacement(saved).filter(|_| !has_same_shape) {
            notes.replaces(rival, saved..saved + 1);
        }
        if item.is_leaf {
            item.mate().into_iter().chain(item.lookalike()).for_each(|it| notes.follow(saved, it));
        }
        if let Some((mate, other)) = item.mate().zip(item.lookalike()) {
            // Which of the two subtrees has which memory is not known.
            nodes.branch(mate).chain(nodes.branch(other)).for_each(|it| notes.doubt(it));
        }
        if let Some(mate) = item.mate().filter(|_| item.is_leaf) {
            let mut now = nodes.children(mate).skip(1);
            let mut handed = nodes.children(saved).skip(1);
            if !handed.all(|old| now.next().is_some_and(|new| nodes.overlaps(old, new))) {
                borrowers(nodes, mate).for_each(|it| notes.doubt(it));
            }
        }
    }
}

/// The nodes of a subtree that remember something of the children which its `user` hands it.
fn borrowers(nodes: &Nodes<'_>, user: u16) -> impl Iterator<Item = u16> {
    let own = nodes.children(user).take(1).flat_map(|root| nodes.branch(root));
    own.filter(|&it| {
        nodes[it].remembers_steps()
            && nodes.branch(it).any(|it| nodes[it].class == Some(Kind::Child))
    })
}

struct Notes<'a, 'n> {
    nodes: &'a Nodes<'n>,
    records: &'a mut [Record],
}

impl Notes<'_, '_> {
    fn of(&mut self, present: u16) -> &mut Record {
        &mut self.records[usize::from(present - self.nodes.split)]
    }

    fn doubt(&mut self, present: u16) {
        self.of(present).has_other_steps = true;
    }

    fn replaces(&mut self, present: u16, saved: core::ops::Range<u16>) {
        let [first, end] = &mut self.of(present).replaces;
        *first = if *end == 0 { saved.start } else { saved.start.min(*first) };
        *end = saved.end.max(*end);
    }

    /// For a `saved` leaf that is now at `present`, or may be.
    fn follow(&mut self, saved: u16, present: u16) {
        let nodes = self.nodes;
        let has = |node: u16, leaf: u16| {
            nodes.twin(node).is_some_and(|it| nodes.branch(it).contains(&leaf))
        };
        let is_handed =
            |user: u16| nodes[user].is_leaf && !nodes.branch(user + 1).contains(&present);
        for new in nodes.upwards(present).skip(1).filter(|&it| !has(it, saved)) {
            let borrower = is_handed(new).then(|| borrowers(nodes, new).next()).flatten();
            let Some(keeper) = Some(new).filter(|&it| nodes[it].remembers_steps()).or(borrower)
            else {
                continue;
            };
            // A new step in a `Once` that is done would be skipped for good.
            if nodes[keeper].class == Some(Kind::Once) && nodes[keeper].mate != NOBODY {
                self.doubt(keeper);
            }
            for old in nodes.upwards(saved).skip(1).filter(|&it| !has(it, present)) {
                // A subtree's own nodes come before the children that it is handed.
                let end = if nodes[old].is_leaf { nodes[old + 1].end } else { old + 1 };
                self.replaces(keeper, old..end);
                nodes.twin(old).into_iter().for_each(|it| self.of(it).has_lost_steps = true);
            }
        }
    }
}

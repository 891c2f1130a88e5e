//! Whether each step that was done is still behind the run, and each that was to come still ahead of it.

use super::Judge;
use crate::layout::Order;
use crate::matching::doubts::family;
use crate::matching::nodes::{Item, NOBODY, Nodes, Stage};
use crate::matching::pairing::{Group, key};
use crate::matching::{lost, replaced};
use crate::refusal::{Name, Refusal, RefusalKind};

impl Judge<'_, '_, '_> {
    /// What stands in the place of a `step` that was done, if nobody can tell whether it is the same.
    fn replacement(&self, step: u16) -> Option<u16> {
        self.nodes().replacement(step).filter(|_| !self.has_same_shape)
    }

    /// Finds where a `SequenceWithMemory` begins. If its `child` has failed and is gone, the first
    /// step that was not done takes its place.
    pub(super) fn next(&mut self, child: u16, is_entered: bool) {
        let ([old, new], faults) = (self.roots, self.faults);
        self.clear();
        let nodes = self.nodes();
        let done = nodes.children(old).take_while(|&it| it < child);
        if let Some(heir) = done.filter_map(|step| self.replacement(step)).min() {
            return self.refuse(old, replaced(self.node(heir)));
        }
        let (after_done, rest) = nodes.resumption(child, new);
        let next = rest.unwrap_or(after_done);
        if next >= nodes[new].end {
            let (name, fate) =
                (self.node(new).label(), "has no step left after those that were done");
            return self.refuse(old, Refusal::running(RefusalKind::Gone, name, fate));
        }
        self.pairing.nodes.activate(old, child);
        self.pairing.nodes.activate(new, next);
        self.rank();
        if !is_entered {
            let nodes = &mut self.pairing.nodes;
            let steps = nodes.branch(child).skip(1).chain(nodes.branch(next).skip(1));
            steps.for_each(|it| nodes[it].stage = Stage::ToCome);
        }
        self.crossings();
        self.record(next).begins = self.faults == faults;
    }

    pub(super) fn order(&mut self) {
        self.rank();
        self.start_new_lanes();
        self.crossings();
    }

    /// Gives each node that is not active its stage. Like steps that could not be paired are
    /// counted: those at the same stage as one was before are noted with 1.
    fn rank(&mut self) {
        let nodes = &mut self.pairing.nodes;
        for node in nodes.branch(self.roots[0]).chain(nodes.branch(self.roots[1])) {
            let mut active = nodes.children(node).filter(|&it| nodes[it].is_active());
            let (first, stage) = (active.next(), nodes[node].stage);
            let last = active.last().or(first);
            let order = nodes[nodes.twin(node).map_or(node, |twin| twin.max(node))].order;
            let rank = |child: u16| match first.map(|_| order) {
                None if stage != Stage::Active => stage,
                Some(Order::Parallel) => Stage::Done,
                Some(Order::Sequential) if Some(child) < first => Stage::Done,
                Some(Order::Sequential) if Some(child) > last => Stage::ToCome,
                _ => Stage::Aside,
            };
            let mut child = node + 1;
            while child < nodes[node].end {
                if !nodes[child].is_active() {
                    nodes[child].stage = rank(child);
                }
                child = nodes[child].end;
            }
        }
        nodes.items.iter_mut().for_each(|item| item.note = 0);
        let roots = self.roots;
        self.pairing.group(
            |nodes, node| step(nodes, roots, node).map(|it| key([it, nodes[node].stage as u32])),
            |nodes, saved, present| {
                let pairs = saved.nodes().zip(present.nodes());
                pairs.for_each(|(a, b)| (nodes[a].note, nodes[b].note) = (1, 1));
            },
        );
    }

    /// A parallel's child that does not run has finished only if some of it had.
    fn start_new_lanes(&mut self) {
        let [old, new] = self.roots;
        for node in self.nodes().branch(old).skip(1).chain(self.nodes().branch(new).skip(1)) {
            let nodes = self.nodes();
            let parent = nodes[node].parent;
            let parallel = if node < nodes.split { nodes.twin(parent) } else { Some(parent) };
            let is_lane = parallel.is_some_and(|it| nodes[it].order == Order::Parallel);
            if !is_lane || !nodes[parent].is_active() || nodes[node].stage != Stage::Done {
                continue;
            }
            let was_done = |it: u16| {
                nodes[it].mate().map_or(nodes[it].note == 1, |it| nodes[it].stage == Stage::Done)
            };
            if nodes.branch(node).any(was_done) {
                continue;
            }
            if node >= nodes.split {
                self.record(node).begins = true;
                let nodes = &mut self.pairing.nodes;
                nodes.branch(node).for_each(|it| nodes[it].stage = Stage::ToCome);
            } else if let Some(heir) = self.replacement(node) {
                let heir = self.node(heir);
                self.matches.refuse(heir, replaced(heir));
            }
        }
    }

    fn crossings(&mut self) {
        // A step that has crossed gets the saved one as its `rival`, which present nodes have no use for.
        let roots = self.roots;
        self.pairing.group(
            |nodes, node| {
                step(nodes, roots, node).filter(|_| nodes[node].note == 0).map(|it| key([it]))
            },
            note_crossed,
        );
        self.pairing.group(
            |nodes, node| {
                let may_have_moved = node >= nodes.split || nodes[node].lookalike != NOBODY;
                step(nodes, roots, node).and(family(&nodes[node])).filter(|_| may_have_moved)
            },
            note_crossed,
        );
        for new in self.nodes().branch(roots[1]) {
            let rival = core::mem::replace(&mut self.pairing.nodes[new].rival, NOBODY);
            let nodes = self.nodes();
            let old = nodes[new].mate().unwrap_or(rival);
            let is_step =
                step(nodes, roots, new).is_some() && nodes.branch(roots[0]).contains(&old);
            if is_step && has_crossed(nodes, old, new) {
                self.crossing(old, new);
            }
        }
        for old in self.nodes().saved() {
            self.lookalike(old);
            self.border(old);
        }
    }

    /// A leaf that was paired by its place must not be at another stage than its text is now.
    fn lookalike(&mut self, old: u16) {
        let nodes = self.nodes();
        let Some(new) = nodes[old].mate().and(nodes[old].lookalike()) else { return };
        if !nodes.branch(self.roots[0]).contains(&old)
            || !nodes.branch(self.roots[1]).contains(&new)
        {
            return;
        }
        let running =
            [old, nodes[new].mate].into_iter().find(|&it| it != NOBODY && nodes[it].is_active());
        if let Some(running) = running {
            self.refuse(running, lost(RefusalKind::Ambiguous, self.node(running).label()));
        } else if has_crossed(nodes, old, new) {
            let (name, running) = (Name::of(self.node(new).label()), self.running(self.roots[0]));
            let refusal = Refusal::new(
                RefusalKind::Ambiguous,
                format_args!(
                    "`{name}` may have moved, or have another step's numbers: give it a label"
                ),
            );
            // Only the running step starts again, since by their places no step has moved.
            self.refuse(running, refusal);
        }
    }

    /// A step must not leave what a keeper has done, or enter it.
    fn border(&mut self, old: u16) {
        let nodes = self.nodes();
        let Some(new) = nodes[old].mate().or(nodes[old].lookalike()) else { return };
        let (inside, change) =
            match [0, 1].map(|it| nodes.branch(self.roots[it]).contains(&[old, new][it])) {
                [true, false] => (old, "was done, but has left"),
                [false, true] => (new, "would be skipped, since it has moved into"),
                _ => return,
            };
        if nodes[old].is_leaf && !nodes[new].is_inert() && nodes[inside].stage == Stage::Done {
            let [name, keeper] = [new, self.roots[1]].map(|it| Name::of(self.node(it).label()));
            let refusal = Refusal::new(
                RefusalKind::Reordered,
                format_args!("`{name}` {change} `{keeper}`, which keeps a place"),
            );
            self.refuse(self.roots[0], refusal);
        }
    }

    fn crossing(&mut self, old: u16, new: u16) {
        if self.matches.restarted(self.node(new)).is_some() {
            return;
        }
        let nodes = self.nodes();
        let parent = nodes.upwards(new).find(|&it| nodes[it].is_active()).unwrap_or(new);
        let [name, running] = [self.node(new).label(), self.running_name(parent)].map(Name::of);
        let change = match nodes[new].stage {
            Stage::Done => "was still to come, but now comes before",
            _ => "was done, but now comes after",
        };
        let like = if nodes[old].mate == new || nodes[old].source == nodes[new].source {
            ""
        } else {
            "a step like "
        };
        let refusal = Refusal::new(
            RefusalKind::Reordered,
            format_args!("{like}`{name}` {change} `{running}`, which was running"),
        );
        let has_both = |&it: &u16| {
            nodes[it].is_active()
                && nodes[it].mate().is_some_and(|it| nodes.branch(it).contains(&new))
        };
        let around = nodes.upwards(old).find(has_both).unwrap_or(self.roots[0]);
        self.refuse(around, refusal);
    }
}

fn has_crossed(nodes: &Nodes<'_>, saved: u16, present: u16) -> bool {
    let stages = (nodes[saved].stage, nodes[present].stage);
    matches!(stages, (Stage::ToCome, Stage::Done) | (Stage::Done, Stage::ToCome))
}

/// Of like steps that could not be paired, one has crossed if a stage has fewer, and the other has more.
fn note_crossed(nodes: &mut Nodes<'_>, saved: Group<'_>, present: Group<'_>) {
    for (from, to) in [(Stage::ToCome, Stage::Done), (Stage::Done, Stage::ToCome)] {
        let surplus = |more: Group<'_>, fewer: Group<'_>, stage: Stage| {
            let is_at = |&it: &u16| nodes[it].stage == stage;
            more.nodes().filter(is_at).nth(fewer.nodes().filter(is_at).count())
        };
        let (old, new) = (surplus(saved, present, from), surplus(present, saved, to));
        if let Some((old, new)) = old.zip(new) {
            nodes[new].rival = old;
        }
    }
}

/// What a leaf or a labelled node below `roots` is known by.
fn step(nodes: &Nodes<'_>, roots: [u16; 2], node: u16) -> Option<u32> {
    let Item { label, source, is_leaf, .. } = nodes[node];
    let is_within = roots.iter().any(|&root| nodes.branch(root).contains(&node));
    (is_within && (is_leaf || label != 0)).then_some(if label == 0 { source } else { !label })
}

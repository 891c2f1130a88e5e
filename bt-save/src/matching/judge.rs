//! Whether the present tree can go on from where the saved one was, and which branches cannot.

use core::iter;

use super::nodes::{Item, NOBODY, Nodes, Stage};
use super::pairing::{Pairing, key};
use super::{Matches, Record, lost, replaced};
use crate::layout::{Order, Positions};
use crate::node::Node;
use crate::point::Point;
use crate::refusal::{Name, Refusal, RefusalKind};

/// A place that is kept is judged like the run, within the node that keeps it.
pub(super) fn check(
    pairing: &mut Pairing<'_>,
    points: impl Iterator<Item = Point> + Clone,
    matches: &mut Matches<'_>,
) {
    let (roots, has_same_shape) = ([0, pairing.nodes.split], pairing.nodes.has_same_shape());
    let mut judge = Judge { pairing, matches, roots, is_kept: false, has_same_shape, faults: 0 };
    let nodes = |is_wanted: &dyn Fn(Point) -> bool, judge: &mut Judge<'_, '_, '_>| {
        judge.run(points.clone().filter(|&it| is_wanted(it)).map(|it| it.ends().1 as u16));
    };
    nodes(&|point| matches!(point, Point::Stop(_)), &mut judge);

    judge.is_kept = true;
    let mut last = None;
    for point in points.clone().filter(|point| !matches!(point, Point::Stop(_))) {
        let (keeper, node) = point.ends();
        judge.matches.check_remembered(keeper);
        let Some(twin) = judge.nodes().twin(keeper as u16) else { continue };
        judge.roots = [keeper as u16, twin];
        if let Point::Next(..) = point {
            let within = node..judge.nodes()[node as u16].end.into();
            let is_entered = |it| !matches!(it, Point::Next(..)) && within.contains(&it.ends().1);
            judge.next(node as u16, points.clone().any(is_entered));
        } else if last.replace(keeper) != Some(keeper) {
            nodes(&|point| matches!(point, Point::Kept(by, _) if by == keeper), &mut judge);
        }
    }
}

struct Judge<'a, 'p, 'm> {
    pairing: &'a mut Pairing<'p>,
    matches: &'a mut Matches<'m>,
    /// The saved and the present branch that are being judged.
    roots: [u16; 2],
    /// Whether that is for a place which they keep. It is lost as a whole.
    is_kept: bool,
    has_same_shape: bool,
    faults: usize,
}

impl<'p> Judge<'_, 'p, '_> {
    fn nodes(&self) -> &Nodes<'p> {
        &self.pairing.nodes
    }

    /// A present node, or the one that a saved node has become.
    fn node(&self, node: u16) -> Node {
        let (nodes, layout) = (self.nodes(), self.matches.layout);
        let present = if node < nodes.split { nodes[node].mate } else { node };
        layout.node((present - nodes.split).into()).unwrap_or(layout.root())
    }

    fn record(&mut self, present: u16) -> &mut Record {
        &mut self.matches.records[usize::from(present - self.pairing.nodes.split)]
    }

    fn clear(&mut self) {
        let nodes = &mut self.pairing.nodes;
        for node in nodes.branch(self.roots[0]).chain(nodes.branch(self.roots[1])) {
            nodes[node].stage = Stage::Aside;
        }
    }

    fn run(&mut self, points: impl Iterator<Item = u16> + Clone) {
        let [saved, present] = self.roots;
        self.clear();
        points.clone().for_each(|point| self.pairing.nodes.activate(saved, point));
        // Leaves come first, since they tell the user more than their parents would.
        for node in self.nodes().branch(saved).rev() {
            let is_missing = self.nodes()[node].is_active() && self.nodes().twin(node).is_none();
            if is_missing && !self.was_unwrapped(node) {
                self.lose(node);
            }
        }
        for point in points {
            let nodes = self.nodes();
            let Some(twin) = nodes.twin(point) else { continue };
            let parents = nodes.upwards(point).take_while(|&node| node >= saved);
            if parents.filter_map(|it| nodes[it].mate()).all(|it| nodes.branch(it).contains(&twin))
            {
                self.pairing.nodes.activate(present, twin);
            } else {
                self.refuse(point, Refusal::moved(self.node(point).label()));
            }
        }
        self.order();
        for node in self.nodes().branch(saved) {
            if self.nodes()[node].is_active() && self.nodes().twin(node).is_some() {
                self.arm(node);
                self.positions(node);
            }
        }
    }

    /// Whether a parent that is gone was only taken away: it kept nothing, what ran below it now
    /// stands in its place, and that is not merely a leaf which reads like one of a removed branch.
    fn was_unwrapped(&self, node: u16) -> bool {
        let nodes = self.nodes();
        let running = self.running(node);
        let inner =
            nodes.branch(node).find(|&it| nodes[it].is_active() && nodes[it].mate != NOBODY);
        let outer = nodes.upwards(node).find_map(|it| nodes[it].mate()).unwrap_or(NOBODY);
        let mut others =
            nodes.branch(node).filter(|&it| nodes[it].is_leaf && it != running).peekable();
        nodes[node].is_stateless
            && running != node
            && inner.is_some_and(|it| it != node && nodes[nodes[it].mate].parent == outer)
            && (nodes[running].label != 0
                || others.peek().is_none()
                || others.any(|it| nodes[it].mate != NOBODY))
    }

    fn lose(&mut self, node: u16) {
        if self.nodes()[node].mate != NOBODY {
            let (name, fate) = (self.node(node).label(), "is now of another kind or type");
            return self.refuse(node, Refusal::running(RefusalKind::Changed, name, fate));
        }
        // Its parents are lost with it, and need no second search.
        let is_first = self.matches.refusal.is_none();
        let is_ambiguous = is_first && self.pairing.has_lookalike(node);
        if is_first {
            self.matches.unnamed = Some(node.into());
        }
        let kind = if is_ambiguous { RefusalKind::Ambiguous } else { RefusalKind::Gone };
        self.refuse(node, lost(kind, "a node"));
    }

    /// Gives up the smallest branch around a saved `node` that is in both trees, and that nothing
    /// active has entered or left.
    fn refuse(&mut self, node: u16, refusal: Refusal) {
        let nodes = self.nodes();
        let is_closed = |&[old, new]: &[u16; 2]| {
            let mut active = nodes.branch(self.roots[0]).filter(|&it| nodes[it].is_active());
            active.all(|it| {
                let mate = nodes[it].mate;
                mate == NOBODY
                    || nodes.branch(old).contains(&it) == nodes.branch(new).contains(&mate)
            })
        };
        let candidates = nodes.upwards(node).filter(|_| !self.is_kept);
        let branches = candidates.filter_map(|old| Some([old, self.stand_in(old)?]));
        let [old, new] = branches.into_iter().find(is_closed).unwrap_or(self.roots);
        self.record(new).drops = [old, self.nodes()[old].end];
        self.pairing.nodes.activate(self.roots[1], new);
        self.matches.refuse(self.node(new), refusal);
        self.faults += 1;
    }

    /// The mate of a saved node, or else the child that has taken its lane.
    fn stand_in(&self, node: u16) -> Option<u16> {
        let nodes = self.nodes();
        nodes[node].mate().or_else(|| {
            let old = nodes[node].parent()?;
            let new = nodes.twin(old)?;
            if nodes[new].order == Order::Parallel {
                return nodes
                    .child_towards(new, nodes.rival(node)?)
                    .filter(|&it| !nodes.is_found(it));
            }
            let mut children = nodes.children(old).zip(nodes.children(new));
            let (_, child) = children.find(|&(it, _)| it == node)?;
            (self.node(new).facts().positions != Positions::Free).then_some(child)
        })
    }

    /// What stands in the place of a `step` that was done, if nobody can tell whether it is the same.
    fn replacement(&self, step: u16) -> Option<u16> {
        self.nodes().replacement(step).filter(|_| !self.has_same_shape)
    }

    /// Finds where a `SequenceWithMemory` begins. If its `child` has failed and is gone, the first
    /// step that was not done takes its place.
    fn next(&mut self, child: u16, is_entered: bool) {
        let ([old, new], faults) = (self.roots, self.faults);
        self.clear();
        let nodes = self.nodes();
        let done = nodes.children(old).take_while(|&it| it < child);
        if let Some(heir) = done.filter_map(|step| self.replacement(step)).min() {
            return self.refuse(old, replaced(self.node(heir)));
        }
        let holder = |saved: u16| nodes.child_towards(new, nodes[saved].mate()?);
        let after_done =
            || (old + 1..child).filter_map(holder).max().map_or(new + 1, |it| nodes[it].end);
        let next = nodes.branch(child).find_map(holder).unwrap_or_else(after_done);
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

    /// A leaf that reads like one of another arm must not take its own arm there with it.
    fn arm(&mut self, node: u16) {
        let nodes = self.nodes();
        let Item { arm, mate, .. } = nodes[node];
        let parent = nodes[node].parent().filter(|_| arm != 0 && nodes[mate].arm != arm);
        let Some(parent) = parent.and_then(|it| nodes[it].mate()) else { return };
        let has_the_rest =
            |it: u16| nodes[it].arm == arm && !nodes[it].is_active() && nodes.overlaps(node, it);
        if nodes.children(parent).any(has_the_rest) {
            self.refuse(nodes[node].parent, Refusal::moved(self.running_name(mate)));
        }
    }

    fn positions(&mut self, node: u16) {
        let (nodes, present) = (self.nodes(), self.node(node));
        let positions = present.facts().positions;
        if positions == Positions::All && nodes.has_moved_children(node) {
            let fate = "knows its children by position, and some have moved";
            return self
                .refuse(node, Refusal::running(RefusalKind::Changed, present.label(), fate));
        }
        let mut others = nodes.children(nodes[node].mate);
        let moved = nodes.children(node).find_map(|child| {
            let (other, mut branch) = (others.next(), nodes.branch(child));
            let mate = branch.find_map(|it| nodes[it].mate().filter(|_| nodes[it].is_active()))?;
            (!other.is_some_and(|it| nodes.branch(it).contains(&mate))).then_some(mate)
        });
        drop(others);
        if let Some(moved) = moved.filter(|_| positions != Positions::Free) {
            self.refuse(node, Refusal::moved(self.running_name(moved)));
        }
    }

    /// The first innermost active node at or below `node`.
    fn running(&self, node: u16) -> u16 {
        let nodes = self.nodes();
        let below = |&node: &u16| nodes.children(node).find(|&it| nodes[it].is_active());
        iter::successors(Some(node), below).last().unwrap_or(node)
    }

    fn running_name(&self, present: u16) -> &'static str {
        self.node(self.running(present)).label()
    }

    fn order(&mut self) {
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
        let has_crossed = |nodes: &Nodes<'_>, saved: u16, present: u16| {
            let stages = (nodes[saved].stage, nodes[present].stage);
            matches!(stages, (Stage::ToCome, Stage::Done) | (Stage::Done, Stage::ToCome))
        };
        // A step that has crossed gets the saved one as its `rival`, which present nodes have no use for.
        let roots = self.roots;
        self.pairing.group(
            |nodes, node| {
                step(nodes, roots, node).filter(|_| nodes[node].note == 0).map(|it| key([it]))
            },
            |nodes, saved, present| {
                for stage in [Stage::ToCome, Stage::Done] {
                    let Some(old) = saved.nodes().find(|&it| nodes[it].stage == stage) else {
                        continue;
                    };
                    let new = present.nodes().find(|&it| has_crossed(nodes, old, it));
                    new.into_iter().for_each(|new| nodes[new].rival = old);
                }
            },
        );
        for new in self.nodes().branch(roots[1]) {
            let rival = core::mem::replace(&mut self.pairing.nodes[new].rival, NOBODY);
            let nodes = self.nodes();
            let old = nodes[new].mate().unwrap_or(rival);
            let is_step =
                step(nodes, roots, new).is_some() && nodes.branch(roots[0]).contains(&old);
            if is_step
                && has_crossed(nodes, old, new)
                && self.matches.restarted(self.node(new)).is_none()
            {
                self.crossing(old, new);
            }
        }
    }

    fn crossing(&mut self, old: u16, new: u16) {
        let nodes = self.nodes();
        let parent = nodes.upwards(new).find(|&it| nodes[it].is_active()).unwrap_or(new);
        let [name, running] = [self.node(new).label(), self.running_name(parent)].map(Name::of);
        let change = match nodes[new].stage {
            Stage::Done => "was still to come, but now lies behind",
            _ => "was done, but now lies ahead of",
        };
        let refusal = Refusal::new(
            RefusalKind::Reordered,
            format_args!("`{name}` {change} `{running}`, which was running"),
        );
        let has_both = |&it: &u16| {
            nodes[it].is_active()
                && nodes[it].mate().is_some_and(|it| nodes.branch(it).contains(&new))
        };
        let around = nodes.upwards(old).find(has_both).unwrap_or(self.roots[0]);
        self.refuse(around, refusal);
    }
}

/// What a leaf or a labelled node below `roots` is known by.
fn step(nodes: &Nodes<'_>, roots: [u16; 2], node: u16) -> Option<u32> {
    let Item { label, source, is_leaf, .. } = nodes[node];
    let is_within = roots.iter().any(|&root| nodes.branch(root).contains(&node));
    (is_within && (is_leaf || label != 0)).then_some(if label == 0 { source } else { !label })
}

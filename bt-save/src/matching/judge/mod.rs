//! Whether the present tree can go on from where the saved one was, and which branches cannot.

mod branch;
mod order;

use core::iter;

use pleach_runtime::shape::Kind;

use super::nodes::{Item, NOBODY, Nodes, Stage};
use super::outline::{Token, tokens};
use super::pairing::Pairing;
use super::{Matches, Record, lost};
use crate::layout::Positions;
use crate::node::Node;
use crate::point::Point;
use crate::refusal::{Refusal, RefusalKind};

/// The hash of that kind.
const SEQUENCE: &str = "nL3";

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
    /// Whether that is for a place which they keep.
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
            let is_stop = || points.clone().any(|it| it == node);
            if is_missing && !(self.is_dispensable(node, is_stop) && self.was_unwrapped(node)) {
                self.lose(node);
            }
        }
        for point in points.clone() {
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
        points.for_each(|point| self.surroundings(point));
        for node in self.nodes().branch(saved) {
            if self.nodes()[node].is_active() && self.nodes().twin(node).is_some() {
                self.arm(node);
                self.positions(node);
            }
        }
    }

    /// Whether a parent kept nothing. A count or a deadline is given up to save a `Finally`'s clean-up.
    fn is_dispensable(&self, node: u16, is_stop: impl Fn() -> bool) -> bool {
        let nodes = self.nodes();
        let cleans_up = |it: u16| {
            nodes[it].is_active()
                && nodes.twin(it).is_some_and(|it| nodes[it].class == Some(Kind::Finally))
        };
        nodes[node].is_stateless || (nodes.branch(node).any(cleans_up) && !is_stop())
    }

    /// Whether a parent that is gone was only taken away: what ran below it now stands in its place,
    /// and that is not merely a leaf which reads like one of a removed branch.
    fn was_unwrapped(&self, node: u16) -> bool {
        let nodes = self.nodes();
        let running = self.running(node);
        let inner =
            nodes.branch(node).find(|&it| nodes[it].is_active() && nodes[it].mate != NOBODY);
        let outer = nodes.upwards(node).find_map(|it| nodes[it].mate()).unwrap_or(NOBODY);
        let mut others =
            nodes.branch(node).filter(|&it| nodes[it].is_leaf && it != running).peekable();
        // A `Sequence` may also have been given a memory.
        let is_sequence = tokens(SEQUENCE).next() == Some(Some(Token::Node(nodes[node].kind)));
        let is_in_place = |new: u16| {
            let remembers =
                |&it: &u16| is_sequence && nodes[it].class == Some(Kind::SequenceWithMemory);
            nodes[new].parent == outer
                || nodes[new].parent().filter(remembers).is_some_and(|it| nodes[it].parent == outer)
        };
        running != node
            && inner.is_some_and(|it| it != node && is_in_place(nodes[it].mate))
            && (nodes[running].label != 0
                || others.peek().is_none()
                || others.any(|it| nodes[it].mate != NOBODY))
    }

    fn lose(&mut self, node: u16) {
        if self.nodes()[node].mate != NOBODY {
            let fate = match self.node(node).described().kind() {
                Kind::For => "has other items now",
                _ => "is now of another kind or type",
            };
            let name = self.node(node).label();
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

    /// A running leaf without a label may only read like one of another branch.
    fn surroundings(&mut self, point: u16) {
        if let Some(branch) = self.strange_branch(point) {
            let fate = "the steps around it are all different: give it a label if it is the same";
            let refusal = Refusal::running(RefusalKind::Ambiguous, self.node(point).label(), fate);
            self.refuse(branch, refusal);
        }
    }

    /// The branch around such a leaf, if all its other steps are gone and new ones would be skipped.
    fn strange_branch(&self, point: u16) -> Option<u16> {
        let nodes = self.nodes();
        let twin = nodes.twin(point).filter(|_| nodes[point].end == point + 1)?;
        let mut is_other_arm = false;
        for old in nodes.upwards(point).take_while(|&it| it >= self.roots[0]) {
            let Some(new) = nodes[old].mate() else { continue };
            is_other_arm |= nodes[old].arm != nodes[new].arm;
            // In another arm, the same position does not make the same step.
            let is_found = |it: u16| {
                nodes[it]
                    .mate()
                    .is_some_and(|mate| !is_other_arm || nodes[it].reads_like(&nodes[mate]))
            };
            let is_beside = |&it: &u16| nodes[it].is_leaf && !nodes.branch(it).contains(&point);
            let steps = nodes.branch(old).filter(is_beside);
            let is_proof = |it: u16| is_found(it) && !nodes[nodes[it].mate].is_inert();
            let has_its_label = nodes[old].label != 0 && nodes[old].label == nodes[new].label;
            if has_its_label || steps.clone().any(is_proof) {
                return None;
            }
            let mut gone = steps.filter(|&it| !is_found(it)).peekable();
            if gone.peek().is_none() {
                continue;
            }
            let is_skipped = |it: u16| {
                let item = &nodes[it];
                item.is_leaf && item.stage == Stage::Done && !item.is_inert() && !is_found(it)
            };
            let is_other_subtree = nodes[old].parent().is_some_and(|it| {
                let mate = nodes[it].mate().filter(|_| nodes[it].is_leaf);
                mate.is_some_and(|mate| !nodes[it].reads_like(&nodes[mate]))
            });
            let is_weak = nodes[twin].is_inert() || gone.any(|it| nodes[it].label != 0);
            return (is_weak && (is_other_subtree || nodes.branch(new).any(is_skipped)))
                .then_some(old);
        }
        None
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
            let fate = "knows its children by position, and some have moved or gone";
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
}

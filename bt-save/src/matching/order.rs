//! Whether the present tree can go on from where the saved one was.

use super::nodes::{Item, NOBODY, Nodes, Standing};
use super::pairing::{Pairing, key};
use super::{Loss, Record};
use crate::layout::Layout;
use crate::node::Node;
use crate::point::Point;
use crate::refusal::{Name, Refusal};
use pleach_runtime::shape::Kind;

enum Fault {
    Lost(u16, Loss),
    Refused(Refusal),
}

/// Gives a saved node that cannot go on, if there is one.
pub(super) fn check(
    pairing: &mut Pairing<'_>,
    points: impl Iterator<Item = Point> + Clone,
    shape: &'static Layout,
    records: &mut [Record],
) -> Result<Option<(u32, Loss)>, Refusal> {
    match (Judge { pairing, shape, records }).all(points) {
        Ok(()) => Ok(None),
        Err(Fault::Lost(node, loss)) => Ok(Some((node.into(), loss))),
        Err(Fault::Refused(refusal)) => Err(refusal),
    }
}

struct Judge<'a, 'p> {
    pairing: &'a mut Pairing<'p>,
    shape: &'static Layout,
    records: &'a mut [Record],
}

impl<'p> Judge<'_, 'p> {
    fn nodes(&self) -> &Nodes<'p> {
        &self.pairing.nodes
    }

    /// A present node, or the one that a saved node has become.
    fn node(&self, node: u16) -> Node {
        let nodes = self.nodes();
        let present = if node < nodes.split { nodes[node].mate } else { node };
        self.shape.node((present - nodes.split).into()).unwrap_or(self.shape.root())
    }

    /// The same node in the other tree, unless it is of another kind there.
    fn twin(&self, node: u16) -> Option<u16> {
        let nodes = self.nodes();
        nodes[node].mate().filter(|&mate| nodes[mate].kind == nodes[node].kind)
    }

    fn begin(&mut self, present: u16) {
        let index = usize::from(present - self.nodes().split);
        self.records[index].begins = true;
    }

    /// A place that is kept is judged like the run, within the node that keeps it.
    fn all(&mut self, points: impl Iterator<Item = Point> + Clone) -> Result<(), Fault> {
        let stops = points.clone().filter(|point| matches!(point, Point::Stop(_)));
        if stops.clone().next().is_some() {
            self.run([0, self.nodes().split], stops.map(|point| point.ends().1 as u16))?;
        }
        let mut last = None;
        for point in points.clone() {
            let (keeper, node) = point.ends();
            let Some(present) = self.twin(keeper as u16) else { continue };
            let roots = [keeper as u16, present];
            match (point, self.node(present).kind()) {
                (Point::Kept(..), Kind::Resumable) if last.replace(keeper) != Some(keeper) => {
                    let places = points
                        .clone()
                        .filter(|it| matches!(*it, Point::Kept(by, _) if by == keeper));
                    self.run(roots, places.map(|point| point.ends().1 as u16))?;
                }
                (Point::Next(..), _) => self.next(roots, node as u16)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn clear(&mut self, roots: [u16; 2]) {
        let nodes = &mut self.pairing.nodes;
        for node in nodes.branch(roots[0]).chain(nodes.branch(roots[1])) {
            nodes[node].standing = Standing::Aside;
        }
    }

    fn run(
        &mut self,
        roots: [u16; 2],
        points: impl Iterator<Item = u16> + Clone,
    ) -> Result<(), Fault> {
        self.clear(roots);
        points.clone().for_each(|point| self.pairing.nodes.activate(roots[0], point));

        // The last is a leaf if any is, which tells the user more than its parents would.
        let is_active = |&node: &u16| self.nodes()[node].standing == Standing::Active;
        if let Some(node) =
            self.nodes().branch(roots[0]).filter(is_active).rfind(|&it| self.twin(it).is_none())
        {
            let loss = match self.nodes()[node].mate() {
                Some(_) => Loss::Changed,
                None if self.pairing.has_lookalike(node) => Loss::Ambiguous,
                None => Loss::Gone,
            };
            return Err(Fault::Lost(node, loss));
        }
        for point in points.clone() {
            let nodes = &mut self.pairing.nodes;
            let mate = nodes[point].mate;
            let mut parents = nodes.upwards(point).take_while(|&node| node >= roots[0]);
            if !parents.all(|node| nodes.branch(nodes[node].mate).contains(&mate)) {
                return Err(Fault::Lost(point, Loss::Moved));
            }
            drop(parents);
            nodes.activate(roots[1], mate);
        }
        self.order(roots)?;
        self.arms(roots[0])?;
        self.positions(roots[0])
    }

    /// A step that has failed is not running. If it is gone, the first that was not done takes its place.
    fn next(&mut self, roots: [u16; 2], child: u16) -> Result<(), Fault> {
        self.clear(roots);
        let nodes = &mut self.pairing.nodes;
        let holder = |saved: u16| {
            let mate = nodes[saved]
                .mate()
                .filter(|mate| (roots[1] + 1..nodes[roots[1]].end).contains(mate))?;
            nodes.upwards(mate).find(|&node| nodes[node].parent == roots[1])
        };
        let after_done = || {
            (roots[0] + 1..child)
                .filter_map(holder)
                .max()
                .map_or(roots[1] + 1, |done| nodes[done].end)
        };
        let next = nodes.branch(child).find_map(holder).unwrap_or_else(after_done);
        if next >= nodes[roots[1]].end {
            return Ok(());
        }
        nodes.activate(roots[0], child);
        nodes.activate(roots[1], next);
        self.begin(next);
        self.order(roots)
    }

    /// A leaf that reads like one of another arm must not take its own arm there with it.
    fn arms(&self, root: u16) -> Result<(), Fault> {
        let nodes = self.nodes();
        let is_active = |&node: &u16| nodes[node].standing == Standing::Active;
        for node in nodes.branch(root).skip(1).filter(is_active) {
            let Item { arm, mate, .. } = nodes[node];
            if arm == 0 || nodes[mate].arm == arm {
                continue;
            }
            let has_the_rest = |other: u16| {
                nodes.branch(node).any(|it| nodes.branch(other).contains(&nodes[it].mate))
            };
            let mut arms = nodes.children(nodes[nodes[node].parent].mate);
            if arms.any(|it| nodes[it].arm == arm && !is_active(&it) && has_the_rest(it)) {
                return Err(Fault::Lost(self.running(node), Loss::Moved));
            }
        }
        Ok(())
    }

    /// These nodes know their children by position, so one that runs must keep its own. What an `@` node
    /// has stored may be about any of them.
    fn positions(&self, root: u16) -> Result<(), Fault> {
        let nodes = self.nodes();
        let is_active = |&node: &u16| nodes[node].standing == Standing::Active;
        for node in nodes.branch(root).filter(is_active) {
            let kind = self.node(node).kind();
            if kind == Kind::Custom && nodes.has_moved_children(node) {
                return Err(Fault::Lost(node, Loss::Rearranged));
            }
            if matches!(kind, Kind::Custom | Kind::Use | Kind::Finally | Kind::SimpleParallel) {
                let mut present = nodes.children(nodes[node].mate);
                for child in nodes.children(node) {
                    let is_there = present
                        .next()
                        .is_some_and(|it| nodes.branch(it).contains(&nodes[child].mate));
                    if is_active(&child) && !is_there {
                        return Err(Fault::Lost(self.running(child), Loss::Moved));
                    }
                }
            }
        }
        Ok(())
    }

    /// The first innermost active node at or below `node`.
    fn running(&self, node: u16) -> u16 {
        let nodes = self.nodes();
        let below =
            |&node: &u16| nodes.children(node).find(|&it| nodes[it].standing == Standing::Active);
        core::iter::successors(Some(node), below).last().unwrap_or(node)
    }

    /// Says of each node below `root` that is not active how it stands to those that are.
    fn rank(&mut self, root: u16) {
        for node in self.nodes().branch(root) {
            let nodes = self.nodes();
            let is_active = |&node: &u16| nodes[node].standing == Standing::Active;
            let mut active = nodes.children(node).filter(is_active);
            let (first, standing) = (active.next(), nodes[node].standing);
            let last = active.last().or(first);
            let kind = first.map(|_| self.node(node).kind());
            let rank = |child: u16| match kind {
                None if standing == Standing::Active => Standing::Aside,
                None => standing,
                Some(Kind::Parallel | Kind::Race) => Standing::Behind,
                Some(Kind::Match | Kind::Random | Kind::Priority | Kind::Utility) => {
                    Standing::Aside
                }
                Some(Kind::Use | Kind::SimpleParallel) => Standing::Aside,
                Some(_) if Some(child) < first => Standing::Behind,
                Some(_) if Some(child) > last => Standing::Ahead,
                Some(_) => Standing::Aside,
            };
            let (nodes, mut child) = (&mut self.pairing.nodes, node + 1);
            while child < nodes[node].end {
                if nodes[child].standing != Standing::Active {
                    nodes[child].standing = rank(child);
                }
                child = nodes[child].end;
            }
        }
    }

    fn order(&mut self, roots: [u16; 2]) -> Result<(), Fault> {
        roots.into_iter().for_each(|root| self.rank(root));
        let branches = roots.map(|root| self.nodes().branch(root));
        let is_step = |nodes: &Nodes<'_>, node: u16| {
            let is_within = branches.iter().any(|branch| branch.contains(&node));
            is_within && (nodes[node].is_leaf || nodes[node].label != 0)
        };
        let text = |nodes: &Nodes<'_>, node: u16| {
            let item = &nodes[node];
            is_step(nodes, node).then_some(if item.label == 0 {
                [item.source, 0]
            } else {
                [0, item.label]
            })
        };

        // Like steps that could not be paired are counted: those that stand as one did before are noted.
        self.pairing.nodes.items.iter_mut().for_each(|item| item.note = 0);
        self.pairing.group(
            |nodes, node| {
                text(nodes, node)
                    .map(|[source, label]| key([source, label, nodes[node].standing as u32]))
            },
            |nodes, saved, present| {
                saved
                    .nodes()
                    .zip(present.nodes())
                    .for_each(|(a, b)| (nodes[a].note, nodes[b].note) = (1, 1));
            },
        );
        self.start_new_children(roots[1]);

        let has_crossed = |nodes: &Nodes<'_>, saved: u16, present: u16| {
            let standings = (nodes[saved].standing, nodes[present].standing);
            matches!(
                standings,
                (Standing::Ahead, Standing::Behind) | (Standing::Behind, Standing::Ahead)
            )
        };
        let nodes = self.nodes();
        let mut crossed = branches[1].clone().find(|&node| {
            let saved = nodes[node].mate;
            is_step(nodes, node) && branches[0].contains(&saved) && has_crossed(nodes, saved, node)
        });
        self.pairing.group(
            |nodes, node| text(nodes, node).filter(|_| nodes[node].note == 0).map(key),
            |nodes, saved, present| {
                for standing in [Standing::Ahead, Standing::Behind] {
                    if let Some(saved) = saved.nodes().find(|&it| nodes[it].standing == standing) {
                        crossed =
                            crossed.or(present.nodes().find(|&it| has_crossed(nodes, saved, it)));
                    }
                }
            },
        );
        crossed.map_or(Ok(()), |step| Err(Fault::Refused(self.crossing(step))))
    }

    /// A parallel's child that does not run has finished only if some of it had.
    fn start_new_children(&mut self, root: u16) {
        for node in self.nodes().branch(root).skip(1) {
            let nodes = self.nodes();
            let parent = nodes[node].parent;
            let was_done = |node: u16| match nodes[node].mate {
                NOBODY => nodes[node].note == 1,
                saved => nodes[saved].standing == Standing::Behind,
            };
            if nodes[node].standing == Standing::Behind
                && nodes[parent].standing == Standing::Active
                && matches!(self.node(parent).kind(), Kind::Parallel | Kind::Race)
                && !nodes.branch(node).any(was_done)
            {
                self.begin(node);
                let nodes = &mut self.pairing.nodes;
                nodes.branch(node).for_each(|it| nodes[it].standing = Standing::Ahead);
            }
        }
    }

    fn crossing(&self, step: u16) -> Refusal {
        let nodes = self.nodes();
        let parent = nodes.upwards(step).find(|&node| nodes[node].standing == Standing::Active);
        let [name, running] =
            [step, self.running(parent.unwrap_or(step))].map(|it| Name::of(self.node(it).label()));
        let change = match nodes[step].standing {
            Standing::Behind => "was still to come, but now lies behind",
            _ => "was done, but now lies ahead of",
        };
        Refusal::new(format_args!("`{name}` {change} `{running}`, which was running"))
    }
}

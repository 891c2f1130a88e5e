//! A recording, in the terms of today's tree.

use std::rc::Rc;
use std::time::Duration;

use pleach_observe::{Tick, Trace, TracedNode};
use pleach_runtime::Status;
use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::NodeId;

use super::pairing::{has_children, pair};
use crate::link::Layout;

const ROOT: NodeId = NodeId::new(0);

pub struct Recorded {
    pub number: u64,
    pub step: Step,
    /// Whether the program halted the tree after this step.
    pub halts: bool,
    /// Whether a panic has cut its events short.
    pub is_cut: bool,
    /// Whether the ticks before it are missing.
    pub follows_a_gap: bool,
    pub time: Option<Duration>,
    /// How far from that the clock may have been when a node read it.
    pub slack: Duration,
    /// What the leaves and the root did. These are what is compared.
    pub deeds: Vec<Deed>,
    /// Each node's entry: how many deeds came before, its parent, and the node unless it is gone.
    pub entries: Vec<(usize, NodeId, Option<NodeId>)>,
    /// The nodes whose conditions have stayed true.
    pub upheld: Vec<NodeId>,
    /// What `@` nodes returned.
    pub results: Vec<(NodeId, Event)>,
    /// The nodes that were running before it.
    pub running: Vec<NodeId>,
    /// Those that may be stopped in it or in the next. Only of these can it show whether they hold.
    pub stopped: Vec<NodeId>,
    /// If it comes after a gap: for each node, the first tick since that enters its child, or else it.
    first_entries: Option<Rc<[u64]>>,
}

#[derive(Clone, Copy)]
pub struct Deed {
    /// In today's tree, unless it is gone.
    pub node: Option<NodeId>,
    pub recorded_node: NodeId,
    pub event: Event,
}

impl Recorded {
    /// Whether the node's timer may have been started in a tick that is missing.
    pub fn hides_timer_of(&self, node: NodeId) -> bool {
        self.first_entries.as_ref().is_some_and(|first| self.number <= first[node.index()])
    }
}

/// Who has stopped a node may be another after an edit.
pub fn plain(event: Event) -> Event {
    match event {
        Event::Halted { .. } => Event::Halted { by: None },
        Event::Held { .. } => Event::Held { by: None },
        event => event,
    }
}

/// A node that is wound down may come to a result, like one that is ticked.
fn may_be_a_stop(event: Event) -> bool {
    !matches!(event, Event::Entered | Event::Returned(Status::Running))
}

/// Each `Guard` and `While` that was running already, and whose child has had its tick.
fn upheld<'a>(tick: &'a Tick, nodes: &'a [TracedNode]) -> impl Iterator<Item = NodeId> + 'a {
    let results = tick.events().iter().filter(|&&(node, event)| match event {
        Event::Returned(Status::Running) => true,
        // These may come to a result while they are stopped.
        Event::Returned(_) => !matches!(
            &*nodes[node.index()].kind,
            "Run" | "Let" | "Custom" | "Finally" | "TryCatch" | "Use" | "Child"
        ),
        _ => false,
    });
    let parents = results.filter_map(|it| nodes[it.0.index()].parent);
    parents.filter(|&it| {
        matches!(&*nodes[it.index()].kind, "Guard" | "While")
            && tick.decision(it).is_none()
            && !tick.events().contains(&(it, Event::Entered))
    })
}

pub fn recorded(layout: &Layout, trace: &Trace) -> Vec<Recorded> {
    let (nodes, ticks) = (trace.nodes(), trace.ticks());
    let (mates, has_children) =
        (pair(nodes, Trace::new(Some(layout.shape), Vec::new()).nodes()), has_children(nodes));
    let mate = |node: NodeId| mates[node.index()];
    let parent = |node: NodeId| nodes[node.index()].parent.and_then(mate);
    // A clock that counts nanoseconds is a real one, which goes on during a tick.
    let is_real = ticks.iter().filter_map(Tick::time).any(|time| time.subsec_nanos() % 1000 != 0);

    let mut all = Vec::<Recorded>::with_capacity(ticks.len());
    for stretch in ticks.chunk_by(|one, next| one.number() + 1 == next.number()) {
        let begins =
            stretch[0].number() == 1 && stretch[0].events().contains(&(ROOT, Event::Entered));
        let first_entries = (!begins).then(|| {
            let mut first = layout.for_each_node(u64::MAX);
            for tick in stretch.iter().rev() {
                for &(node, _) in tick.events().iter().filter(|it| it.1 == Event::Entered) {
                    let timed =
                        parent(node).into_iter().chain(mate(node).filter(|&it| layout.is_leaf(it)));
                    timed.for_each(|timed| first[timed.index()] = tick.number());
                }
            }
            Rc::from(first)
        });
        for (index, tick) in stretch.iter().enumerate() {
            let (mut deeds, mut entries, mut results) = (Vec::new(), Vec::new(), Vec::new());
            let mut running = Vec::new();
            for (position, &(old, event)) in tick.events().iter().enumerate() {
                let (node, event, kind) = (mate(old), plain(event), &*nodes[old.index()].kind);
                if event == Event::Entered {
                    entries.extend(parent(old).map(|parent| (deeds.len(), parent, node)));
                } else if kind == "Custom" {
                    results.extend(node.map(|node| (node, event)));
                }
                if !has_children[old.index()] && kind != "Child" {
                    deeds.push(Deed { node, recorded_node: old, event });
                    let is_first = || tick.events()[..position].iter().all(|it| it.0 != old);
                    running.extend(node.filter(|_| event != Event::Entered && is_first()));
                } else if old == ROOT && event != Event::Entered {
                    deeds.push(Deed { node: Some(ROOT), recorded_node: old, event });
                }
            }
            let near = &stretch[index.saturating_sub(1)..stretch.len().min(index + 2)];
            let spans = near.windows(2).filter_map(|it| it[1].time()?.checked_sub(it[0].time()?));
            let stops = stretch[index..]
                .iter()
                .take(2)
                .flat_map(Tick::events)
                .filter(|it| may_be_a_stop(it.1));
            let mut of_root = tick.events().iter().filter(|it| it.0 == ROOT).map(|it| plain(it.1));
            let runs = of_root
                .any(|it| matches!(it, Event::Returned(Status::Running) | Event::Held { .. }));
            all.push(Recorded {
                number: tick.number(),
                step: tick.step(),
                halts: runs && of_root.next().is_some(),
                is_cut: tick.crashed_at().is_some(),
                follows_a_gap: index == 0 && !begins,
                time: tick.time(),
                slack: spans.max().filter(|_| is_real).unwrap_or_default(),
                deeds,
                entries,
                upheld: upheld(tick, nodes).filter_map(mate).collect(),
                results,
                running,
                stopped: stops.filter_map(|it| mate(it.0)).collect(),
                first_entries: first_entries.clone(),
            });
        }
    }
    all
}

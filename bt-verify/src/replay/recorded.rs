//! A recording, in the terms of today's tree.

use std::rc::Rc;
use std::time::Duration;

use pleach_observe::{Tick, Trace, TracedNode};
use pleach_runtime::Status;
use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::{Kind, NodeId};

use super::pairing::{has_children, is_among};
use super::timing::{Timing, span};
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
    /// How much later than that a node may have read the clock.
    pub span: Duration,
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
    /// Those that may be stopped in it or in the next. Of these it is likeliest to show whether they hold.
    pub stopped: Vec<NodeId>,
    pub timing: Rc<Timing>,
}

#[derive(Clone, Copy)]
pub struct Deed {
    /// In today's tree, unless it is gone.
    pub node: Option<NodeId>,
    pub recorded_node: NodeId,
    pub event: Event,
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
        Event::Returned(_) => !is_among(
            &nodes[node.index()],
            &[
                Kind::Run,
                Kind::Let,
                Kind::Custom,
                Kind::Finally,
                Kind::TryCatch,
                Kind::Use,
                Kind::Child,
            ],
        ),
        _ => false,
    });
    let parents = results.filter_map(|it| nodes[it.0.index()].parent);
    parents.filter(|&it| {
        is_among(&nodes[it.index()], &[Kind::Guard, Kind::While])
            && tick.decision(it).is_none()
            && !tick.events().contains(&(it, Event::Entered))
    })
}

pub fn recorded(layout: &Layout, trace: &Trace, mates: &[Option<NodeId>]) -> Vec<Recorded> {
    let (nodes, ticks) = (trace.nodes(), trace.ticks());
    let has_children = has_children(nodes);
    let mate = |node: NodeId| mates[node.index()];
    let parent = |node: NodeId| nodes[node.index()].parent.and_then(mate);

    let mut all = Vec::<Recorded>::with_capacity(ticks.len());
    for stretch in ticks.chunk_by(|one, next| one.number() + 1 == next.number()) {
        let begins =
            stretch[0].number() == 1 && stretch[0].events().contains(&(ROOT, Event::Entered));
        let timing = Rc::new(Timing::new(layout, stretch, mates, begins));
        for (index, tick) in stretch.iter().enumerate() {
            let (mut deeds, mut entries, mut results) = (Vec::new(), Vec::new(), Vec::new());
            let mut running = Vec::new();
            for (position, &(old, event)) in tick.events().iter().enumerate() {
                let (node, event, kind) = (mate(old), plain(event), &*nodes[old.index()].kind);
                if event == Event::Entered {
                    entries.extend(parent(old).map(|parent| (deeds.len(), parent, node)));
                } else if kind == Kind::Custom.name() {
                    results.extend(node.map(|node| (node, event)));
                }
                if !has_children[old.index()] && kind != Kind::Child.name() {
                    deeds.push(Deed { node, recorded_node: old, event });
                    let is_first = || tick.events()[..position].iter().all(|it| it.0 != old);
                    running.extend(node.filter(|_| event != Event::Entered && is_first()));
                } else if old == ROOT && event != Event::Entered {
                    deeds.push(Deed { node: Some(ROOT), recorded_node: old, event });
                }
            }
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
                span: span(stretch, index),
                deeds,
                entries,
                upheld: upheld(tick, nodes).filter_map(mate).collect(),
                results,
                running,
                stopped: stops.filter_map(|it| mate(it.0)).collect(),
                timing: Rc::clone(&timing),
            });
        }
    }
    all
}

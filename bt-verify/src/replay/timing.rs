//! What a recording leaves open of its timers and its counts.
//!
//! It has the time at which each tick began. A node may read the clock at any moment until the next.

use std::time::Duration;

use pleach_observe::Tick;
use pleach_runtime::Status;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::{Kind, NodeId};
use rustc_hash::FxHashMap;

use crate::link::Layout;

/// Of ticks that follow each other without a gap.
pub struct Timing {
    /// Whether they begin with a new tree.
    is_whole: bool,
    /// For each node, the numbers of the ticks that may start its timer, and how long each may have taken.
    starts: FxHashMap<NodeId, Vec<(u64, Duration)>>,
    /// For each node, the first tick in which it surely begins its count afresh.
    first_counts: FxHashMap<NodeId, u64>,
}

/// How long the tick at `index` may have taken. The last is taken to be like the one before.
pub fn span(stretch: &[Tick], index: usize) -> Duration {
    let later = (index + 1).min(stretch.len() - 1);
    let (earlier, later) = (stretch[later.saturating_sub(1)].time(), stretch[later].time());
    later.zip(earlier).map_or(Duration::ZERO, |(later, earlier)| later.saturating_sub(earlier))
}

/// Whether it starts its timer when its child has ended, and not when it is entered.
pub fn rests(kind: Kind) -> bool {
    matches!(kind, Kind::Cooldown | Kind::Custom | Kind::Finally)
}

impl Timing {
    pub fn new(
        layout: &Layout,
        stretch: &[Tick],
        mates: &[Option<NodeId>],
        is_whole: bool,
    ) -> Self {
        let mut timing =
            Self { is_whole, starts: FxHashMap::default(), first_counts: FxHashMap::default() };
        let mut is_found = layout.for_each_node(false);
        mates.iter().flatten().for_each(|it| is_found[it.index()] = true);
        let has_places = layout.ids().any(|id| layout.kind(id) == Kind::Resumable);
        let mut has_finished = layout.for_each_node(!has_places);
        for (index, tick) in stretch.iter().enumerate() {
            for (node, event) in
                tick.events().iter().filter_map(|it| Some((mates[it.0.index()]?, it.1)))
            {
                let is_finished =
                    matches!(event, Event::Returned(Status::Success | Status::Failure));
                let resting = layout.parent(node).filter(|&it| {
                    (is_finished || matches!(event, Event::Halted { .. })) && rests(layout.kind(it))
                });
                // A node that is new begins with the first that is found below it.
                let is_entered = event == Event::Entered;
                let is_new = |it: &NodeId| is_entered && !is_found[it.index()];
                let entered = is_entered.then_some(node).into_iter();
                let entered =
                    Vec::from_iter(entered.chain(layout.upward(node).skip(1).take_while(is_new)));
                let timed = entered.iter().copied().filter(|&it| !rests(layout.kind(it)));
                for timed in timed.chain(resting) {
                    timing
                        .starts
                        .entry(timed)
                        .or_default()
                        .push((tick.number(), span(stretch, index)));
                }
                // A `Resumable` enters a node again with the count that it has kept.
                for counting in entered.into_iter().filter(|it| has_finished[it.index()]) {
                    timing.first_counts.entry(counting).or_insert(tick.number());
                }
                has_finished[node.index()] |= is_finished;
            }
        }
        timing
    }

    /// The starts of the node's timer before the tick of this number.
    fn starts(&self, node: NodeId, number: u64) -> &[(u64, Duration)] {
        let all = self.starts.get(&node).map_or(&[][..], Vec::as_slice);
        &all[..all.partition_point(|it| it.0 < number)]
    }

    /// Whether the node's timer may have been started in a tick that is missing.
    pub fn hides_timer(&self, node: NodeId, number: u64) -> bool {
        !self.is_whole && self.starts(node, number).is_empty()
    }

    /// How much later than the time of its tick the node's timer may have been started.
    pub fn lag(&self, node: NodeId, number: u64) -> Duration {
        self.starts(node, number).last().map_or(Duration::ZERO, |it| it.1)
    }

    /// Whether the node's count may have begun in a tick that is missing. It may have been entered
    /// already in this one.
    pub fn hides_count(&self, node: NodeId, number: u64, is_entered: bool) -> bool {
        let is_seen = |&first: &u64| first < number || first == number && is_entered;
        !self.is_whole && !self.first_counts.get(&node).is_some_and(is_seen)
    }
}

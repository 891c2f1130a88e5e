//! Adding up what nodes did.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use pleach::Status;
use pleach::observe::{Event, Tick, Trace, TracedNode};
use pleach::shape::NodeId;

use super::sources::Unread;

/// All the recordings of one tree.
pub(super) struct TreeTally {
    pub(super) name: String,
    pub(super) recordings: u64,
    pub(super) ticks: u64,
    pub(super) dropped_ticks: u64,
    pub(super) nodes: Vec<NodeTally>,
}

pub(super) struct NodeTally {
    pub(super) node: TracedNode,
    pub(super) depth: usize,
    pub(super) counts: Counts,
    /// `None` if it has not run in a tick that has a time.
    pub(super) time: Option<Time>,
    reasons: HashMap<String, u64>,
}

#[derive(Default, serde::Serialize)]
pub(super) struct Counts {
    pub(super) entered: u64,
    pub(super) success: u64,
    pub(super) failure: u64,
    pub(super) halted: u64,
    pub(super) crashed: u64,
    /// The ticks that reached it.
    pub(super) ticks: u64,
}

/// By the context's clock. A run that a gap or the end of a recording cuts counts as far as it is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Time {
    pub(super) total: Duration,
    pub(super) longest: Duration,
    runs: u64,
}

/// The nodes that are running, each with the times at which it was first and last seen to.
type Spans = BTreeMap<NodeId, (Duration, Duration)>;

impl TreeTally {
    pub(super) fn new(trace: &Trace) -> Self {
        let mut nodes = Vec::<NodeTally>::new();
        for node in trace.nodes().iter().cloned() {
            let depth = node.parent.map_or(0, |parent| nodes[parent.index()].depth + 1);
            let (counts, time, reasons) = Default::default();
            nodes.push(NodeTally { node, depth, counts, time, reasons });
        }
        Self { name: trace.name().into(), recordings: 0, ticks: 0, dropped_ticks: 0, nodes }
    }

    /// It is still the same tree if it has only moved in its file.
    pub(super) fn is_of(&self, trace: &Trace) -> bool {
        fn outline(it: &TracedNode) -> (Option<NodeId>, &str, &str, Option<&str>) {
            (it.parent, &it.label, &it.source, it.arm.as_deref())
        }
        let own = self.nodes.iter().map(|tally| outline(&tally.node));
        self.name == trace.name() && own.eq(trace.nodes().iter().map(outline))
    }

    pub(super) fn add(&mut self, unread: &Unread) {
        if unread.is_new_run() {
            self.recordings += 1;
            let dropped = unread.trace.gaps().map(|gap| gap.end() - gap.start() + 1).sum();
            self.dropped_ticks = self.dropped_ticks.saturating_add(dropped);
        }
        let (mut spans, mut last_reached) = (Spans::new(), vec![0; self.nodes.len()]);
        let mut before: Option<&Tick> = None;
        for tick in unread.ticks() {
            // A program that starts its mission again may start its clock again too.
            let follows = |it: &Tick| it.number() + 1 == tick.number() && it.time() <= tick.time();
            if !before.replace(tick).is_some_and(follows) {
                self.close(&mut spans);
            }
            self.count(tick, &mut last_reached);
            if let Some(now) = tick.time() {
                self.time(tick, now, &mut spans);
            }
        }
        self.close(&mut spans);
    }

    fn count(&mut self, tick: &Tick, last_reached: &mut [u64]) {
        self.ticks += 1;
        for &(node, event) in tick.events() {
            let counts = &mut self.nodes[node.index()].counts;
            counts.ticks += u64::from(last_reached[node.index()] != tick.number());
            last_reached[node.index()] = tick.number();
            match event {
                Event::Entered => counts.entered += 1,
                Event::Returned(Status::Success) => counts.success += 1,
                Event::Returned(Status::Failure) => counts.failure += 1,
                Event::Halted { .. } => counts.halted += 1,
                _ => {}
            }
        }
        if let Some(node) = tick.crashed_at() {
            self.nodes[node.index()].counts.crashed += 1;
        }
        for (node, reason) in tick.reasons() {
            *self.nodes[node.index()].reasons.entry(reason.into()).or_default() += 1;
        }
    }

    fn time(&mut self, tick: &Tick, now: Duration, spans: &mut Spans) {
        for &(node, event) in tick.events() {
            let tally = &mut self.nodes[node.index()];
            if event == Event::Entered {
                spans.remove(&node).into_iter().for_each(|span| tally.add_run(span));
            }
            spans.entry(node).or_insert((now, now)).1 = now;
            if matches!(
                event,
                Event::Halted { .. } | Event::Returned(Status::Success | Status::Failure)
            ) {
                spans.remove(&node).into_iter().for_each(|span| tally.add_run(span));
            }
        }
    }

    fn close(&mut self, spans: &mut Spans) {
        while let Some((node, span)) = spans.pop_first() {
            self.nodes[node.index()].add_run(span);
        }
    }
}

impl NodeTally {
    fn add_run(&mut self, (start, end): (Duration, Duration)) {
        let (time, length) = (self.time.get_or_insert_default(), end.saturating_sub(start));
        time.total = time.total.saturating_add(length);
        time.longest = time.longest.max(length);
        time.runs += 1;
    }

    pub(super) fn has_run(&self) -> bool {
        self.counts.ticks + self.counts.crashed > 0
    }

    pub(super) fn commonest_reasons(&self, most: usize) -> Vec<(&str, u64)> {
        let mut reasons =
            Vec::from_iter(self.reasons.iter().map(|(text, &count)| (&**text, count)));
        reasons.sort_unstable_by_key(|&(text, count)| (Reverse(count), text));
        reasons.truncate(most);
        reasons
    }
}

impl Time {
    pub(super) fn mean(self) -> Duration {
        Duration::from_nanos((self.total.as_nanos() / u128::from(self.runs)) as u64)
    }
}

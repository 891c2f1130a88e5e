//! Adding up what nodes did.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use pleach::Status;
use pleach::observe::{Cause, Event, Tick, Trace, TracedNode};
use pleach::shape::NodeId;
use pleach_observe::private::without_layout;

use super::sources::Source;

/// All the recordings of one tree.
pub(super) struct TreeTally {
    pub(super) name: String,
    /// Counts from 1 among the trees of its name.
    pub(super) version: usize,
    pub(super) recordings: u64,
    pub(super) ticks: u64,
    pub(super) dropped_ticks: u64,
    /// All that it made, kept or not.
    all_ticks: u64,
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
    /// Crashes in which it is one of several nodes that may be the culprit.
    pub(super) suspected: u64,
    /// The ticks that reached it.
    pub(super) ticks: u64,
}

/// By the context's clock. A run that a gap or the end of a recording cuts counts as far as it is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Time {
    pub(super) total: Duration,
    pub(super) longest: Duration,
    /// The runs that ended, and their time.
    ended: (u64, Duration),
}

/// The nodes that are running, each with the times at which it was first and last seen to.
type Spans = BTreeMap<NodeId, (Duration, Duration)>;

impl TreeTally {
    pub(super) fn new(trace: &Trace, version: usize) -> Self {
        let mut nodes = Vec::<NodeTally>::new();
        for node in trace.nodes().iter().cloned() {
            let depth = node.parent.map_or(0, |parent| nodes[parent.index()].depth + 1);
            let (counts, time, reasons) = Default::default();
            nodes.push(NodeTally { node, depth, counts, time, reasons });
        }
        let name = trace.name().into();
        Self { name, version, recordings: 0, ticks: 0, dropped_ticks: 0, all_ticks: 0, nodes }
    }

    /// It is still the same tree if it has only been formatted, or moved in its file.
    pub(super) fn is_of(&self, trace: &Trace) -> bool {
        fn outline(it: &TracedNode) -> (Option<NodeId>, [String; 3]) {
            let arm = it.arm.as_deref().unwrap_or_default();
            (it.parent, [&it.label, &it.source, arm].map(without_layout))
        }
        let own = self.nodes.iter().map(|tally| outline(&tally.node));
        self.name == trace.name() && own.eq(trace.nodes().iter().map(outline))
    }

    /// Those from before the first that a recording has.
    pub(super) fn earlier_ticks(&self) -> u64 {
        self.all_ticks.saturating_sub(self.ticks).saturating_sub(self.dropped_ticks)
    }

    pub(super) fn add(&mut self, source: &Source) {
        self.recordings += source.new_runs();
        self.all_ticks = self.all_ticks.saturating_add(source.new_length());
        if source.new_runs() > 0 {
            let dropped = source.trace.gaps().map(|gap| gap.end() - gap.start() + 1).sum();
            self.dropped_ticks = self.dropped_ticks.saturating_add(dropped);
        }
        let (mut spans, mut last_reached) = (Spans::new(), vec![0; self.nodes.len()]);
        let mut before: Option<&Tick> = None;
        for tick in source.new_ticks() {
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
        self.count_crash(tick, last_reached);
        for (node, reason) in tick.reasons().chain(decided_failures(tick)) {
            *self.nodes[node.index()].reasons.entry(reason.into()).or_default() += 1;
        }
    }

    fn count_crash(&mut self, tick: &Tick, last_reached: &[u64]) {
        // Nodes are depth first, so those on the path up to the first suspect are above them all.
        let first_suspect = tick.suspects().min();
        let mut on_path = tick.crashed_at();
        while let Some(node) = on_path {
            let tally = &mut self.nodes[node.index()];
            if first_suspect.is_none_or(|first| node <= first) {
                tally.counts.crashed += 1;
                tally.counts.ticks += u64::from(last_reached[node.index()] != tick.number());
            }
            on_path = tally.node.parent;
        }
        for node in tick.suspects().chain(first_suspect.and(tick.crashed_at())) {
            self.nodes[node.index()].counts.suspected += 1;
        }
    }

    fn time(&mut self, tick: &Tick, now: Duration, spans: &mut Spans) {
        for &(node, event) in tick.events() {
            let tally = &mut self.nodes[node.index()];
            if event == Event::Entered {
                spans.remove(&node).into_iter().for_each(|span| tally.add_run(span, false));
            }
            spans.entry(node).or_insert((now, now)).1 = now;
            if matches!(
                event,
                Event::Halted { .. } | Event::Returned(Status::Success | Status::Failure)
            ) {
                spans.remove(&node).into_iter().for_each(|span| tally.add_run(span, true));
            }
        }
    }

    fn close(&mut self, spans: &mut Spans) {
        while let Some((node, span)) = spans.pop_first() {
            self.nodes[node.index()].add_run(span, false);
        }
    }
}

/// The nodes that fail by a decision of their own, with the words that `LastFailure` has for it.
fn decided_failures(tick: &Tick) -> impl Iterator<Item = (NodeId, &str)> {
    let reasons = tick.decisions().filter_map(|decision| match decision.cause {
        Cause::Timeout => Some((decision.by, "its time ran out")),
        Cause::Condition => Some((decision.by, "its condition no longer held")),
        _ => None,
    });
    reasons.filter(|&(node, _)| {
        let has_failed = tick.events().contains(&(node, Event::Returned(Status::Failure)));
        has_failed && tick.reason(node).is_none()
    })
}

impl NodeTally {
    fn add_run(&mut self, (start, end): (Duration, Duration), has_ended: bool) {
        let (time, length) = (self.time.get_or_insert_default(), end.saturating_sub(start));
        time.total = time.total.saturating_add(length);
        time.longest = time.longest.max(length);
        if has_ended {
            time.ended = (time.ended.0 + 1, time.ended.1.saturating_add(length));
        }
    }

    pub(super) fn has_run(&self) -> bool {
        self.counts.ticks + self.counts.crashed + self.counts.suspected > 0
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
    pub(super) fn mean(self) -> Option<Duration> {
        let (runs, total) = self.ended;
        Some(Duration::from_nanos(total.as_nanos().checked_div(runs.into())? as u64))
    }
}

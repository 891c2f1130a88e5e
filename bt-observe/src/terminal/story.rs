//! What there is to say of each node in one tick.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter;

use pleach_runtime::observe::Event;
use pleach_runtime::shape::NodeId;

use super::screen::{Screen, rounded};
use crate::explain::because;
use crate::mark::Mark;
use crate::printable::Printable;
use crate::{Decision, Tick, Trace, TracedNode};

#[derive(Clone, Default)]
pub(super) struct Story {
    pub(super) mark: Option<Mark>,
    pub(super) events: Vec<String>,
    pub(super) remarks: Vec<String>,
}

#[inline]
pub(super) fn stories(trace: &Trace, tick: &Tick, screen: Screen) -> Vec<Story> {
    let label_of = |node: NodeId| trace.nodes[node.index()].caption();
    let mut stories = vec![Story::default(); trace.nodes.len()];
    for &(node, event) in tick.events().iter().filter(|(_, event)| *event != Event::Entered) {
        let (mark, by) = Mark::of(event);
        let story = &mut stories[node.index()];
        story.mark = story.mark.max(Some(mark));

        let by = Printable(by.map_or("the program", label_of));
        let words = match mark {
            Mark::Halted => format!("halted by {by}"),
            Mark::Held => format!("held, stopping for {by}"),
            _ => mark.name().into(),
        };
        let words = screen.paint(Some(mark), words);
        if story.events.last() != Some(&words) {
            story.events.push(words);
        }
    }

    for node in iter::successors(tick.crashed_at(), |node| trace.nodes[node.index()].parent) {
        let story = &mut stories[node.index()];
        story.mark = Some(Mark::Failure);
        story.events.push(screen.paint(story.mark, how_it_stopped(tick)));
    }
    for node in tick.suspects() {
        stories[node.index()].remarks.push("may be the culprit".into());
    }

    for (story, duration) in stories.iter_mut().zip(trace.durations_at(tick.number())) {
        let duration = duration.filter(|duration| !duration.is_zero());
        story.remarks.extend(duration.map(|it| screen.paint(None, rounded(it))));
    }
    let mut remark = |node: NodeId, text: String| stories[node.index()].remarks.push(text);
    for Decision { by, cause, tick: decided } in tick.decisions() {
        let when =
            if decided == tick.number() { String::new() } else { format!(" in tick {decided}") };
        remark(by, format!("stops because {}{when}", because(cause, label_of)));
    }
    for (node, text) in latest(tick.notes()).into_iter().chain(latest(tick.labels())) {
        remark(node, format!("[{}]", Printable(text)));
    }
    for ((node, name), value) in latest(tick.values().map(|(node, name, it)| ((node, name), it))) {
        if !is_written_above(trace, node, value) {
            remark(node, format!("{} = {}", Printable(name), Printable(value)));
        }
    }
    stories
}

pub(super) fn how_it_stopped(tick: &Tick) -> &'static str {
    if tick.is_stuck() { "stuck" } else { "crashed" }
}

/// The last text for each key, in order.
fn latest<'a, K: Ord + Copy>(texts: impl Iterator<Item = (K, &'a str)>) -> Vec<(K, &'a str)> {
    let (mut texts, mut seen) = (Vec::from_iter(texts), BTreeSet::new());
    texts.reverse();
    texts.retain(|&(key, _)| seen.insert(key));
    texts.reverse();
    texts
}

/// Under `use Leg(4)`, a parameter of 4 is no news.
#[inline]
fn is_written_above(trace: &Trace, node: NodeId, value: &str) -> bool {
    let parent = trace.nodes[node.index()].parent.map(|parent| &trace.nodes[parent.index()]);
    let is_sole_argument = |parent: &TracedNode| {
        let arguments = parent.caption().strip_suffix(')').and_then(|call| call.split_once('('));
        parent.kind == "Use" && arguments.is_some_and(|(_, arguments)| arguments == value)
    };
    parent.is_some_and(is_sole_argument)
}

use alloc::string::String;
use alloc::vec::Vec;

use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::NodeId;

use super::detail::{Decision, Detail, STUCK, Topic};
use super::finished::{Events, Tick};

/// A tick that is being read. One draft serves for a whole run, and keeps its room.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub(crate) number: u64,
    /// In nanoseconds.
    pub(crate) time: Option<u64>,
    pub(crate) events: Vec<(NodeId, Event)>,
    step: Option<Step>,
    /// Apart, so that ticks are equal whether their details came mixed or kind by kind.
    details: [String; Topic::ALL.len()],
    /// Most ticks of a long run repeat the one before, and can share its list.
    last_events: Events,
}

impl Draft {
    pub(crate) fn restart(&mut self, number: u64, step: Step) {
        (self.number, self.step, self.time) = (number, Some(step), None);
        self.events.clear();
        self.details.iter_mut().for_each(String::clear);
    }

    pub(crate) fn say(&mut self, topic: Topic, node: NodeId, name: &str, text: &str) {
        Detail { topic, node, name, text }.pack(&mut self.details[topic as usize]);
    }

    pub(crate) fn annotate(&mut self, name: &str, text: &str) {
        self.say(Topic::Annotation, NodeId::new(0), name, text);
    }

    pub(crate) fn decide(&mut self, decision: Decision) {
        self.say(Topic::Decision, decision.by, "", &decision.pack());
    }

    pub(crate) fn cut_short(&mut self, suspects: impl IntoIterator<Item = NodeId>, is_stuck: bool) {
        // A halt may panic after its tick has.
        if self.details[Topic::Crash as usize].is_empty() {
            let text = if is_stuck { STUCK } else { "" };
            suspects.into_iter().for_each(|node| self.say(Topic::Crash, node, "", text));
        }
    }

    pub(crate) fn snapshot(&mut self) -> Tick {
        if *self.last_events != *self.events {
            self.last_events = self.events.as_slice().into();
        }
        Tick {
            number: self.number,
            step: self.step.unwrap_or(Step::Tick),
            is_timed: self.time.is_some(),
            nanoseconds: self.time.unwrap_or(0),
            events: self.last_events.clone(),
            details: self.details.concat().into(),
        }
    }
}

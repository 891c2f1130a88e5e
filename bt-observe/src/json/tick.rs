//! A tick in a file. It is kept apart from the public type, which is free to change.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Not;

use pleach_runtime::observe::Step;
use pleach_runtime::shape::NodeId;
#[cfg(feature = "json")]
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::mark::{CauseKind, Mark};
use crate::tick::{Draft, Topic};
use crate::{Decision, Tick};

type Text<'a> = Cow<'a, str>;

#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "a tick")]
pub(super) struct StoredTick<'a> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tick: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    time_ns: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<StoredStep>,
    events: Vec<StoredEvent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(u32, Text<'a>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    node_notes: Vec<(u32, Text<'a>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<(u32, Text<'a>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<(u32, Text<'a>, Text<'a>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decisions: Vec<StoredDecision>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<(Text<'a>, Text<'a>)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    crashed_at: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    suspects: Vec<u32>,
    #[serde(default, skip_serializing_if = "Not::not")]
    stuck: bool,

    // The rest are only in streams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) part: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) run: Option<Text<'a>>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) dropped: bool,
    #[cfg(feature = "json")]
    #[serde(default, skip_serializing)]
    pub(super) crc: Option<String>,
    #[cfg(feature = "json")]
    #[serde(default, skip_serializing)]
    pub(super) heading: Option<IgnoredAny>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStep {
    WindDown,
    Halt,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an event, such as [3, \"failure\"]")]
struct StoredEvent(
    u32,
    Mark,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<u32>,
);

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a decision")]
struct StoredDecision {
    by: u32,
    tick: u64,
    cause: CauseKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    node: Option<u32>,
}

fn id(node: NodeId) -> u32 {
    node.index() as u32
}

impl<'a> StoredTick<'a> {
    pub(super) fn new(tick: &'a Tick, numbered: bool) -> Self {
        let events = tick.events().iter().map(|&(node, event)| {
            let (mark, by) = Mark::of(event);
            StoredEvent(id(node), mark, by.map(id))
        });
        let decisions = tick.decisions().map(|Decision { by, cause, tick }| {
            let (cause, node) = CauseKind::of(cause);
            StoredDecision { by: id(by), tick, cause, node: node.map(id) }
        });
        let texts = |topic| tick.texts(topic).map(|(node, text)| (id(node), text.into())).collect();
        Self {
            tick: numbered.then(|| tick.number()),
            time_ns: tick.time().map(|time| time.as_nanos() as u64),
            step: match tick.step() {
                Step::WindDown => Some(StoredStep::WindDown),
                Step::Halt => Some(StoredStep::Halt),
                _ => None,
            },
            events: events.collect(),
            labels: texts(Topic::Label),
            node_notes: texts(Topic::Note),
            reasons: texts(Topic::Reason),
            values: tick.values().map(|(at, name, it)| (id(at), name.into(), it.into())).collect(),
            decisions: decisions.collect(),
            notes: tick.annotations().map(|(name, text)| (name.into(), text.into())).collect(),
            crashed_at: tick.crashed_at().map(id),
            suspects: tick.suspects().map(id).collect(),
            stuck: tick.is_stuck(),
            ..Self::default()
        }
    }

    /// The tick, with the number 0 if it has none. It is yet to be checked against the tree.
    pub(super) fn load(&self, draft: &mut Draft) -> Result<Tick, String> {
        let step = match self.step {
            Some(StoredStep::WindDown) => Step::WindDown,
            Some(StoredStep::Halt) => Step::Halt,
            None => Step::Tick,
        };
        let node = NodeId::new;
        draft.restart(self.tick.unwrap_or(0), step);
        draft.time = self.time_ns;
        for &StoredEvent(id, mark, by) in &self.events {
            if by.is_some() && !mark.is_stop() {
                return Err(format!("gives a cause for an event of node {id} that is no stop"));
            }
            draft.events.push((node(id), mark.event(by.map(node))));
        }
        let lists = [&self.labels, &self.node_notes, &self.reasons];
        for (topic, list) in [Topic::Label, Topic::Note, Topic::Reason].into_iter().zip(lists) {
            list.iter().for_each(|(id, text)| draft.say(topic, node(*id), "", text));
        }
        self.values.iter().for_each(|(id, name, it)| draft.say(Topic::Value, node(*id), name, it));
        self.notes.iter().for_each(|(name, text)| draft.annotate(name, text));
        for &StoredDecision { by, tick, cause, node: other } in &self.decisions {
            if let Some(cause) = cause.cause(other.map(node)) {
                draft.decide(Decision { by: node(by), cause, tick });
            }
        }
        if let Some(id) = self.crashed_at {
            draft.cut_short([id].iter().chain(&self.suspects).map(|&id| node(id)), self.stuck);
        }
        Ok(draft.snapshot())
    }
}

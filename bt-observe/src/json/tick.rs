//! A tick in a file. It is kept apart from the public type, which is free to change.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use pleach_runtime::Status;
use pleach_runtime::observe::{Cause, Step};
use pleach_runtime::shape::NodeId;
use serde::{Deserialize, Serialize};

use crate::mark::Mark;
use crate::tick::{Detail, Draft};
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
    cause: StoredCause,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    node: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredCause {
    Success,
    Failure,
    Running,
    Chose,
    Timeout,
    Condition,
    /// From a later release.
    #[serde(other)]
    Unknown,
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
        let mut it = Self {
            tick: numbered.then(|| tick.number()),
            time_ns: tick.time().map(|time| time.as_nanos() as u64),
            step: match tick.step() {
                Step::WindDown => Some(StoredStep::WindDown),
                Step::Halt => Some(StoredStep::Halt),
                _ => None,
            },
            events: events.collect(),
            ..Self::default()
        };
        for detail in tick.details() {
            match detail {
                Detail::Label(node, text) => it.labels.push((id(node), text.into())),
                Detail::Note(node, text) => it.node_notes.push((id(node), text.into())),
                Detail::Reason(node, text) => it.reasons.push((id(node), text.into())),
                Detail::Value(at, name, text) => it.values.push((id(at), name.into(), text.into())),
                Detail::Annotation(name, text) => it.notes.push((name.into(), text.into())),
                Detail::Decision(decision) => it.decisions.push(decision.into()),
            }
        }
        it
    }

    /// Whether an event that is neither a halt nor a hold names a node that stopped it.
    pub(super) fn has_stray_cause(&self) -> bool {
        self.events.iter().any(|StoredEvent(_, mark, by)| by.is_some() && !mark.has_cause())
    }

    /// The tick, unchecked, and with the number 0 if it has none.
    pub(super) fn load(&self, draft: &mut Draft) -> Tick {
        let step = match self.step {
            Some(StoredStep::WindDown) => Step::WindDown,
            Some(StoredStep::Halt) => Step::Halt,
            None => Step::Tick,
        };
        let node = NodeId::new;
        draft.restart(self.tick.unwrap_or(0), step);
        draft.time = self.time_ns;
        for &StoredEvent(id, mark, by) in &self.events {
            draft.events.push((node(id), mark.event(by.map(node))));
        }
        (self.labels.iter().map(|(id, text)| Detail::Label(node(*id), text)))
            .chain(self.node_notes.iter().map(|(id, text)| Detail::Note(node(*id), text)))
            .chain(self.reasons.iter().map(|(id, text)| Detail::Reason(node(*id), text)))
            .chain(self.values.iter().map(|(id, name, text)| Detail::Value(node(*id), name, text)))
            .chain(self.notes.iter().map(|(name, text)| Detail::Annotation(name, text)))
            .chain(self.decisions.iter().filter_map(StoredDecision::load).map(Detail::Decision))
            .for_each(|detail| draft.add(detail));
        draft.snapshot()
    }
}

impl From<Decision> for StoredDecision {
    fn from(Decision { by, cause, tick }: Decision) -> Self {
        let (cause, node) = match cause {
            Cause::Returned(node, Status::Success) => (StoredCause::Success, Some(node)),
            Cause::Returned(node, Status::Failure) => (StoredCause::Failure, Some(node)),
            Cause::Returned(node, Status::Running) => (StoredCause::Running, Some(node)),
            Cause::Chose(node) => (StoredCause::Chose, Some(node)),
            Cause::Timeout => (StoredCause::Timeout, None),
            _ => (StoredCause::Condition, None),
        };
        Self { by: id(by), tick, cause, node: node.map(id) }
    }
}

impl StoredDecision {
    fn load(&self) -> Option<Decision> {
        let node = self.node.map(NodeId::new);
        let cause = match self.cause {
            StoredCause::Success => Cause::Returned(node?, Status::Success),
            StoredCause::Failure => Cause::Returned(node?, Status::Failure),
            StoredCause::Running => Cause::Returned(node?, Status::Running),
            StoredCause::Chose => Cause::Chose(node?),
            StoredCause::Timeout => Cause::Timeout,
            StoredCause::Condition => Cause::Condition,
            StoredCause::Unknown => return None,
        };
        Some(Decision { by: NodeId::new(self.by), cause, tick: self.tick })
    }
}

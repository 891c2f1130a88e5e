use alloc::string::String;
use alloc::vec::Vec;

use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::NodeId;

use super::detail::{Detail, KINDS};
use super::finished::{Events, Tick};

/// A tick that is being read. One draft serves for a whole run, and keeps its room.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) number: u64,
    /// In nanoseconds.
    pub(crate) time: Option<u64>,
    pub(crate) events: Vec<(NodeId, Event)>,
    step: Option<Step>,
    /// Apart, so that ticks are equal whether their details came mixed or kind by kind.
    details: [String; KINDS],
    /// Most ticks of a long run repeat the one before, and can share its list.
    last_events: Events,
}

impl Draft {
    pub(crate) fn restart(&mut self, number: u64, step: Step) {
        (self.number, self.step, self.time) = (number, Some(step), None);
        self.events.clear();
        self.details.iter_mut().for_each(String::clear);
    }

    pub(crate) fn add(&mut self, detail: Detail<'_>) {
        detail.pack(&mut self.details);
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

/// Grows the list by an eighth where `push` would double it, since it may fill much of memory.
#[cfg(feature = "serde")]
pub(crate) fn push_sparingly(ticks: &mut Vec<Tick>, tick: Tick) {
    if ticks.len() == ticks.capacity() {
        ticks.reserve_exact(ticks.len() / 8 + 16);
    }
    ticks.push(tick);
}

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Formatter};
use core::iter;
use core::time::Duration;

use pleach_runtime::Status;
use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::NodeId;

use super::detail::{Decision, Detail, Topic};

#[cfg(target_has_atomic = "ptr")]
pub(super) type Events = alloc::sync::Arc<[(NodeId, Event)]>;
#[cfg(not(target_has_atomic = "ptr"))]
pub(super) type Events = Box<[(NodeId, Event)]>;

/// One tick of a [`Trace`](crate::Trace), with the halt that followed it if there was one.
///
/// Where a node reported something twice in the tick, the methods that take a node give the later.
#[derive(Clone, PartialEq, Eq)]
pub struct Tick {
    pub(crate) number: u64,
    pub(super) step: Step,
    /// An `Option` would take a word more.
    pub(super) is_timed: bool,
    pub(super) nanoseconds: u64,
    pub(super) events: Events,
    pub(super) details: Box<str>,
}

impl Tick {
    /// Counted from 1, at the first tick that the recorder heard.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What the program asked for. It is [`Step::Halt`] only where a recording begins with one.
    pub fn step(&self) -> Step {
        self.step
    }

    /// The context's time at the start of the tick, if the context is a [`Clock`](pleach_runtime::Clock).
    pub fn time(&self) -> Option<Duration> {
        self.is_timed.then(|| Duration::from_nanos(self.nanoseconds))
    }

    /// What happened, in order.
    pub fn events(&self) -> &[(NodeId, Event)] {
        &self.events
    }

    /// What the node last returned in this tick, counting a held node as `Running`.
    ///
    /// `None` if it returned nothing: it was not reached, or only halted.
    pub fn status(&self, node: NodeId) -> Option<Status> {
        self.events.iter().rev().filter(|(id, _)| *id == node).find_map(|(_, event)| match event {
            Event::Returned(status) => Some(*status),
            Event::Held { .. } => Some(Status::Running),
            _ => None,
        })
    }

    /// The label that an action or an `@` node gave itself in this tick.
    pub fn label(&self, node: NodeId) -> Option<&str> {
        latest(self.labels(), node)
    }

    /// Every such label, in order.
    pub fn labels(&self) -> impl Iterator<Item = (NodeId, &str)> + Clone {
        self.texts(Topic::Label)
    }

    /// The note that an `@` node made in this tick on its child `node`.
    pub fn note(&self, node: NodeId) -> Option<&str> {
        latest(self.notes(), node)
    }

    /// Every such note, in order.
    pub fn notes(&self) -> impl Iterator<Item = (NodeId, &str)> + Clone {
        self.texts(Topic::Note)
    }

    /// Why the node failed in this tick, if it said.
    pub fn reason(&self, node: NodeId) -> Option<&str> {
        latest(self.reasons(), node)
    }

    /// Every such reason, in order.
    pub fn reasons(&self) -> impl Iterator<Item = (NodeId, &str)> + Clone {
        self.texts(Topic::Reason).filter(|(_, reason)| !reason.is_empty())
    }

    /// The value of this name at the node: a parameter, a binding, a `"score"`, or its own.
    pub fn value(&self, node: NodeId, name: &str) -> Option<&str> {
        latest(self.values().filter(|it| it.1 == name).map(|(id, _, value)| (id, value)), node)
    }

    /// Every such value, after its node and its name, in order.
    pub fn values(&self) -> impl Iterator<Item = (NodeId, &str, &str)> + Clone {
        self.on(Topic::Value).map(|it| (it.node, it.name, it.text))
    }

    /// Why the node `by` halts or waits for other nodes in this tick, if that is known.
    pub fn decision(&self, by: NodeId) -> Option<Decision> {
        latest(self.decisions().map(|decision| (decision.by, decision)), by)
    }

    /// Every such decision, in order.
    pub fn decisions(&self) -> impl Iterator<Item = Decision> + Clone {
        self.texts(Topic::Decision).filter_map(Decision::unpack)
    }

    /// The names and values given to [`annotate`](crate::Recorder::annotate), in order.
    pub fn annotations(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        Vec::from_iter(self.on(Topic::Annotation).map(|it| (it.name, it.text))).into_iter()
    }

    /// Where the tick stopped, if a panic or a hang kept it from ending: the node that was next to
    /// report. It is the culprit, unless there are other [`suspects`](Self::suspects).
    pub fn crashed_at(&self) -> Option<NodeId> {
        self.on(Topic::Crash).next().map(|detail| detail.node)
    }

    /// The nodes whose own code may have stopped the tick instead of [`crashed_at`](Self::crashed_at).
    ///
    /// A `Guard`, for example, checks its condition again before it resumes its child, and reports
    /// nothing in between.
    pub fn suspects(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.on(Topic::Crash).skip(1).map(|detail| detail.node)
    }

    /// Whether it was still under way when it was last written.
    #[cfg(any(feature = "std", feature = "serde"))]
    pub(crate) fn is_stuck(&self) -> bool {
        self.on(Topic::Crash).any(|detail| detail.text == super::detail::STUCK)
    }

    /// The memory that it takes, if it shares its events with no other tick.
    #[cfg(feature = "feed")]
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.events) + self.details.len()
    }

    #[cfg(feature = "json")]
    pub(crate) fn annotate(&mut self, name: &str, text: &str) {
        let mut details = core::mem::take(&mut self.details).into_string();
        Detail { topic: Topic::Annotation, node: NodeId::new(0), name, text }.pack(&mut details);
        self.details = details.into();
    }

    /// Whether it is `earlier`, or `earlier` with a halt or notes added.
    #[cfg(feature = "json")]
    pub(crate) fn extends(&self, earlier: &Self) -> bool {
        (self.number, self.time()) == (earlier.number, earlier.time())
            && self.events.starts_with(&earlier.events)
            && self.annotations().take(earlier.annotations().len()).eq(earlier.annotations())
    }

    /// Whether they differ only in number and time.
    pub(crate) fn says_the_same_as(&self, other: &Self) -> bool {
        (self.step, &self.events, &self.details) == (other.step, &other.events, &other.details)
    }

    pub(crate) fn details(&self) -> impl Iterator<Item = Detail<'_>> + Clone {
        let mut packed = &*self.details;
        iter::from_fn(move || Detail::unpack(&mut packed))
    }

    fn on(&self, topic: Topic) -> impl Iterator<Item = Detail<'_>> + Clone {
        self.details().filter(move |detail| detail.topic == topic)
    }

    pub(crate) fn texts(&self, topic: Topic) -> impl Iterator<Item = (NodeId, &str)> + Clone {
        self.on(topic).map(|detail| (detail.node, detail.text))
    }
}

impl Debug for Tick {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tick")
            .field("number", &self.number)
            .field("step", &self.step)
            .field("time", &self.time())
            .field("events", &self.events)
            .field("details", &Vec::from_iter(self.details()))
            .finish()
    }
}

fn latest<T>(items: impl Iterator<Item = (NodeId, T)>, node: NodeId) -> Option<T> {
    items.filter(|(id, _)| *id == node).last().map(|(_, item)| item)
}

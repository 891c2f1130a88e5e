use pleach_runtime::Status;
#[cfg(any(feature = "alloc", feature = "compact"))]
use pleach_runtime::observe::Cause;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::NodeId;

/// An [`Event`] without its cause, in rising order of interest to a reader.
///
/// The page's script and the compact stream know these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub(crate) enum Mark {
    Entered,
    Running,
    Held,
    Success,
    Halted,
    Failure,
}

impl Mark {
    /// Splits an event into its mark and the node that caused it.
    #[inline]
    pub(crate) fn of(event: Event) -> (Self, Option<NodeId>) {
        match event {
            Event::Entered => (Self::Entered, None),
            Event::Returned(Status::Success) => (Self::Success, None),
            Event::Returned(Status::Failure) => (Self::Failure, None),
            Event::Returned(Status::Running) => (Self::Running, None),
            Event::Halted { by } => (Self::Halted, by),
            Event::Held { by } => (Self::Held, by),
            _ => unreachable!("the runtime is pinned to the same release"),
        }
    }

    #[cfg(any(feature = "std", feature = "tracing"))]
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Entered => "entered",
            Self::Running => "running",
            Self::Held => "held",
            Self::Success => "success",
            Self::Halted => "halted",
            Self::Failure => "failure",
        }
    }
}

#[cfg(feature = "alloc")]
impl Mark {
    pub(crate) const ALL: [Self; 6] =
        [Self::Entered, Self::Running, Self::Held, Self::Success, Self::Halted, Self::Failure];

    pub(crate) fn is_stop(self) -> bool {
        matches!(self, Self::Halted | Self::Held)
    }

    pub(crate) fn event(self, by: Option<NodeId>) -> Event {
        match self {
            Self::Entered => Event::Entered,
            Self::Running => Event::Returned(Status::Running),
            Self::Held => Event::Held { by },
            Self::Success => Event::Returned(Status::Success),
            Self::Halted => Event::Halted { by },
            Self::Failure => Event::Returned(Status::Failure),
        }
    }
}

/// A [`Cause`] without its node. The compact stream knows these by number.
#[cfg(any(feature = "alloc", feature = "compact"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub(crate) enum CauseKind {
    Success,
    Failure,
    Running,
    Chose,
    Timeout,
    Condition,
    /// From a later release.
    #[cfg_attr(feature = "serde", serde(other))]
    Unknown,
}

#[cfg(any(feature = "alloc", feature = "compact"))]
impl CauseKind {
    #[cfg(feature = "alloc")]
    pub(crate) const ALL: [Self; 7] = {
        use CauseKind::*;
        [Success, Failure, Running, Chose, Timeout, Condition, Unknown]
    };

    pub(crate) fn of(cause: Cause) -> (Self, Option<NodeId>) {
        match cause {
            Cause::Returned(node, Status::Success) => (Self::Success, Some(node)),
            Cause::Returned(node, Status::Failure) => (Self::Failure, Some(node)),
            Cause::Returned(node, Status::Running) => (Self::Running, Some(node)),
            Cause::Chose(node) => (Self::Chose, Some(node)),
            Cause::Timeout => (Self::Timeout, None),
            Cause::Condition => (Self::Condition, None),
            _ => (Self::Unknown, None),
        }
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn cause(self, node: Option<NodeId>) -> Option<Cause> {
        Some(match self {
            Self::Success => Cause::Returned(node?, Status::Success),
            Self::Failure => Cause::Returned(node?, Status::Failure),
            Self::Running => Cause::Returned(node?, Status::Running),
            Self::Chose => Cause::Chose(node?),
            Self::Timeout => Cause::Timeout,
            Self::Condition => Cause::Condition,
            Self::Unknown => return None,
        })
    }
}

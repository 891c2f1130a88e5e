use pleach_runtime::Status;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::NodeId;

/// An [`Event`] without its cause, in rising order of interest to a reader.
///
/// The page's script knows these by number.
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

    pub(crate) fn has_cause(self) -> bool {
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

/// What a tick of a tree, or of one node, comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// Finished, and did what it was for.
    Success,
    /// Finished without doing so.
    Failure,
    /// Needs more ticks.
    Running,
}

/// Why an [`Action`](crate::Action) or a [`Control`](crate::Control) stops running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum End {
    /// It returned [`Status::Success`].
    Success,
    /// It returned [`Status::Failure`].
    Failure,
    /// It was stopped before it had a result.
    Halted,
}

impl From<bool> for Status {
    /// `true` is `Success` and `false` is `Failure`.
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl Status {
    #[doc(hidden)]
    #[inline]
    pub fn end(self) -> Option<End> {
        match self {
            Self::Success => Some(End::Success),
            Self::Failure => Some(End::Failure),
            Self::Running => None,
        }
    }
}

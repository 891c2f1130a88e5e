use crate::Status;

/// A [`Status`], or that the node was skipped. Only trees that can skip work with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    Failure,
    Running,
    Skipped,
}

impl Outcome {
    /// What those who know nothing of skipping are told.
    #[inline]
    pub fn status(self) -> Status {
        match self {
            Self::Success | Self::Skipped => Status::Success,
            Self::Failure => Status::Failure,
            Self::Running => Status::Running,
        }
    }
}

impl From<Status> for Outcome {
    #[inline]
    fn from(status: Status) -> Self {
        match status {
            Status::Success => Self::Success,
            Status::Failure => Self::Failure,
            Status::Running => Self::Running,
        }
    }
}

impl From<bool> for Outcome {
    #[inline]
    fn from(succeeded: bool) -> Self {
        Status::from(succeeded).into()
    }
}

/// What a stop answers, which nobody reads.
impl From<()> for Outcome {
    #[inline]
    fn from((): ()) -> Self {
        Self::Failure
    }
}

#[inline(always)]
pub fn outcome(answer: impl Into<Outcome>) -> Outcome {
    answer.into()
}

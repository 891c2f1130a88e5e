use super::stop::Ending;
use crate::{End, Status};

/// A [`Status`], or that the node was skipped. Only trees that can skip work with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FullStatus {
    Success,
    Failure,
    Running,
    Skipped,
}

impl FullStatus {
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

impl Ending for FullStatus {
    #[inline]
    fn ending(self) -> Option<End> {
        self.status().end()
    }
}

impl From<Status> for FullStatus {
    #[inline]
    fn from(status: Status) -> Self {
        match status {
            Status::Success => Self::Success,
            Status::Failure => Self::Failure,
            Status::Running => Self::Running,
        }
    }
}

impl From<bool> for FullStatus {
    #[inline]
    fn from(succeeded: bool) -> Self {
        Status::from(succeeded).into()
    }
}

/// What a call answers that has no result.
impl From<()> for FullStatus {
    #[inline]
    fn from((): ()) -> Self {
        Self::Failure
    }
}

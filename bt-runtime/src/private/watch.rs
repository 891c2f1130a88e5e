use super::deadline::Deadline;
use crate::Wake;

/// What a `lower` guard last saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    False,
    /// The condition was true, but the child could not start yet.
    Cooling,
    /// False, some ticks ago.
    WasFalse,
    True,
    /// True, but what is watched may have changed unseen.
    WasTrue,
}

impl Watch {
    /// What a guard has seen that lets its child in, or whose child has just failed.
    #[inline]
    pub fn admitting(is_ready: bool) -> Self {
        if is_ready { Self::WasTrue } else { Self::Cooling }
    }

    /// Records that the condition is true, and says whether what is watched has turned true.
    #[inline]
    pub fn fires(&mut self, is_ready: bool) -> bool {
        let fires = is_ready && !matches!(self, Self::True | Self::WasTrue);
        *self = if is_ready && !fires { Self::True } else { Self::admitting(is_ready) };
        fires
    }

    /// An old sighting needs a fresh look at once, or a sleeper would miss what a poller sees.
    #[inline]
    pub fn wake(self, ready_at: Option<Deadline>) -> Wake {
        match self {
            Self::False | Self::True => Wake::NEVER,
            Self::Cooling => ready_at.map_or(Wake::POLL, Deadline::wake),
            Self::WasFalse | Self::WasTrue => Wake::POLL,
        }
    }
}

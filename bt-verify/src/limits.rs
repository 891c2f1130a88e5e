use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// How much one [`check`](super::Model::check) may take. Past that, it says that it does not know.
///
/// By default: 10 million states, 60 seconds and 1 GiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    states: usize,
    time: Duration,
    bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 10_000_000, time: Duration::from_secs(60), bytes: 1 << 30 }
    }
}

impl Limits {
    /// At most this many states.
    pub fn states(self, states: usize) -> Self {
        // Ids have 32 bits.
        Self { states: states.min(u32::MAX as usize / 2), ..self }
    }

    /// At most this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// At most this much memory, as [`Effort::bytes`] counts it.
    pub fn bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    pub(super) fn allow(&self, effort: Effort) -> Result<(), Limit> {
        if effort.states > self.states {
            Err(Limit::States(self.states))
        } else if effort.bytes > self.bytes {
            Err(Limit::Bytes(self.bytes))
        } else if effort.time > self.time {
            Err(Limit::Time(self.time))
        } else {
            Ok(())
        }
    }
}

/// The one of the [`Limits`] that a check has gone past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// That of [`Limits::states`].
    States(usize),
    /// That of [`Limits::time`].
    Time(Duration),
    /// That of [`Limits::bytes`].
    Bytes(usize),
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(states) => write!(f, "{states} states"),
            Self::Time(time) => write!(f, "{time:?}"),
            Self::Bytes(bytes) => write!(f, "{bytes} bytes"),
        }
    }
}

/// What a check took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The states that it met: those of the branches that it explored apart, and of the whole.
    pub states: usize,
    /// The ticks and stops that it tried.
    pub steps: u64,
    /// By the system's clock.
    pub time: Duration,
    /// The most that its states and tables took at once. The allocator may keep as much again spare.
    pub bytes: usize,
}

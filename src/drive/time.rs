use alloc::boxed::Box;
use core::time::Duration;
use std::sync::LazyLock;
#[cfg(not(feature = "web"))]
use std::time::Instant;

#[cfg(feature = "web")]
use web_time::Instant;

/// Tells a driver the time since any fixed moment.
pub(super) type Now = Box<dyn Fn() -> Duration + Send + Sync>;

/// Reads nothing until it is called, so that a target without `Instant` can put in another clock.
pub(super) fn system_clock() -> Now {
    let origin = LazyLock::new(Instant::now);
    Box::new(move || origin.elapsed())
}

/// So many rounds in so long. As a fraction it is exact: 30 rounds at 30 Hz take a second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rate {
    rounds: u32,
    span: Duration,
}

impl Rate {
    #[track_caller]
    pub(super) fn hz(rounds: u32) -> Self {
        assert!(rounds > 0, "a rate of 0 Hz never ticks: give at least 1, or a period");
        Self { rounds, span: Duration::from_secs(1) }
    }

    #[track_caller]
    pub(super) fn every(period: Duration) -> Self {
        assert!(!period.is_zero(), "a period of zero would spin: give a longer one, such as 10 ms");
        Self { rounds: 1, span: period }
    }

    /// When `round` begins, counted from the beginning of round 0.
    pub(super) fn time_of(self, round: u64) -> Duration {
        const NANOS_PER_SECOND: u128 = 1_000_000_000;

        let nanos = self.span.as_nanos().saturating_mul(round.into()).div_ceil(self.rounds.into());
        u64::try_from(nanos / NANOS_PER_SECOND).map_or(Duration::MAX, |seconds| {
            Duration::new(seconds, (nanos % NANOS_PER_SECOND) as u32)
        })
    }

    /// The last round to have begun by `time`.
    pub(super) fn round_at(self, time: Duration) -> u64 {
        let round = time.as_nanos() * u128::from(self.rounds) / self.span.as_nanos();
        round.try_into().unwrap_or(u64::MAX)
    }
}

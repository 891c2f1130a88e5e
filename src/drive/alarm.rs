use core::time::Duration;

use crate::Wake;

/// Some executors' timers overflow on a far deadline, so a long sleep is made of several.
pub(super) const LONGEST_SLEEP: Duration = Duration::from_secs(24 * 60 * 60);

/// Turns a tree's needs, on the context's clock, into times on the driver's.
#[derive(Default)]
pub(super) struct Alarm {
    /// The deadline after the last tick, and when the driver expected it to come.
    expected: Option<(Duration, Duration)>,
}

impl Alarm {
    /// When to tick next, if nothing wakes the driver. `now` and `time` are what the driver's
    /// clock and the context's read as the last round began.
    pub(super) fn set(
        &mut self,
        wake: Wake,
        changed: bool,
        now: Duration,
        time: Option<Duration>,
        next_round: Duration,
    ) -> Option<Duration> {
        let expected = self.expected;
        self.expected = wake.deadline().map(|deadline| {
            let overdue = expected.is_some_and(|(last, due)| last == deadline && due <= now);
            let left = time.map_or(Duration::ZERO, |time| deadline.saturating_sub(time));
            // A deadline that has had its tick is a request to be polled. One that is overdue
            // belongs to a slow or paused clock. Chasing either would be a spin.
            let earliest = if left.is_zero() || overdue { next_round } else { now };
            (deadline, now.saturating_add(left).max(earliest))
        });

        let for_change = (changed && wake.is_on_change()).then_some(next_round);
        self.expected.map(|(_, due)| due).into_iter().chain(for_change).min()
    }
}

/// What the context's clock counts as having read when a round began, given its readings `before`
/// and `after` a hook and a tick that `took` so long.
///
/// A clock that has gained no more than that runs by itself, and is keeping step with the driver's.
/// Any other was set by the hook or a leaf, and the driver will add the round's length to it.
pub(super) fn time_at_start(
    before: Option<Duration>,
    after: Option<Duration>,
    took: Duration,
) -> Option<Duration> {
    let after = after?;
    let kept_step = |before: &Duration| after.checked_sub(*before).is_some_and(|gain| gain <= took);
    Some(before.filter(kept_step).unwrap_or(after))
}

use std::time::Duration;

use pleach::Status::{self, Failure, Running, Success};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Duty, Errand, World};

pub const DEADLINE: Job = Job::new::<Timed, TimedByHand>("timed", "A `Wait` and a `Timeout`");
pub const SENTRY: Job =
    Job::new::<Sentry, SentryByHand>("sentry", "A `Service`, a guard and a `Cooldown`");

tree! {
    tree Timed(w: &mut World) { Sequence { Wait(50ms), Timeout(200ms) { run Duty::<1> } } }

    tree Sentry(w: &mut World) {
        Service(w.scan(), every = 300ms) {
            Fallback {
                Guard(w.target, abort = both) { Cooldown(1s) { run Errand::<1>(40) } },
                do w.perform(2),
            }
        }
    }
}

machines!(Timed, Sentry);

#[derive(Default)]
enum TimedByHand {
    #[default]
    Idle,
    Waiting(Duration),
    Working(Duration),
}

impl Machine for TimedByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        let after = |millis| w.now.saturating_add(Duration::from_millis(millis));
        match *self {
            Self::Idle => *self = Self::Waiting(after(50)),
            Self::Waiting(until) if w.now < until => {}
            Self::Waiting(_) => {
                *self = Self::Working(after(200));
                w.perform(1);
            }
            Self::Working(until) => {
                w.perform(1);
                if w.now >= until {
                    w.stop(1);
                    *self = Self::Idle;
                    return Failure;
                }
            }
        }
        Running
    }
}

#[derive(Default)]
struct SentryByHand {
    /// What is left of an attack, or zero.
    left: u32,
    next_scan: Duration,
    rested: Duration,
}

impl SentryByHand {
    #[inline]
    fn rest(&mut self, w: &mut World) {
        w.stop(1);
        (self.left, self.rested) = (0, w.now.saturating_add(Duration::from_secs(1)));
    }
}

impl Machine for SentryByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if w.now >= self.next_scan {
            w.scan();
            self.next_scan = w.now.saturating_add(Duration::from_millis(300));
        }
        if self.left == 0 {
            if !w.target || w.now < self.rested {
                return w.perform(2);
            }
            self.left = 40;
        } else if !w.target {
            self.rest(w);
            return w.perform(2);
        }
        if !w.advance(&mut self.left) {
            return Running;
        }
        self.rest(w);
        self.next_scan = Duration::ZERO;
        Success
    }
}

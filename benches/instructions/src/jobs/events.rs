use pleach::Status::{self, Running, Success};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Duty, Motion, World};

pub const EVENTS: Job = Job::new::<Alert, AlertByHand>("events", "Two `On`s above a duty");

tree! {
    tree Alert(w: &mut World) {
        Fallback {
            On(let Some(ticks: u32) = w.take_alarm(0)) { run Motion(ticks) },
            On(let Some(ticks: u32) = w.take_alarm(1)) { run Motion(2 * ticks) },
            run Duty::<3>,
        }
    }
}

machines!(Alert);

#[derive(Default)]
enum AlertByHand {
    #[default]
    Idle,
    First(u32),
    Second(u32),
    OnDuty,
}

impl Machine for AlertByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if !matches!(self, Self::First(_)) {
            if let Some(ticks) = w.take_alarm(0) {
                self.turn_to(Self::First(ticks), w);
            } else if !matches!(self, Self::Second(_))
                && let Some(ticks) = w.take_alarm(1)
            {
                self.turn_to(Self::Second(2 * ticks), w);
            }
        }
        let (Self::First(left) | Self::Second(left)) = self else {
            *self = Self::OnDuty;
            return w.perform(3);
        };
        if !w.advance(left) {
            return Running;
        }
        *self = Self::Idle;
        Success
    }
}

impl AlertByHand {
    #[inline]
    fn turn_to(&mut self, next: Self, w: &mut World) {
        if let Self::OnDuty = self {
            w.stop(3);
        }
        *self = next;
    }
}

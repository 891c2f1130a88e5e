use pleach::Status::{self, Running, Success};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Duty, Errand, Motion, World};

pub const ROUTE: Job = Job::new::<Route, RouteByHand>("route", "A `For` with a binding");
pub const RESUME: Job =
    Job::new::<Shift, ShiftByHand>("resume", "A `Resumable` under a `Priority`");

const LEGS: [u32; 5] = [6, 11, 4, 9, 14];

tree! {
    tree Route(w: &mut World) {
        For(length: u32 in LEGS.iter().copied()) {
            Sequence { run Motion(length), run Errand::<1>(length / 2) }
        }
    }

    tree Shift(w: &mut World) {
        Priority {
            w.enemy() => run Duty::<1>,
            _ => Resumable { Sequence { run Errand::<2>(9), run Errand::<3>(13), run Errand::<4>(6) } },
        }
    }
}

machines!(Route, Shift);

#[derive(Default)]
struct RouteByHand {
    leg: u32,
    is_unloading: bool,
    length: u32,
    /// Zero between legs.
    left: u32,
}

impl Machine for RouteByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left == 0 {
            let Some(&length) = LEGS.get(self.leg as usize) else {
                self.leg = 0;
                return Success;
            };
            *self = Self { leg: self.leg + 1, is_unloading: false, length, left: length };
        }
        if w.advance(&mut self.left) {
            if self.is_unloading {
                w.stop(1);
            } else {
                (self.is_unloading, self.left) = (true, self.length / 2);
                w.advance(&mut self.left);
            }
        }
        Running
    }
}

#[derive(Default)]
struct ShiftByHand {
    is_hiding: bool,
    /// Which errand it is at, or will go back to.
    errand: u8,
    /// Zero unless that errand is under way.
    left: u32,
}

impl ShiftByHand {
    #[inline]
    fn begin_errand(&mut self) {
        self.left = match self.errand {
            0 => 9,
            1 => 13,
            _ => 6,
        };
    }
}

impl Machine for ShiftByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if w.enemy() {
            if self.left > 0 {
                w.stop(self.errand + 2);
                self.left = 0;
            }
            self.is_hiding = true;
            return w.perform(1);
        }
        if self.left == 0 {
            if self.is_hiding {
                w.stop(1);
                self.is_hiding = false;
            }
            self.begin_errand();
        }
        if w.advance(&mut self.left) {
            w.stop(self.errand + 2);
            if self.errand == 2 {
                self.errand = 0;
                return Success;
            }
            self.errand += 1;
            self.begin_errand();
            w.advance(&mut self.left);
        }
        Running
    }
}

use std::mem;

use pleach::Status::{self, Running};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Duty, Motion, World};

pub const THREE: Job = Job::new::<Three, ThreeByHand>("guard", "Three reactive priorities");
pub const NINE: Job = Job::new::<Nine, NineByHand>("wide", "Nine reactive priorities");
pub const ABORTS: Job =
    Job::new::<Aborts, AbortsByHand>("aborts", "Two guards with `abort = both`");
pub const PRIORITY: Job = Job::new::<Levels, AbortsByHand>("priority", "The same, as a `Priority`");
pub const SUBTREES: Job =
    Job::new::<Soldier, SoldierByHand>("soldier", "Three subtrees under a reactive node");

tree! {
    tree Three(w: &mut World) {
        ReactiveFallback {
            ReactiveSequence { if w.grenade(), run Duty::<1> },
            ReactiveSequence { if w.enemy(), run Duty::<2> },
            run Duty::<3>,
        }
    }

    tree Nine(w: &mut World) {
        ReactiveFallback {
            ReactiveSequence { if w.alarm(0), run Duty::<1> },
            ReactiveSequence { if w.alarm(1), run Duty::<2> },
            ReactiveSequence { if w.alarm(2), run Duty::<3> },
            ReactiveSequence { if w.alarm(3), run Duty::<4> },
            ReactiveSequence { if w.alarm(4), run Duty::<5> },
            ReactiveSequence { if w.alarm(5), run Duty::<6> },
            ReactiveSequence { if w.alarm(6), run Duty::<7> },
            ReactiveSequence { if w.alarm(7), run Duty::<8> },
            run Duty::<9>,
        }
    }

    tree Aborts(w: &mut World) {
        Fallback {
            Guard(w.grenade(), abort = both) { run Duty::<1> },
            Guard(w.enemy(), abort = both) { run Duty::<2> },
            run Duty::<3>,
        }
    }

    tree Levels(w: &mut World) {
        Priority { w.grenade() => run Duty::<1>, w.enemy() => run Duty::<2>, _ => run Duty::<3> }
    }

    tree Soldier(w: &mut World) { ReactiveFallback { use Evade, use Fight, use Patrol } }

    tree Evade(w: &mut World) { ReactiveSequence { if w.grenade(), run Duty::<1> } }

    tree Fight(w: &mut World) {
        ReactiveSequence { if w.enemy(), Sequence { run Motion(3), run Duty::<2> } }
    }

    tree Patrol(w: &mut World) { Sequence { run Motion(9), run Duty::<3> } }
}

machines!(Three, Nine, Aborts, Levels, Soldier);

/// The duty that is being done, or zero. A lower number is more urgent.
#[derive(Default)]
struct OnDuty(u8);

impl OnDuty {
    /// A duty whose reason is gone stops at once. One that is outranked stops after the other's tick.
    #[inline]
    fn turn_to(&mut self, duty: u8, w: &mut World) -> Status {
        if self.0 == duty {
            return w.perform(duty);
        }
        let old = mem::replace(&mut self.0, duty);
        if (1..duty).contains(&old) {
            w.stop(old);
        }
        let status = w.perform(duty);
        if old > duty {
            w.stop(old);
        }
        status
    }
}

#[inline]
fn most_urgent(w: &World) -> u8 {
    if w.grenade() {
        1
    } else if w.enemy() {
        2
    } else {
        3
    }
}

#[derive(Default)]
struct ThreeByHand(OnDuty);

impl Machine for ThreeByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        self.0.turn_to(most_urgent(w), w)
    }
}

#[derive(Default)]
struct NineByHand(OnDuty);

impl Machine for NineByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        let alarm = (0..8).find(|&number| w.alarm(number)).unwrap_or(8);
        self.0.turn_to(alarm + 1, w)
    }
}

/// No duty fails, so there is no need to remember which conditions were true.
#[derive(Default)]
struct AbortsByHand(u8);

impl Machine for AbortsByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        let duty = most_urgent(w);
        if self.0 != duty {
            if self.0 != 0 {
                w.stop(self.0);
            }
            self.0 = duty;
        }
        w.perform(duty)
    }
}

/// Each duty but the first begins with a motion, which needs no stopping.
#[derive(Default)]
struct SoldierByHand {
    duty: u8,
    left: u32,
}

impl Machine for SoldierByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        let duty = most_urgent(w);
        if self.duty == duty {
            self.work(w);
            return Running;
        }
        let to_stop = if self.left == 0 { self.duty } else { 0 };
        if (1..duty).contains(&to_stop) {
            w.stop(to_stop);
        }
        self.duty = duty;
        self.left = match duty {
            1 => 0,
            2 => 3,
            _ => 9,
        };
        self.work(w);
        if to_stop > duty {
            w.stop(to_stop);
        }
        Running
    }
}

impl SoldierByHand {
    #[inline]
    fn work(&mut self, w: &mut World) {
        if self.left == 0 || w.advance(&mut self.left) {
            w.perform(self.duty);
        }
    }
}

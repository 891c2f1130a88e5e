use pleach::Status::{self, Running, Success};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Duty, Errand, Motion, World};

pub const ALL: Job = Job::new::<Lanes, LanesByHand>("lanes", "A `Parallel` of three");
pub const RACE: Job = Job::new::<Sprint, SprintByHand>("race", "A `Race` of three");
pub const QUORUM: Job =
    Job::new::<Quorum, QuorumByHand>("quorum", "A `Parallel` that needs two of three");
pub const BACKGROUND: Job =
    Job::new::<Background, BackgroundByHand>("background", "A `SimpleParallel`");

tree! {
    tree Lanes(w: &mut World) {
        Parallel { run Motion(9), Sequence { run Motion(4), run Motion(12) }, run Motion(14) }
    }

    tree Sprint(w: &mut World) {
        Race { run Errand::<1>(if w.enemy() { 7 } else { 18 }), run Errand::<2>(12), run Duty::<3> }
    }

    tree Quorum(w: &mut World) {
        Parallel(success = 2) {
            run Errand::<1>(if w.enemy() { 5 } else { 19 }),
            run Errand::<2>(9),
            run Errand::<3>(14),
        }
    }

    tree Background(w: &mut World) {
        SimpleParallel { Sequence { run Motion(7), run Motion(16) }, run Errand::<1>(5) }
    }
}

machines!(Lanes, Sprint, Quorum, Background);

#[derive(Default)]
struct LanesByHand {
    is_running: bool,
    is_on_second_leg: bool,
    left: [u32; 3],
}

impl Machine for LanesByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if !self.is_running {
            (self.is_on_second_leg, self.left) = (false, [9, 4, 14]);
        }
        let [first, second, third] = &mut self.left;
        if *first > 0 {
            w.advance(first);
        }
        if *second > 0 && w.advance(second) && !self.is_on_second_leg {
            (self.is_on_second_leg, *second) = (true, 12);
            w.advance(second);
        }
        if *third > 0 {
            w.advance(third);
        }
        self.is_running = *first > 0 || *second > 0 || *third > 0;
        if self.is_running { Running } else { Success }
    }
}

/// The first count is zero while it is idle.
#[derive(Default)]
struct SprintByHand([u32; 2]);

impl Machine for SprintByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.0[0] == 0 {
            self.0 = [if w.enemy() { 7 } else { 18 }, 12];
        }
        // The winner stops first.
        let order = if w.advance(&mut self.0[0]) {
            [1, 2, 3]
        } else if w.advance(&mut self.0[1]) {
            [2, 1, 3]
        } else {
            return w.perform(3);
        };
        order.into_iter().for_each(|duty| w.stop(duty));
        self.0[0] = 0;
        Success
    }
}

#[derive(Default)]
struct QuorumByHand {
    /// Zero while it is idle.
    needed: u8,
    left: [u32; 3],
}

impl Machine for QuorumByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.needed == 0 {
            (self.needed, self.left) = (2, [if w.enemy() { 5 } else { 19 }, 9, 14]);
        }
        for lane in 0..3 {
            if self.left[lane] > 0 && w.advance(&mut self.left[lane]) {
                w.stop(lane as u8 + 1);
                self.needed -= 1;
                if self.needed == 0 {
                    let unfinished = (1..).zip(self.left).filter(|&(_, left)| left > 0);
                    unfinished.for_each(|(duty, _)| w.stop(duty));
                    return Success;
                }
            }
        }
        Running
    }
}

#[derive(Default)]
struct BackgroundByHand {
    is_on_second_leg: bool,
    main: u32,
    background: u32,
}

impl Machine for BackgroundByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.main == 0 {
            self.main = 7;
        }
        if w.advance(&mut self.main) {
            if self.is_on_second_leg {
                if self.background > 0 {
                    w.stop(1);
                }
                *self = Self::default();
                return Success;
            }
            (self.is_on_second_leg, self.main) = (true, 16);
            w.advance(&mut self.main);
        }
        if self.background == 0 {
            self.background = 5;
        }
        if w.advance(&mut self.background) {
            w.stop(1);
        }
        Running
    }
}

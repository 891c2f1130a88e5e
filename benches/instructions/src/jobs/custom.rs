use pleach::Status::{self, Failure, Running, Success};
use pleach::{Children, Control, tree};

use crate::job::{Job, Machine, machines};
use crate::world::{Errand, Motion, World};

pub const ROTA: Job = Job::new::<Rota, RotaByHand>("rota", "An `@` node that takes turns");
pub const RECOVERY: Job =
    Job::new::<Recovering, RecoveringByHand>("recovery", "An `@` node that recovers and retries");

tree! {
    tree Rota(w: &mut World) {
        @InTurn { run Errand::<1>(5), run Errand::<2>(11), run Errand::<3>(8) }
    }

    tree Recovering(w: &mut World) {
        Sequence {
            @Recover(2) { Sequence { run Motion(12), do w.grasp() }, run Motion(5) },
            run Motion(7),
        }
    }
}

machines!(Rota, Recovering);

/// Runs one child, and the next one the next time.
struct InTurn(u8);

impl InTurn {
    fn new() -> Self {
        Self(0)
    }
}

impl Control<World> for InTurn {
    #[inline]
    fn tick(&mut self, w: &mut World, children: &mut impl Children<World>) -> Status {
        let status = children.tick(self.0.into(), w);
        if status != Running {
            self.0 = (self.0 + 1) % children.len() as u8;
        }
        status
    }
}

/// When its first child fails, runs the second, and tries again in the next tick.
struct Recover {
    retries: u8,
    failures: u8,
}

impl Recover {
    fn new(retries: u8) -> Self {
        Self { retries, failures: 0 }
    }
}

impl Control<World> for Recover {
    #[inline]
    fn start(&mut self, _: &mut World) {
        self.failures = 0;
    }

    #[inline]
    fn tick(&mut self, w: &mut World, children: &mut impl Children<World>) -> Status {
        if !children.is_running(1) {
            match children.tick(0, w) {
                Failure if self.failures < self.retries => self.failures += 1,
                status => return status,
            }
        }
        if children.tick(1, w) == Failure { Failure } else { Running }
    }
}

#[derive(Default)]
struct RotaByHand {
    turn: u8,
    left: u32,
}

impl Machine for RotaByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left == 0 {
            self.left = match self.turn {
                0 => 5,
                1 => 11,
                _ => 8,
            };
        }
        if !w.advance(&mut self.left) {
            return Running;
        }
        w.stop(self.turn + 1);
        self.turn = (self.turn + 1) % 3;
        Success
    }
}

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Ready,
    Reach,
    BackOff,
    Carry,
}

#[derive(Default)]
struct RecoveringByHand {
    phase: Phase,
    failures: u8,
    /// Zero between motions.
    left: u32,
}

impl Machine for RecoveringByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left > 0 && !w.advance(&mut self.left) {
            return Running;
        }
        (self.phase, self.left) = match self.phase {
            Phase::Ready => (Phase::Reach, 12),
            Phase::Reach if w.grasp() => (Phase::Carry, 7),
            Phase::Reach if self.failures < 2 => {
                self.failures += 1;
                (Phase::BackOff, 5)
            }
            Phase::BackOff => {
                self.phase = Phase::Ready;
                return Running;
            }
            Phase::Reach => {
                *self = Self::default();
                return Failure;
            }
            Phase::Carry => {
                *self = Self::default();
                return Success;
            }
        };
        w.advance(&mut self.left);
        Running
    }
}

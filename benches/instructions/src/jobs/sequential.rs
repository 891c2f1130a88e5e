use pleach::Status::{self, Failure, Running, Success};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Motion, World};

pub const ARM: Job = Job::new::<Arm, ArmByHand>("arm", "Sequences, fallbacks and a `Retry`");
pub const SUBTREES: Job =
    Job::new::<ArmInParts, ArmByHand>("subtrees", "The same, in three subtrees");
pub const DISPATCH: Job =
    Job::new::<Dispatch, DispatchByHand>("dispatch", "A `Match` and a `Repeat` in a `While`");

tree! {
    tree Arm(w: &mut World) {
        Fallback {
            Sequence {
                Fallback { if w.located, run Motion(4) },
                Retry(3) { Sequence { run Motion(2), run Motion(15), run Motion(8), do w.grasp() } },
                run Motion(20),
                run Motion(3),
            },
            Success,
        }
    }

    tree ArmInParts(w: &mut World) {
        Fallback { Sequence { use Locate, Retry(3) { use Grasp }, use Deliver }, Success }
    }

    tree Locate(w: &mut World) { Fallback { if w.located, run Motion(4) } }

    tree Grasp(w: &mut World) {
        Sequence { run Motion(2), run Motion(15), run Motion(8), do w.grasp() }
    }

    tree Deliver(w: &mut World) { Sequence { run Motion(20), run Motion(3) } }

    tree Dispatch(w: &mut World) {
        While(!w.grenade()) {
            Match(w.enemy()) {
                true => Repeat(3) { run Motion(2) },
                false => Sequence { run Motion(6), do w.grasp() },
            }
        }
    }
}

machines!(Arm, ArmInParts, Dispatch);

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Idle,
    Detect,
    Slipped,
    Open,
    Approach,
    Lower,
    Carry,
    Release,
}

#[derive(Default)]
struct ArmByHand {
    phase: Phase,
    slips: u8,
    /// Zero between motions.
    left: u32,
}

impl Machine for ArmByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left > 0 && !w.advance(&mut self.left) {
            return Running;
        }
        (self.phase, self.left) = match self.phase {
            Phase::Idle => {
                self.slips = 0;
                if w.located { (Phase::Open, 2) } else { (Phase::Detect, 4) }
            }
            Phase::Detect | Phase::Slipped => (Phase::Open, 2),
            Phase::Open => (Phase::Approach, 15),
            Phase::Approach => (Phase::Lower, 8),
            Phase::Lower if w.grasp() => (Phase::Carry, 20),
            Phase::Lower if self.slips < 2 => {
                (self.phase, self.slips) = (Phase::Slipped, self.slips + 1);
                return Running;
            }
            Phase::Carry => (Phase::Release, 3),
            Phase::Lower | Phase::Release => {
                self.phase = Phase::Idle;
                return Success;
            }
        };
        // No motion is over in its first tick.
        w.advance(&mut self.left);
        Running
    }
}

#[derive(Default)]
struct DispatchByHand {
    /// Those of a burst that are not over yet. Zero while fetching.
    shots: u8,
    left: u32,
}

impl Machine for DispatchByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if w.grenade() {
            *self = Self::default();
            return Success;
        }
        if self.left == 0 {
            if self.shots == 0 && w.enemy() {
                self.shots = 3;
            }
            self.left = if self.shots > 0 { 2 } else { 6 };
        }
        if w.advance(&mut self.left) {
            if self.shots > 0 {
                self.shots -= 1;
            } else if !w.grasp() {
                return Failure;
            }
        }
        Running
    }
}

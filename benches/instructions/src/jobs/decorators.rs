//! The nodes that clean up, weigh, draw and remember.

use pleach::Status::{self, Failure, Running, Success};
use pleach::{Rng, tree};

use crate::job::{Job, Machine, machines};
use crate::world::{Duty, Errand, Motion, World};

pub const FINALLY: Job = Job::new::<Tidy, TidyByHand>("finally", "A `Finally` around a sequence");
pub const UTILITY: Job = Job::new::<Weigh, WeighByHand>("utility", "A `Utility` of three");
pub const RANDOM: Job = Job::new::<Roam, RoamByHand>("random", "A `Random` in a `Forever`");
pub const MEMORY: Job =
    Job::new::<Recipe, RecipeByHand>("memory", "A `Once` and a `SequenceWithMemory`");

tree! {
    tree Tidy(w: &mut World) {
        Finally { Sequence { run Errand::<1>(9), run Errand::<2>(13) }, run Errand::<3>(6) }
    }

    tree Weigh(w: &mut World) {
        Utility { w.urge(0) => run Duty::<1>, w.urge(1) => run Duty::<2>, 0.2 => run Duty::<3> }
    }

    tree Roam(w: &mut World) {
        Forever { Random { run Errand::<1>(9), run Errand::<2>(13), run Errand::<3>(6) } }
    }

    tree Recipe(w: &mut World) {
        Sequence {
            Once { run Motion(20) },
            SequenceWithMemory { run Errand::<1>(9), do w.grasp(), run Errand::<2>(13) },
        }
    }
}

machines!(Tidy, Weigh, Roam, Recipe);

impl World {
    #[inline]
    fn urge(&self, alarm: u8) -> f32 {
        if self.alarm(alarm) { 0.9 } else { 0.1 }
    }
}

#[derive(Clone, Copy, Default)]
enum Tidying {
    #[default]
    Ready,
    Fetch,
    Carry,
    Stow,
}

#[derive(Default)]
struct TidyByHand {
    step: Tidying,
    left: u32,
}

impl Machine for TidyByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        let (duty, next, length) = match self.step {
            Tidying::Ready => (0, Tidying::Fetch, 9),
            _ if !w.advance(&mut self.left) => return Running,
            Tidying::Fetch => (1, Tidying::Carry, 13),
            Tidying::Carry => (2, Tidying::Stow, 6),
            Tidying::Stow => {
                w.stop(3);
                self.step = Tidying::Ready;
                return Success;
            }
        };
        if duty > 0 {
            w.stop(duty);
        }
        (self.step, self.left) = (next, length);
        w.advance(&mut self.left);
        Running
    }
}

#[derive(Default)]
struct WeighByHand {
    duty: u8,
}

impl Machine for WeighByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        let scores = [0.0, w.urge(0), w.urge(1), 0.2];
        let mut best = self.duty;
        for duty in 1..4 {
            if scores[usize::from(duty)] > scores[usize::from(best % 4)] {
                best = duty;
            }
        }
        if best != self.duty && self.duty != 0 {
            w.stop(self.duty);
        }
        self.duty = best;
        w.perform(best)
    }
}

#[derive(Default)]
struct RoamByHand {
    duty: u8,
    left: u32,
}

impl Machine for RoamByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left == 0 {
            (self.duty, self.left) = match (u64::from(w.next_u32()) * 3) >> 32 {
                0 => (1, 9),
                1 => (2, 13),
                _ => (3, 6),
            };
        }
        if w.advance(&mut self.left) {
            w.stop(self.duty);
        }
        Running
    }
}

#[derive(Clone, Copy, Default)]
enum Cooking {
    #[default]
    Cold,
    Heat,
    Warm,
    Mix,
    Taste,
    Bake,
}

#[derive(Default)]
struct RecipeByHand {
    step: Cooking,
    left: u32,
}

impl Machine for RecipeByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left > 0 && !w.advance(&mut self.left) {
            return Running;
        }
        if let Cooking::Mix = self.step {
            w.stop(1);
            self.step = Cooking::Taste;
        }
        (self.step, self.left) = match self.step {
            Cooking::Cold => (Cooking::Heat, 20),
            Cooking::Heat | Cooking::Warm => (Cooking::Mix, 9),
            Cooking::Mix | Cooking::Taste if w.grasp() => (Cooking::Bake, 13),
            Cooking::Mix | Cooking::Taste => return Failure,
            Cooking::Bake => {
                w.stop(2);
                self.step = Cooking::Warm;
                return Success;
            }
        };
        w.advance(&mut self.left);
        Running
    }
}

//! Trees that are made of other trees, or of the ready-made `@` nodes.

use pleach::Status::{self, Failure, Running, Success};
use pleach::nodes::{Recovery, RoundRobin};
use pleach::tree;

use crate::job::{Job, Machine, machines};
use crate::world::{Motion, World};

pub const NESTED: Job = Job::new::<Journey, JourneyByHand>("nested", "Three levels of `use`");
pub const HANDED: Job = Job::new::<Escorted, JourneyByHand>("handed", "The same, through `Child`");
pub const FAR: Job =
    Job::new::<far::Journey, JourneyByHand>("far", "The same, each in a `tree!` of its own");
pub const REMEDIES: Job =
    Job::new::<Remedies, RemediesByHand>("remedies", "`@Recovery` over `@RoundRobin`");

tree! {
    tree Stride(w: &mut World, first: u32) { Sequence { run Motion(first), run Motion(3) } }
    tree Leg(w: &mut World) { Sequence { use Stride(5), run Motion(7) } }
    tree Trip(w: &mut World) { Sequence { use Leg, run Motion(4) } }
    tree Journey(w: &mut World) { Sequence { use Trip, run Motion(6) } }

    tree Before(w: &mut World) { Sequence { Child(0), Child(1) } }
    tree Escorted(w: &mut World) {
        use Before { use Before { use Leg, run Motion(4) }, run Motion(6) }
    }

    tree Remedies(w: &mut World) {
        @Recovery(4) {
            Sequence { run Motion(8), do w.grasp(), do w.grasp() == w.enemy() },
            @RoundRobin { run Motion(3), run Motion(5), run Motion(4), run Motion(6) },
        }
    }
}

mod far {
    use super::{Motion, World, tree};

    tree! { tree Stride(w: &mut World, first: u32) { Sequence { run Motion(first), run Motion(3) } } }
    tree! { tree Leg(w: &mut World) { Sequence { use Stride(5), run Motion(7) } } }
    tree! { tree Trip(w: &mut World) { Sequence { use Leg, run Motion(4) } } }
    tree! { pub tree Journey(w: &mut World) { Sequence { use Trip, run Motion(6) } } }
}

machines!(Journey, Escorted, far::Journey, Remedies);

#[derive(Default)]
struct JourneyByHand {
    begun: u8,
    /// Zero between journeys.
    left: u32,
}

impl Machine for JourneyByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left > 0 && !w.advance(&mut self.left) {
            return Running;
        }
        let Some(&length) = [5, 3, 7, 4, 6].get(usize::from(self.begun)) else {
            self.begun = 0;
            return Success;
        };
        (self.begun, self.left) = (self.begun + 1, length);
        w.advance(&mut self.left);
        Running
    }
}

#[derive(Default)]
struct RemediesByHand {
    is_at_task: bool,
    tried: u8,
    left: u32,
}

impl Machine for RemediesByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if self.left > 0 && !w.advance(&mut self.left) {
            return Running;
        }
        self.left = 8;
        if self.is_at_task {
            let has_succeeded = w.grasp() && w.grasp() == w.enemy();
            let Some(&length) =
                [3, 5, 4, 6].get(usize::from(self.tried)).filter(|_| !has_succeeded)
            else {
                *self = Self::default();
                return if has_succeeded { Success } else { Failure };
            };
            (self.tried, self.left) = (self.tried + 1, length);
        }
        self.is_at_task = !self.is_at_task;
        w.advance(&mut self.left);
        Running
    }
}

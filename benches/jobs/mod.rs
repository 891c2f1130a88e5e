//! The work that the benchmarks time: each job as a tree, as a hand-written machine and in bonsai-bt.

mod arm;
mod bonsai;
mod depth;
mod guard;

use std::hint::black_box;

use pleach::Status;

pub struct Job {
    /// How many ticks one round has.
    pub ticks: usize,
    /// Ours first.
    pub contenders: Vec<Contender>,
}

pub struct Contender {
    pub name: &'static str,
    /// The size of one machine, not counting any heap.
    pub bytes: usize,
    /// Runs one round, and gives a checksum of all the work so far.
    pub round: Box<dyn FnMut() -> u64>,
}

type MakeJob = fn() -> Job;

/// Each is built only when it is needed: a crowd of bonsai-bt trees takes a while.
pub const JOBS: [(&str, MakeJob); 4] =
    [("arm", arm::job), ("guard", guard::single), ("crowd", guard::crowd), ("resume", depth::job)];

impl Job {
    /// Asserts that all contenders do the same work.
    fn new(ticks: usize, mut contenders: Vec<Contender>) -> Self {
        for _ in 0..3 {
            let sums: Vec<_> = contenders.iter_mut().map(|it| (it.name, (it.round)())).collect();
            assert!(sums.iter().all(|sum| sum.1 != 0 && sum.1 == sums[0].1), "{sums:?}");
        }
        Self { ticks, contenders }
    }
}

/// What every contender is, to a job.
trait Machine<World> {
    fn step(&mut self, world: &mut World) -> Status;
}

/// One tick, as a program's main loop would call it: state in memory, and nothing known of it.
#[inline(always)]
fn tick<W, M: Machine<W>>(machine: &mut M, world: &mut W) -> Status {
    black_box(machine).step(black_box(world))
}

fn contender<M: 'static>(
    name: &'static str,
    mut machine: M,
    mut round: impl FnMut(&mut M) -> u64 + 'static,
) -> Contender {
    Contender {
        name,
        bytes: size_of::<M>(),
        round: Box::new(move || round(black_box(&mut machine))),
    }
}

macro_rules! machines {
    ($world:ty: $($tree:ty),*) => {$(
        impl $crate::jobs::Machine<$world> for $tree {
            #[inline]
            fn step(&mut self, world: &mut $world) -> pleach::Status {
                self.tick(world)
            }
        }
    )*};
}
use machines;

//! A job is one piece of work, done by a tree and by a hand-written machine.

use std::hint::black_box;

use pleach::Status;

use crate::world::World;

pub const TICKS: u32 = 20_480;

pub struct Job {
    pub name: &'static str,
    pub shape: &'static str,
    pub tree: Contender,
    pub by_hand: Contender,
    /// Says where the two first do different things.
    pub compare: fn() -> Result<(), String>,
}

#[derive(Clone, Copy)]
pub struct Contender {
    pub bytes: usize,
    pub play: fn(),
}

pub trait Machine: Default {
    fn step(&mut self, world: &mut World) -> Status;
}

/// Makes machines of trees.
macro_rules! machines {
    ($($tree:ty),*) => {$(
        impl $crate::job::Machine for $tree {
            #[inline]
            fn step(&mut self, world: &mut $crate::world::World) -> pleach::Status {
                self.tick(world)
            }
        }
    )*};
}
pub(crate) use machines;

impl Job {
    pub const fn new<T: Machine, H: Machine>(name: &'static str, shape: &'static str) -> Self {
        Self {
            name,
            shape,
            tree: Contender { bytes: size_of::<T>(), play: play::<T> },
            by_hand: Contender { bytes: size_of::<H>(), play: play::<H> },
            compare: compare::<T, H>,
        }
    }
}

/// What callgrind counts. Being a call, it gains nothing from the loop around it.
#[inline(never)]
fn measured<M: Machine>(machine: &mut M, world: &mut World) -> Status {
    machine.step(world)
}

/// The status and the world after each tick.
fn ticks<M: Machine>() -> impl Iterator<Item = (Status, World)> {
    let (mut machine, mut world) = (M::default(), World::default());
    (0..TICKS).map(move |frame| {
        world.begin(frame);
        (measured(black_box(&mut machine), black_box(&mut world)), world)
    })
}

fn play<M: Machine>() {
    ticks::<M>().for_each(|tick| _ = black_box(&tick));
    played();
}

/// Callgrind writes its count, and starts again from zero, after each call of this.
#[inline(never)]
fn played() {
    black_box(TICKS);
}

fn compare<T: Machine, H: Machine>() -> Result<(), String> {
    match ticks::<T>().zip(ticks::<H>()).find(|(tree, by_hand)| tree != by_hand) {
        Some((tree, by_hand)) => Err(format!("the tree gave\n{tree:?}\nand by hand\n{by_hand:?}")),
        None if ticks::<T>().all(|(_, world)| world.is_untouched()) => Err("no work".to_owned()),
        None => Ok(()),
    }
}

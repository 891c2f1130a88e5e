//! What the random Rust may name.

pub use std::any::type_name;
use std::cell::Cell;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::time::Duration;

pub use pleach::tree;
use pleach::{Action, Children, Clock, Control, Produces, Rng, Status};

/// A position, the Rust in it, and what that came to.
pub type Value = (&'static str, &'static str, String);

pub const MILLISECOND: Duration = Duration::from_millis(1);

/// Looks like a type, so that `Limit < a` looks like generics.
#[allow(non_upper_case_globals)]
pub const Limit: u32 = 3;

/// Some fields have names that mean something to a tree.
#[allow(non_snake_case)]
pub struct World {
    pub a: u32,
    pub with: u32,
    pub run: u32,
    pub Wait: u32,
    pub go: fn() -> u32,
    pub count: u32,
    pub now: Duration,
    pub notes: Vec<String>,
}

impl World {
    pub fn new(a: u32) -> Self {
        let (now, notes) = Default::default();
        Self { a, with: a + 1, run: 2, Wait: 1, go: || 1, count: 0, now, notes }
    }

    /// `$field()` must call the field, and not this.
    pub fn go(&self) -> u32 {
        2
    }

    pub fn two(&self) -> Two<u32, i32> {
        Two { a: self.a, b: self.a as i32 - 4 }
    }

    pub fn note(&mut self, value: impl Debug) {
        self.notes.push(format!("{value:?}"));
    }

    pub fn note_count(&mut self) {
        self.note(self.count);
    }

    pub fn note_time(&mut self) {
        let passed = std::mem::take(&mut self.now);
        self.note(passed);
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

impl Rng for World {
    fn next_u32(&mut self) -> u32 {
        0
    }
}

#[derive(Clone, Copy)]
pub struct Two<A, B> {
    pub a: A,
    pub b: B,
}

impl<A, B> Two<A, B> {
    pub const N: u32 = 2;
}

pub trait Numbered {
    const N: u32;
    type Second;
}

impl<A, B> Numbered for Two<A, B> {
    const N: u32 = 5;
    type Second = B;
}

pub type Second<A, B> = <Two<A, B> as Numbered>::Second;

#[derive(Clone, Copy)]
pub struct Size<const N: usize>;

pub fn second<A, B>(value: Second<A, B>) -> B {
    value
}

pub fn constant<const N: u32>() -> u32 {
    N
}

pub fn signed<const N: i32>() -> u32 {
    (N + 4).unsigned_abs()
}

pub fn apply(function: fn(u32) -> u32, argument: u32) -> u32 {
    function(argument)
}

pub fn parameter_of<P, T>(_new: fn(P) -> T) -> &'static str {
    type_name::<P>()
}

pub fn context_of<T, C>(_tick: fn(&mut T, &mut C) -> Status) -> &'static str {
    type_name::<C>()
}

tree! {
    pub tree Noted(world: &mut World, first: u32, second: u32) { do world.note(first + second) }

    pub tree Applied(world: &mut World, function: fn(u32) -> u32, argument: u32) {
        do world.note(function(argument))
    }

    pub tree Handed(_world: &mut World) { Child }

    pub tree Naming<T>(world: &mut World) { do world.note(type_name::<T>()) }
}

impl Action<World> for u32 {
    fn tick(&mut self, world: &mut World) -> Status {
        world.note(self);
        Status::Success
    }
}

pub struct Note(pub u32);

impl Note {
    pub fn new(value: u32) -> Self {
        Self(value)
    }
}

impl Action<World> for Note {
    fn tick(&mut self, world: &mut World) -> Status {
        self.0.tick(world)
    }
}

impl Control<World> for Note {
    fn tick(&mut self, world: &mut World, _: &mut impl Children<World>) -> Status {
        self.0.tick(world)
    }
}

pub struct Made(pub u32);

impl Action<World> for Made {
    fn tick(&mut self, _: &mut World) -> Status {
        Status::Success
    }
}

impl Produces<u32> for Made {
    fn take(&mut self) -> Option<u32> {
        Some(self.0)
    }
}

thread_local! {
    pub static READ: Cell<u32> = const { Cell::new(0) };
}

/// Reads what its `with` hands it.
pub struct Read;

impl Action<u32> for Read {
    fn tick(&mut self, part: &mut u32) -> Status {
        READ.set(*part);
        Status::Success
    }
}

pub struct Named<T>(PhantomData<T>);

impl<T> Named<T> {
    pub fn new() -> Self {
        Self(PhantomData)
    }

    pub fn name(&self) -> &'static str {
        type_name::<T>()
    }
}

impl<T> Action<World> for Named<T> {
    fn tick(&mut self, world: &mut World) -> Status {
        world.note(type_name::<T>());
        Status::Success
    }
}

impl<T> Control<World> for Named<T> {
    fn tick(&mut self, world: &mut World, _: &mut impl Children<World>) -> Status {
        Action::tick(self, world)
    }
}

//! The context. Every answer that it gives comes from a script.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::panic;
use std::time::Duration;

use pleach::{Clock, End, Rng, Status};
use serde::{Deserialize, Serialize};

/// What one node's expressions answer. Each list is read in a circle.
#[derive(Clone, Debug)]
pub struct Script {
    /// One for each turn: `S`, `F`, `R`, or `H` for running and holding.
    pub letters: Vec<u8>,
    /// One for each epoch.
    pub truths: Vec<bool>,
    pub numbers: Vec<u32>,
    /// One for each epoch, for the condition, score or weight before the node.
    pub arms: Vec<u32>,
}

/// One run of an action or of an `@` node, from its `start` to its `end`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Actor {
    pub key: usize,
    pub serial: usize,
}

impl fmt::Debug for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.key, self.serial)
    }
}

/// A call from a tree into the user's code. Bare numbers are keys of nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Check(usize, bool),
    Act(usize, Status),
    Serve(usize),
    Choose(usize, u32),
    /// A subject, a condition or a score that only reads.
    Peek(usize),
    /// What an expression saw of a binding.
    Read(u32),
    Build(usize),
    Start(Actor),
    Tick(Actor, char),
    WindDown(Actor, char),
    /// Logged with the `End`, since `take` has no context.
    Taken(Actor),
    End {
        actor: Actor,
        how: End,
        held: bool,
    },
    /// What an `@` node did with its children, and what they answered.
    Saw(String),
}

#[derive(Default)]
pub struct World {
    pub(super) scripts: Vec<Script>,
    turns: Vec<usize>,
    draws: Vec<u32>,
    starts: usize,
    /// By key and epoch.
    pub(super) events_taken: BTreeMap<(usize, usize), usize>,
    pub drawn: usize,
    pub now: Duration,
    /// How many changes there have been.
    pub epoch: usize,
    pub changed: bool,
    pub calls: RefCell<Vec<Call>>,
    /// The nodes whose counts and durations were evaluated. The language leaves the order open.
    pub reads: RefCell<Vec<usize>>,
    /// How many calls go well before one panics.
    pub fuse: Cell<Option<usize>>,
}

impl World {
    pub fn new(scripts: Vec<Script>, draws: Vec<u32>) -> Self {
        Self { turns: vec![0; scripts.len()], scripts, draws, ..Self::default() }
    }

    pub fn check(&self, key: usize) -> bool {
        let truth = circle(&self.scripts[key].truths, self.epoch);
        self.log(Call::Check(key, truth));
        truth
    }

    pub fn act(&mut self, key: usize) -> Status {
        let status = status_of(self.letter(key));
        self.log(Call::Act(key, status));
        status
    }

    pub fn stir(&mut self, key: usize) {
        self.change();
        self.log(Call::Act(key, Status::Success));
    }

    pub fn serve(&mut self, key: usize) {
        self.log(Call::Serve(key));
    }

    pub fn choose(&mut self, key: usize) -> u32 {
        let choice = self.number(key) % 4;
        self.log(Call::Choose(key, choice));
        choice
    }

    pub fn count(&self, key: usize) -> u32 {
        circle(&[0, 1, 2, 2, 3, u32::MAX], self.read(key))
    }

    pub fn time(&self, key: usize) -> Duration {
        match self.read(key) % 11 {
            10 => Duration::MAX,
            steps => Duration::from_millis(50 * steps as u64),
        }
    }

    pub fn slack(&self, key: usize) -> Duration {
        self.time(key).min(Duration::from_millis(150))
    }

    pub fn view(&mut self) -> View<'_> {
        View(self)
    }

    pub fn view_and(&mut self, number: u32) -> (View<'_>, u32) {
        (self.view(), number)
    }

    pub fn change(&mut self) {
        self.epoch += 1;
        self.changed = true;
    }

    pub(super) fn start(&mut self, actor: &mut Actor) {
        self.starts += 1;
        actor.serial = self.starts;
        self.log(Call::Start(*actor));
    }

    pub(super) fn letter(&mut self, key: usize) -> char {
        let turn = self.turn(key);
        circle(&self.scripts[key].letters, turn).into()
    }

    pub(super) fn number(&mut self, key: usize) -> u32 {
        let turn = self.turn(key);
        circle(&self.scripts[key].numbers, turn)
    }

    pub(super) fn log(&self, call: Call) {
        self.calls.borrow_mut().push(call);
        match self.fuse.take() {
            // This way of panicking prints nothing.
            Some(0) => panic::resume_unwind(Box::new(Blown)),
            left => self.fuse.set(left.map(|left| left - 1)),
        }
    }

    fn turn(&mut self, key: usize) -> usize {
        self.turns[key] += 1;
        self.turns[key] - 1
    }

    fn read(&self, key: usize) -> usize {
        self.reads.borrow_mut().push(key);
        circle(&self.scripts[key].numbers, self.epoch) as usize
    }
}

/// The payload of the panic that [`World::fuse`] sets off.
pub struct Blown;

pub(super) fn status_of(letter: char) -> Status {
    match letter {
        'S' => Status::Success,
        'F' => Status::Failure,
        _ => Status::Running,
    }
}

pub(super) fn circle<T: Copy>(list: &[T], index: usize) -> T {
    list[index % list.len()]
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

impl Rng for World {
    fn next_u32(&mut self) -> u32 {
        self.drawn += 1;
        circle(&self.draws, self.drawn)
    }
}

/// A context that borrows, for `with` to hand over.
pub struct View<'a>(&'a mut World);

impl Deref for View<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.0
    }
}

impl DerefMut for View<'_> {
    fn deref_mut(&mut self) -> &mut World {
        self.0
    }
}

impl Clock for View<'_> {
    fn now(&self) -> Duration {
        self.0.now
    }
}

impl Rng for View<'_> {
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }
}

/// Any context.
pub trait Stage {
    fn world(&mut self) -> &mut World;
}

impl Stage for World {
    fn world(&mut self) -> &mut World {
        self
    }
}

impl Stage for View<'_> {
    fn world(&mut self) -> &mut World {
        self.0
    }
}

/// With what `with` saw of a binding.
impl Stage for (View<'_>, u32) {
    fn world(&mut self) -> &mut World {
        self.0.seeing_mut(self.1)
    }
}

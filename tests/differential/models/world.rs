//! The names that the printed trees use. Each of these may do whatever its type allows.

#![allow(dead_code, reason = "which are used depends on the seeds")]

use std::array;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use pleach::{Action, Children, Clock, Control, End, Produces, Rng};
#[allow(unused_imports, reason = "which are used depends on the seeds")]
pub use pleach::{Status, Wake, logic, tree};

use crate::answers::{Entry, log, may_hold, one_of};

const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];

thread_local! {
    /// Added to each answer of the clock, so that a deadline set at its latest one can pass too.
    pub static EPOCH: Cell<u64> = const { Cell::new(0) };
}

pub struct World;

impl World {
    pub fn check(&self, key: usize) -> bool {
        let is_true = one_of(&[true, false]);
        if is_true {
            log(Entry::WasTrue(key));
        }
        is_true
    }

    pub fn act(&mut self, key: usize) -> Status {
        log(Entry::Ticked(key));
        one_of(&STATUSES)
    }

    pub fn stir(&mut self, key: usize) -> Status {
        self.act(key)
    }

    pub fn serve(&mut self, _key: usize) {}

    pub fn choose(&self, _key: usize) -> u32 {
        one_of(&[0, 1, 2])
    }

    pub fn count(&self, _key: usize) -> u32 {
        one_of(&[1, 0, 2, 12])
    }

    pub fn time(&self, _key: usize) -> Duration {
        Duration::from_secs(1)
    }

    pub fn slack(&self, _key: usize) -> Duration {
        Duration::ZERO
    }

    pub fn peek<T: From<u32>>(&self, key: usize) -> Option<T> {
        self.check(key).then(|| one_of(&[0, 2]).into())
    }

    pub fn take<T: From<u32>>(&mut self, key: usize) -> Option<T> {
        self.peek(key)
    }

    pub fn event<T: From<u32>>(&mut self, key: usize) -> Option<T> {
        self.peek(key)
    }

    pub fn token(&self, _key: usize, number: u32) -> Token {
        Token(number)
    }

    pub fn pick<T: From<u32>>(&self, key: usize) -> (u32, T) {
        (self.choose(key), 2.into())
    }

    pub fn items<T: From<u32>>(&self, _key: usize) -> impl Iterator<Item = T> + use<T> {
        (0..one_of(&[u32::MAX, 0])).map(|_| 2.into())
    }

    pub fn when(&self, _key: usize) -> bool {
        one_of(&[true, false])
    }

    pub fn score(&self, _key: usize) -> f32 {
        one_of(&[1.0, 0.0, 1.4])
    }

    pub fn weight(&self, _key: usize) -> u32 {
        one_of(&[1, 0])
    }

    pub fn seeing(&self, _value: u32) -> &Self {
        self
    }

    pub fn seeing_mut(&mut self, _value: u32) -> &mut Self {
        self
    }

    pub fn view(&mut self) -> View<'_> {
        View(self)
    }

    pub fn view_and(&mut self, _value: u32) -> View<'_> {
        View(self)
    }
}

/// It goes back and forth, so a deadline that is set at its first answer may or may not have passed
/// at each later look.
impl Clock for World {
    fn now(&self) -> Duration {
        Duration::from_secs(EPOCH.get() + one_of(&[10, 100, 0]))
    }
}

/// One draw for each twelfth, which is the least share that an arm has.
impl Rng for World {
    fn next_u32(&mut self) -> u32 {
        one_of(&array::from_fn::<_, 12, _>(|index| u32::MAX / 24 * (2 * index as u32 + 1)))
    }
}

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
        self.0.now()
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

#[derive(Clone, PartialEq, Hash)]
pub struct Token(u32);

impl From<u32> for Token {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

impl Token {
    pub fn get(&self) -> u32 {
        self.0
    }

    pub fn bump(&mut self) -> u32 {
        self.0
    }
}

pub enum Pace {
    Ticks,
    Clock,
    Changes,
}

pub enum Style {
    Alternate,
    InOrder,
    Any,
    Erratic,
}

#[derive(Clone, Hash)]
pub struct Leaf {
    key: usize,
    holds: bool,
}

impl Leaf {
    pub fn new(_: &World, key: usize, _: Pace) -> Self {
        Self { key, holds: false }
    }
}

/// A status, and whether to hold.
fn reply() -> (Status, bool) {
    let status = one_of(&STATUSES);
    (status, status == Status::Running && may_hold() && one_of(&[false, true]))
}

impl<C> Action<C> for Leaf {
    fn start(&mut self, _: &mut C) {
        log(Entry::Started(self.key));
    }

    fn end(&mut self, _: &mut C, _: End) {
        log(Entry::Ended(self.key));
    }

    fn tick(&mut self, cx: &mut C) -> Status {
        log(Entry::Ticked(self.key));
        self.wind_down(cx)
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wind_down(&mut self, _: &mut C) -> Status {
        let status;
        (status, self.holds) = reply();
        status
    }
}

impl<T: From<u32>> Produces<Option<T>> for Leaf {
    fn take(&mut self) -> Option<Option<T>> {
        one_of(&[Some(Some(2)), Some(None), None]).map(|value| value.map(T::from))
    }
}

/// It holds while its number is 0.
#[derive(Clone, Hash)]
pub struct Tend(pub u32);

impl Action<Token> for Tend {
    fn tick(&mut self, _: &mut Token) -> Status {
        let (status, holds) = reply();
        self.0 = (!holds).into();
        status
    }

    fn holds(&self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Hash)]
pub struct Steer {
    holds: bool,
}

impl Steer {
    pub fn new(_key: usize, _: Style, _turn: u32) -> Self {
        Self { holds: false }
    }
}

impl<C> Control<C> for Steer {
    fn start(&mut self, _: &mut C) {
        self.holds = false;
    }

    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        let indices = Vec::from_iter(0..children.len());
        for _ in 0..one_of(&[1, 2, 0, 4]).min(2 * children.len()) {
            let index = one_of(&indices);
            match one_of(&['t', 't', 't', 'w', 'h', 'r']) {
                't' => _ = children.tick(index, cx),
                'w' => _ = children.wind_down(index, cx),
                'h' => children.halt(index, cx),
                _ => children.reset(index, cx),
            }
        }
        let status;
        (status, self.holds) = reply();
        status
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wind_down(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.tick(cx, children)
    }
}

use std::any::Any;
use std::cell::Cell;
use std::time::Duration;

use pleach_runtime::shape::NodeId;
use pleach_runtime::{Clock, Rng};

use super::instance::Ours;
use super::{Maker, Shipped};
use crate::keys::Known;
use crate::stage::World;

/// As a number of retries, this says that the world decides after each failure.
const OPEN: u32 = u32::MAX;

/// The context of a [`Shipped`] node in a model, for one call.
#[derive(Clone)]
pub struct Bench<'a> {
    pub(super) world: &'a dyn World,
    pub(super) node: NodeId,
    maker: &'a Maker,
    children: usize,
    /// Until it ticks a child, a node reads the clock to see whether a deadline has passed. After
    /// that, it does so to set one.
    pub(super) has_ticked: bool,
    /// Whether the node has asked for a count that is computed.
    pub(crate) has_count: Cell<bool>,
    /// The same for a duration.
    pub(crate) has_length: Cell<bool>,
}

impl<'a> Bench<'a> {
    pub(crate) fn new(
        world: &'a dyn World,
        node: NodeId,
        maker: &'a Maker,
        children: usize,
    ) -> Self {
        let (has_count, has_length) = Default::default();
        Self { world, node, maker, children, has_ticked: false, has_count, has_length }
    }

    /// Another instance, from the present values of the arguments.
    pub(super) fn instance<T: Any>(&self) -> T {
        let instance: Box<dyn Any> = (self.maker)(self);
        *instance.downcast().expect("a maker builds nodes of one type")
    }

    /// Another node, from the present values of the arguments.
    pub fn rebuilt<T: Shipped>(&self) -> T {
        self.instance::<Ours<T>>().0
    }

    /// A number of retries, which may be `written` in the tree, or come from a key that is `known`.
    pub fn retries(&self, written: Option<u32>, known: Option<i64>) -> u32 {
        self.has_count.set(written.is_none());
        let known = written.or(known.and_then(|it| it.try_into().ok()));
        self.world.retries(self.node, known).unwrap_or(OPEN)
    }

    /// Whether a number of [`retries`](Self::retries) is not known.
    pub fn is_open(retries: u32) -> bool {
        retries == OPEN
    }

    /// A duration that is computed, and may be `known` from a key.
    pub fn length(&self, known: Option<Duration>) -> Duration {
        self.has_length.set(true);
        self.world.length(self.node, known)
    }

    /// Whether a port names a key.
    pub fn has_key(&self, port: &str) -> bool {
        self.world.keys().linked(self.node, port).is_some()
    }

    /// The whole number that a port is given, if that is known.
    pub fn input(&self, port: &str) -> Option<i64> {
        let keys = self.world.keys();
        keys.linked(self.node, port).or_else(|| keys.literal(self.node, port))?.number()
    }

    /// The position of a child that a port's key has, if it names one. Any is tried if that is not known.
    pub fn position(&self, port: &str) -> Option<i64> {
        let known = self.world.keys().linked(self.node, port)?;
        Some(known.number().unwrap_or_else(|| {
            // The last two are past the end, and before the beginning.
            let choices = self.children + 2;
            let position = ((self.world.arm(self.node, choices) + 1) % choices) as i64 - 1;
            self.world.keys().put(self.node, port, Known::Number(position));
            position
        }))
    }

    /// Writes the key of an output.
    pub fn output(&self, port: &str, value: Option<i64>) {
        value.into_iter().for_each(|it| self.world.keys().put(self.node, port, Known::Number(it)));
    }

    /// The truth that a port's key has. Either is tried if that is not known.
    pub fn truth(&self, port: &str) -> bool {
        let known = self.world.keys().linked(self.node, port).and_then(Known::truth);
        known.unwrap_or_else(|| self.world.arm(self.node, 2) == 1)
    }
}

impl Clock for Bench<'_> {
    fn now(&self) -> Duration {
        if self.has_ticked { self.world.now() } else { self.world.time_to_compare(self.node) }
    }
}

/// The middle of one of as many shares as there are children, so a draw can pick each.
impl Rng for Bench<'_> {
    fn next_u32(&mut self) -> u32 {
        let shares = self.children.max(1);
        (((2 * self.world.arm(self.node, shares) as u64 + 1) << 31) / shares as u64) as u32
    }
}

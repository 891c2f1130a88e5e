use std::time::Duration;

use pleach_runtime::shape::NodeId;
use pleach_runtime::{Clock, Rng};

use crate::keys::Known;
use crate::stage::World;

/// The context of a [`Shipped`](super::Shipped) node in a model, for one call.
pub struct Bench<'a> {
    world: &'a dyn World,
    node: NodeId,
    children: usize,
    /// Until it ticks a child, a node reads the clock to see whether a deadline has passed. After
    /// that, it does so to set one.
    pub(super) has_ticked: bool,
}

impl<'a> Bench<'a> {
    pub(crate) fn new(world: &'a dyn World, node: NodeId, children: usize) -> Self {
        Self { world, node, children, has_ticked: false }
    }

    /// A number of retries, which may be `written` in the tree.
    pub fn retries(&self, written: Option<u32>) -> u32 {
        self.world.retries(self.node, written)
    }

    /// A duration that is computed.
    pub fn length(&self) -> Duration {
        self.world.length(self.node)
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

    /// A truth that is computed.
    pub fn truth(&self) -> bool {
        self.world.arm(self.node, 2) == 1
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

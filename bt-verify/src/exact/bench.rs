use std::time::Duration;

use pleach_runtime::shape::NodeId;
use pleach_runtime::{Clock, Rng};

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

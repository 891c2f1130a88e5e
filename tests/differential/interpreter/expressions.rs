//! The user's expressions, as a node evaluates them.

use std::time::Duration;

use super::{Context, Place};
use crate::stage::World;
use crate::trees::{Count, Time};

impl Place<'_> {
    /// The world, for an expression that only reads, once it has shown the binding that it sees.
    pub(super) fn world<'a>(&self, cx: &'a mut Context) -> &'a World {
        self.node.reads.inspect(|&binding| _ = cx.world.seeing(self.scope.read(binding, false)));
        cx.world
    }

    pub(super) fn world_mut<'a>(&self, cx: &'a mut Context) -> &'a mut World {
        self.node.reads.inspect(|&binding| _ = cx.world.seeing(self.scope.read(binding, true)));
        cx.world
    }

    pub(super) fn count(&self, count: Count, cx: &Context) -> u32 {
        match count {
            Count::Literal(count) => count,
            Count::Computed => cx.world.count(self.node.key),
            Count::Named(binding) => self.scope.read(binding, false),
        }
    }

    pub(super) fn time(&self, time: Time, cx: &Context) -> Duration {
        match time {
            Time::Millis(millis) => Duration::from_millis(millis),
            Time::Computed => cx.world.time(self.node.key),
            Time::Slack => cx.world.slack(self.node.key),
        }
    }
}

//! How a node halts or interrupts what runs below it.

use super::Lowerer;
use super::blocks::branch;
use super::site::Site;
use crate::machine::{Block, Branch, Number, Stop, Test};
use crate::tree::Row;

/// For an interruption of a branch that has not had this tick.
pub const UNTICKED: Number = Number::Literal(0);

impl Site<'_> {
    /// A stop of all that runs below the node.
    pub fn stop(&self) -> Stop {
        Stop { by: self.row, below: self.row, has_succeeded: false }
    }

    /// Halts what runs below `parent` for the sake of the branch at `chosen`, unless it holds.
    pub fn makes_way(&self, parent: Row, chosen: Row) -> Test {
        Test::MakesWay(Stop { below: parent, ..self.stop() }, chosen)
    }

    /// Whether the node began an interruption that is not over.
    pub fn is_waiting(&self) -> Test {
        Test::IsAwaited(self.lane, self.row)
    }
}

impl Lowerer<'_> {
    /// One tick of an interruption, which is true once the branch is gone.
    pub fn interrupts(&mut self, branch: Branch, stop: Stop, ticked: Number) -> Test {
        self.facts(stop.by).interrupts = true;
        Test::Interrupts(branch, stop, ticked)
    }

    /// Interrupts what runs in the node's lane, and goes on with `then` once that is gone.
    pub fn abort(&mut self, site: &Site<'_>, stop: Stop, then: impl Into<Block>) -> Block {
        branch(self.interrupts(Branch::Lane(site.lane), stop, UNTICKED), then, site.running())
    }
}

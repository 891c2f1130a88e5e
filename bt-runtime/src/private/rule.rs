//! The ticks of a `logic!` tree.

use super::lane::Lost;
use super::probe::Probe;
use crate::Status;

/// What a rule comes to.
#[derive(Clone, Copy)]
pub enum Ruling {
    True,
    False,
    /// It reached an action, which ends the tick. The action's id counts from the root of the rule.
    Acted(Status, u32),
}

impl Lost for Ruling {
    const LOST: Self = Self::False;
}

impl Ruling {
    /// For the caller of a rule, whose node with the id `offset` has called it.
    #[inline]
    pub fn acted_below(offset: u32, status: Status, action: u32) -> Self {
        Self::Acted(status, action.wrapping_add(offset).wrapping_add(1))
    }

    /// The tree's status, and the id of the action if that goes on running. `before` is the one that ran.
    #[inline]
    pub fn conclude(self, before: Option<u32>, probe: impl Probe) -> (Status, Option<u32>) {
        let (status, action) = match self {
            Self::True => (Status::Success, None),
            Self::False => (Status::Failure, None),
            Self::Acted(status, action) => (status, Some(action.wrapping_add(1))),
        };
        probe.by(0).moved(before, action);
        action.inspect(|&action| probe.acted(action, status));
        (status, action.filter(|_| status == Status::Running))
    }
}

/// An action's id, from the integer that the tree has for it.
#[inline]
pub fn widened(action: &(impl Copy + Into<u32>)) -> u32 {
    (*action).into()
}

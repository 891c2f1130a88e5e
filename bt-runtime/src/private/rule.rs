//! The ticks of a `logic!` tree.

use super::lane::Lost;
use super::probe::Probe;
use crate::Status;

/// What a rule comes to. One that reaches an action, which ends the tick, has its status, and its id
/// counted from the root of the rule.
#[derive(Clone, Copy)]
pub enum Ruling {
    True,
    False,
    Success(u32),
    Failure(u32),
    Running(u32),
}

impl Lost for Ruling {
    const LOST: Self = Self::False;
}

impl Ruling {
    #[inline]
    pub fn acted(status: Status, action: u32) -> Self {
        match status {
            Status::Success => Self::Success(action),
            Status::Failure => Self::Failure(action),
            Status::Running => Self::Running(action),
        }
    }

    /// For the caller of a rule, whose node with the id `offset` has called it.
    #[inline]
    #[must_use]
    pub fn below(mut self, offset: u32) -> Self {
        if let Self::Success(action) | Self::Failure(action) | Self::Running(action) = &mut self {
            *action = action.wrapping_add(offset).wrapping_add(1);
        }
        self
    }

    /// The tree's status, and the id of the action if that goes on running. `before` is the one that ran.
    #[inline]
    pub fn conclude(self, before: Option<u32>, probe: impl Probe) -> (Status, Option<u32>) {
        let (status, action) = match self.below(0) {
            Self::True => (Status::Success, None),
            Self::False => (Status::Failure, None),
            Self::Success(action) => (Status::Success, Some(action)),
            Self::Failure(action) => (Status::Failure, Some(action)),
            Self::Running(action) => (Status::Running, Some(action)),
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

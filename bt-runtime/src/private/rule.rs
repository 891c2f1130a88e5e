use super::lane::Lost;
use crate::Status;

/// What a rule of a `logic!` tree comes to.
#[derive(Clone, Copy)]
pub enum Ruling {
    True,
    False,
    /// It reached an action, which ends the tick.
    Acted(Status),
}

impl Lost for Ruling {
    const LOST: Self = Self::False;
}

/// An action's id, from the integer that the tree has for it.
#[inline]
pub fn widened(action: &(impl Copy + Into<u32>)) -> u32 {
    (*action).into()
}

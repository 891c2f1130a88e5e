use super::lane::NO_NODE;
use crate::End;

/// Where a lane inside a `Resumable` was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub node: u16,
    /// A holder may finish while it winds down.
    pub how: End,
}

impl Place {
    pub const NONE: Self = Self::new(NO_NODE, End::Halted);
    /// Of a lane that is yet to be entered.
    pub const PENDING: Self = Self::new(NO_NODE - 1, End::Halted);

    #[inline]
    pub const fn new(node: u16, how: End) -> Self {
        Self { node, how }
    }

    #[inline]
    pub fn is_kept(self) -> bool {
        self.node != NO_NODE
    }
}

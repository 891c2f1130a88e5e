//! Who interrupts an action that holds.

/// The action's state keeps this, so that a tree whose actions never hold has nothing to look at.
///
/// Above two flags lies the interrupter's row plus 2, or 1 for the lane's owner, or 0 for nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(pub u32);

impl Mark {
    pub const NONE: Self = Self(0);
    /// The program, a `use` or an `@` node.
    pub const OWNER: Self = Self(1 << 2);
    /// The holder was interrupted after its tick, and is yet to be wound down.
    pub const PENDING: u32 = 1;
    /// The interrupter is a parallel that has succeeded.
    pub const SUCCEEDED: u32 = 2;

    #[inline]
    pub const fn by(row: u16) -> Self {
        Self((row as u32 + 2) << 2)
    }

    #[inline]
    pub fn is_set(self) -> bool {
        self != Self::NONE
    }

    #[inline]
    pub fn is_by(self, row: u16) -> bool {
        self.0 >> 2 == Self::by(row).0 >> 2
    }

    #[inline]
    pub fn is_by_owner(self) -> bool {
        self.0 >> 2 == Self::OWNER.0 >> 2
    }

    #[inline]
    pub fn is_pending(self) -> bool {
        self.0 & Self::PENDING != 0
    }

    #[inline]
    pub fn has_succeeded(self) -> bool {
        self.0 & Self::SUCCEEDED != 0
    }

    /// The interrupter, unless that is the lane's owner.
    pub fn row(self) -> Option<u16> {
        (self.0 >> 2).checked_sub(2).map(|row| row as u16)
    }

    pub fn flags(self) -> u32 {
        self.0 & (Self::PENDING | Self::SUCCEEDED)
    }

    pub fn with_flags(self, flags: u32) -> Self {
        Self(self.0 | Self(flags).flags())
    }

    /// Whether the node at `row` lies outside the interruption, and so goes on checking.
    #[inline]
    pub fn spares(self, row: u16) -> bool {
        !self.is_set() || self.0 >> 2 > Self::by(row).0 >> 2
    }

    /// Of the holders in two lanes, the one whose interrupter lies further out.
    #[inline]
    pub fn outer(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let outer = |(first, second): (Self, Self)| {
            Self(first.0.wrapping_sub(1).min(second.0.wrapping_sub(1)).wrapping_add(1))
        };
        first.zip(second).map(outer).or(first).or(second)
    }

    /// A subtree's mark, as the tree that uses it sees it.
    #[inline]
    #[must_use]
    pub fn outside(self) -> Self {
        if self.is_by_owner() { self } else { Self::NONE }
    }
}

/// The smallest integer that has room for a tree's marks.
pub trait StoredMark: Copy + Default + Into<u32> + TryFrom<u32> {
    #[inline]
    fn get(&self) -> Mark {
        Mark((*self).into())
    }

    #[inline]
    fn if_holding(&self, holds: bool) -> Option<Mark> {
        if holds { Some(self.get()) } else { None }
    }
}

impl StoredMark for u8 {}
impl StoredMark for u16 {}
impl StoredMark for u32 {}

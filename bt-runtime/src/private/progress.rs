/// A set of the children of an `@` node. The position after the last child's is a flag.
pub trait ChildSet {
    /// How many children the node has.
    fn children(&self) -> usize;
    fn has(&self, index: usize) -> bool;
    fn put(&mut self, index: usize, present: bool);
    fn clear(&mut self);
}

/// That of a compiled tree, for `N` children in `W` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set<const N: usize, const W: usize>(pub(crate) [u8; W]);

impl<const N: usize, const W: usize> Set<N, W> {
    pub(crate) const EMPTY: Self = Self([0; W]);

    #[inline]
    pub fn lacks(self, index: usize) -> bool {
        !self.has(index)
    }
}

impl<const N: usize, const W: usize> ChildSet for Set<N, W> {
    #[inline(always)]
    fn children(&self) -> usize {
        N
    }

    #[inline(always)]
    fn clear(&mut self) {
        *self = Self::EMPTY;
    }

    #[inline(always)]
    fn has(&self, index: usize) -> bool {
        self.0.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 != 0)
    }

    #[inline(always)]
    fn put(&mut self, index: usize, present: bool) {
        if let Some(byte) = self.0.get_mut(index / 8) {
            let bit = 1 << (index % 8);
            *byte = if present { *byte | bit } else { *byte & !bit };
        }
    }
}

/// The state of one run of an `@` node with `N` children. `W` is `N / 8 + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Progress<const N: usize, const W: usize> {
    /// The children that the last tick reached. The flag says that one of them stopped. It is
    /// kept up only while a child holds, or the node leaves its wake-ups to the tree.
    pub ticked: Set<N, W>,
    /// The node's result, while a child holds it back.
    pub succeeded: Option<bool>,
}

impl<const N: usize, const W: usize> Progress<N, W> {
    pub const START: Self = Self { ticked: Set::EMPTY, succeeded: None };
}

/// A set of the children of an `@` node, in `W` bytes. The bit after the last child's is a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set<const W: usize>(pub(crate) [u8; W]);

impl<const W: usize> Set<W> {
    pub(crate) const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.0.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 != 0)
    }

    #[inline(always)]
    pub fn put(&mut self, index: usize, present: bool) {
        if let Some(byte) = self.0.get_mut(index / 8) {
            let bit = 1 << (index % 8);
            *byte = if present { *byte | bit } else { *byte & !bit };
        }
    }
}

/// The state of one run of an `@` node with `N` children. `W` is `N / 8 + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Progress<const N: usize, const W: usize> {
    /// The children that the last tick reached. The flag says that one of them stopped.
    pub ticked: Set<W>,
    /// The node's result, while a child holds it back.
    pub succeeded: Option<bool>,
}

impl<const N: usize, const W: usize> Progress<N, W> {
    pub const START: Self = Self { ticked: Set::EMPTY, succeeded: None };

    /// Whether a child went without this tick, so that an observer has not heard of it.
    #[inline]
    pub fn passed_over(&self, index: usize) -> bool {
        !self.ticked.has(index)
    }

    /// Whether the last tick did more than resume the children that still run.
    #[inline]
    pub(crate) fn is_restless(&self, idle: [bool; N]) -> bool {
        self.ticked.has(N)
            || idle == [true; N]
            || idle.into_iter().enumerate().any(|(index, idle)| idle == self.ticked.has(index))
    }
}

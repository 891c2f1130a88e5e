/// One pass over the running actions of a branch that is being stopped, as
/// [`Action::interrupt_pass`](crate::Action::interrupt_pass) is told of it.
///
/// A halt is one pass. An interruption makes two in each tick: `Release`, and then `Wind` or `Wait`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// Halts everything.
    Halt,
    /// Halts what does not hold.
    Release,
    /// Winds down what holds.
    Wind,
    /// Leaves what holds alone, since it has had its tick.
    Wait,
}

impl Pass {
    /// This pass, for a branch that has or has not been ticked in this tick.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn unless(self, ticked: bool) -> Self {
        if ticked && self == Self::Wind { Self::Wait } else { self }
    }
}

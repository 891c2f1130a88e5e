//! What locals are for.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// How many more runs a count allows. It is counted down, and tested by `> 1`.
    Attempts,
    /// The position of a loop among its items.
    Round,
    /// How many runs are done, where the count is read afresh for each.
    Rounds,
    /// How many of a parallel's children have succeeded.
    Successes,
    /// How many of a parallel's children have failed.
    Failures,
    /// The result of a parallel that waits for a holder.
    Verdict,
    /// Which children of a parallel from XML have finished, and how.
    Tally,
    /// The child that a node with memory enters next.
    Next,
    /// A child's result, to be given later.
    Result,
    /// Where a `Resumable` goes on.
    Place,
    /// When a wait, a timeout or a service's interval ends.
    Deadline,
    /// When a cooldown ends.
    ReadyAt,
    /// A duration that is used after entry.
    Length,
    /// How far a service's interval may stray.
    Jitter,
    /// When a condition asks to be looked at again.
    Wake,
    /// What a guard last saw.
    Watch,
    /// The names that a pattern binds.
    Bound,
    /// The names that an arm of a `Match` binds.
    Arm,
    /// Whether any child of a node from XML was not skipped.
    HasActed,
    /// Whether a child was entered in this tick.
    IsFresh,
    /// What a subtree keeps between runs.
    Memory,
    /// An `@` node.
    Control,
}

impl Usage {
    /// Saved trees know a local by this, so it must never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Attempts => "attempts",
            Self::Round => "round",
            Self::Rounds => "rounds",
            Self::Successes => "successes",
            Self::Failures => "failures",
            Self::Verdict => "verdict",
            Self::Tally => "tally",
            Self::Next => "next",
            Self::Result => "result",
            Self::Place => "place",
            Self::Deadline => "deadline",
            Self::ReadyAt => "ready_at",
            Self::Length => "length",
            Self::Jitter => "jitter",
            Self::Wake => "wake",
            Self::Watch => "watch",
            Self::Bound => "bound",
            Self::Arm => "arm",
            Self::HasActed => "has_acted",
            Self::IsFresh => "is_fresh",
            Self::Memory => "memory",
            Self::Control => "control",
        }
    }
}

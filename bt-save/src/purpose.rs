//! What each saved value is for.

macro_rules! purposes {
    ($($(#[$doc:meta])* $purpose:ident = $name:literal,)*) => {
        /// A saved tree knows a value by this and by its node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Purpose {
            $($(#[$doc])* $purpose,)*
        }

        impl Purpose {
            /// The names are part of the format.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$purpose => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$purpose),)*
                    _ => None,
                }
            }
        }
    };
}

purposes! {
    /// The label of an active node, by which a refusal names it once it is gone.
    Name = "name",
    State = "state",
    /// Who is interrupting a state.
    Mark = "mark",
    /// The running action of a `logic!` tree.
    Action = "acts",
    Progress = "progress",
    Holds = "holds",
    /// A running node has yet to read its new arguments. An `@` node is then not kept after this run.
    Stale = "stale",
    How = "how",
    SameClock = "same_clock",

    // Locals. The compiler's `Usage` describes each.
    Attempts = "attempts",
    Round = "round",
    Rounds = "rounds",
    Successes = "successes",
    Failures = "failures",
    /// A parallel's number of children and its thresholds. No slot holds them.
    Thresholds = "thresholds",
    Verdict = "verdict",
    Tally = "tally",
    Next = "next",
    Chosen = "chosen",
    Result = "result",
    Place = "place",
    Deadline = "deadline",
    ReadyAt = "ready_at",
    Length = "length",
    Wake = "wake",
    Watch = "watch",
    Bound = "bound",
    Arm = "arm",
    HasActed = "has_acted",
    IsFresh = "is_fresh",
    HasEvent = "has_event",
    HasFailed = "has_failed",
    Memory = "memory",
    Control = "control",

    /// The parameters of a subtree whose place is kept.
    Parked = "parked",

    /// A key of the subtree that a node from XML uses.
    Key = "key",
    /// The same, if nothing but its `SubTree` has set it.
    Constant = "constant",
    /// A key of the whole tree, whatever becomes of its root.
    OwnKey = "own key",
    /// What a node from XML keeps between runs.
    Kept = "kept",

    /// The generator and the time of a context that is not saved with the tree.
    Stamp = "stamp",
}

impl Purpose {
    /// Whether it says where a `Resumable` or a `SequenceWithMemory` goes on.
    pub fn is_place(self) -> bool {
        matches!(self, Self::Place | Self::Next)
    }
}

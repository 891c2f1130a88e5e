macro_rules! kinds {
    ($($role:ident { $($(#[$doc:meta])* $kind:ident,)* })*) => {
        /// What a [`Node`](super::Node) is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($($(#[$doc])* $kind,)*)*
        }

        impl Kind {
            /// The name of the variant, which stays the same in every release.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Self::$kind => stringify!($kind),)*)*
                }
            }

            #[doc(hidden)]
            pub fn __named(name: &str) -> Option<Self> {
                [$($(Self::$kind,)*)*].into_iter().find(|kind| kind.name() == name)
            }

            /// The part that nodes of this kind play.
            pub const fn role(self) -> Role {
                match self {
                    $($(Self::$kind)|* => Role::$role,)*
                }
            }
        }
    };
}

kinds! {
    Condition {
        /// `if`, or a word in `logic!`.
        If,
    }
    Action {
        /// `do`, or a `[Word]` in `logic!`.
        Do,
        /// `run`.
        Run,
        /// `Success`.
        Success,
        /// `Failure`.
        Failure,
        /// `Running`.
        Running,
        /// `Wait`.
        Wait,
        /// `let`, of an expression or of a `run`.
        Let,
        /// `Yield`.
        Yield,
    }
    Subtree {
        /// `use`. Its first child is the subtree's root, and any others are those that it hands over.
        Use,
        /// A rule in `logic!`, where it is used. Its one child is the rule's body.
        Rule,
        /// `Child`, which stands for a child of the `use`.
        Child,
    }
    Control {
        /// `Sequence`, or `&` in `logic!`.
        Sequence,
        /// `Fallback` or `Selector`, or `|` in `logic!`.
        Fallback,
        /// `ReactiveSequence`.
        ReactiveSequence,
        /// `ReactiveFallback`.
        ReactiveFallback,
        /// `Parallel`.
        Parallel,
        /// `Race`.
        Race,
        /// `SimpleParallel`.
        SimpleParallel,
        /// `Match`.
        Match,
        /// `Random`.
        Random,
        /// `Loop`.
        Loop,
        /// An `@` node.
        Custom,
        /// `Priority`.
        Priority,
        /// `Utility`.
        Utility,
        /// `SequenceWithMemory`.
        SequenceWithMemory,
        /// `Finally`.
        Finally,
        /// `TryCatch`, in XML.
        TryCatch,
    }
    Decorator {
        /// `Invert`, or `!` in `logic!`.
        Invert,
        /// `ForceSuccess`.
        ForceSuccess,
        /// `ForceFailure`.
        ForceFailure,
        /// `Retry`.
        Retry,
        /// `Repeat`.
        Repeat,
        /// `Forever`.
        Forever,
        /// `While`.
        While,
        /// `Timeout`.
        Timeout,
        /// `Cooldown`.
        Cooldown,
        /// `Once`.
        Once,
        /// `Service`.
        Service,
        /// `Guard`.
        Guard,
        /// `For`.
        For,
        /// `Resumable`.
        Resumable,
        /// `Forget`.
        Forget,
        /// `Delay`, in XML.
        Delay,
        /// The attributes of its child that are scripts, such as `_skipIf`, in XML.
        Scripts,
        /// `Uninterruptible`.
        Uninterruptible,
        /// `On`.
        On,
        /// `|name: Type|` before a child of a `use`.
        Inputs,
    }
}

/// A family of [`Kind`]s, such as drawings give one outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A leaf that only reads.
    Condition,
    /// Any other leaf.
    Action,
    /// Chooses among its children.
    Control,
    /// Wraps one child.
    Decorator,
    /// Stands for a tree or a rule that is written elsewhere.
    Subtree,
}

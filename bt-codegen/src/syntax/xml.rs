//! The nodes of BehaviorTree.CPP that `tree!` has no equal of.

use proc_macro2::TokenStream;

/// A tree that is handed keys beside its context.
pub struct Keyed {
    /// What its shape calls it.
    pub name: String,
    /// The type of the keys.
    pub keys: TokenStream,
}

/// What a tree from XML, or its model, has beyond its nodes.
#[derive(Clone, Default)]
pub struct Extras {
    /// Whether some node of it can be skipped.
    pub skips: bool,
    /// Takes the tree's parameters, on entry.
    pub sets_parameters: Option<Method>,
}

/// A method of the tree's keys, by its name. It gives a `Result`, whose `Err` fails the node.
#[derive(Clone)]
pub struct Method(pub String);

/// The value of a built-in node's port.
#[derive(Clone)]
pub enum Setting<T> {
    Fixed(T),
    Key(Method),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Success,
    Failure,
    Skipped,
    Running,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Plain,
    /// Ends the tick after a child that finished at once.
    Async,
    /// As `Async`, and keeps its place after a failure or a halt.
    Memory,
    Reactive,
}

/// `Used` is how the syntax holds a `use`.
pub enum Op<Used> {
    /// Succeeds if the method gives `true`.
    Test(Method),
    Action(Bound),
    Control(Bound),
    Subtree(Used, Scope),
    Sleep(Setting<u32>),

    /// `skips` says that each child can be skipped, and so the node too.
    Chain {
        onward: Verdict,
        pace: Pace,
        skips: bool,
    },
    TryCatch {
        on_halt: Setting<bool>,
        skips: bool,
    },
    /// Without `successes`, it waits for all its children.
    Parallel {
        successes: Option<Setting<i32>>,
        failures: Setting<i32>,
    },
    IfThenElse,
    WhileDoElse,
    /// The method gives the position of a child.
    Switch(Method),

    Scripted(Scripts),
    Precondition {
        condition: Method,
        otherwise: Verdict,
    },
    Counted {
        repeats: Verdict,
        count: Setting<i32>,
    },
    KeepRunningUntilFailure,
    /// The method takes the number of the round, and gives whether it has an item.
    Loop {
        next: Method,
        if_empty: Verdict,
    },
    RunOnce {
        then_skip: Setting<bool>,
    },
    Timeout(Setting<u32>),
    Delay(Setting<u32>),
}

/// A node of the user's.
pub struct Bound {
    pub node: TokenStream,
    /// The runtime's type that binds it to its attributes.
    pub ty: TokenStream,
    /// Where a leaf is kept in the first use of its tree.
    pub first_slot: usize,
}

/// The attributes of the child that are scripts.
#[derive(Default)]
pub struct Scripts {
    /// Each gives its verdict in place of the child, if it is true on entry.
    pub on_entry: Vec<(Method, Verdict)>,
    pub watched: Option<Method>,
    pub on_halted: Option<Method>,
    pub on_success: Option<Method>,
    pub on_failure: Option<Method>,
    pub post: Option<Method>,
}

/// What a `use` of a tree with the same keys has beyond a plain one.
pub struct Scope {
    /// The number of the subtree's use is this tree's plus this.
    pub first_use: usize,
    /// Sets the keys that the attributes give constants.
    pub presets: Option<Method>,
}

impl<Used> Op<Used> {
    /// Whether a child may have a state enum of its own.
    pub fn has_lanes(&self) -> bool {
        matches!(
            self,
            Self::Control(_) | Self::TryCatch { .. } | Self::Parallel { .. } | Self::WhileDoElse
        )
    }
}

//! The kinds of node, and their arguments.

#[derive(Clone)]
pub enum Kind {
    If,
    Do,
    /// A `do` that changes what conditions see, in the middle of a tick.
    Stir,
    Run(Run),
    /// A `run` whose context is this binding.
    Tend(Binding),
    Let {
        binding: Binding,
        run: Option<Run>,
    },
    /// With the value that it hands over.
    Child(usize, Option<Count>),
    Inputs(Binding),
    Subtree {
        tree: usize,
        link: Link,
        argument: Count,
    },
    /// Stands for the rule of this index. The root of a `logic!` tree is `Rule(0)`.
    Rule(usize),
    Success,
    Failure,
    Running,
    Wait(Time),
    Yield,
    Sequence,
    SequenceWithMemory,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    Parallel {
        success: Option<usize>,
        failure: Option<usize>,
    },
    Race,
    SimpleParallel,
    Match {
        binding: Option<Binding>,
        watches: bool,
        sleeps: bool,
    },
    Priority {
        /// Whether the last arm is `_`.
        otherwise: bool,
        sleeps: bool,
    },
    Utility {
        margin: Option<f32>,
        tries_next: bool,
        watches: bool,
        sleeps: bool,
    },
    Random(Weights),
    Finally,
    Loop,
    Custom(Style),
    Invert,
    ForceSuccess,
    ForceFailure,
    Retry(Count),
    Repeat(Count),
    Forever,
    While {
        watches: bool,
        sleeps: bool,
    },
    Timeout(Time),
    Cooldown(Time),
    Once,
    Service {
        every: Time,
        jitter: Option<Time>,
    },
    Guard(Guard),
    On {
        binding: Binding,
        sleeps: bool,
    },
    WhileLet(Binding),
    For(Binding),
    Resumable,
    Uninterruptible,
    Forget {
        always: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Guard {
    pub watches_self: bool,
    pub watches_lower: bool,
    pub sleeps: bool,
    pub binding: Option<Binding>,
    pub restarts: bool,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub pace: Pace,
    pub with: With,
}

#[derive(Clone, Copy)]
pub enum With {
    Nothing,
    View,
    /// A view, and what this binding is at the time of each call.
    Binding(Binding),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Binding {
    pub name: &'static str,
    pub mode: Mode,
}

impl Binding {
    pub const PARAMETER: Self = Self { name: "n", mode: Mode::Copy };
    /// What the last arm of a `Match` binds, if it binds nothing typed.
    pub const UNTYPED: Self = Self { name: "bound", mode: Mode::Copy };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Copy,
    Ref,
    RefMut,
}

#[derive(Clone)]
pub enum Weights {
    Equal,
    Literal(Vec<u32>),
    Computed,
}

/// What moves an action on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pace {
    Ticks,
    Clock,
    Changes,
}

/// How a subtree is reached.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Use,
    /// `run`, with the tree as the action.
    Run,
    Boxed,
}

/// What an `@` node does with its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// One child, and the next one the next time.
    Alternate,
    /// A sequence.
    InOrder,
    /// A race that leaves the losers for the tree to stop.
    Any,
    /// Whatever its script says: it ticks, halts, interrupts and neglects children, and holds.
    Erratic,
}

#[derive(Clone, Copy)]
pub enum Count {
    Literal(u32),
    Computed,
    Named(Binding),
}

#[derive(Clone, Copy)]
pub enum Time {
    Millis(u64),
    Computed,
    /// Computed, and never above the same node's `Computed`.
    Slack,
}

impl Kind {
    /// What it binds for its children.
    pub fn binding(&self) -> Option<Binding> {
        match *self {
            Self::Match { binding, .. } => binding.or(Some(Binding::UNTYPED)),
            Self::Guard(guard) => guard.binding,
            Self::WhileLet(binding)
            | Self::For(binding)
            | Self::On { binding, .. }
            | Self::Inputs(binding) => Some(binding),
            _ => None,
        }
    }

    pub fn run(&self) -> Option<Run> {
        match *self {
            Self::Run(run) => Some(run),
            Self::Let { run, .. } => run,
            _ => None,
        }
    }

    /// As a compiled tree's shape names it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::If => "If",
            Self::Do | Self::Stir => "Do",
            Self::Subtree { link: Link::Use, .. } => "Use",
            Self::Run(_) | Self::Tend(_) | Self::Subtree { .. } => "Run",
            Self::Let { .. } => "Let",
            Self::Child(..) => "Child",
            Self::Inputs(_) => "Inputs",
            Self::Yield => "Yield",
            Self::SequenceWithMemory => "SequenceWithMemory",
            Self::Priority { .. } => "Priority",
            Self::Utility { .. } => "Utility",
            Self::Finally => "Finally",
            Self::For(_) => "For",
            Self::Resumable => "Resumable",
            Self::Uninterruptible => "Uninterruptible",
            Self::Forget { .. } => "Forget",
            Self::Rule(_) => "Rule",
            Self::Success => "Success",
            Self::Failure => "Failure",
            Self::Running => "Running",
            Self::Wait(_) => "Wait",
            Self::Sequence => "Sequence",
            Self::Fallback => "Fallback",
            Self::ReactiveSequence => "ReactiveSequence",
            Self::ReactiveFallback => "ReactiveFallback",
            Self::Parallel { .. } => "Parallel",
            Self::Race => "Race",
            Self::SimpleParallel => "SimpleParallel",
            Self::Match { .. } => "Match",
            Self::Random(_) => "Random",
            Self::Loop => "Loop",
            Self::Custom(_) => "Custom",
            Self::Invert => "Invert",
            Self::ForceSuccess => "ForceSuccess",
            Self::ForceFailure => "ForceFailure",
            Self::Retry(_) => "Retry",
            Self::Repeat(_) => "Repeat",
            Self::Forever => "Forever",
            Self::While { .. } | Self::WhileLet(_) => "While",
            Self::Timeout(_) => "Timeout",
            Self::Cooldown(_) => "Cooldown",
            Self::Once => "Once",
            Self::Service { .. } => "Service",
            Self::Guard(_) => "Guard",
            Self::On { .. } => "On",
        }
    }
}

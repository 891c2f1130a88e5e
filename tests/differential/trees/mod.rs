//! Trees as plain data. The build script prints them, and the tests make the same ones again from
//! their seeds for the interpreter.

mod generate;
mod source;

pub use generate::WIDE_SEEDS;

/// A tree with its subtrees.
pub struct Case {
    /// Each may use those before it. The last is the root.
    pub trees: Vec<Tree>,
    /// How many nodes are written.
    pub size: usize,
    /// Whether the trees derive serde's traits.
    pub saves: bool,
    /// In a wide tree, what most nodes must answer for a tick to get far: success or failure.
    pub onward: Option<bool>,
}

/// Every tree has one parameter, `n: u32`.
pub struct Tree {
    pub root: Node,
    /// Whether its context is a `View` of the world, and not the `World` itself.
    pub borrows: bool,
    /// The bodies of the rules, if it is written in `logic!`.
    pub rules: Vec<Node>,
}

pub struct Node {
    /// Unique in the case. It picks the script that the node's expressions follow.
    pub key: usize,
    pub label: Option<&'static str>,
    pub kind: Kind,
    pub children: Vec<Node>,
}

#[derive(Clone)]
pub enum Kind {
    If,
    Do,
    /// A `do` that changes what conditions see, in the middle of a tick.
    Stir,
    Run {
        pace: Pace,
        with: bool,
    },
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
    Sequence,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    Parallel {
        success: Option<usize>,
        failure: Option<usize>,
    },
    Race,
    SimpleParallel,
    Match,
    Random {
        weights: Option<Vec<u32>>,
    },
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
    Guard {
        watches_self: bool,
        watches_lower: bool,
        sleeps: bool,
    },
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
    Parameter,
    /// What the pattern of the enclosing `Match` arm bound.
    Bound,
}

#[derive(Clone, Copy)]
pub enum Time {
    Millis(u64),
    Computed,
    /// Computed, and never above the same node's `Computed`.
    Slack,
}

//! The kinds of node, and what others need to know of each.
//!
//! Kinds that are others in disguise are already reduced: `Race` is a `Parallel`, and `Invert` is a `Map`.

use std::time::Duration;

use super::Outcome::{Failure, Success};
use super::{Hook, Results, Row};

/// Derives what all the parts of a tree have. A model is a tree that the macro has serialised.
macro_rules! plain_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $item
    )*};
}

plain_data! {
    pub enum Op {
        Condition,
        Do,
        /// A `do` that can only succeed, such as an assignment, and so needs no state.
        Statement,
        /// Succeeds if the keys say so. A script that only assigns says so unless it has a fault.
        Script { is_condition: bool },
        Constant(Outcome),
        Running,
        Yield,
        Wait(Length),
        Let(Pattern),
        /// With a pattern, `let .. = run`.
        Run { pattern: Option<Pattern>, has_with: bool, has_ports: bool },
        /// Its children are those that it hands to the subtree.
        Use(Use),
        /// Stands for the child at this position, of those that the tree is handed.
        Child(usize),
        /// A `use` whose one child is the subtree's root.
        InlinedUse { has_parameters: bool, has_presets: bool },
        /// A `Child` of such a subtree, whose one child is the node that it stands for.
        InlinedChild,
        /// Stands above a child of a `use`, and binds the values that a `Child` hands over.
        Inputs,

        /// A sequence or a fallback, which goes on to its next child after `onward`.
        Chain { onward: Outcome, pace: Pace, skips: Skips },
        Loop(Skips),
        SequenceWithMemory,
        Parallel(Thresholds),
        /// A parallel whose thresholds may be keys. Without `successes`, it waits for all its children.
        Quorum { successes: Option<Setting<i32>>, failures: Setting<i32> },
        Finally,
        /// That of XML, which fails if its clean-up does. Without a `halt_timeout`, a stop gives that one tick.
        FallibleFinally { halt_timeout: Option<Length> },
        TryCatch { on_halt: Setting<bool>, skips: Skips },
        IfThenElse,
        WhileDoElse,
        /// With `abort = self` it chooses again on every tick.
        Match { arms: Vec<Arm>, recheck: Option<Waking> },
        Switch,
        /// `otherwise` is the position of the first `_`.
        Priority { otherwise: Option<usize>, recheck: Waking },
        Utility(Utility),
        Random { weights: Vec<Count> },
        /// One that `can_skip` is asked after a success whether that stands for a skip.
        Custom { has_ports: bool, can_skip: bool },

        /// What a success and a failure of the child become.
        Map { success: Outcome, failure: Outcome },
        /// `Retry` or `Repeat`.
        Counted { repeats: Outcome, count: Count },
        /// The same in XML, where a child that had been running starts again in the same tick.
        CountedAtOnce { repeats: Outcome, count: Setting<i32> },
        Forever,
        While(Check),
        For(Pattern),
        /// `LoopInt` and its like.
        Queue { if_empty: Status },
        Guard(Check),
        On(Check),
        Precondition { otherwise: Status },
        /// The attributes of its child that are scripts, in order.
        Scripted(Vec<Hook>),
        Resumable,
        Uninterruptible,
        Forget { has_condition: bool },
        /// One that `is_strict` gives its child no tick after the deadline.
        Timeout { length: Length, is_strict: bool },
        Delay(Length),
        Cooldown(Length),
        Once { then_skip: Setting<bool> },
        Service { every: Length, jitter: Option<Length> },

        /// The root of a `logic!` tree, which calls the rule whose body is at this row on every tick.
        Logic(Row),
        Rule(Row),
        /// A method of the context that is true or false.
        Word,
        /// A method of the context whose status ends the tick.
        Decide,
    }

    /// How a node finishes.
    #[derive(Copy, Eq, Hash)]
    pub enum Outcome {
        Success,
        Failure,
    }

    /// What a tick of a node comes to.
    #[derive(Copy, Eq, Hash)]
    pub enum Status {
        Success,
        Failure,
        Running,
        Skipped,
    }

    #[derive(Copy)]
    pub enum Length {
        Literal(Duration),
        Computed,
        /// Milliseconds, from a key.
        Key,
    }

    #[derive(Copy, Eq, Hash)]
    pub enum Count {
        /// Never zero.
        Literal(u32),
        Computed,
    }

    /// A port of a built-in node from XML.
    #[derive(Copy)]
    pub enum Setting<T> {
        Fixed(T),
        Key,
    }

    #[derive(Copy)]
    pub struct Pattern {
        /// Whether it has names that the tree stores.
        pub binds: bool,
        pub is_irrefutable: bool,
    }

    #[derive(Copy)]
    pub struct Arm {
        pub binds: bool,
        /// Whether its `run` or `use` is made from names that are not stored, and so by the choice itself.
        pub builds: bool,
    }

    pub struct Utility {
        /// For each child, whether its score is a literal above 0.
        pub positives: Vec<bool>,
        pub has_margin: bool,
        /// `on_failure = next`.
        pub tries_next: bool,
        pub recheck: Option<Waking>,
    }

    #[derive(Copy, Default)]
    pub struct Use {
        /// Whether a `with` hands over a part that may have a clock of its own.
        pub has_own_clock: bool,
        /// Whether that `with` reads parameters or bindings.
        pub reads_locals: bool,
        pub has_presets: bool,
        /// Whether the subtree or a child that it is handed may have an `On` that could watch from here.
        pub watches: bool,
    }

    #[derive(Copy)]
    pub enum Pace {
        Plain,
        /// Begins at the first child on every tick.
        Reactive,
        /// As `Reactive`, and waits for a later child that holds.
        Interrupting,
        /// Ends the tick after a child that finished at once.
        Async,
        /// As `Async`, and keeps its position after a failure or a halt.
        Memory,
    }

    /// Which of a node's children can be skipped.
    #[derive(Copy)]
    pub enum Skips {
        None,
        Some,
        All,
    }

    #[derive(Copy)]
    pub struct Thresholds {
        pub successes: usize,
        /// No more than put `successes` out of reach.
        pub failures: usize,
        /// The last child does not count, and starts again when it finishes.
        pub background: bool,
    }

    /// The condition of a `Guard` or a `While`, or the event of an `On`.
    #[derive(Copy)]
    pub struct Check {
        /// That of `let PATTERN = ..`. A `While` that has one does not watch.
        pub pattern: Option<Pattern>,
        /// `on_change = restart`.
        pub restarts: bool,
        /// Watches while its own child runs.
        pub own: bool,
        /// Watches while a later sibling runs. For an `On`, that may be a sibling of its `use` or `Child`.
        pub lower: bool,
        pub waking: Waking,
    }

    /// When a node that looks at the context on every tick needs one.
    #[derive(Copy)]
    pub enum Waking {
        Poll,
        /// By a `wake =` that does not name the context.
        Constant,
        /// By one that does.
        Contextual,
    }
}

/// What the checks, saving and proofs know of a kind of node beyond its machine.
pub struct Facts {
    pub order: Order,
    pub results: Results,
}

/// How a node takes its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// It has at most one.
    Single,
    /// One after another, for as long as they give this result.
    InTurn(Outcome),
    /// The same, from the first on every tick.
    Reactive(Outcome),
    /// One of them, by its choice.
    Choice,
    /// Several at once, each in a lane of its own.
    SideBySide,
    /// One at a time, and each may have a lane of its own. A later one follows on an earlier one's result.
    Phases,
    /// Code from elsewhere decides, and knows them by position.
    Lent,
}

impl Op {
    /// Stands in for a node that was reported.
    pub const FAULTY: Self = Self::Constant(Failure);

    pub const fn chain(onward: Outcome) -> Self {
        Self::Chain { onward, pace: Pace::Plain, skips: Skips::None }
    }

    pub const fn reactive(onward: Outcome) -> Self {
        Self::Chain { onward, pace: Pace::Reactive, skips: Skips::None }
    }

    /// `children` has the results of those that can be reached.
    pub fn facts(&self, children: &[Results]) -> Facts {
        let any = Results::of_any(children);
        let in_turn = |onward| any.set(onward, children.last().is_none_or(|last| last.has(onward)));
        let (order, results) = match *self {
            Self::Condition | Self::Do | Self::Script { .. } | Self::Let(_) => {
                (Order::Single, Results::ANY)
            }
            Self::Run { .. } | Self::Child(_) | Self::Word => (Order::Single, Results::ANY),
            Self::Logic(_) | Self::Rule(_) => (Order::Single, Results::ANY),
            Self::Constant(outcome) => (Order::Single, Results::only(outcome)),
            Self::Running | Self::Decide | Self::Forever => (Order::Single, Results::NONE),
            Self::Yield | Self::Statement => (Order::Single, Results::only(Success)),
            Self::Wait(length) => {
                (Order::Single, Results::only(Success).with_if(Failure, length == Length::Key))
            }
            Self::Use(_) | Self::Custom { .. } => (Order::Lent, Results::ANY),

            Self::Chain { onward, pace: Pace::Reactive | Pace::Interrupting, .. } => {
                (Order::Reactive(onward), in_turn(onward))
            }
            Self::Chain { onward, .. } => (Order::InTurn(onward), in_turn(onward)),
            Self::SequenceWithMemory => (Order::InTurn(Success), in_turn(Success)),
            Self::Loop(_) => (Order::InTurn(Success), any.set(Success, false)),
            Self::Parallel(thresholds) => (Order::SideBySide, thresholds.results(children)),
            Self::Quorum { .. } => (Order::SideBySide, Results::ANY),
            Self::Finally => match children {
                [main, cleanup] if cleanup.finishes() => (Order::Phases, *main),
                _ => (Order::Phases, Results::NONE),
            },
            Self::FallibleFinally { .. } => (Order::Phases, Results::ANY),
            Self::TryCatch { .. } | Self::IfThenElse | Self::WhileDoElse => {
                (Order::Phases, Results::ANY)
            }
            Self::Match { .. } => (Order::Choice, any),
            Self::Switch | Self::Utility(_) => (Order::Choice, any.with(Failure)),
            Self::Priority { otherwise, .. } => {
                (Order::Choice, any.with_if(Failure, otherwise.is_none()))
            }
            Self::Random { ref weights } => (
                Order::Choice,
                any.with_if(Failure, weights.iter().all(|it| *it == Count::Computed)),
            ),

            Self::Map { success, failure } => {
                let mapped = Results::NONE.with_if(success, any.has(Success));
                (Order::Single, mapped.with_if(failure, any.has(Failure)))
            }
            // A count of 0 gives this result without the child.
            Self::Counted { repeats, count } => {
                (Order::Single, any.with_if(repeats, count == Count::Computed))
            }
            Self::While(_) | Self::For(_) => (Order::Single, any.with(Success)),
            Self::Guard(_)
            | Self::On(_)
            | Self::Timeout { .. }
            | Self::Delay(_)
            | Self::Cooldown(_) => (Order::Single, any.with(Failure)),
            Self::Resumable | Self::Forget { .. } | Self::Service { .. } => (Order::Single, any),
            Self::Uninterruptible => (Order::Phases, any),
            Self::InlinedChild | Self::Inputs => (Order::Single, any),
            Self::InlinedUse { has_presets, .. } => {
                (Order::Single, any.with_if(Failure, has_presets))
            }
            Self::Once { then_skip } => {
                (Order::Single, any.with_if(Failure, then_skip == Setting::Key))
            }
            Self::CountedAtOnce { .. } | Self::Queue { .. } => (Order::Single, Results::ANY),
            Self::Precondition { .. } | Self::Scripted(_) => (Order::Single, Results::ANY),
        };
        Facts { order, results }
    }

    pub fn order(&self) -> Order {
        self.facts(&[]).order
    }

    pub fn check(&self) -> Option<&Check> {
        match self {
            Self::Guard(check) | Self::While(check) | Self::On(check) => Some(check),
            _ => None,
        }
    }

    /// Whether it may itself interrupt its later siblings in a `Fallback`.
    pub fn may_watch(&self) -> bool {
        self.may_listen() || self.check().is_some_and(|check| check.lower)
    }

    /// Whether it is an `On` that watches, or may stand for one.
    pub fn may_listen(&self) -> bool {
        match self {
            Self::Use(used) => used.watches,
            Self::Child(_) => true,
            Self::On(check) => check.lower,
            _ => false,
        }
    }

    /// Whether an `On` among its children watches on its behalf.
    pub fn passes_looks_on(&self) -> bool {
        self.is_fallback()
            || matches!(self, Self::InlinedChild | Self::InlinedUse { has_parameters: false, .. })
    }

    /// Whether it is a `Fallback` in which children can watch.
    pub fn is_fallback(&self) -> bool {
        matches!(self, Self::Chain { onward: Failure, pace: Pace::Plain, .. })
    }

    /// Whether a child may have a state enum of its own.
    pub fn has_lanes(&self) -> bool {
        self.order().has_lanes() && *self != Self::IfThenElse
    }

    /// The body of the rule that it calls.
    pub fn rule(&self) -> Option<Row> {
        if let Self::Logic(body) | Self::Rule(body) = *self { Some(body) } else { None }
    }

    /// Whether it is a `let`, whose bindings are for its later siblings.
    pub fn is_let(&self) -> bool {
        matches!(self, Self::Let(_) | Self::Run { pattern: Some(_), .. })
    }
}

impl Order {
    /// Whether its children may run in lanes.
    pub fn has_lanes(self) -> bool {
        matches!(self, Self::SideBySide | Self::Phases | Self::Lent)
    }
}

impl Outcome {
    pub const BOTH: [Self; 2] = [Success, Failure];

    pub fn opposite(self) -> Self {
        if self == Success { Failure } else { Success }
    }
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Success, Self::Failure, Self::Running, Self::Skipped];
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        if outcome == Success { Self::Success } else { Self::Failure }
    }
}

impl Thresholds {
    /// The children that count, and the background if there is one.
    pub fn split<T>(self, children: &[T]) -> (&[T], &[T]) {
        children.split_at(children.len().saturating_sub(self.background.into()))
    }

    fn results(self, children: &[Results]) -> Results {
        let able = |outcome| self.split(children).0.iter().filter(|it| it.has(outcome)).count();
        let results = Results::NONE.set(Success, able(Success) >= self.successes);
        results.set(Failure, able(Failure) >= self.failures)
    }
}

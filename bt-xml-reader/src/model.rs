//! Trees as the files mean them, whichever format they are written in.

use super::literal::Literal;
use super::operation::{Operation, Setting};
use super::script::Script;
use super::source::Place;

pub struct Tree {
    pub id: String,
    pub root: Node,
    pub place: Place,
}

pub struct Node {
    /// What the file calls its kind, or its subtree.
    pub id: String,
    pub name: Option<String>,
    /// Its ports and its scripts, for drawings.
    pub arguments: String,
    pub scripts: String,
    pub kind: Kind,
    /// Whether it is a `<SubTree>` of the files, in whose place the user has put something else.
    pub replaces_tree: bool,
    pub children: Vec<Node>,
    /// In the order of `Hook`.
    pub hooks: Vec<(Hook, Operation)>,
    pub place: Place,
}

/// The scripts that any node can have, in the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    FailureIf,
    SuccessIf,
    SkipIf,
    While,
    OnlyIf,
    OnStart,
    OnHalted,
    OnSuccess,
    OnFailure,
    Post,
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

pub enum Kind {
    /// A sequence or a fallback, which goes on to its next child after `goes_on`.
    Chain {
        goes_on: Verdict,
        pace: Pace,
    },
    Parallel {
        successes: Setting<i32>,
        failures: Setting<i32>,
    },
    ParallelAll {
        failures: Setting<i32>,
    },
    IfThenElse,
    WhileDoElse,
    TryCatch {
        on_halt: Setting<bool>,
    },
    /// Runs its second child after its first, however that ends. Fails if either does.
    Finally {
        /// In milliseconds.
        halt_timeout: Setting<u32>,
    },
    /// Also `BlackboardCheckInt` and its like, whose second child stands for a mismatch.
    Switch(Operation),

    /// What a success and a failure of the child become.
    Map {
        success: Verdict,
        failure: Verdict,
    },
    /// `Repeat` or `RetryUntilSuccessful`.
    Counted {
        repeats: Verdict,
        count: Setting<i32>,
    },
    KeepRunningUntilFailure,
    RunOnce {
        then_skip: Setting<bool>,
    },
    Timeout(Setting<u32>),
    Delay(Setting<u32>),
    /// Also `SkipUnlessUpdated` and `WaitValueUpdate`.
    Precondition {
        condition: Operation,
        otherwise: Verdict,
    },
    Loop {
        next: Operation,
        if_empty: Verdict,
    },
    Subtree(Subtree),

    Always(Verdict),
    /// Succeeds if the reply is `true`.
    Test(Operation),
    Sleep(Setting<u32>),

    /// An `Action` or a `Control` of the user's.
    Own(Vec<Given>),
    /// Stands in for a node that was reported.
    Faulty,
}

pub struct Subtree {
    /// An index of the project's trees, once they are linked.
    pub tree: usize,
    /// In the order of their names.
    pub ports: Vec<Given>,
    pub sharing: Sharing,
    /// A `Preset`, which runs in the subtree's scope.
    pub preset: Operation,
}

/// Which keys a subtree has in common with its user, besides those that are remapped by name.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    None,
    /// `_autoremap`: all that do not begin with `_`.
    Public,
    /// `__shared_blackboard`.
    All,
}

/// A port with what the file gives it.
#[derive(Clone)]
pub struct Given {
    pub port: String,
    pub argument: Argument,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Literal(String),
    /// With its `@`, if it has one.
    Key(String),
}

#[derive(Clone)]
pub struct KeyName {
    pub name: String,
    pub place: Place,
}

/// Whether pleach added the key, for nodes to tell each other something. No other begins with a space.
pub fn is_internal_key(name: &str) -> bool {
    name.starts_with(' ')
}

impl Hook {
    pub const ALL: [(Self, &'static str); 10] = [
        (Self::FailureIf, "_failureIf"),
        (Self::SuccessIf, "_successIf"),
        (Self::SkipIf, "_skipIf"),
        (Self::While, "_while"),
        (Self::OnlyIf, "_onlyIf"),
        (Self::OnStart, "_onStart"),
        (Self::OnHalted, "_onHalted"),
        (Self::OnSuccess, "_onSuccess"),
        (Self::OnFailure, "_onFailure"),
        (Self::Post, "_post"),
    ];

    pub fn is_condition(self) -> bool {
        self <= Self::OnlyIf
    }

    /// For one that runs on entry, the reply with which the node goes on.
    pub fn lets_pass(self) -> Option<bool> {
        match self {
            Self::FailureIf | Self::SuccessIf | Self::SkipIf => Some(false),
            Self::While | Self::OnlyIf | Self::OnStart => Some(true),
            Self::OnHalted | Self::OnSuccess | Self::OnFailure | Self::Post => None,
        }
    }
}

impl Given {
    pub fn new(port: &str, text: &str, place: Place) -> Self {
        let braced = text.trim().strip_prefix('{');
        let key = braced.and_then(|rest| rest.strip_suffix('}')).map(str::trim);
        let argument = match key.or((text == "=").then_some(text)) {
            Some("=") => Argument::Key(port.to_owned()),
            Some(key) if !matches!(key, "" | "@") => Argument::Key(key.to_owned()),
            _ => Argument::Literal(text.to_owned()),
        };
        Self { port: port.to_owned(), argument, place }
    }

    /// Whether pleach added it. No attribute has a space in its name.
    pub fn is_internal(&self) -> bool {
        self.port.contains(' ')
    }

    pub fn key(&self) -> Option<&str> {
        match &self.argument {
            Argument::Key(key) => Some(key),
            Argument::Literal(_) => None,
        }
    }

    /// Whether it is a literal in digits.
    pub fn is_number(&self) -> bool {
        self.literal()
            .is_some_and(|it| Literal::of(it).is_number() && !it.starts_with(char::is_alphabetic))
    }

    pub fn literal(&self) -> Option<&str> {
        match &self.argument {
            Argument::Literal(text) => Some(text),
            Argument::Key(_) => None,
        }
    }
}

impl Node {
    /// This node and all below it in its own tree, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children.iter_mut().for_each(|child| child.visit_mut(visit));
    }

    /// What it does with the keys of its own tree.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        let own = match &self.kind {
            Kind::Switch(it)
            | Kind::Precondition { condition: it, .. }
            | Kind::Loop { next: it, .. }
            | Kind::Test(it) => [Some(it), None],
            Kind::Parallel { successes, failures } => [successes.operation(), failures.operation()],
            Kind::ParallelAll { failures: it } | Kind::Counted { count: it, .. } => {
                [it.operation(), None]
            }
            Kind::TryCatch { on_halt: it } | Kind::RunOnce { then_skip: it } => {
                [it.operation(), None]
            }
            Kind::Timeout(it)
            | Kind::Delay(it)
            | Kind::Sleep(it)
            | Kind::Finally { halt_timeout: it } => [it.operation(), None],
            Kind::Chain { .. }
            | Kind::IfThenElse
            | Kind::WhileDoElse
            | Kind::Map { .. }
            | Kind::KeepRunningUntilFailure
            | Kind::Subtree(_)
            | Kind::Always(_)
            | Kind::Own(_)
            | Kind::Faulty => [None, None],
        };
        self.hooks.iter().map(|(_, script)| script).chain(own.into_iter().flatten())
    }

    /// Each script, and whether it is asked for its truth.
    pub fn scripts(&self) -> impl Iterator<Item = (&Script, bool)> {
        self.operations().filter_map(Operation::script)
    }

    pub fn scripts_mut(&mut self) -> impl Iterator<Item = &mut Script> {
        let own = match &mut self.kind {
            Kind::Test(it) | Kind::Precondition { condition: it, .. } => Some(it),
            _ => None,
        };
        self.hooks.iter_mut().map(|(_, script)| script).chain(own).filter_map(Operation::script_mut)
    }

    /// What the file gives the ports of a node of the user's.
    pub fn ports(&self) -> &[Given] {
        if let Kind::Own(ports) = &self.kind { ports } else { &[] }
    }

    pub fn subtree(&self) -> Option<&Subtree> {
        match &self.kind {
            Kind::Subtree(subtree) => Some(subtree),
            _ => None,
        }
    }
}

impl Subtree {
    /// The keys to which it gives constants, each with its text.
    pub fn constants(&self) -> impl Iterator<Item = (&str, &str)> {
        self.ports.iter().filter_map(|given| match &given.argument {
            Argument::Literal(text) => Some((&*given.port, &**text)),
            Argument::Key(_) => None,
        })
    }
}

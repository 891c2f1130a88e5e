//! Trees as the files mean them, whichever format they are written in.

use super::literal::Plain;
use super::script::Script;
use super::source::Place;
pub use crate::syntax::xml::{Pace, Verdict};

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
    pub children: Vec<Node>,
    /// In the order of `Hook`.
    pub hooks: Vec<(Hook, Script)>,
    pub place: Place,
}

/// The scripts that any node can have, in the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    FailureIf,
    SuccessIf,
    SkipIf,
    While,
    OnHalted,
    OnSuccess,
    OnFailure,
    Post,
}

pub enum Kind {
    /// A sequence or a fallback, which goes on to its next child after `goes_on`.
    Chain {
        goes_on: Verdict,
        pace: Pace,
    },
    Parallel {
        successes: Given,
        failures: Given,
    },
    ParallelAll {
        failures: Given,
    },
    IfThenElse,
    WhileDoElse,
    TryCatch {
        on_halt: Given,
    },
    Switch {
        variable: Given,
        cases: Vec<Given>,
    },

    /// What a success and a failure of the child become.
    Map {
        success: Verdict,
        failure: Verdict,
    },
    /// `Repeat` or `RetryUntilSuccessful`.
    Counted {
        repeats: Verdict,
        count: Given,
    },
    KeepRunningUntilFailure,
    RunOnce {
        then_skip: Given,
    },
    Timeout(Given),
    Delay(Given),
    Precondition {
        condition: Script,
        otherwise: Verdict,
    },
    Loop {
        item: Plain,
        queue: Given,
        value: Option<KeyName>,
        if_empty: Verdict,
    },
    /// `SkipUnlessUpdated` or `WaitValueUpdate`.
    UnlessUpdated {
        entry: KeyName,
        otherwise: Verdict,
    },
    Subtree(Subtree),

    Always(Verdict),
    Script(Script),
    ScriptCondition(Script),
    Set {
        key: KeyName,
        value: Given,
    },
    Unset(KeyName),
    Sleep(Given),
    WasUpdated(KeyName),

    /// An `Action` or a `Control` of the user's.
    Own(Vec<Given>),
    /// Stands in for a node that was reported.
    Faulty,
}

pub struct Subtree {
    /// An index of the project's trees, once they are linked.
    pub tree: usize,
    pub ports: Vec<Given>,
    pub sharing: Sharing,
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

pub struct KeyName {
    pub name: String,
    pub place: Place,
}

impl Hook {
    pub const ALL: [(Self, &'static str); 8] = [
        (Self::FailureIf, "_failureIf"),
        (Self::SuccessIf, "_successIf"),
        (Self::SkipIf, "_skipIf"),
        (Self::While, "_while"),
        (Self::OnHalted, "_onHalted"),
        (Self::OnSuccess, "_onSuccess"),
        (Self::OnFailure, "_onFailure"),
        (Self::Post, "_post"),
    ];

    pub fn is_condition(self) -> bool {
        self <= Self::While
    }
}

impl Given {
    pub fn new(port: &str, text: &str, place: Place) -> Self {
        // Format 3 also wrote `${key}`.
        let trimmed = text.trim();
        let braced = trimmed.strip_prefix('$').unwrap_or(trimmed).strip_prefix('{');
        let key = braced.and_then(|rest| rest.strip_suffix('}')).map(str::trim);
        let argument = match key {
            Some("=") => Argument::Key(port.to_owned()),
            Some(key) if !matches!(key, "" | "@") => Argument::Key(key.to_owned()),
            _ => Argument::Literal(text.to_owned()),
        };
        Self { port: port.to_owned(), argument, place }
    }

    pub fn key(&self) -> Option<&str> {
        match &self.argument {
            Argument::Key(key) => Some(key),
            Argument::Literal(_) => None,
        }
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

    /// Each script, and whether it is asked for its truth.
    pub fn scripts(&self) -> impl Iterator<Item = (&Script, bool)> {
        let own = match &self.kind {
            Kind::Script(script) => Some((script, false)),
            Kind::ScriptCondition(script) | Kind::Precondition { condition: script, .. } => {
                Some((script, true))
            }
            _ => None,
        };
        self.hooks.iter().map(|(hook, script)| (script, hook.is_condition())).chain(own)
    }

    pub fn scripts_mut(&mut self) -> impl Iterator<Item = &mut Script> {
        let own = match &mut self.kind {
            Kind::Script(script)
            | Kind::ScriptCondition(script)
            | Kind::Precondition { condition: script, .. } => Some(script),
            _ => None,
        };
        self.hooks.iter_mut().map(|(_, script)| script).chain(own)
    }

    pub fn subtree(&self) -> Option<&Subtree> {
        match &self.kind {
            Kind::Subtree(subtree) => Some(subtree),
            _ => None,
        }
    }
}

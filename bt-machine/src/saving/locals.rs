//! What a node keeps beside its state.

use std::ops::Range;
use std::time::Duration;

use super::Survey;
use crate::machine::{self, Lifetime, Usage, Variable, VariableId};
use crate::tree::{Count, Length, Op, Row, Setting};

#[derive(Hash)]
pub struct Local {
    /// A parallel's thresholds, and the memory of a subtree that is inlined, have none.
    pub variable: Option<VariableId>,
    pub purpose: &'static str,
    pub scope: Range<Row>,
    pub keeper: Keeper,
    pub most: Option<u32>,
    pub literal: Option<Duration>,
}

#[derive(Clone, Copy, Hash)]
pub enum Keeper {
    Nobody,
    Node(Row),
    User,
}

impl Survey<'_> {
    pub fn locals(&self, row: Row) -> impl Iterator<Item = Local> {
        let variables = &self.variables[usize::from(row)];
        let other = match self.tree.op(row) {
            Op::Parallel(_) => {
                // Thresholds live as long as their parallel's verdict.
                let mut own = variables.iter().map(|&id| &self.machine.variables[id]);
                Some(match own.find(|it| it.usage == Usage::Verdict) {
                    Some(verdict) => self.local("thresholds", &verdict.scope, verdict.lifetime),
                    None => self.local("thresholds", &self.tree.rows(row), Lifetime::Run),
                })
            }
            Op::InlinedUse { .. } => {
                let purpose = Usage::Memory(None).purpose();
                Some(self.local(purpose, &self.tree.rows(row), Lifetime::Memory(row)))
            }
            _ => None,
        };
        variables.iter().map(|&id| self.variable(id)).chain(other)
    }

    fn variable(&self, id: VariableId) -> Local {
        let Variable { usage, ref scope, lifetime } = self.machine.variables[id];
        let op = self.tree.op(scope.start);
        let most = match (usage, op) {
            (Usage::Attempts(Count::Literal(most)), _) => Some(most),
            (_, Op::CountedAtOnce { count: Setting::Fixed(most @ 1..), .. }) => {
                Some(most.unsigned_abs())
            }
            _ => None,
        };
        let literal = match (usage, op) {
            (Usage::Length, &Op::Cooldown(Length::Literal(length))) => Some(length),
            _ => None,
        };
        Local { variable: Some(id), most, literal, ..self.local(usage.purpose(), scope, lifetime) }
    }

    fn local(&self, purpose: &'static str, scope: &Range<Row>, lifetime: Lifetime) -> Local {
        let keeper = match lifetime {
            Lifetime::Run => Keeper::Nobody,
            Lifetime::Progress(machine::Keeper::User) => Keeper::User,
            Lifetime::Progress(machine::Keeper::Resumable(row)) | Lifetime::Memory(row) => {
                Keeper::Node(row)
            }
            Lifetime::Progress(machine::Keeper::Subtree(child)) => {
                Keeper::Node(self.machine.node(child).parent)
            }
        };
        Local { variable: None, purpose, scope: scope.clone(), keeper, most: None, literal: None }
    }
}

impl Variable {
    /// Whether it says where a `Resumable` or a `SequenceWithMemory` goes on.
    pub fn is_place(&self) -> bool {
        matches!(self.usage, Usage::Next(_))
            || matches!(self.lifetime, Lifetime::Progress(machine::Keeper::Resumable(_)))
    }
}

impl Usage {
    /// What a saved tree knows such a variable by, beside its node.
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Attempts(_) => "attempts",
            Self::Round => "round",
            Self::Rounds(_) => "rounds",
            Self::Successes(_) => "successes",
            Self::Failures(_) => "failures",
            Self::Verdict => "verdict",
            Self::Tally(_) => "tally",
            Self::Next(_) => "next",
            Self::Chosen(_) => "chosen",
            Self::Result => "result",
            Self::Place => "place",
            Self::Deadline => "deadline",
            Self::ReadyAt => "ready_at",
            Self::Length => "length",
            Self::Wake => "wake",
            Self::Watch => "watch",
            Self::Bound => "bound",
            Self::Arm => "arm",
            Self::Parameters => "parameters",
            Self::HasActed => "has_acted",
            Self::IsFresh => "is_fresh",
            Self::IsStale => "stale",
            Self::HasEvent => "has_event",
            Self::HasFailed => "has_failed",
            Self::Memory(_) => "memory",
            Self::Control => "control",
        }
    }
}

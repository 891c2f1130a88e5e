//! All that saving knows of what a node means.

use super::Survey;
use crate::machine::Content;
use crate::tree::{self, Op, Pace, Row};

/// A plain node has the default.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Facts {
    pub order: Order,
    pub positions: Positions,
    pub delegates: bool,
    pub interrupts: bool,
    pub is_place: bool,
    pub remembers_child: bool,
    pub decides: bool,
    /// A parallel's thresholds for success and for failure, and how many of its children count.
    pub thresholds: Option<[usize; 3]>,
    pub watches: Option<[bool; 2]>,
}

#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub enum Order {
    #[default]
    Sequential,
    Parallel,
    Unordered,
}

#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub enum Positions {
    #[default]
    Free,
    Running,
    All,
}

impl Survey<'_> {
    pub fn facts(&self, row: Row) -> Facts {
        use tree::Order::{Choice, InTurn, Lent, Phases, Reactive, SideBySide, Single};

        let (op, node) = (self.tree.op(row), self.machine.node(row));
        let is_inlined = matches!(op, Op::InlinedUse { .. });
        let order = if is_inlined { Lent } else { op.order() };
        let thresholds = if let Op::Parallel(thresholds) = op { Some(thresholds) } else { None };
        let has_background = thresholds.is_some_and(|it| it.background);
        let watches = op.check().map(|it| [it.own, it.lower]);
        Facts {
            order: match order {
                Single | InTurn(_) | Reactive(_) | Phases => Order::Sequential,
                SideBySide if !has_background => Order::Parallel,
                SideBySide | Choice | Lent => Order::Unordered,
            },
            positions: match self.contents[usize::from(row)] {
                _ if is_inlined => Positions::All,
                Some(Content::Control { .. } | Content::Subtree(_)) => Positions::All,
                Some(Content::Holder { lanes, .. }) if lanes.len() == 1 => Positions::Running,
                _ if has_background => Positions::Running,
                _ => Positions::Free,
            },
            delegates: order == Lent,
            interrupts: node.interrupts,
            is_place: node.is_place,
            remembers_child: matches!(
                op,
                Op::SequenceWithMemory | Op::Chain { pace: Pace::Memory, .. }
            ),
            decides: *op == Op::Decide,
            thresholds: thresholds.map(|it| {
                let counted = it.split(&Vec::from_iter(self.tree.children(row))).0.len();
                [it.successes, it.failures, counted]
            }),
            watches: watches
                .or((node.interrupts && self.tree.may_watch(row)).then_some([false, true])),
        }
    }
}

//! Lanes and their states, with what those do outside a tick.

use std::ops::Range;

use super::ReadyAt;
use super::ids::{FunctionId, LaneId, StateId, States, VariableId};
use super::step::Step;
use super::test::Test;
use super::variable::{Bindings, Keeper, Place, StoredWake, Timer, Watch};
use crate::tree::{Expr, Row};

/// A part of the tree in which one leaf runs at a time. The root has one, and so has each child of a
/// node whose children run side by side.
pub struct Lane {
    pub root: Row,
    /// The state that it is part of. The root's lane has none.
    pub parent: Option<StateId>,
    /// The first is `Idle`.
    pub states: Vec<State>,
    /// Enters it if it is idle, and else resumes it.
    pub tick: FunctionId,
    pub enter: FunctionId,
    pub resume: FunctionId,
    /// Goes back to its place, if a keeper outside it can have kept one.
    pub restore: Option<FunctionId>,
    /// Inner nodes first.
    pub hooks: Vec<Hook>,
    pub needs: Vec<Need>,
    /// For a lane that is lent to an `@` node or a subtree: what clears its memory, and whether it
    /// could start now.
    pub forget: Vec<Step>,
    pub is_ready: Test,
    pub ready_at: ReadyAt,
    /// That of its outermost node.
    pub listener: Option<Listener>,
}

/// How an `On` watches from behind a `use`, a `Child` or an inner `Fallback`, while that is idle.
#[derive(Clone, Debug, PartialEq)]
pub struct Listener {
    /// Takes an event unless it has one, and keeps that for its next entry. It needs no lane's state.
    pub has_event: Test,
    pub needs: Vec<Wake>,
}

/// Where a tick can stop.
pub struct State {
    pub node: Row,
    /// What tells it from that node's other states. Saved trees hold it.
    pub phase: &'static str,
    pub content: Content,
}

/// What a state stores.
///
/// A pass of a stop says how the state's node ends, or that it holds. One that holds is *marked*
/// with its interrupter. One that ends leaves its lane idle, and the lane's hooks are run.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Idle,
    /// Nothing. It needs every tick if it `polls`.
    Pause {
        polls: bool,
    },
    /// Stands for a node to whose place its keeper has come back, until the tick reaches it.
    Suspended(Keeper),
    Action(Action),
    Subtree(Subtree),
    /// An `@` node, which lies in `memory` between runs.
    Control {
        memory: VariableId,
        lanes: Vec<LaneId>,
        has_ports: bool,
    },
    /// The lane that the tree is handed at this position.
    Child {
        position: usize,
        keeper: Option<Keeper>,
    },
    /// It holds while any of them does, and is stopped once all are.
    Lanes(Vec<LaneId>),
    /// A node that always holds, and takes each pass in a function of its own.
    Holder {
        lanes: Vec<LaneId>,
        stop: FunctionId,
    },
    /// The id of the running action of a `logic!` tree, whose rules have this many nodes.
    Rules {
        len: u32,
    },
    /// A loaded node whose action was not saved. If that was winding down, its interrupter still
    /// waits, and finds it gone.
    Afresh,
    /// A loaded lane that is yet to be entered, so that nobody is told of a stop.
    Pending(Option<(Place, Keeper)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub has_ports: bool,
    /// For `let .. = run`.
    pub product: Option<Product>,
    /// The keeper for which this state is its own suspended one. Polling it then starts a new action,
    /// or gives the result that the last one came to.
    pub suspends_for: Option<Keeper>,
}

/// What an action hands over when it succeeds. The leaf fails unless that matches its pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Product {
    pub bindings: Option<Bindings>,
    /// A holder that succeeds as it winds down hands it over only if its place is kept.
    pub keeper: Option<Keeper>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subtree {
    /// It lies here between runs, with its place if that is kept.
    pub memory: VariableId,
    pub keeper: Option<Keeper>,
    /// The children that it is handed.
    pub lanes: Vec<LaneId>,
    /// Whether a node of this tree can interrupt it. Otherwise the subtree's own mark says enough.
    pub is_marked: bool,
}

/// What a node does when a stop has ended one of `rows`.
pub struct Hook {
    pub rows: Range<Row>,
    pub condition: Test,
    pub steps: Vec<Step>,
}

/// When a node needs a tick while its lane is in one of `states`, unless it is being interrupted.
pub struct Need {
    pub states: States,
    pub node: Row,
    pub wake: Wake,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wake {
    Poll,
    PollIf(Test),
    At(Timer),
    Computed(Expr),
    Stored(StoredWake),
    /// What a guard needs, by what it last saw.
    Watch(Watch, ReadyAt),
    /// What the listener needs that is in the idle subtree with this memory.
    Subtree(VariableId),
    /// The same for the lane that the tree is handed at this position.
    Child(usize),
}

impl Content {
    /// The lanes that are part of the state.
    pub fn lanes(&self) -> &[LaneId] {
        match self {
            Self::Subtree(Subtree { lanes, .. })
            | Self::Control { lanes, .. }
            | Self::Holder { lanes, .. }
            | Self::Lanes(lanes) => lanes,
            Self::Idle | Self::Pause { .. } | Self::Suspended(_) | Self::Action(_) => &[],
            Self::Child { .. } | Self::Rules { .. } | Self::Afresh | Self::Pending(_) => &[],
        }
    }

    /// Whether the state has room for a mark.
    pub fn is_marked(&self) -> bool {
        match self {
            Self::Action(_) | Self::Control { .. } | Self::Child { .. } => true,
            Self::Holder { .. } | Self::Afresh => true,
            Self::Subtree(subtree) => subtree.is_marked,
            Self::Idle | Self::Pause { .. } | Self::Suspended(_) | Self::Lanes(_) => false,
            Self::Rules { .. } | Self::Pending(_) => false,
        }
    }
}

impl Lane {
    /// Whether it never runs for longer than a tick.
    pub fn is_stateless(&self) -> bool {
        self.states.len() == 1
    }
}

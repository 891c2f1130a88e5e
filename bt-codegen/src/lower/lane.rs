//! What nodes say about a lane while they are lowered: its states, and what holds for them.

use std::ops::Range;

use crate::plan::{
    Block, EnumId, Field, FunctionId, LocalId, Row, Step, StoredId, Type, Value, VariantId,
    Variants, variable,
};

/// The functions of a lane. Those that nothing calls are not printed.
#[derive(Clone)]
pub struct Lane {
    pub id: EnumId,
    pub root: Row,
    /// Its name among the fields of its parent's state.
    pub field: String,
    /// Enters it if it is idle, and else resumes it.
    pub tick: FunctionId,
    pub enter: FunctionId,
    pub resume: FunctionId,
    /// Makes one pass of a `Stop`.
    pub stop: FunctionId,
    /// Makes all the passes that one tick of an interruption has.
    pub interrupt: FunctionId,
    /// Gives a `Wake`.
    pub needs: FunctionId,
    /// Goes back to the place that a `Resumable` kept.
    pub restore: FunctionId,
}

pub struct Draft {
    pub lane: Lane,
    pub states: Vec<(VariantId, Conduct)>,
    pub needs: Vec<Need>,
    /// Inner nodes first.
    pub hooks: Vec<Hook>,
    pub endings: Vec<Ending>,
}

/// A function that ends the action in any of these states.
pub struct Ending {
    pub action: StoredId,
    pub function: FunctionId,
    pub variants: Vec<VariantId>,
}

/// What a state does outside a tick. Each part sees the state's fields.
pub struct Conduct {
    /// One pass of `stop`, which gives how the node ends if it does. By default it is halted.
    pub stop: Option<Block>,
    pub holds: Option<Value>,
    /// Who interrupts it.
    pub mark: Option<Value>,
    /// By default it is polled.
    pub wake: Option<Value>,
    /// Reports what runs in its lanes or its subtree.
    pub report: Vec<Step>,
}

/// When a node needs a tick while the lane is in one of `states`, unless it is interrupted.
pub struct Need {
    pub states: Variants,
    pub row: Row,
    pub wake: Value,
}

/// What a node does when a stop that reaches it has ended one of `rows`. It sees `node` and `how`.
pub struct Hook {
    pub rows: Range<Row>,
    pub condition: Value,
    pub steps: Vec<Step>,
}

/// How one lane inside a `Resumable` gets back to its place.
pub struct Kept {
    pub resumable: Row,
    pub place: LocalId,
    /// The state to take for each row.
    pub states: Vec<(Row, Block)>,
    /// What starts the times of these rows again, outer nodes first.
    pub restarts: Vec<(Range<Row>, Vec<Step>)>,
    /// Takes the state of a lane that is yet to be entered.
    pub pending: Option<Step>,
}

impl Conduct {
    pub const PLAIN: Self =
        Self { stop: None, holds: None, mark: None, wake: None, report: Vec::new() };

    pub fn waking(wake: Value) -> Self {
        Self { wake: Some(wake), ..Self::PLAIN }
    }
}

impl Lane {
    pub fn as_field(&self) -> Field {
        Field::new(&self.field, Type::Enum(self.id))
    }

    /// The lane, once its parent's state is opened.
    pub fn variable(&self) -> Value {
        variable(&self.field)
    }

    pub fn call(&self, function: FunctionId, arguments: Vec<Value>) -> Value {
        function.call_on(self.variable(), Value::Probe, arguments)
    }

    pub fn is_idle(&self) -> Value {
        self.variable().ask("is_idle")
    }

    pub fn holds(&self) -> Value {
        self.variable().ask("holds")
    }

    pub fn wake(&self) -> Value {
        self.call(self.needs, Vec::new())
    }

    pub fn report(&self) -> Step {
        self.variable().method("report", vec![Value::Probe]).into()
    }
}

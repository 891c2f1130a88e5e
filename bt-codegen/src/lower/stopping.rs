//! How a node halts or interrupts what runs below it, and how a holder takes that.

use super::builder::Builder;
use super::site::Site;
use crate::plan::{
    Block, Field, FunctionId, Pattern, Row, Step, Type, Value, branch, probe, returning, runtime,
    select, state, values, variable, when,
};

/// A halt of all that runs below `parent`, by the node at `site`.
pub fn halt_below(parent: Row, site: &Site<'_>) -> Value {
    runtime("Stop::below", values![parent, site.row])
}

/// The probe for a stop by the node at `site`.
pub fn probe_by(site: &Site<'_>) -> Value {
    Value::Probe.method("by", values![site.row])
}

/// Whether the node at `site` began an interruption that is not over.
pub fn is_waiting(site: &Site<'_>) -> Value {
    state("waits_for", values![site.row])
}

/// Passes on `how` a holder ends, and marks one that does not end yet.
pub fn marking(how: Value) -> Value {
    variable("stop").method("mark", vec![variable("mark"), how])
}

pub fn own_mark() -> Value {
    runtime("Mark::of", vec![variable("mark")])
}

impl Builder<'_> {
    /// Where a holder's state keeps who interrupts it.
    pub fn mark_field(&self) -> Field {
        let rows = self.plan.outlines.last().map_or(0, |outline| outline.rows.len() as u64);
        Field::new("mark", Type::integer((rows + 2) << 2))
    }

    pub fn halt(&mut self, site: &Site<'_>, stop: Value) -> Step {
        let lane = &self.draft(site.lane).lane;
        lane.stop.call_on(Value::State, probe_by(site), vec![stop]).into()
    }

    /// One tick of an interruption, as an `Interruption`. `ticked` says that the branch has had it.
    pub fn interrupt(&mut self, site: &Site<'_>, stop: Value, ticked: impl Into<Value>) -> Value {
        self.describe(site, |entry| entry.interrupts = true);
        let lane = &self.draft(site.lane).lane;
        lane.interrupt.call_on(Value::State, probe_by(site), values![stop, ticked])
    }

    /// Interrupts the node's children, and once they are gone goes on with `then`, which sees how
    /// they were `stopped`.
    pub fn abort(&mut self, site: &Site<'_>, ticked: impl Into<Value>, then: Block) -> Block {
        let interruption = self.interrupt(site, halt_below(site.row, site), ticked);
        unless_holding(interruption, site.running(), then)
    }

    /// A function that halts the running branch for the sake of `branch`, unless it holds. It says
    /// whether the lane is idle.
    pub fn make_way(&mut self, site: &Site<'_>, parent: Row) -> FunctionId {
        let halt = self.halt(site, halt_below(parent, site));
        let body =
            branch(state("holds", Vec::new()), returning(false), returning(true).after([halt]));
        let body = body.after([
            when(state("is_idle", Vec::new()), returning(true)),
            probe("chose", values![site.row, variable("branch")]),
        ]);
        self.procedure(site, "make_way", [("branch", Type::named("u16"))], Type::BOOL, body)
    }
}

pub fn unless_holding(interruption: Value, holding: Block, then: Block) -> Block {
    let arms =
        [(Pattern::unit("Interruption::Holding"), holding), (Pattern::Variable("stopped"), then)];
    select(interruption, arms)
}

//! How a node halts or interrupts what runs below it, and how a holder takes that.

use super::builder::{Builder, apart};
use super::lane::{Conduct, Hook, Lane};
use super::lane_functions::{leave, rows_have};
use super::site::Site;
use crate::plan::{
    Block, Field, FunctionId, Inlining, Pattern, Row, Step, Type, Value, VariantId, Variants,
    assign, branch, give, if_some, probe, returning, runtime, select, some, state, values,
    variable, when,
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

    /// Halts the lane, which is in one of the last `states` that it was given. Where those are few,
    /// the code is theirs alone, and small enough to be inlined.
    pub fn halt_among(&mut self, site: &Site<'_>, states: &Variants, lane: Value) -> Step {
        let draft = &self.drafts[&site.lane];
        let mut stop = draft.lane.stop;
        if states.indices.len() <= 2 {
            let own =
                draft.states.iter().rev().take_while(|(it, _)| it.index >= states.indices.start);
            let inner = draft.hooks.iter().rev().take_while(|hook| hook.rows.start > site.row);
            let (first_state, first_hook) =
                (draft.states.len() - own.count(), draft.hooks.len() - inner.count());
            let body = self.stop_pass(
                &draft.lane,
                &draft.states[first_state..],
                &draft.hooks[first_hook..],
            );
            stop = self.procedure(site, "halt", [("stop", Type::named("Stop"))], Type::UNIT, body);
            self.plan.functions[stop].inlining = Inlining::Always;
        }
        stop.call_on(lane, probe_by(site), vec![halt_below(site.row, site)]).into()
    }

    pub fn define_stop(&mut self, lane: &Lane) {
        let draft = &self.drafts[&lane.id];
        self.define(lane.stop, self.stop_pass(lane, &draft.states, &draft.hooks));
        self.plan.functions[lane.stop].parameters = vec![("stop", Type::named("Stop"))];
    }

    /// One pass of `stop` over a lane that is idle, or in a state with a conduct among `states`, or
    /// in one without any.
    fn stop_pass(&self, lane: &Lane, states: &[(VariantId, Conduct)], hooks: &[Hook]) -> Block {
        let idle = (
            Pattern::Among(VariantId { of: lane.id, index: 0 }.into()),
            returning(Value::Tuple(Vec::new())),
        );
        let halted = (Pattern::Any, give(some(Value::Runtime("End::Halted"))));
        let arms =
            [idle].into_iter().chain(self.arms(states, |it| it.stop.clone())).chain([halted]);
        let hooks = hooks.iter().map(|Hook { rows, condition, steps }| {
            when(rows_have(rows.clone(), variable("node")).and(condition.clone()), steps.clone())
        });
        let ended = Block::from(apart(hooks.collect())).after([leave()]);
        Block::from(vec![
            assign("node", state("node", Vec::new())),
            assign("how", select(Value::State, arms).into()),
            Step::Nested(if_some("how", variable("how"), ended, Block::default())),
            probe("stop", values![variable("node"), lane.root, variable("stop"), variable("how")]),
        ])
    }

    /// `ticked` says that the branch has had this tick.
    pub fn define_interrupt(&mut self, lane: &Lane) {
        let pass = |stop: Value| Step::Do(lane.stop.call(vec![stop]));
        let with = |pass| variable("stop").method("with", vec![Value::Runtime(pass)]);
        let wound =
            returning(runtime("Interruption::wound_down_if", vec![state("is_idle", Vec::new())]));
        let wind = with("Pass::Wind").method("after", vec![variable("ticked")]);
        let halted = returning(Value::Runtime("Interruption::Halted"));
        let body = branch(
            state("holds", Vec::new()),
            wound.after([pass(with("Pass::Release")), pass(wind)]),
            halted.after([pass(variable("stop"))]),
        );
        let parameters = vec![("stop", Type::named("Stop")), ("ticked", Type::BOOL)];
        self.plan.functions[lane.interrupt].parameters = parameters;
        self.define(lane.interrupt, body);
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

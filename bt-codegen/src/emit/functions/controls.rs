//! Calls on an `@` node. The runtime's `ControlNode` has the rules; this gives it the children.

use pleach_machine::machine::{Content, LaneId, StateId, Usage, VariableId};
use pleach_machine::tree::{Expr, Role};
use proc_macro2::TokenStream;

use super::{Printed, Printer};
use crate::emit::emitter::index;
use crate::emit::states::Field;
use crate::syntax::Row;

impl Printer<'_> {
    pub(super) fn control(&self, row: Row, method: &str) -> TokenStream {
        self.as_trait(self.emitter.stored(row), code!(ControlNode), method)
    }

    /// Leaves it in `control`.
    pub(super) fn start_control(
        &self,
        row: Row,
        memory: VariableId,
        has_ports: bool,
    ) -> TokenStream {
        let (kept, start, instance) =
            (self.variable(memory), self.control(row, "start"), self.instance(row));
        let build = if has_ports {
            let prepared =
                self.checked(row, at!(self; __pleach::xml::prepare(&mut #kept, keys, #instance)));
            at!(self; if #prepared.is_none() { return false; })
        } else {
            let (fetch, new) = self.call_of(Expr { node: row, role: Role::Build }, code!());
            let prepare = self.control(row, "prepare");
            at!(self; #fetch #prepare(&mut #kept, || #new);)
        };
        at!(self; #build let Some(control) = #start(&mut #kept, cx) else { return Lost::LOST };)
    }

    pub(super) fn end_control(
        &self,
        state: StateId,
        memory: VariableId,
        has_ports: bool,
    ) -> TokenStream {
        let row = self.content(state).0;
        let (kept, end, instance) =
            (self.variable(memory), self.control(row, "end"), self.instance(row));
        let end = at!(self; #end(control, &mut #kept, cx, how));
        let end = if has_ports {
            let at = self.row(row);
            at!(self; control.before_call(keys, #instance); #end; __pleach::xml::ended(&mut #kept, keys, #instance, t.probe, #at))
        } else {
            end
        };
        if self.plan.options.is_loaded {
            at!(self; #end; if is_stale { #kept = None; })
        } else {
            end
        }
    }

    pub(super) fn step_control(&mut self, state: StateId) -> Printed {
        let (row, &Content::Control { ref lanes, has_ports, .. }) = self.content(state) else {
            return Printed::new(code!(), None, code!());
        };
        let (fields, children, at, instance) =
            (self.fields(state), self.lent(lanes, has_ports), self.row(row), self.instance(row));
        let [step, describe] = ["step", "describe"].map(|method| self.control(row, method));
        let (before, after) = has_ports
            .then(|| {
                (
                    at!(self; let mut exchange = control.before_step(keys, #instance);),
                    at!(self; let how = control.after_step(keys, exchange, how);),
                )
            })
            .unzip();
        let outputs =
            has_ports.then(|| at!(self; control.show_outputs(keys, #instance, probe, #at);));
        let unheard =
            lanes.iter().enumerate().filter(|(_, lane)| self.emitter.has_enum(**lane)).map(
                |(position, &lane)| {
                    let (position, lane) = (index(position), self.field(Field::Lane(lane)));
                    at!(self; if ticked.lacks(#position) { #lane.report(probe); })
                },
            );
        let arguments = at!(self; control, pass, progress, #children, cx, probe, #at);
        let step = self.call_at(row, step, arguments);
        let body = at! {self;
            let #fields = self else { return Lost::LOST };
            let probe = t.probe;
            #before
            let (how, ticked) = #step;
            #after
            if __pleach::is_a_tick(pass) { #(#unheard)* #describe(control, probe, #at); #outputs }
            how
        };
        Printed::new(
            at!(self; pass: __pleach::Option<__pleach::Pass>),
            Some(code!(__pleach::Option<End>)),
            body,
        )
        .always_inlined()
    }

    /// Whether the control at `row`, which has just succeeded, was not skipped.
    pub(super) fn has_acted(&self, row: Row) -> Option<TokenStream> {
        let kept = self.variable(self.emitter.variable(row, |it| it == Usage::Control)?);
        Some(at!(self; Some(__pleach::xml::has_acted(&mut #kept))))
    }

    pub(super) fn wake_of_control(&self, row: Row, lanes: &[LaneId]) -> TokenStream {
        let is_idle = |&lane: &LaneId| match self
            .emitter
            .has_enum(lane)
            .then(|| self.field(Field::Lane(lane)))
        {
            Some(lane) => at!(self; #lane.is_idle()),
            None => code!(true),
        };
        let (wake, idle) = (self.control(row, "wake"), lanes.iter().map(is_idle));
        at!(self; #wake(control, progress, [#(#idle),*], mark.get().is_set()))
    }
}

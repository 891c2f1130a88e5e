//! The instructions that give a status.

use pleach_machine::machine::{FunctionId, Poll, RuleCall, StateId};
use pleach_machine::tree::Status;
use proc_macro2::TokenStream;

use super::{Printed, Printer, Routine};
use crate::emit::emitter::number;
use crate::syntax::Row;

impl Printer<'_> {
    /// With a `row`, the status is reported as that node's.
    pub(super) fn poll(&mut self, poll: &Poll, row: Option<Row>) -> TokenStream {
        let status = match *poll {
            Poll::Work(work) => match (self.plan.is_statement(work.node), self.evaluate(work)) {
                (true, statement) => {
                    self.before(at!(self; #statement;));
                    self.status(Status::Success)
                }
                (false, status) => self.widened(status),
            },
            Poll::Content(state) => self.tick_content(state, "Tick"),
            Poll::Entry(state) => self.tick_content(state, "Enter"),
            Poll::Suspended(state) => {
                self.open(state);
                let this = self.this();
                self.before(at!(self; let status = suspended.status(); #this.leave();));
                self.widened(at!(self; status))
            }
            Poll::Call(function) => self.call(Routine::Function(function), code!()),
            Poll::Either { ref states, resume, ref enter } => {
                let (is_active, resume, enter) = (
                    self.is_among(states).code(),
                    self.call(Routine::Function(resume), code!()),
                    self.poll(enter, None),
                );
                self.before(at!(self; let status = if #is_active { #resume } else { #enter };));
                at!(self; status)
            }
            Poll::Beside { enter, halt } => self.call(Routine::Displace(enter, halt), code!()),
            Poll::Rules(call, state) => self.follow_rules(call, state),
        };
        row.map(|row| self.row(row))
            .map_or(status.clone(), |row| at!(self; t.probe.leave(#row, #status)))
    }

    /// A `Status` as the type that the tree's functions give.
    pub(super) fn widened(&self, status: TokenStream) -> TokenStream {
        if self.plan.machine.skips { at!(self; FullStatus::from(#status)) } else { status }
    }

    /// The same for a `FullStatus`.
    pub(super) fn narrowed(&self, status: TokenStream) -> TokenStream {
        if self.plan.machine.skips { status } else { at!(self; #status.status()) }
    }

    /// `fresh` has first the new state and then the old one. If a panic comes, it is halted on the way out.
    pub(super) fn displace(&mut self, enter: FunctionId, halt: FunctionId) -> Printed {
        let (machine, running) = (&self.plan.machine, self.status(Status::Running));
        let (lane, by) = (self.frame.lane, number(machine.node(self.frame.node).parent));
        let mut on_fresh =
            |routine, t, arguments| self.call_on(Some(code!(fresh)), routine, t, arguments);
        let rescue = on_fresh(Routine::Stop(lane), code!(t.blind()), code!(Stop::below(#by, #by)));
        let [enter, halt] =
            [enter, halt].map(|id| on_fresh(Routine::Function(id), code!(t.lend()), code!()));

        let children = (machine.children > 0).then(|| code!(children));
        let keys = self.plan.keyed.map(|_| code!(keys));
        let lent = Vec::from_iter([code!(cx)].into_iter().chain(children).chain(keys));
        let reborrow = at!(self; #(let #lent = &mut **#lent;)*);
        let body = at! {self;
            let mut fresh = Self::idle();
            let mut guard = __pleach::OnPanic::new((&mut fresh, t, #(#lent),*), |(fresh, t, #(#lent),*)| {
                #reborrow
                #rescue;
            });
            let (fresh, t, #(#lent),*) = &mut guard.lent;
            #reborrow
            let status = #enter;
            if status == #running {
                __pleach::swap(self, fresh);
                #halt;
            }
            guard.disarm();
            status
        };
        Printed::new(code!(), Some(self.status_type()), body).always_inlined()
    }

    pub(super) fn call_rule(&mut self, call: RuleCall) -> TokenStream {
        let row = self.row(call.node);
        self.frame.lends = true;
        self.call_with(
            Routine::Function(call.function),
            at!(self; t.with(t.probe.subtree(#row))),
            code!(),
        )
    }

    fn follow_rules(&mut self, call: RuleCall, state: StateId) -> TokenStream {
        let (ruling, acting, ty) =
            (self.call_rule(call), self.fields(state), &self.emitter.variant(state).fields[0].1);
        let taken = self.emitter.filled(state, |_| at!(self; action as #ty));
        self.before(at! {self;
            let before = if let #acting = self { Some(__pleach::widened(action)) } else { None };
            let (status, action) = #ruling.conclude(before, t.probe);
            *self = if let Some(action) = action { #taken } else { Self::Idle };
        });
        at!(self; status)
    }
}

//! Calls on an action: directly, through its `with`, or through its ports.

use pleach_machine::machine::{Action, Content, StateId, Test};
use pleach_machine::tree::{Expr, Role};
use proc_macro2::TokenStream;

use super::{Printed, Printer, Routine};
use crate::emit::names::ident;
use crate::syntax::Row;

enum Route {
    Direct,
    With,
    Ports,
}

impl Printer<'_> {
    fn route(&self, state: StateId) -> (Row, Route) {
        match self.content(state) {
            (row, Content::Action(Action { has_ports: true, .. })) => (row, Route::Ports),
            (row, _) => (row, if self.has_with(row) { Route::With } else { Route::Direct }),
        }
    }

    fn leaf(&self, row: Row, method: &str) -> TokenStream {
        match &self.plan.node(row).code.wiring {
            Some(wiring) => self.as_trait(wiring.node.clone(), code!(__pleach::xml::Leaf), method),
            None => self.as_trait(self.emitter.stored(row), code!(Leaf), method),
        }
    }

    fn request(&self, row: Row, method: &str, arguments: TokenStream) -> TokenStream {
        let method = ident(method);
        self.evaluate_with(
            Expr { node: row, role: Role::With },
            at!(self; __pleach::request::#method(#arguments)),
        )
    }

    /// A request that needs only the type of what the `with` hands over.
    fn ask(&self, row: Row, method: &str) -> TokenStream {
        let (port, method) =
            (self.user_function(Expr { node: row, role: Role::With }), ident(method));
        at!(self; #port(None, __pleach::request::#method(action)))
    }

    fn wired(
        &self,
        row: Row,
        method: &str,
        action: TokenStream,
        arguments: TokenStream,
    ) -> TokenStream {
        let (leaf, instance) = (self.leaf(row, method), self.instance(row));
        let wire = at!(self; __pleach::xml::Wire(#action, keys, #instance));
        self.call_at(row, leaf, at!(self; #wire, cx, #arguments))
    }

    fn show_outputs(&self, row: Row) -> TokenStream {
        let (instance, row) = (self.instance(row), self.row(row));
        at!(self; action.show_outputs(keys, #instance, t.probe, #row))
    }

    /// Leaves it in `action`.
    pub(super) fn start_action(&self, state: StateId, built: TokenStream) -> TokenStream {
        match self.route(state) {
            (row, Route::Direct) => {
                let started = self.call_at(row, self.leaf(row, "start"), at!(self; #built, cx));
                at!(self; let action = #started;)
            }
            (row, Route::With) => {
                let start = self.request(row, "start", at!(self; &mut action));
                at!(self; let mut action = #built; #start;)
            }
            (row, Route::Ports) => {
                let (ty, slot) = (self.users(self.emitter.stored(row)), self.offset_instance(row));
                let instance = self.instance(row);
                let built = self.checked(row, at!(self; <#ty>::leaf(keys, #instance, #slot)));
                let start = self.wired(row, "start", at!(self; &mut action), code!());
                at!(self; let Some(mut action) = #built else { return false }; #start;)
            }
        }
    }

    pub(super) fn tick_action(&mut self, state: StateId, action: &Action) -> TokenStream {
        if let Some(keeper) = action.suspends_for {
            let (keep, fields, start) = (
                self.emitter.keep(Some(keeper)),
                self.fields(state),
                self.call(Routine::Start(state), code!()),
            );
            self.before(at!(self; if #keep::KEEPS && ::core::matches!(self, #fields if action.is_unstarted()) { #start; }));
        }
        self.open(state);
        let (row, route) = self.route(state);
        let at = self.row(row);
        match route {
            Route::Direct => {
                self.call_at(row, self.leaf(row, "tick"), at!(self; action, cx, t.probe, #at))
            }
            Route::With => {
                self.compare_clocks(row, self.request(row, "tick", at!(self; action, t.probe, #at)))
            }
            Route::Ports => self.wired(row, "tick", at!(self; action), at!(self; t.probe, #at)),
        }
    }

    pub(super) fn end_action(&self, state: StateId) -> TokenStream {
        match self.route(state) {
            (row, Route::Direct) => {
                self.call_at(row, self.leaf(row, "end"), at!(self; action, cx, how))
            }
            (row, Route::With) => self.request(row, "end", at!(self; &mut action, how)),
            (row, Route::Ports) => {
                let slot = self.offset_instance(row);
                let end = self.wired(row, "end", at!(self; &mut action), at!(self; how, #slot));
                let outputs = self.show_outputs(row);
                at!(self; #end; #outputs)
            }
        }
    }

    /// It names its row as `node`, so that actions of one type can share an arm.
    pub(super) fn stop_action(&mut self, state: StateId, action: &Action) -> TokenStream {
        let how = match self.route(state) {
            (row, Route::Direct) => self.call_at(
                row,
                self.leaf(row, "stop"),
                at!(self; action, mark, cx, stop, t.probe, node),
            ),
            (row, Route::With) => {
                let how = self.request(
                    row,
                    "interrupt_pass",
                    at!(self; action, stop.pass, t.probe, node),
                );
                at!(self; stop.mark(mark, #how))
            }
            (row, Route::Ports) => {
                let how = self.wired(
                    row,
                    "interrupt_pass",
                    at!(self; action),
                    at!(self; stop.pass, t.probe, node),
                );
                let outputs = self.show_outputs(row);
                at!(self; let how = #how; if stop.pass == __pleach::Pass::Wind { #outputs } stop.mark(mark, how))
            }
        };
        // What a holder produces as it winds down is of use only to a tree that will go on.
        let Some(keeper) = action.product.and_then(|product| product.keeper) else { return how };
        let (keeps, produce) = (
            self.test(&Test::Keeps(keeper)).code(),
            self.call(Routine::Produce(state), at!(self; Success)),
        );
        at!(self; match #how { Some(End::Success) if #keeps => #produce.end(), how => how })
    }

    pub(super) fn holder_in_action(&self, state: StateId) -> TokenStream {
        let holds = match self.route(state) {
            (row, Route::Direct) => {
                let holder = self.leaf(row, "holder");
                return at!(self; #holder(action, mark));
            }
            (row, Route::With) => self.ask(row, "holds"),
            (row, Route::Ports) => {
                let holds = self.leaf(row, "holds");
                at!(self; #holds(action.node()))
            }
        };
        at!(self; mark.if_holding(#holds))
    }

    pub(super) fn wake_of_action(&self, state: StateId) -> TokenStream {
        let (row, route) = self.route(state);
        let wake = self.leaf(row, "wake");
        match route {
            Route::Direct => at!(self; #wake(action)),
            Route::With => self.on_clock(row, self.ask(row, "wake")),
            Route::Ports => at!(self; #wake(action.node())),
        }
    }

    /// Takes what an action that has succeeded produces, before it is ended.
    pub(super) fn produce(&mut self, state: StateId) -> Printed {
        let ((row, route), fields) = (self.route(state), self.fields(state));
        let live = matches!(route, Route::Direct)
            .then(|| at!(self; let Some(action) = action.live() else { return Lost::LOST };));
        let found = self.evaluate_with(Expr { node: row, role: Role::Pattern }, at!(self; action));
        let bindings = if let Content::Action(action) = self.content(state).1 {
            action.product.and_then(|it| it.bindings)
        } else {
            None
        };
        let (store, settled) =
            (bindings.map(|it| self.store(it)), self.settled(state, at!(self; status)));
        let body = at! {self;
            let (#fields, Success) = (&mut *self, status) else { return #settled };
            #live
            let found = #found;
            #settled;
            let Some(bound) = found else { return Failure };
            #store
            Success
        };
        Printed::new(at!(self; status: Status), Some(code!(Status)), body)
    }
}

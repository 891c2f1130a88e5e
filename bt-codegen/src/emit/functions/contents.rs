//! Starting, ticking and ending what a state holds. `actions`, `subtrees` and `controls` have the calls.

use pleach_machine::machine::{Content, StateId, States};
use pleach_machine::tree::{Expr, Op, Role};
use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::{Printed, Printer, Routine};
use crate::emit::emitter::index;
use crate::emit::names::ident;
use crate::emit::states::Field;
use crate::resolve::is_view;
use crate::syntax::Row;
use crate::tokens::{first_span, generated_at};

/// This many states share a function that ends them. Inlined where the state is known, one arm is left of it.
const SETTLED_TOGETHER: usize = 8;

impl<'a> Printer<'a> {
    pub(super) fn content(&self, state: StateId) -> (Row, &'a Content) {
        let state = self.plan.machine.state(state);
        (state.node, &state.content)
    }

    pub(super) fn start(&mut self, state: StateId) -> Printed {
        let (row, content) = self.content(state);
        let (parameters, built) = self.built(row);
        let (start, has_ports) = match *content {
            Content::Action(ref action) => (self.start_action(state, built), action.has_ports),
            Content::Control { memory, has_ports, .. } => {
                (self.start_control(row, memory, has_ports), has_ports)
            }
            _ => {
                let keep = self.emitter.keep(if let Content::Subtree(subtree) = content {
                    subtree.keeper
                } else {
                    None
                });
                (
                    at!(self; let subtree_locals = __pleach::Subtree::into_locals::<#keep>(#built);),
                    false,
                )
            }
        };
        let taken = self.emitter.filled(state, |field| self.initial_field(field));
        let (output, started) = has_ports.then(|| (code!(__pleach::bool), code!(true))).unzip();
        Printed::new(parameters, output, at!(self; #start *self = #taken; #started))
    }

    /// A leaf's value, and the parameter in which the arm of a `Match` hands it over.
    pub(super) fn built(&mut self, row: Row) -> (TokenStream, TokenStream) {
        let (tree, own) = self.plan.origin(row);
        if !tree.is_built_by_arm(own) {
            return (code!(), self.evaluate(Expr { node: row, role: Role::Build }));
        }
        let ty = self.users(self.emitter.stored(row));
        (
            at!(self; built: __pleach::Option<#ty>),
            at!(self; match built { Some(built) => built, None => return }),
        )
    }

    /// Gives the status, once the state has been left if that is a result.
    /// A subtree gets the `Call` of this name.
    pub(super) fn tick_content(&mut self, state: StateId, call: &str) -> TokenStream {
        let (row, content) = self.content(state);
        let status = match *content {
            Content::Action(ref action) => {
                let status = self.tick_action(state, action);
                self.before(at!(self; let status = #status;));
                let status = match action.product {
                    Some(_) => self.call(Routine::Produce(state), at!(self; status)),
                    None => self.settled(state, at!(self; status)),
                };
                return self.widened(status);
            }
            Content::Control { .. } => {
                let how = self.call(Routine::Step(state), at!(self; None));
                self.widened(at!(self; __pleach::status_of(#how)))
            }
            Content::Child { position, .. } => {
                let position = index(position);
                self.open(state);
                self.before(at!(self; let status = children.command(#position, Command::Tick, cx); *holds = children.activity(#position).holds;));
                let status = self.settled(state, at!(self; status));
                return self.narrowed(status);
            }
            _ => {
                let call = ident(call);
                let status = self.call_subtree(state, at!(self; #call(subtree, subtree_locals)));
                self.narrowed(self.compare_clocks(row, status))
            }
        };
        self.before(at!(self; let status = #status;));
        self.settled(state, at!(self; status))
    }

    /// Gives `result` back, once the state has been left if that says so.
    pub(super) fn settled(&mut self, state: StateId, result: TokenStream) -> TokenStream {
        match self.settler(state) {
            Some(states) => self.call(Routine::Settle(states), result),
            None => {
                let this = self.this();
                at!(self; #this.leave_after(#result))
            }
        }
    }

    /// The states that are ended by one function with this one, if there is more to that than leaving.
    pub(super) fn settler(&self, StateId { lane, index }: StateId) -> Option<States> {
        let (count, start) = (
            self.plan.machine.lanes[lane].states.len(),
            index / SETTLED_TOGETHER * SETTLED_TOGETHER,
        );
        let has_end = match self.content(StateId { lane, index }).1 {
            Content::Action(_) | Content::Control { .. } => true,
            Content::Subtree(subtree) => subtree.keeper.is_some(),
            _ => false,
        };
        has_end.then(|| States { lane, indices: start..count.min(start + SETTLED_TOGETHER) })
    }

    /// What the state holds leaves it first, so that a panic in an `end` cannot lead to a second one.
    pub(super) fn settle(&mut self, states: &States) -> Printed {
        let states = Vec::from_iter(states.iter().filter(|&state| self.settler(state).is_some()));
        let arms = self.merged(states, |printer, state| {
            let end = match *printer.content(state).1 {
                Content::Control { memory, has_ports, .. } => {
                    printer.end_control(state, memory, has_ports)
                }
                Content::Subtree(ref subtree) => {
                    let parked = printer.parked(subtree.memory);
                    at!(printer; #parked.put(subtree_locals))
                }
                _ => printer.end_action(state),
            };
            let pattern = printer.emitter.filled(state, |field| match field {
                Field::Action | Field::Control => {
                    let name = printer.field(field);
                    code!(mut #name)
                }
                Field::Run | Field::SubtreeLocals | Field::Stale => printer.field(field),
                _ => code!(_),
            });
            Some((pattern, end))
        });
        let arms = arms
            .into_iter()
            .map(|(states, end)| (Vec::from_iter(states.into_iter().map(|it| it.1)), end));
        let arms = arms.map(|(patterns, end)| at!(self; #(#patterns)|* => #end,));
        let body = at! {self;
            let Some(how) = result.ending() else { return result };
            match self.take() { #(#arms)* _ => {} }
            result
        };
        Printed::new(at!(self; result: __E), Some(code!(__E)), body).always_inlined()
    }

    /// The first half of what a call through a `with` gives. The second is the time on the part's clock,
    /// which means nothing to a driver unless it is the context's.
    pub(super) fn compare_clocks(&self, row: Row, reply: TokenStream) -> TokenStream {
        let Some(part) = self.plan.node(row).code.part() else { return reply };
        if !self.emitter.has_own_clock(row) {
            return at!(self; #reply.0);
        }
        let is_view = is_view(part, &self.plan.origin(row).0.syntax.header.context.name);
        at!(self; __pleach::compare_clocks(#reply, same_clock, #is_view, || __pleach::Time::new(cx).read()))
    }

    pub(super) fn on_clock(&self, row: Row, wake: TokenStream) -> TokenStream {
        if self.emitter.has_own_clock(row) {
            at!(self; __pleach::on_clock(#wake, *same_clock))
        } else {
            wake
        }
    }

    /// `<Type as Trait<Context>>`. A type that lacks the trait is reported on its own tokens, the same way each time.
    pub(super) fn as_trait(&self, ty: TokenStream, path: TokenStream, method: &str) -> TokenStream {
        let (span, context) =
            (generated_at(first_span(&ty)), self.users(self.plan.header.context.ty.clone()));
        let (ty, method) = (self.users(ty), ident(method));
        quote_spanned!(span=> <#ty as #path<#context>>::#method)
    }

    pub(super) fn has_with(&self, row: Row) -> bool {
        matches!(self.plan.node(row).op, Op::Run { has_with: true, .. })
    }
}

//! The pieces that every node's control flow is made of.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use crate::machine::{Edge, Id, Next};
use crate::syntax::Outcome;

/// Inlining a chain takes the optimiser quadratic time, so very long ones are cut this often.
const LONGEST_INLINED_CHAIN: usize = 128;

pub fn status(outcome: Outcome) -> TokenStream {
    match outcome {
        Outcome::Success => code!(__pleach::Status::Success),
        Outcome::Failure => code!(__pleach::Status::Failure),
    }
}

/// What every step hands on to the next.
pub fn arguments() -> TokenStream {
    code!(state, memory, cx, probe)
}

impl Emitter<'_> {
    /// The parameters that match [`arguments`], but for `state`.
    pub(super) fn surroundings(&self, id: Id) -> TokenStream {
        let memory = self.generic(&self.names.memory(self.machine[id].host));
        let context = &self.header.context.ty;
        code!(memory: &mut #memory, cx: &mut #context, probe: &mut impl __pleach::Probe)
    }

    pub(super) fn parameters(&self, id: Id) -> TokenStream {
        let (state, surroundings) = (self.generic(&self.state(id)), self.surroundings(id));
        code!(&mut self, state: &mut #state, #surroundings)
    }

    /// A place that control can arrive at, which takes `more` parameters.
    pub(super) fn step(
        &self,
        name: &Ident,
        id: Id,
        more: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let parameters = self.parameters(id);
        let is_cut = id % LONGEST_INLINED_CHAIN == LONGEST_INLINED_CHAIN - 1;
        let inline = if is_cut { code!(#[inline(never)]) } else { code!(#[inline]) };
        code! {
            #inline
            fn #name(#parameters, #more) -> __pleach::Status {
                #body
            }
        }
    }

    /// `body` runs when `id` is entered, with the state idle.
    pub(super) fn enter(&self, id: Id, body: TokenStream) -> TokenStream {
        self.step(&self.names.method("enter", id), id, code!(), body)
    }

    /// `body` runs on a later tick, if `id` can have one.
    pub(super) fn resume(&self, id: Id, body: TokenStream) -> Option<TokenStream> {
        let name = self.names.method("resume", id);
        (!self.machine.points(id).is_empty()).then(|| self.step(&name, id, code!(), body))
    }

    /// `body` runs for each outcome of its last child that `id` does not just pass on.
    pub(super) fn after(&self, id: Id, body: impl Fn(Outcome) -> TokenStream) -> TokenStream {
        let last = self.machine[id].children.last().map(|&last| &self.machine[last]);
        let arrives = |outcome: &Outcome| {
            last.is_some_and(|last| matches!(last.edge(*outcome).next, Next::After(at) if at == id))
        };
        let step = |outcome| self.step(&self.after_method(id, outcome), id, code!(), body(outcome));
        Outcome::BOTH.into_iter().filter(arrives).map(step).collect()
    }

    fn after_method(&self, id: Id, outcome: Outcome) -> Ident {
        let verb = if outcome == Outcome::Success { "after_success" } else { "after_failure" };
        self.names.method(verb, id)
    }

    pub(super) fn call(&self, verb: &str, id: Id) -> TokenStream {
        let (method, arguments) = (self.names.method(verb, id), arguments());
        code!(self.#method(#arguments))
    }

    pub(super) fn go_to(&self, id: Id) -> TokenStream {
        let entry = self.machine[id].entry;
        let (top, row, enter) = (self.row(id), self.row(entry), self.call("enter", entry));
        code! {
            probe.enter(#top, #row);
            #enter
        }
    }

    pub(super) fn go_to_child(&self, id: Id) -> TokenStream {
        self.go_to(id + 1)
    }

    /// `id` has finished, and the state is idle.
    pub(super) fn finish(&self, id: Id, outcome: Outcome) -> TokenStream {
        let Edge { top, next } = self.machine[id].edge(outcome);
        let (row, top, status) = (self.row(id), self.row(top), status(outcome));
        let next = match next {
            Next::Return => status.clone(),
            Next::Enter(sibling) => self.go_to(sibling),
            Next::After(parent) => {
                let (method, arguments) = (self.after_method(parent, outcome), arguments());
                code!(self.#method(#arguments))
            }
        };
        code! {
            probe.leave(#row, #top, #status);
            #next
        }
    }

    pub(super) fn finish_by(&self, id: Id, succeeded: TokenStream) -> TokenStream {
        let [success, failure] = Outcome::BOTH.map(|outcome| self.finish(id, outcome));
        code!(if #succeeded { #success } else { #failure })
    }

    /// `id` is running, and the state says where.
    pub(super) fn running(&self, id: Id) -> TokenStream {
        let (row, top) = (self.row(id), self.row(self.machine[id].scope));
        code! {
            probe.leave(#row, #top, __pleach::Status::Running);
            __pleach::Status::Running
        }
    }

    /// Stops at the point of `id`, which stores nothing.
    pub(super) fn suspend(&self, id: Id) -> TokenStream {
        let (point, running) = (self.point(id, code!()), self.running(id));
        code! {
            *state = #point;
            #running
        }
    }

    /// Leaves a point that has nothing to end, and goes on with `next`.
    pub(super) fn leave_point(&self, id: Id, next: TokenStream) -> TokenStream {
        let idle = self.idle(id);
        code! {
            *state = #idle;
            #next
        }
    }

    /// Goes on by `status`. `end` comes before either outcome.
    pub(super) fn branch(
        &self,
        id: Id,
        status: TokenStream,
        running: TokenStream,
        end: impl Fn(Outcome) -> TokenStream,
    ) -> TokenStream {
        let [success, failure] = Outcome::BOTH.map(|outcome| {
            let (end, finish) = (end(outcome), self.finish(id, outcome));
            code!({ #end #finish })
        });
        code! {
            match #status {
                __pleach::Status::Running => { #running }
                __pleach::Status::Success => #success
                __pleach::Status::Failure => #failure
            }
        }
    }
}

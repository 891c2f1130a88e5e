//! The decorators that repeat, time or remember their child.

use proc_macro2::{Literal, TokenStream};

use super::Emitter;
use super::flow::arguments;
use super::names::numbered;
use crate::machine::{Id, Purpose};
use crate::syntax::{Count, Length, Outcome};

impl Emitter<'_> {
    /// `Loop` and `Forever`.
    pub(super) fn endless(&self, id: Id) -> TokenStream {
        let after = self.after(id, |_| self.suspend(id));
        let resume = self.resume(id, self.leave_point(id, self.go_to_child(id)));
        code!(#after #resume)
    }

    pub(super) fn counted(&self, id: Id, repeats: Outcome, count: &Count) -> TokenStream {
        let remaining = self.slot(id, Purpose::Remaining);
        let (child, spent) = (self.go_to_child(id), self.finish(id, repeats));
        let enter = match count {
            Count::Literal(count) => {
                let count = Literal::u32_unsuffixed(*count);
                self.enter(id, code!(#remaining = #count; #child))
            }
            Count::Computed(_) => {
                let count = numbered("count", id);
                self.enter(
                    id,
                    code! {
                        #remaining = self.#count(cx);
                        if #remaining == 0 { #spent } else { #child }
                    },
                )
            }
        };
        let again = self.suspend(id);
        let after = self
            .after(id, |_| code!(if #remaining <= 1 { #spent } else { #remaining -= 1; #again }));
        let resume = self.resume(id, self.leave_point(id, child));
        code!(#enter #after #resume)
    }

    pub(super) fn timeout(&self, id: Id, length: &Length) -> TokenStream {
        let deadline = self.slot(id, Purpose::Deadline);
        let length = self.length("length", id, length);
        let (settle, arguments) = (self.names.method("settle", id), arguments());
        let child = self.go_to_child(id);
        let enter = self.enter(
            id,
            code! {
                #deadline = __pleach::Deadline::after(Self::now(cx), #length);
                let status = { #child };
                self.#settle(#arguments, status)
            },
        );

        let is_up = code!(#deadline.has_passed(Self::now(cx)));
        let expire = |ticked| self.abort(id, ticked, code!(), Outcome::Failure);
        let (holds, is_waiting) = (self.region_method("holds", id), self.is_interrupting(id));
        let (expire_first, dispatch) = (expire(false), self.dispatch(id + 1));
        let resume = self.resume(
            id,
            code! {
                if #is_waiting || (self.#holds(state, memory) && #is_up) {
                    #deadline = __pleach::Deadline::NEVER;
                    return #expire_first;
                }
                let status = #dispatch;
                self.#settle(#arguments, status)
            },
        );

        let (expire, running) = (expire(true), self.running(id));
        let branch = self.branch(
            id,
            code!(status),
            code!(if #is_up { #expire } else { #running }),
            |_| code!(),
        );
        let settle = self.step(&settle, id, code!(status: __pleach::Status), branch);
        code!(#enter #resume #settle)
    }

    pub(super) fn cooldown(&self, id: Id, length: &Length) -> TokenStream {
        let (evaluate, length) = self.kept_length("length", id, Purpose::Length, length);
        let (over, cool) = (self.names.field(id), self.names.method("cool", id));
        let (child, failure) = (self.go_to_child(id), self.finish(id, Outcome::Failure));
        let enter = self.enter(
            id,
            code! {
                if memory.#over.has_passed(Self::now(cx)) { #evaluate #child } else { #failure }
            },
        );

        let stamp = code!(memory.#over = __pleach::Deadline::after(Self::now(cx), #length););
        let after = self.after(id, |outcome| {
            let finish = self.finish(id, outcome);
            code!(#stamp #finish)
        });

        let (row, outer) = (self.row(id), self.cool(id));
        let memory = self.generic(&self.names.memory(self.machine[id].host));
        let context = &self.header.context.ty;
        code! {
            #enter
            #after

            #[inline]
            fn #cool(&self, memory: &mut #memory, cx: &#context, stop: __pleach::Stop) {
                if stop.reaches(#row) {
                    #stamp
                    #outer
                }
            }
        }
    }

    /// Starts the cooldowns above `id` that a stop reaches.
    pub(super) fn cool(&self, id: Id) -> Option<TokenStream> {
        let cool = self.names.method("cool", self.machine[id].cooldown?);
        Some(code!(self.#cool(memory, cx, stop);))
    }

    pub(super) fn once(&self, id: Id) -> TokenStream {
        let (result, child) = (self.names.field(id), self.go_to_child(id));
        let repeat = self.finish_by(id, code!(succeeded));
        let enter = self.enter(
            id,
            code! {
                match memory.#result {
                    __pleach::None => { #child }
                    __pleach::Some(succeeded) => #repeat,
                }
            },
        );
        let after = self.after(id, |outcome| {
            let (succeeded, finish) = (outcome == Outcome::Success, self.finish(id, outcome));
            code!(memory.#result = __pleach::Some(#succeeded); #finish)
        });
        code!(#enter #after)
    }

    pub(super) fn service(&self, id: Id, every: &Length, jitter: Option<&Length>) -> TokenStream {
        let (mut evaluate, mut interval) = self.kept_length("length", id, Purpose::Length, every);
        if let Some(jitter) = jitter {
            let (also, jitter) = self.kept_length("jitter", id, Purpose::Jitter, jitter);
            evaluate.extend(also);
            interval = code!(__pleach::jitter(#interval, #jitter, Self::draw(cx)));
        }
        let (serve, deadline) = (numbered("serve", id), self.slot(id, Purpose::Deadline));
        let (child, dispatch) = (self.go_to_child(id), self.dispatch(id + 1));
        let enter = self.enter(
            id,
            code! {
                let now = Self::now(cx);
                self.#serve(cx);
                #evaluate
                #deadline = __pleach::Deadline::after(now, #interval);
                #child
            },
        );
        let resume = self.resume(
            id,
            code! {
                let now = Self::now(cx);
                if #deadline.has_passed(now) {
                    self.#serve(cx);
                    #deadline = __pleach::Deadline::after(now, #interval);
                }
                #dispatch
            },
        );
        code!(#enter #resume)
    }

    /// A duration that is used after entry: the code that evaluates it, and its value from then on.
    fn kept_length(
        &self,
        verb: &str,
        id: Id,
        purpose: Purpose,
        length: &Length,
    ) -> (TokenStream, TokenStream) {
        let value = self.length(verb, id, length);
        match self.slot(id, purpose) {
            Some(slot) => (code!(#slot = #value;), slot),
            None => (code!(), value),
        }
    }
}

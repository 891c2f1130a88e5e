//! `if`, `do`, `run`, `use` and `Wait`.

use proc_macro2::TokenStream;

use super::Emitter;
use super::names::{ident, numbered};
use crate::machine::Id;
use crate::syntax::{Expr, Length, Outcome, Stored};

impl Emitter<'_> {
    /// Serves the words of `logic!` too.
    pub(super) fn condition(&self, id: Id) -> TokenStream {
        let check = numbered("check", id);
        self.enter(id, self.finish_by(id, code!(self.#check(cx))))
    }

    pub(super) fn instant(&self, id: Id) -> TokenStream {
        let act = numbered("act", id);
        let enter =
            self.enter(id, self.branch(id, code!(self.#act(cx)), self.suspend(id), |_| code!()));
        let resume = self.resume(id, self.leave_point(id, self.call("enter", id)));
        code!(#enter #resume)
    }

    pub(super) fn wait(&self, id: Id, length: &Length) -> TokenStream {
        let length = self.length("length", id, length);
        let (point, resume) = (
            self.point(id, code!(__pleach::Deadline::after(Self::now(cx), #length))),
            self.call("resume", id),
        );
        let enter = self.enter(
            id,
            code! {
                *state = #point;
                #resume
            },
        );
        let (bind, running) = (self.bind(id, code!(deadline)), self.running(id));
        let success = self.leave_point(id, self.finish(id, Outcome::Success));
        let resume = self.resume(
            id,
            code! {
                #bind
                if deadline.has_passed(Self::now(cx)) { #success } else { #running }
            },
        );
        code!(#enter #resume)
    }

    pub(super) fn run(&self, id: Id, action: &Stored<Expr>) -> TokenStream {
        let (point, resume) = (self.point(id, code!(built)), self.call("resume", id));
        let start = self.act(id, action, "start", code!(&mut built), code!());
        let enter = self.enter_built(
            id,
            &action.ty,
            code! {
                #start;
                *state = #point;
                #resume
            },
        );

        let end = self.names.method("end", id);
        let (bind, tick) =
            (self.bind(id, code!(action)), self.act(id, action, "tick", code!(action), code!()));
        let branch = self.branch(id, tick, self.running(id), |outcome| {
            let how = ident(if outcome == Outcome::Success { "Success" } else { "Failure" });
            code!(self.#end(state, cx, __pleach::End::#how);)
        });
        let resume = self.resume(id, code!(#bind #branch));

        // The action leaves the state first, so that a panic in `end` cannot lead to a second one.
        let (state, context) = (self.generic(&self.state(id)), &self.header.context.ty);
        let (pattern, idle) = (self.pattern(id, code!(mut action)), self.idle(id));
        let ending = self.act(id, action, "end", code!(&mut action), code!(how));
        code! {
            #enter
            #resume

            #[inline]
            fn #end(&self, state: &mut #state, cx: &mut #context, how: __pleach::End) {
                if let #pattern = __pleach::replace(state, #idle) {
                    #ending;
                }
            }
        }
    }

    pub(super) fn subtree(&self, id: Id, subtree: &Stored<Vec<Expr>>) -> TokenStream {
        let (ty, resume) = (&subtree.ty, self.call("resume", id));
        let point = self.point(id, code!(<#ty as __pleach::Machine>::into_run(built)));
        let enter = self.enter_built(
            id,
            ty,
            code! {
                *state = #point;
                #resume
            },
        );

        let (bind, idle) = (self.bind(id, code!(run)), self.idle(id));
        let tick = self.call_subtree(id, code!(Tick(run)));
        let branch = self.branch(id, tick, self.running(id), |_| code!(*state = #idle;));
        let resume = self.resume(id, code!(#bind #branch));
        code!(#enter #resume)
    }

    /// An entry whose `body` has the leaf's value as `built`.
    fn enter_built(&self, id: Id, ty: &TokenStream, body: TokenStream) -> TokenStream {
        if self.machine.is_built_by_match(id) {
            return self.step(&self.names.method("enter", id), id, code!(mut built: #ty), body);
        }
        let build = numbered("build", id);
        self.enter(id, code!(let mut built = self.#build(cx); #body))
    }
}

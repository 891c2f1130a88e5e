//! `Guard` and `While`, which interrupt a branch when their condition changes.

use proc_macro2::TokenStream;

use super::Emitter;
use super::dispatch::{Arm, apart};
use super::flow::arguments;
use super::names::numbered;
use super::states::PAGE;
use crate::machine::{Id, Purpose};
use crate::syntax::{Check, Op, Outcome};

impl Emitter<'_> {
    pub(super) fn guard(&self, id: Id, check: &Check) -> TokenStream {
        let (is_true, watch) = (self.is_true(id), self.slot(id, Purpose::Watch));
        let admits = match &watch {
            Some(watch) => {
                let look = self.look(id);
                code!({ let seen = #look; #watch.admits(seen) })
            }
            None => is_true.clone(),
        };
        let (child, failure) = (self.go_to_child(id), self.finish(id, Outcome::Failure));
        let enter = self.enter(id, code!(if #admits { #child } else { #failure }));

        let resume = check.own.then(|| {
            let record = watch.map(|watch| code!(#watch = __pleach::Watch::after(stopped);));
            let abort = self.abort(id, false, code!(#record), Outcome::Failure);
            let (is_waiting, dispatch) = (self.is_interrupting(id), self.dispatch(id + 1));
            self.resume(id, code!(if #is_waiting || !#is_true { #abort } else { #dispatch }))
        });
        code!(#enter #resume)
    }

    pub(super) fn repeat_while(&self, id: Id, check: &Check) -> TokenStream {
        let (is_true, child) = (self.is_true(id), self.go_to_child(id));
        let success = self.finish(id, Outcome::Success);
        let enter = self.enter(id, code!(if #is_true { #child } else { #success }));
        let after = self.after(id, |_| self.suspend(id));

        let resume = if check.own {
            let resumed = self.resuming(id + 1).into_iter();
            let again = Arm { points: &[id], body: self.leave_point(id, child) };
            let dispatch = self.select(resumed.chain([again]).collect());
            let abort = self.abort(id, false, code!(), Outcome::Success);
            let is_waiting = self.is_interrupting(id);
            code!(if #is_waiting || !#is_true { #abort } else { #dispatch })
        } else {
            self.leave_point(id, self.call("enter", id))
        };
        let resume = self.resume(id, resume);
        code!(#enter #after #resume)
    }

    /// The only code that a `Sequence` or a `Fallback` can have: the checks of its `lower` guards.
    pub(super) fn watching_fallback(&self, id: Id) -> TokenStream {
        if !self.machine[id].precedes_children() {
            return code!();
        }
        let children = &self.machine[id].children;
        let guards = children
            .iter()
            .enumerate()
            .filter(|&(_, &child)| self.machine[child].op.watches_lower());
        let checks = guards.map(|(position, &guard)| {
            let (look, watch) = (self.look(guard), self.slot(guard, Purpose::Watch));
            let (is_waiting, interrupt) = (self.is_interrupting(guard), self.interrupt(id, guard, false));
            let (row, running) = (self.row(guard), self.running(id));
            let (child, afresh) = (self.go_to_child(guard), self.go_to(guard));
            code! {
                if running > #position && (#is_waiting || { let seen = #look; #watch.fires(seen) }) {
                    break 'guards __pleach::Some(match #interrupt {
                        __pleach::Interruption::Halted => { probe.enter(#row, #row); #child }
                        __pleach::Interruption::WoundDown => { #afresh }
                        __pleach::Interruption::Holding => { #running }
                    });
                }
            }
        });
        let in_turn = |checks: &[TokenStream]| code!('guards: { #(#checks)* __pleach::None });
        let mut checks: Vec<_> = checks.collect();
        if checks.len() > PAGE {
            let parts = checks.chunks(PAGE / 2).map(in_turn).map(apart);
            checks = parts
                .map(
                    |part| code!(if let fired @ __pleach::Some(_) = #part { break 'guards fired; }),
                )
                .collect();
        }
        let fired = in_turn(&checks);
        let dispatch =
            self.select(children.iter().flat_map(|&child| self.resuming(child)).collect());
        let running = self.select(self.positions(id, |position| position));
        let resume = self.resume(
            id,
            code! {
                let running = #running;
                let fired = #fired;
                if let __pleach::Some(status) = fired { status } else { #dispatch }
            },
        );
        code!(#resume)
    }

    /// Whether `id` began an interruption that is not over.
    pub(super) fn is_interrupting(&self, id: Id) -> TokenStream {
        let (holds, row) = (self.region_method("holds", id), self.row(id));
        code!((state.mark() == __pleach::Mark::of(#row) && self.#holds(state, memory)))
    }

    /// `id` interrupts its child, and once that is `stopped` does `then` and gives `outcome`.
    pub(super) fn abort(
        &self,
        id: Id,
        ticked: bool,
        then: TokenStream,
        outcome: Outcome,
    ) -> TokenStream {
        let (interrupt, running, finish) =
            (self.interrupt(id, id, ticked), self.running(id), self.finish(id, outcome));
        code! {
            match #interrupt {
                __pleach::Interruption::Holding => { #running }
                stopped => { #then #finish }
            }
        }
    }

    fn interrupt(&self, parent: Id, by: Id, ticked: bool) -> TokenStream {
        let (interrupt, arguments) = (self.region_method("interrupt", by), arguments());
        let (parent, by) = (self.row(parent), self.row(by));
        code!(self.#interrupt(#arguments, __pleach::Stop::below(#parent, #by, probe), #ticked))
    }

    fn is_true(&self, id: Id) -> TokenStream {
        let (check, wake) = (numbered("check", id), numbered("watch", id));
        match self.slot(id, Purpose::Wake) {
            Some(slot) => code!(({ #slot = self.#wake(cx); self.#check(cx) })),
            None => code!(self.#check(cx)),
        }
    }

    /// What a `lower` guard sees, as a `Watch`.
    fn look(&self, guard: Id) -> TokenStream {
        let (is_true, is_ready) = (self.is_true(guard), self.is_ready(guard + 1));
        code!(__pleach::Watch::of(#is_true, || #is_ready))
    }

    /// False only if `id` is a `Cooldown` that is not over, perhaps inside a subtree.
    pub(super) fn is_ready(&self, id: Id) -> TokenStream {
        match self.machine[id].op {
            Op::Cooldown(_) => {
                let over = self.names.field(id);
                code!(memory.#over.has_passed(Self::now(cx)))
            }
            Op::Use(_) => {
                let (cooldown, ask) =
                    (self.cooldown_end(id), self.call_subtree(id, code!(IsReady)));
                code!(#cooldown.is_none() || #ask == __pleach::Status::Success)
            }
            _ => code!(true),
        }
    }

    /// When `id` stops being a `Cooldown` that is not over, as an `Option<Deadline>`.
    pub(super) fn cooldown_end(&self, id: Id) -> TokenStream {
        let field = self.names.field(id);
        match self.machine[id].op {
            Op::Cooldown(_) => code!(__pleach::Some(memory.#field)),
            Op::Use(subtree) => {
                let ty = &subtree.ty;
                code!(<#ty as __pleach::Machine>::cooldown(&memory.#field))
            }
            _ => code!(__pleach::None),
        }
    }
}

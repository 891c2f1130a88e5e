//! `ReactiveSequence` and `ReactiveFallback`.

use proc_macro2::TokenStream;

use super::Emitter;
use super::dispatch::apart;
use super::flow::{arguments, status};
use super::states::PAGE;
use crate::machine::Id;
use crate::syntax::Outcome;

impl Emitter<'_> {
    pub(super) fn reactive(&self, id: Id, goes_on: Outcome) -> TokenStream {
        let children = &self.machine[id].children;
        let runners: Vec<_> =
            children.iter().filter(|&&child| !self.machine.points(child).is_empty()).collect();
        let (goes_on, still_running) = (status(goes_on), self.running(id));
        let ticks = children.iter().enumerate().map(|(position, child)| {
            let (enter, dispatch) = (self.go_to(*child), self.dispatch(*child));
            if self.machine.points(*child).is_empty() {
                code!({ #enter })
            } else if runners.last() == Some(&child) {
                code!(if running == #position { #dispatch } else { #enter })
            } else {
                // Its tick comes before the halt of a later child, so for a moment both have a state.
                code!(if running == #position { #dispatch } else { let state = &mut fresh; #enter })
            }
        });
        let mut ticks: Vec<_> = ticks.collect();
        if ticks.len() > 2 * PAGE {
            ticks = ticks.chunks(PAGE).map(|ticks| apart(in_turn(ticks, &goes_on))).collect();
        }
        let ticks = in_turn(&ticks, &goes_on);

        let (idle, row, stop) = (self.idle(id), self.row(id), self.region_method("stop", id));
        let (fresh, stays, old) = match runners[..] {
            [] | [_] => (code!(), code!(), code!(&mut *state)),
            _ => (
                code!(let mut fresh = #idle;),
                code!(&&fresh.is_idle()),
                code!(&mut __pleach::replace(state, fresh)),
            ),
        };
        let halt = (!runners.is_empty()).then(|| {
            code! {
                if ::core::matches!(status, __pleach::Status::Running) #stays {
                    return { #still_running };
                }
                let old = #old;
                if !old.is_idle() {
                    self.#stop(old, memory, cx, probe, __pleach::Stop::below(#row, #row, probe));
                }
            }
        });
        let branch = self.branch(id, code!(status), still_running.clone(), |_| code!());
        let body = code!(#fresh let status = #ticks; #halt #branch);
        let poll =
            self.step(&self.names.method("poll", id), id, code!(running: __pleach::usize), body);
        let enter = self.enter(id, self.poll(id, code!(__pleach::usize::MAX)));
        code!(#enter #poll)
    }

    /// A tick of a reactive node, whose child at position `running` was running.
    pub(super) fn poll(&self, id: Id, running: TokenStream) -> TokenStream {
        let (poll, arguments) = (self.names.method("poll", id), arguments());
        code!(self.#poll(#arguments, #running))
    }
}

/// The first of `ticks` whose status is not `goes_on`, or else that status.
fn in_turn(ticks: &[TokenStream], goes_on: &TokenStream) -> TokenStream {
    code!('children: {
        #(
            let status = #ticks;
            if !::core::matches!(status, #goes_on) {
                break 'children status;
            }
        )*
        #goes_on
    })
}

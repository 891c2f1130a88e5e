//! `Parallel`, `Race` and `SimpleParallel`. A child that has finished is an idle lane.

use proc_macro2::TokenStream;

use super::Emitter;
use super::flow::arguments;
use super::names::number;
use crate::machine::{Id, Purpose};
use crate::syntax::Thresholds;

impl Emitter<'_> {
    pub(super) fn parallel(&self, id: Id, thresholds: Thresholds) -> TokenStream {
        let (advance, arguments) = (self.names.method("advance", id), arguments());
        let [successes, failures, owed] = [Purpose::Successes, Purpose::Failures, Purpose::Owed]
            .map(|purpose| self.slot(id, purpose));
        let point = self.point(id, self.initial(&self.lanes_record(id)));
        let enter = self.enter(
            id,
            code! {
                (#successes, #failures, #owed) = (0, 0, 0);
                *state = #point;
                self.#advance(#arguments, true)
            },
        );
        let resume = self.resume(id, code!(self.#advance(#arguments, false)));
        let advance =
            self.step(&advance, id, code!(entering: __pleach::bool), self.advance(id, thresholds));
        let (stop, holds) = (self.stop_lanes(id), self.lanes_hold(id));
        code!(#enter #resume #advance #stop #holds)
    }

    fn advance(&self, id: Id, thresholds: Thresholds) -> TokenStream {
        let (successes, failures) =
            (self.slot(id, Purpose::Successes), self.slot(id, Purpose::Failures));
        let (enough, too_many) = (number(thresholds.successes), number(thresholds.failures));
        let is_decided = code!(#successes >= #enough || #failures >= #too_many);

        let children = &self.machine[id].children;
        let (counted, background) = thresholds.split(children);
        let tick = |child: Id| {
            let (tick, lane) = (self.region_method("tick", child), self.names.field(child));
            code!(self.#tick(&mut lanes.#lane, memory, cx, probe))
        };
        let ticks = counted.iter().zip(1_usize..).map(|(&child, ticked)| {
            let (lane, tick) = (self.names.field(child), tick(child));
            code! {
                if entering || !lanes.#lane.is_idle() {
                    match #tick {
                        __pleach::Status::Running => unfinished = true,
                        __pleach::Status::Success => #successes = #successes.saturating_add(1),
                        __pleach::Status::Failure => #failures = #failures.saturating_add(1),
                    }
                    if #is_decided {
                        break 'lanes #ticked;
                    }
                }
            }
        });
        let background = background.iter().map(|&child| tick(child));

        let (bind, row, running) = (self.bind(id, code!(lanes)), self.row(id), self.running(id));
        let (stop, hold) =
            (self.names.method("stop_lanes", id), self.names.method("lanes_hold", id));
        let finish = self.leave_point(id, self.finish_by(id, code!(#successes >= #enough)));
        // Lanes can run out before a decision only after a panic in one of them.
        code! {
            #bind
            let ticked = 'lanes: {
                if #is_decided {
                    break 'lanes 0;
                }
                let mut unfinished = false;
                #(#ticks)*
                if !unfinished {
                    break 'lanes 0;
                }
                #(#background;)*
                return { #running };
            };
            let stop = __pleach::Stop::below(#row, #row, probe);
            if self.#hold(lanes, memory) {
                self.#stop(lanes, memory, cx, probe, stop.with(__pleach::Pass::Release), 0);
                if !self.#stop(lanes, memory, cx, probe, stop.with(__pleach::Pass::Wind), ticked) {
                    return { #running };
                }
            } else {
                self.#stop(lanes, memory, cx, probe, stop, 0);
            }
            #finish
        }
    }

    /// One pass over the lanes, of which the first `ticked` have had this tick. Says if all are idle.
    fn stop_lanes(&self, id: Id) -> TokenStream {
        let passes = self.machine[id].children.iter().enumerate().map(|(position, &child)| {
            let (stop, lane, row) =
                (self.region_method("stop", child), self.names.field(child), self.row(child));
            code! {
                let pass = stop.pass.unless(#position < ticked);
                self.#stop(&mut lanes.#lane, memory, cx, probe, stop.lane(#row).with(pass));
                if !lanes.#lane.is_idle() {
                    idle = false;
                    owed |= pass == __pleach::Pass::Wait;
                }
            }
        });
        let (name, lanes, surroundings) =
            (self.names.method("stop_lanes", id), self.payload(id), self.surroundings(id));
        let owed = self.slot(id, Purpose::Owed);
        code! {
            #[inline]
            fn #name(&mut self, lanes: &mut #lanes, #surroundings, stop: __pleach::Stop, ticked: __pleach::usize) -> __pleach::bool {
                let (mut idle, mut owed) = (true, false);
                #(#passes)*
                if !idle {
                    #owed = __pleach::u8::from(owed);
                }
                idle
            }
        }
    }

    /// Serves `@` nodes too.
    pub(super) fn lanes_hold(&self, id: Id) -> TokenStream {
        let children = &self.machine[id].children;
        let host = children.first().map_or(Some(id), |&child| self.machine[child].host);
        let holds = children.iter().map(|&child| self.region_method("holds", child));
        let fields = children.iter().map(|&child| self.names.field(child));
        let (name, lanes) = (self.names.method("lanes_hold", id), self.payload(id));
        let memory = self.generic(&self.names.memory(host));
        code! {
            #[inline]
            fn #name(&self, lanes: &#lanes, memory: &#memory) -> __pleach::bool {
                #(if self.#holds(&lanes.#fields, memory) { return true; })*
                false
            }
        }
    }
}

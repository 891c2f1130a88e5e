//! What can be asked of a whole state enum: to tick, to stop, and how it stands.

use proc_macro2::TokenStream;

use super::Emitter;
use super::dispatch::Case;
use super::flow::{arguments, status};
use crate::machine::{Id, Region};
use crate::syntax::{Op, Outcome, Stored};

impl Emitter<'_> {
    pub(super) fn region(&self, region: &Region) -> TokenStream {
        let interrupt = (region.root == 0 || !region.interrupters.is_empty())
            .then(|| self.interrupt_method(region));
        let methods = [
            self.tick(region),
            self.stop(region),
            self.holds(region),
            self.wake(region),
            self.report(region),
        ];
        code!(#(#methods)* #interrupt)
    }

    pub(super) fn reading_parameters(&self, id: Id) -> TokenStream {
        let state = self.generic(&self.state(id));
        let memory = self.generic(&self.names.memory(self.machine[id].host));
        code!(&self, state: &#state, memory: &#memory)
    }

    /// Every variant is listed, which spares the jump table a bounds check.
    fn tick(&self, region: &Region) -> TokenStream {
        let (root, arguments) = (region.root, arguments());
        let (idle, enter) = (self.idle(root), self.go_to(root));
        // A lane's owner does not tick what it has interrupted, but a program may.
        let stopping = (root == 0).then(|| {
            code! {
                if state.mark() == __pleach::Mark::OUTSIDE && self.holds(state, memory) {
                    return self.wind_down(#arguments);
                }
            }
        });
        let stranded =
            if root == 0 { code!(self.wind_down(#arguments)) } else { status(Outcome::Failure) };
        let twins = Some(self.unticked_twins(region)).filter(|twins| !twins.is_empty());
        let mut cases = self.cases(self.resuming(root));
        cases.extend(twins.map(|patterns| Case { patterns, body: stranded }));
        let switch = self.switch(code!(#idle => { #enter }), cases, status(Outcome::Failure));
        let subtree = self.subtree_first(root);
        let body = code!(#stopping #subtree #switch);
        self.step(&self.region_method("tick", root), root, code!(), body)
    }

    /// A lone subtree's state lends its spare tags to the outer enum. Asked first, one comparison
    /// picks between two jump tables; in the `match`, the tag would be decoded and both taken.
    fn subtree_first(&self, root: Id) -> Option<TokenStream> {
        let resumed = self.machine.resumed(root).into_iter().map(|resumed| resumed.node);
        let mut subtrees = resumed.filter(|&node| matches!(self.machine[node].op, Op::Use(_)));
        let only = subtrees.next().filter(|_| subtrees.next().is_none())?;
        let (pattern, resume) = (self.ticked_pattern(only, code!(_)), self.call("resume", only));
        Some(code!(if let #pattern = state { return #resume; }))
    }

    fn stop(&self, region: &Region) -> TokenStream {
        let body =
            self.at_each(region.points.iter().copied(), |point| self.stop_point(point), code!());
        let (name, parameters) =
            (self.region_method("stop", region.root), self.parameters(region.root));
        code! {
            #[inline]
            fn #name(#parameters, stop: __pleach::Stop) {
                #body
            }
        }
    }

    fn stop_point(&self, point: Id) -> TokenStream {
        let (row, cool, idle) = (self.row(point), self.cool(point), self.idle(point));
        let leave = code!(*state = #idle;);
        let halted = code!(then_some(__pleach::End::Halted));
        let (how, end) = match self.machine[point].op {
            Op::Run(action) => {
                let end = self.names.method("end", point);
                let how =
                    self.act(point, action, "interrupt_pass", code!(stored), code!(stop.pass));
                (how, code!(self.#end(state, cx, how);))
            }
            Op::Use(subtree) => {
                let (ty, stop) = (
                    &subtree.ty,
                    self.call_subtree(point, code!(Stop(stored, stop.pass, stop.by))),
                );
                (code!({ #stop; (!<#ty as __pleach::Machine>::is_running(stored)).#halted }), leave)
            }
            Op::Parallel(_) => {
                let stop = self.names.method("stop_lanes", point);
                (code!(self.#stop(stored, memory, cx, probe, stop, 0).#halted), leave)
            }
            Op::Custom(control) => {
                let obey = self.names.method("obey", point);
                let how = code!(self.#obey(stored, memory, cx, probe, __pleach::Order::Stop(stop.pass), stop));
                (how, self.end_custom(point, control))
            }
            Op::Logic => return code!(stored.halt(stop, probe); #leave),
            _ => return code!(#leave probe.close(#row, __pleach::End::Halted, stop); #cool),
        };
        code! {
            match #how {
                __pleach::Some(how) => { #end probe.close(#row, how, stop); #cool }
                __pleach::None => { state.hold(stop.mark); probe.hold(#row, stop); }
            }
        }
    }

    /// One tick's worth of an interruption. `ticked` says that the branch has had this tick.
    fn interrupt_method(&self, &Region { root, .. }: &Region) -> TokenStream {
        let [name, stop, holds] =
            ["interrupt", "stop", "holds"].map(|verb| self.region_method(verb, root));
        let (parameters, arguments) = (self.parameters(root), arguments());
        code! {
            #[inline]
            fn #name(#parameters, stop: __pleach::Stop, ticked: __pleach::bool) -> __pleach::Interruption {
                if !self.#holds(state, memory) {
                    self.#stop(#arguments, stop);
                    return __pleach::Interruption::Halted;
                }
                self.#stop(#arguments, stop.with(__pleach::Pass::Release));
                self.#stop(#arguments, stop.with(__pleach::Pass::Wind.unless(ticked)));
                if state.is_idle() { __pleach::Interruption::WoundDown } else { __pleach::Interruption::Holding }
            }
        }
    }

    fn holds(&self, region: &Region) -> TokenStream {
        let body =
            self.at_each(self.holders(region), |point| self.point_holds(point), code!(false));
        let (holds, parameters) =
            (self.region_method("holds", region.root), self.reading_parameters(region.root));
        code! {
            #[inline]
            fn #holds(#parameters) -> __pleach::bool {
                #body
            }
        }
    }

    fn point_holds(&self, point: Id) -> TokenStream {
        let (field, lanes_hold) = (self.names.field(point), self.names.method("lanes_hold", point));
        match self.machine[point].op {
            Op::Run(action) => self.ask(point, action, "holds"),
            Op::Use(Stored { ty, .. }) => {
                code!(<#ty as __pleach::Machine>::holds(stored, &memory.#field))
            }
            Op::Custom(control) => {
                let (host, below) = (self.host(control), self.names.method("below", point));
                code! {
                    memory.#field.as_ref().is_some_and(|control| #host::holds(control, &stored.progress))
                        || self.#lanes_hold(stored, &memory.#below)
                }
            }
            _ => code!(self.#lanes_hold(stored, memory)),
        }
    }

    fn report(&self, region: &Region) -> TokenStream {
        let body =
            self.at_each(region.points.iter().copied(), |point| self.report_point(point), code!());
        let (name, state) =
            (self.region_method("report", region.root), self.generic(&self.state(region.root)));
        code! {
            #[inline]
            fn #name(state: &#state, probe: &mut impl __pleach::Probe) {
                #body
            }
        }
    }

    fn report_point(&self, point: Id) -> TokenStream {
        let (row, top) = (self.row(point), self.row(self.machine.region(point).root));
        let below = match self.machine[point].op {
            Op::Logic => return code!(stored.report(probe);),
            Op::Use(Stored { ty, .. }) => code! {
                let place = probe.descend(#row);
                <#ty as __pleach::Machine>::report(stored, probe);
                probe.ascend(place);
            },
            Op::Parallel(_) | Op::Custom(_) => {
                let children = &self.machine[point].children;
                let reports = children.iter().map(|&child| self.region_method("report", child));
                let lanes = children.iter().map(|&child| self.names.field(child));
                code!(#(Self::#reports(&stored.#lanes, probe);)*)
            }
            _ => code!(),
        };
        code!(#below probe.leave(#row, #top, __pleach::Status::Running);)
    }
}

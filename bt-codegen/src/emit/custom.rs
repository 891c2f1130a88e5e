//! `@` nodes. The runtime's `Host` has the rules; this gives it the children.

use proc_macro2::TokenStream;

use super::Emitter;
use super::flow::arguments;
use super::names::numbered;
use super::types::Field;
use crate::machine::Id;
use crate::syntax::{Expr, Stored};

impl Emitter<'_> {
    pub(super) fn custom(&self, id: Id, control: &Stored<Vec<Expr>>) -> TokenStream {
        let (host, field, build) =
            (self.host(control), self.names.field(id), numbered("build", id));
        let (point, resume) =
            (self.point(id, self.initial(&self.lanes_record(id))), self.call("resume", id));
        let enter = self.enter(
            id,
            code! {
                let control = memory.#field.get_or_insert_with(|| self.#build(cx));
                #host::start(control, cx);
                *state = #point;
                #resume
            },
        );

        let (bind, obey, row) =
            (self.bind(id, code!(lanes)), self.names.method("obey", id), self.row(id));
        let (running, end) = (self.running(id), self.end_custom(id, control));
        let finish = self.finish_by(id, code!(how == __pleach::End::Success));
        let resume = self.resume(
            id,
            code! {
                #bind
                let stop = __pleach::Stop::below(#row, #row, probe);
                match self.#obey(lanes, memory, cx, probe, __pleach::Order::Tick, stop) {
                    __pleach::None => { #running }
                    __pleach::Some(how) => { #end #finish }
                }
            },
        );

        let (obey, holds) = (self.obey(id, &host), self.lanes_hold(id));
        let children = self.machine[id].children.iter().map(|&child| self.drive(id, child));
        code!(#enter #resume #obey #holds #(#children)*)
    }

    /// Always written the same way, so that a missing `Control` is one error.
    pub(super) fn host(&self, control: &Stored<Vec<Expr>>) -> TokenStream {
        let (ty, context) = (&control.ty, &self.header.context.ty);
        code!(<#ty as __pleach::Host<#context>>)
    }

    /// Leaves the point of `id`, and ends its node with `how`.
    pub(super) fn end_custom(&self, id: Id, control: &Stored<Vec<Expr>>) -> TokenStream {
        let (host, field) = (self.host(control), self.names.field(id));
        self.leave_point(
            id,
            code! {
                if let __pleach::Some(control) = &mut memory.#field {
                    #host::end(control, cx, how);
                }
            },
        )
    }

    fn obey(&self, id: Id, host: &TokenStream) -> TokenStream {
        let children = &self.machine[id].children;
        let methods =
            |verb: &'static str| children.iter().map(move |&child| self.names.method(verb, child));
        let (standing, drive) = (methods("standing"), methods("drive"));
        let fields: Vec<_> = children.iter().map(|&child| self.names.field(child)).collect();
        let positions: Vec<_> = (0..children.len()).collect();
        let report = methods("report");
        let (name, lanes, surroundings) =
            (self.names.method("obey", id), self.payload(id), self.surroundings(id));
        let (control, below, row) =
            (self.names.field(id), self.names.method("below", id), self.row(id));
        code! {
            #[inline]
            fn #name(
                &mut self,
                lanes: &mut #lanes,
                #surroundings,
                order: __pleach::Order,
                stop: __pleach::Stop,
            ) -> __pleach::Option<__pleach::End> {
                let __pleach::Some(control) = &mut memory.#control else {
                    return __pleach::Some(__pleach::End::Failure);
                };
                let memory = &mut memory.#below;
                let standing = [#(self.#standing(&lanes.#fields, memory)),*];
                let how = #host::obey(control, order, &mut lanes.progress, standing, cx, |position, order, cx| {
                    match position {
                        #(#positions => self.#drive(&mut lanes.#fields, memory, cx, probe, order, stop),)*
                        _ => (__pleach::Status::Failure, __pleach::Lane::IDLE),
                    }
                });
                if order.is_a_tick() {
                    #(if lanes.progress.skipped(#positions) { Self::#report(&lanes.#fields, probe); })*
                    probe.describe(#row, |description| #host::describe(control, description));
                }
                how
            }
        }
    }

    fn drive(&self, id: Id, child: Id) -> TokenStream {
        let (standing, drive) =
            (self.names.method("standing", child), self.names.method("drive", child));
        let [tick, stop, holds] =
            ["tick", "stop", "holds"].map(|verb| self.region_method(verb, child));
        let (reading, parameters) = (self.reading_parameters(child), self.parameters(child));
        let (arguments, parent, row) = (arguments(), self.row(id), self.row(child));
        let remembered = self.memory_fields(child..self.machine[child].end);
        let forget =
            remembered.iter().map(|Field { name, initial, .. }| code!(memory.#name = #initial;));
        code! {
            #[inline]
            fn #standing(#reading) -> __pleach::Lane {
                __pleach::Lane {
                    running: !state.is_idle(),
                    holds: self.#holds(state, memory),
                    interrupted: state.mark() == __pleach::Mark::OUTSIDE,
                }
            }

            #[inline]
            fn #drive(#parameters, order: __pleach::Order, stop: __pleach::Stop) -> (__pleach::Status, __pleach::Lane) {
                let status = match order {
                    __pleach::Order::Tick => self.#tick(#arguments),
                    __pleach::Order::Stop(pass) => {
                        let stop = stop.or_own(pass, #parent, probe);
                        self.#stop(#arguments, stop.lane(#row).with(pass));
                        __pleach::Status::Failure
                    }
                    __pleach::Order::Forget => {
                        #(#forget)*
                        __pleach::Status::Failure
                    }
                };
                (status, self.#standing(state, memory))
            }
        }
    }
}

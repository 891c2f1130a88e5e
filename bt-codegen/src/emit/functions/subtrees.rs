//! Calls on a subtree, and on the lanes that are lent to one or to an `@` node.

use pleach_machine::machine::{
    Bindings, Content, Keeper, Lane, LaneId, StateId, Subtree, Test, Usage, VariableId,
};
use pleach_machine::tree::{Expr, Role};
use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::{Printed, Printer, Routine};
use crate::emit::emitter::{bound_type, index, joined};
use crate::emit::records::parameter_field;
use crate::emit::states::Field;
use crate::syntax::{Op, Row};
use crate::tokens::{first_span, generated_at};

impl Printer<'_> {
    /// Hands the subtree in `state` a `Call`. Through a `with`, the status comes with the time on its clock.
    pub(super) fn call_subtree(&mut self, state: StateId, call: TokenStream) -> TokenStream {
        let Content::Subtree(Subtree { memory, lanes, .. }) = self.content(state).1 else {
            return code!();
        };
        self.open(state);
        let mut children = (!lanes.is_empty()).then(|| self.lent(lanes, false));
        if lanes.iter().any(|&lane| self.inputs(lane).is_some()) {
            self.before(at!(self; let handed = __pleach::Cell::new(None);));
            children = children.map(|children| at!(self; __pleach::Taking(#children, &handed)));
        }
        self.call_tree(*memory, call, children)
    }

    pub(super) fn parked(&self, memory: VariableId) -> Option<TokenStream> {
        self.emitter.parked(memory).map(|parked| self.of_tick(parked))
    }

    /// `call` is a variant of `Call`.
    fn call_tree(
        &self,
        memory: VariableId,
        call: TokenStream,
        children: Option<TokenStream>,
    ) -> TokenStream {
        let keep = self.emitter.keep_of(memory);
        let call = at!(self; Call::<_, #keep>::#call);
        let (row, memory, probe) =
            (self.plan.machine.variables[memory].node(), self.variable(memory), self.probe());
        let (node, ty, at) = (self.plan.node(row), self.emitter.stored(row), self.row(row));
        if node.code.part().is_some() {
            return self.evaluate_with(
                Expr { node: row, role: Role::With },
                at!(self; #call, &mut #memory, #probe.subtree(#at)),
            );
        }
        if node.code.wiring.is_some() {
            let (ty, instance) = (self.users(ty), self.offset_instance(row));
            return at!(self; <#ty as __pleach::xml::CallKeyed>::call(#call, &mut #memory, cx, #probe.subtree(#at), keys, #instance));
        }
        // Either way, a type that is no tree draws no second error for its context.
        let has_alias = node.code.stored.as_ref().is_some_and(|it| !self.emitter.is_generic(it));
        let ty = if has_alias { ty } else { self.emitter.subtree_part(&ty, "Itself") };
        let method = self.as_trait(ty, code!(SubtreeFor), "call");
        let Some(children) = children else {
            return at!(self; #method(#call, &mut #memory, cx, #probe.subtree(#at), &mut ()));
        };
        // The children need this tree's memory, so the subtree's is taken out of it for the call.
        at! {self; ({
            let mut lent = __pleach::replace(&mut #memory, __pleach::New::NEW);
            let status = #method(#call, &mut lent, cx, #probe.subtree(#at), &mut #children);
            #memory = lent;
            status
        })}
    }

    pub(super) fn stop_subtree(&mut self, state: StateId, subtree: &Subtree) -> TokenStream {
        let keeps = self.keeps(subtree.keeper);
        let (call, how) = (
            self.call_subtree(
                state,
                at!(self; Stop(subtree, subtree_locals, stop.in_subtree(#keeps))),
            ),
            at!(self; __pleach::halted_if(subtree.is_idle())),
        );
        if subtree.is_marked {
            at!(self; #call; stop.mark(mark, #how))
        } else {
            at!(self; #call; #how)
        }
    }

    pub(super) fn stop_child(&mut self, position: usize, keeper: Option<Keeper>) -> TokenStream {
        let (position, keeps) = (index(position), self.keeps(keeper));
        at! {self;
            children.command(#position, Command::Stop { pass: stop.pass, keeps: #keeps, by: t.probe.stopper() }, cx);
            *holds = children.activity(#position).holds;
            stop.mark(mark, __pleach::halted_if(!children.activity(#position).is_running))
        }
    }

    fn keeps(&mut self, keeper: Option<Keeper>) -> TokenStream {
        self.test(&keeper.map_or(Test::Always(false), Test::Keeps)).code()
    }

    pub(super) fn descend(&mut self, state: StateId) -> Printed {
        let taken = self.emitter.filled(state, |field| self.initial_field(field));
        let body = match *self.content(state).1 {
            Content::Subtree(Subtree { memory, .. }) => {
                let parked = self.parked(memory);
                let restore = self.with_prelude(|printer| {
                    printer.call_subtree(state, at!(printer; Restore(subtree, subtree_locals)))
                });
                at!(self; let Some(subtree_locals) = #parked.take() else { return }; *self = #taken; #restore;)
            }
            Content::Child { position, .. } => {
                let position = index(position);
                at!(self; *self = #taken; children.command(#position, Command::Restore, cx);)
            }
            _ => code!(),
        };
        Printed::new(code!(), None, body)
    }

    /// Lends lanes that are idle. They can only be asked whether they are ready, and in a look for an event.
    fn lend_idle(&mut self, lanes: &[LaneId], is_a_look: bool) -> Option<TokenStream> {
        let answers = Vec::from_iter(lanes.iter().map(|&lane| {
            let lane = &self.plan.machine.lanes[lane];
            let is_ready = self.test(&lane.is_ready).code();
            if !is_a_look {
                return at!(self; FullStatus::from(#is_ready));
            }
            let has_event = self.test(&has_event(lane)).code();
            at!(self; FullStatus::from(match command { Command::Look => #has_event, _ => #is_ready }))
        }));
        (!lanes.is_empty()).then(|| self.lend_by_index(code!(), Vec::new(), answers, false))
    }

    pub(super) fn is_subtree_ready(&mut self, memory: VariableId, lanes: &[LaneId]) -> TokenStream {
        let children = self.lend_idle(lanes, false);
        let answer = self.call_tree(memory, at!(self; IsReady), children);
        let row = self.plan.machine.variables[memory].node();
        if self.plan.node(row).code.part().is_none() {
            return at!(self; #answer == FullStatus::Success);
        }
        // The `with` is not evaluated for a subtree that can always start.
        let (outlook, keep, memory) = (
            self.emitter.subtree_part(&self.emitter.stored(row), "outlook"),
            self.emitter.keep_of(memory),
            self.variable(memory),
        );
        at!(self; #outlook::<#keep>(&#memory, &[]).ready_at.is_none() || #answer.0 == FullStatus::Success)
    }

    /// An idle subtree has no parameters, so its arguments are evaluated for each look that needs them.
    pub(super) fn subtree_has_event(
        &mut self,
        memory: VariableId,
        lanes: &[LaneId],
    ) -> TokenStream {
        let row = self.plan.machine.variables[memory].node();
        let (watches, needs_arguments, keep, built) = (
            self.emitter.watches(row, true),
            self.emitter.subtree_part(&self.emitter.stored(row), "LOOKS_AT_PARAMETERS"),
            self.emitter.keep_of(memory),
            self.built(row).1,
        );
        let children = self.lend_idle(lanes, true);
        let answer = self.call_tree(memory, at!(self; Look(&mut subtree_locals)), children);
        let status = self.plan.node(row).code.part().map(|_| code!(.0));
        let watches =
            if watches.len() > 1 { at!(self; (#(#watches)||*)) } else { code!(#(#watches)*) };
        at! {self; #watches && {
            let mut subtree_locals =
                if #needs_arguments { Some(__pleach::Subtree::into_locals::<#keep>(#built)) } else { None };
            #answer #status == FullStatus::Success
        }}
    }

    pub(super) fn look(&mut self) -> Printed {
        let has_event = self.test(&has_event(&self.plan.machine.lanes[LaneId::ROOT])).code();
        Printed::new(code!(), Some(code!(__pleach::bool)), has_event)
    }

    pub(super) fn is_ready(&mut self) -> Printed {
        let is_ready =
            self.plan.machine.readiness.as_ref().map(|it| self.test(&it.is_ready).code());
        Printed::new(code!(), Some(code!(__pleach::bool)), code!(#is_ready))
    }

    /// Builds a subtree that is inlined, for the sake of its parameters.
    pub(super) fn store_parameters(&mut self, variable: VariableId) -> Printed {
        let (parameters, built) = self.built(self.plan.machine.variables[variable].node());
        let fields =
            self.emitter.bindings(variable).into_iter().map(|it| parameter_field(&it.name));
        let (bound, store) = (
            joined(&Vec::from_iter(fields.map(|field| at!(self; locals.#field)))),
            self.store(Bindings(variable)),
        );
        Printed::new(
            parameters,
            None,
            at!(self; let locals = (#built).__machine.locals; let bound = #bound; #store),
        )
    }

    /// The runtime's `Lanes`, once their parent's state is opened. If that `has_ports`, its `exchange` lends them.
    pub(super) fn lent(&mut self, lanes: &[LaneId], has_ports: bool) -> TokenStream {
        let (mut stored, mut activities, mut commands) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &lane) in lanes.iter().enumerate() {
            let receiver = self
                .emitter
                .has_enum(lane)
                .then(|| index(stored.len()))
                .map(|position| at!(self; lanes.#position));
            stored.extend(receiver.as_ref().map(|_| self.field(Field::Lane(lane))));
            activities.push(
                receiver
                    .as_ref()
                    .map_or(at!(self; Activity::IDLE), |lane| at!(self; Activity::of(#lane))),
            );
            let t = self.lend();
            let command = self.call_on(receiver, Routine::Command(lane), t, at!(self; command));
            commands.push(match self.inputs(lane) {
                Some(inputs) => {
                    let take = self.take_inputs(inputs, position);
                    at!(self; { #take #command })
                }
                None => command,
            });
        }
        self.lend_by_index(at!(self; #(&mut *#stored,)*), activities, commands, has_ports)
    }

    /// Hands over the values of the `Child` at `row`, if it has any.
    pub(super) fn hand(&self, row: Row, position: usize) -> Option<TokenStream> {
        self.plan.node(row).code.values()?;
        let values = self.evaluate(Expr { node: row, role: Role::Build });
        let each = self
            .plan
            .own
            .values()
            .into_keys()
            .map(|it| if it == position { at!(self; Some(#values)) } else { at!(self; None) });
        Some(at!(self; children.hand((#(#each,)*));))
    }

    /// The variable for what a lent lane is handed.
    fn inputs(&self, lane: LaneId) -> Option<VariableId> {
        let root = self.plan.machine.lanes[lane].root;
        self.emitter
            .variable(root, |it| it == Usage::Bound)
            .filter(|_| self.plan.node(root).op == Op::Inputs)
    }

    fn take_inputs(&self, inputs: VariableId, position: usize) -> TokenStream {
        let user = self.plan.machine.node(self.plan.machine.variables[inputs].node()).parent;
        let (subtree, position) = (self.emitter.stored(user), index(position));
        let (values, store) =
            (bound_type(&self.emitter.bindings(inputs)), self.store(Bindings(inputs)));
        let span = generated_at(first_span(&subtree));
        let take = self.users(
            quote_spanned!(span=> <#subtree as __pleach::Hands<#position, #values>>::take(&handed)),
        );
        at!(self; if let Some(bound) = #take { #store })
    }

    fn lend_by_index(
        &self,
        lanes: TokenStream,
        activities: Vec<TokenStream>,
        commands: Vec<TokenStream>,
        has_ports: bool,
    ) -> TokenStream {
        let [activities, commands] = [activities, commands].map(|arms| {
            let positions = (0..arms.len()).map(index);
            at!(self; #(#positions => #arms,)*)
        });
        let lend = if has_ports { at!(self; exchange.lend) } else { at!(self; __pleach::lend) };
        let keys = Vec::from_iter(has_ports.then(|| at!(self; keys)));
        at! {self;
            #lend(
                #(#keys,)*
                (#lanes),
                |lanes, index| match index { #activities _ => Activity::IDLE },
                #[cfg_attr(not(debug_assertions), inline(always))]
                |lanes, index, command, cx #(, #keys)*| match index { #commands _ => FullStatus::Failure },
            )
        }
    }

    pub(super) fn command(&mut self, id: LaneId) -> Printed {
        let lane = &self.plan.machine.lanes[id];
        let (tick, root) = (
            self.call_with(Routine::Function(lane.tick), at!(self; t), code!()),
            self.row(lane.root),
        );
        let stop = self.emitter.has_enum(id).then(|| {
            self.frame.lends = true;
            self.call_with(
                Routine::Stop(id),
                at!(self; t.with(t.probe.by_stopper(by))),
                at!(self; Stop::by_owner(pass, #root, keeps)),
            )
        });
        let restore = lane
            .restore
            .map(|restore| self.call_with(Routine::Function(restore), at!(self; t), code!()));
        let (forget, is_ready) = (self.steps(&lane.forget), self.test(&lane.is_ready).code());
        let look = lane.listener.as_ref().map(|listener| {
            let has_event = self.test(&Test::IsIdle(id).and(listener.has_event.clone())).code();
            at!(self; return FullStatus::from(#has_event))
        });
        let body = at! {self;
            match command {
                Command::Tick => return #tick.into(),
                Command::IsReady => return FullStatus::from(#is_ready),
                Command::Stop { pass, keeps, by } => { #stop }
                Command::Restore => { #restore }
                Command::Forget => { #forget }
                Command::Look => { #look }
            }
            FullStatus::Failure
        };
        Printed::new(at!(self; command: Command), Some(code!(FullStatus)), body).always_inlined()
    }
}

fn has_event(lane: &Lane) -> Test {
    lane.listener.as_ref().map_or(Test::Always(false), |listener| listener.has_event.clone())
}

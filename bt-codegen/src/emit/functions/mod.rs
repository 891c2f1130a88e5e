//! The machine's functions, as methods of its state enums.
//!
//! Each instruction is printed where it stands. Those that need more than a line or two call a
//! helper, which is printed once, when it is first asked for.

/// `code!`, at the node that is being printed, so that an error points to that.
macro_rules! at {
    ($printer:expr; $($tokens:tt)*) => { quote::quote_spanned!($printer.span=> $($tokens)*) };
}

mod actions;
mod contents;
mod controls;
mod exits;
mod lanes;
mod operands;
mod polls;
mod steps;
mod stops;
mod subtrees;
mod truths;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;

use pleach_machine::machine::{
    Block, FunctionId, Inlining, LaneId, Output, StateId, States, VariableId,
};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;
use syn::GenericParam;

use self::exits::Position;
use super::context::NamedContext;
use super::emitter::{Emitter, number};
use super::enums::EnumId;
use super::names::{ident, label};
use super::spans::framed;
use super::states::Field;
use crate::plan::Plan;
use crate::syntax::{Keyed, Row};
use crate::tokens::generated_at;

/// A function of the machine's, or a helper.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Routine {
    Function(FunctionId),
    /// Builds what a state holds, and takes the state.
    Start(StateId),
    StoreParameters(VariableId),
    Descend(StateId),
    /// Ends what one of these states holds, if it has a result.
    Settle(States),
    /// The same for a `let .. = run`.
    Produce(StateId),
    /// One tick of an `@` node, or one pass of a stop.
    Step(StateId),
    /// Enters a child beside the one that runs, and has this function halt that.
    Displace(FunctionId, FunctionId),
    Command(LaneId),
    Stop(LaneId),
    /// A halt by the node at this row, of a lane that is in one of these states.
    Halt(Row, States),
    /// The node and the states are given if they are known.
    Interrupt(LaneId, Option<(Row, States)>),
    MakeWay(LaneId),
    Wake(LaneId),
    IsReady,
    /// Asks the listener of the tree's root.
    Look,
}

/// A function without its name, and without the parameters that all have.
struct Printed {
    inlining: Inlining,
    parameters: TokenStream,
    output: Option<TokenStream>,
    body: TokenStream,
}

struct Printer<'a> {
    emitter: &'a Emitter<'a>,
    plan: &'a Plan<'a>,
    names: HashMap<Routine, Ident>,
    taken: BTreeSet<String>,
    pending: Vec<Routine>,
    frame: Frame,
    /// Where the node is written whose function is being printed.
    span: Span,
}

/// What is known within the function that is being printed.
#[derive(Default)]
struct Frame {
    lane: LaneId,
    node: Row,
    returns_ruling: bool,
    /// Whether it has `locals` and `memory` in place of a `t`.
    is_query: bool,
    /// Whether it is a look for events, whose `t` may have no locals.
    is_look: bool,
    lends: bool,
    /// The state whose fields are bound.
    opened: Option<StateId>,
    /// Statements that must come before the one that is being printed.
    prelude: TokenStream,
}

impl Emitter<'_> {
    pub fn functions(&self) -> TokenStream {
        let (plan, frame, span) = (self.plan, Frame::default(), Span::mixed_site());
        let mut printer = Printer {
            emitter: self,
            plan,
            names: HashMap::new(),
            taken: BTreeSet::new(),
            pending: Vec::new(),
            frame,
            span,
        };
        let root = &plan.machine.lanes[LaneId::ROOT];
        let entries = [
            Routine::Function(root.tick),
            Routine::Function(root.enter),
            Routine::Stop(LaneId::ROOT),
            Routine::Wake(LaneId::ROOT),
        ];
        let optional = [
            root.restore.map(Routine::Function),
            plan.machine.readiness.as_ref().map(|_| Routine::IsReady),
            root.listener.as_ref().map(|_| Routine::Look),
        ];
        entries
            .into_iter()
            .chain(optional.into_iter().flatten())
            .for_each(|entry| _ = printer.name(entry));

        let mut printed = BTreeMap::<LaneId, Vec<_>>::new();
        while let Some(routine) = printer.pending.pop() {
            let (lane, order) = (printer.describe(&routine).0, printer.reading_order(&routine));
            printed
                .entry(if self.has_enum(lane) { lane } else { LaneId::ROOT })
                .or_default()
                .push((order, printer.routine(&routine)));
        }
        let lanes = plan.machine.lanes.ids().filter(|&lane| self.has_enum(lane)).map(|lane| {
            let (name, mut functions) =
                (self.enum_name(EnumId::Lane(lane)), printed.remove(&lane).unwrap_or_default());
            functions.sort_by_key(|(order, _)| *order);
            let [own, provided] = [None, Some(code!(__pleach::Lane))]
                .map(|it| self.vocabulary.users(self.kept_head(it, &name)));
            let (functions, methods) =
                (functions.into_iter().map(|it| it.1), printer.lane_methods(lane));
            code!(impl #own { #(#functions)* } impl #provided { #methods })
        });
        let (lanes, aliases) =
            (TokenStream::from_iter(lanes), self.vocabulary.users(self.short_names()));
        self.vocabulary.with_imports(code!(#aliases #lanes))
    }

    fn short_names(&self) -> TokenStream {
        let parameters = self.plan.header.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => code!(#lifetime),
            GenericParam::Type(syn::TypeParam { ident, .. }) => code!(#ident),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => code!(const #ident: #ty),
        });
        let ([tick, short], code, k) = (
            ["Tick", "Code"].map(|name| self.vocabulary.own(name)),
            self.generic(&self.part("Code")),
            &self.keep,
        );
        let parameters = Vec::from_iter(parameters);
        let ([_, locals, memory], probe) =
            (self.parts(&k.to_token_stream()), self.vocabulary.own("P"));
        code! {
            type #short<#(#parameters),*> = #code;
            type #tick<'__t, #(#parameters,)* #k, #probe> = __pleach::Tick<'__t, #locals, #memory, #probe>;
        }
    }

    /// The arguments that every function has after its `t`.
    pub fn surroundings(&self) -> TokenStream {
        let children = (self.plan.machine.children > 0).then(|| code!(, children));
        let keys = self.plan.keyed.map(|_| code!(, keys, instance));
        code!(cx #children #keys)
    }
}

impl Printer<'_> {
    /// Its lane, its node, and what it does.
    fn describe(&self, routine: &Routine) -> (LaneId, Row, &'static str) {
        let machine = &self.plan.machine;
        let of_state = |state: StateId, verb| (state.lane, machine.state(state).node, verb);
        let of_lane = |lane: LaneId, verb| (lane, machine.lanes[lane].root, verb);
        match *routine {
            Routine::Function(id) => {
                (machine.functions[id].lane, machine.functions[id].node, machine.functions[id].verb)
            }
            Routine::Displace(enter, _) => {
                (machine.functions[enter].lane, machine.functions[enter].node, "displace")
            }
            Routine::Start(state) => of_state(state, "start"),
            Routine::StoreParameters(variable) => {
                (LaneId::ROOT, machine.variables[variable].node(), "start")
            }
            Routine::Descend(state) => of_state(state, "descend"),
            Routine::Settle(ref states) => of_lane(states.lane, "settle"),
            Routine::Produce(state) => of_state(state, "produce"),
            Routine::Step(state) => of_state(state, "step"),
            Routine::Command(lane) => of_lane(lane, "command"),
            Routine::Stop(lane) => of_lane(lane, "stop"),
            Routine::Halt(row, ref states) => (states.lane, row, "halt"),
            Routine::Interrupt(lane, None) => of_lane(lane, "interrupt"),
            Routine::Interrupt(lane, Some((row, _))) => (lane, row, "interrupt"),
            Routine::MakeWay(lane) => of_lane(lane, "make_way"),
            Routine::Wake(lane) => of_lane(lane, "wake"),
            Routine::IsReady => of_lane(LaneId::ROOT, "is_ready"),
            Routine::Look => of_lane(LaneId::ROOT, "look"),
        }
    }

    /// Whether it serves a whole lane, and no node.
    fn is_lanes(&self, routine: &Routine) -> bool {
        let lane = &self.plan.machine.lanes[self.describe(routine).0];
        match *routine {
            Routine::Function(id) => {
                [Some(lane.tick), Some(lane.enter), Some(lane.resume), lane.restore]
                    .contains(&Some(id))
            }
            Routine::Settle(_)
            | Routine::Command(_)
            | Routine::Stop(_)
            | Routine::Interrupt(_, None)
            | Routine::MakeWay(_)
            | Routine::Wake(_)
            | Routine::IsReady
            | Routine::Look => true,
            _ => false,
        }
    }

    /// `tick` comes first, then the nodes in their order, and then what a lane does outside a tick.
    fn reading_order(&self, routine: &Routine) -> (u8, Row, bool, &'static str) {
        let (_, row, verb) = self.describe(routine);
        let rank = if !self.is_lanes(routine) {
            1
        } else if ["tick", "enter", "resume"].contains(&verb) {
            0
        } else {
            2
        };
        (rank, row, verb == "resume" || (rank == 0 && verb != "tick"), verb)
    }

    /// Has the routine printed, if it is not yet.
    fn name(&mut self, routine: Routine) -> Ident {
        if let Some(name) = self.names.get(&routine) {
            return name.clone();
        }
        let (lane, row, verb) = self.describe(&routine);
        let is_own = self.is_lanes(&routine) && self.emitter.has_enum(lane);
        let stem = if is_own {
            verb.to_owned()
        } else {
            format!("{verb}_{}_{row}", label(self.plan.node(row)))
        };
        let scope = if is_own { usize::from(lane) } else { 0 };
        let mut name = stem.clone();
        for count in 2.. {
            if self.taken.insert(format!("{scope} {name}")) {
                break;
            }
            name = format!("{stem}_{count}");
        }
        self.pending.push(routine.clone());
        self.names.entry(routine).or_insert(ident(&name)).clone()
    }

    fn has_self(&self, routine: &Routine) -> bool {
        match *routine {
            Routine::Function(id) if self.plan.machine.functions[id].output == Output::Ruling => {
                false
            }
            Routine::Function(id) if !self.plan.machine.functions[id].needs_state => false,
            Routine::StoreParameters(_) | Routine::IsReady | Routine::Look => false,
            _ => self.emitter.has_enum(self.describe(routine).0),
        }
    }

    fn routine(&mut self, routine: &Routine) -> TokenStream {
        let (lane, row, _) = self.describe(routine);
        let is_query = matches!(routine, Routine::Wake(_) | Routine::IsReady);
        let is_look = match *routine {
            Routine::Function(id) => !self.plan.machine.functions[id].needs_state,
            _ => *routine == Routine::Look,
        };
        (self.frame, self.span) = (
            Frame { lane, node: row, is_query, is_look, ..Frame::default() },
            generated_at(self.plan.node(row).span),
        );
        let Printed { inlining, parameters, output, body } = match *routine {
            Routine::Function(id) => self.function(id),
            Routine::Start(state) => self.start(state),
            Routine::StoreParameters(variable) => self.store_parameters(variable),
            Routine::Descend(state) => self.descend(state),
            Routine::Settle(ref states) => self.settle(states),
            Routine::Produce(state) => self.produce(state),
            Routine::Step(state) => self.step_control(state),
            Routine::Displace(enter, halt) => self.displace(enter, halt),
            Routine::Command(lane) => self.command(lane),
            Routine::Stop(lane) => self.stop_pass(lane, None),
            Routine::Halt(row, ref states) => self.stop_pass(states.lane, Some((row, states))),
            Routine::Interrupt(_, ref among) => self.interrupt(among.clone()),
            Routine::MakeWay(lane) => self.make_way(lane),
            Routine::Wake(lane) => self.wake(lane),
            Routine::IsReady => self.is_ready(),
            Routine::Look => self.look(),
        };
        // In a debug build inlining would only add one function's stack to another's.
        let inline = match inlining {
            Inlining::Always => code!(#[cfg_attr(not(debug_assertions), inline(always))]),
            Inlining::Never => code!(#[inline(never)]),
            Inlining::Splice | Inlining::Hint => code!(#[inline]),
        };
        let (name, output, head) =
            (self.name(routine.clone()), output.into_iter(), self.head(routine, parameters));
        at!(self; #inline fn #name #head #(-> #output)* { #body })
    }

    /// A function's generics and parameters.
    fn head(&self, routine: &Routine, own: TokenStream) -> TokenStream {
        let (emitter, k, has_children) =
            (self.emitter, &self.emitter.keep, self.plan.machine.children > 0);
        let parts = || emitter.parts(&k.to_token_stream()).map(|part| self.users(part));
        if let Routine::Wake(_) = routine {
            let [_, locals, memory] = parts();
            let children = has_children.then(|| code!(, children: &[__pleach::Outlook]));
            return at!(self; (&self, locals: &#locals, memory: &#memory #children));
        }
        let (mut context, mut generics) = (self.plan.header.context.ty.clone(), Vec::new());
        if has_children {
            let named = NamedContext::new(&context);
            (context, generics) =
                (named.ty, named.lifetimes.iter().map(ToTokens::to_token_stream).collect());
        }
        generics.extend(
            matches!(routine, Routine::Settle(_)).then(|| code!(__E: __pleach::Ending + Lost)),
        );
        let first = if let Routine::IsReady = routine {
            let [_, _, memory] = parts();
            at!(self; memory: &mut #memory, probe: impl Probe)
        } else if self.frame.is_look {
            let ([_, locals, memory], lends) = (parts(), self.frame.lends.then(|| code!(mut)));
            at!(self; #lends t: __pleach::Tick<'_, impl __pleach::Perhaps<#locals>, #memory, impl Probe>)
        } else {
            let (this, lends) = (
                self.has_self(routine).then(|| at!(self; &mut self,)),
                self.frame.lends.then(|| code!(mut)),
            );
            let (tick, arguments) =
                (emitter.vocabulary.own("Tick"), self.users(emitter.arguments()));
            at!(self; #this #lends t: #tick<'_, #arguments #k, impl Probe>)
        };
        let (context, generics) =
            (self.users(context), (!generics.is_empty()).then(|| code!(<#(#generics),*>)));
        let children = has_children.then(|| {
            let values = self.users(emitter.values());
            at!(self; , children: &mut impl __pleach::Lanes<#context, #values>)
        });
        let keys = self
            .plan
            .keyed
            .map(|Keyed { keys, .. }| at!(self; , keys: &mut #keys, instance: __pleach::usize));
        let comma = (!own.is_empty()).then(|| code!(,));
        at!(self; #generics(#first, cx: &mut #context #children #keys #comma #own))
    }

    fn function(&mut self, id: FunctionId) -> Printed {
        let (machine, function) = (&self.plan.machine, &self.plan.machine.functions[id]);
        self.frame.returns_ruling = function.output == Output::Ruling;
        let (parameters, output) = match function.output {
            Output::Nothing => (code!(), None),
            Output::Status => (code!(), Some(self.status_type())),
            Output::Truth => (code!(), Some(code!(__pleach::bool))),
            Output::Position => (code!(), Some(code!(__pleach::usize))),
            Output::Ruling => (code!(), Some(code!(Ruling))),
            Output::Ending => (code!(stop: Stop), Some(code!(__pleach::Option<End>))),
        };
        let parameters =
            if function.has_argument { code!(argument: __pleach::u16) } else { parameters };
        let values = (id == machine.lanes[LaneId::ROOT].tick).then(|| self.tell_values());
        let body = self.body(&function.body);
        Printed { inlining: function.inlining, parameters, output, body: code!(#values #body) }
    }

    fn body(&mut self, block: &Block) -> TokenStream {
        self.block(block, Position::Tail)
    }

    /// Calls a routine of this lane or of one that is part of the state, and gives it `t`.
    fn call_with(
        &mut self,
        routine: Routine,
        t: TokenStream,
        arguments: TokenStream,
    ) -> TokenStream {
        let lane = self.describe(&routine).0;
        let receiver = self.lane(lane).filter(|_| self.has_self(&routine));
        self.call_on(receiver, routine, t, arguments)
    }

    fn call_on(
        &mut self,
        receiver: Option<TokenStream>,
        routine: Routine,
        t: TokenStream,
        arguments: TokenStream,
    ) -> TokenStream {
        let (name, around) = (self.name(routine), self.emitter.surroundings());
        let comma = (!arguments.is_empty()).then(|| code!(,));
        let is_root = self.frame.lane == LaneId::ROOT || !self.emitter.has_enum(self.frame.lane);
        let callee = match receiver {
            Some(receiver) => at!(self; #receiver.#name),
            None if is_root => at!(self; Self::#name),
            None => {
                let root = self.lane_type(LaneId::ROOT);
                at!(self; <#root>::#name)
            }
        };
        self.call_at(self.frame.node, callee, at!(self; #t, #around #comma #arguments))
    }

    /// A call that a debugger shows at the node with this row.
    fn call_at(&self, row: Row, callee: TokenStream, arguments: TokenStream) -> TokenStream {
        framed(callee, arguments, self.plan.node(row).span)
    }

    /// `call_with`, for a call that comes back.
    fn call(&mut self, routine: Routine, arguments: TokenStream) -> TokenStream {
        let t = self.lend();
        self.call_with(routine, t, arguments)
    }

    fn lend(&mut self) -> TokenStream {
        self.frame.lends = true;
        at!(self; t.lend())
    }

    /// The function's own lane, or one that is part of its state. `None` if that has no states.
    fn lane(&mut self, lane: LaneId) -> Option<TokenStream> {
        if !self.emitter.has_enum(lane) {
            return None;
        }
        if lane == self.frame.lane {
            return Some(self.this());
        }
        self.open(self.plan.machine.lanes[lane].parent?);
        Some(self.field(Field::Lane(lane)))
    }

    /// `self`, after which no field is bound.
    fn this(&mut self) -> TokenStream {
        self.frame.opened = None;
        at!(self; self)
    }

    /// Binds the fields of the state, which is known to be `state`.
    fn open(&mut self, state: StateId) {
        if self.frame.opened.replace(state) != Some(state)
            && !self.emitter.variant(state).fields.is_empty()
        {
            let pattern = self.fields(state);
            self.frame.prelude.extend(at!(self; let #pattern = self else { return Lost::LOST };));
        }
    }

    /// A pattern that binds each field under its name.
    fn fields(&self, state: StateId) -> TokenStream {
        self.emitter.filled(state, |field| self.field(field))
    }

    fn field(&self, field: Field) -> TokenStream {
        Ident::new(&self.emitter.field_name(field), self.span).into_token_stream()
    }

    /// What `print` gives, after the statements that it needs before it.
    fn with_prelude(&mut self, print: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let outer = mem::take(&mut self.frame.prelude);
        let code = print(self);
        let mut prelude = mem::replace(&mut self.frame.prelude, outer);
        prelude.extend(code);
        prelude
    }

    fn before(&mut self, statement: TokenStream) {
        self.frame.prelude.extend(statement);
    }

    /// A field of `t`, or what a query has in its place.
    fn of_tick(&self, path: TokenStream) -> TokenStream {
        if self.frame.is_query { path } else { at!(self; t.#path) }
    }

    /// The same for a field of `locals`, which a look has to [fetch](Self::fetch_locals) first.
    fn of_locals(&self, path: TokenStream) -> TokenStream {
        if self.frame.is_look { path } else { self.of_tick(path) }
    }

    fn fetch_locals(&self) -> Option<TokenStream> {
        self.frame.is_look.then(|| {
            let [_, locals, _] = self.emitter.parts(&self.emitter.keep.to_token_stream());
            let locals = self.users(locals);
            at!(self; let Some(locals) = __pleach::Perhaps::<#locals>::get(t.locals) else { return Lost::LOST };)
        })
    }

    fn probe(&self) -> TokenStream {
        self.of_tick(code!(probe))
    }

    fn variable(&self, variable: impl Into<VariableId>) -> TokenStream {
        let (variable, plan) = (variable.into(), self.plan);
        let slot = self.emitter.slot(variable);
        if plan.slots[plan.slot_of[variable]].is_remembered {
            self.of_tick(slot)
        } else {
            self.of_locals(slot)
        }
    }

    /// A row as reports count it.
    fn row(&self, row: Row) -> Literal {
        number(row - self.plan.own.root_of(row))
    }

    fn users(&self, tokens: TokenStream) -> TokenStream {
        self.emitter.vocabulary.users(tokens)
    }

    fn lane_type(&self, lane: LaneId) -> TokenStream {
        self.users(
            self.emitter.kept(&self.emitter.enum_name(EnumId::Lane(lane)), &self.emitter.keep),
        )
    }

    fn status_type(&self) -> TokenStream {
        if self.plan.machine.skips { code!(FullStatus) } else { code!(Status) }
    }
}

impl Printed {
    fn new(parameters: TokenStream, output: Option<TokenStream>, body: TokenStream) -> Self {
        Self { inlining: Inlining::Hint, parameters, output, body }
    }

    fn always_inlined(self) -> Self {
        Self { inlining: Inlining::Always, ..self }
    }
}

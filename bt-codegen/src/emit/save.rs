//! `Serialize` and `Deserialize`. bt-save has the formats: this only shows it each state and each variable.

use pleach_machine::machine::{Keeper, LaneId, State, StateId, Usage, VariableId};
use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use super::derives::{Implementer, Target};
use super::emitter::{Emitter, index, joined, number};
use super::enums::{EnumId, PAGE, fields};
use super::layout::saved_purpose;
use super::names::ident;
use super::records::parameter_field;
use super::states::Field;
use crate::plan::Storage;
use crate::syntax::Op;

impl Emitter<'_> {
    pub fn serialize(&self, it: &Implementer<'_>) -> TokenStream {
        let (name, k) = (&self.plan.header.name, &self.keep);
        let tree = code! {
            fn serialize<__S: __pleach::save::Serializer>(&self, __to: __S) -> __pleach::Result<__S::Ok, __S::Error> {
                __pleach::save::save_tree::<Self, __S>(&self.__machine, __to)
            }
        };
        let saver = code!(__saver: &mut __pleach::save::Saver<'_, impl __pleach::save::Output>);
        let parameters = self.plan.header.parameters.iter().map(|parameter| {
            let (field, ty) = (parameter_field(&parameter.name), &parameter.ty);
            code!(__pleach::save::One::<&#ty>(&locals.#field))
        });
        let (names, parameters) = (self.parameter_names(), paired(&Vec::from_iter(parameters)));
        let places = self.plan.slots.values().filter(|it| it.storage == Storage::KeptPlace);
        let places = places.map(|it| self.slot(it.variables[0]));
        let [locals, memory] = self.each_variable(|id| self.save_variable(id));
        let parts = code! {
            fn parameters(locals: &Self::Locals<#k>) -> __pleach::save::Named<impl __pleach::save::SaveFields> {
                __pleach::save::Named(#names, #parameters)
            }

            fn is_kept_within(locals: &Self::Locals<#k>, rows: ::core::ops::Range<__pleach::u16>) -> __pleach::bool {
                __pleach::is_kept_within::<#k>(&[#(#places),*], rows)
            }

            #(fn save_local(locals: &Self::Locals<#k>, index: __pleach::usize, #saver) { #locals })*
            #(fn save_memory(memory: &Self::Memory<#k>, index: __pleach::usize, #saver) { #memory })*
        };
        let lanes = self.stored_lanes().map(|lane| {
            let body = self.each_state(lane, |state| self.save_state(state));
            let (name, save) =
                (self.enum_name(EnumId::Lane(lane)), code!(fn save(&self, #saver) { #body }));
            it.implement(&code!(__pleach::save::SaveLane), &name, Target::Kept, save)
        });
        let tree = it.implement(&it.derived, name, Target::Plain, tree);
        let parts = it.implement(&it.of_subtree(Some(Keeper::User)), name, Target::Subtree, parts);
        code!(#tree #parts #(#lanes)*)
    }

    pub fn deserialize(&self, it: &Implementer<'_>) -> TokenStream {
        let (name, k) = (&self.plan.header.name, &self.keep);
        let from = code!(__D: __pleach::save::Deserializer<'__de>);
        let tree = code! {
            fn deserialize<#from>(__from: __D) -> __pleach::Result<Self, __D::Error> {
                __pleach::save::load_tree(__from)
            }
        };
        let loader = code!(__loader: &mut __pleach::save::Loader<'_, '__de, __D>);
        let (values, pattern) = unpaired(self.plan.header.parameters.iter().map(|it| &it.ty));
        let names = self.parameter_names();
        let [locals, memory] = self.each_variable(|id| self.load_variable(id));
        let parts = code! {
            fn from_machine(__machine: __pleach::save::MachineOf<Self>) -> Self {
                Self { __machine: __pleach::Machine::loaded(__machine) }
            }

            fn from_parameters<#from>(__from: __pleach::save::Source<__D>) -> __pleach::Result<Self, __D::Error> {
                __from.read(#names, |#pattern| Self::new(#(#values),*))
            }

            #(fn load_local<#from>(locals: &mut Self::Locals<#k>, index: __pleach::usize, #loader) { #locals })*
            #(fn load_memory<#from>(memory: &mut Self::Memory<#k>, index: __pleach::usize, #loader) { #memory })*
        };
        let [_, _, memory] = self.parts(&code!(#k));
        let lanes = self.stored_lanes().map(|lane| {
            let (enter, show) =
                (self.enter_any(lane), self.each_state(lane, |state| self.show_state(state)));
            let load =
                code!(fn load<#from>(&mut self, memory: &mut #memory, #loader) { #enter #show });
            let name = self.enum_name(EnumId::Lane(lane));
            it.implement(
                &code!(__pleach::save::LoadLane<'__de, #memory>),
                &name,
                Target::Kept,
                load,
            )
        });
        let tree = it.implement(&it.derived, name, Target::Plain, tree);
        let parts = it.implement(&it.of_subtree(Some(Keeper::User)), name, Target::Subtree, parts);
        code!(#tree #parts #(#lanes)*)
    }

    fn parameter_names(&self) -> TokenStream {
        let names = self.plan.header.parameters.iter().map(|it| it.name.unraw().to_string());
        code!(&[#(#names),*])
    }

    fn stored_lanes(&self) -> impl Iterator<Item = LaneId> {
        self.plan.machine.lanes.ids().filter(|&lane| self.has_enum(lane))
    }

    /// All but `Idle`.
    fn states_of(&self, lane: LaneId) -> Vec<StateId> {
        (1..self.plan.machine.lanes[lane].states.len())
            .map(|index| StateId { lane, index })
            .collect()
    }

    /// Each field of a state, with the name under which [`each_state`](Self::each_state) has it.
    fn named_fields(&self, state: StateId) -> impl Iterator<Item = (Field, TokenStream)> {
        self.variant(state).fields.iter().enumerate().map(|(at, (it, _))| (*it, field(at)))
    }

    /// A `match` on a lane.
    fn each_state(&self, lane: LaneId, body: impl Fn(StateId) -> TokenStream) -> TokenStream {
        let states = self.states_of(lane);
        let pages = states.chunk_by(|a, b| self.page_of(*a) == self.page_of(*b)).map(|states| {
            let page = self.page_of(states[0]).map(|page| self.page(EnumId::Lane(lane), page));
            let of = page.as_ref().map_or(ident("Self"), |(_, ty)| ty.clone());
            let arms = states.iter().map(|&state| {
                let (name, body) = (ident(&self.variant(state).name), body(state));
                let fields = fields(self.named_fields(state).map(|it| it.1));
                code!(#of::#name #fields => { #body })
            });
            match page {
                Some((page, _)) => code! {
                    Self::#page(state) => __pleach::evaluate(|| match state { #(#arms)* #[allow(unreachable_patterns)] _ => {} }),
                },
                None => code!(#(#arms)*),
            }
        });
        if states.is_empty() { code!() } else { code!(match self { #(#pages)* _ => {} }) }
    }

    fn save_state(&self, id: StateId) -> TokenStream {
        let &State { node, phase, .. } = self.plan.machine.state(id);
        let (row, ty) = (number(node), self.stored(node));
        let mark = self.named_fields(id).find(|it| it.0 == Field::Mark);
        let mark = mark
            .map_or(code!(__pleach::Mark::NONE), |(_, it)| code!(__pleach::StoredMark::get(#it)));
        let holds = code!(__pleach::Lane::holds(self));
        let (mut state, mut rest) = (code!(state(#row, #phase, #mark)), code!());
        for (at, (held, value)) in self.named_fields(id).enumerate() {
            match held {
                Field::Run => state = code!(leaf::<#ty, _>(#row, #mark, #holds, #value)),
                Field::Action | Field::Control => {
                    state = code!(value::<#ty>(#row, #mark, #holds, #value))
                }
                Field::Subtree(_, keeper) => {
                    let (keep, locals) = (self.keep(keeper), field(at + 1));
                    state = code!(subtree::<#ty, #keep>(#row, #mark, #value, #locals));
                }
                Field::Lane(_) => rest.extend(code!(__saver.lane(#value);)),
                _ => rest.extend(
                    field_purpose(held).map(|purpose| code!(__saver.field(#purpose, #value);)),
                ),
            }
        }
        code!(__saver.#state; #rest)
    }

    fn show_state(&self, id: StateId) -> TokenStream {
        let &State { node, phase, .. } = self.plan.machine.state(id);
        let (row, ty) = (number(node), self.stored(node));
        let shown = self.named_fields(id).enumerate().filter_map(|(at, (held, value))| {
            Some(match held {
                Field::Run => code!(__loader.leaf(#row, #value);),
                Field::Subtree(_, keeper) => {
                    let memory =
                        self.slot(self.variable(node, |it| matches!(it, Usage::Memory(_)))?);
                    let (keep, locals) = (self.keep(keeper), field(at + 1));
                    code!(__loader.subtree::<#ty, #keep>(#row, #value, #locals, &mut #memory);)
                }
                Field::Lane(_) => code!(__pleach::save::LoadLane::load(#value, memory, __loader);),
                _ => field_purpose(held)
                    .map(|purpose| code!(__loader.field(#row, #purpose, #value);))?,
            })
        });
        code!(__loader.state(#row, #phase); #(#shown)*)
    }

    fn enter_any(&self, lane: LaneId) -> TokenStream {
        let (mut states, row) =
            (self.states_of(lane), |id: &StateId| self.plan.machine.state(*id).node);
        states.sort_by_key(row);
        let arms = states.chunk_by(|a, b| row(a) == row(b));
        let arms = arms.map(|states| {
            (row(&states[0]).into(), states.iter().map(|&id| self.enter(id)).collect())
        });
        let entered = switch(code!(node), &Vec::from_iter(arms)).into_iter();
        let implied =
            TokenStream::from_iter(states.iter().filter_map(|&id| self.enter_implied(id)));
        code!(#(if let __pleach::Some((node, __phase)) = __loader.wanted(self) { #implied #entered })*)
    }

    /// Format 2 has no state for a reactive node from XML or a `TryCatch`, so one below it stands for both.
    fn enter_implied(&self, id: StateId) -> Option<TokenStream> {
        let State { node, ref content, .. } = *self.plan.machine.state(id);
        let is_implied = matches!(self.plan.node(node).op, Op::Chain { .. } | Op::TryCatch { .. });
        (is_implied && !content.lanes().is_empty()).then(|| {
            let [first, end] = [node + 1, self.plan.machine.node(node).end].map(number);
            let state = self.filled(id, blank);
            code!(if (#first..#end).contains(&node) { *self = #state; })
        })
    }

    fn enter(&self, id: StateId) -> TokenStream {
        let &State { node, phase, .. } = self.plan.machine.state(id);
        let ty = self.stored(node);
        let state = |value: TokenStream| {
            self.filled(id, |held| match held {
                Field::Run
                | Field::Action
                | Field::Control
                | Field::SubtreeLocals
                | Field::Suspended => value.clone(),
                _ => blank(held),
            })
        };
        let (blank, filled) = (state(code!()), state(code!(value)));
        let enter = self.named_fields(id).find_map(|(held, _)| {
            Some(match held {
                Field::Run => {
                    return Some(
                        code!(__loader.enter_leaf::<Self, #ty, _>(self, __phase, |value| #filled);),
                    );
                }
                Field::Action => code!(enter_with::<Self, #ty>(self, |value| #filled)),
                Field::Control => {
                    let kept = self.slot(self.variable(node, |it| it == Usage::Control)?);
                    code!(enter_kept::<Self, #ty>(self, &mut #kept, |value| #filled))
                }
                Field::Subtree(_, keeper) => {
                    let keep = self.keep(keeper);
                    code!(enter_subtree::<Self, #ty, #keep>(self, |value| #filled))
                }
                Field::Suspended => code!(enter_suspended(self, |value| #filled)),
                _ => return None,
            })
            .map(|enter| code!(if __phase == #phase { __loader.#enter; }))
        });
        enter.unwrap_or(code!(if __phase == #phase { __loader.enter(self, || #blank); }))
    }

    /// A `match` on the position of a variable, for those of a run and for those that outlive it.
    fn each_variable(&self, body: impl Fn(VariableId) -> TokenStream) -> [Vec<TokenStream>; 2] {
        let locals = self.saved_locals();
        [false, true].map(|is_remembered| {
            let variables =
                locals.iter().enumerate().filter_map(|(at, local)| Some((at, local.variable?)));
            let wanted = variables.filter(|it| {
                self.plan.machine.variables[it.1].remembered_by().is_some() == is_remembered
            });
            Vec::from_iter(switch(
                code!(index),
                &Vec::from_iter(wanted.map(|(at, id)| (at, body(id)))),
            ))
        })
    }

    fn save_variable(&self, id: VariableId) -> TokenStream {
        let (variable, slot) = (&self.plan.machine.variables[id], self.slot(id));
        let ty = self.stored(variable.node());
        match self.storage(id) {
            Storage::Bindings => {
                let names = self.bindings(id);
                let (values, types) =
                    (Vec::from_iter((0..names.len()).map(field)), names.iter().map(|it| &it.ty));
                let ones = Vec::from_iter(
                    types
                        .zip(&values)
                        .map(|(ty, value)| code!(__pleach::save::One::<&#ty>(#value))),
                );
                let (bound, ones) = (self.bound(id, joined(&values)), paired(&ones));
                code!(if let #bound = &#slot { __saver.bindings(#ones); })
            }
            Storage::Subtree => {
                let (keep, parked) = (self.keep_of(id), self.parked_or_none(id));
                code!(__saver.subtree_memory::<#ty, #keep>(&#slot, &#parked);)
            }
            Storage::Control => code!(__saver.optional::<#ty>(&#slot);),
            Storage::KeptVerdict => code!(__saver.verdict(#slot);),
            Storage::KeptPlace | Storage::Place => code!(__saver.place(#slot);),
            _ if variable.remembered_by().is_none() => code!(__saver.plain(&#slot);),
            _ => {
                let initial = self.initial(self.plan.slot_of[id]);
                code!(__saver.remembered(&#slot, &#initial);)
            }
        }
    }

    fn load_variable(&self, id: VariableId) -> TokenStream {
        let (slot, ty) = (self.slot(id), self.stored(self.plan.machine.variables[id].node()));
        match self.storage(id) {
            Storage::Bindings => {
                let names = self.bindings(id);
                let (values, pattern) = unpaired(names.iter().map(|it| &it.ty));
                let (any, bound) = (self.bound(id, code!(_)), self.bound(id, joined(&values)));
                code!(__loader.bindings(::core::matches!(#slot, #any), &mut #slot, |#pattern| #bound);)
            }
            Storage::Subtree => {
                let (keep, parked) = (self.keep_of(id), self.parked_or_none(id));
                code!(__loader.subtree_memory::<#ty, #keep>(&mut #slot, &mut #parked);)
            }
            Storage::Control => code!(__loader.optional::<#ty>(&mut #slot);),
            Storage::KeptPlace | Storage::Place => code!(__loader.place(&mut #slot);),
            Storage::KeptVerdict => code!(__loader.verdict(&mut #slot);),
            _ => code!(__loader.plain(&mut #slot);),
        }
    }

    fn parked_or_none(&self, memory: VariableId) -> TokenStream {
        self.parked(memory).unwrap_or(code!(__pleach::Parked(())))
    }
}

/// What a field that is none of the user's values has until it is loaded.
fn blank(field: Field) -> TokenStream {
    match field {
        Field::Lane(_) | Field::Subtree(..) => code!(__pleach::Lane::IDLE),
        _ => code!(__pleach::save::Blank::BLANK),
    }
}

/// `None` unless the field is one of the tree's own values.
fn field_purpose(field: Field) -> Option<TokenStream> {
    Some(saved_purpose(match field {
        Field::Mark => "mark",
        Field::SameClock => "same_clock",
        Field::Holds => "holds",
        Field::Stale => "stale",
        Field::Progress => "progress",
        Field::Suspended => "how",
        Field::Acting => "action",
        Field::Run | Field::Action | Field::Control | Field::Bound => return None,
        Field::Subtree(..) | Field::SubtreeLocals | Field::Lane(_) => return None,
    }))
}

fn field(at: usize) -> TokenStream {
    let name = ident(&format!("__field_{at}"));
    code!(#name)
}

/// A `match` on a number, unless it has no arms. Many are spread over closures, since the borrow
/// checker's time is quadratic in the length of a function.
fn switch(value: TokenStream, arms: &[(usize, TokenStream)]) -> Option<TokenStream> {
    let pages = arms.chunks(PAGE).map(|page| {
        let (keys, bodies): (Vec<_>, Vec<_>) = page.iter().map(|(key, body)| (index(*key), body)).unzip();
        let (first, last) = (keys.first(), keys.last());
        match (&keys[..], &bodies[..]) {
            ([key], [body]) if arms.len() == 1 => code!(if #value == #key { #body }),
            _ if arms.len() <= PAGE => code!(match #value { #(#keys => { #bodies })* _ => {} }),
            _ => code!(#first..=#last => __pleach::evaluate(|| match #value { #(#keys => { #bodies })* _ => {} }),),
        }
    });
    match arms.len() {
        0 => None,
        1..=PAGE => Some(pages.collect()),
        _ => Some(code!(match #value { #(#pages)* _ => {} })),
    }
}

/// Nested pairs, which the runtime has one impl for.
fn paired(items: &[TokenStream]) -> TokenStream {
    match items {
        [] => code!(()),
        [only] => only.clone(),
        _ => {
            let (first, second) = items.split_at(items.len() / 2);
            let (first, second) = (paired(first), paired(second));
            code!((#first, #second))
        }
    }
}

/// Names for values of these types, and a closure's parameter that takes them as nested pairs.
fn unpaired<'a>(types: impl Iterator<Item = &'a TokenStream>) -> (Vec<TokenStream>, TokenStream) {
    let types = Vec::from_iter(types.map(|ty| code!(__pleach::save::One<#ty>)));
    let values = Vec::from_iter((0..types.len()).map(field));
    let pattern =
        paired(&Vec::from_iter(values.iter().map(|value| code!(__pleach::save::One(#value)))));
    let ty = paired(&types);
    (values, code!(#pattern: #ty))
}

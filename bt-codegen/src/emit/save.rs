//! `Serialize` and `Deserialize`. The runtime's `save` module has the formats: this only shows it
//! each state and each local.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use super::blocks::Scope;
use super::derives::Implementer;
use super::emitter::{Emitter, ident, index, number};
use super::enums::{PAGE, in_order};
use super::records::parameter_field;
use crate::plan::{
    Contents, EnumId, Field, Local, LocalId, Row, SavedLocal, Settings, Type, Value, Variant,
    VariantId,
};

/// What a field of a state or a local is to saving.
enum Held {
    Lane,
    /// The state, and then in the next field the locals.
    Subtree(TokenStream),
    SubtreeLocals,
    SubtreeMemory(TokenStream),
    Value(TokenStream),
    Optional(TokenStream),
    Plain,
}

impl Emitter<'_> {
    pub fn serialize(&self, it: &Implementer<'_>) -> TokenStream {
        let name = &self.plan.header.name;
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
        let [locals, memory] = self.each_local(|id, local| self.save_local(id, local));
        let parts = code! {
            fn parameters(locals: &Self::Locals) -> __pleach::save::Named<impl __pleach::save::SaveFields> {
                __pleach::save::Named(#names, #parameters)
            }

            #(fn save_local(locals: &Self::Locals, index: __pleach::usize, #saver) { #locals })*
            #(fn save_memory(memory: &Self::Memory, index: __pleach::usize, #saver) { #memory })*
        };
        let lanes = self.lanes().map(|lane| {
            let body = self.each_state(lane, |variant| self.save_state(variant));
            it.implement(
                &code!(__pleach::save::SaveLane),
                &self.enum_name(lane),
                code!(fn save(&self, #saver) { #body }),
            )
        });
        let (tree, parts) =
            (it.implement(&it.derived, name, tree), it.implement(&it.of_subtree, name, parts));
        code!(#tree #parts #(#lanes)*)
    }

    pub fn deserialize(&self, it: &Implementer<'_>) -> TokenStream {
        let (name, from) =
            (&self.plan.header.name, code!(__D: __pleach::save::Deserializer<'__de>));
        let tree = code! {
            fn deserialize<#from>(__from: __D) -> __pleach::Result<Self, __D::Error> {
                __pleach::save::load_tree(__from)
            }
        };
        let loader = code!(__loader: &mut __pleach::save::Loader<'_, '__de, __D>);
        let (values, pattern) = unpaired(self.plan.header.parameters.iter().map(|it| &it.ty));
        let names = self.parameter_names();
        let [locals, memory] = self.each_local(|id, local| self.load_local(id, local));
        let parts = code! {
            fn from_machine(__machine: __pleach::Machine<Self::State, Self::Locals, Self::Memory>) -> Self {
                Self { __machine }
            }

            fn from_parameters<#from>(__from: __pleach::save::Source<__D>) -> __pleach::Result<Self, __D::Error> {
                __from.read(#names, |#pattern| Self::new(#(#values),*))
            }

            #(fn load_local<#from>(locals: &mut Self::Locals, index: __pleach::usize, #loader) { #locals })*
            #(fn load_memory<#from>(memory: &mut Self::Memory, index: __pleach::usize, #loader) { #memory })*
        };
        let memory = self.record_type(&self.memory());
        let lanes = self.lanes().map(|lane| {
            let (enter, show) =
                (self.enter_any(lane), self.each_state(lane, |variant| self.show_state(variant)));
            let load =
                code!(fn load<#from>(&mut self, memory: &mut #memory, #loader) { #enter #show });
            it.implement(
                &code!(__pleach::save::LoadLane<'__de, #memory>),
                &self.enum_name(lane),
                load,
            )
        });
        let (tree, parts) =
            (it.implement(&it.derived, name, tree), it.implement(&it.of_subtree, name, parts));
        code!(#tree #parts #(#lanes)*)
    }

    fn parameter_names(&self) -> TokenStream {
        let names = self.plan.header.parameters.iter().map(|it| it.name.unraw().to_string());
        code!(&[#(#names),*])
    }

    fn held(&self, ty: &Type) -> Held {
        match ty {
            Type::Enum(_) => Held::Lane,
            Type::Part(subtree, "State") => Held::Subtree(self.plan.stored[*subtree].ty.clone()),
            Type::Part(subtree, "Memory") => {
                Held::SubtreeMemory(self.plan.stored[*subtree].ty.clone())
            }
            Type::Part(..) => Held::SubtreeLocals,
            Type::Stored(_) => Held::Value(self.ty(ty)),
            Type::Runtime("Option", inner) if matches!(inner[..], [Type::Stored(_)]) => {
                Held::Optional(self.ty(&inner[0]))
            }
            _ => Held::Plain,
        }
    }

    fn lanes(&self) -> impl Iterator<Item = EnumId> {
        self.plan
            .enums
            .iter()
            .filter(|(_, it)| matches!(it.holds, Contents::Lane(_)))
            .map(|(id, _)| id)
    }

    fn states(&self, lane: EnumId) -> impl Iterator<Item = (VariantId, &Variant)> {
        let variants = self.plan.enums[lane].variants.iter().enumerate().skip(1);
        variants.map(move |(index, variant)| (VariantId { of: lane, index }, variant))
    }

    /// A `match` on a lane, whose arms have each field under the name that [`field`] gives.
    fn each_state(&self, lane: EnumId, body: impl Fn(&Variant) -> TokenStream) -> TokenStream {
        let states = Vec::from_iter(self.states(lane));
        let pages = states.chunk_by(|a, b| self.page_of(a.0) == self.page_of(b.0)).map(|states| {
            let page = self.page_of(states[0].0).map(|page| self.page(lane, page));
            let of = page.as_ref().map_or(ident("Self"), |(_, ty)| ty.clone());
            let arms = states.iter().map(|(_, variant)| {
                let (name, fields, body) = (ident(&variant.name), in_order(&variant.fields, (0..).map(field)), body(variant));
                code!(#of::#name #fields => { #body })
            });
            match page {
                Some((page, _)) => {
                    let never = self.marker().map(|_| code!(_ => {}));
                    code!(Self::#page(state) => __pleach::evaluate(|| match state { #(#arms)* #never }),)
                }
                None => code!(#(#arms)*),
            }
        });
        if states.is_empty() { code!() } else { code!(match self { #(#pages)* _ => {} }) }
    }

    fn save_state(&self, Variant { row, phase, fields, .. }: &Variant) -> TokenStream {
        let row = number(*row);
        let mark = code!(__pleach::Lane::mark(self));
        let (mut state, mut rest) = (code!(__saver.state(#row, #phase, #mark);), code!());
        for (at, Field { name, ty }) in fields.iter().enumerate() {
            let (value, next, purpose) = (field(at), field(at + 1), purpose(name));
            match self.held(ty) {
                Held::Value(ty) => {
                    state = code!(__saver.state_with::<#ty>(#row, #phase, #mark, #value);)
                }
                Held::Subtree(ty) => {
                    state = code!(__saver.subtree::<#ty>(#row, #phase, #mark, #value, #next);)
                }
                Held::Lane => rest.extend(code!(__saver.lane(#value);)),
                Held::Plain => rest = code!(__saver.field(#purpose, #value); #rest),
                Held::SubtreeLocals | Held::SubtreeMemory(_) | Held::Optional(_) => {}
            }
        }
        code!(#state #rest)
    }

    fn show_state(&self, Variant { row, phase, fields, .. }: &Variant) -> TokenStream {
        let (memory, row) = (self.memory_at(*row), number(*row));
        let shown = fields.iter().enumerate().map(|(at, Field { name, ty })| {
            let (value, next, purpose) = (field(at), field(at + 1), purpose(name));
            match self.held(ty) {
                Held::Subtree(ty) => {
                    code!(__loader.subtree::<#ty>(#row, #value, #next, &mut #memory);)
                }
                Held::Lane => code!(__pleach::save::LoadLane::load(#value, memory, __loader);),
                Held::Plain => code!(__loader.field(#row, #purpose, #value);),
                Held::Value(_)
                | Held::SubtreeLocals
                | Held::SubtreeMemory(_)
                | Held::Optional(_) => code!(),
            }
        });
        code!(__loader.state(#row, #phase); #(#shown)*)
    }

    /// Where the node at `row` keeps its subtree's memory, or its value between runs.
    fn memory_at(&self, row: Row) -> Option<TokenStream> {
        let locals = &self.plan.outlines.last()?.layout.as_ref()?.locals;
        let own = locals[locals.partition_point(|it| it.scope.start < row)..].iter();
        let mut own = own.take_while(|it| it.scope.start == row).filter_map(|it| Some(it.local?.0));
        let is_users = |&id: &LocalId| {
            let local = &self.plan.locals[id];
            local.bindings.is_empty()
                && matches!(self.held(&local.ty), Held::SubtreeMemory(_) | Held::Optional(_))
        };
        own.find(is_users).map(|id| Scope::outside(self).value(&Value::Local(id)))
    }

    fn enter_any(&self, lane: EnumId) -> TokenStream {
        let mut states = Vec::from_iter(self.states(lane));
        states.sort_by_key(|(_, variant)| variant.row);
        let arms = states.chunk_by(|a, b| a.1.row == b.1.row).map(|states| {
            let phases = states.iter().map(|(_, variant)| &variant.phase);
            let entries = states.iter().map(|&(id, variant)| self.enter(id, variant));
            (usize::from(states[0].1.row), code!(#(if __phase == #phases { #entries })*))
        });
        let entered = switch(code!(node), &Vec::from_iter(arms)).into_iter();
        code!(#(if let __pleach::Some((node, __phase)) = __loader.wanted(self) { #entered })*)
    }

    fn enter(&self, id: VariantId, variant: &Variant) -> TokenStream {
        let mut enter = (code!(enter), code!(), code!());
        let values = variant.fields.iter().map(|Field { ty, .. }| match self.held(ty) {
            Held::Lane => code!(__pleach::Lane::IDLE),
            Held::Subtree(ty) => {
                enter = (code!(enter_subtree::<Self, #ty>), code!(), code!(value));
                code!(__pleach::Lane::IDLE)
            }
            Held::Value(ty) => {
                enter = match self.memory_at(variant.row) {
                    Some(kept) => {
                        (code!(enter_kept::<Self, #ty>), code!(&mut #kept,), code!(value))
                    }
                    None => (code!(enter_with::<Self, #ty>), code!(), code!(value)),
                };
                code!(value)
            }
            Held::SubtreeLocals => code!(value),
            Held::Plain | Held::SubtreeMemory(_) | Held::Optional(_) => {
                code!(__pleach::save::Blank::BLANK)
            }
        });
        let state = self.filled(id, values, Some(id.of));
        let (method, kept, value) = enter;
        code!(__loader.#method(self, #kept |#value| #state);)
    }

    /// A `match` on the position of a local, for those of a run and for those that outlive it.
    fn each_local(&self, body: impl Fn(LocalId, &Local) -> TokenStream) -> [Vec<TokenStream>; 2] {
        let layout = self.plan.outlines.last().and_then(|outline| outline.layout.as_ref());
        [false, true].map(|is_remembered| {
            let locals = layout.into_iter().flat_map(|layout| &layout.locals).enumerate();
            let locals = locals.filter(|(_, saved)| saved.keeper.is_some() == is_remembered);
            let arms = locals.filter_map(|(at, saved)| {
                saved.local.map(|(id, _)| (at, body(id, &self.plan.locals[id])))
            });
            Vec::from_iter(switch(code!(index), &Vec::from_iter(arms)))
        })
    }

    fn save_local(&self, id: LocalId, local: &Local) -> TokenStream {
        let scope = Scope::outside(self);
        let slot = scope.value(&Value::Local(id));
        if !local.bindings.is_empty() {
            let values = Vec::from_iter((0..local.bindings.len()).map(field));
            let ones = local.bindings.iter().zip(&values).map(|(binding, value)| {
                let ty = &binding.ty;
                code!(__pleach::save::One::<&#ty>(#value))
            });
            let (bound, ones) = (scope.bound(id, joined(&values)), paired(&Vec::from_iter(ones)));
            return code!(if let #bound = &#slot { __saver.bindings(#ones); });
        }
        match self.held(&local.ty) {
            Held::SubtreeMemory(ty) => code!(__saver.subtree_memory::<#ty>(&#slot);),
            Held::Optional(ty) => code!(__saver.optional::<#ty>(&#slot);),
            _ if local.remembered_by.is_none() => code!(__saver.plain(&#slot);),
            _ => {
                let initial = scope.value(&local.initial);
                code!(__saver.remembered(&#slot, &#initial);)
            }
        }
    }

    fn load_local(&self, id: LocalId, local: &Local) -> TokenStream {
        let scope = Scope::outside(self);
        let slot = scope.value(&Value::Local(id));
        if !local.bindings.is_empty() {
            let (values, pattern) = unpaired(local.bindings.iter().map(|it| &it.ty));
            let (any, bound) = (scope.bound(id, code!(_)), scope.bound(id, joined(&values)));
            return code!(__loader.bindings(::core::matches!(#slot, #any), &mut #slot, |#pattern| #bound););
        }
        match self.held(&local.ty) {
            Held::SubtreeMemory(ty) => code!(__loader.subtree_memory::<#ty>(&mut #slot);),
            Held::Optional(ty) => code!(__loader.optional::<#ty>(&mut #slot);),
            _ => code!(__loader.plain(&mut #slot);),
        }
    }
}

/// The runtime's `Purpose` for a local or a field of this name.
fn purpose(name: &str) -> TokenStream {
    let words = name.split('_').filter_map(|word| word.split_at_checked(1));
    let variant = ident(&String::from_iter(words.map(|(first, rest)| first.to_uppercase() + rest)));
    code!(__pleach::save::Purpose::#variant)
}

pub fn facts(it: &Settings) -> TokenStream {
    let Settings { row, order, positions, thresholds, counted, watches, flags, constants } = it;
    let (row, thresholds, counted) = (number(*row), thresholds.map(index), index(*counted));
    let [order, positions] = [order, positions].map(|it| it.map(ident).into_iter());
    let flags = flags.iter().map(|flag| ident(flag));
    code!(__pleach::save::Facts {
        row: #row, thresholds: [#(#thresholds),*], counted: #counted, watches: [#(#watches),*],
        constants: &[#(#constants),*], #(#flags: true,)* #(order: __pleach::save::Order::#order,)*
        #(positions: __pleach::save::Positions::#positions,)* ..__pleach::save::Facts::PLAIN
    })
}

pub fn local(it: &SavedLocal) -> TokenStream {
    let SavedLocal { local, scope, keeper, most, literal, names, needed_until } = it;
    let purpose = purpose(local.map_or("thresholds", |(_, usage)| usage.name()));
    let ([start, end, needed_until], most) =
        ([scope.start, scope.end, *needed_until].map(number), number(*most));
    let optional = |value: Option<TokenStream>| {
        value.map_or(code!(__pleach::None), |it| code!(__pleach::Some(#it)))
    };
    let keeper = optional(keeper.map(number).map(|row| code!(#row)));
    let literal = optional(literal.map(|it| {
        let (seconds, nanos) = (it.as_secs(), it.subsec_nanos());
        code!(__pleach::Duration::new(#seconds, #nanos))
    }));
    code!(__pleach::save::Local {
        purpose: #purpose, scope: #start..#end, keeper: #keeper, most: #most, literal: #literal,
        names: &[#(#names),*], needed_until: #needed_until
    })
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

/// One value as itself, and several as a tuple.
fn joined(values: &[TokenStream]) -> TokenStream {
    if let [only] = values { only.clone() } else { code!((#(#values),*)) }
}

//! The structs: the tree itself, its `Locals` and its `Memory`.

use pleach_machine::machine::{LaneId, Usage, VariableId};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;

use super::context::NamedContext;
use super::emitter::{Emitter, index};
use super::enums::EnumId;
use super::names::ident;
use crate::plan::{SlotId, Storage};
use crate::tokens::words;

/// A struct with all of the tree's generics, and that for what is kept.
pub struct Record {
    pub name: Ident,
    /// What `Debug` calls it.
    pub label: &'static str,
    pub fields: Vec<RecordField>,
    pub marker: Option<TokenStream>,
}

pub struct RecordField {
    pub name: Ident,
    pub label: String,
    pub ty: TokenStream,
    /// Its value in a new tree.
    pub initial: TokenStream,
    /// Whether it has a value even while no node uses it. A shared slot has only leftovers then.
    pub is_always_valid: bool,
}

pub fn parameter_field(name: &Ident) -> Ident {
    ident(&format!("given_{}", name.unraw()))
}

impl Emitter<'_> {
    pub fn locals(&self) -> Record {
        let parameters = self.plan.header.parameters.iter().map(|parameter| RecordField {
            name: parameter_field(&parameter.name),
            label: parameter.name.unraw().to_string(),
            ty: parameter.ty.clone(),
            initial: parameter_field(&parameter.name).into_token_stream(),
            is_always_valid: true,
        });
        self.record(
            "Locals",
            parameters.chain(self.slots_in(false).map(|slot| self.slot_field(slot))).collect(),
        )
    }

    /// `None` if the tree remembers nothing.
    pub fn memory(&self) -> Option<Record> {
        let fields = Vec::from_iter(
            self.slots_in(true)
                .flat_map(|slot| [Some(self.slot_field(slot)), self.parked_field(slot)])
                .flatten(),
        );
        (!fields.is_empty()).then(|| self.record("Memory", fields))
    }

    fn record(&self, label: &'static str, fields: Vec<RecordField>) -> Record {
        let uses_keep =
            fields.iter().any(|field| words([&field.ty]).contains(&self.keep.to_string()));
        Record { name: self.part(label), label, fields, marker: self.marker(!uses_keep) }
    }

    /// The slots that a run has, or else those that outlive it.
    pub fn slots_in(&self, is_remembered: bool) -> impl Iterator<Item = SlotId> {
        self.plan
            .slots
            .ids()
            .filter(move |&slot| self.plan.slots[slot].is_remembered == is_remembered)
    }

    fn slot_field(&self, id: SlotId) -> RecordField {
        let (slot, name) = (&self.plan.slots[id], self.slot_name(id));
        let is_always_valid = slot.is_remembered || slot.storage == Storage::Bindings;
        let (ty, initial) = self.slot_type(id);
        RecordField { label: name.to_string(), name, ty, initial, is_always_valid }
    }

    /// What a `use` whose place is kept has beside its subtree's memory.
    fn parked_field(&self, slot: SlotId) -> Option<RecordField> {
        let variable = &self.plan.machine.variables[self.plan.slots[slot].variables[0]];
        let Usage::Memory(keeper @ Some(_)) = variable.usage else { return None };
        let (private, subtree, keep, label) = (
            &self.private,
            self.stored(variable.node()),
            self.keep(keeper),
            format!("parked_{slot}"),
        );
        let (ty, initial) = (code!(#private::Parked<#subtree, #keep>), code!(__pleach::New::NEW));
        Some(RecordField { name: ident(&label), label, ty, initial, is_always_valid: true })
    }

    /// That field, by the variable that has the subtree's memory.
    pub fn parked(&self, memory: VariableId) -> Option<TokenStream> {
        self.parked_field(self.plan.slot_of[memory])
            .map(|RecordField { name, .. }| code!(memory.#name))
    }

    fn slot_name(&self, slot: SlotId) -> Ident {
        ident(&format!(
            "{}_{slot}",
            self.plan.machine.variables[self.plan.slots[slot].variables[0]].usage.purpose()
        ))
    }

    /// A variable, as a field of `locals` or `memory`.
    pub fn slot(&self, variable: VariableId) -> TokenStream {
        let slot = self.plan.slot_of[variable];
        let name = self.slot_name(slot);
        if self.plan.slots[slot].is_remembered { code!(memory.#name) } else { code!(locals.#name) }
    }

    pub fn storage(&self, variable: VariableId) -> Storage {
        self.plan.slots[self.plan.slot_of[variable]].storage
    }

    /// Its value in a new tree.
    pub fn initial(&self, slot: SlotId) -> TokenStream {
        self.slot_type(slot).1
    }

    fn slot_type(&self, id: SlotId) -> (TokenStream, TokenStream) {
        let (private, keep, slot) = (&self.private, &self.keep, &self.plan.slots[id]);
        let (variable, none) =
            (&self.plan.machine.variables[slot.variables[0]], code!(__pleach::None));
        match slot.storage {
            Storage::Integer(bits) => (self.runtime(&format!("u{bits}")), code!(0)),
            Storage::Flag => (code!(#private::bool), code!(false)),
            Storage::Verdict => (code!(#private::Option<#private::bool>), none),
            Storage::KeptVerdict | Storage::KeptPlace => (code!(#private::Option<#keep>), none),
            Storage::Place => (code!(#private::Option<#private::Place>), none),
            Storage::Tally(children) => {
                let children = index(children);
                (code!(#private::xml::Tally<#children>), code!(__pleach::xml::Tally::NEW))
            }
            Storage::Deadline => (code!(#private::Deadline), code!(__pleach::Deadline::PAST)),
            Storage::Duration => (code!(#private::Duration), code!(__pleach::Duration::ZERO)),
            Storage::Wake => (code!(#private::Wake), code!(__pleach::Wake::POLL)),
            Storage::Watch => (code!(#private::Watch), code!(__pleach::Watch::False)),
            Storage::Bindings => {
                let name = self.enum_name(EnumId::Bindings(id));
                (self.generic(&name), code!(#name::Empty))
            }
            Storage::Subtree => {
                let (subtree, keep) =
                    (self.stored(variable.node()), self.keep_of(slot.variables[0]));
                (code!(#private::MemoryOf<#subtree, #keep>), code!(__pleach::New::NEW))
            }
            Storage::Control => {
                let control = self.stored(variable.node());
                (code!(#private::Option<#control>), none)
            }
        }
    }

    /// The types of the state, the locals and the memory.
    pub fn parts(&self, keep: &TokenStream) -> [TokenStream; 3] {
        let memory =
            self.slots_in(true).next().map_or(code!(()), |_| self.kept(&self.part("Memory"), keep));
        [
            self.kept(&self.enum_name(EnumId::Lane(LaneId::ROOT)), keep),
            self.kept(&self.part("Locals"), keep),
            memory,
        ]
    }

    pub fn construct(
        &self,
        record: &Record,
        values: impl IntoIterator<Item = TokenStream>,
    ) -> TokenStream {
        let (fields, values) = (record.fields.iter().map(|field| &field.name), values.into_iter());
        let marker = record.marker.as_ref().map(|_| code!(marker: __pleach::PhantomData));
        code!(Self { #(#fields: #values,)* #marker })
    }

    pub fn records(&self) -> impl Iterator<Item = TokenStream> {
        let generics = &self.kept_generics;
        let records = [self.locals()].into_iter().chain(self.memory()).map(move |Record { name, fields, marker, .. }| {
            let fields = fields.iter().map(|RecordField { name, ty, .. }| code!(#name: #ty));
            let (where_clause, marker, shared) = (&generics.where_clause, marker.into_iter(), self.shared());
            code!(#shared struct #name #generics #where_clause { #(#fields,)* #(marker: #marker)* })
        });
        records.chain(self.code_types())
    }

    /// How to make new `Locals` and a new `Memory`.
    pub fn constructors(&self) -> TokenStream {
        let (locals, parameters) = (self.locals(), &self.plan.header.parameters);
        let (names, types) = (
            parameters.iter().map(|it| parameter_field(&it.name)),
            parameters.iter().map(|it| &it.ty),
        );
        let new = |record: &Record| {
            self.construct(record, record.fields.iter().map(|field| field.initial.clone()))
        };
        let (head, built) = (self.kept_head(None, &locals.name), new(&locals));
        let memory = self.memory().map(|memory| {
            let head = self.kept_head(Some(code!(__pleach::New)), &memory.name);
            let built = new(&memory);
            code!(impl #head { const NEW: Self = #built; })
        });
        let bindings = self.enums.keys().filter(|id| matches!(id, EnumId::Bindings(_)));
        let bindings = bindings.map(|&id| {
            self.implement(
                Some(code!(__pleach::New)),
                &self.enum_name(id),
                code!(
                    const NEW: Self = Self::Empty;
                ),
            )
        });
        code!(impl #head { const fn new(#(#names: #types),*) -> Self { #built } } #memory #(#bindings)*)
    }

    pub fn tree_struct(&self) -> TokenStream {
        let header = self.plan.header;
        let (name, visibility, generics) = (&header.name, &header.visibility, &header.generics);
        let (on_all, on_struct) = (&header.attributes.on_all, &header.attributes.on_struct);
        let (where_clause, machine, drawing) =
            (&generics.where_clause, self.runtime("Machine"), self.drawing());
        let borrows = !NamedContext::new(&header.context.ty).lifetimes.is_empty();
        let stamp = (borrows && self.plan.options.is_saved).then(|| self.runtime("Stamped"));
        let parts = self.parts(&self.keep(None)).into_iter().chain(stamp);
        code! {
            #on_struct
            #[doc = #drawing]
            #on_all
            #visibility struct #name #generics #where_clause { __machine: #machine<#(#parts),*> }
        }
    }
}

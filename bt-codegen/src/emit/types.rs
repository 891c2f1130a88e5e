//! The structs that a tree is made of.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;
use syn::GenericParam;
use syn::ext::IdentExt;

use super::Emitter;
use super::names::{ident, number, slot_field};
use crate::machine::{Id, SlotType};
use crate::syntax::Op;
use crate::tokens::{first_span, last_span};

/// A struct with all of the tree's generics.
pub struct Record {
    pub name: Ident,
    /// What `Debug` calls it.
    pub label: &'static str,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: Ident,
    pub ty: TokenStream,
    /// Its value in a new record.
    pub initial: TokenStream,
}

impl Record {
    pub fn field_names(&self) -> impl Iterator<Item = &Ident> + Clone {
        self.fields.iter().map(|field| &field.name)
    }
}

impl Emitter<'_> {
    pub(super) fn types(&self) -> TokenStream {
        let attributes = &self.header.attributes;
        let (on_all, on_struct, visibility) =
            (&attributes.on_all, &attributes.on_struct, &self.header.visibility);
        let (drawing, tree) = (self.drawing(), self.declare(&self.tree_record()));

        // `use` stores these two in other modules. Their fields keep private actions private.
        let shared = [self.run_record(), self.memory_record(None)].map(|record| {
            let declaration = self.declare(&record);
            code!(#[doc(hidden)] #visibility #declaration)
        });
        let records = self.parts().filter(|part| part.name != self.names.memory(None));
        let records = records.chain([self.frame_record()]).map(|record| self.declare(&record));
        let states = self.machine.regions.iter().flat_map(|region| self.state_enums(region));
        let hidden = shared.into_iter().chain(records).chain(states).chain([self.slots_struct()]);
        code! {
            #on_struct #drawing #on_all
            #visibility #tree

            #(#on_all #hidden)*
        }
    }

    pub(super) fn tree_record(&self) -> Record {
        let fields = vec![
            self.part("__run", &self.run_record()),
            self.part("__memory", &self.memory_record(None)),
        ];
        Record { name: self.header.name.clone(), label: "Tree", fields }
    }

    pub(super) fn run_record(&self) -> Record {
        let state =
            Field { name: ident("state"), ty: self.generic(&self.state(0)), initial: self.idle(0) };
        let fields = vec![self.part("frame", &self.frame_record()), state];
        Record { name: self.names.run.clone(), label: "Run", fields }
    }

    /// All of a run but its state, so that a step can borrow the two apart.
    pub(super) fn frame_record(&self) -> Record {
        let slots = &self.names.slots;
        let slots = Field { name: ident("slots"), ty: code!(#slots), initial: self.blank_slots() };
        let fields = vec![self.part("parameters", &self.parameters_record()), slots];
        Record { name: self.names.frame.clone(), label: "Frame", fields }
    }

    /// The records that are saved field by field.
    pub(super) fn parts(&self) -> impl Iterator<Item = Record> {
        let lanes = (0..self.machine.nodes.len()).filter(|&id| self.machine[id].op.has_lanes());
        [self.parameters_record(), self.memory_record(None)]
            .into_iter()
            .chain(lanes.map(|id| self.lanes_record(id)))
            .chain(self.machine.hosts().map(|host| self.memory_record(Some(host))))
    }

    fn parameters_record(&self) -> Record {
        let fields = self.header.parameters.iter().map(|parameter| {
            let name = &parameter.name;
            Field { name: parameter_field(name), ty: parameter.ty.clone(), initial: code!(#name) }
        });
        Record {
            name: self.names.parameters.clone(),
            label: "Parameters",
            fields: fields.collect(),
        }
    }

    pub(super) fn memory_record(&self, host: Option<Id>) -> Record {
        let nodes = host.map_or(0..self.machine[0].end, |host| host + 1..self.machine[host].end);
        Record { name: self.names.memory(host), label: "Memory", fields: self.memory_fields(nodes) }
    }

    /// What `nodes` remember between runs.
    pub(super) fn memory_fields(&self, nodes: Range<Id>) -> Vec<Field> {
        let private = &self.names.private;
        let mut fields = Vec::new();
        let Range { start: mut id, end } = nodes;
        while id < end {
            let name = self.names.field(id);
            let optional = |name, ty| Field {
                name,
                ty: code!(#private::Option<#ty>),
                initial: code!(__pleach::None),
            };
            match self.machine[id].op {
                Op::Cooldown(_) => {
                    let initial = code!(__pleach::Deadline::PAST);
                    fields.push(Field { name, ty: code!(#private::Deadline), initial });
                }
                Op::Once => fields.push(optional(name, code!(#private::bool))),
                Op::Use(subtree) => {
                    let ty = &subtree.ty;
                    let (ty, initial) = (
                        self.subtree_part(ty, "Memory"),
                        code!(<#ty as __pleach::Machine>::MEMORY),
                    );
                    fields.push(Field { name, ty, initial });
                }
                // A node and its children are at work together, so their memories lie apart.
                Op::Custom(control) => {
                    fields.push(optional(name, control.ty.clone()));
                    let below = self.names.memory(Some(id));
                    let (name, ty) = (self.names.method("below", id), self.generic(&below));
                    fields.push(Field { name, ty, initial: code!(#below::NEW) });
                    id = self.machine[id].end - 1;
                }
                _ => {}
            }
            id += 1;
        }
        fields
    }

    /// The states of the children of a parallel or an `@` node.
    pub(super) fn lanes_record(&self, id: Id) -> Record {
        let (private, children) = (&self.names.private, &self.machine[id].children);
        let count = number(children.len());
        let progress = matches!(self.machine[id].op, Op::Custom(_)).then(|| Field {
            name: ident("progress"),
            ty: code!(#private::Progress<#count>),
            initial: code!(__pleach::Progress::START),
        });
        let lanes = children.iter().map(|&child| Field {
            name: self.names.field(child),
            ty: self.generic(&self.state(child)),
            initial: self.idle(child),
        });
        let fields = progress.into_iter().chain(lanes).collect();
        Record { name: self.names.ty("Lanes", id), label: "Children", fields }
    }

    fn part(&self, name: &str, record: &Record) -> Field {
        Field { name: ident(name), ty: self.generic(&record.name), initial: self.initial(record) }
    }

    fn slots_struct(&self) -> TokenStream {
        let (private, name) = (&self.names.private, &self.names.slots);
        let fields = self.machine.slots.iter().map(|&slot| {
            let (field, ty) = (slot_field(slot), slot_type(slot.ty).0);
            code!(#field: #private::#ty)
        });
        let compared = (!self.header.attributes.derives.is_empty())
            .then(|| code!(, ::core::cmp::PartialEq, ::core::hash::Hash));
        code! {
            #[derive(::core::clone::Clone, ::core::marker::Copy #compared)]
            struct #name { #(#fields,)* }
        }
    }

    pub(super) fn blank_slots(&self) -> TokenStream {
        let name = &self.names.slots;
        let fields = self.machine.slots.iter().map(|&slot| {
            let (field, blank) = (slot_field(slot), slot_type(slot.ty).1);
            code!(#field: #blank)
        });
        code!(#name { #(#fields,)* })
    }

    /// A type that a subtree declares. A `use` of what is no tree is reported on its name.
    pub(super) fn subtree_part(&self, subtree: &TokenStream, part: &str) -> TokenStream {
        let (private, span) = (&self.names.private, first_span(subtree));
        let part = Ident::new(part, last_span(subtree));
        quote_spanned!(span=> <#subtree as #private::Machine>::#part)
    }

    /// A new `record`.
    pub(super) fn initial(&self, record: &Record) -> TokenStream {
        self.construct(record, record.fields.iter().map(|field| field.initial.clone()))
    }

    pub(super) fn construct(
        &self,
        record: &Record,
        values: impl Iterator<Item = TokenStream>,
    ) -> TokenStream {
        let (name, fields) = (&record.name, record.field_names());
        code!(#name { #(#fields: #values,)* __marker: __pleach::PhantomData })
    }

    fn declare(&self, record: &Record) -> TokenStream {
        let (name, generics) = (&record.name, &self.header.generics);
        let where_clause = &generics.where_clause;
        let fields = record.fields.iter().map(|Field { name, ty, .. }| code!(#name: #ty));
        // rustc looks at the last field to see that a struct is sized. A faulty type there would be
        // reported at every use.
        let private = &self.names.private;
        let marker = self.marker().unwrap_or_else(|| code!(#private::PhantomData<()>));
        code!(struct #name #generics #where_clause { #(#fields,)* __marker: #marker })
    }

    pub(super) fn declare_enum(&self, name: &Ident, variants: TokenStream) -> TokenStream {
        let (private, generics) = (&self.names.private, &self.header.generics);
        let where_clause = &generics.where_clause;
        let marker = self.marker().map(|marker| code!(Never(#private::Infallible, #marker)));
        code!(enum #name #generics #where_clause { #variants #marker })
    }

    /// Uses each generic, without owning one: a tree is `Send` when what it stores is.
    pub(super) fn marker(&self) -> Option<TokenStream> {
        let private = &self.names.private;
        let used = self.header.generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                Some(code!(&#lifetime ()))
            }
            GenericParam::Type(syn::TypeParam { ident, .. }) => Some(code!(*const #ident)),
            GenericParam::Const(_) => None,
        });
        let used: Vec<_> = used.collect();
        (!used.is_empty()).then(|| code!(#private::PhantomData<fn() -> (#(#used,)*)>))
    }

    /// `name`, with the tree's generics.
    pub(super) fn generic(&self, name: &Ident) -> TokenStream {
        let (_, arguments, _) = self.header.generics.split_for_impl();
        code!(#name #arguments)
    }

    pub(super) fn implement(&self, name: &Ident, items: TokenStream) -> TokenStream {
        let (generics, arguments, where_clause) = self.header.generics.split_for_impl();
        code!(impl #generics #name #arguments #where_clause { #items })
    }
}

pub fn parameter_field(name: &Ident) -> Ident {
    ident(&format!("given_{}", name.unraw()))
}

/// Its name in the runtime, and the value of a slot that is not in use.
pub fn slot_type(ty: SlotType) -> (TokenStream, TokenStream) {
    match ty {
        SlotType::U8 => (code!(u8), code!(0)),
        SlotType::U16 => (code!(u16), code!(0)),
        SlotType::U32 => (code!(u32), code!(0)),
        SlotType::Deadline => (code!(Deadline), code!(__pleach::Deadline::NEVER)),
        SlotType::Length => (code!(Duration), code!(__pleach::Duration::ZERO)),
        SlotType::Watch => (code!(Watch), code!(__pleach::Watch::False)),
        SlotType::Wake => (code!(Wake), code!(__pleach::Wake::POLL)),
    }
}

//! The structs: the tree itself, its `Locals` and its `Memory`.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;

use super::emitter::{Emitter, ident};
use crate::plan::{EnumId, Slot, Type};

/// A struct with all of the tree's generics. Without fields it is `()`.
pub struct Record {
    pub name: Ident,
    /// What `Debug` calls it.
    pub label: &'static str,
    pub fields: Vec<RecordField>,
}

pub struct RecordField {
    pub name: Ident,
    pub label: String,
    pub ty: TokenStream,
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
            is_always_valid: true,
        });
        let fields = parameters.chain(self.plan.slots_in(false).map(|slot| self.slot_field(slot)));
        Record { name: self.part("Locals"), label: "Locals", fields: fields.collect() }
    }

    pub fn memory(&self) -> Record {
        let fields = self.plan.slots_in(true).map(|slot| self.slot_field(slot)).collect();
        Record { name: self.part("Memory"), label: "Memory", fields }
    }

    fn slot_field(&self, Slot { name, is_remembered, ty, .. }: &Slot) -> RecordField {
        let is_always_valid = *is_remembered || matches!(ty, Type::Enum(_));
        RecordField { name: ident(name), label: name.clone(), ty: self.ty(ty), is_always_valid }
    }

    pub fn record_type(&self, record: &Record) -> TokenStream {
        if record.fields.is_empty() { code!(()) } else { self.generic(&record.name) }
    }

    pub fn construct(
        &self,
        record: &Record,
        values: impl IntoIterator<Item = TokenStream>,
    ) -> TokenStream {
        if record.fields.is_empty() {
            return code!(());
        }
        let (name, values) = (&record.name, values.into_iter());
        let fields = record.fields.iter().map(|field| &field.name);
        let marker = self.marker().map(|_| code!(marker: __pleach::PhantomData));
        code!(#name { #(#fields: #values,)* #marker })
    }

    pub fn records(&self) -> impl Iterator<Item = TokenStream> {
        let generics = &self.plan.header.generics;
        let records = [self.locals(), self.memory()].into_iter().filter(|it| !it.fields.is_empty());
        records.map(move |Record { name, fields, .. }| {
            let fields = fields.iter().map(|RecordField { name, ty, .. }| code!(#name: #ty));
            let (where_clause, marker, shared) =
                (&generics.where_clause, self.marker().into_iter(), self.shared());
            code!(#shared struct #name #generics #where_clause { #(#fields,)* #(marker: #marker)* })
        })
    }

    pub fn tree_struct(&self) -> TokenStream {
        let header = self.plan.header;
        let (name, visibility, generics) = (&header.name, &header.visibility, &header.generics);
        let (on_all, on_struct) = (&header.attributes.on_all, &header.attributes.on_struct);
        let (where_clause, machine, drawing) =
            (&generics.where_clause, self.runtime("Machine"), self.drawing());
        let [locals, memory] =
            [self.locals(), self.memory()].map(|record| self.record_type(&record));
        let state = self.ty(&Type::Enum(EnumId::ROOT));
        code! {
            #on_struct
            #[doc = #drawing]
            #on_all
            #visibility struct #name #generics #where_clause {
                __machine: #machine<#state, #locals, #memory>,
            }
        }
    }

    /// A label must not close the block: what followed it would be Markdown.
    pub fn drawing(&self) -> String {
        let lines = &self.plan.drawing;
        let ticks = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
        let fence = "`".repeat(ticks.unwrap_or(0).max(2) + 1);
        format!("\n{fence}text\n{}\n{fence}", lines.join("\n"))
    }
}

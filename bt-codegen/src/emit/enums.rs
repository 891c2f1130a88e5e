//! The enums: declaring them, and naming their variants.
//!
//! rustc looks at every variant for each pattern that it checks. So a large enum is split into pages,
//! and build time stays linear.

use pleach_machine::machine::{LaneId, StateId, VariableId};
use proc_macro2::{Ident, TokenStream};
use syn::Generics;

use super::emitter::Emitter;
use super::names::ident;
use super::states::Field;
use crate::plan::SlotId;

pub const PAGE: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EnumId {
    /// Where a tick stopped. The first variant is `Idle`.
    Lane(LaneId),
    /// Bindings that are never alive together. The first variant is `Empty`.
    Bindings(SlotId),
}

#[derive(Clone, Copy)]
pub struct VariantId {
    pub of: EnumId,
    pub index: usize,
}

pub struct Enum {
    pub name: String,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub name: String,
    pub fields: Vec<(Field, TokenStream)>,
    pub uses_keep: bool,
}

/// An enum as it is written out: a whole one, or a page of one.
pub struct Declared<'a> {
    pub name: Ident,
    /// Whether it is generic over what is kept.
    pub is_lane: bool,
    pub variants: &'a [Variant],
    /// The variants that stand for pages, with their types.
    pub pages: Vec<(Ident, TokenStream)>,
    /// The type of a last variant that has no value, and only uses generics.
    pub marker: Option<TokenStream>,
}

impl From<StateId> for VariantId {
    fn from(StateId { lane, index }: StateId) -> Self {
        Self { of: EnumId::Lane(lane), index }
    }
}

impl Variant {
    pub fn unit(name: &str) -> Self {
        Self { name: name.to_owned(), fields: Vec::new(), uses_keep: false }
    }
}

impl Emitter<'_> {
    pub fn enums(&self) -> impl Iterator<Item = TokenStream> {
        let all = self.enums.keys().flat_map(|&id| self.declared(id));
        all.enumerate().map(move |(position, Declared { name, is_lane, variants, pages, marker })| {
            let (generics, infallible) = (self.generics_of(is_lane), self.runtime("Infallible"));
            let (where_clause, marker) = (&generics.where_clause, marker.into_iter());
            let repr = needs_tag(variants).then(|| code!(#[repr(u8)]));
            let variants = variants.iter().map(|variant| {
                let (name, fields) = (ident(&variant.name), fields(variant.fields.iter().map(|(_, ty)| ty.clone())));
                code!(#name #fields)
            });
            let (pages, shared) = (pages.iter().map(|(variant, ty)| code!(#variant(#ty))), self.shared().filter(|_| position == 0));
            code!(#repr #shared enum #name #generics #where_clause { #(#variants,)* #(#pages,)* #(Never(#infallible, #marker))* })
        })
    }

    pub fn generics_of(&self, is_kept: bool) -> &Generics {
        if is_kept { &self.kept_generics } else { &self.plan.header.generics }
    }

    pub fn enum_name(&self, id: EnumId) -> Ident {
        self.part(&self.enums[&id].name)
    }

    /// The enum, and then its pages. The first variant is on none.
    pub fn declared(&self, id: EnumId) -> Vec<Declared<'_>> {
        let (variants, is_lane) = (&self.enums[&id].variants[..], matches!(id, EnumId::Lane(_)));
        let declare = |name, variants, pages: Vec<_>| {
            let lacks_keep =
                is_lane && pages.is_empty() && !<[Variant]>::iter(variants).any(|it| it.uses_keep);
            Declared { name, is_lane, variants, pages, marker: self.marker(lacks_keep) }
        };
        if !self.is_paged(id) {
            return vec![declare(self.enum_name(id), variants, Vec::new())];
        }
        let (first, later) = variants.split_at(1);
        let pages = Vec::from_iter((0..later.len().div_ceil(PAGE)).map(|page| self.page(id, page)));
        let typed = |(variant, name): &(Ident, Ident)| {
            (
                variant.clone(),
                if is_lane { self.kept(name, &self.keep) } else { self.generic(name) },
            )
        };
        let outer = declare(self.enum_name(id), first, pages.iter().map(typed).collect());
        [outer]
            .into_iter()
            .chain(
                pages
                    .into_iter()
                    .zip(later.chunks(PAGE))
                    .map(|((_, name), it)| declare(name, it, Vec::new())),
            )
            .collect()
    }

    fn is_paged(&self, id: EnumId) -> bool {
        self.enums[&id].variants.len() > 2 * PAGE
    }

    pub fn page_of(&self, variant: impl Into<VariantId>) -> Option<usize> {
        let VariantId { of, index } = variant.into();
        index.checked_sub(1).filter(|_| self.is_paged(of)).map(|index| index / PAGE)
    }

    /// The variant that stands for a page, and the page's type.
    pub fn page(&self, id: EnumId, page: usize) -> (Ident, Ident) {
        (ident(&format!("Page{page}")), self.part(&format!("{}_Page{page}", self.enums[&id].name)))
    }

    pub fn variant(&self, id: impl Into<VariantId>) -> &Variant {
        let VariantId { of, index } = id.into();
        &self.enums[&of].variants[index]
    }

    /// A variant as a value or a pattern, with `after` after its name. A state is one of `Self`.
    fn named(&self, id: VariantId, after: TokenStream) -> TokenStream {
        let name = ident(&self.variant(id).name);
        let outer = if let EnumId::Lane(_) = id.of { ident("Self") } else { self.enum_name(id.of) };
        match self.page_of(id).map(|page| self.page(id.of, page)) {
            Some((variant, page)) => code!(#outer::#variant(#page::#name #after)),
            None => code!(#outer::#name #after),
        }
    }

    /// A state, with a value or a pattern for each of its fields.
    pub fn filled(
        &self,
        state: StateId,
        mut each: impl FnMut(Field) -> TokenStream,
    ) -> TokenStream {
        self.named(
            state.into(),
            fields(self.variant(state).fields.iter().map(|(field, _)| each(*field))),
        )
    }

    /// A pattern that binds nothing.
    pub fn any_of(&self, state: StateId) -> TokenStream {
        let rest = (!self.variant(state).fields.is_empty()).then(|| code!((..)));
        self.named(state.into(), code!(#rest))
    }

    /// The variant that has the bindings of `variable`, as a value or a pattern.
    pub fn bound(&self, variable: VariableId, inner: TokenStream) -> TokenStream {
        let slot = self.plan.slot_of[variable];
        let position = self.plan.slots[slot].variables.iter().position(|&it| it == variable);
        self.named(
            VariantId { of: EnumId::Bindings(slot), index: position.map_or(0, |it| it + 1) },
            code!((#inner)),
        )
    }
}

/// Left alone, rustc may hide the tag in a niche of one of the fields, and every tick would take some
/// seven instructions to find it.
fn needs_tag(variants: &[Variant]) -> bool {
    let has_niche =
        |(field, _): &(Field, _)| !matches!(field, Field::Mark | Field::Acting | Field::Suspended);
    variants.len() > 2 && variants.iter().any(|variant| variant.fields.iter().any(has_niche))
}

/// What follows the name of a variant with these fields.
pub fn fields(fields: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let fields = Vec::from_iter(fields);
    if fields.is_empty() { code!() } else { code!((#(#fields),*)) }
}

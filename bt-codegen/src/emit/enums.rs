//! The enums: declaring them, and naming their variants.
//!
//! rustc looks at every variant for each pattern that it checks. So a large enum is split into pages,
//! and build time stays linear.

use proc_macro2::{Ident, TokenStream};

use super::emitter::{Emitter, ident};
use crate::plan::{EnumId, Field, Type, Variant, VariantId};

pub const PAGE: usize = 48;

/// An enum as it is written out: one of the plan's, or a page of one.
pub struct Declared<'a> {
    pub name: Ident,
    pub variants: &'a [Variant],
    /// The variants that stand for pages, with their types.
    pub pages: Vec<(Ident, Ident)>,
}

impl<'a> Emitter<'a> {
    pub fn enums(&self) -> impl Iterator<Item = TokenStream> {
        let generics = &self.plan.header.generics;
        let (where_clause, infallible) = (&generics.where_clause, self.runtime("Infallible"));
        let never = self.marker().map(|marker| code!(Never(#infallible, #marker)));
        let all = self.plan.enums.ids().flat_map(|id| self.declared(id));
        all.enumerate().map(move |(position, Declared { name, variants, pages })| {
            let repr = needs_tag(variants).then(|| code!(#[repr(u8)]));
            let variants = variants.iter().map(|variant| {
                let name = ident(&variant.name);
                let fields = in_order(&variant.fields, variant.fields.iter().map(|Field { ty, .. }| self.ty(ty)));
                code!(#name #fields)
            });
            let pages = pages.iter().map(|(variant, page)| (variant, self.generic(page)));
            let pages = pages.map(|(variant, page)| code!(#variant(#page)));
            let shared = self.shared().filter(|_| position == 0);
            code!(#repr #shared enum #name #generics #where_clause { #(#variants,)* #(#pages,)* #never })
        })
    }

    /// The enum, and then its pages. The first variant is on none.
    pub fn declared(&self, id: EnumId) -> Vec<Declared<'a>> {
        let (name, variants) = (self.enum_name(id), &self.plan.enums[id].variants);
        if !self.is_paged(id) {
            return vec![Declared { name, variants, pages: Vec::new() }];
        }
        let (first, later) = variants.split_at(1);
        let pages: Vec<_> =
            (0..later.len().div_ceil(PAGE)).map(|page| self.page(id, page)).collect();
        let inner = pages.iter().zip(later.chunks(PAGE));
        let inner = inner.map(|((_, name), variants)| Declared {
            name: name.clone(),
            variants,
            pages: Vec::new(),
        });
        [Declared { name, variants: first, pages: pages.clone() }]
            .into_iter()
            .chain(inner)
            .collect()
    }

    fn is_paged(&self, id: EnumId) -> bool {
        self.plan.enums[id].variants.len() > 2 * PAGE
    }

    pub fn page_of(&self, variant: VariantId) -> Option<usize> {
        variant.index.checked_sub(1).filter(|_| self.is_paged(variant.of)).map(|index| index / PAGE)
    }

    /// The variant that stands for a page, and the page's type.
    pub fn page(&self, id: EnumId, page: usize) -> (Ident, Ident) {
        (
            ident(&format!("Page{page}")),
            self.part(&format!("{}_Page{page}", self.plan.enums[id].name)),
        )
    }

    /// A variant as a value or a pattern, with `after` after its name. `own` is what `Self` is.
    fn variant(&self, id: VariantId, after: TokenStream, own: Option<EnumId>) -> TokenStream {
        let name = ident(&self.plan.variant(id).name);
        let outer = if own == Some(id.of) { ident("Self") } else { self.enum_name(id.of) };
        match self.page_of(id).map(|page| self.page(id.of, page)) {
            Some((variant, page)) => code!(#outer::#variant(#page::#name #after)),
            None => code!(#outer::#name #after),
        }
    }

    /// The same with a value or a pattern for each of its fields.
    pub fn filled(
        &self,
        id: VariantId,
        each: impl IntoIterator<Item = TokenStream>,
        own: Option<EnumId>,
    ) -> TokenStream {
        self.variant(id, in_order(&self.plan.variant(id).fields, each), own)
    }

    /// A pattern that binds nothing.
    pub fn any_of(&self, id: VariantId, own: Option<EnumId>) -> TokenStream {
        let rest = (!self.plan.variant(id).fields.is_empty()).then(|| code!((..)));
        self.variant(id, code!(#rest), own)
    }
}

/// Left alone, rustc may hide the tag in a niche of one of the user's actions, and every tick would
/// take some seven instructions to find it.
fn needs_tag(variants: &[Variant]) -> bool {
    let is_users = |field: &Field| matches!(field.ty, Type::Stored(_));
    variants.iter().filter(|variant| variant.fields.iter().any(is_users)).count() > 1
}

/// What follows the name of a variant that has `own` fields, given something for each. An enum with
/// a `repr` keeps their order, so the small ones come first, beside the tag.
pub fn in_order(own: &[Field], each: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let mut each = Vec::from_iter(own.iter().zip(each));
    each.sort_by_key(|(field, _)| {
        !matches!(field.ty, Type::Runtime("bool" | "u8" | "u16" | "Progress", _))
    });
    fields(each.into_iter().map(|(_, it)| it))
}

/// What follows the name of a variant with these fields.
pub fn fields(fields: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let fields = Vec::from_iter(fields);
    if fields.is_empty() { code!() } else { code!((#(#fields),*)) }
}

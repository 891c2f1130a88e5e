//! The constant description of a tree.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

use super::emitter::{Emitter, ident, index, number};
use crate::plan::{Entry, Nested, Outline};
use crate::syntax::Text;

impl Emitter<'_> {
    /// A `static` wherever Rust allows one: rustc follows each reference in a constant anew, which
    /// takes exponential time when shapes share their parts.
    pub fn tree_shape(&self) -> TokenStream {
        let shape = self.plan.outlines.last().map(|outline| self.shape(outline));
        if self.plan.header.generics.params.is_empty() {
            code!({ static __SHAPE: __pleach::Shape = #shape; &__SHAPE })
        } else {
            code!(&#shape)
        }
    }

    /// Callees come first, so that rustc finds each one evaluated and does not recurse.
    pub fn rule_shapes(&self) -> TokenStream {
        let rules = self.plan.outlines.split_last().map_or(&[][..], |(_, rules)| rules);
        let declare = |(position, outline)| {
            let (name, shape) = (rule_shape(position), self.shape(outline));
            code!(static #name: __pleach::Shape = #shape;)
        };
        rules.iter().enumerate().map(declare).collect()
    }

    fn shape(&self, Outline { name, rows: entries, .. }: &Outline<'_>) -> TokenStream {
        let (mut rows, mut numbers, mut links) = (Vec::new(), Vec::new(), Vec::new());
        for (row, entry) in entries.iter().enumerate() {
            let (kind, (text, places)) = (ident(entry.text.kind), one_line(entry.text));
            rows.push(code!(__pleach::Kind::#kind.row(#text)));
            let (parent, end, before, location) =
                (number(entry.parent), number(entry.end), index(links.len()), location(entry));
            let places = places.map(index);
            numbers.push(code!(#parent, #end, #before, #location, #(#places),*));
            links.extend(entry.nests.map(|nested| self.link(row, nested)));
        }
        let root = entries.first();
        let file = match root.and_then(|root| root.text.origin.as_ref()).map(|origin| &origin.file)
        {
            Some(file) => code!(#file),
            None => {
                quote_spanned!(root.map_or_else(Span::call_site, |root| root.span)=> ::core::file!())
            }
        };
        let links = if links.is_empty() {
            code!(&[])
        } else {
            code!(const { &__pleach::links([#(#links),*]) })
        };
        code!(__pleach::shape(#name, #file, const { &[#(#rows),*] }, &[#(#numbers),*], #links))
    }

    /// A wrong number of children is reported on the subtree's name.
    fn link(&self, row: usize, nested: Nested) -> TokenStream {
        let row = index(row);
        match nested {
            Nested::Subtree { subtree, handed } => {
                let (shape, handed) = (self.subtree_part(subtree, "OUTLINE"), index(handed));
                let ty = self.subtree_part(subtree, "Itself");
                code!(__pleach::link(#row, #shape, <#ty as __pleach::TakesChildren<#handed>>::FITS))
            }
            Nested::Outline(position) => {
                let shape = rule_shape(position);
                code!(__pleach::link(#row, &#shape, ()))
            }
        }
    }
}

pub fn rule_shape(position: usize) -> Ident {
    ident(&format!("__RULE_{position}"))
}

fn location(entry: &Entry<'_>) -> TokenStream {
    match &entry.text.origin {
        Some(origin) => {
            let (line, column) = (number(origin.line), number(origin.column));
            code!(#line, #column)
        }
        None => quote_spanned!(entry.span=> ::core::line!(), ::core::column!()),
    }
}

/// `arm => label: source`, and where its label, its source and its arguments lie.
pub fn one_line(Text { arm, label, source, arguments, .. }: &Text) -> (String, [usize; 5]) {
    let mut line = arm.as_ref().map(|arm| format!("{arm} => ")).unwrap_or_default();
    let label_start = line.len();
    line.extend(label.as_ref().map(|label| format!("{label}: ")));
    let start = line.len();
    line.push_str(source);
    let end = line.len();
    let inner = source.find(arguments).map_or_else(
        || {
            line.push_str(arguments);
            end
        },
        |at| start + at,
    );
    (line, [label_start, start, end, inner, inner + arguments.len()])
}

//! `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::ext::IdentExt;

use super::Emitter;
use super::derives::Implementer;
use super::names::{ident, slot_field};
use super::types::{Record, parameter_field};
use crate::machine::Region;
use crate::syntax::Trait;
use crate::tokens::{first_span, generated_at};

/// What equality, hashing and `Debug` see of a record: labels, and what follows `self.`.
type View = Vec<(String, TokenStream)>;

impl Emitter<'_> {
    pub(super) fn standard(&self, derived: Trait, implementer: &Implementer<'_>) -> TokenStream {
        let tree = self.header.name.unraw().to_string();
        let whole = [
            (self.tree_record(), self.run_view(code!(__run.), true)),
            (self.run_record(), self.run_view(code!(), false)),
        ];
        let whole = whole.into_iter().map(|(record, view)| (tree.clone(), record, view));
        let frame = matches!(derived, Trait::Clone | Trait::Copy).then(|| self.frame_record());
        let parts = self.parts().chain(frame).map(|record| {
            let view = record.field_names().map(|name| (name.to_string(), code!(#name))).collect();
            (record.label.to_owned(), record, view)
        });
        let records = whole.chain(parts).map(|(label, record, view)| {
            let items = self.record_items(derived, &label, &record, &view);
            implementer.implement(&implementer.derived, &record.name, items)
        });
        let states = self.machine.regions.iter().map(|region| {
            let items = self.state_items(derived, region);
            implementer.implement(&implementer.derived, &self.state(region.root), items)
        });
        let plain = self
            .stored()
            .into_iter()
            .filter(|&(ty, is_subtree)| !is_subtree && !self.is_generic(ty));
        let asserted = plain
            .filter(|_| derived == Trait::Eq)
            .map(|(ty, _)| code!(__pleach::assert_eq::<#ty>();));
        let slots = (derived == Trait::Debug).then(|| self.debug_slots());
        code!(#(#records)* #(#states)* #slots #(#asserted)*)
    }

    fn run_view(&self, run: TokenStream, with_memory: bool) -> View {
        let parameters = self.header.parameters.iter().map(|parameter| {
            let field = parameter_field(&parameter.name);
            (parameter.name.unraw().to_string(), code!(#run frame.parameters.#field))
        });
        let slots = (!self.machine.slots.is_empty()).then(|| ("slots", code!(#run slots())));
        let memory = (with_memory && !self.memory_record(None).fields.is_empty())
            .then(|| ("memory", code!(__memory)));
        let rest = [("state", code!(#run state))].into_iter().chain(slots).chain(memory);
        parameters.chain(rest.map(|(label, path)| (label.to_owned(), path))).collect()
    }

    fn debug_slots(&self) -> TokenStream {
        let fields = self.machine.slots.iter().map(|&slot| slot_field(slot));
        let view = fields.map(|field| (field.to_string(), code!(#field))).collect();
        let (slots, items) =
            (&self.names.slots, method(Trait::Debug, debug_struct("Slots", &view)));
        code!(impl ::core::fmt::Debug for #slots { #items })
    }

    fn record_items(
        &self,
        derived: Trait,
        label: &str,
        record: &Record,
        view: &View,
    ) -> TokenStream {
        let seen = || view.iter().map(|(_, path)| path);
        let body = match derived {
            Trait::Clone => {
                let clones = record.fields.iter().map(|field| {
                    let (name, ty) = (&field.name, &field.ty);
                    code!(<#ty as ::core::clone::Clone>::clone(&self.#name))
                });
                self.construct(record, clones)
            }
            Trait::Debug => debug_struct(label, view),
            Trait::PartialEq => {
                let (ours, theirs) = (seen(), seen());
                code!(#(if self.#ours != other.#theirs { return false; })* true)
            }
            Trait::Hash => {
                let seen = seen();
                code!(#(::core::hash::Hash::hash(&self.#seen, hasher);)*)
            }
            _ => code!(),
        };
        method(derived, body)
    }

    fn state_items(&self, derived: Trait, region: &Region) -> TokenStream {
        let arms = region.points.iter().filter_map(|&point| {
            let (plain, label) = (self.point(point, code!()), self.names.variant_label(point));
            let (ours, theirs) =
                (self.pattern(point, code!(ours)), self.pattern(point, code!(theirs)));
            let Some(ty) = self.payload(point) else {
                return match derived {
                    Trait::Clone => Some(code!(#plain => #plain,)),
                    Trait::Debug => Some(code!(#plain => f.write_str(#label),)),
                    _ => None,
                };
            };
            // A type that lacks the trait is reported where the user wrote it.
            let at = generated_at(first_span(&ty));
            let mut stored = ident("ours");
            stored.set_span(at);
            Some(match derived {
                Trait::Clone => {
                    let clone =
                        self.point(point, code!(<#ty as ::core::clone::Clone>::clone(ours)));
                    code!(#ours => #clone,)
                }
                Trait::Debug => code!(#ours => f.debug_tuple(#label).field(#stored).finish(),),
                Trait::PartialEq => {
                    let equal =
                        quote_spanned!(at=> <#ty as ::core::cmp::PartialEq>::eq(ours, theirs));
                    code!((#ours, #theirs) => #equal,)
                }
                _ => code!(#ours => <#ty as ::core::hash::Hash>::hash(ours, hasher),),
            })
        });
        let body = match derived {
            Trait::Clone => code! {
                let mut clone = match self { #(#arms)* _ => Self::Idle };
                if self.mark() != __pleach::Mark::NONE {
                    clone.hold(self.mark());
                }
                clone
            },
            Trait::Debug => code! {
                if self.mark() != __pleach::Mark::NONE {
                    f.write_str("interrupted ")?;
                }
                match self { #(#arms)* _ => f.write_str("Idle") }
            },
            Trait::PartialEq => code! {
                (self.row(), self.mark()) == (other.row(), other.mark())
                    && match (self, other) { #(#arms)* _ => true }
            },
            _ => code! {
                ::core::hash::Hash::hash(&(self.row(), self.mark()), hasher);
                match self { #(#arms)* _ => {} }
            },
        };
        method(derived, body)
    }
}

/// The one method of a standard trait, if it has one.
fn method(derived: Trait, body: TokenStream) -> TokenStream {
    let signature = match derived {
        Trait::Clone => code!(clone(&self) -> Self),
        Trait::Debug => {
            code!(fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result)
        }
        Trait::PartialEq => code!(eq(&self, other: &Self) -> __pleach::bool),
        Trait::Hash => code!(hash<__H: ::core::hash::Hasher>(&self, hasher: &mut __H)),
        Trait::Copy | Trait::Eq | Trait::Serialize | Trait::Deserialize => return code!(),
    };
    code!(#[inline] fn #signature { #body })
}

fn debug_struct(label: &str, view: &View) -> TokenStream {
    let fields = view.iter().map(|(label, path)| code!(fields.field(#label, &self.#path);));
    code! {
        let mut fields = f.debug_struct(#label);
        #(#fields)*
        fields.finish()
    }
}

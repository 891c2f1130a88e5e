//! `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::blocks::Scope;
use super::derives::Implementer;
use super::emitter::{Emitter, ident, number};
use super::enums::{Declared, fields, in_order};
use super::records::{Record, RecordField};
use crate::plan::{Contents, Field, Type, Value};
use crate::syntax::Trait;
use crate::tokens::{first_span, generated_at};

/// One value to compare, hash or print: a field, or a subtree's state with its locals.
enum Seen {
    Plain { ty: TokenStream, ours: TokenStream, theirs: TokenStream },
    Run { ours: TokenStream, theirs: TokenStream },
}

impl Emitter<'_> {
    pub fn standard(&self, derived: Trait, implementer: &Implementer<'_>) -> TokenStream {
        let implement = |name: &Ident, body| {
            implementer.implement(&implementer.derived, name, method(derived, body))
        };
        let records = [self.locals(), self.memory()].into_iter().filter(|it| !it.fields.is_empty());
        let records =
            records.map(|record| implement(&record.name, self.of_record(derived, &record)));
        let stored = self.plan.enums.iter().filter(|(_, it)| it.holds != Contents::Choice);
        let enums = stored.flat_map(|(id, _)| self.declared(id));
        let enums =
            enums.map(|declared| implement(&declared.name, self.of_enum(derived, &declared)));
        let tree = implement(&self.plan.header.name, of_tree(derived));
        code!(#tree #(#records)* #(#enums)*)
    }

    /// The counts and deadlines that are in use, in an array for each type.
    pub fn scoped(&self) -> TokenStream {
        let mut by_type = BTreeMap::<&Type, Vec<TokenStream>>::new();
        for (id, local) in self.plan.locals.iter() {
            if local.remembered_by.is_none() && local.bindings.is_empty() {
                let [start, end] = [local.scope.start, local.scope.end].map(number);
                let (name, value) =
                    (local.usage.name(), Scope::outside(self).value(&Value::Local(id)));
                by_type
                    .entry(&local.ty)
                    .or_default()
                    .push(code!(__pleach::in_scope(state, #start..#end, #name, #value)));
            }
        }
        let all =
            by_type.values().fold(code!(()), |others, locals| code!(([#(#locals),*], #others)));
        let all = (!by_type.is_empty()).then_some(all);
        let items = code!(fn scoped(state: &Self::State, locals: &Self::Locals) -> impl __pleach::Fields { #all });
        self.implement(Some(code!(__pleach::Scoped)), &self.plan.header.name, items)
    }

    fn of_record(&self, derived: Trait, record: &Record) -> TokenStream {
        if derived == Trait::Clone {
            let clones = record
                .fields
                .iter()
                .map(|RecordField { name, ty, .. }| clone(ty, code!(&self.#name)));
            return self.construct(record, clones);
        }
        let valid = || record.fields.iter().filter(|field| field.is_always_valid);
        let seen = valid().map(|RecordField { name, ty, .. }| Seen::Plain {
            ty: ty.clone(),
            ours: code!(&self.#name),
            theirs: code!(&other.#name),
        });
        match derived {
            Trait::Debug => {
                let (label, labels, values) =
                    (record.label, valid().map(|it| &it.label), seen.map(Seen::debug));
                code!(let mut fields = f.debug_struct(#label); #(fields.field(#labels, #values);)* fields.finish())
            }
            Trait::PartialEq => all_equal(seen),
            _ => seen.map(Seen::hash).collect(),
        }
    }

    fn of_enum(&self, derived: Trait, declared: &Declared<'_>) -> TokenStream {
        let variants = declared.variants.iter().map(|variant| {
            let types = variant.fields.iter().map(|Field { ty, .. }| self.ty(ty)).collect();
            (
                ident(&variant.name),
                Some(&variant.fields),
                types,
                self.seen(&variant.fields),
                variant.name.rsplit_once('_').map_or(Some(&*variant.name), |it| Some(it.0)),
            )
        });
        let pages = declared.pages.iter().map(|(variant, page)| {
            let ty = self.generic(page);
            (
                variant.clone(),
                None,
                vec![ty.clone()],
                vec![Seen::Plain { ty, ours: field("ours", 0), theirs: field("theirs", 0) }],
                None,
            )
        });
        let arms = variants.chain(pages).map(|(name, own, types, seen, label): (_, _, Vec<_>, _, _)| {
            let listed = |each: Vec<_>| match own {
                Some(own) => in_order(own, each),
                None => fields(each),
            };
            let [ours, theirs] = ["ours", "theirs"].map(|side| listed((0..types.len()).map(|at| field(side, at)).collect()));
            let seen = seen.into_iter();
            let body = match (derived, label) {
                (Trait::Clone, _) => {
                    let clones = listed(types.iter().enumerate().map(|(at, ty)| clone(ty, field("ours", at))).collect());
                    code!(Self::#name #clones)
                }
                (Trait::Debug, None) => code!(::core::fmt::Debug::fmt(ours_0, f)),
                (Trait::Debug, Some(label)) => {
                    let values = seen.map(Seen::debug);
                    code!(let mut fields = f.debug_tuple(#label); #(fields.field(#values);)* fields.finish())
                }
                (Trait::PartialEq, _) => {
                    let equal = all_equal(seen);
                    code!(let Self::#name #theirs = other else { return false }; #equal)
                }
                _ => seen.map(Seen::hash).collect(),
            };
            code!(Self::#name #ours => { #body })
        });
        let never = self.marker().map(|_| code!(Self::Never(value, _) => match *value {}));
        let tag = (derived == Trait::Hash)
            .then(|| code!(::core::hash::Hash::hash(&::core::mem::discriminant(self), hasher);));
        code!(#tag match self { #(#arms)* #never })
    }

    fn seen(&self, fields: &[Field]) -> Vec<Seen> {
        let seen = fields.iter().enumerate().filter_map(|(at, Field { ty, .. })| match ty {
            Type::Part(subtree, "State") => {
                let subtree = self.ty(&Type::Stored(*subtree));
                let [ours, theirs] = ["ours", "theirs"].map(|side| {
                    let (state, locals) = (field(side, at), field(side, at + 1));
                    code!(__pleach::Run::<#subtree>(#state, #locals))
                });
                Some(Seen::Run { ours, theirs })
            }
            Type::Part(..) => None,
            _ => Some(Seen::Plain {
                ty: self.ty(ty),
                ours: field("ours", at),
                theirs: field("theirs", at),
            }),
        });
        seen.collect()
    }
}

/// A type that lacks the trait is reported where the user wrote it.
impl Seen {
    fn debug(self) -> TokenStream {
        match self {
            Self::Plain { ty, ours, .. } => {
                code!(&__pleach::Debugged(#ours, <#ty as ::core::fmt::Debug>::fmt))
            }
            Self::Run { ours, .. } => code!(&#ours),
        }
    }

    fn equal(self) -> TokenStream {
        match self {
            Self::Plain { ty, ours, theirs } => {
                let [ours, theirs] =
                    [ours, theirs].map(|it| quote_spanned!(generated_at(first_span(&ty))=> (#it)));
                quote_spanned!(generated_at(first_span(&ty))=> <#ty as ::core::cmp::PartialEq>::eq(#ours, #theirs))
            }
            Self::Run { ours, theirs } => code!(__pleach::Run::equals(#ours, #theirs)),
        }
    }

    fn hash(self) -> TokenStream {
        match self {
            Self::Plain { ty, ours, .. } => {
                code!(<#ty as ::core::hash::Hash>::hash(#ours, hasher);)
            }
            Self::Run { ours, .. } => code!(::core::hash::Hash::hash(&#ours, hasher);),
        }
    }
}

fn field(side: &str, at: usize) -> TokenStream {
    let name = ident(&format!("{side}_{at}"));
    code!(#name)
}

fn clone(ty: &TokenStream, reference: TokenStream) -> TokenStream {
    code!(<#ty as ::core::clone::Clone>::clone(#reference))
}

fn all_equal(seen: impl Iterator<Item = Seen>) -> TokenStream {
    let equal = seen.map(Seen::equal);
    code!(#(if !#equal { return false; })* true)
}

fn of_tree(derived: Trait) -> TokenStream {
    let [ours, theirs] = [code!(self), code!(other)]
        .map(|side| code!(__pleach::Run::<Self>(&#side.__machine.state, &#side.__machine.locals)));
    match derived {
        Trait::Clone => code!(Self { __machine: ::core::clone::Clone::clone(&self.__machine) }),
        Trait::Debug => code!(#ours.debug(__pleach::Some(&self.__machine.memory), f)),
        Trait::PartialEq => {
            code!(__pleach::Run::equals(#ours, #theirs) && self.__machine.memory == other.__machine.memory)
        }
        _ => code!(::core::hash::Hash::hash(&(#ours, &self.__machine.memory), hasher);),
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

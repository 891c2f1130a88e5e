//! `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`.
//!
//! Each call names its field's type, so one that lacks the trait is reported where the user wrote it.

use std::collections::BTreeMap;

use pleach_machine::machine::{Keeper, Lifetime};
use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::derives::{Implementer, Target};
use super::emitter::{Emitter, number};
use super::enums::{Declared, fields};
use super::names::ident;
use super::records::{Record, RecordField};
use super::states::Field;
use crate::plan::Storage;
use crate::syntax::Trait;
use crate::tokens::{first_span, generated_at};

/// A field, or a subtree's state with its locals, in this value and in the other.
struct Seen {
    ty: TokenStream,
    ours: TokenStream,
    theirs: TokenStream,
}

impl Emitter<'_> {
    pub fn standard(&self, it: &Implementer<'_>) -> TokenStream {
        let (name, derived) = (&self.plan.header.name, it.name);
        let implement =
            |name, target, body| it.implement(&it.derived, name, target, method(derived, body));
        let (records, enums) = (
            Vec::from_iter([self.locals()].into_iter().chain(self.memory())),
            Vec::from_iter(self.enums.keys().flat_map(|&id| self.declared(id))),
        );
        let records = records
            .iter()
            .map(|record| implement(&record.name, Target::Kept, self.of_record(derived, record)));
        let enums = enums.iter().map(|it| {
            implement(
                &it.name,
                if it.is_lane { Target::Kept } else { Target::Plain },
                self.of_enum(derived, it),
            )
        });
        let (tree, marker) = (
            implement(name, Target::Plain, of_tree(derived)),
            it.implement(&it.of_subtree(Some(Keeper::User)), name, Target::Subtree, code!()),
        );
        code!(#tree #marker #(#records)* #(#enums)*)
    }

    /// The counts, deadlines and places that are in use, in an array for each type.
    pub fn scoped(&self) -> TokenStream {
        let (k, slots) = (&self.keep, self.plan.slots.values());
        let places = Vec::from_iter(
            slots
                .filter(|it| it.storage == Storage::KeptPlace)
                .map(|it| self.slot(it.variables[0])),
        );
        let mut by_type = BTreeMap::from([(
            Storage::KeptPlace,
            Vec::from_iter(places.iter().map(|it| code!(#it.map(|place| ("place", place))))),
        )]);
        for (id, variable) in
            self.plan.machine.variables.iter().filter(|(_, it)| it.remembered_by().is_none())
        {
            let ([start, end], storage) =
                ([variable.scope.start, variable.scope.end].map(number), self.storage(id));
            let is_kept = (variable.lifetime == Lifetime::Progress(Keeper::User))
                .then(|| code!(|| __pleach::is_kept_within(places, #start..#end)));
            let (name, value) = (variable.usage.purpose(), self.slot(id));
            let is_set = (storage == Storage::KeptVerdict).then(|| code!(.filter(|_| #k::KEEPS)));
            if !matches!(storage, Storage::Bindings | Storage::KeptPlace) {
                let scoped = code!((__pleach::is_within(state, #start..#end) #is_kept).then_some((#name, #value)) #is_set);
                by_type.entry(storage).or_default().push(scoped);
            }
        }
        let all = by_type
            .values()
            .filter(|it| !it.is_empty())
            .fold(code!(()), |others, locals| code!(([#(#locals),*], #others)));
        let items = code! {
            fn scoped<#k: __pleach::Keep>(state: &Self::State<#k>, locals: &Self::Locals<#k>) -> impl __pleach::Fields {
                let places: &[__pleach::Option<#k>] = &[#(#places),*];
                #all
            }
        };
        self.implement(Some(code!(__pleach::Scoped)), &self.plan.header.name, items)
    }

    fn of_record(&self, derived: Trait, record: &Record) -> TokenStream {
        let seen = |RecordField { name, ty, .. }: &RecordField| Seen {
            ty: ty.clone(),
            ours: code!(&self.#name),
            theirs: code!(&other.#name),
        };
        let valid = || record.fields.iter().filter(|field| field.is_always_valid);
        match derived {
            Trait::Clone => {
                self.construct(record, record.fields.iter().map(seen).map(Seen::cloned))
            }
            Trait::Debug => {
                let (label, labels, values) =
                    (record.label, valid().map(|it| &it.label), valid().map(seen).map(Seen::debug));
                code!(let mut fields = f.debug_struct(#label); #(fields.field(#labels, #values);)* fields.finish())
            }
            Trait::PartialEq => all_equal(valid().map(seen)),
            _ => valid().map(seen).map(Seen::hash).collect(),
        }
    }

    fn of_enum(&self, derived: Trait, declared: &Declared<'_>) -> TokenStream {
        let variants = declared.variants.iter().map(|variant| {
            let label = variant.name.rsplit_once('_').map_or(&*variant.name, |it| it.0);
            (ident(&variant.name), variant.fields.clone(), Some(label))
        });
        let pages = declared
            .pages
            .iter()
            .map(|(variant, ty)| (variant.clone(), vec![(Field::Bound, ty.clone())], None));
        let arms = variants.chain(pages).map(|(name, types, label)| {
        let [ours, theirs] = ["ours", "theirs"].map(|side| fields((0..types.len()).map(|at| field(side, at))));
        let seen = self.seen(derived, &types).into_iter();
        let body = match (derived, label) {
            (Trait::Clone, _) => {
                let clones = fields(seen.map(Seen::cloned));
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
        let never =
            declared.marker.as_ref().map(|_| code!(Self::Never(value, _) => match *value {}));
        let tag = (derived == Trait::Hash)
            .then(|| code!(::core::hash::Hash::hash(&::core::mem::discriminant(self), hasher);));
        code!(#tag match self { #(#arms)* #never })
    }

    /// A subtree's locals mean nothing without its state, so all but `Clone` see the two as one.
    fn seen(&self, derived: Trait, fields: &[(Field, TokenStream)]) -> Vec<Seen> {
        let seen = fields.iter().enumerate().filter_map(|(at, (held, ty))| match *held {
            Field::Subtree(row, keeper) if derived != Trait::Clone => {
                let (subtree, keep) = (self.stored(row), self.keep(keeper));
                let [ours, theirs] =
                    ["ours", "theirs"].map(|side| (field(side, at), field(side, at + 1)));
                let [ours, theirs] =
                    [ours, theirs].map(|(state, locals)| code!(&__pleach::RunOf(#state, #locals)));
                Some(Seen { ty: code!(__pleach::RunOf<'_, #subtree, #keep>), ours, theirs })
            }
            Field::SubtreeLocals if derived != Trait::Clone => None,
            _ => {
                Some(Seen { ty: ty.clone(), ours: field("ours", at), theirs: field("theirs", at) })
            }
        });
        seen.collect()
    }
}

fn field(side: &str, at: usize) -> TokenStream {
    let name = ident(&format!("{side}_{at}"));
    code!(#name)
}

impl Seen {
    fn cloned(self) -> TokenStream {
        let Self { ty, ours, .. } = self;
        code!(<#ty as ::core::clone::Clone>::clone(#ours))
    }

    fn debug(self) -> TokenStream {
        let Self { ty, ours, .. } = self;
        code!(&__pleach::Debugged(#ours, <#ty as ::core::fmt::Debug>::fmt))
    }

    fn equal(self) -> TokenStream {
        let (span, ty) = (generated_at(first_span(&self.ty)), self.ty);
        let [ours, theirs] = [self.ours, self.theirs].map(|it| quote_spanned!(span=> (#it)));
        quote_spanned!(span=> <#ty as ::core::cmp::PartialEq>::eq(#ours, #theirs))
    }

    fn hash(self) -> TokenStream {
        let Self { ty, ours, .. } = self;
        code!(<#ty as ::core::hash::Hash>::hash(#ours, hasher);)
    }
}

fn all_equal(seen: impl Iterator<Item = Seen>) -> TokenStream {
    let equal = seen.map(Seen::equal);
    code!(#(if !#equal { return false; })* true)
}

fn of_tree(derived: Trait) -> TokenStream {
    let run = |side| code!(__pleach::RunOf::<Self, __pleach::Unkept>(&#side.__machine.state, &#side.__machine.locals));
    let [ours, theirs] = [code!(self), code!(other)].map(run);
    match derived {
        Trait::Clone => code!(Self { __machine: ::core::clone::Clone::clone(&self.__machine) }),
        Trait::Debug => code!(#ours.debug(__pleach::Some(&self.__machine.memory), f)),
        Trait::PartialEq => {
            code!(#ours == #theirs && self.__machine.memory == other.__machine.memory)
        }
        _ => code!(::core::hash::Hash::hash(&(#ours, &self.__machine.memory), hasher);),
    }
}

/// The one method of a standard trait, if it has one.
pub fn method(derived: Trait, body: TokenStream) -> TokenStream {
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

//! The functions of each lane, and calls of them.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use super::blocks::{Position, Scope};
use super::context::NamedContext;
use super::emitter::{Emitter, ident, number};
use crate::plan::{Contents, EnumId, Function, Inlining, Purpose, Type, Uses, VariantId};
use crate::syntax::xml::Keyed;

impl Emitter<'_> {
    pub fn functions(&self) -> TokenStream {
        let surroundings = Surroundings {
            locals: self.generic(&self.part("Locals")),
            memory: self.generic(&self.part("Memory")),
            context: NamedContext::new(&self.plan.header.context.ty),
        };
        let mut printed = BTreeMap::<(EnumId, bool), TokenStream>::new();
        for function in self.plan.functions.values() {
            let key = (function.lane, function.purpose == Purpose::Lane);
            let tokens = function.uses.map(|uses| self.function(function, uses, &surroundings));
            printed.entry(key).or_default().extend(tokens);
        }
        let lanes = self.plan.enums.iter().filter_map(|(id, it)| {
            let Contents::Lane(root) = it.holds else { return None };
            let [own, provided] = [false, true].map(|it| printed.remove(&(id, it)).unwrap_or_default());
            let (name, node) = (self.enum_name(id), self.node_method(id));
            let root = (root > 0).then(|| number(root)).into_iter();
            let items = code!(const IDLE: Self = Self::Idle; #(const ROOT: __pleach::u16 = #root;)* #node #provided);
            Some([self.implement(None, &name, own), self.implement(Some(code!(__pleach::Lane)), &name, items)])
        });
        lanes.flatten().collect()
    }

    fn node_method(&self, of: EnumId) -> TokenStream {
        let variants = self.plan.enums[of].variants.iter().enumerate().skip(1);
        let arms = variants.map(|(index, variant)| {
            let (pattern, row) =
                (self.any_of(VariantId { of, index }, Some(of)), number(variant.row));
            code!(#pattern => #row,)
        });
        code! {
            #[inline]
            fn node(&self) -> __pleach::u16 {
                match self { #(#arms)* _ => __pleach::NO_NODE }
            }
        }
    }

    fn function(
        &self,
        function: &Function,
        uses: Uses,
        surroundings: &Surroundings,
    ) -> TokenStream {
        let Surroundings { locals, memory, context: NamedContext { ty: named, lifetimes } } =
            surroundings;
        let borrow = if function.purpose == Purpose::Step { code!(&mut) } else { code!(&) };
        let context = if uses.children { named } else { &self.plan.header.context.ty };
        let generics = (uses.children && !lifetimes.is_empty()).then(|| code!(<#(#lifetimes),*>));
        let handed = [
            uses.state.then(|| code!(#borrow self)),
            uses.locals.then(|| code!(locals: #borrow #locals)),
            uses.memory.then(|| code!(memory: #borrow #memory)),
            uses.context.then(|| code!(cx: &mut #context)),
            uses.probe.then(|| code!(probe: impl __pleach::Probe)),
            uses.children.then(|| code!(children: &mut impl __pleach::Handed<#context>)),
            self.plan
                .keyed
                .filter(|_| uses.keys)
                .map(|Keyed { keys, .. }| code!(keys: &mut #keys, instance: __pleach::usize)),
        ];
        let own = function.parameters.iter().map(|(name, ty)| (ident(name), self.ty(ty)));
        let parameters =
            handed.into_iter().flatten().chain(own.map(|(name, ty)| code!(#name: #ty)));
        let output = (function.output != Type::UNIT).then(|| self.ty(&function.output)).into_iter();
        // In a debug build inlining would only add one function's stack to another's.
        let inline = match function.inlining {
            Inlining::Always => code!(#[cfg_attr(not(debug_assertions), inline(always))]),
            Inlining::Never => code!(#[inline(never)]),
            Inlining::Splice | Inlining::Hint => code!(#[inline]),
        };
        let (name, body) = (
            ident(&function.name),
            Scope::of(self, function.lane).block(&function.body, Position::Tail),
        );
        code! {
            #inline
            fn #name #generics(#(#parameters),*) #(-> #output)* { #body }
        }
    }
}

struct Surroundings {
    locals: TokenStream,
    memory: TokenStream,
    context: NamedContext,
}

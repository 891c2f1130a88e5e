//! What built-in nodes do with keys, each as a method of the struct of keys.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::access::{Access, Uses, Writer};
use super::names::{Ability, plain_type};
use super::store::{self, in_row};
use crate::xml::keys::{Scope, Type};
use crate::xml::literal::{self, Literal, Plain, items};
use crate::xml::model::{Argument, Given, KeyName};
use crate::xml::source::{Place, brief};

impl<'a> Writer<'a> {
    /// A step that always gives `true`, unless it has a fault.
    fn effect(&mut self, parameters: TokenStream, statements: TokenStream) -> Ident {
        self.method(parameters, quote!(__xml::bool), quote!(#statements; __xml::Ok(true)))
    }

    /// The value of a built-in node's port, from `key`.
    pub fn input(&mut self, uses: &Uses, given: &Given, key: &'a str, ty: Plain) -> Ident {
        let (port, wanted) = (&given.port, self.names.ty(&Type::Plain(ty)));
        let value = self.each(uses, key, given.place, |writer, _, access| {
            let (shared, conversion) =
                (&access.place.shared, writer.names.conversion(&access.ty, &wanted));
            let need = format!("the port `{port}` is `{}`", ty.name());
            writer.require(access, quote!(#conversion.converts), quote!(#need));
            quote!(__xml::copy(__xml::get(&#shared, #key)?, #port, #conversion))
        });
        self.method(quote!(), plain_type(ty), value)
    }

    pub fn set(&mut self, uses: &Uses, key: &'a KeyName, value: &'a Given) -> Ident {
        let set = self.each(uses, &key.name, key.place, |writer, uses, key| {
            let value = match &value.argument {
                Argument::Key(source) => writer.copied(uses, source, value.place, key),
                Argument::Literal(text) => {
                    let arguments = writer.constant(key, text, value.place);
                    quote!(__xml::parse(#arguments)?)
                }
            };
            let exclusive = &key.place.exclusive;
            quote!({ let __value = #value; #exclusive.set(__value); })
        });
        self.effect(quote!(), set)
    }

    pub fn unset(&mut self, uses: &Uses, key: &'a KeyName) -> Ident {
        let unset = self.each(uses, &key.name, key.place, |_, _, key| {
            let exclusive = &key.place.exclusive;
            quote!({ #exclusive.take(); })
        });
        self.effect(quote!(), unset)
    }

    /// Whether the key has been written since this node last asked.
    pub fn is_updated(&mut self, uses: &Uses, key: &'a KeyName) -> Ident {
        let writes = self.each(uses, &key.name, key.place, |_, _, key| {
            let shared = &key.place.shared;
            quote!(__xml::writes(&#shared))
        });
        let (row, first) =
            self.store.reserve(quote!(__xml::u32), quote!(0), uses.owners(&key.name));
        let seen = in_row(row, &quote!(__at + #first));
        self.method(
            quote!(),
            quote!(__xml::bool),
            quote!(__xml::Ok(__xml::is_updated(#writes, &mut #seen))),
        )
    }

    /// The position of the child that a `Switch` takes. A key that is not set matches nothing.
    pub fn switch(&mut self, uses: &Uses, variable: &'a Given, cases: &'a [Given]) -> Ident {
        let mut optional = |given: &'a Given| match &given.argument {
            Argument::Literal(text) => quote!(__xml::Some(__xml::Value::text(#text))),
            Argument::Key(key) => self.each(uses, key, given.place, |writer, _, key| {
                let (shared, value) = (&key.place.shared, writer.read(key, "a `Switch`"));
                quote!((if #shared.get().is_some() { __xml::Some(#value) } else { __xml::None }))
            }),
        };
        let variable = optional(variable);
        let tests = cases.iter().map(|case| {
            let number = match case.literal().map(|text| (text, Literal::of(text))) {
                None => {
                    let case = optional(case);
                    return quote!(#case.is_some_and(|__case| __value.is_case(&__case)));
                }
                Some((text, Literal::Text)) => return quote!(__value.is_word(#text)),
                Some((text, Literal::Truth(truth))) => {
                    return quote!(__value.is_word(#text) || __value == __xml::Value::truth(#truth));
                }
                Some((_, Literal::Whole(whole))) => quote!(Whole(#whole)),
                Some((_, Literal::Real(real))) => {
                    let real = literal::real_tokens(real);
                    quote!(Real(#real))
                }
            };
            quote!(__value.is_case(&__xml::Value::#number))
        });
        let (tests, positions, default) = (Vec::from_iter(tests), 0..cases.len(), cases.len());
        let body = quote! {
            let __xml::Some(__value) = #variable else { return __xml::Ok(#default) };
            __xml::Ok(#(if #tests { #positions } else)* { #default })
        };
        self.method(quote!(), quote!(__xml::usize), body)
    }

    /// Takes the number of the round, and gives whether the queue had an item for it.
    pub fn next_item(
        &mut self,
        uses: &Uses,
        item: Plain,
        queue: &'a Given,
        value: Option<&'a KeyName>,
    ) -> Ident {
        let (ty, port) = (self.names.ty(&Type::Plain(item)), &queue.port);
        let next = match &queue.argument {
            Argument::Literal(text) => {
                let (literals, reader) = (items(text).map(literal::tokens), self.names.reader(&ty));
                quote! {
                    let __items: &[__xml::Literal] = const { &[#(#literals),*] };
                    let __xml::Some(__item) = __items.get(__round as __xml::usize) else { return __xml::Ok(false) };
                    let __item = __xml::parse(__item, #port, #reader)?;
                }
            }
            Argument::Key(key) => {
                let next = self.each(uses, key, queue.place, |writer, _, key| {
                    let (exclusive, loops) =
                        (&key.place.exclusive, writer.names.ability(Ability::Loop, &key.ty));
                    let need =
                        format!("a loop needs a `Vec<{0}>` or a `VecDeque<{0}>`", item.name());
                    writer.require(key, quote!(#loops.is_some()), quote!(#need));
                    quote!(__xml::next_item(&mut #exclusive, __round, #loops))
                });
                let writes = self.names.ability(Ability::Write, &ty);
                quote! {
                    let __xml::Some(__item) = #next else { return __xml::Ok(false) };
                    let __item = __xml::fit(__item, #port, #writes)?;
                }
            }
        };
        let set = value.map(|value| {
            self.each(uses, &value.name, value.place, |writer, _, key| {
                let (name, exclusive, conversion) =
                    (key.name, &key.place.exclusive, writer.names.conversion(&ty, &key.ty));
                let need = format!("the loop's `value` is `{}`", item.name());
                writer.require(key, quote!(#conversion.converts), quote!(#need));
                quote!(#exclusive.set(__xml::give(__item, #name, #conversion)?))
            })
        });
        self.effect(quote!(__round: __xml::u32), quote!(#next #set))
    }

    /// Sets the keys to which a `SubTree` at `place` gives constants. Takes the subtree's own `at`.
    pub fn presets(
        &mut self,
        tree: usize,
        place: Place,
        count: usize,
        ports: &'a [Given],
    ) -> Option<Ident> {
        let first = self.keys.scopes.first_instance(place);
        let uses = Uses::new(tree, first..first + count);
        let presets = ports.iter().filter_map(|given| {
            let text = given.literal()?;
            self.keys.scopes.find(Scope { tree, instance: first }, &given.port)?;
            Some(self.each(&uses, &given.port, given.place, |writer, _, key| {
                let arguments = writer.constant(key, text, given.place);
                let exclusive = &key.place.exclusive;
                quote!(__xml::preset(&mut #exclusive, #arguments)?)
            }))
        });
        let presets = Vec::from_iter(presets);
        (!presets.is_empty()).then(|| self.effect(quote!(), quote!(#(#presets);*)))
    }

    /// Takes the tree's parameters, which have these types, and sets their keys.
    pub fn parameters(&mut self, types: &'a [(String, String)], root: Place) -> Ident {
        let (mut parameters, mut sets) = (TokenStream::new(), Vec::new());
        for (index, ((name, ty), &slot)) in types.iter().zip(&self.keys.parameters).enumerate() {
            let (from, parameter) =
                (self.names.ty(&Type::Declared(ty)), quote::format_ident!("__parameter{index}"));
            let field = self.store.root(slot);
            let mention =
                self.keys.scopes.slots[slot].mentions.first().map_or(root, |(_, it)| it.place);
            let place = store::Place { shared: field.clone(), exclusive: field.clone() };
            let key = Access { name, place, ty: self.store.types[slot].clone(), slot, mention };
            let conversion = self.names.conversion(&from, &key.ty);
            let need = format!("the tree's parameter sets it to a `{}`", brief(ty));
            self.require(&key, quote!(#conversion.converts), quote!(#need));
            parameters.extend(quote!(#parameter: #from,));
            sets.push(quote!(#field.set(__xml::give(#parameter, #name, #conversion)?)));
        }
        self.effect(parameters, quote!(#(#sets);*))
    }
}

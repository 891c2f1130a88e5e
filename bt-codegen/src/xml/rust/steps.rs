//! What built-in nodes do with keys, each as a method of the struct of keys.

use pleach_xml_reader::keys::Type;
use pleach_xml_reader::literal::{Literal, Plain, items};
use pleach_xml_reader::model::{Argument, Given, KeyName};
use pleach_xml_reader::operation::Operation;
use pleach_xml_reader::source::{Place, brief};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::access::{Access, Uses, Writer};
use super::literal;
use super::names::{Ability, plain_type};
use super::store::{self, in_row};
use crate::syntax::xml::Method;

impl<'a> Writer<'a> {
    pub fn operation(&mut self, uses: &Uses, operation: &'a Operation) -> Method {
        let name = match operation {
            Operation::Script(script) => self.script(uses, script, false),
            Operation::Condition(script) => self.script(uses, script, true),
            Operation::Set { key, value } => self.set(uses, key, value),
            Operation::Unset(key) => self.unset(uses, key),
            Operation::WasUpdated(key) => self.is_updated(uses, key),
            Operation::Input { port, key, ty } => self.input(uses, port, key, *ty),
            Operation::Switch { variable, cases } => self.switch(uses, variable, cases),
            Operation::NextItem { item, queue, value } => {
                self.next_item(uses, *item, queue, value.as_ref())
            }
            Operation::Preset(ports) => self.presets(uses, ports),
        };
        Method(name.to_string())
    }

    /// A step that always gives `true`, unless it has a fault.
    fn effect(&mut self, parameters: TokenStream, statements: TokenStream) -> Ident {
        self.method(parameters, quote!(__xml::bool), quote!(#statements __xml::Ok(true)))
    }

    fn input(&mut self, uses: &Uses, port: &str, key: &'a KeyName, ty: Plain) -> Ident {
        let (wanted, KeyName { name: key, place }) = (self.names.ty(&Type::Plain(ty)), key);
        let value = self.each(uses, key, *place, |writer, _, access| {
            let (shared, conversion) =
                (&access.place.shared, writer.names.conversion(&access.ty, &wanted));
            let need = format!("the port `{port}` is `{}`", ty.name());
            writer.require(access, quote!(#conversion.converts), quote!(#need));
            quote!(__xml::copy(__xml::get(&#shared, #key)?, #port, #conversion))
        });
        self.method(quote!(), plain_type(ty), value)
    }

    fn set(&mut self, uses: &Uses, key: &'a KeyName, value: &'a Given) -> Ident {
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
        self.effect(quote!(), quote!(#set;))
    }

    fn unset(&mut self, uses: &Uses, key: &'a KeyName) -> Ident {
        let unset = self.each(uses, &key.name, key.place, |_, _, key| {
            let exclusive = &key.place.exclusive;
            quote!({ #exclusive.take(); })
        });
        self.effect(quote!(), quote!(#unset;))
    }

    fn is_updated(&mut self, uses: &Uses, key: &'a KeyName) -> Ident {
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

    fn switch(&mut self, uses: &Uses, variable: &'a Given, cases: &'a [Given]) -> Ident {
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

    fn next_item(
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
        let set = set.iter();
        self.effect(quote!(__round: __xml::u32), quote!(#next #(#set;)*))
    }

    fn presets(&mut self, uses: &Uses, ports: &'a [Given]) -> Ident {
        let presets = ports.iter().map(|given| {
            self.each(uses, &given.port, given.place, |writer, _, key| {
                let arguments =
                    writer.constant(key, given.literal().unwrap_or_default(), given.place);
                let exclusive = &key.place.exclusive;
                quote!(__xml::preset(&mut #exclusive, #arguments)?)
            })
        });
        // A key that the subtree never names has no code.
        let presets = Vec::from_iter(presets.filter(|preset| !preset.is_empty()));
        self.effect(quote!(), quote!(#(#presets;)*))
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
        self.effect(parameters, quote!(#(#sets;)*))
    }
}

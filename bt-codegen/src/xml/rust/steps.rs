//! What built-in nodes do with keys, each as a method of the struct of keys.

use pleach_xml_reader::keys::Type;
use pleach_xml_reader::literal::{Plain, items};
use pleach_xml_reader::model::{Argument, Given, KeyName};
use pleach_xml_reader::operation::Operation;
use pleach_xml_reader::source::{Place, brief};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::access::{Access, Uses, Writer, numbered};
use super::literal;
use super::names::Ability;
use super::nodes::Method;
use super::store::{self, in_row};
use super::types::plain_type;

impl<'a> Writer<'a> {
    pub fn operation(&mut self, uses: &Uses, operation: &'a Operation) -> Method {
        let method = self.step(uses, operation);
        self.reporting(uses, operation, method)
    }

    /// If the operation writes keys, a method whose reply can also show them to an observer.
    fn reporting(&mut self, uses: &Uses, operation: &'a Operation, method: Ident) -> Method {
        let written = operation.written();
        if written.is_empty() {
            return Method(method.to_string());
        }
        let shown = written.into_iter().map(|(name, place)| {
            self.each(uses, name, place, |writer, _, key| {
                let (shared, shows) = (&key.place.shared, writer.names.shows(&key.ty));
                quote!(__xml::show_key(__description, #name, &#shared, #shows))
            })
        });
        let (shown, name) = (Vec::from_iter(shown), format_ident!("{method}_shown{}", uses.tree));
        let round = Vec::from_iter(
            matches!(operation, Operation::NextItem { .. }).then(|| quote!(__round)),
        );
        if self.declared_methods.insert(name.clone()) {
            self.store.methods.extend(quote! {
                #[inline(always)]
                fn #name(&mut self, __at: __xml::usize #(, #round: __xml::u32)*) -> __xml::Wrote<impl ::core::ops::FnOnce(&mut __xml::Description<'_>) + '_> {
                    __xml::Wrote(self.#method(__at #(, #round)*), move |__description: &mut __xml::Description<'_>| { #(#shown;)* })
                }
            });
        }
        Method(name.to_string())
    }

    fn step(&mut self, uses: &Uses, operation: &'a Operation) -> Ident {
        match operation {
            Operation::Script(script) => self.script(uses, script, false),
            Operation::Condition(script) => self.script(uses, script, true),
            Operation::Set { key, value } => self.set(uses, key, value),
            Operation::Unset(key) => self.unset(uses, key),
            Operation::WasUpdated(key) => self.is_updated(uses, key),
            Operation::Input { port, key, ty } => self.input(uses, port, key, *ty),
            Operation::Switch { variable, cases, ty } => self.switch(uses, variable, cases, *ty),
            Operation::NextItem { item, queue, value } => {
                self.next_item(uses, *item, queue, value.as_ref())
            }
            Operation::Preset(ports) => self.presets(uses, ports),
            Operation::UnlessKept { key, stage, reply, asked } => {
                let asked = self.step(uses, asked);
                let is_kept = self.each(uses, &key.name, key.place, |_, _, key| {
                    let shared = &key.place.shared;
                    quote!(__xml::is_kept(&#shared, #stage))
                });
                let body = quote!(if #is_kept { __xml::Ok(#reply) } else { self.#asked(__at) });
                self.method(quote!(), quote!(__xml::bool), body)
            }
        }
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

    fn switch(
        &mut self,
        uses: &Uses,
        variable: &'a Given,
        cases: &'a [Given],
        ty: Option<Plain>,
    ) -> Ident {
        let value = self.if_set(uses, variable);
        let tests = cases.iter().map(|case| match (ty.map(plain_type), case.literal()) {
            (Some(ty), _) => {
                let case = self.if_set(uses, case);
                quote!(#case.is_some_and(|__case| __xml::is_same_as::<#ty>(__value.clone(), __case)))
            }
            (None, Some(text)) => {
                if let Some(key) = variable.key() {
                    self.each(uses, key, variable.place, |writer, _, key| writer.checked_literal(key, text, case.place, "check_case"));
                }
                let key = variable.key().filter(|_| case.is_number());
                let value = numbered(key.and_then(|key| self.names_in(uses, key)), quote!(__value.clone()));
                let case = self.names.literal(text);
                quote!((const { &#case }).is_case_of(&#value))
            }
            (None, None) => {
                let [left, right] = [(variable, case), (case, variable)]
                    .map(|(side, peer)| self.names_beside(uses, side.key()?, peer.key()?, peer.place));
                let [left, right] = [numbered(left, quote!(__value.clone())), numbered(right, quote!(__case))];
                let case = self.if_set(uses, case);
                quote!(#case.is_some_and(|__case| #left.is_case(&#right)))
            }
        });
        let (tests, positions, default) = (Vec::from_iter(tests), 0..cases.len(), cases.len());
        let body = quote! {
            let __xml::Some(__value) = #value else { return __xml::Ok(#default) };
            __xml::Ok(#(if #tests { #positions } else)* { #default })
        };
        self.method(quote!(), quote!(__xml::usize), body)
    }

    /// An `Option` of a `Value`.
    fn if_set(&mut self, uses: &Uses, given: &'a Given) -> TokenStream {
        match &given.argument {
            Argument::Literal(text) => quote!(__xml::Some(__xml::Value::text(#text))),
            Argument::Key(key) => self.each(uses, key, given.place, |writer, _, key| {
                let reader = "a `Switch`, which also takes an enum that derives `XmlEnum`,";
                let (shared, value) = (&key.place.shared, writer.read(key, reader));
                quote!((if #shared.get().is_some() { __xml::Some(#value) } else { __xml::None }))
            }),
        }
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
                let (literals, reader) = (
                    items(text).into_iter().map(|text| literal::item(&text)),
                    self.names.reader(&Type::Plain(item)),
                );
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
                let text = given.literal().unwrap_or_default();
                let literal = writer.checked_literal(key, text, given.place, "check_preset");
                let (exclusive, name, reader) =
                    (&key.place.exclusive, key.name, writer.reader(key));
                quote!(__xml::preset(&mut #exclusive, &#literal, #name, #reader)?)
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
                (self.names.ty(&Type::Declared(ty)), format_ident!("__parameter{index}"));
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

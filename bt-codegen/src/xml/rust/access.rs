//! Code that reaches keys, with the checks of their types.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pleach_xml_reader::keys::{Basis, Keys, Scope, Type};
use pleach_xml_reader::model::Tree;
use pleach_xml_reader::project::Project;
use pleach_xml_reader::source::{Place, Sources, brief};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::names::{Ability, Names};
use super::store::{self, Owner, Store, range};
use crate::syntax::Derive;
use crate::syntax::Row;

/// Writes the methods of the struct of keys, and all that they need.
pub struct Writer<'a> {
    pub keys: &'a Keys<'a>,
    pub sources: &'a Sources,
    pub trees: &'a [Tree],
    pub names: Names<'a>,
    pub store: Store,
    /// The checks of each key share a constant, so that a key of the wrong type is one error.
    checks: BTreeMap<usize, TokenStream>,
    checked: BTreeSet<(usize, String)>,
    methods: BTreeMap<String, Ident>,
    /// The number of each wiring, by its text.
    pub wirings: BTreeMap<String, usize>,
    /// The names of those of other forms.
    pub declared_methods: BTreeSet<Ident>,
    /// The IDs of the nodes that have Rust types.
    pub typed_nodes: BTreeSet<&'a str>,
}

/// Some uses of one tree.
pub struct Uses {
    pub tree: usize,
    /// That of the node which is being translated.
    pub row: Row,
    instances: Vec<usize>,
}

/// A key, in uses in which it has one type.
pub struct Access<'a> {
    pub name: &'a str,
    pub place: store::Place,
    pub ty: Ident,
    /// That of the first of the uses.
    pub slot: usize,
    /// Where the file names it.
    pub mention: Place,
}

impl Uses {
    pub fn new(tree: usize, instances: Range<usize>) -> Self {
        Self { tree, row: 0, instances: instances.collect() }
    }

    pub fn len(&self) -> usize {
        self.instances.len()
    }

    pub fn scopes(&self) -> impl Iterator<Item = Scope> {
        self.instances.iter().map(|&instance| Scope { tree: self.tree, instance })
    }

    /// The node, in each of the uses.
    pub fn owners(&self, name: &str) -> Vec<Owner> {
        self.scopes()
            .map(|scope| Owner { scope, position: Some(self.row), name: name.to_owned() })
            .collect()
    }

    fn pattern(&self) -> TokenStream {
        let runs = self.instances.chunk_by(|&a, &b| a + 1 == b);
        let ranges = runs.map(|run| range(run[0], run[run.len() - 1]));
        quote!(#(#ranges)|*)
    }
}

impl<'a> Writer<'a> {
    pub fn new(keys: &'a Keys<'a>, project: &'a Project, mut names: Names<'a>) -> Self {
        let store = Store::new(keys, &mut names);
        let (checks, checked, methods, wirings, declared_methods, typed_nodes) = Default::default();
        let Project { sources, trees, .. } = project;
        Self {
            keys,
            sources,
            trees,
            names,
            store,
            checks,
            checked,
            methods,
            wirings,
            declared_methods,
            typed_nodes,
        }
    }

    pub fn uses(&self, tree: usize) -> Uses {
        Uses::new(tree, 0..self.keys.scopes.uses_of(tree).len())
    }

    /// An expression that is `code` for the key `name`, once for each type that it has among `uses`.
    pub fn each(
        &mut self,
        uses: &Uses,
        name: &'a str,
        mention: Place,
        mut code: impl FnMut(&mut Self, &Uses, &Access<'a>) -> TokenStream,
    ) -> TokenStream {
        let tree = uses.tree;
        let mut groups = BTreeMap::<Ident, (usize, Vec<usize>)>::new();
        for &instance in &uses.instances {
            if let Some(slot) = self.keys.scopes.find(Scope { tree, instance }, name) {
                let group = groups.entry(self.store.types[slot].clone());
                group.or_insert((slot, Vec::new())).1.push(instance);
            }
        }
        let arms = groups.into_iter().map(|(ty, (slot, instances))| {
            let (uses, place) =
                (Uses { instances, ..*uses }, self.store.place(self.keys, tree, name, &ty));
            (uses.pattern(), code(self, &uses, &Access { name, place, ty, slot, mention }))
        });
        let (mut patterns, mut bodies): (Vec<_>, Vec<_>) = arms.unzip();
        let (_, last) = (patterns.pop(), bodies.pop().unwrap_or_default());
        if patterns.is_empty() {
            last
        } else {
            quote!((match __at { #(#patterns => #bodies,)* _ => #last }))
        }
    }

    /// A method that gives a `Result` of `reply`. Those with the same body are one.
    pub fn method(
        &mut self,
        parameters: TokenStream,
        reply: TokenStream,
        body: TokenStream,
    ) -> Ident {
        let count = self.methods.len();
        let entry = self.methods.entry(format!("{parameters}{reply}{body}"));
        let name = entry.or_insert_with(|| {
            let name = format_ident!("__step{count}");
            self.store.methods.extend(quote! {
                #[inline]
                fn #name(&mut self, __at: __xml::usize, #parameters) -> __xml::Result<#reply, __xml::Fault> {
                    #body
                }
            });
            name
        });
        name.clone()
    }

    pub fn type_of(&self, slot: usize) -> &'a Type<'a> {
        &self.keys.table[self.keys.types[slot].ty]
    }

    pub fn reader(&mut self, key: &Access<'_>) -> Ident {
        self.names.reader(self.type_of(key.slot))
    }

    /// The key as a script's `Value`. `reader` is what reads it, for a message.
    pub fn read(&mut self, key: &Access<'_>, reader: &str) -> TokenStream {
        let (Access { name, place: store::Place { shared, .. }, .. }, reads) =
            (key, self.names.ability(Ability::Read, &key.ty));
        let need = format!("{reader} needs a truth, a number or text");
        self.require(key, quote!(#reads.is_some()), quote!(#need));
        quote!(__xml::read(&#shared, #name, #reads)?)
    }

    /// A slice with a `Literal` for each name that the files set the key to, if there is any.
    pub fn names_in(&mut self, uses: &Uses, key: &'a str) -> Option<TokenStream> {
        let (keys, mut groups) = (self.keys, BTreeMap::<_, Vec<_>>::new());
        for scope in uses.scopes() {
            let names = keys.scopes.find(scope, key).map(|slot| &keys.names[slot]);
            if let Some(names) = names.filter(|names| !names.is_empty()) {
                groups.entry(names).or_default().push(scope.instance);
            }
        }
        let arms = Vec::from_iter(groups.into_iter().map(|(texts, instances)| {
            let list = self.names.declare("NAMES", format!("{texts:?}"), |names, constant| {
                let literals = texts.iter().map(|text| names.literal(text));
                quote!(const #constant: &[__xml::Literal] = &[#(#literals),*];)
            });
            let pattern = Uses { instances, ..*uses }.pattern();
            quote!(#pattern => #list)
        }));
        (!arms.is_empty()).then(|| quote!((match __at { #(#arms,)* _ => &[] })))
    }

    /// The same, but empty unless the `peer` that it is compared with is a number.
    pub fn names_beside(
        &mut self,
        uses: &Uses,
        key: &'a str,
        peer: &'a str,
        mention: Place,
    ) -> Option<TokenStream> {
        let names = self.names_in(uses, key)?;
        Some(self.each(uses, peer, mention, |writer, _, peer| {
            let reader = writer.reader(peer);
            quote!((if #reader.class.family.is_number() { #names } else { &[] }))
        }))
    }

    /// A script's `value` as one of the key's type.
    pub fn fit(&mut self, key: &Access<'_>, value: &TokenStream, writer: &str) -> TokenStream {
        let (name, writes) = (key.name, self.names.ability(Ability::Write, &key.ty));
        let need = format!("{writer} gives it a truth, a number or text");
        self.require(key, quote!(#writes.is_some()), quote!(#need));
        quote!(__xml::fit(#value, #name, #writes)?)
    }

    /// The arguments with which the runtime reads `text` as a value of the key's type.
    pub fn constant(&mut self, key: &Access<'_>, text: &str, place: Place) -> TokenStream {
        let (name, literal) = (key.name, self.checked_literal(key, text, place, "check_constant"));
        let reader = self.reader(key);
        quote!(&#literal, #name, #reader)
    }

    /// `text` as a `Literal`, which the runtime's function `check` holds against the key's type.
    pub fn checked_literal(
        &mut self,
        key: &Access<'_>,
        text: &str,
        place: Place,
        check: &str,
    ) -> TokenStream {
        let (literal, reader) = (self.names.literal(text), self.reader(key));
        let (described, site) = (self.described(key.slot, key.name), self.site(place));
        let (function, arguments) =
            (self.names.in_scope(check), quote!(#described, &#literal, #reader.class, #site));
        self.check(
            key.slot,
            format!("{check}{text}"),
            quote_spanned!(self.names.span=> __xml::#function(#arguments);),
        );
        literal
    }

    /// The value of the key `from`, as one of `to`'s type.
    pub fn copied(
        &mut self,
        uses: &Uses,
        from: &'a str,
        mention: Place,
        to: &Access<'_>,
    ) -> TokenStream {
        self.each(uses, from, mention, |writer, _, source| {
            let (name, shared) = (to.name, &source.place.shared);
            let conversion = writer.names.conversion(&source.ty, &to.ty);
            let other = writer.names.text_of(writer.type_of(source.slot));
            let need = format!("it gets a clone of `{}`, a `", brief(from));
            writer.require(
                to,
                quote!(#conversion.copies || #other.is_empty()),
                quote!(#need, #other, "`"),
            );
            quote!(__xml::copy(__xml::get(&#shared, #from)?, #name, #conversion)?)
        })
    }

    /// Refuses the key's type unless it `fits`. `need` has the pieces of a clause that says why.
    pub fn require(&mut self, key: &Access<'_>, fits: TokenStream, need: TokenStream) {
        let (described, site) = (self.described(key.slot, key.name), self.site(key.mention));
        let arguments = quote!(#described, #fits, [#need], #site);
        let check = quote_spanned!(self.names.span=> __xml::check_type(#arguments););
        self.check(key.slot, fits.to_string(), check);
    }

    pub fn check(&mut self, slot: usize, identity: String, check: TokenStream) {
        if self.checked.insert((slot, identity)) {
            self.checks.entry(slot).or_default().extend(check);
        }
    }

    /// The runtime's `Typed`.
    pub fn described(&mut self, slot: usize, name: &str) -> TokenStream {
        let (typing, ty) = (&self.keys.types[slot], self.type_of(slot));
        let sources = self.sources;
        let origin = |basis, ty: &Type<'_>| match (basis, ty) {
            (Basis::Macro, _) => "as the macro declares".to_owned(),
            (Basis::File(place), Type::Port { port, .. }) => {
                format!("from the port `{}` at {}", brief(port), sources.position(place))
            }
            (Basis::File(place) | Basis::Guess(place), _) => {
                format!("from {}", sources.position(place))
            }
        };
        let origin = self.names.declare("ORIGIN", slot.to_string(), |names, constant| {
            let origin = match ty {
                Type::Strongest(claims) if !typing.claims.is_empty() => {
                    let winner = names.winner(claims);
                    let origins = claims
                        .iter()
                        .zip(&typing.claims)
                        .map(|(claim, &basis)| origin(basis, &names.table[claim.ty]));
                    quote!([#(#origins),*][#winner])
                }
                _ => origin(typing.basis, ty).into_token_stream(),
            };
            quote!(const #constant: &str = #origin;)
        });
        let (name, ty) = (brief(name), self.names.text_of(ty));
        quote!(__xml::Typed { key: #name, ty: #ty, origin: #origin })
    }

    pub fn site(&self, place: Place) -> TokenStream {
        let position = format!("{}: ", self.sources.position(place));
        let excerpt = format!("\n{}", self.sources.excerpt(place));
        quote!(__xml::Site(#position, #excerpt))
    }

    pub fn finish(self, derives: &[Derive]) -> TokenStream {
        let (keys, items, checks) =
            (self.store.definition(derives), self.names.items, self.checks.values());
        quote!(#keys #items #(const _: () = { #checks };)*)
    }
}

/// A key's `value`, for a comparison with a number.
pub fn numbered(names: Option<TokenStream>, value: TokenStream) -> TokenStream {
    match names {
        Some(names) => quote!(__xml::Literal::numbered(#names, #value)),
        None => value,
    }
}

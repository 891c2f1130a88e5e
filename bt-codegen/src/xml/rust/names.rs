//! Aliases and constants for what only rustc knows, each declared once.

use std::collections::BTreeMap;

use pleach_xml_reader::keys::Type;
use pleach_xml_reader::literal::Plain;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

pub struct Names<'a> {
    /// That of the path in the macro, where errors in the files are shown.
    pub span: Span,
    /// The types that `nodes` gives IDs, and those in `keys` by their text.
    mapped: BTreeMap<String, TokenStream>,
    declared: &'a BTreeMap<String, TokenStream>,
    known: BTreeMap<(&'static str, String), Ident>,
    pub items: TokenStream,
}

impl<'a> Names<'a> {
    pub fn new(
        span: Span,
        mapped: BTreeMap<String, TokenStream>,
        declared: &'a BTreeMap<String, TokenStream>,
    ) -> Self {
        Self { span, mapped, declared, known: BTreeMap::new(), items: TokenStream::new() }
    }

    fn declare(
        &mut self,
        prefix: &'static str,
        identity: String,
        item: impl FnOnce(&mut Self, &Ident) -> TokenStream,
    ) -> Ident {
        let identity = (prefix, identity);
        if let Some(name) = self.known.get(&identity) {
            return name.clone();
        }
        let name = format_ident!("__{prefix}{}", self.known.len(), span = self.span);
        self.known.insert(identity, name.clone());
        let item = item(self, &name);
        self.items.extend(item);
        name
    }

    /// A name in the user's scope. It must be an identifier.
    pub fn in_scope(&self, name: &str) -> Ident {
        Ident::new(name, self.span)
    }

    pub fn node(&mut self, id: &str) -> Ident {
        self.declare("Node", id.to_owned(), |names, alias| match names.mapped.get(id) {
            Some(ty) => quote!(type #alias = #ty;),
            None => {
                let ty = names.in_scope(id);
                quote!(type #alias = #ty;)
            }
        })
    }

    pub fn ports(&mut self, id: &str) -> Ident {
        self.declare("PORTS", id.to_owned(), |names, ports| {
            let node = names.node(id);
            quote!(const #ports: &[__xml::Port] = <#node as __xml::XmlNode>::PORTS;)
        })
    }

    /// The index of a port.
    pub fn port(&mut self, id: &str, port: &str) -> Ident {
        self.declare("PORT", format!("{id:?}{port}"), |names, index| {
            let ports = names.ports(id);
            quote!(const #index: __xml::usize = __xml::find_port(#ports, #port);)
        })
    }

    pub fn ty(&mut self, ty: &Type<'_>) -> Ident {
        self.declare("Type", format!("{ty:?}"), |names, alias| {
            let picked =
                |sort: TokenStream| quote!(<__xml::Pick<{ #sort }> as __xml::Picked>::Type);
            let ty = match ty {
                Type::Declared(text) => names.declared.get(*text).cloned().unwrap_or_default(),
                Type::Port { node, port } => {
                    let (node, index) = (names.node(node), names.port(node, port));
                    quote!(<#node as __xml::HasPort<#index>>::Value)
                }
                Type::Plain(plain) => plain_type(*plain),
                Type::List(item) => {
                    let item = plain_type(*item);
                    quote!(__xml::Vec<#item>)
                }
                Type::Sum(operand) => {
                    let operand = names.ty(operand);
                    let reader = names.reader(&operand);
                    picked(quote!(#reader.class.sum()))
                }
                Type::Constant(name) => {
                    let constant = names.in_scope(name);
                    picked(quote!(__xml::sort_of(&#constant)))
                }
            };
            quote!(type #alias = #ty;)
        })
    }

    /// A constant with the text of the type, for a message.
    pub fn text_of(&mut self, ty: &Type<'_>) -> TokenStream {
        let text = match ty {
            Type::Port { node, port } => {
                let (ports, index) = (self.ports(node), self.port(node, port));
                return quote!(__xml::type_of(#ports, #index));
            }
            Type::Sum(_) | Type::Constant(_) => {
                let ty = self.ty(ty);
                return quote!(<#ty as __xml::Scalar>::NAME);
            }
            Type::Declared(text) => (*text).to_owned(),
            Type::Plain(plain) => plain.name().to_owned(),
            Type::List(item) => format!("Vec<{}>", item.name()),
        };
        quote!(#text)
    }

    pub fn reader(&mut self, ty: &Ident) -> Ident {
        self.declare(
            "READER",
            ty.to_string(),
            |_, name| quote!(const #name: __xml::Reader<#ty> = __xml::reader!(#ty);),
        )
    }

    pub fn conversion(&mut self, from: &Ident, to: &Ident) -> Ident {
        self.declare("CONVERSION", format!("{from}{to}"), |_, name| {
            quote!(const #name: __xml::Conversion<#from, #to> = __xml::conversion!(#from, #to);)
        })
    }

    pub fn equality(&mut self, a: &Ident, b: &Ident) -> Ident {
        self.declare("EQUALS", format!("{a}{b}"), |_, name| {
            quote! {
                const #name: __xml::Option<__xml::Equals<#a, #b>> = __xml::either(
                    __xml::lookup!(EqualsScalar: #a, #b),
                    __xml::lookup!(EqualsItself: #a, #b),
                );
            }
        })
    }

    pub fn ability(&mut self, ability: Ability, ty: &Ident) -> Ident {
        let (prefix, question, answer) = match ability {
            Ability::Read => ("READS", quote!(Reads), quote!(ToValue)),
            Ability::Write => ("WRITES", quote!(Writes), quote!(FromValue)),
            Ability::Loop => ("LOOPS", quote!(Loops), quote!(NextItem)),
        };
        self.declare(prefix, ty.to_string(), |_, name| {
            quote!(const #name: __xml::Option<__xml::#answer<#ty>> = __xml::lookup!(#question: #ty);)
        })
    }
}

/// What a script or a built-in node may need of a key's type.
#[derive(Clone, Copy)]
pub enum Ability {
    Read,
    Write,
    Loop,
}

pub fn plain_type(plain: Plain) -> TokenStream {
    let name = Ident::new(plain.name(), Span::call_site());
    quote!(__xml::#name)
}

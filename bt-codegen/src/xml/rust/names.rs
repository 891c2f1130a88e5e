//! Aliases and constants for what only rustc knows, each declared once.

use std::collections::{BTreeMap, BTreeSet};

use pleach_xml_reader::keys::Types;
use pleach_xml_reader::literal::is_name;
use pleach_xml_reader::model::{Kind, Node};
use pleach_xml_reader::project::Project;
use pleach_xml_reader::report::{Report, Severity};
use pleach_xml_reader::source::{Sources, brief};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::literal;

pub struct Names<'a> {
    /// That of the path in the macro, where errors in the files are shown.
    pub span: Span,
    /// The types that `nodes` gives IDs, and those in `keys` by their text.
    pub mapped: BTreeMap<String, TokenStream>,
    pub declared: &'a BTreeMap<String, TokenStream>,
    pub table: &'a Types<'a>,
    /// The names that scripts take for constants.
    constants: BTreeSet<&'a str>,
    first_uses: BTreeMap<&'a str, FirstUse>,
    known: BTreeMap<(&'static str, String), Ident>,
    pub items: TokenStream,
}

/// The first element that names one of the user's nodes.
struct FirstUse {
    /// As part of a name.
    place: String,
    not_derived: String,
}

impl FirstUse {
    fn new(node: &Node, sources: &Sources) -> Self {
        let file = sources.0[node.place.file].name.rsplit(['/', '\\']).next().unwrap_or_default();
        let file = file.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let ((line, _), id) = (sources.line_and_column(node.place), brief(&node.id));
        let message = format!(
            "the type for `{id}` is not a node that XML can name; put `#[derive(XmlNode)]` on it, \
            or map the name to a leaf: `nodes {{ {id:?} => run .. }}`"
        );
        let report = Report { severity: Severity::Error, place: Some(node.place), message };
        Self { place: format!("line_{line}_of_{file}"), not_derived: report.render(sources) }
    }
}

impl<'a> Names<'a> {
    pub fn new(
        span: Span,
        mapped: BTreeMap<String, TokenStream>,
        declared: &'a BTreeMap<String, TokenStream>,
        project: &'a Project,
        table: &'a Types<'a>,
    ) -> Self {
        let mut first_uses = BTreeMap::new();
        for node in project.nodes().filter(|node| matches!(node.kind, Kind::Own(_))) {
            first_uses
                .entry(node.id.as_str())
                .or_insert_with(|| FirstUse::new(node, &project.sources));
        }
        let constants = project.constants();
        Self {
            span,
            mapped,
            declared,
            table,
            constants,
            first_uses,
            known: BTreeMap::new(),
            items: TokenStream::new(),
        }
    }

    pub fn declare(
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

    /// The constant in it fails for a type without the derive, which silences rustc about every use.
    pub fn node(&mut self, id: &str) -> Ident {
        let ty = self.written_type(id);
        self.declare("Node", id.to_owned(), |names, alias| {
            let message = names.first_uses.get(id).map_or("", |it| &it.not_derived);
            let is_node = quote!(__xml::lookup!(Derives: #ty).is_some());
            let check = quote_spanned!(names.span=> { __xml::require(#is_node, #message) });
            quote!(type #alias = <__xml::Either<#check, #ty, ()> as __xml::Picked>::Type;)
        })
    }

    fn written_type(&mut self, id: &str) -> Ident {
        self.declare("Written", id.to_owned(), |names, alias| match names.mapped.get(id) {
            Some(ty) => quote!(type #alias = #ty;),
            None => {
                // Nothing can add to rustc's error for a missing type, but it names the macro that has it.
                let place = names.first_uses.get(id).map_or("", |it| &it.place);
                let (ty, origin) = (names.in_scope(id), format_ident!("the_node_{id}_on_{place}"));
                quote! {
                    macro_rules! #origin { () => { #ty } }
                    type #alias = #origin!();
                }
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

    /// The runtime's `Literal`, which for a name has the constant of that name.
    pub fn literal(&mut self, text: &str) -> TokenStream {
        if !is_name(text) {
            return literal::tokens(text);
        }
        let constant = self.declare("NAME", text.to_owned(), |names, constant| {
            let (name, scope) =
                (names.in_scope(text), names.constants.contains(text).then(|| quote!(in scope)));
            quote!(const #constant: __xml::Literal = __xml::name!(#text #name #scope);)
        });
        quote!(#constant)
    }

    /// Each name that has been a [`literal`](Self::literal), with that.
    pub fn literal_names(&self) -> impl Iterator<Item = (&str, &Ident)> {
        self.known.iter().filter(|it| it.0.0 == "NAME").map(|((_, name), it)| (name.as_str(), it))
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

    pub fn shows(&mut self, ty: &Ident) -> Ident {
        self.declare(
            "SHOWS",
            ty.to_string(),
            |_, name| quote!(const #name: __xml::Option<__xml::Format<#ty>> = __xml::shows!(#ty);),
        )
    }

    pub fn abilities(&mut self, ty: &Ident) -> Ident {
        self.declare(
            "ABILITIES",
            ty.to_string(),
            |_, name| quote!(const #name: __xml::Abilities<#ty> = __xml::abilities!(#ty);),
        )
    }
}

/// What a script or a built-in node may need of a key's type.
#[derive(Clone, Copy)]
pub enum Ability {
    Read,
    Write,
    Loop,
}

//! What each node of a tree from XML does with keys, as the table that `pleach-verify` follows.

use pleach_xml_reader::effects::{Effects, Key, Known, Ports, Source, Term};
use pleach_xml_reader::keys::Keys;
use pleach_xml_reader::model::Tree;
use pleach_xml_reader::report::Reports;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::parse::xml::Input;
use crate::plan::Numbered;
use crate::syntax::Wiring;

/// `numbered` are the same trees, as syntax. `types` has the `Class` and the name of the type of each key.
pub fn table(
    input: &Input,
    types: &[[TokenStream; 2]],
    trees: &[Tree],
    numbered: &[Numbered<'_>],
    support: &TokenStream,
) -> Option<TokenStream> {
    let [declared, parameters] = [&input.keys, &input.header.parameters].map(|bindings| {
        Vec::from_iter(bindings.iter().map(|it| (it.name.unraw().to_string(), it.ty.to_string())))
    });
    let keys = &Keys::new(trees, &declared, &parameters, &mut Reports::default())?;
    let Effects { keys, terms, nodes, scopes } = Effects::of(trees, keys);
    let keys = keys.iter().zip(types).map(|(it, ty)| key(it, ty));
    let terms = terms.iter().map(|(node, hook, it)| {
        let (hook, it) = (hook.map_or(quote!(None), |hook| quote!(Some(#hook))), term(it));
        quote!((#node, __xml::#hook, #it))
    });
    let nodes = nodes.iter().filter_map(|Ports { node, origin: (tree, row), given, scope }| {
        let Wiring { node: ty, literals, .. } = numbered[*tree].nodes[*row].code.wiring.as_ref()?;
        let all = quote!(<#ty as __xml::XmlNode>::PORTS);
        let given = given.iter().map(|(port, it)| {
            let (it, index) = (term(it), quote!(__xml::find_port(#all, #port)));
            quote!((#port, #it, __xml::reader!(<#ty as __xml::HasPort<{ #index }>>::Value).class))
        });
        let given = quote!(&[#(#given),*]);
        Some(quote!(__model::Ports {
            node: #node,
            ports: #all,
            given: #given,
            refuses_attribute: || #(#literals.is_err() ||)* false,
            refuses_default: <#ty as __xml::XmlNode>::refuses_default,
            scope: #scope,
        }))
    });
    let scopes = scopes.iter().map(|named| {
        let named = named.iter().map(|(name, slot)| quote!((#name, #slot)));
        quote!(&[#(#named),*])
    });
    Some(quote!({
        use #support as __model;
        const __TABLE: __model::KeyTable = __model::KeyTable {
            keys: &[#(#keys),*],
            terms: &[#(#terms),*],
            nodes: &[#(#nodes),*],
            scopes: &[#(#scopes),*],
        };
        __TABLE
    }))
}

fn key(
    &Key { name, is_root, source, is_opaque }: &Key<'_>,
    [class, ty]: &[TokenStream; 2],
) -> TokenStream {
    let source = match source {
        Source::Nobody => quote!(Nobody),
        Source::Preset(text) => quote!(Preset(#text)),
        Source::Listed => quote!(Listed),
        Source::Parameter => quote!(Parameter),
    };
    quote!(__model::Key { name: #name, class: #class, ty: #ty, is_root: #is_root, source: __model::Source::#source, is_opaque: #is_opaque })
}

fn known(value: Known<'_>) -> TokenStream {
    match value {
        Known::Set => quote!(__model::Known::Set),
        Known::Truth(truth) => quote!(__model::Known::Truth(#truth)),
        Known::Number(number) => quote!(__model::Known::Number(#number)),
        Known::Text(text) => quote!(__model::Known::Text(#text)),
        Known::Name(name) => quote!(__model::Known::Name(#name)),
    }
}

fn term(it: &Term<'_>) -> TokenStream {
    let one = |it: &Term<'_>| TokenStream::from_iter([quote!(&), term(it)]);
    let all = |terms: &[Term<'_>]| {
        let terms = terms.iter().map(term);
        quote!(&[#(#terms),*])
    };
    let (variant, fields) = match it {
        Term::Constant(value) => (quote!(Constant), vec![known(*value)]),
        Term::Literal(text) => (quote!(Literal), vec![quote!(#text)]),
        Term::Input(key) => (quote!(Input), vec![quote!(#key)]),
        Term::Key(key) => (quote!(Key), vec![quote!(#key)]),
        Term::Unknown(terms) => (quote!(Unknown), vec![all(terms)]),
        Term::Not(it) => (quote!(Not), vec![one(it)]),
        Term::Logic(truth, terms) => (quote!(Logic), vec![quote!(#truth), all(terms)]),
        Term::Compare(terms, orders) => {
            let orders = orders.iter().map(|it| format_ident!("{}", format!("{it:?}")));
            (quote!(Compare), vec![all(&terms[..]), quote!(&[#(__xml::Ordering::#orders),*])])
        }
        Term::Choose(terms) => (quote!(Choose), vec![all(&terms[..])]),
        Term::Switch(terms) => (quote!(Switch), vec![all(terms)]),
        Term::UnlessKept(key, stage, reply, asked) => {
            (quote!(UnlessKept), vec![quote!(#key, #stage, #reply), one(asked)])
        }
        Term::Block(terms) => (quote!(Block), vec![all(terms)]),
        Term::Assign(key, value) => (quote!(Assign), vec![quote!(#key), one(value)]),
        Term::Unset(key) => (quote!(Unset), vec![quote!(#key)]),
    };
    quote!(__model::Term::#variant(#(#fields),*))
}

//! `#[derive(XmlEnum)]`.

use pleach_xml_reader::names::snake_case;
use pleach_xml_reader::report::listed;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Fields, Ident, Path, Result};

pub fn derive_enum(input: TokenStream) -> TokenStream {
    syn::parse2(input).and_then(|input| implement(&input)).unwrap_or_else(Error::into_compile_error)
}

fn implement(input: &DeriveInput) -> Result<TokenStream> {
    let (mut library, mut has_constants) = (quote!(::pleach), false);
    for attribute in input.attrs.iter().filter(|it| it.path().is_ident("xml")) {
        attribute.parse_nested_meta(|meta| {
            if meta.path.is_ident("constants") {
                has_constants = true;
            } else if meta.path.is_ident("crate") {
                library = meta.value()?.parse::<Path>()?.into_token_stream();
            } else {
                return Err(meta.error("expected `constants`, or `crate = path`"));
            }
            Ok(())
        })?;
    }
    let (ty, visibility, variants) = (&input.ident, &input.vis, variants(input)?);
    let names = Vec::from_iter(variants.iter().map(|variant| variant.unraw().to_string()));
    let (advice, positions) =
        (format!("one of {}", listed(names.iter().map(String::as_str))), 0..names.len());
    let constants = variants.iter().zip(&names).filter(|_| has_constants).map(|(variant, name)| {
        let constant = format_ident!("{}", snake_case(name).to_uppercase());
        let doc = format!("`{ty}::{name}`, for scripts.");
        quote!(#[doc = #doc] #[allow(dead_code)] #visibility const #constant: #ty = #ty::#variant;)
    });
    Ok(quote! {
        #(#constants)*

        const _: () = {
            use #library::xml::__private as __xml;

            const __NAMES: &[&str] = &[#(#names),*];

            impl __xml::Operand for #ty {
                type Tag = [__xml::u8; __xml::Family::Variant as __xml::usize];

                const SORT: __xml::Sort = __xml::Sort::Variants(__NAMES);

                #[inline]
                fn value(&self) -> __xml::Value<'_> {
                    match *self {
                        #(Self::#variants => __xml::Value::Variant(#names, Self::#variants as __xml::i128),)*
                    }
                }
            }

            impl __xml::Scalar for #ty {
                const FAMILY: __xml::Family = __xml::Family::Variant;
                const ADVICE: &'static str = #advice;

                #[inline]
                fn from_value(__value: __xml::Value<'_>) -> __xml::Option<Self> {
                    match __value.variant(__NAMES, &[#(Self::#variants as __xml::i128),*])? {
                        #(#positions => __xml::Some(Self::#variants),)*
                        _ => __xml::None,
                    }
                }
            }
        };
    })
}

fn variants(input: &DeriveInput) -> Result<Vec<&Ident>> {
    let Data::Enum(data) = &input.data else {
        return Err(Error::new(input.ident.span(), "only an enum has names for its values"));
    };
    let (mut variants, mut spellings) = (Vec::new(), std::collections::BTreeSet::new());
    for variant in &data.variants {
        let name = variant.ident.unraw().to_string();
        if !matches!(variant.fields, Fields::Unit) {
            return Err(Error::new_spanned(
                &variant.fields,
                "a file writes only a variant's name; remove its fields",
            ));
        } else if !name.starts_with(char::is_alphabetic)
            || !spellings.insert(name.replace('_', "").to_lowercase())
        {
            let rule = "a variant begins with a letter, and differs from the others in more than case and `_`";
            return Err(Error::new(variant.ident.span(), format!("{rule}; rename this")));
        }
        variants.push(&variant.ident);
    }
    Ok(variants)
}

//! The attributes on a node and on its fields.

use pleach_xml_reader::read::Direction;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{
    Attribute, Error, Expr, Field, GenericArgument, Lit, LitStr, Member, Meta, Path, PathArguments,
    Result, Type,
};

use crate::xml::type_text;

pub struct Port {
    pub name: String,
    pub member: Member,
    pub direction: Direction,
    /// Without its `Option`.
    pub ty: Type,
    pub is_optional: bool,
    pub default: Option<LitStr>,
    pub description: String,
}

pub struct Options {
    pub keeps: bool,
    pub library: TokenStream,
}

pub fn read_options(attribute: &Attribute, options: &mut Options) -> Result<()> {
    if !attribute.path().is_ident("xml") {
        return Ok(());
    }
    attribute.parse_nested_meta(|meta| {
        if meta.path.is_ident("keep") {
            options.keeps = true;
        } else if meta.path.is_ident("crate") {
            options.library = meta.value()?.parse::<Path>()?.into_token_stream();
        } else {
            return Err(meta.error("expected `keep`, or `crate = path`"));
        }
        Ok(())
    })
}

pub fn port(field: &Field, member: &Member) -> Result<Option<Port>> {
    let mut marks = field.attrs.iter().filter_map(|attribute| {
        let direction = match attribute.path().get_ident()?.to_string().as_str() {
            "input" => Direction::Input,
            "output" => Direction::Output,
            "inout" => Direction::InOut,
            _ => return None,
        };
        Some((attribute, direction))
    });
    let Some((mark, direction)) = marks.next() else { return Ok(None) };
    if let Some((second, _)) = marks.next() {
        return Err(Error::new_spanned(
            second,
            "a field is one port; for both ways, write `#[inout]`",
        ));
    }
    let (mut name, mut default) = (field.ident.as_ref().map(|it| it.unraw().to_string()), None);
    if !matches!(mark.meta, Meta::Path(_)) {
        mark.parse_nested_meta(|meta| {
            if meta.path.is_ident("name") {
                name = Some(meta.value()?.parse::<LitStr>()?.value());
            } else if meta.path.is_ident("default") && direction == Direction::Input {
                default = Some(default_text(meta.value()?.parse()?)?);
            } else {
                return Err(
                    meta.error("expected `name = \"..\"`, or on an input `default = \"..\"`")
                );
            }
            Ok(())
        })?;
    }
    let refuse = |message: &str| Err(Error::new_spanned(mark, message));
    let Some(name) = name else { return refuse("name this port: add `(name = \"..\")`") };
    if name == "name" || name == "ID" || name.starts_with('_') {
        return refuse(
            "XML keeps `name`, `ID` and names with a leading `_` for itself; add `(name = \"..\")`",
        );
    }
    let inner = option_of(&field.ty);
    if inner.is_none() && direction != Direction::Input {
        let fix = format!("write `Option<{}>`", type_text(&field.ty));
        return Err(Error::new_spanned(
            &field.ty,
            format!("this port's value is moved out; {fix}"),
        ));
    }
    let (ty, is_optional) = (inner.unwrap_or(&field.ty).clone(), inner.is_some());
    let description = description(&field.attrs);
    Ok(Some(Port {
        name,
        member: member.clone(),
        direction,
        ty,
        is_optional,
        default,
        description,
    }))
}

/// What the file would have written.
fn default_text(written: Lit) -> Result<LitStr> {
    let text = match &written {
        Lit::Str(text) => text.value(),
        Lit::Int(whole) => whole.base10_digits().to_owned(),
        Lit::Float(real) => real.base10_digits().to_owned(),
        Lit::Bool(truth) => truth.value.to_string(),
        _ => return Err(Error::new(written.span(), "write the default as in XML, in quotes")),
    };
    if text.starts_with('{') && text.ends_with('}') && text.len() > 2 {
        return Err(Error::new(
            written.span(),
            "a default cannot be a key; name the key in the file",
        ));
    }
    Ok(LitStr::new(&text, written.span()))
}

fn option_of(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(group) => option_of(&group.elem),
        Type::Path(path) => {
            let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
            let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
            let GenericArgument::Type(inner) = generics.args.first()? else { return None };
            Some(inner)
        }
        _ => None,
    }
}

fn description(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|it| it.path().is_ident("doc")).filter_map(|attribute| {
        let Expr::Lit(value) = &attribute.meta.require_name_value().ok()?.value else {
            return None;
        };
        let Lit::Str(line) = &value.lit else { return None };
        Some(line.value().trim().to_owned())
    });
    Vec::from_iter(lines).join(" ")
}

//! The attributes on a node and on its fields.

use pleach_xml_reader::model::Given;
use pleach_xml_reader::read::Direction;
use pleach_xml_reader::source::Place;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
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
    /// The key that the default names.
    pub default_key: Option<String>,
    pub parser: Option<Expr>,
    pub description: String,
}

pub struct Options {
    pub keeps: bool,
    pub is_condition: bool,
    pub library: TokenStream,
}

#[derive(Default)]
pub struct Fields {
    pub ports: Vec<Port>,
    /// Those marked `#[ports]`.
    pub groups: Vec<(Member, Type)>,
    pub others: Vec<(Member, Type)>,
    /// One of the others, which says that a control's success stands for a skip.
    pub skipped: Option<Member>,
}

impl Fields {
    pub fn add(&mut self, field: &Field, member: Member) -> Result<()> {
        let marked = |name: &str| field.attrs.iter().find(|it| it.path().is_ident(name));
        if let Some(options) = marked("xml") {
            let expected = "expected `skipped`";
            options.parse_nested_meta(|meta| {
                if meta.path.is_ident("skipped") { Ok(()) } else { Err(meta.error(expected)) }
            })?;
            self.skipped = Some(member.clone());
        }
        match (port(field, &member)?, marked("ports")) {
            (Some(_), Some(mark)) => {
                return Err(Error::new_spanned(
                    mark,
                    "a field is a port or a group of them; remove one mark",
                ));
            }
            (Some(port), _) if self.ports.iter().any(|earlier| earlier.name == port.name) => {
                return Err(Error::new(
                    member.span(),
                    format!("two ports are called `{}`; rename one", port.name),
                ));
            }
            (Some(port), _) => self.ports.push(port),
            (None, Some(_)) => self.groups.push((member, field.ty.clone())),
            (None, None) => self.others.push((member, field.ty.clone())),
        }
        Ok(())
    }
}

pub fn read_options(attribute: &Attribute, options: &mut Options) -> Result<()> {
    if !attribute.path().is_ident("xml") {
        return Ok(());
    }
    attribute.parse_nested_meta(|meta| {
        if meta.path.is_ident("keep") {
            options.keeps = true;
        } else if meta.path.is_ident("condition") {
            options.is_condition = true;
        } else if meta.path.is_ident("crate") {
            options.library = meta.value()?.parse::<Path>()?.into_token_stream();
        } else {
            return Err(meta.error("expected `keep`, `condition`, or `crate = path`"));
        }
        Ok(())
    })
}

fn port(field: &Field, member: &Member) -> Result<Option<Port>> {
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
    let mut parser = None;
    if !matches!(mark.meta, Meta::Path(_)) {
        mark.parse_nested_meta(|meta| {
            if meta.path.is_ident("name") {
                name = Some(meta.value()?.parse::<LitStr>()?.value());
            } else if meta.path.is_ident("default") {
                default = Some(default_text(meta.value()?.parse()?)?);
            } else if meta.path.is_ident("parse") {
                parser = Some(meta.value()?.parse()?);
            } else {
                return Err(meta
                    .error("expected `name = \"..\"`, `default = \"..\"` or `parse = function`"));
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
    let nowhere = Place { file: 0, start: 0, end: 0 };
    let default_key = default
        .as_ref()
        .and_then(|text| Given::new(&name, &text.value(), nowhere).key().map(str::to_owned));
    if let Some(default) =
        default.as_ref().filter(|_| direction != Direction::Input && default_key.is_none())
    {
        return Err(Error::new(
            default.span(),
            "this port writes a key; put the key's name in braces",
        ));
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
        default_key,
        parser,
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

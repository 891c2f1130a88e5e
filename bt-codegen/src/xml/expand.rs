//! `xml_tree!`: the stages, in order.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use pleach_xml_reader::keys::{Declaration, Keys};
use pleach_xml_reader::lints;
use pleach_xml_reader::project::{Project, Request};
use pleach_xml_reader::read::Files;
use pleach_xml_reader::report::{Reports, Severity};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

use super::mapping;
use super::rust::{Translation, faulty, translate};
use crate::errors::Errors;
use crate::parse::xml::{Input, inputs};
use crate::syntax::Binding;
use crate::xml::type_text;
use crate::{check, emit, plan, resolve};

pub fn compile(input: TokenStream, files: &dyn Files) -> TokenStream {
    let mut errors = Errors::default();
    let inputs = inputs(input, &mut errors);
    let is_sound = errors.is_empty();
    let trees = TokenStream::from_iter(
        inputs.into_iter().map(|input| expand(input, files, is_sound, &mut errors)),
    );
    let errors = errors.to_compile_errors();
    quote!(#trees #errors)
}

/// After a mistake the tree still has its type and its methods, so that nothing cascades.
fn expand(mut input: Input, files: &dyn Files, is_sound: bool, errors: &mut Errors) -> TokenStream {
    check::header(&mut input.header, errors);
    let mut reports = Reports::default();
    let project = if is_sound { load(&input, files, &mut reports) } else { Project::default() };
    let translation =
        if reports.has_errors() { None } else { translated(&input, &project, &mut reports) };

    let mut warnings = TokenStream::new();
    for report in reports.iter() {
        match report.severity {
            Severity::Error => errors.at(input.span, report.render(&project.sources)),
            Severity::Warning => {
                warnings.extend(warning(input.span, &report.render(&project.sources)))
            }
        }
    }
    let is_faulty = translation.is_none();
    let Translation { mut trees, items, model, key_types } =
        translation.unwrap_or_else(|| faulty(&input, &errors.first()));
    check::check(&mut trees, errors);
    trees.iter_mut().for_each(resolve::resolve);
    let trees = plan::number(&trees);
    let plans = Vec::from_iter(plan::plan(&trees, is_faulty));
    let hidden = TokenStream::from_iter(plans.iter().map(|plan| emit::emit(plan, &[], is_faulty)));
    let Some((public, facade)) = plans.last().map(|root| emit::facade(root, &input.header, &model))
    else {
        return TokenStream::new();
    };
    let models = crate::model::model_of_hidden(&input, &project, &key_types, &trees, is_faulty);

    // rustc tells cargo of each file that is included, which is what makes an edit rebuild the crate.
    let paths = project.sources.0.iter().filter_map(|source| source.identity.to_str());
    let attributes = &input.header.attributes;
    let (on_all, library) =
        (&attributes.on_all, attributes.library.clone().unwrap_or(quote!(::pleach)));
    let allow_own_name = attributes.deprecated.then(|| quote!(#[allow(deprecated)]));
    quote! {
        #public

        #on_all
        #allow_own_name
        #[allow(clippy::needless_question_mark)]
        const _: () = {
            use #library::xml::__private as __xml;
            #[allow(unused_imports)]
            use __xml::{ConvertedAsIs as _, EqualsAsIs as _};

            #(const _: &[__xml::u8] = ::core::include_bytes!(#paths);)*
            #hidden
            #facade
            #items
            #models
            #warnings
        };
    }
}

fn declared_names(input: &Input) -> BTreeSet<String> {
    let declared = input.keys.iter().chain(&input.header.parameters);
    declared.map(|key| key.name.unraw().to_string()).collect()
}

fn load(input: &Input, files: &dyn Files, reports: &mut Reports) -> Project {
    let request = Request {
        paths: input.paths.iter().map(PathBuf::from).collect(),
        main: input.main.clone(),
        main_syntax: "`main = \"ID\"` in the macro's braces",
        nodes: input.nodes.iter().map(|(id, _)| id.clone()).collect(),
        keys: declared_names(input),
        ..Request::default()
    };
    let project = Project::load(&request, files, reports);
    lints::doubts(&project, reports);
    mapping::check(&project, &input.nodes, reports);
    project
}

fn translated(input: &Input, project: &Project, reports: &mut Reports) -> Option<Translation> {
    let mut types = BTreeMap::new();
    let mut declarations = |bindings: &[Binding]| -> Vec<Declaration> {
        let declaration = |Binding { name, ty, .. }: &Binding| {
            // The text that people read is cut if it is long, and must still tell types apart.
            let text = Some(type_text(ty))
                .filter(|text| !text.ends_with('…'))
                .unwrap_or_else(|| ty.to_string());
            types.entry(text.clone()).or_insert_with(|| ty.clone());
            (name.unraw().to_string(), text)
        };
        bindings.iter().map(declaration).collect()
    };
    let (declared, parameters) =
        (declarations(&input.keys), declarations(&input.header.parameters));
    let keys = Keys::new(&project.trees, &declared, &parameters, reports)?;
    lints::indirect_keys(project, &keys, reports);
    let how = |key: &str| format!("list `{key}` with its type in the macro's `keys`");
    let one_sided = lints::one_sided_keys(project, &keys, &declared_names(input), how);
    Some(translate(input, project, &keys, (&types, &parameters), one_sided))
}

/// Stable Rust lets a macro warn only through a lint, and this one carries a message.
fn warning(span: Span, message: &str) -> TokenStream {
    let used = quote_spanned!(span=> DOUBT);
    quote! {
        const _: () = {
            #[deprecated = #message]
            const DOUBT: () = ();
            #used
        };
    }
}

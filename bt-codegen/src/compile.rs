//! The stages, in order.

use proc_macro2::TokenStream;

use crate::errors::Errors;
use crate::parse::{Language, parse};
use crate::{check, emit, model, plan, resolve};

/// Every stage repairs what it reports, so a tree with mistakes still gets its type and methods.
pub fn compile(input: TokenStream, language: Language) -> TokenStream {
    let mut errors = Errors::default();
    let mut trees = parse(input, language, &mut errors);
    check::check(&mut trees, &mut errors);
    trees.iter_mut().for_each(resolve::resolve);

    let (numbered, is_faulty) = (plan::number(&trees), !errors.is_empty());
    let mut output = TokenStream::new();
    for plan in plan::plan(&numbered, is_faulty) {
        // A repair can leave dead branches that the user never wrote.
        let warnings = if is_faulty { Vec::new() } else { check::dead_branches(plan.own.syntax) };
        output.extend(emit::emit(&plan, &warnings, is_faulty));
    }
    output.extend(numbered.iter().map(|tree| model::model(tree, is_faulty)));
    // Last, since an editor needs all that precedes an expression to stay the same as it is typed.
    output.extend(errors.to_compile_errors());
    output
}

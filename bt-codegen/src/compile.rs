//! The stages, in order.

use proc_macro2::TokenStream;

use crate::errors::Errors;
use crate::parse::{Language, parse};
use crate::{check, emit, lower, model};

/// Every stage repairs what it reports, so a tree with mistakes still gets its type and methods.
pub fn compile(input: TokenStream, language: Language) -> TokenStream {
    let mut errors = Errors::default();
    let mut trees = parse(input, language, &mut errors);
    check::check(&mut trees, &mut errors);

    let mut output = TokenStream::new();
    for tree in &trees {
        // A repair can leave dead branches that the user never wrote.
        let warnings = if errors.is_empty() { check::dead_branches(tree) } else { Vec::new() };
        output.extend(emit::emit(&lower::lower(tree), &warnings, !errors.is_empty()));
    }
    output.extend(trees.into_iter().map(|tree| model::model(tree, !errors.is_empty())));
    // Last, since an editor needs all that precedes an expression to stay the same as it is typed.
    output.extend(errors.to_compile_errors());
    output
}

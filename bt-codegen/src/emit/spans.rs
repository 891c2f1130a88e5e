//! Wrapping the user's expressions, so that they cannot jump and their errors land on them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

use crate::syntax::{Expr, Form};
use crate::tokens::{contains, first_span, generated_at, is_punct, is_word, last_span};

pub fn rust(expression: &Expr) -> TokenStream {
    let tokens = &expression.tokens;
    let block = quote_spanned!(generated_at(last_span(tokens))=> { #tokens });
    match expression.form {
        Form::Parsed => tokens.clone(),
        Form::Unchecked => code!(__pleach::unchecked!(#block)),
        Form::Faulty => code!(__pleach::unknown()),
    }
}

/// An expression that shares its function with others. A closure would hide that it is a place, so
/// it gets one only if it could jump.
pub fn contained(expression: &Expr) -> TokenStream {
    contain(rust(expression))
}

pub fn contain(rust: TokenStream) -> TokenStream {
    if contains(&rust, &|token| is_word(token, "return") || is_punct(token, '?')) {
        code!(__pleach::evaluate(|| #rust))
    } else {
        rust
    }
}

/// Passes a value to the runtime's `function`, so that an unmet bound underlines `written`. The value
/// is what `evaluator` makes of a closure around `rust`, and of `more`.
pub fn judged(
    function: &str,
    evaluator: &str,
    written: &TokenStream,
    rust: TokenStream,
    more: TokenStream,
) -> TokenStream {
    let arguments = quote_spanned!(generated_at(last_span(written))=> (|| #rust #more));
    let evaluator = runtime_at(evaluator, first_span(written));
    call_at(function, code!(#evaluator #arguments), first_span(written))
}

/// A call of the runtime's `function` that is reported at `span`.
pub fn call_at(function: &str, argument: TokenStream, span: Span) -> TokenStream {
    let function = runtime_at(function, span);
    quote_spanned!(generated_at(span)=> #function(#argument))
}

/// A call that a debugger shows at `written`. rustc gives what a macro has made the line of the whole
/// macro, so the callee's ends and the parentheses get the user's own span. A method's callee is its name.
pub fn framed(callee: TokenStream, arguments: TokenStream, written: Span) -> TokenStream {
    let mut callee = Vec::from_iter(callee);
    let first = callee.iter().rposition(|token| is_punct(token, '.')).map_or(0, |dot| dot + 1);
    for end in [first, callee.len().saturating_sub(1)] {
        callee.get_mut(end).into_iter().for_each(|token| token.set_span(written));
    }
    quote_spanned!(written=> #(#callee)*(#arguments))
}

/// A path into the runtime that is reported at `span`.
pub fn runtime_at(path: &str, span: Span) -> TokenStream {
    let span = generated_at(span);
    let segments = path.split("::").map(|segment| Ident::new(segment, span));
    quote_spanned!(span=> __pleach #(::#segments)*)
}

/// A copy of what `reference` points to. A type that is not `Copy` is reported on its own tokens, in
/// the words of the trait `bound`.
pub fn copy_of(ty: &TokenStream, bound: &str, reference: TokenStream) -> TokenStream {
    let bound = runtime_at(bound, first_span(ty));
    code!(<#ty as #bound>::copy(#reference))
}

/// `Type::new(arguments)`, with a wrong number of arguments reported on the type.
pub fn constructor(ty: &TokenStream, arguments: &[Expr]) -> TokenStream {
    let arguments = arguments.iter().map(contained);
    quote_spanned!(generated_at(first_span(ty))=> <#ty>::new(#(#arguments),*))
}

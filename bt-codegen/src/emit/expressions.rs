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

/// An expression that shares its method with others. A closure would hide that it is a place, so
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

/// Passes an expression's value to a function of the runtime's, at the path `function`, so that an
/// unmet bound underlines the expression.
pub fn judged(function: &[&str], expression: &Expr) -> TokenStream {
    let rust = rust(expression);
    if expression.is_faulty() {
        return rust;
    }
    let closure = quote_spanned!(generated_at(last_span(&expression.tokens))=> (|| #rust));
    let first = first_span(&expression.tokens);
    let evaluate = runtime(&["evaluate"], first);
    call_at(function, code!(#evaluate #closure), first)
}

/// A call of the runtime's `function` that is reported at `span`.
pub fn call_at(function: &[&str], argument: TokenStream, span: Span) -> TokenStream {
    let function = runtime(function, span);
    quote_spanned!(generated_at(span)=> #function(#argument))
}

/// A path into the runtime that is reported at `span`.
pub fn runtime(path: &[&str], span: Span) -> TokenStream {
    let span = generated_at(span);
    let segments = path.iter().map(|segment| Ident::new(segment, span));
    quote_spanned!(span=> __pleach #(::#segments)*)
}

/// `Type::new(arguments)`, with a wrong number of arguments reported on the type.
pub fn constructor(ty: &TokenStream, arguments: &[Expr]) -> TokenStream {
    let arguments = arguments.iter().map(contained);
    quote_spanned!(generated_at(first_span(ty))=> <#ty>::new(#(#arguments),*))
}

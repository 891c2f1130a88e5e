//! Patterns, in which a name may have a type.

use pleach_machine::tree;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Expr, Pat, Token};

use super::limits::is_shallow;
use super::rust::{self, Reader};
use super::{repair, scan, typed};
use crate::syntax::{Code, Pattern};
use crate::tokens::{is_capitalised, is_punct, is_word, stream};

/// That of an arm of a `Match`, which may have a guard, and names without types.
pub fn arm(tokens: &[TokenTree], span: Span, reader: &mut Reader<'_>) -> Pattern {
    read(tokens, span, reader).unwrap_or_else(|| {
        reader.unbind_all(split_guard(tokens).0);
        Pattern::wildcard()
    })
}

/// That of a `let` or a `For`, all of whose names the tree stores.
pub fn stored(tokens: &[TokenTree], span: Span, reader: &mut Reader<'_>) -> Pattern {
    let (tokens, guard) = split_guard(tokens);
    if !guard.is_empty() {
        let fix = "check it in an `if` or a `Guard` of its own";
        reader.errors.over(stream(guard), format!("only an arm of a `Match` has a guard: {fix}"));
    }
    let mut pattern = arm(&bare_alternatives(tokens), span, reader);
    for name in std::mem::take(&mut pattern.untyped) {
        let fix = match field_of(&name, tokens, false) {
            Some(field) if is_primitive(&name) => {
                reader.unbind_all(tokens);
                format!("`{field}: ({field}: {name})`")
            }
            Some(field) => format!("`{field}: ({name}: Type)`"),
            None => format!("`{name}: Type`, or `ref {name}: Type` if it is not `Copy`"),
        };
        let message = format!("the tree stores this binding, so it needs a type: write {fix}");
        reader.errors.at(name.span(), message);
        reader.unbind(&name);
    }
    pattern
}

/// Makes it a node's own pattern, and gives what the machine knows of it.
pub fn add(pattern: Pattern, code: &mut Code) -> tree::Pattern {
    let is_irrefutable = is_irrefutable(&pattern.tokens, &pattern);
    let binds = !pattern.typed.is_empty();
    code.patterns = vec![pattern];
    tree::Pattern { binds, is_irrefutable }
}

/// Whether `tokens` are bindings, `_` and tuples alone. A path could be one variant of several.
fn is_irrefutable(tokens: &TokenStream, pattern: &Pattern) -> bool {
    tokens.clone().into_iter().all(|token| match token {
        TokenTree::Group(group) => {
            matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None)
                && is_irrefutable(&group.stream(), pattern)
        }
        TokenTree::Ident(word) => word == "_" || pattern.typed.iter().any(|it| it.name == word),
        TokenTree::Punct(punct) => matches!(punct.as_char(), ',' | '&' | '.'),
        TokenTree::Literal(_) => false,
    })
}

/// A `let` needs parentheses around `A | B`. The `match` that it becomes would be warned of them.
fn bare_alternatives(tokens: &[TokenTree]) -> Vec<TokenTree> {
    if let [TokenTree::Group(group)] = tokens
        && group.delimiter() == Delimiter::Parenthesis
    {
        let inner = Vec::from_iter(group.stream());
        let is_tuple = scan::until(&inner, |token| is_punct(token, ',')) < inner.len();
        if !is_tuple && inner.iter().any(|token| is_punct(token, '|')) {
            return inner;
        }
    }
    tokens.to_vec()
}

fn read(tokens: &[TokenTree], span: Span, reader: &mut Reader<'_>) -> Option<Pattern> {
    let tokens = reader.adapt(tokens);
    let tokens = repair::finished(&tokens).unwrap_or(tokens);
    let (pattern, guard) = split_guard(&tokens);
    let (mut plain, typed) = if is_shallow(pattern) {
        typed::reduce(pattern, reader)?
    } else {
        (pattern.to_vec(), Vec::new())
    };
    if !reader.uses_unbound(guard) {
        plain.extend_from_slice(guard);
    }
    let mut untyped = Vec::new();
    names(&rust::parse_with(guarded, &plain, span, reader.errors)?, &mut untyped);
    untyped.retain(|name| typed.iter().all(|typed| typed.name != *name));
    Some(Pattern { tokens: stream(&plain), typed, untyped })
}

fn split_guard(tokens: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    tokens.split_at(tokens.iter().take_while(|token| !is_word(token, "if")).count())
}

fn guarded(input: ParseStream<'_>) -> syn::Result<Pat> {
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    if input.parse::<Option<Token![if]>>()?.is_some() {
        input.parse::<Expr>()?;
    }
    Ok(pattern)
}

/// Collects what look like bindings, each once.
fn names(pattern: &Pat, found: &mut Vec<Ident>) {
    let parts: Vec<&Pat> = match pattern {
        Pat::Ident(binding) => {
            if !is_capitalised(&binding.ident) && !found.contains(&binding.ident) {
                found.push(binding.ident.clone());
            }
            binding.subpat.iter().map(|(_, pattern)| &**pattern).collect()
        }
        Pat::Or(either) => either.cases.iter().collect(),
        Pat::Paren(inner) => vec![&inner.pat],
        Pat::Reference(inner) => vec![&inner.pat],
        Pat::Slice(slice) => slice.elems.iter().collect(),
        Pat::Struct(record) => record.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().collect(),
        Pat::TupleStruct(tuple) => tuple.elems.iter().collect(),
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| names(part, found));
}

/// The field of a struct pattern that `name` is the whole pattern of.
fn field_of(name: &Ident, tokens: &[TokenTree], is_struct: bool) -> Option<String> {
    let is_name = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == name);
    tokens.split(|token| is_punct(token, ',')).find_map(|part| match part {
        [field, colon, .., last] if is_struct && is_punct(colon, ':') && is_name(last) => {
            Some(field.to_string())
        }
        [.., last] if is_struct && is_name(last) => Some(name.to_string()),
        _ => part.iter().find_map(|token| {
            let TokenTree::Group(group) = token else { return None };
            field_of(name, &Vec::from_iter(group.stream()), group.delimiter() == Delimiter::Brace)
        }),
    })
}

/// In `Order { id: u32 }`, Rust takes `u32` for the binding's name.
fn is_primitive(name: &Ident) -> bool {
    let name = name.to_string();
    let width = name.strip_prefix(['u', 'i', 'f']).unwrap_or_default();
    matches!(width, "8" | "16" | "32" | "64" | "128" | "size") || name == "bool" || name == "char"
}

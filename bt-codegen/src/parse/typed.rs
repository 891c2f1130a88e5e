//! Taking the types out of a pattern.

use proc_macro2::{Delimiter, Group, Span, TokenTree};

use super::rust::Reader;
use super::{scan, text};
use crate::syntax::{Mode, Typed};
use crate::tokens::{generated_at, is_punct, is_word, regrouped, starts_with_pair, stream};

/// The pattern as plain Rust, and its typed bindings. `None` after a mistake has been reported.
pub fn reduce(
    pattern: &[TokenTree],
    reader: &mut Reader<'_>,
) -> Option<(Vec<TokenTree>, Vec<Typed>)> {
    let mut reducer = Reducer { reader, typed: Vec::new() };
    Some((reducer.reduce(pattern, false)?, reducer.typed))
}

struct Reducer<'a, 'e> {
    reader: &'a mut Reader<'e>,
    typed: Vec<Typed>,
}

impl Reducer<'_, '_> {
    fn reduce(&mut self, tokens: &[TokenTree], is_struct: bool) -> Option<Vec<TokenTree>> {
        let mut plain: Vec<TokenTree> = Vec::new();
        let (mut at, mut part) = (0, 0);
        while let Some(token) = tokens.get(at) {
            let names_field = is_struct && at == part + 1;
            if is_colon(tokens, at) && !names_field {
                let ends = |token: &TokenTree| ",|@".chars().any(|sign| is_punct(token, sign));
                let ty = &tokens[at + 1..][..scan::until(&tokens[at + 1..], ends)];
                if is_struct {
                    return self.unbracketed(&tokens[part.min(at)..=at + ty.len()]);
                }
                self.binding(&mut plain, token.span(), ty)?;
                at += ty.len();
            } else if let TokenTree::Group(group) = token {
                self.group(group, &mut plain)?;
            } else {
                if is_punct(token, ',') {
                    part = at + 1;
                } else if is_punct(token, '#') {
                    part = at + 2;
                }
                plain.push(token.clone());
            }
            at += 1;
        }
        Some(plain)
    }

    fn group(&mut self, group: &Group, plain: &mut Vec<TokenTree>) -> Option<()> {
        if plain.last().is_some_and(|last| is_punct(last, '!')) {
            plain.push(group.clone().into());
            return Some(());
        }
        let written = Vec::from_iter(group.stream());
        let inner = self.reduce(&written, group.delimiter() == Delimiter::Brace)?;
        let follows_path = plain.last().is_some_and(|last| {
            matches!(last, TokenTree::Ident(word) if word != "mut") || is_punct(last, '>')
        });
        let served_a_type = group.delimiter() == Delimiter::Parenthesis
            && !follows_path
            && inner.len() < written.len();
        // What is left must draw no lint: neither `id: id` nor `(id)`.
        match (&inner[..], &plain[..]) {
            ([TokenTree::Ident(name)], [.., TokenTree::Ident(field), colon])
                if served_a_type && field == name && is_punct(colon, ':') =>
            {
                plain.splice(plain.len() - 2.., inner);
            }
            ([_], _) if served_a_type => plain.extend(inner),
            _ => {
                let mut rebuilt = regrouped(group, inner);
                if served_a_type {
                    rebuilt.set_span(generated_at(group.span()));
                }
                plain.push(rebuilt);
            }
        }
        Some(())
    }

    /// Gives a type to the name that `plain` ends with, and takes its `ref` and `mut` away.
    fn binding(&mut self, plain: &mut Vec<TokenTree>, colon: Span, ty: &[TokenTree]) -> Option<()> {
        let name = match plain.pop() {
            Some(TokenTree::Ident(name)) if name != "_" => name,
            _ => {
                let fix = "as in `Some(x: u32)` or `(a: u32, b: bool)`";
                let message = format!("a type follows a name, not a whole pattern, {fix}");
                self.reader.errors.at(colon, message);
                return None;
            }
        };
        let (mode, words) = match &plain[..] {
            [.., by, how] if is_word(by, "ref") && is_word(how, "mut") => (Mode::RefMut, 2),
            [.., by] if is_word(by, "ref") => (Mode::Ref, 1),
            [.., and, how] if is_punct(and, '&') && is_word(how, "mut") => (Mode::Copy, 0),
            [.., how] if is_word(how, "mut") => {
                let fix = format!("write `ref mut {name}`, and `*{name}` to change it");
                let message = format!("each expression would change a copy of its own: {fix}");
                self.reader.errors.at(how.span(), message);
                self.reader.unbind(&name);
                (Mode::Copy, 1)
            }
            _ => (Mode::Copy, 0),
        };
        plain.splice(plain.len() - words.., [name.clone().into()]);
        let ty = self.reader.stored_type(ty, colon)?;
        match self.typed.iter().find(|earlier| earlier.name == name) {
            None => self.typed.push(Typed { name, ty, mode }),
            Some(earlier) if earlier.mode == mode => {}
            Some(_) => {
                let message = format!("bind `{name}` in the same way in each alternative");
                self.reader.errors.at(name.span(), message);
            }
        }
        Some(())
    }

    /// Reports `field: name: Type` or `ref field: Type`.
    fn unbracketed<T>(&mut self, part: &[TokenTree]) -> Option<T> {
        let (field, binding) = if is_colon(part, 1) {
            (&part[0], &part[2..])
        } else {
            (
                part.iter()
                    .find(|word| !is_word(word, "ref") && !is_word(word, "mut"))
                    .unwrap_or(&part[0]),
                part,
            )
        };
        let fix = format!("`{field}: ({})`", text::source(binding));
        let message = format!("in a struct pattern, a binding takes parentheses: write {fix}");
        self.reader.errors.over(stream(part), message);
        None
    }
}

/// Whether there is a `:` at `at` that is no half of a `::`.
fn is_colon(tokens: &[TokenTree], at: usize) -> bool {
    let is_joint = |at: usize| starts_with_pair(&tokens[at..], [':', ':']);
    tokens.get(at).is_some_and(|token| is_punct(token, ':'))
        && !is_joint(at)
        && !(at > 0 && is_joint(at - 1))
}

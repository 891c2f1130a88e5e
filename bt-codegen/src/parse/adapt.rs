//! The few changes that the user's tokens need on their way to rustc: duration literals, `Self` and
//! `macro_rules!` fragments are spelled out.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote_spanned;

use super::fragment::{self, Site};
use super::{literals, scan};
use crate::tokens::{generated_at, is_group, is_punct, is_word, regrouped, starts_with_pair};

#[derive(Clone, Copy)]
pub struct Adapter<'a> {
    /// What `Self` stands for, unless it is an item's own.
    own_type: Option<&'a TokenStream>,
    /// rustc still knows the fragments in brackets that were never opened, and it alone can tell a
    /// statement from an expression. So blocks stay shut where they can.
    spares_blocks: bool,
    in_macro: bool,
}

/// Why tokens differ from those that were written.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Change {
    None,
    Fragments,
    Meaning,
}

impl<'a> Adapter<'a> {
    pub fn new(own_type: Option<&'a TokenStream>) -> Self {
        Self { own_type, spares_blocks: false, in_macro: false }
    }

    /// For tokens that reach rustc without being printed by syn.
    pub fn sparing_blocks(self) -> Self {
        Self { spares_blocks: true, ..self }
    }

    pub fn adapt(self, tokens: &[TokenTree]) -> Vec<TokenTree> {
        self.level(tokens, false, &mut Change::None)
    }

    fn level(self, tokens: &[TokenTree], in_braces: bool, change: &mut Change) -> Vec<TokenTree> {
        let is_arrow = |at| starts_with_pair(&tokens[at..], ['=', '>']);
        let among_statements = in_braces && !(0..tokens.len()).any(is_arrow);
        let mut adapted = Vec::with_capacity(tokens.len());
        let mut item_end = 0;
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            if at >= item_end && in_braces {
                item_end = at + item(&tokens[at..]);
            }
            let this = if at < item_end { Self { own_type: None, ..self } } else { self };
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    change.raise(Change::Fragments);
                    let inner = this.level(&Vec::from_iter(group.stream()), in_braces, change);
                    let site = Site { before, after, among_statements, span: group.span() };
                    adapted.extend(fragment::spell_out(&inner, &site));
                }
                TokenTree::Group(group) => {
                    let in_macro = self.in_macro || calls_macro(before);
                    adapted.push(Self { in_macro, ..this }.group(group, change));
                }
                _ => match this.replacement(token) {
                    Some(replacement) => {
                        change.raise(Change::Meaning);
                        adapted.extend(replacement);
                    }
                    None => adapted.push(token.clone()),
                },
            }
        }
        adapted
    }

    fn group(self, group: &Group, outer: &mut Change) -> TokenTree {
        let (in_braces, mut change) = (group.delimiter() == Delimiter::Brace, Change::None);
        let inner = self.level(&Vec::from_iter(group.stream()), in_braces, &mut change);
        let is_spared = self.in_macro || (in_braces && self.spares_blocks);
        if change == Change::None || (change == Change::Fragments && is_spared) {
            return group.clone().into();
        }
        outer.raise(change);
        regrouped(group, inner)
    }

    fn replacement(self, token: &TokenTree) -> Option<TokenStream> {
        if is_word(token, "Self") {
            let at_token = |mut own: TokenTree| {
                own.set_span(generated_at(token.span()));
                own
            };
            return Some(self.own_type?.clone().into_iter().map(at_token).collect());
        }
        let duration = literals::duration_of(token).filter(|_| !self.in_macro)?;
        let (seconds, nanos) = (duration.as_secs(), duration.subsec_nanos());
        Some(quote_spanned!(token.span()=> ::core::time::Duration::new(#seconds, #nanos)))
    }
}

impl Change {
    fn raise(&mut self, to: Self) {
        if to > *self {
            *self = to;
        }
    }
}

/// Whether brackets after these tokens hold a macro's input.
pub fn calls_macro(before: &[TokenTree]) -> bool {
    matches!(before, [.., rules, _, _] if is_word(rules, "macro_rules"))
        || matches!(before, [.., TokenTree::Ident(name), bang]
        if is_punct(bang, '!') && !scan::is_keyword(&name.to_string()) && name != "break")
}

/// The length of the item that `tokens` begin with, if it is one that has no use for our `Self`.
fn item(tokens: &[TokenTree]) -> usize {
    let [TokenTree::Ident(keyword), next, ..] = tokens else { return 0 };
    let is_item = match keyword.to_string().as_str() {
        "impl" | "trait" | "struct" | "enum" | "mod" => true,
        "fn" | "union" => matches!(next, TokenTree::Ident(name) if name != "as"),
        _ => false,
    };
    let ends = |token: &TokenTree| is_punct(token, ';') || is_group(token, Delimiter::Brace);
    if is_item { scan::until(tokens, ends) + 1 } else { 0 }
}

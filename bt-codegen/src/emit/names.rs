//! Generated names, and the runtime's names that generated functions use without a path.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;

use crate::syntax::{Header, Node};
use crate::tokens::{contains, is_punct, regrouped, unmarked, words};

const IMPORTED: [&str; 22] = [
    "Activity",
    "Call",
    "Command",
    "ControlNode",
    "Deadline",
    "End",
    "Failure",
    "FullStatus",
    "Leaf",
    "Lost",
    "Mark",
    "None",
    "Probe",
    "Ruling",
    "Run",
    "Running",
    "Some",
    "Status",
    "Stop",
    "SubtreeFor",
    "Success",
    "Wake",
];

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The name of one of a tree's hidden types.
pub fn part(tree: &Header, name: &str) -> Ident {
    ident(&format!("__{}_{name}", tree.name.unraw()))
}

/// The first few words of a label, in snake case. Other scripts than Latin are left out: lints mind
/// mixed ones.
pub fn label(node: &Node) -> String {
    let text = &node.text;
    let is_leaf = node.children.is_empty() && !text.arguments.is_empty();
    let label = text.label.as_deref().unwrap_or(if is_leaf { &text.arguments } else { text.kind });
    let label: String = unmarked(label).chars().filter(char::is_ascii).take(40).collect();
    let label = label.split(['(', '{', '<']).next().unwrap_or_default().to_snake_case();
    let words = label.split('_').skip_while(|word| !word.starts_with(char::is_alphabetic));
    let words: Vec<_> = words.take(3).collect();
    if words.is_empty() { text.kind.to_snake_case() } else { words.join("_") }
}

/// Items have no hygiene, so a name of ours must give way to one that the user's types have.
pub struct Vocabulary {
    users: BTreeSet<String>,
    /// A macro among them could mean any name.
    is_open: bool,
    has_clash: bool,
}

impl Vocabulary {
    pub fn new(written: &[&TokenStream]) -> Self {
        let is_open = written.iter().any(|it| contains(it, &|token| is_punct(token, '!')));
        let mut vocabulary =
            Self { users: words(written.iter().copied()), is_open, has_clash: false };
        vocabulary.has_clash = IMPORTED.iter().any(|name| !vocabulary.is_free(name));
        vocabulary
    }

    fn is_free(&self, name: &str) -> bool {
        !self.is_open && !self.users.contains(name)
    }

    pub fn own(&self, name: &str) -> Ident {
        if self.is_free(name) { ident(name) } else { ident(&format!("__{name}")) }
    }

    /// Marks the user's tokens, for [`with_imports`](Self::with_imports).
    pub fn users(&self, tokens: TokenStream) -> TokenStream {
        if self.has_clash {
            TokenTree::from(Group::new(Delimiter::None, tokens)).into()
        } else {
            tokens
        }
    }

    /// Imports the runtime's names that `items` may use, and gives a path to each of the others.
    pub fn with_imports(&self, items: TokenStream) -> TokenStream {
        let imported = IMPORTED.into_iter().filter(|name| self.is_free(name)).map(ident);
        let items = if self.has_clash { self.qualified(items) } else { items };
        code!(use __pleach::{#(#imported,)* shadows::*}; #items)
    }

    fn qualified(&self, tokens: TokenStream) -> TokenStream {
        let (mut output, mut colons) = (TokenStream::new(), 0);
        for token in tokens {
            match &token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    output.extend(group.stream())
                }
                TokenTree::Group(group) => {
                    output.extend([regrouped(group, self.qualified(group.stream()))])
                }
                TokenTree::Ident(word) if colons < 2 && self.is_hidden(&word.to_string()) => {
                    output.extend(quote::quote_spanned!(word.span()=> __pleach::#word));
                }
                _ => output.extend([token.clone()]),
            }
            colons = if is_punct(&token, ':') { colons + 1 } else { 0 };
        }
        output
    }

    fn is_hidden(&self, name: &str) -> bool {
        IMPORTED.contains(&name) && !self.is_free(name)
    }
}

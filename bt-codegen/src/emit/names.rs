//! Generated names, made from the tree's labels so that an expansion can be followed.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use syn::ext::IdentExt;

use super::Emitter;
use crate::machine::{Id, Machine, Placed, Purpose, Slot, SlotType};
use crate::syntax::Op;

pub struct Names {
    /// The path of the runtime's hidden module.
    pub private: TokenStream,
    pub run: Ident,
    pub frame: Ident,
    pub parameters: Ident,
    pub slots: Ident,
    tree: String,
    /// Each node's label, in snake case.
    labels: Vec<String>,
}

impl Names {
    pub fn new(machine: &Machine<'_>) -> Self {
        let header = &machine.tree.header;
        let library = header.attributes.library.clone().unwrap_or_else(|| code!(::pleach));
        let tree = header.name.unraw().to_string();
        let part = |part: &str| ident(&format!("__{tree}_{part}"));
        Self {
            private: code!(#library::__private),
            run: part("Run"),
            frame: part("Frame"),
            parameters: part("Parameters"),
            slots: part("Slots"),
            labels: machine.nodes.iter().map(label).collect(),
            tree,
        }
    }

    /// A type that belongs to one node.
    pub fn ty(&self, part: &str, id: Id) -> Ident {
        let id = if id == 0 { String::new() } else { id.to_string() };
        ident(&format!("__{}_{part}{id}", self.tree))
    }

    /// The memory of the tree, or of what lies below an `@` node.
    pub fn memory(&self, host: Option<Id>) -> Ident {
        host.map_or_else(|| self.ty("Memory", 0), |host| self.ty("Below", host))
    }

    /// A method that does `verb` for one node.
    pub fn method(&self, verb: &str, id: Id) -> Ident {
        ident(&format!("{verb}_{}", self.field(id)))
    }

    pub fn field(&self, id: Id) -> Ident {
        ident(&format!("{}_{id}", self.labels[id]))
    }

    pub fn variant(&self, id: Id) -> Ident {
        ident(&format!("{}_{id}", self.variant_label(id)))
    }

    pub fn held_variant(&self, id: Id) -> Ident {
        ident(&format!("{}_Held", self.variant(id)))
    }

    pub fn variant_label(&self, id: Id) -> String {
        self.labels[id].to_upper_camel_case()
    }
}

impl Emitter<'_> {
    /// The state enum that `id` is part of.
    pub(super) fn state(&self, id: Id) -> Ident {
        self.names.ty("State", self.machine.region(id).root)
    }

    /// The method that does `verb` for the whole region that `id` is part of.
    pub(super) fn region_method(&self, verb: &str, id: Id) -> Ident {
        match self.machine.region(id).root {
            0 => ident(verb),
            root => self.names.method(verb, root),
        }
    }

    pub(super) fn row(&self, id: Id) -> Literal {
        Literal::u16_unsuffixed(self.machine[id].row)
    }

    /// The place of the slot that `id` has for `purpose`.
    pub(super) fn slot(&self, id: Id, purpose: Purpose) -> Option<TokenStream> {
        let field = slot_field(self.machine[id].slot(purpose)?);
        Some(code!(self.slots.#field))
    }
}

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The method that has one of the user's expressions. Its name does not depend on their text.
pub fn numbered(verb: &str, id: Id) -> Ident {
    ident(&format!("{verb}_{id}"))
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

pub fn slot_field(Slot { ty, index }: Slot) -> Ident {
    let name = match ty {
        SlotType::U8 => "count",
        SlotType::U16 => "long_count",
        SlotType::U32 => "full_count",
        SlotType::Deadline => "deadline",
        SlotType::Length => "length",
        SlotType::Watch => "watch",
        SlotType::Wake => "wake",
    };
    ident(&format!("{name}_{index}"))
}

/// The first few words of a label. Other scripts than Latin are left out: lints mind mixed ones.
fn label(placed: &Placed<'_>) -> String {
    let text = &placed.node.text;
    let label = match (&text.label, placed.op) {
        (Some(label), _) => label,
        (None, Op::Condition(_) | Op::Do(_) | Op::Run(_) | Op::Use(_)) => &text.arguments,
        (None, _) => &text.source,
    };
    let label = label.chars().filter(char::is_ascii).take(48).collect::<String>().to_snake_case();
    let words = label.split('_').skip_while(|word| !word.starts_with(char::is_alphabetic));
    let words: Vec<_> = words.take(4).collect();
    if words.is_empty() { text.kind.to_snake_case() } else { words.join("_") }
}

//! The reader's `Op`s as nodes of the syntax, with the Rust that they name.

use std::collections::BTreeMap;

use pleach_xml_reader::caption::Caption;
use pleach_xml_reader::keys;
use pleach_xml_reader::model::{Kind, Node, Subtree};
use pleach_xml_reader::ops::{Ops, Written};
use proc_macro2::TokenStream;

use super::access::{Uses, Writer};
use crate::parse::xml::leaf;
use crate::syntax::{self, Body, Code, Op, Origin, Role, Row, Text, Wiring};

/// Translates one tree, after all that it uses.
pub struct Translator<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub ops: &'w Ops<'a>,
    pub uses: Uses,
    /// What `nodes` maps to leaves of `tree!`.
    pub leaves: &'w BTreeMap<String, TokenStream>,
    /// The type of each earlier tree.
    pub subtrees: &'w [TokenStream],
    pub arguments: &'w [syntax::Expr],
}

/// A method of the tree's keys, by its name.
pub struct Method(pub String);

/// A node of the user's.
pub struct Bound {
    pub node: TokenStream,
    /// The runtime's type that binds it to its attributes.
    pub ty: TokenStream,
    /// Where a leaf is kept in the first use of its tree.
    pub first_slot: usize,
}

impl<'a> Translator<'_, 'a> {
    pub fn node(&mut self, row: Row) -> syntax::Node {
        let Ops { tree, written, .. } = self.ops;
        let Written { node, ref caption, ref operations } = written[usize::from(row)];
        let children = tree.children(row).map(|child| self.node(child)).collect();
        let (mut op, mut code, mut text) =
            (tree.op(row).clone(), Code::default(), self.text(node, caption));
        // What a node's scripts remember is saved as the node's.
        let is_scripts = matches!(op, Op::Scripted(_));
        self.uses.row = row + Row::from(is_scripts);
        for &(role, operation) in operations.iter().filter(|(role, _)| *role != Role::Presets) {
            code.read(role, Body::Keys(self.writer.operation(&self.uses, operation).0));
        }
        match (&node.kind, self.leaves.get(&node.id)) {
            _ if is_scripts => {}
            (Kind::Own(_), Some(tokens)) => {
                let leaf = leaf(tokens);
                (text.kind, text.label) = (leaf.text.kind, text.label.or(leaf.text.label));
                (op, code) = (leaf.op, leaf.code);
            }
            (Kind::Own(ports), None) => {
                let Bound { node: own, ty, first_slot } = self.writer.bind(&self.uses, node, ports);
                let literals = self.writer.literals(node, ports);
                let wiring =
                    Wiring { node: own, literals, offset: first_slot, ..Wiring::default() };
                (code.stored, code.wiring) = (Some(ty), Some(wiring));
            }
            (Kind::Subtree(subtree), _) => {
                self.subtree(node, subtree, !operations.is_empty(), &mut code)
            }
            _ => {}
        }
        syntax::Node { op, code, children, span: self.writer.names.span, text }
    }

    fn text(&self, node: &Node, caption: &Caption) -> Text {
        let Caption { kind, label, source, arguments, uncut } = caption.clone();
        let (line, column) = self.writer.sources.line_and_column(node.place);
        let file = self.writer.sources.0[node.place.file].name.clone();
        let origin = Some(Origin { file, line: line as u32, column: column as u32 });
        Text { kind, label, source, uncut, arguments, origin, ..Text::default() }
    }

    fn subtree(&mut self, node: &Node, subtree: &'a Subtree, has_presets: bool, code: &mut Code) {
        let first_use = self.writer.keys.scopes.first_instance(node.place);
        let inner = Uses::new(subtree.tree, first_use..first_use + self.uses.len());
        if has_presets {
            code.read(Role::Presets, Body::Keys(self.writer.operation(&inner, &subtree.preset).0));
        }
        for (user, instance) in self.uses.scopes().zip(first_use..) {
            let scope = keys::Scope { tree: subtree.tree, instance };
            self.writer.store.users.insert(scope, (user, self.uses.row));
        }
        code.read(Role::Build, Body::New(self.arguments.to_vec()));
        let constants = subtree.constants().map(|(key, text)| (key.to_owned(), text.to_owned()));
        (code.stored, code.wiring) = (
            Some(self.subtrees[subtree.tree].clone()),
            Some(Wiring { offset: first_use, constants: constants.collect(), ..Wiring::default() }),
        );
    }
}

//! The constant description of a tree.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;
use syn::ext::IdentExt;

use super::Emitter;
use super::names::{ident, number};
use crate::machine::{Id, Placed};
use crate::syntax::{Op, Text, callees_first};

impl Emitter<'_> {
    /// A `static` wherever Rust allows one: rustc follows each reference in a constant anew, which
    /// takes exponential time when shapes share their parts.
    pub(super) fn tree_shape(&self) -> TokenStream {
        let shape = self.shape(&self.header.name.unraw().to_string(), 0);
        if self.header.generics.params.is_empty() {
            code!({ static __SHAPE: __pleach::Shape = #shape; &__SHAPE })
        } else {
            code!(&#shape)
        }
    }

    /// Callees come first, so that rustc finds each one evaluated and does not recurse.
    pub(super) fn rule_shapes(&self) -> TokenStream {
        let rules = &self.machine.tree.rules;
        let declare = |rule: usize| {
            let root = self.machine.rules[rule];
            let (name, shape) = (self.rule_shape(root), self.shape(&rules[rule].name, root));
            code!(static #name: __pleach::Shape = #shape;)
        };
        callees_first(rules).into_iter().map(declare).collect()
    }

    pub(super) fn rule_shape(&self, root: Id) -> Ident {
        ident(&format!("__RULE_{root}"))
    }

    fn shape(&self, name: &str, root: Id) -> TokenStream {
        let nodes = &self.machine.nodes[root..self.machine[root].end];
        let (mut rows, mut links) = (Vec::new(), Vec::new());
        for placed in nodes {
            rows.push(self.shape_row(placed, root, links.len()));
            let row = placed.row;
            links.extend(
                self.nested_shape(placed.op).map(|shape| code!(__pleach::link(#row, #shape))),
            );
        }
        let file = quote_spanned!(self.machine[root].node.span=> ::core::file!());
        let fingerprint = fingerprint(nodes);
        code! {
            __pleach::shape(#name, #file, &[#(#rows),*], const { &__pleach::links([#(#links),*]) }, #fingerprint)
        }
    }

    fn nested_shape(&self, op: &Op) -> Option<TokenStream> {
        let rule = match op {
            Op::Use(subtree) => {
                let ty = &subtree.ty;
                return Some(code!(<#ty as __pleach::Machine>::SHAPE));
            }
            Op::Logic => 0,
            Op::Rule(rule) => *rule,
            _ => return None,
        };
        let shape = self.rule_shape(self.machine.rules[rule]);
        Some(code!(&#shape))
    }

    fn shape_row(&self, placed: &Placed<'_>, root: Id, links_before: usize) -> TokenStream {
        let Text { kind, label, source, arguments, arm } = &placed.node.text;
        let kind = ident(kind);
        let [label, arm] = [label, arm].map(|text| match text {
            Some(text) => code!(__pleach::Some(#text)),
            None => code!(__pleach::None),
        });
        let position =
            quote_spanned!(placed.node.span=> line: ::core::line!(), column: ::core::column!());
        let [parent, end, links_before] =
            [placed.parent.unwrap_or(root) - root, placed.end - root, links_before].map(number);
        code! {
            __pleach::Row {
                kind: __pleach::Kind::#kind,
                label: #label,
                source: #source,
                arguments: #arguments,
                arm: #arm,
                #position,
                parent: #parent,
                end: #end,
                links_before: #links_before,
            }
        }
    }
}

/// FNV-1a over a line of text for each node. Saved trees hold the result, so it can never change.
fn fingerprint(nodes: &[Placed<'_>]) -> u64 {
    let line = |placed: &Placed<'_>| {
        let (first, second) = match placed.op {
            Op::Parallel(thresholds) => (thresholds.successes, thresholds.failures),
            Op::Guard(check) | Op::While(check) => (check.own.into(), check.lower.into()),
            _ => (0, 0),
        };
        format!("{} {} {first} {second}\n", placed.node.text.kind, placed.children.len())
    };
    let bytes = nodes.iter().flat_map(|placed| line(placed).into_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

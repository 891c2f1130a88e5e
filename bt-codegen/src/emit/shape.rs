//! The constant description of a tree.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;

use super::emitter::{Emitter, index, number};
use super::names::ident;
use crate::syntax::{Node, Op, Row, Text, callees_first};

impl Emitter<'_> {
    /// A `static` wherever Rust allows one: rustc follows each reference in a constant anew, which
    /// takes exponential time when shapes share their parts.
    pub fn tree_shape(&self) -> TokenStream {
        let (plan, given) = (self.plan, self.plan.keyed.map(|keyed| keyed.name.clone()));
        let mut shape =
            self.shape(&given.unwrap_or_else(|| plan.header.name.unraw().to_string()), 0);
        if plan.inlined.instances.len() > 1 {
            let rows = (0..plan.inlined.tree.next_row()).map(|row| {
                let numbers = [
                    plan.user(row).unwrap_or(Row::MAX),
                    plan.origin(row).1,
                    plan.machine.node(row).parent,
                    self.flags(row),
                ];
                let numbers = numbers.map(number);
                code!([#(#numbers),*])
            });
            shape.extend(code!(.inlining(&[#(#rows),*])));
        }
        if plan.header.generics.params.is_empty() {
            code!({ static __SHAPE: __pleach::Shape = #shape; &__SHAPE })
        } else {
            code!(&#shape)
        }
    }

    /// Callees come first, so that rustc finds each one evaluated and does not recurse.
    pub fn rule_shapes(&self) -> TokenStream {
        let (rules, bodies) = (&self.plan.own.syntax.rules, &self.plan.own.bodies);
        let declare = |rule: usize| {
            let (name, shape) =
                (rule_shape(bodies[rule]), self.shape(&rules[rule].name, bodies[rule]));
            code!(static #name: __pleach::Shape = #shape;)
        };
        callees_first(rules).into_iter().map(declare).collect()
    }

    fn shape(&self, name: &str, root: Row) -> TokenStream {
        let (own, mut rows, mut numbers, mut links) =
            (self.plan.own, Vec::new(), Vec::new(), Vec::new());
        for row in own.tree.rows(root) {
            let node = own.nodes[usize::from(row)];
            let (kind, location, (text, places)) =
                (ident(node.text.kind), location(node), one_line(&node.text));
            rows.push(code!(__pleach::Kind::#kind.row(#location, #text)));
            let [parent, end] = [own.parents[usize::from(row)], own.tree.rows(row).end]
                .map(|it| usize::from(it - root));
            let flags = self.flags(self.plan.beside(0, row));
            numbers.extend(
                [parent, end, links.len(), flags.into()].into_iter().chain(places).map(index),
            );
            links.extend(self.link(row, root));
        }
        let first = own.nodes[usize::from(root)];
        let file = match &first.text.origin {
            Some(origin) => origin.file.to_token_stream(),
            None => quote_spanned!(first.span=> ::core::file!()),
        };
        let links = if links.is_empty() {
            code!(&[])
        } else {
            code!(const { &__pleach::links([#(#links),*]) })
        };
        code!(__pleach::shape(#name, #file, const { &[#(#rows),*] }, &[#(#numbers),*], #links))
    }

    /// Those of the runtime's `Flow`, for a row of the machine.
    fn flags(&self, row: Row) -> u16 {
        let node = self.plan.machine.node(row);
        node.passes_on
            .into_iter()
            .chain([node.is_entered_with_parent])
            .rev()
            .fold(0, |flags, flag| flags << 1 | u16::from(flag))
    }

    /// A wrong number of children is reported on the subtree's name.
    fn link(&self, row: Row, root: Row) -> Option<TokenStream> {
        let (node, op, at) =
            (self.plan.own.nodes[usize::from(row)], self.plan.own.tree.op(row), number(row - root));
        if let Some(body) = op.rule() {
            let shape = rule_shape(body);
            return Some(code!(__pleach::link(#at, &#shape, ())));
        }
        let subtree = self.checked(node.code.stored.as_ref().filter(|_| matches!(op, Op::Use(_)))?);
        let ([shape, ty], handed) = (
            ["OUTLINE", "Itself"].map(|part| self.subtree_part(&subtree, part)),
            index(node.children.len()),
        );
        let mut fits = code!(<#ty as __pleach::TakesChildren<#handed>>::FITS);
        if let Some(refusal) = self.refuse_deaf_subtree(row, &subtree) {
            fits = code!({ #refusal #fits });
        }
        Some(code!(__pleach::link(#at, #shape, #fits)))
    }
}

pub fn rule_shape(body: Row) -> Ident {
    ident(&format!("__RULE_{body}"))
}

fn location(node: &Node) -> TokenStream {
    match &node.text.origin {
        Some(origin) => {
            let (line, column) = (number(origin.line), number(origin.column));
            code!((#line, #column))
        }
        None => quote_spanned!(node.span=> __pleach::here!()),
    }
}

/// `arm => label: source`, and where its label, its source and its arguments lie.
fn one_line(Text { arm, label, source, arguments, .. }: &Text) -> (String, [usize; 5]) {
    let mut line = arm.as_ref().map(|arm| format!("{arm} => ")).unwrap_or_default();
    let label_start = line.len();
    line.extend(label.as_ref().map(|label| format!("{label}: ")));
    let start = line.len();
    line.push_str(source);
    let end = line.len();
    let inner = source.find(arguments).map_or_else(
        || {
            line.push_str(arguments);
            end
        },
        |at| start + at,
    );
    (line, [label_start, start, end, inner, inner + arguments.len()])
}

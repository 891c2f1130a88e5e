//! The constants by which a tree tells its users of the `On`s that watch from inside it.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::emitter::Emitter;
use crate::check::DEAF_BEHIND_VALUES;
use crate::syntax::{Name, Op, Role, Row};
use crate::tokens::generated_at;

impl Emitter<'_> {
    /// Those of `Subtree`, where they can be true.
    pub fn listening_constants(&self) -> TokenStream {
        let constants = [
            (code!(WATCHES), self.watches(0, false)),
            (code!(LOOKS_AT_PARAMETERS), self.looks_at_parameters()),
            (code!(ENDS_IN_ON), Vec::from_iter(self.ends_in_on())),
        ];
        let constants = constants.into_iter().filter(|(_, reasons)| !reasons.is_empty());
        constants.map(|(name, any)| code!(const #name: __pleach::bool = #(#any)||*;)).collect()
    }

    /// Conditions, of which one is true if there is an `On` to ask at `row`.
    pub fn watches(&self, row: Row, child_may: bool) -> Vec<TokenStream> {
        any(self.listeners(row).into_iter().map(|row| match self.plan.node(row).op {
            Op::Use(_) => Reason::If(self.subtree_part(&self.stored(row), "WATCHES")),
            Op::Child(_) if !child_may => Reason::Never,
            _ => Reason::Always,
        }))
    }

    fn looks_at_parameters(&self) -> Vec<TokenStream> {
        let tree = &self.plan.inlined.tree;
        any(self.listeners(0).into_iter().map(|row| {
            let reads = |role| self.reads_parameters(row, role);
            let of_subtree = |name| Reason::If(self.subtree_part(&self.stored(row), name));
            // An `On` asks whether its child is ready, through any `with`.
            let asks_with = || tree.rows(row).any(|row| self.reads_parameters(row, Role::With));
            match tree.op(row) {
                Op::On(_) if reads(Role::Pattern) || reads(Role::Wake) || asks_with() => {
                    Reason::Always
                }
                Op::Use(_) if asks_with() => of_subtree("WATCHES"),
                Op::Use(_) if reads(Role::Build) => of_subtree("LOOKS_AT_PARAMETERS"),
                _ => Reason::Never,
            }
        }))
    }

    fn reads_parameters(&self, row: Row, role: Role) -> bool {
        let expression = self.plan.node(row).code.expressions.get(&role);
        let is_parameter = |name: &Name| matches!(name, Name::Parameter(_));
        self.plan.user(row).is_none()
            && expression.is_some_and(|it| it.names.iter().any(is_parameter))
    }

    /// Each `On`, `use` and `Child` that a look at `row` may reach.
    fn listeners(&self, row: Row) -> Vec<Row> {
        let (tree, mut found, mut pending) = (&self.plan.inlined.tree, Vec::new(), vec![row]);
        while let Some(row) = pending.pop() {
            let op = tree.op(row);
            found.extend(op.may_listen().then_some(row));
            if op.passes_looks_on() || (op.may_listen() && matches!(op, Op::Use(_))) {
                pending.extend(tree.children(row));
            }
        }
        found.sort_unstable();
        found
    }

    fn ends_in_on(&self) -> Option<TokenStream> {
        let own = self.plan.own;
        let last = own.tree.last_resort(0);
        match own.tree.op(last) {
            Op::On(_) => Some(code!(true)),
            Op::Use(_) if self.plan.keyed.is_none() => {
                let subtree = self.checked(own.nodes[usize::from(last)].code.stored.as_ref()?);
                Some(self.subtree_part(&subtree, "ENDS_IN_ON"))
            }
            _ => None,
        }
    }

    /// For a `use` at one of the tree's own rows, if it is all that stands for a child that takes values.
    pub fn refuse_deaf_subtree(&self, row: Row, subtree: &TokenStream) -> Option<TokenStream> {
        let own = self.plan.own;
        let mut top = row;
        while top > 0 && own.tree.op(own.parents[usize::from(top)]).is_fallback() {
            top = own.parents[usize::from(top)];
        }
        let has_inputs = top > 0 && *own.tree.op(top - 1) == Op::Inputs;
        (has_inputs && own.tree.last_resort(top) == row).then(|| {
            let is_deaf = self.subtree_part(subtree, "ENDS_IN_ON");
            let span = generated_at(own.nodes[usize::from(row)].span);
            quote_spanned!(span=> ::core::assert!(!#is_deaf, #DEAF_BEHIND_VALUES);)
        })
    }
}

enum Reason {
    Never,
    Always,
    If(TokenStream),
}

/// Conditions to be joined by `||`.
fn any(reasons: impl Iterator<Item = Reason>) -> Vec<TokenStream> {
    let mut conditions = Vec::<TokenStream>::new();
    let mut seen = BTreeSet::new();
    for reason in reasons {
        match reason {
            Reason::Always => return vec![code!(true)],
            Reason::If(it) if seen.insert(it.to_string()) => conditions.push(it),
            Reason::If(_) | Reason::Never => {}
        }
    }
    conditions
}

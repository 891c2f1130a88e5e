//! `Match` and `Random`. Neither keeps its choice: the state says which child runs.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote_spanned;

use super::Emitter;
use super::expressions::{constructor, contain, contained};
use super::flow::arguments;
use super::names::{ident, numbered};
use crate::machine::Id;
use crate::syntax::{Expr, Op};
use crate::tokens::{first_span, generated_at, is_word};

impl Emitter<'_> {
    /// The choice is made, and its leaf built, before any child is entered: until the `match` ends,
    /// its scrutinee may borrow the context.
    pub(super) fn choose(&self, id: Id, scrutinee: &Expr, patterns: &[TokenStream]) -> TokenStream {
        let (choice, value) = (self.names.ty("Choice", id), contained(scrutinee));
        if scrutinee.is_faulty() {
            return value;
        }
        let arms = self.machine[id].children.iter().zip(patterns).map(|(&child, pattern)| {
            let (arm, built) = (arm(child), self.built(child).map(|(_, built)| code!((#built))));
            let mut tokens = pattern.clone().into_iter();
            let pattern: TokenStream =
                tokens.by_ref().take_while(|token| !is_word(token, "if")).collect();
            let guard = Some(tokens.collect::<TokenStream>())
                .filter(|guard| !guard.is_empty())
                .map(contain)
                .into_iter();
            code!(#pattern #(if #guard)* => #choice::#arm #built,)
        });
        let value = quote_spanned!(generated_at(first_span(&scrutinee.tokens))=> (#value));
        code!(match #value { #(#arms)* })
    }

    pub(super) fn choice(&self, id: Id) -> TokenStream {
        let (choice, choose) = (self.names.ty("Choice", id), numbered("choose", id));
        let children = &self.machine[id].children;
        let entries = children.iter().map(|&child| {
            let (arm, row, arguments) = (arm(child), self.row(child), arguments());
            let (enter, go_to) = (self.names.method("enter", child), self.go_to(child));
            match self.built(child) {
                Some(_) => code!(#choice::#arm(built) => { probe.enter(#row, #row); self.#enter(#arguments, built) }),
                None => code!(#choice::#arm => { #go_to }),
            }
        });
        self.enter(id, code!(match self.#choose(cx) { #(#entries)* }))
    }

    pub(super) fn choice_type(&self, id: Id) -> Option<TokenStream> {
        let Op::Match { .. } = self.machine[id].op else { return None };
        let variants = self.machine[id].children.iter().map(|&child| {
            let (arm, ty) = (arm(child), self.built(child).map(|(ty, _)| code!((#ty))));
            code!(#arm #ty)
        });
        Some(self.declare_enum(&self.names.ty("Choice", id), code!(#(#variants,)*)))
    }

    /// The type and the value of an arm that is built from its pattern's bindings.
    fn built(&self, child: Id) -> Option<(&TokenStream, TokenStream)> {
        match self.machine[child].op {
            Op::Run(action) => Some((&action.ty, contained(&action.source))),
            Op::Use(subtree) => Some((&subtree.ty, constructor(&subtree.ty, &subtree.source))),
            _ => None,
        }
    }

    pub(super) fn random(&self, id: Id, weights: &[u32]) -> TokenStream {
        let total: u32 = weights.iter().sum();
        let mut below = 0;
        let arms = self.machine[id].children.iter().zip(weights).map(|(&child, weight)| {
            let from = Literal::u32_unsuffixed(below);
            below += weight;
            let (to, go_to) =
                ((below < total).then(|| Literal::u32_unsuffixed(below)), self.go_to(child));
            code!(#from..#to => { #go_to })
        });
        self.enter(id, code!(match __pleach::pick(Self::draw(cx), #total) { #(#arms)* }))
    }
}

fn arm(child: Id) -> Ident {
    ident(&format!("Arm{child}"))
}

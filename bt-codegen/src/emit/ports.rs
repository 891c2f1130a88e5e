//! Calls on an action or a subtree, with the context or with what its `with` hands over.
//!
//! The type of that part has no name, so all calls go through one method, where it is inferred.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::Emitter;
use super::expressions::rust;
use super::names::{ident, numbered};
use crate::machine::Id;
use crate::syntax::{Expr, Stored};
use crate::tokens::{first_span, generated_at};

impl Emitter<'_> {
    /// Calls a method of `Action` that takes the context, on `this` and with `more` after it.
    pub(super) fn act(
        &self,
        id: Id,
        action: &Stored<Expr>,
        method: &str,
        this: TokenStream,
        more: TokenStream,
    ) -> TokenStream {
        let (method, ty, context) = (ident(method), &action.ty, &self.header.context.ty);
        let port = numbered("port", id);
        match action.with {
            None => code!(<#ty as __pleach::Action<#context>>::#method(#this, cx, #more)),
            Some(_) => {
                code!(self.#port(__pleach::request::#method(#this, #more), __pleach::Some(cx)))
            }
        }
    }

    /// Calls a method of `Action` that takes no context, on `stored`.
    pub(super) fn ask(&self, id: Id, action: &Stored<Expr>, method: &str) -> TokenStream {
        let (method, ty, context) = (ident(method), &action.ty, &self.header.context.ty);
        let port = numbered("port", id);
        match action.with {
            None => code!(<#ty as __pleach::Action<#context>>::#method(stored)),
            Some(_) => code!(self.#port(__pleach::request::#method(stored), __pleach::None)),
        }
    }

    /// The method for an action that has a `with`.
    pub(super) fn port(&self, id: Id, action: &Stored<Expr>) -> Option<TokenStream> {
        let (with, ty, context) = (action.with.as_ref()?, &action.ty, &self.header.context.ty);
        let (bind, parameters, part) = (self.bind_context(), self.bind_parameters(), part(with));
        let send =
            quote_spanned!(generated_at(first_span(ty))=> __pleach::Port(part).send(request));
        // Braces, unlike a call, keep a temporary such as a tuple of borrows alive.
        let body = code! {
            #parameters
            let part = match cx {
                __pleach::Some(cx) => { #bind __pleach::Some { 0: #part } }
                __pleach::None => __pleach::None,
            };
            #send
        };
        let (name, body) = (numbered("port", id), if with.is_faulty() { rust(with) } else { body });
        Some(code! {
            #[inline(always)]
            fn #name<__R: __pleach::Request<#ty>>(&self, request: __R, cx: __pleach::Option<&mut #context>) -> __R::Reply {
                #body
            }
        })
    }

    /// `call` is a variant of the runtime's `Call`.
    pub(super) fn call_subtree(&self, id: Id, call: TokenStream) -> TokenStream {
        let (method, memory) = (numbered("call", id), self.names.field(id));
        code!(self.#method(__pleach::Call::#call, &mut memory.#memory, cx, probe))
    }

    /// The method for a subtree.
    pub(super) fn gateway(&self, id: Id, subtree: &Stored<Vec<Expr>>) -> TokenStream {
        let [run, memory] = ["Run", "Memory"].map(|part| self.subtree_part(&subtree.ty, part));
        let (name, row, context) = (numbered("call", id), self.row(id), &self.header.context.ty);
        let called = self.called(subtree, self.bind_parameters());
        code! {
            #[inline(always)]
            fn #name(
                &self,
                call: __pleach::Call<'_, #run>,
                memory: &mut #memory,
                cx: &mut #context,
                probe: &mut impl __pleach::Probe,
            ) -> __pleach::Status {
                let place = probe.descend(#row);
                let status = #called;
                probe.ascend(place);
                status
            }
        }
    }

    /// Hands `call` to a subtree, with the context that it is to have.
    pub(super) fn called(
        &self,
        subtree: &Stored<Vec<Expr>>,
        parameters: Option<TokenStream>,
    ) -> TokenStream {
        let (ty, context) = (&subtree.ty, &self.header.context.ty);
        match &subtree.with {
            None => code!(<#ty as __pleach::Subtree<#context>>::call(call, memory, cx, probe)),
            Some(with) if with.is_faulty() => rust(with),
            Some(with) => {
                let (bind, part) = (self.bind_context(), part(with));
                code!({ #parameters #bind <#ty as __pleach::Subtree<_>>::call(call, memory, #part, probe) })
            }
        }
    }
}

fn part(with: &Expr) -> TokenStream {
    let place = rust(with);
    quote_spanned!(generated_at(first_span(&with.tokens))=> &mut (#place))
}

//! The methods that hold the user's Rust, where the context and the parameters have the user's names.
//!
//! They come first in the output, and nothing before an expression depends on its text. To complete
//! a word, rust-analyzer expands the macro again with a marker at the cursor, and the two expansions
//! must line up as far as that place.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::Emitter;
use super::expressions::{call_at, constructor, judged, runtime, rust};
use super::names::numbered;
use super::types::parameter_field;
use crate::machine::{Id, Purpose};
use crate::syntax::{Binding, Check, Count, Expr, Length, Op};
use crate::tokens::{first_span, generated_at};

/// How an expression sees the context.
#[derive(Clone, Copy)]
pub enum Access {
    None,
    Shared,
    Mutable,
}

/// Marks the user's `names` as used. An `allow` would clash with a `forbid` in the user's crate.
pub fn touch<'a>(names: impl IntoIterator<Item = &'a Ident>) -> TokenStream {
    let names = names.into_iter().filter(|name| !name.to_string().starts_with('_'));
    code!(#(let _ = #names;)*)
}

impl Emitter<'_> {
    pub(super) fn user_code(&self, id: Id) -> TokenStream {
        let build = |ty: &TokenStream, body| {
            let is_own = !self.machine.is_built_by_match(id);
            is_own.then(|| self.method(numbered("build", id), Access::Shared, ty.clone(), body))
        };
        let changing =
            |verb, output, body| self.method(numbered(verb, id), Access::Mutable, output, body);
        let methods = match self.machine[id].op {
            Op::Condition(condition) => vec![Some(self.reading("check", id, "bool", condition))],
            Op::Do(work) => {
                vec![Some(changing(
                    "act",
                    code!(__pleach::Status),
                    judged(&["IntoStatus", "into_status"], work),
                ))]
            }
            Op::Run(action) => vec![build(&action.ty, rust(&action.source)), self.port(id, action)],
            Op::Use(subtree) => {
                vec![
                    build(&subtree.ty, constructor(&subtree.ty, &subtree.source)),
                    Some(self.gateway(id, subtree)),
                ]
            }
            Op::Custom(control) => {
                vec![build(&control.ty, constructor(&control.ty, &control.source))]
            }
            Op::Wait(length) | Op::Timeout(length) | Op::Cooldown(length) => {
                vec![self.length_method("length", id, length)]
            }
            Op::Service { work, every, jitter } => vec![
                Some(changing("serve", code!(()), judged(&["discard"], work))),
                self.length_method("length", id, every),
                jitter.as_ref().and_then(|jitter| self.length_method("jitter", id, jitter)),
            ],
            Op::Counted { count: Count::Computed(count), .. } => {
                vec![Some(self.reading("count", id, "u32", count))]
            }
            Op::Guard(check) | Op::While(check) => {
                vec![
                    Some(self.reading("check", id, "bool", &check.condition)),
                    self.wake_method(id, check),
                ]
            }
            Op::Match { scrutinee, patterns } => {
                let choice = self.generic(&self.names.ty("Choice", id));
                vec![Some(changing("choose", choice, self.choose(id, scrutinee, patterns)))]
            }
            Op::Word(word) => vec![Some(changing(
                "check",
                code!(__pleach::bool),
                self.call_word(&["Truth", "truth"], word),
            ))],
            Op::Decide(word) => {
                vec![Some(changing(
                    "act",
                    code!(__pleach::Status),
                    self.call_word(&["IntoStatus", "into_status"], word),
                ))]
            }
            Op::Constant(_) | Op::Running | Op::Chain(_) | Op::Reactive(_) | Op::Loop => vec![],
            Op::Parallel(_) | Op::Random { .. } | Op::Map { .. } | Op::Counted { .. } => vec![],
            Op::Forever | Op::Once | Op::Logic | Op::Rule(_) => vec![],
        };
        methods.into_iter().flatten().collect()
    }

    /// The value of a duration.
    pub(super) fn length(&self, verb: &str, id: Id, length: &Length) -> TokenStream {
        match length {
            Length::Literal(duration) => {
                let (seconds, nanos) = (duration.as_secs(), duration.subsec_nanos());
                code!(const { __pleach::Duration::new(#seconds, #nanos) })
            }
            Length::Computed(_) => {
                let method = numbered(verb, id);
                code!(self.#method(cx))
            }
        }
    }

    fn length_method(&self, verb: &str, id: Id, length: &Length) -> Option<TokenStream> {
        let Length::Computed(length) = length else { return None };
        Some(self.reading(verb, id, "Duration", length))
    }

    fn wake_method(&self, id: Id, check: &Check) -> Option<TokenStream> {
        let wake = check.wake.as_ref()?;
        let access = self.slot(id, Purpose::Wake).map_or(Access::None, |_| Access::Shared);
        let output = runtime(&["Wake"], first_span(&wake.tokens));
        Some(self.method(numbered("watch", id), access, output, rust(wake)))
    }

    fn call_word(&self, function: &[&str], method: &Ident) -> TokenStream {
        let mut context = self.header.context.name.clone();
        context.set_span(context.span().located_at(method.span()));
        let call = quote_spanned!(generated_at(method.span())=> #context.#method());
        call_at(function, call, method.span())
    }

    /// A method that only reads the context, and gives the runtime's type `output`.
    fn reading(&self, verb: &str, id: Id, output: &str, expression: &Expr) -> TokenStream {
        let output = runtime(&[output], first_span(&expression.tokens));
        self.method(numbered(verb, id), Access::Shared, output, rust(expression))
    }

    fn method(
        &self,
        name: Ident,
        access: Access,
        output: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let ty = &self.header.context.ty;
        let cx = match access {
            Access::None => None,
            Access::Shared => Some(code!(cx: &#ty)),
            Access::Mutable => Some(code!(cx: &mut #ty)),
        };
        let (context, parameters) =
            (cx.as_ref().map(|_| self.bind_context()), self.bind_parameters());
        code! {
            #[inline]
            fn #name(&self, #cx) -> #output {
                #context
                #parameters
                #body
            }
        }
    }

    /// In a plain binding, a condition that mutates would be told to insert `mut` into `tree!`.
    pub(super) fn bind_context(&self) -> TokenStream {
        let context = &self.header.context.name;
        let touch = touch([context]);
        code!(let (#context,) = (cx,); #touch)
    }

    pub(super) fn bind_parameters(&self) -> Option<TokenStream> {
        let names = self.header.parameters.iter().map(|parameter| &parameter.name);
        let touch = touch(names.clone());
        (!self.header.parameters.is_empty())
            .then(|| code!(let (#(#names,)*) = self.parameters(); #touch))
    }

    /// The methods through which all nodes reach the parameters, the clock and the generator. With
    /// one of each, a missing trait is one error.
    pub(super) fn shared_expressions(&self) -> TokenStream {
        let context = &self.header.context.ty;
        let ask = |function: &[&str], needs: fn(&Op) -> bool| {
            let span = self.machine.nodes.iter().find(|placed| needs(placed.op))?.node.span;
            Some(call_at(function, quote_spanned!(generated_at(span)=> cx), span))
        };
        let is_timed = |op: &Op| {
            matches!(op, Op::Wait(_) | Op::Timeout(_) | Op::Cooldown(_) | Op::Service { .. })
        };
        let draws = |op: &Op| matches!(op, Op::Random { .. } | Op::Service { jitter: Some(_), .. });
        let now = ask(&["Clock", "now"], is_timed)
            .map(|now| code!(#[inline] fn now(cx: &#context) -> __pleach::Duration { #now }));
        let draw = ask(&["Rng", "next_u32"], draws)
            .map(|draw| code!(#[inline] fn draw(cx: &mut #context) -> __pleach::u32 { #draw }));
        let types = self.header.parameters.iter().map(|parameter| &parameter.ty);
        let copies = self.header.parameters.iter().map(|Binding { name, ty }| {
            let field = parameter_field(name);
            code!(<#ty as __pleach::Parameter>::copy(&self.parameters.#field))
        });
        let parameters = (!self.header.parameters.is_empty()).then(|| {
            code! {
                #[inline]
                fn parameters(&self) -> (#(#types,)*) {
                    (#(#copies,)*)
                }
            }
        });
        code!(#now #draw #parameters)
    }
}

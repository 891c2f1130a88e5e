//! The functions that hold the user's Rust, where the context, parameters and bindings have the
//! user's names. Variables of our own begin with `__` here, since a `const` of the user's would take
//! the place of any other.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::emitter::{Emitter, ident, index, number};
use super::spans::{call_at, constructor, contain, contained, copy_of, judged, runtime_at, rust};
use crate::plan::{Access, Arm, Body, EnumId, Expression, Name, Scrutinee, Source, StoredId, Type};
use crate::syntax::{Expr, Mode, Pattern, Typed};
use crate::tokens::{first_span, generated_at, is_word};

/// What an expression is handed under the user's names.
struct Given {
    patterns: Vec<Ident>,
    types: Vec<TokenStream>,
    prelude: TokenStream,
}

impl Emitter<'_> {
    pub fn user_code(&self) -> TokenStream {
        let functions =
            self.plan.expressions.values().map(|expression| self.user_function(expression));
        self.implement(None, &self.enum_name(EnumId::ROOT), functions.collect())
    }

    fn user_function(&self, expression: &Expression) -> TokenStream {
        let (name, given) = (ident(&expression.name), self.given(expression));
        let mut output = self.ty(&expression.output);
        let (more, body) = match &expression.body {
            Body::Value(source) => {
                if let (Source::Expr(value), Type::Runtime(ty, _)) = (source, &expression.output) {
                    output = runtime_at(ty, first_span(&value.tokens));
                }
                (code!(), self.source(source, rust))
            }
            Body::Status(source) => {
                (code!(__probe: impl __pleach::Probe), self.status(expression, source))
            }
            Body::Truth(source) => (
                code!(),
                call_at("Truth::truth", self.source(source, rust), first_span(&written(source))),
            ),
            Body::Effect(work) if work.is_faulty() => (code!(), rust(work)),
            Body::Effect(work) => {
                (code!(), judged("discard", "evaluate", &work.tokens, rust(work), code!()))
            }
            Body::Pattern(scrutinee, pattern) => self.find(scrutinee, pattern),
            Body::Choice { scrutinee, arms, is_repeated } => {
                let count = index(arms.len());
                let running = is_repeated.then(|| code!(__running: [__pleach::bool; #count]));
                (code!(#running), self.choose(scrutinee, arms, *is_repeated))
            }
            Body::Port { action, part } => return self.port(expression, given, *action, part),
            Body::Gateway { subtree, part } => {
                output = code!((__pleach::Outcome, __pleach::Option<__pleach::Duration>));
                self.gateway(expression, *subtree, part)
            }
            Body::Context(method, span) => {
                let mut context = self.plan.header.context.name.clone();
                context.set_span(context.span().located_at(*span));
                (code!(), call_at(method, code!(#context), *span))
            }
        };
        let Given { patterns, types, prelude } = given;
        code! {
            #[inline]
            fn #name(#(#patterns: #types,)* #more) -> #output { #prelude #body }
        }
    }

    fn given(&self, expression: &Expression) -> Given {
        let header = self.plan.header;
        let reference = |ty: &TokenStream, may_change: bool| {
            if may_change && expression.access == Access::Mutable {
                code!(&mut #ty)
            } else {
                code!(__pleach::shared!(#ty))
            }
        };
        let ty = &header.context.ty;
        let context = (expression.access != Access::None)
            .then(|| (&header.context.name, Some(reference(ty, true))));
        let names = expression.names.iter().filter_map(|name| {
            Some(match name {
                Name::Parameter(at) => {
                    (&header.parameters[*at].name, Some(header.parameters[*at].ty.clone()))
                }
                Name::Binding(local, at) => {
                    let Typed { name, ty, mode } = &self.plan.locals[*local].bindings[*at];
                    let ty = match mode {
                        Mode::Copy => ty.clone(),
                        Mode::Ref | Mode::RefMut => reference(ty, *mode == Mode::RefMut),
                    };
                    (name, Some(ty))
                }
                Name::Untyped(name) => (name, None),
                Name::OutOfScope(_) => return None,
            })
        });
        let names: Vec<_> = context.into_iter().chain(names).collect();

        // Whether two names with one spelling are the same is a matter of hygiene, which `let` settles.
        let is_plain = BTreeSet::from_iter(names.iter().map(|(name, _)| name.to_string())).len()
            == names.len();
        let mut given =
            Given { patterns: Vec::new(), types: Vec::new(), prelude: TokenStream::new() };
        for (position, (name, ty)) in names.into_iter().enumerate() {
            let pattern =
                if is_plain { name.clone() } else { ident(&format!("__given{position}")) };
            match &ty {
                None => given.prelude.extend(code!(let #name = __pleach::UntypedBinding;)),
                Some(_) if !is_plain => given.prelude.extend(code!(let #name = #pattern;)),
                Some(_) => {}
            }
            given.prelude.extend(touch(name));
            given.patterns.extend(ty.is_some().then_some(pattern));
            given.types.extend(ty);
        }
        given.prelude.extend(self.hints(expression));
        given
    }

    fn source(&self, source: &Source, expression: fn(&Expr) -> TokenStream) -> TokenStream {
        match source {
            Source::Expr(value) => expression(value),
            Source::New(ty, arguments) => constructor(&self.checked(ty), arguments),
            Source::Method(method) => {
                let mut context = self.plan.header.context.name.clone();
                context.set_span(context.span().located_at(method.span()));
                quote_spanned!(generated_at(method.span())=> #context.#method())
            }
        }
    }

    fn status(&self, expression: &Expression, source: &Source) -> TokenStream {
        let (value, row) = (self.source(source, rust), number(expression.row));
        if matches!(source, Source::Expr(work) if work.is_faulty()) {
            return value;
        }
        let tell = code!(, |__value| __pleach::Reason::new(__value).tell(__probe, #row));
        judged("Work::status", "inspect", &written(source), value, tell)
    }

    fn find(&self, scrutinee: &Scrutinee, pattern: &Pattern) -> (TokenStream, TokenStream) {
        let (tokens, bound) = (&pattern.tokens, bound(pattern));
        let matching =
            |value| code!(match #value { #tokens => __pleach::Some(#bound), _ => __pleach::None });
        match scrutinee {
            Scrutinee::Expr(value) if value.is_faulty() => (code!(), rust(value)),
            Scrutinee::Expr(value) => match only_name(pattern) {
                // As in Rust, the value is coerced to the type that is written.
                Some(Typed { name, ty, .. }) => {
                    let value = contained(value);
                    (code!(), code!(let #name: #ty = #value; __pleach::Some(#bound)))
                }
                None => (code!(), matching(parenthesised(value))),
            },
            Scrutinee::Item(items) if items.is_faulty() => (code!(_: __pleach::u32), rust(items)),
            Scrutinee::Item(items) => {
                let span = first_span(&items.tokens);
                let (items, index) = (contained(items), code!(__index));
                let item = call_at("Items::item", code!(#items, #index), span);
                (code!(#index: __pleach::u32), code!(#item.map(|(#tokens)| #bound)))
            }
            Scrutinee::Produced(action) => {
                let ty = &self.plan.stored[*action].ty;
                let product = only_name(pattern).map_or_else(|| code!(_), |it| it.ty.clone());
                let taken = code!(<#ty as __pleach::Produces<#product>>::take(__action)?);
                (code!(__action: &mut #ty), matching(taken))
            }
        }
    }

    /// A leaf is built before the `match` ends, since until then its bindings may borrow the context.
    fn choose(&self, scrutinee: &Expr, arms: &[Arm], is_repeated: bool) -> TokenStream {
        if scrutinee.is_faulty() {
            return rust(scrutinee);
        }
        let arms = arms.iter().enumerate().map(|(position, Arm { pattern, variant, builds })| {
            let mut tokens = pattern.tokens.clone().into_iter();
            let head: TokenStream = tokens.by_ref().take_while(|token| !is_word(token, "if")).collect();
            let guard = Some(TokenStream::from_iter(tokens)).filter(|it| !it.is_empty()).map(contain).into_iter();
            let lent = pattern.typed.iter().filter(|typed| typed.mode != Mode::Copy);
            let lent = lent.map(|Typed { name, .. }| (name, touch(name))).map(|(name, touch)| code!(let #name = &#name; #touch));
            let built = builds.as_ref().map(|source| {
                let (position, built) = (index(position), self.source(source, contained));
                let built = code!({ #(#lent)* #built });
                if is_repeated { code!(if __running[#position] { __pleach::None } else { __pleach::Some(#built) }) } else { built }
            });
            let bound = (!pattern.typed.is_empty()).then(|| bound(pattern));
            let chosen = self.filled(*variant, bound.into_iter().chain(built.as_ref().map(|_| code!(__built))), None);
            let built = built.into_iter();
            code!(#head #(if #guard)* => { #(let __built = #built;)* #chosen })
        });
        let value = parenthesised(scrutinee);
        code!(match #value { #(#arms)* })
    }

    /// The type that a `with` hands over has no name, so every call on the action goes through here,
    /// where it is inferred.
    fn port(
        &self,
        expression: &Expression,
        given: Given,
        action: StoredId,
        part: &Expr,
    ) -> TokenStream {
        let (name, ty) = (ident(&expression.name), &self.plan.stored[action].ty);
        let (Given { patterns, types, prelude }, lent) = (given, self.lend(expression, part));
        let send = quote_spanned!(generated_at(first_span(ty))=> __port.send);
        let body = code! {
            let __port = __pleach::Port::NEW;
            if let __pleach::Some((#(#patterns,)*)) = __given {
                #prelude
                return match __port.of(#lent) {
                    __part => #send(__request, __part, |__part| __pleach::Time::new(__part).read()),
                };
            }
            #send(__request, __pleach::None, |_| __pleach::None)
        };
        let body = if part.is_faulty() { rust(part) } else { body };
        code! {
            #[inline]
            fn #name<__R: __pleach::Request<#ty>>(__given: __pleach::Option<(#(#types,)*)>, __request: __R) -> __R::Reply {
                #body
            }
        }
    }

    fn gateway(
        &self,
        expression: &Expression,
        subtree: StoredId,
        part: &Expr,
    ) -> (TokenStream, TokenStream) {
        let [itself, memory] = ["Itself", "Memory"].map(|part| self.subtree_part(subtree, part));
        let parameters = code!(__call: __pleach::Call<'_, #itself>, __memory: &mut #memory, __probe: impl __pleach::Probe);
        let lent = self.lend(expression, part);
        let variable = Ident::new("__part", generated_at(first_span(&part.tokens)));
        let body = code! {
            let #variable = #lent;
            let __outcome = <#itself as __pleach::SubtreeFor<_>>::call(__call, __memory, #variable, __probe, &mut ());
            (__outcome, __pleach::Time::new(#variable).read())
        };
        (parameters, if part.is_faulty() { rust(part) } else { body })
    }

    /// What a `with` hands over. A binding by itself is a reference already.
    fn lend(&self, expression: &Expression, part: &Expr) -> TokenStream {
        let bindings = expression.names.iter().rev().filter_map(|name| match name {
            Name::Binding(local, at) => Some(&self.plan.locals[*local].bindings[*at]),
            Name::Parameter(_) | Name::Untyped(_) | Name::OutOfScope(_) => None,
        });
        let (place, span) = (rust(part), generated_at(first_span(&part.tokens)));
        match bindings.into_iter().find(|it| it.name == part.tokens.to_string()).map(|it| it.mode) {
            Some(Mode::RefMut) => quote_spanned!(span=> &mut *#place),
            Some(Mode::Ref) => quote_spanned!(span=> &mut { #place }),
            Some(Mode::Copy) | None => quote_spanned!(span=> &mut (#place)),
        }
    }
}

/// Marks the user's `name` as used. An `allow` would clash with a `forbid` in the user's crate.
fn touch(name: &Ident) -> Option<TokenStream> {
    (!name.to_string().starts_with('_')).then(|| code!(let _ = #name;))
}

fn written(source: &Source) -> TokenStream {
    match source {
        Source::Expr(value) => value.tokens.clone(),
        Source::New(ty, _) => ty.clone(),
        Source::Method(method) => method.to_token_stream(),
    }
}

fn parenthesised(scrutinee: &Expr) -> TokenStream {
    let value = contained(scrutinee);
    quote_spanned!(generated_at(first_span(&scrutinee.tokens))=> (#value))
}

/// The binding that is the whole of `pattern`.
fn only_name(pattern: &Pattern) -> Option<&Typed> {
    pattern.typed.first().filter(|typed| typed.name == pattern.tokens.to_string())
}

/// The typed bindings of a pattern that has matched, as one value.
fn bound(pattern: &Pattern) -> TokenStream {
    let values = pattern.typed.iter().map(|Typed { name, ty, mode }| match mode {
        Mode::Copy => {
            let seen = quote_spanned!(generated_at(name.span())=> &#name);
            copy_of(ty, "PlainBinding", code!({ let __seen: &#ty = #seen; __seen }))
        }
        Mode::Ref | Mode::RefMut => code!(#name),
    });
    if pattern.typed.len() == 1 { values.collect() } else { code!((#(#values,)*)) }
}

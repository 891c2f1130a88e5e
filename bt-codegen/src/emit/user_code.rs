//! The functions that hold the user's Rust, where the context, parameters and bindings have the
//! user's names. Variables of our own begin with `__` here, since a `const` of the user's would take
//! the place of any other.

use std::collections::BTreeSet;

use pleach_machine::machine::Usage;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::emitter::{Emitter, bound_type, index, joined};
use super::enums::fields;
use super::events;
use super::names::{ident, part};
use super::spans::{call_at, constructor, contain, contained, copy_of, judged, runtime_at, rust};
use crate::syntax::{
    Access, Binding, Body, Expr, Expression, Header, Mode, Name, Node, Op, Pattern, Role, Row,
    Typed,
};
use crate::tokens::{first_span, generated_at, is_punct, is_word};

/// What an expression is handed under the user's names.
struct Given {
    patterns: Vec<Ident>,
    types: Vec<TokenStream>,
    prelude: TokenStream,
}

/// The function that has an expression, by the node's row in the tree in which it is written.
pub fn user_function(row: Row, role: Role) -> Ident {
    let verb = format!("{role:?}").to_lowercase();
    ident(&format!("{}_{row}", verb.replace('(', "_").replace(')', "")))
}

/// The variant that says which arm of the `Match` at `row` was chosen.
pub fn chosen_arm(tree: &Header, row: Row, position: usize) -> TokenStream {
    let (name, variant) = (part(tree, &format!("Choice{row}")), ident(&format!("Arm{position}")));
    code!(#name::#variant)
}

impl Emitter<'_> {
    /// The type that has the functions, and the choice of each `Match`.
    pub fn code_types(&self) -> impl Iterator<Item = TokenStream> {
        let (generics, private, marker) =
            (&self.plan.header.generics, &self.private, self.marker(false));
        let (name, where_clause, held) =
            (self.part("Code"), &generics.where_clause, fields(marker.clone()));
        let choices = self.plan.own.nodes.iter().enumerate().filter_map(move |(row, node)| {
            let Op::Match { arms, .. } = &node.op else { return None };
            let arms = arms.iter().zip(&node.code.patterns).zip(&node.children).enumerate().map(|(position, ((arm, pattern), child))| {
                let built = child.code.stored.as_ref().filter(|_| arm.builds).map(|ty| self.checked(ty));
                let held = arm.binds.then(|| bound_type(&pattern.typed)).into_iter().chain(built.map(|ty| code!(#private::Option<#ty>)));
                let (name, held) = (ident(&format!("Arm{position}")), fields(held));
                code!(#name #held)
            });
            let (name, marker) = (self.part(&format!("Choice{row}")), marker.iter());
            Some(code!(enum #name #generics #where_clause { #(#arms,)* #(Never(#private::Infallible, #marker))* }))
        });
        [code!(struct #name #generics #held #where_clause;)].into_iter().chain(choices)
    }

    pub fn user_code(&self) -> TokenStream {
        let nodes = (0..).zip(&self.plan.own.nodes);
        let roles = nodes.flat_map(|(row, node)| {
            node.code.expressions.keys().map(move |&role| (row, node, role))
        });
        let roles = roles
            .filter(|&(row, _, role)| role != Role::Build || !self.plan.own.is_built_by_arm(row));
        let functions = roles.map(|(row, node, role)| self.user_function(row, node, role));
        let functions = functions.chain(self.context_methods()).chain(self.instant_rows());
        self.implement(None, &self.part("Code"), functions.collect())
    }

    /// For a model: the row of each `do`, and whether its type rules out `Running`.
    fn instant_rows(&self) -> Option<TokenStream> {
        let gate = crate::model::condition(self.plan.header)?;
        let rows = Vec::from_iter((0u16..).zip(&self.plan.own.nodes).filter_map(|(row, node)| {
            let expression = node.code.expressions.get(&Role::Work)?;
            let work = match &expression.body {
                Body::Statement(_) => return Some(code!((#row, true))),
                Body::Status(work) if !work.is_faulty() => rust(work),
                _ => return None,
            };
            let Given { patterns, types, prelude } = self.given(expression);
            Some(code!({
                let __yields = __pleach::Yields::NEW;
                let __is_instant = __yields.is_instant();
                if let __pleach::Some((#(#patterns,)*)) = __pleach::None::<(#(#types,)*)> {
                    #prelude
                    __yields.of(|| #work);
                }
                (#row, __is_instant)
            }))
        }));
        let count = rows.len();
        Some(code! {
            #gate #[allow(warnings, clippy::all, clippy::pedantic)]
            fn __instant_rows() -> [(__pleach::u16, __pleach::bool); #count] { [#(#rows),*] }
        })
    }

    /// All nodes share one function for the clock and one for chance, so that a missing trait is one error.
    fn context_methods(&self) -> impl Iterator<Item = TokenStream> {
        let (machine, context) = (&self.plan.machine, &self.plan.header.context);
        let timed = machine
            .variables
            .values()
            .filter(|it| matches!(it.usage, Usage::Deadline | Usage::ReadyAt))
            .map(|it| it.node())
            .min();
        let draws = |row: &Row| {
            matches!(
                self.plan.node(*row).op,
                Op::Random { .. } | Op::Service { jitter: Some(_), .. }
            )
        };
        let ty = &context.ty;
        let methods = [
            (timed, "now", "Clock::now", code!(__pleach::shared!(#ty)), code!(Duration)),
            (
                (0..self.plan.inlined.tree.next_row()).find(draws),
                "draw",
                "Rng::next_u32",
                code!(&mut #ty),
                code!(u32),
            ),
        ];
        methods.into_iter().filter_map(move |(row, name, method, ty, output)| {
            let (span, name, declared) = (self.plan.node(row?).span, ident(name), &context.name);
            let mut used = declared.clone();
            used.set_span(used.span().located_at(span));
            let call = call_at(method, code!(#used), span);
            Some(code!(#[inline] fn #name(#declared: #ty) -> __pleach::#output { #call }))
        })
    }

    fn user_function(&self, row: Row, node: &Node, role: Role) -> TokenStream {
        let (name, expression) = (user_function(row, role), &node.code.expressions[&role]);
        let (given, stored) = (
            self.given(expression),
            node.code.stored.as_ref().map(|ty| self.checked(ty)).unwrap_or_default(),
        );
        let (wildcard, reports) =
            (Pattern::wildcard(), code!(__probe: impl __pleach::Probe, __row: __pleach::u16));
        let pattern = node.code.patterns.first().unwrap_or(&wildcard);
        let found = bound_type(&pattern.typed);
        let (found, mut generics) = (code!(__pleach::Option<#found>), code!());
        let (more, output, body) = match &expression.body {
            Body::Value(value) => (code!(), value_type(role, value).unwrap_or(stored), rust(value)),
            Body::New(arguments) => (code!(), stored.clone(), constructor(&stored, arguments)),
            Body::Values(values) => {
                let values = joined(&Vec::from_iter(values.iter().map(contained)));
                (code!(), node.code.values().unwrap_or_default(), values)
            }
            Body::Status(work) if work.is_faulty() => {
                (reports, code!(__pleach::Status), rust(work))
            }
            Body::Status(work) => {
                (reports, code!(__pleach::Status), status(&work.tokens, rust(work)))
            }
            Body::Decision(method) => (
                reports,
                code!(__pleach::Status),
                status(&method.to_token_stream(), self.method(method)),
            ),
            Body::Word(method) => (
                code!(),
                code!(__pleach::bool),
                call_at("Truth::truth", self.method(method), method.span()),
            ),
            Body::Statement(work) => (code!(), code!(()), rust(work)),
            Body::Effect(work) if work.is_faulty() => (code!(), code!(()), rust(work)),
            Body::Effect(work) => (
                code!(),
                code!(()),
                judged("discard", "evaluate", &work.tokens, rust(work), code!()),
            ),
            Body::Find(value) => (code!(), found, find(value, pattern)),
            Body::Event(queue) if queue.is_faulty() => (code!(), found, rust(queue)),
            Body::Event(queue) => (
                code!(),
                found,
                events::take(lend(self.plan.header, expression, queue), queue, pattern),
            ),
            Body::Item(items) => (code!(__index: __pleach::u32), found, item(items, pattern)),
            Body::Product => {
                let product = only_name(pattern).map_or_else(|| code!(_), |it| it.ty.clone());
                (
                    code!(__action: &mut #stored),
                    found,
                    matching(
                        code!(<#stored as __pleach::Produces<#product>>::take(__action)?),
                        pattern,
                    ),
                )
            }
            Body::Choice(scrutinee) => {
                let (count, choice) =
                    (index(node.children.len()), self.generic(&self.part(&format!("Choice{row}"))));
                let running = matches!(node.op, Op::Match { recheck: Some(_), .. })
                    .then(|| code!(__running: [__pleach::bool; #count]));
                (code!(#running), choice, self.choose(row, node, scrutinee, running.is_some()))
            }
            Body::Part(part) if matches!(node.op, Op::Use(_)) => {
                generics = code!(<__K: __pleach::Keep>);
                let (more, body) = self.gateway(expression, &stored, part);
                (more, code!((__pleach::FullStatus, __pleach::Option<__pleach::Duration>)), body)
            }
            Body::Part(part) => {
                let lent = lend(self.plan.header, expression, part);
                return port(&name, &lent, given, &stored, part);
            }
            Body::Keys(_) => return TokenStream::new(),
        };
        let Given { patterns, types, prelude } = given;
        code! {
            #[inline]
            fn #name #generics(#(#patterns: #types,)* #more) -> #output { #prelude #body }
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
                    let Binding { name, ty, is_ref } = &header.parameters[*at];
                    (name, Some(if *is_ref { reference(ty, false) } else { ty.clone() }))
                }
                Name::Binding(.., Typed { name, ty, mode }) => {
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
            given
                .prelude
                .extend(touch(name).filter(|_| !is_plain || !begins_with(expression, name)));
            given.patterns.extend(ty.is_some().then_some(pattern));
            given.types.extend(ty);
        }
        given.prelude.extend(self.hints(expression));
        given
    }

    fn method(&self, method: &Ident) -> TokenStream {
        let mut context = self.plan.header.context.name.clone();
        context.set_span(context.span().located_at(method.span()));
        quote_spanned!(generated_at(method.span())=> #context.#method())
    }

    /// A leaf is built before the `match` ends, since until then its bindings may borrow the context.
    fn choose(&self, row: Row, node: &Node, scrutinee: &Expr, is_repeated: bool) -> TokenStream {
        let (Op::Match { arms, .. }, false) = (&node.op, scrutinee.is_faulty()) else {
            return rust(scrutinee);
        };
        let arms = arms.iter().zip(&node.code.patterns).zip(&node.children).enumerate().map(
            |(position, ((arm, pattern), child))| {
                let mut tokens = pattern.tokens.clone().into_iter();
                let head: TokenStream =
                    tokens.by_ref().take_while(|token| !is_word(token, "if")).collect();
                let guard = Some(TokenStream::from_iter(tokens))
                    .filter(|it| !it.is_empty())
                    .map(contain)
                    .into_iter();
                let lent = pattern.typed.iter().filter(|typed| typed.mode != Mode::Copy);
                let lent = lent
                    .map(|Typed { name, .. }| (name, touch(name)))
                    .map(|(name, touch)| code!(let #name = &#name; #touch));
                let built = child
                    .code
                    .body(Role::Build)
                    .zip(child.code.stored.as_ref())
                    .filter(|_| arm.builds)
                    .map(|(body, ty)| {
                        let built = if let Body::Value(value) = body {
                            contained(value)
                        } else {
                            constructor(&self.checked(ty), body.written())
                        };
                        let (position, built) =
                            (index(position), code!(__pleach::Some({ #(#lent)* #built })));
                        if is_repeated {
                            code!(if __running[#position] { __pleach::None } else { #built })
                        } else {
                            built
                        }
                    });
                let held = fields(
                    arm.binds
                        .then(|| bound(pattern))
                        .into_iter()
                        .chain(built.as_ref().map(|_| code!(__built))),
                );
                let (chosen, built) =
                    (chosen_arm(self.plan.header, row, position), built.into_iter());
                code!(#head #(if #guard)* => { #(let __built = #built;)* #chosen #held })
            },
        );
        let value = parenthesised(scrutinee);
        code!(match #value { #(#arms)* })
    }

    /// Takes a call and a memory, and hands them to the subtree with the part that `with` names. Gives
    /// the status, and the time on that part's clock.
    fn gateway(
        &self,
        expression: &Expression,
        subtree: &TokenStream,
        part: &Expr,
    ) -> (TokenStream, TokenStream) {
        let [itself, memory] = ["Itself", "Memory"].map(|part| self.subtree_part(subtree, part));
        let parameters = code!(__call: __pleach::Call<'_, #itself, __K>, __memory: &mut #memory<__K>, __probe: impl __pleach::Probe);
        let (lent, variable) = (
            lend(self.plan.header, expression, part),
            Ident::new("__part", generated_at(first_span(&part.tokens))),
        );
        let body = code! {
            let #variable = #lent;
            let __status = <#itself as __pleach::SubtreeFor<_>>::call(__call, __memory, #variable, __probe, &mut ());
            (__status, __pleach::Time::new(#variable).read())
        };
        (parameters, if part.is_faulty() { rust(part) } else { body })
    }
}

/// The runtime's type for an expression in this role. A wrong one is reported on the expression.
fn value_type(role: Role, value: &Expr) -> Option<TokenStream> {
    let ty = match role {
        Role::Condition
        | Role::When(_)
        | Role::Flag
        | Role::Script
        | Role::Hook(_)
        | Role::Item => "bool",
        Role::Score(_) | Role::Margin => "f32",
        Role::Weight(_) | Role::Count | Role::Successes | Role::Failures | Role::Case => "u32",
        Role::Length | Role::Jitter => "Duration",
        Role::Wake => "Wake",
        Role::Build
        | Role::With
        | Role::Work
        | Role::Pattern
        | Role::Presets
        | Role::Parameters => return None,
    };
    Some(runtime_at(ty, first_span(&value.tokens)))
}

/// Gives the status that a value stands for, and tells the probe of an `Err`.
fn status(written: &TokenStream, value: TokenStream) -> TokenStream {
    judged(
        "Work::status",
        "inspect",
        written,
        value,
        code!(, |__value| __pleach::Reason::new(__value).tell(__probe, __row)),
    )
}

pub fn matching(value: TokenStream, pattern: &Pattern) -> TokenStream {
    let (tokens, bound) = (&pattern.tokens, bound(pattern));
    code!(match #value { #tokens => __pleach::Some(#bound), _ => __pleach::None })
}

fn find(value: &Expr, pattern: &Pattern) -> TokenStream {
    match only_name(pattern) {
        _ if value.is_faulty() => rust(value),
        // As in Rust, the value is coerced to the type that is written.
        Some(Typed { name, ty, .. }) => {
            let (value, bound) = (contained(value), bound(pattern));
            code!(let #name: #ty = #value; __pleach::Some(#bound))
        }
        None => matching(parenthesised(value), pattern),
    }
}

fn item(items: &Expr, pattern: &Pattern) -> TokenStream {
    let (tokens, bound, all) = (&pattern.tokens, bound(pattern), contained(items));
    let item = call_at("Items::item", code!(#all, __index), first_span(&items.tokens));
    if items.is_faulty() { rust(items) } else { code!(#item.map(|(#tokens)| #bound)) }
}

/// The type that a `with` hands over has no name, so every call on the action goes through here,
/// where it is inferred.
fn port(
    name: &Ident,
    lent: &TokenStream,
    Given { patterns, types, prelude }: Given,
    action: &TokenStream,
    part: &Expr,
) -> TokenStream {
    let send = quote_spanned!(generated_at(first_span(action))=> __port.send);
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
        fn #name<__R: __pleach::Request<#action>>(__given: __pleach::Option<(#(#types,)*)>, __request: __R) -> __R::Reply { #body }
    }
}

/// What a `with` hands over. A binding by itself is a reference already.
fn lend(header: &Header, expression: &Expression, part: &Expr) -> TokenStream {
    let mode = expression.names.iter().rev().find_map(|name| match name {
        Name::Binding(.., typed) if typed.name == part.tokens.to_string() => Some(typed.mode),
        &Name::Parameter(at) if header.parameters[at].name == part.tokens.to_string() => {
            header.parameters[at].is_ref.then_some(Mode::Ref)
        }
        _ => None,
    });
    let (place, span) = (rust(part), generated_at(first_span(&part.tokens)));
    match mode {
        Some(Mode::RefMut) => quote_spanned!(span=> &mut *#place),
        Some(Mode::Ref) => quote_spanned!(span=> &mut { #place }),
        Some(Mode::Copy) | None => quote_spanned!(span=> &mut (#place)),
    }
}

/// Whether the expression is sure to use `name`.
fn begins_with(expression: &Expression, name: &Ident) -> bool {
    let [only] = expression.body.written() else { return false };
    let mut tokens = only.tokens.clone().into_iter();
    tokens.next().is_some_and(|first| is_word(&first, &name.to_string()))
        && tokens.next().is_some_and(|dot| is_punct(&dot, '.'))
}

/// Marks the user's `name` as used. An `allow` would clash with a `forbid` in the user's crate.
fn touch(name: &Ident) -> Option<TokenStream> {
    (!name.to_string().starts_with('_')).then(|| code!(let _ = #name;))
}

fn parenthesised(scrutinee: &Expr) -> TokenStream {
    let value = contained(scrutinee);
    quote_spanned!(generated_at(first_span(&scrutinee.tokens))=> (#value))
}

/// The binding that is the whole of `pattern`.
pub fn only_name(pattern: &Pattern) -> Option<&Typed> {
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

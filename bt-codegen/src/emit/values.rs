//! Values.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::blocks::{Position, Scope};
use super::emitter::{ident, number};
use super::records::parameter_field;
use super::spans::copy_of;
use crate::plan::{
    Access, Body, Call, EnumId, ExpressionId, FunctionId, LocalId, Name, Pattern, Status, Trait,
    Type, Value, Variants,
};
use crate::syntax::Mode;
use crate::tokens::{first_span, generated_at};

/// More states than this are told from the others by their rows.
const MOST_LISTED: usize = 24;

impl Scope<'_> {
    pub fn value(self, value: &Value) -> TokenStream {
        let (emitter, plan) = (self.emitter, self.emitter.plan);
        let list = |values: &[Value]| Vec::from_iter(values.iter().map(|value| self.value(value)));
        match value {
            Value::Number(value) => number(*value).to_token_stream(),
            Value::Bool(value) => code!(#value),
            Value::Text(text) => code!(#text),
            Value::Status(status) => self.status(*status),
            Value::Rows(rows) => {
                let (start, end) = (number(rows.start), number(rows.end));
                code!(#start..#end)
            }
            Value::State => code!(self),
            Value::Context => code!(cx),
            Value::Probe => code!(probe),
            Value::Children => code!(children),
            Value::Keys => code!(keys),
            Value::Instance => code!(instance),
            Value::Variable(name) => ident(name).to_token_stream(),
            Value::Local(local) => {
                let slot = plan.slot_of(*local);
                let name = ident(&slot.name);
                if slot.is_remembered { code!(memory.#name) } else { code!(locals.#name) }
            }
            Value::Parameter(position) => {
                let parameter = &plan.header.parameters[*position];
                let field = parameter_field(&parameter.name);
                copy_of(&parameter.ty, "Parameter", code!(&locals.#field))
            }
            Value::Runtime(path) => emitter.runtime(path),
            Value::Item(ty, of, name) => self.item(ty, *of, name),
            Value::Variant(variant, values) => emitter.filled(*variant, list(values), self.own),
            Value::Bound(local, value) => self.bound(*local, self.value(value)),
            Value::Array(values) => {
                let values = list(values);
                code!([#(#values),*])
            }
            Value::Tuple(values) => {
                let values = list(values);
                code!((#(#values,)*))
            }
            Value::Closure(parameters, body) => {
                let (parameters, body) =
                    (parameters.iter().map(|it| ident(it)), self.expression(body, Position::Tail));
                code!(|#(#parameters),*| #body)
            }
            Value::Block(block) => self.expression(block, Position::Inner),
            Value::Apply(function, arguments) => {
                let (function, arguments) = (self.value(function), list(arguments));
                code!(#function(#(#arguments),*))
            }
            Value::Method(receiver, name, arguments) => {
                let (receiver, name, arguments) =
                    (self.receiver(receiver), ident(name), list(arguments));
                code!(#receiver.#name(#(#arguments),*))
            }
            Value::Field(owner, name) => {
                let owner = self.receiver(owner);
                let name = name.parse().map_or_else(
                    |_| ident(name).to_token_stream(),
                    |it| Literal::usize_unsuffixed(it).to_token_stream(),
                );
                code!(#owner.#name)
            }
            Value::Prefix(operator, value) => {
                let (operator, value) = (symbol(operator), self.operand(value));
                code!(#operator #value)
            }
            Value::Infix(left, operator, right) => {
                let is_chain = matches!(&**left, Value::Infix(_, inner, _) if inner == operator);
                let left = if is_chain { self.value(left) } else { self.operand(left) };
                let (operator, right) = (symbol(operator), self.operand(right));
                code!(#left #operator #right)
            }
            Value::Within(states) => self.within(states),
            Value::Call(call) => {
                let Call { function, state, probe, arguments } = &**call;
                self.call(*function, self.receiver(state), self.value(probe), list(arguments))
            }
            Value::User(expression, arguments) => self.user(*expression, list(arguments)),
            Value::UserFunction(expression) => self.user_function(*expression),
            Value::Ask(port, request) => {
                let (port, request) = (self.user_function(*port), self.value(request));
                code!(#port(__pleach::None, #request))
            }
        }
    }

    fn operand(self, value: &Value) -> TokenStream {
        let code = self.value(value);
        let is_loose = match value {
            Value::User(expression, _) => {
                let names = &self.emitter.plan.expressions[*expression].names;
                names.iter().any(|name| matches!(name, Name::Binding(..)))
            }
            _ => matches!(
                value,
                Value::Infix(..) | Value::Block(_) | Value::Closure(..) | Value::Rows(_)
            ),
        };
        if is_loose { code!((#code)) } else { code }
    }

    fn receiver(self, value: &Value) -> TokenStream {
        let code = self.operand(value);
        if let Value::Prefix(..) = value { code!((#code)) } else { code }
    }

    fn status(self, status: Status) -> TokenStream {
        let name = ident(match status {
            Status::Success => "Success",
            Status::Failure => "Failure",
            Status::Running => "Running",
            Status::Skipped => "Skipped",
        });
        if self.emitter.plan.skips {
            code!(__pleach::Outcome::#name)
        } else {
            code!(__pleach::#name)
        }
    }

    /// A type that lacks the trait is reported on its own tokens, the same way each time.
    fn item(self, ty: &Type, of: Trait, name: &str) -> TokenStream {
        let (ty, name, context) =
            (self.emitter.ty(ty), ident(name), &self.emitter.plan.header.context.ty);
        let (Trait::Plain(path) | Trait::ForContext(path)) = of else { return code!(<#ty>::#name) };
        let (path, argument) = (
            self.emitter.runtime(path),
            matches!(of, Trait::ForContext(_)).then(|| code!(<#context>)),
        );
        quote_spanned!(generated_at(first_span(&ty))=> <#ty as #path #argument>::#name)
    }

    /// The variant that has the bindings of `local`, as a value or a pattern.
    pub fn bound(self, local: LocalId, inner: TokenStream) -> TokenStream {
        let variant = self.emitter.plan.locals[local].variant;
        variant.map_or_else(TokenStream::new, |variant| {
            self.emitter.filled(variant, [inner], self.own)
        })
    }

    fn within(self, states: &Variants) -> TokenStream {
        if states.is_empty() {
            return code!(false);
        }
        if states.indices.len() <= MOST_LISTED {
            let pattern = self.pattern(&Pattern::Among(states.clone()));
            return code!(::core::matches!(self, #pattern));
        }
        let rows = || states.iter().map(|state| self.emitter.plan.variant(state).row);
        let [first, last] = [rows().min(), rows().max()].map(|row| number(row.unwrap_or(0)));
        code!((#first..=#last).contains(&self.node()))
    }

    /// Hands the function what it uses, from the variables of the same names.
    pub fn call(
        self,
        id: FunctionId,
        state: TokenStream,
        probe: TokenStream,
        arguments: Vec<TokenStream>,
    ) -> TokenStream {
        let function = &self.emitter.plan.functions[id];
        let (name, uses) = (ident(&function.name), function.uses.unwrap_or_default());
        let handed = [
            uses.locals.then(|| code!(locals)),
            uses.memory.then(|| code!(memory)),
            uses.context.then(|| code!(cx)),
            uses.probe.then_some(probe),
            uses.children.then(|| code!(children)),
            uses.keys.then(|| code!(keys, instance)),
        ];
        let (arguments, lane) =
            (handed.into_iter().flatten().chain(arguments), self.lane(function.lane));
        if uses.state {
            code!(#state.#name(#(#arguments),*))
        } else {
            code!(#lane::#name(#(#arguments),*))
        }
    }

    fn lane(self, lane: EnumId) -> TokenStream {
        let (name, (_, arguments, _)) =
            (self.emitter.enum_name(lane), self.emitter.plan.header.generics.split_for_impl());
        let arguments = arguments.as_turbofish();
        if self.own == Some(lane) { code!(Self) } else { code!(#name #arguments) }
    }

    fn user_function(self, id: ExpressionId) -> TokenStream {
        let (lane, name) =
            (self.lane(EnumId::ROOT), ident(&self.emitter.plan.expressions[id].name));
        code!(#lane::#name)
    }

    fn user(self, id: ExpressionId, arguments: Vec<TokenStream>) -> TokenStream {
        let (plan, mut fetched) = (self.emitter.plan, Vec::new());
        let expression = &plan.expressions[id];
        let borrow = if expression.access == Access::Mutable { code!(&mut) } else { code!(&) };
        let variable = |local: LocalId| ident(&format!("bound_{}", usize::from(local)));
        let names = expression.names.iter().filter_map(|name| match *name {
            Name::Parameter(position) => Some(self.value(&Value::Parameter(position))),
            Name::Binding(local, position) => {
                let (bindings, bound) = (&plan.locals[local].bindings, variable(local));
                let field = Literal::usize_unsuffixed(position);
                let place = if bindings.len() == 1 { code!(*#bound) } else { code!(#bound.#field) };
                if !fetched.contains(&local) {
                    fetched.push(local);
                }
                Some(match bindings[position].mode {
                    Mode::Copy => copy_of(&bindings[position].ty, "PlainBinding", code!(&#place)),
                    Mode::Ref => code!(&#place),
                    Mode::RefMut => code!(#borrow #place),
                })
            }
            Name::Untyped(_) | Name::OutOfScope(_) => None,
        });
        let context = (expression.access != Access::None).then(|| code!(cx));
        let mut given: Vec<_> = context.into_iter().chain(names).collect();
        if let Body::Port { .. } = expression.body {
            given = vec![code!(__pleach::Some((#(#given,)*)))];
        }
        let (function, arguments) = (self.user_function(id), given.into_iter().chain(arguments));
        let call = code!(#function(#(#arguments),*));
        let fetch = fetched.iter().map(|&local| {
            let (pattern, slot) = (
                self.bound(local, variable(local).to_token_stream()),
                self.value(&Value::Local(local)),
            );
            code!(let #pattern = #borrow #slot else { return __pleach::Lost::LOST };)
        });
        if fetched.is_empty() { call } else { code!({ #(#fetch)* #call }) }
    }
}

fn symbol(operator: &str) -> TokenStream {
    let tokens: TokenStream = operator.parse().unwrap_or_default();
    let hidden = |mut token: proc_macro2::TokenTree| {
        token.set_span(proc_macro2::Span::mixed_site());
        token
    };
    tokens.into_iter().map(hidden).collect()
}

//! The user's expressions where they are called, and other operands.

use pleach_machine::machine::{Choice, Length, Number, Usage, VariableId};
use pleach_machine::tree::{Expr, Role};
use proc_macro2::{Ident, Literal, TokenStream};

use super::truths::Truth;
use super::{Printer, Routine};
use crate::emit::emitter::{index, number};
use crate::emit::names::part;
use crate::emit::records::parameter_field;
use crate::emit::spans::copy_of;
use crate::emit::user_code::user_function;
use crate::syntax::{Access, Binding, Body, Expression, Mode, Name, Op, Row};

impl Printer<'_> {
    pub(super) fn evaluate(&self, expr: Expr) -> TokenStream {
        let round = self
            .emitter
            .variable(expr.node, |usage| usage == Usage::Round)
            .map(|round| self.variable(round));
        let arguments = match self.plan.expression(expr).map(|it| &it.body) {
            Some(Body::Keys(method)) => return self.ask_keys(expr, method, round),
            None if expr.role == Role::Parameters => {
                return self.ask_keys(
                    expr,
                    self.plan.keyed.and_then(|it| it.sets_parameters.as_deref()).unwrap_or("_"),
                    None,
                );
            }
            None if expr.role == Role::Flag => {
                return self.has_acted(expr.node).unwrap_or_default();
            }
            Some(Body::Item(_)) => code!(#round),
            Some(Body::Status(_) | Body::Decision(_)) => {
                let row = self.row(expr.node);
                at!(self; t.probe, #row)
            }
            _ => code!(),
        };
        self.evaluate_with(expr, arguments)
    }

    /// Calls the expression's function, with the names that it sees and then `arguments`.
    pub(super) fn evaluate_with(&self, expr: Expr, arguments: TokenStream) -> TokenStream {
        let (fetch, call) = self.call_of(expr, arguments);
        if fetch.is_empty() { call } else { at!(self; ({ #fetch #call })) }
    }

    /// The same in two parts: the statements that fetch its bindings, and the call.
    pub(super) fn call_of(&self, expr: Expr, arguments: TokenStream) -> (TokenStream, TokenStream) {
        let Some(expression) = self.plan.expression(expr) else {
            return (code!(), at!(self; __pleach::unknown()));
        };
        let mut fetched = Vec::new();
        let context = (expression.access != Access::None).then(|| at!(self; cx));
        let names = expression
            .names
            .iter()
            .filter_map(|name| self.fetch(expr.node, expression, name, &mut fetched));
        let mut given: Vec<_> = context.into_iter().chain(names).collect();
        if expr.role == Role::With && matches!(self.plan.node(expr.node).op, Op::Run { .. }) {
            given = vec![at!(self; Some((#(#given,)*)))];
        }
        given.extend((!arguments.is_empty()).then_some(arguments));

        let function = self.user_function(expr);
        let borrow = if expression.access == Access::Mutable { code!(&mut) } else { code!(&) };
        let fetch = fetched.iter().map(|&variable| {
            let (pattern, slot) =
                (self.emitter.bound(variable, self.bound_name(variable)), self.variable(variable));
            at!(self; let #pattern = #borrow #slot else { return Lost::LOST };)
        });
        let is_local =
            |&variable: &VariableId| !self.plan.slots[self.plan.slot_of[variable]].is_remembered;
        let reads_locals = fetched.iter().any(is_local)
            || expression.names.iter().any(|name| matches!(name, Name::Parameter(_)));
        let locals = self.fetch_locals().filter(|_| reads_locals);
        (
            locals.into_iter().chain(fetch).collect(),
            self.call_at(expr.node, function, code!(#(#given),*)),
        )
    }

    pub(super) fn user_function(&self, Expr { node, role }: Expr) -> TokenStream {
        let (tree, row) = self.plan.origin(node);
        let code = match self.plan.user(node) {
            None => self.own_code(),
            Some(_) => {
                let code = part(&tree.syntax.header, "Code");
                code!(#code)
            }
        };
        let mut name = user_function(row, role);
        name.set_span(self.span);
        at!(self; #code::#name)
    }

    /// The type that has the tree's own expressions.
    pub(super) fn own_code(&self) -> TokenStream {
        let (code, (_, arguments, _)) =
            (self.emitter.vocabulary.own("Code"), self.plan.header.generics.split_for_impl());
        let arguments = arguments.as_turbofish();
        self.users(code!(#code #arguments))
    }

    /// The value of a name, which needs the variables that are added to `fetched`.
    fn fetch(
        &self,
        row: Row,
        expression: &Expression,
        name: &Name,
        fetched: &mut Vec<VariableId>,
    ) -> Option<TokenStream> {
        let (variable, position, bound) = match (name, self.plan.user(row)) {
            (&Name::Parameter(position), None) => {
                return Some(self.parameter(&self.plan.header.parameters[position]));
            }
            (&Name::Parameter(position), Some(user)) => {
                (self.emitter.variable(user, |it| it == Usage::Parameters)?, position, "Parameter")
            }
            (&Name::Binding(binder, position, _), _) => {
                let usage = if binder.is_arm { Usage::Arm } else { Usage::Bound };
                (
                    self.emitter.variable(self.plan.beside(row, binder.row), |it| it == usage)?,
                    position,
                    "PlainBinding",
                )
            }
            (Name::Untyped(_) | Name::OutOfScope(_), _) => return None,
        };
        if !fetched.contains(&variable) {
            fetched.push(variable);
        }
        let (names, whole, field) =
            (self.emitter.bindings(variable), self.bound_name(variable), index(position));
        let place = if names.len() == 1 { at!(self; *#whole) } else { at!(self; #whole.#field) };
        Some(match names[position].mode {
            Mode::Copy => self.users(copy_of(&names[position].ty, bound, at!(self; &#place))),
            Mode::RefMut if expression.access == Access::Mutable => at!(self; &mut #place),
            Mode::Ref | Mode::RefMut => at!(self; &#place),
        })
    }

    /// One of the tree's own parameters, as expressions see it.
    pub(super) fn parameter(&self, Binding { name, ty, is_ref }: &Binding) -> TokenStream {
        let field = parameter_field(name);
        let place = self.of_locals(code!(locals.#field));
        let reference = at!(self; &#place);
        if *is_ref { reference } else { self.users(copy_of(ty, "Parameter", reference)) }
    }

    fn bound_name(&self, variable: VariableId) -> TokenStream {
        let name = Ident::new(&format!("bound_{}", usize::from(variable)), self.span);
        code!(#name)
    }

    fn ask_keys(&self, expr: Expr, method: &str, round: Option<TokenStream>) -> TokenStream {
        let instance = if expr.role == Role::Presets {
            self.offset_instance(expr.node)
        } else {
            self.instance(expr.node)
        };
        let arguments = match expr.role {
            Role::Item => Vec::from_iter(round),
            Role::Parameters => {
                self.plan.header.parameters.iter().map(|it| self.parameter(it)).collect()
            }
            _ => Vec::new(),
        };
        let method = Ident::new(method, self.span);
        self.checked(expr.node, at!(self; keys.#method(#instance #(, #arguments)*)))
    }

    /// The number of this use of the tree in which `row` is written.
    pub(super) fn instance(&self, row: Row) -> TokenStream {
        self.plan.user(row).map_or(at!(self; instance), |user| self.offset_instance(user))
    }

    /// The same, plus the node's offset.
    pub(super) fn offset_instance(&self, row: Row) -> TokenStream {
        let rows = std::iter::successors(Some(row), |&row| self.plan.user(row));
        let offset = rows
            .filter_map(|row| self.plan.node(row).code.wiring.as_ref())
            .map(|it| it.offset)
            .sum();
        let offset = (offset > 0).then(|| index(offset)).into_iter();
        at!(self; instance #(+ #offset)*)
    }

    /// A `Result` as an `Option`, once an observer has been told of its fault.
    pub(super) fn checked(&self, row: Row, result: TokenStream) -> TokenStream {
        let row = self.row(row);
        at!(self; __pleach::xml::checked(#result, t.probe, #row))
    }

    /// The variable that has what was found.
    pub(super) fn found(&self, role: Role) -> TokenStream {
        match role {
            Role::Pattern => at!(self; bound),
            Role::Successes => at!(self; successes),
            _ => at!(self; found),
        }
    }

    pub(super) fn number(&self, number: Number) -> TokenStream {
        match number {
            Number::Literal(value) => {
                let (sign, size) =
                    ((value < 0).then(|| code!(-)), Literal::u64_unsuffixed(value.unsigned_abs()));
                code!(#sign #size)
            }
            Number::Computed(expr) => self.evaluate(expr),
            Number::Found(role) => self.found(role),
            Number::Argument => at!(self; argument),
        }
    }

    pub(super) fn length(&self, length: &Length) -> TokenStream {
        match *length {
            Length::Literal(length) => {
                let (seconds, nanos) = (number(length.as_secs()), number(length.subsec_nanos()));
                at!(self; __pleach::Duration::new(#seconds, #nanos))
            }
            Length::Computed(expr) => self.evaluate(expr),
            Length::Stored(stored) => self.variable(stored),
            Length::Found { zero_is_endless: false } => at!(self; __pleach::xml::millis(found)),
            Length::Found { zero_is_endless: true } => at!(self; __pleach::xml::time_limit(found)),
            Length::Jittered(_, ref lengths) => {
                let (lengths, code) =
                    (lengths.each_ref().map(|it| self.length(it)), self.own_code());
                at!(self; __pleach::jitter(#(#lengths,)* #code::draw(cx)))
            }
        }
    }

    pub(super) fn choice(&mut self, choice: &Choice) -> TokenStream {
        match *choice {
            Choice::Stored(position) => self.variable(position),
            Choice::Taken(position) => {
                let position = self.variable(position);
                at!(self; __pleach::replace(&mut #position, 0))
            }
            Choice::Found => self.found(Role::Case),
            Choice::Call(function) => self.call(Routine::Function(function), code!()),
            Choice::Best { node, ref running, ref able, has_margin } => {
                let scores = (0..)
                    .take(running.len())
                    .map(|position| self.evaluate(Expr { node, role: Role::Score(position) }));
                let (scores, row) = (Vec::from_iter(scores), self.row(node));
                self.before(at!(self; let scores = [#(#scores),*]; t.probe.scored(#row, &scores);));
                let margin = if has_margin {
                    self.evaluate(Expr { node, role: Role::Margin })
                } else {
                    code!(0.0)
                };
                let running = self.each_is_among(running);
                let able = Vec::from_iter(able.iter().map(|test| self.test(test)));
                if able.iter().any(|truth| !matches!(truth, Truth::Known(true))) {
                    let able = able.into_iter().map(Truth::code);
                    self.before(at!(self; let scores = __pleach::rule_out(scores, [#(#able),*]);));
                }
                at!(self; __pleach::pick_best(scores, #running, #margin))
            }
            Choice::Draw { ref weights, .. } => {
                let (code, count) = (self.own_code(), index(weights.len()));
                if weights.iter().all(|weight| *weight == Number::Literal(1)) {
                    return at!(self; __pleach::pick(#code::draw(cx), #count));
                }
                let weights = weights.iter().map(|&weight| self.number(weight));
                at!(self; __pleach::pick_weighted([#(#weights),*], || #code::draw(cx)))
            }
        }
    }
}

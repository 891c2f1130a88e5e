//! Turning into questions what a plan works out for itself: whether a deadline has passed, whether
//! a large count has run out, and the words of a `logic!` tree.

use std::collections::BTreeSet;

use quote::quote;

use super::questions::expr;
use super::xml;
use crate::plan::{
    Block, Body, FunctionId, Inlining, Local, LocalId, PartMut, Plan, Row, Source, Step, Type,
    Usage, Value, all, assign, returning, runtime, values, variable, when,
};

/// `origin` gives the real tree's row for one of the plan's. A row that `is_large` has a literal
/// count that is too large to count.
pub fn ask(plan: &mut Plan<'_>, origin: impl Fn(Row) -> Row, is_large: &[bool]) {
    let row_of = plan.locals.map(|local| origin(local.scope.start));
    let is_open = plan.locals.map(|local| is_open_count(local, is_large));
    let words = plan.expressions.map(|expression| match expression.body {
        Body::Truth(Source::Method(_)) => Some(("word", expression.row)),
        Body::Status(Source::Method(_)) => Some(("decide", expression.row)),
        _ => None,
    });

    let replace_value = |value: &mut Value| {
        let question = match &*value {
            Value::Method(deadline, "has_passed" | "is_up", _) => match **deadline {
                Value::Local(local) => {
                    Value::Context.method("has_passed", values![row_of[local], local])
                }
                _ => return,
            },
            Value::Infix(left, ">", _) => match **left {
                Value::Local(local) if is_open[local] => {
                    Value::Context.method("has_more", values![row_of[local], &*value])
                }
                _ => return,
            },
            Value::User(expression, _) => match words[*expression] {
                Some((method, row)) => Value::Context
                    .method(method, vec![Value::Probe.method("by", values![row]).ask("stopper")]),
                None => return,
            },
            Value::Apply(function, arguments) => match arguments[..] {
                [Value::Local(local), _] if **function == Value::Runtime("xml::has_round") => {
                    Value::Context.method("has_more", values![row_of[local], &*value])
                }
                _ => match xml::question(value, &origin) {
                    Some(question) => question,
                    None => return,
                },
            },
            _ => return,
        };
        *value = question;
    };
    let replace_step = |step: &mut Step| {
        if let Step::Set(Value::Local(local), value @ (Value::Infix(..) | Value::Method(..))) = step
            && is_open[*local]
        {
            *value = Value::Context.method("recount", values![*local, &*value]);
        }
    };
    for function in plan.functions.ids() {
        plan.functions[function].body.walk_mut(&mut |part| match part {
            PartMut::Value(value) => replace_value(value),
            PartMut::Block(block) => block.steps.iter_mut().for_each(replace_step),
        });
    }

    for (id, _) in words.iter().filter(|(_, word)| word.is_some()) {
        let expression = &mut plan.expressions[id];
        (expression.output, expression.body) =
            (Type::UNIT, Body::Value(Source::Expr(expr(quote!(())))));
    }
}

/// Whether a local counts to a limit that the model does not know, so that it must ask.
///
/// Each usage is listed, since a count that is left out here would make proofs false.
fn is_open_count(local: &Local, is_large: &[bool]) -> bool {
    match local.usage {
        Usage::Attempts => {
            local.ty == Type::named("u32") || is_large[usize::from(local.scope.start)]
        }
        Usage::Round | Usage::Rounds => true,
        Usage::Successes
        | Usage::Failures
        | Usage::Verdict
        | Usage::Tally
        | Usage::Next
        | Usage::Result
        | Usage::Place
        | Usage::Deadline
        | Usage::ReadyAt
        | Usage::Length
        | Usage::Jitter
        | Usage::Wake
        | Usage::Watch
        | Usage::Bound
        | Usage::Arm
        | Usage::HasActed
        | Usage::IsFresh
        | Usage::Memory
        | Usage::Control => false,
    }
}

/// Inside a `Resumable`, a node that has finished leaves its count in the memory. This clears those
/// after each step, or they would multiply the states.
pub fn tidy(plan: &mut Plan<'_>) {
    let places = Vec::from_iter(
        plan.locals.iter().filter(|(_, it)| it.usage == Usage::Place).map(|it| it.0),
    );
    let is_stale = |id: LocalId| {
        let scope = &plan.locals[id].scope;
        let is_active = runtime(
            "is_within",
            vec![Value::State.pointee().borrowed(), Value::Rows(scope.clone())],
        );
        let is_kept = |&place: &LocalId| {
            Value::Context.method("is_kept", values![place, Value::Rows(scope.clone())])
        };
        all([is_active].into_iter().chain(places.iter().map(is_kept)).map(|it| !it))
    };
    let counts = plan.locals.iter().filter(|(_, local)| {
        local.usage != Usage::Place && local.remembered_by.is_some_and(|by| by != local.scope.start)
    });
    let steps = Vec::from_iter(counts.map(|(id, _)| when(is_stale(id), Step::Reset(id))));
    if !steps.is_empty() {
        plan.interface.tick = followed_by(plan, plan.interface.tick, &steps);
        plan.interface.stop = followed_by(plan, plan.interface.stop, &steps);
    }
}

fn followed_by(plan: &mut Plan<'_>, first: FunctionId, steps: &[Step]) -> FunctionId {
    let mut function = plan.functions[first].clone();
    let arguments = function.parameters.iter().map(|(name, _)| variable(name)).collect();
    let result: Block = returning(variable("result")).after(steps.to_vec());
    function.name.push_str("_and_tidy");
    (function.body, function.inlining) =
        (result.after([assign("result", first.call(arguments))]), Inlining::Hint);
    plan.functions.push(function)
}

/// The rows that keep something between runs, and those that keep something for their parent.
///
/// What a subtree remembers is for the checker to find out, and a stand-in remembers nothing.
pub fn memories(plan: &Plan<'_>) -> [BTreeSet<Row>; 2] {
    let own =
        plan.locals.values().filter(|local| !matches!(local.usage, Usage::Memory | Usage::Control));
    let end_of = |row: Row| plan.outlines.last().map_or(row, |it| it.rows[usize::from(row)].end);
    let lingering = own.clone().filter(|local| local.scope.end > end_of(local.scope.start));
    [
        own.filter_map(|local| local.remembered_by).collect(),
        lingering.map(|it| it.scope.start).collect(),
    ]
}

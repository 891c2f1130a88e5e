//! The nodes that choose a child by what stands before its `=>`.

use pleach_machine::tree;
use proc_macro2::TokenTree;

use super::arguments::Value;
use super::builder::{Arm, Builder};
use super::rust::Reader;
use super::{literals, pattern};
use crate::syntax::{Body, Code, Count, Expr, Op, Pattern, Role, Waking};

impl Builder<'_, '_> {
    /// Reads each child's head. A child without one is reported with `missing`, and gives `None`.
    fn heads<T>(
        &mut self,
        missing: Option<&str>,
        mut read: impl FnMut(Value<'_>, &mut Reader<'_>) -> T,
    ) -> impl Iterator<Item = Option<T>> {
        self.written.arms.iter().zip(&self.written.children).map(move |(arm, child)| {
            let Some(Arm { tokens, arrow }) = arm else {
                self.reader.errors.at(child.span, missing?);
                return None;
            };
            Some(read(Value { tokens, span: *arrow }, self.reader))
        })
    }

    fn add_heads(&mut self, role: fn(u16) -> Role, heads: impl IntoIterator<Item = Option<Expr>>) {
        for (position, head) in (0..).zip(heads) {
            head.into_iter().for_each(|head| self.code.read(role(position), Body::Value(head)));
        }
    }

    /// From `abort =` and `wake =`.
    fn recheck(&mut self, by_default: bool) -> Option<Waking> {
        let name = self.signature.name;
        let rechecks = match self.arguments.named("abort") {
            None => by_default,
            Some(abort) if abort.is("none") => false,
            Some(abort) => {
                if !abort.is("self") {
                    abort.error(format!("a `{name}` aborts `self` or `none`"), self.reader.errors);
                }
                true
            }
        };
        let wake = self.arguments.named("wake");
        if let (Some(wake), false) = (wake, rechecks) {
            let message = format!(
                "this `{name}` chooses only on entry: remove `wake`, or write `abort = self`"
            );
            self.reader.errors.at(wake.span, message);
        }
        rechecks.then(|| self.waking())
    }
}

pub fn by_pattern(builder: &mut Builder<'_, '_>) -> Op {
    let scrutinee = builder.arguments.first_expression(builder.reader);
    let recheck = builder.recheck(false);
    let missing = Some("a child of `Match` needs a pattern: `PATTERN => node`");
    let patterns =
        builder.heads(missing, |head, reader| pattern::arm(head.tokens, head.span, reader));
    let patterns: Vec<_> =
        patterns.map(|pattern| pattern.unwrap_or_else(Pattern::wildcard)).collect();
    let arms = patterns
        .iter()
        .map(|it| tree::Arm { binds: !it.typed.is_empty(), builds: false })
        .collect();
    builder.code.patterns = patterns;
    // A choice that is made again and again must not change anything.
    let add = if recheck.is_some() { Code::read } else { Code::change };
    add(&mut builder.code, Role::Pattern, Body::Choice(scrutinee));
    Op::Match { arms, recheck }
}

pub fn priority(builder: &mut Builder<'_, '_>) -> Op {
    let recheck = builder.recheck(true).unwrap_or(Waking::Poll);
    let missing =
        Some("a child of `Priority` needs a condition: `condition => node`, or `_ => node`");
    let conditions =
        builder.heads(missing, |head, reader| (!head.is("_")).then(|| head.expression(reader)));
    let conditions: Vec<_> =
        conditions.map(|condition| condition.unwrap_or(Some(Expr::faulty()))).collect();
    let otherwise = conditions.iter().position(Option::is_none);
    builder.add_heads(Role::When, conditions);
    Op::Priority { otherwise, recheck }
}

pub fn utility(builder: &mut Builder<'_, '_>) -> Op {
    let margin = builder.arguments.named("margin").map(|margin| margin.expression(builder.reader));
    let has_margin =
        margin.map(|margin| builder.code.read(Role::Margin, Body::Value(margin))).is_some();
    let recheck = builder.recheck(true);
    let missing = Some("a child of `Utility` needs a score: `0.5 => node`");
    let scores = builder.heads(missing, |head, reader| {
        if head.is("_") {
            head.error(
                "each branch has a score: for a last resort, write a low one, as `0.01`",
                reader.errors,
            );
            return Expr::faulty();
        }
        head.expression(reader)
    });
    let scores: Vec<_> = scores.map(|score| score.unwrap_or_else(Expr::faulty)).collect();
    let positives = scores.iter().map(is_positive).collect();
    builder.add_heads(Role::Score, scores.into_iter().map(Some));
    let on_failure = builder.arguments.named("on_failure");
    if let Some(wrong) = on_failure.filter(|value| !value.is("next")) {
        let message = "write `on_failure = next`; without it, the node fails with its branch";
        wrong.error(message, builder.reader.errors);
    }
    Op::Utility(tree::Utility { positives, has_margin, tries_next: on_failure.is_some(), recheck })
}

fn is_positive(score: &Expr) -> bool {
    let literal = syn::parse2::<syn::LitFloat>(score.tokens.clone());
    literal.is_ok_and(|it| it.base10_parse().is_ok_and(|score: f32| score > 0.0))
}

pub fn random(builder: &mut Builder<'_, '_>) -> Op {
    let arms = &builder.written.arms;
    let missing = arms
        .iter()
        .any(Option::is_some)
        .then_some("give every child a weight, or none: `1 => node`");
    let mut room = u32::MAX - arms.len() as u32;
    let weights = builder.heads(missing, |head, reader| {
        let message = match literals::integer(head.tokens) {
            Some(0) => "a child of weight 0 is never chosen: remove it, or write 1 or more",
            Some(weight) if weight - 1 <= u128::from(room) => {
                room -= (weight - 1) as u32;
                return (Count::Literal(weight as u32), None);
            }
            Some(_) => "the weights add up to more than `u32::MAX`: scale them down",
            None if head.is("_") || matches!(head.tokens, [] | [TokenTree::Literal(_)]) => {
                "a weight is a `u32`: write `3 => node`"
            }
            None => return (Count::Computed, Some(head.expression(reader))),
        };
        head.error(message, reader.errors);
        (Count::Literal(1), None)
    });
    let (weights, computed): (_, Vec<_>) =
        weights.map(|weight| weight.unwrap_or((Count::Literal(1), None))).unzip();
    builder.add_heads(Role::Weight, computed);
    Op::Random { weights }
}

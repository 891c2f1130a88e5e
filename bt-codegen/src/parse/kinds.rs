//! The names of the built-in nodes, and what to say about a name that is none of them.

use heck::ToUpperCamelCase;
use pleach_machine::tree::{Setting, Skips};
use proc_macro2::{Delimiter, Ident, TokenTree};

use super::arguments::{First, Signature, nearest};
use super::builder::{Builder, Children, Heads, Kind};
use super::{choices, control, handing, text};
use crate::errors::Errors;
use crate::syntax::Op;
use crate::syntax::Outcome::{Failure, Success};
use crate::tokens::{is_capitalised, is_group};

const fn kind(
    name: &'static str,
    usage: &'static str,
    children: Children,
    op: fn(&mut Builder<'_, '_>) -> Op,
) -> Kind {
    Kind {
        signature: Signature { name, usage, first: First::None, options: &[] },
        children,
        heads: Heads::None,
        op,
    }
}

impl Kind {
    const fn taking(self, what: &'static str) -> Self {
        self.first(First::Required(what))
    }

    const fn first(mut self, first: First) -> Self {
        self.signature.first = first;
        self
    }

    const fn heads(mut self, heads: Heads) -> Self {
        self.heads = heads;
        self
    }

    const fn options(mut self, options: &'static [&'static str]) -> Self {
        self.signature.options = options;
        self
    }
}

#[rustfmt::skip]
const KINDS: &[Kind] = {
    use Children::{None, One, Some, Two};
    &[
        kind("Success", "Success", None, |_| Op::Constant(Success)),
        kind("Failure", "Failure", None, |_| Op::Constant(Failure)),
        kind("Running", "Running", None, |_| Op::Running),
        kind("Yield", "Yield", None, |_| Op::Yield),
        kind("Child", "Child(0)", None, handing::child).first(First::Several),
        kind("Wait", "Wait(250ms)", None, |b| Op::Wait(b.length())).taking("a duration"),

        kind("Sequence", "Sequence { a, b }", Some, |_| Op::chain(Success)),
        kind("Fallback", "Fallback { a, b }", Some, |_| Op::chain(Failure)),
        kind("ReactiveSequence", "ReactiveSequence { a, b }", Some, |_| Op::reactive(Success)),
        kind("ReactiveFallback", "ReactiveFallback { a, b }", Some, |_| Op::reactive(Failure)),
        kind("SequenceWithMemory", "SequenceWithMemory { a, b }", Some, |_| Op::SequenceWithMemory),
        kind("Loop", "Loop { a, b }", Some, |_| Op::Loop(Skips::None)),
        kind("Parallel", "Parallel(success = 2, failure = 1) { a, b }", Some, control::parallel)
            .options(&["success", "failure"]),
        kind("Race", "Race { a, b }", Some, |_| control::first_result(false)),
        kind("SimpleParallel", "SimpleParallel { main, background }", Two, |_| control::first_result(true)),
        kind("Finally", "Finally { main, cleanup }", Two, |_| Op::Finally),
        kind("Match", "Match(value) { PATTERN => node, _ => node }", Some, choices::by_pattern)
            .taking("a value").options(&["abort", "wake"]).heads(Heads::Patterns),
        kind("Priority", "Priority { condition => node, _ => node }", Some, choices::priority)
            .options(&["wake"]).heads(Heads::Expressions),
        kind("Utility", "Utility(margin = 0.1) { score => node, score => node }", Some, choices::utility)
            .options(&["margin", "abort", "wake", "on_failure"]).heads(Heads::Expressions),
        kind("Random", "Random { 3 => a, 1 => b }", Some, choices::random).heads(Heads::Weights),

        kind("Invert", "Invert { node }", One, |_| Op::Map { success: Failure, failure: Success }),
        kind("ForceSuccess", "ForceSuccess { node }", One, |_| Op::Map { success: Success, failure: Success }),
        kind("ForceFailure", "ForceFailure { node }", One, |_| Op::Map { success: Failure, failure: Failure }),
        kind("Retry", "Retry(3) { node }", One, |b| Op::Counted { repeats: Failure, count: b.count() }).taking("a count"),
        kind("Repeat", "Repeat(3) { node }", One, |b| Op::Counted { repeats: Success, count: b.count() }).taking("a count"),
        kind("Forever", "Forever { node }", One, |_| Op::Forever),
        kind("Timeout", "Timeout(2s) { node }", One, |b| Op::Timeout { length: b.length(), is_strict: false }).taking("a duration"),
        kind("Cooldown", "Cooldown(2s) { node }", One, |b| Op::Cooldown(b.length())).taking("a duration"),
        kind("Once", "Once { node }", One, |_| Op::Once { then_skip: Setting::Fixed(false) }),
        kind("Resumable", "Resumable { node }", One, |_| Op::Resumable),
        kind("Uninterruptible", "Uninterruptible { node }", One, |_| Op::Uninterruptible),
        kind("Forget", "Forget(condition) { node }", One, control::forget).first(First::Optional),
        kind("For", "For(name: Type in items) { node }", One, control::for_each).first(First::Items),
        kind("While", "While(condition, abort = self) { node }", One, control::repeat_while)
            .first(First::Condition).options(&["abort", "wake"]),
        kind("Guard", "Guard(condition, abort = self) { node }", One, control::guard)
            .first(First::Condition).options(&["abort", "wake", "on_change"]),
        kind("On", "On(event: Type in queue) { node }", One, control::on)
            .first(First::Event).options(&["wake"]),
        kind("Service", "Service(expression, every = 500ms) { node }", One, control::service)
            .taking("an expression").options(&["every", "jitter"]),
    ]
};

/// What other libraries call our nodes, or how to say theirs.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["Inverter", "Not", "Negate"], "Invert { node }"),
    (&["RetryUntilSuccessful", "RepeatUntilSuccess", "UntilSuccess"], "Retry(3) { node }"),
    (&["KeepRunningUntilFailure", "RepeatUntilFailure", "UntilFail"], "Loop { node }"),
    (&["Repeater"], "Repeat(3) { node }"),
    (&["RepeatForever"], "Forever { node }"),
    (&["AlwaysSuccess", "Succeed"], "Success"),
    (&["AlwaysFailure", "Fail"], "Failure"),
    (&["AlwaysSucceed", "Succeeder", "FailureIsSuccess"], "ForceSuccess { node }"),
    (&["AlwaysFail", "Failer", "SuccessIsFailure"], "ForceFailure { node }"),
    (&["WaitForever", "Idle"], "Running"),
    (&["Sleep", "Timer"], "Wait(250ms)"),
    (&["Delay"], "Sequence { Wait(250ms), node }"),
    (&["TimeLimit"], "Timeout(2s) { node }"),
    (&["RunOnce", "OneShot"], "Once { node }"),
    (&["OnEvent", "WaitForEvent"], "On(event: Type in queue) { node }"),
    (&["Atomic", "Critical", "NonInterruptible"], "Uninterruptible { node }"),
    (&["Select", "Or", "AsyncFallback"], "Fallback { a, b }"),
    (&["And", "AsyncSequence"], "Sequence { a, b }"),
    (&["SequenceStar"], "SequenceWithMemory { a, b }"),
    (&["ForEach"], "For(name: Type in items) { node }"),
    (&["UtilitySelector"], "Utility { score => node, score => node }"),
    (&["PrioritySelector", "ReactiveSelector"], "ReactiveFallback { a, b }"),
    (&["ConcurrentSelector"], "ReactiveSequence { a, b }"),
    (&["ParallelAll", "WhenAll"], "Parallel { a, b }"),
    (&["WhenAny"], "Parallel(success = 1) { a, b }"),
    (&["RandomSelector"], "Random { a, b }"),
    (&["If", "IfThenElse"], "Match(condition) { true => a, false => b }"),
    (&["Switch"], "Match(value) { PATTERN => node, _ => node }"),
    (&["EternalGuard", "Precondition", "Blackboard"], "Guard(condition) { node }"),
    (&["WhileDoElse", "ConditionalLoop"], "While(condition) { node }"),
    (&["Condition"], "if condition"),
    (&["Action"], "run action"),
    (&["SubTree", "Subtree"], "use Name(arguments)"),
];

/// Whether `word` is meant as the name of a kind, and not as the start of an expression.
pub fn is_meant(word: &Ident, rest: &[TokenTree]) -> bool {
    is_capitalised(word)
        || (has_children(rest) && find(&word.to_string().to_upper_camel_case()).is_some())
}

pub fn resolve(name: &Ident, rest: &[TokenTree], errors: &mut Errors) -> Option<&'static Kind> {
    let written = name.to_string();
    let kind = find(&written);
    if kind.is_none() {
        errors.at(name.span(), format!("there is no node `{name}`; {}", fix(&written, rest)));
    }
    kind
}

fn find(name: &str) -> Option<&'static Kind> {
    let name = if name == "Selector" { "Fallback" } else { name };
    KINDS.iter().find(|kind| kind.signature.name == name)
}

fn has_children(rest: &[TokenTree]) -> bool {
    let arguments = rest.first().is_some_and(|token| is_group(token, Delimiter::Parenthesis));
    rest.get(usize::from(arguments)).is_some_and(|token| is_group(token, Delimiter::Brace))
}

fn fix(name: &str, rest: &[TokenTree]) -> String {
    if let Some((_, ours)) = FOREIGN.iter().find(|(theirs, _)| theirs.contains(&name)) {
        return format!("here it is written `{ours}`");
    }
    match nearest(name, KINDS.iter().map(|kind| kind.signature.name).chain(["Selector"])) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if has_children(rest) => {
            format!("write `@{name}` for a node of your own, or `run {name}` for an action")
        }
        None => {
            let arguments =
                rest.iter().take(1).filter(|token| is_group(token, Delimiter::Parenthesis));
            let call = format!("{name}{}", text::source(&Vec::from_iter(arguments.cloned())));
            format!("write `run {call}` for an action, or `use {call}` for a subtree")
        }
    }
}

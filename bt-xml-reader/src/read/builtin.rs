//! The nodes of BehaviorTree.CPP 4.11, with their children and ports.

use std::ops::RangeInclusive;

use super::ports::{Ports, Taken};
use crate::literal::Plain;
use crate::model::Verdict::{Failure, Running, Skipped, Success};
use crate::model::{Kind, Pace, Verdict};
use crate::operation::Operation;

pub struct Builtin {
    pub name: &'static str,
    pub children: RangeInclusive<usize>,
    pub ports: &'static [&'static str],
    /// Takes the ports and the number of children.
    pub read: fn(&Ports<'_>, usize) -> Taken<Kind>,
}

const NONE: RangeInclusive<usize> = 0..=0;
const ONE: RangeInclusive<usize> = 1..=1;
const SOME: RangeInclusive<usize> = 1..=usize::MAX;
const CASES: [&str; 7] = ["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"];
const CHECK: &[&str] = &["value_A", "value_B", "return_on_mismatch"];
const LOOP: &[&str] = &["queue", "value", "if_empty"];

const fn node(
    name: &'static str,
    children: RangeInclusive<usize>,
    ports: &'static [&'static str],
    read: fn(&Ports<'_>, usize) -> Taken<Kind>,
) -> Builtin {
    Builtin { name, children, ports, read }
}

const fn switch(name: &'static str, cases: usize) -> Builtin {
    node(name, cases + 1..=cases + 1, CASES.split_at(cases + 1).0, |ports, children| {
        let text = |port: &&str| ports.value(port, Plain::String, None);
        let cases = CASES[1..].iter().take(children.saturating_sub(1)).map(text);
        let (variable, cases) = (text(&CASES[0])?, cases.collect::<Taken<_>>()?);
        Ok(Kind::Switch(Operation::Switch { variable, cases, ty: None }))
    })
}

/// Those of format 3.
static OLD: &[Builtin] = &[
    node("Sequence", SOME, &[], |_, _| chain(Success, Pace::Plain)),
    node("SequenceWithMemory", SOME, &[], |_, _| chain(Success, Pace::Memory)),
    node("ReactiveSequence", SOME, &[], |_, _| chain(Success, Pace::Reactive)),
    node("Fallback", SOME, &[], |_, _| chain(Failure, Pace::Plain)),
    node("ReactiveFallback", SOME, &[], |_, _| chain(Failure, Pace::Reactive)),
    node("Parallel", SOME, &["success_count", "failure_count"], |ports, children| {
        let successes = ports.threshold("success_count", "-1", children)?;
        Ok(Kind::Parallel { successes, failures: ports.threshold("failure_count", "1", children)? })
    }),
    node("IfThenElse", 2..=3, &[], |_, _| Ok(Kind::IfThenElse)),
    node("WhileDoElse", 2..=3, &[], |_, _| Ok(Kind::WhileDoElse)),
    switch("Switch2", 2),
    switch("Switch3", 3),
    switch("Switch4", 4),
    switch("Switch5", 5),
    switch("Switch6", 6),
    node("Inverter", ONE, &[], |_, _| Ok(Kind::Map { success: Failure, failure: Success })),
    node("ForceSuccess", ONE, &[], |_, _| Ok(Kind::Map { success: Success, failure: Success })),
    node("ForceFailure", ONE, &[], |_, _| Ok(Kind::Map { success: Failure, failure: Failure })),
    node("RetryUntilSuccessful", ONE, &["num_attempts"], |ports, _| {
        Ok(Kind::Counted { repeats: Failure, count: ports.count("num_attempts", None)? })
    }),
    node("Repeat", ONE, &["num_cycles"], |ports, _| {
        Ok(Kind::Counted { repeats: Success, count: ports.count("num_cycles", None)? })
    }),
    node("KeepRunningUntilFailure", ONE, &[], |_, _| Ok(Kind::KeepRunningUntilFailure)),
    node("Timeout", ONE, &["msec"], |ports, _| ports.millis("msec").map(Kind::Timeout)),
    node("Delay", ONE, &["delay_msec"], |ports, _| ports.millis("delay_msec").map(Kind::Delay)),
    node("BlackboardCheckInt", ONE, CHECK, |ports, _| check(ports, Plain::I64)),
    node("BlackboardCheckDouble", ONE, CHECK, |ports, _| check(ports, Plain::F64)),
    node("BlackboardCheckString", ONE, CHECK, |ports, _| check(ports, Plain::String)),
    node("BlackboardCheckBool", ONE, CHECK, |ports, _| check(ports, Plain::Bool)),
    node("AlwaysSuccess", NONE, &[], |_, _| Ok(Kind::Always(Success))),
    node("AlwaysFailure", NONE, &[], |_, _| Ok(Kind::Always(Failure))),
    node("SetBlackboard", NONE, &["output_key", "value"], |ports, _| {
        let key = ports.key("output_key")?;
        Ok(Kind::Test(Operation::Set { key, value: ports.value("value", Plain::String, None)? }))
    }),
];

/// Those that came with format 4. An older file may have a node of its own by such a name.
static NEW: &[Builtin] = &[
    node("AsyncSequence", SOME, &[], |_, _| chain(Success, Pace::Async)),
    node("AsyncFallback", SOME, &[], |_, _| chain(Failure, Pace::Async)),
    node("ParallelAll", SOME, &["max_failures"], |ports, children| {
        Ok(Kind::ParallelAll { failures: ports.threshold("max_failures", "1", children)? })
    }),
    node("TryCatch", 2..=usize::MAX, &["catch_on_halt"], |ports, _| {
        Ok(Kind::TryCatch { on_halt: ports.flag("catch_on_halt", "false")? })
    }),
    node("Finally", 2..=2, &["halt_timeout_msec"], |ports, _| {
        Ok(Kind::Finally { halt_timeout: ports.millis_or("halt_timeout_msec", Some("0"))? })
    }),
    node("RunOnce", ONE, &["then_skip"], |ports, _| {
        Ok(Kind::RunOnce { then_skip: ports.flag("then_skip", "true")? })
    }),
    node("Precondition", ONE, &["if", "else"], |ports, _| {
        let condition = Operation::Condition(ports.script("if")?);
        Ok(Kind::Precondition { condition, otherwise: ports.verdict("else", Failure)? })
    }),
    node("LoopInt", ONE, LOOP, |ports, _| queue(ports, Plain::I32)),
    node("LoopBool", ONE, LOOP, |ports, _| queue(ports, Plain::Bool)),
    node("LoopDouble", ONE, LOOP, |ports, _| queue(ports, Plain::F64)),
    node("LoopString", ONE, LOOP, |ports, _| queue(ports, Plain::String)),
    node("SkipUnlessUpdated", ONE, &["entry"], |ports, _| unless_updated(ports, Skipped)),
    node("WaitValueUpdate", ONE, &["entry"], |ports, _| unless_updated(ports, Running)),
    node("Script", NONE, &["code"], |ports, _| test(ports.script("code"), Operation::Script)),
    node("ScriptCondition", NONE, &["code"], |ports, _| {
        test(ports.script("code"), Operation::Condition)
    }),
    node("UnsetBlackboard", NONE, &["key"], |ports, _| test(ports.key("key"), Operation::Unset)),
    node("Sleep", NONE, &["msec"], |ports, _| ports.millis("msec").map(Kind::Sleep)),
    node("WasEntryUpdated", NONE, &["entry"], |ports, _| {
        test(ports.key("entry"), Operation::WasUpdated)
    }),
];

fn chain(goes_on: Verdict, pace: Pace) -> Taken<Kind> {
    Ok(Kind::Chain { goes_on, pace })
}

/// A `Switch` with one case. The reader adds its second child.
fn check(ports: &Ports<'_>, ty: Plain) -> Taken<Kind> {
    let (variable, case) = (ports.value("value_A", ty, None)?, ports.value("value_B", ty, None)?);
    ports.on_mismatch()?;
    Ok(Kind::Switch(Operation::Switch { variable, cases: vec![case], ty: Some(ty) }))
}

fn test<T>(taken: Taken<T>, operation: fn(T) -> Operation) -> Taken<Kind> {
    taken.map(operation).map(Kind::Test)
}

fn unless_updated(ports: &Ports<'_>, otherwise: Verdict) -> Taken<Kind> {
    Ok(Kind::Precondition { condition: Operation::WasUpdated(ports.key("entry")?), otherwise })
}

fn queue(ports: &Ports<'_>, item: Plain) -> Taken<Kind> {
    let (queue, value) = (ports.list("queue", item)?, ports.optional_key("value"));
    let next = Operation::NextItem { item, queue, value };
    Ok(Kind::Loop { next, if_empty: ports.verdict("if_empty", Success)? })
}

impl Builtin {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        OLD.iter().chain(NEW)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        let name = match name {
            "SequenceStar" => "SequenceWithMemory",
            "FallbackStar" => "Fallback",
            "RetryUntilSuccesful" => "RetryUntilSuccessful",
            current => current,
        };
        Self::all().find(|builtin| builtin.name == name)
    }

    pub fn is_new(&self) -> bool {
        NEW.iter().any(|new| new.name == self.name)
    }
}

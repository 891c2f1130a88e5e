//! Saying what a counterexample shows, and what a proof relies on.

use std::mem;

use pleach_observe::private::Printable;
use pleach_observe::{Tick, Trace};
use pleach_runtime::Status;
use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::{Kind, NodeId};

use super::inquiry::Inquiry;
use super::search::{Finding, Path};
use super::setting::Setting;
use crate::assumption::Steering;
use crate::keys::{Plan, Source, Wanted};
use crate::rule::{Claim, Rule};

pub fn sentence(
    setting: &Setting<'_>,
    rule: &Rule,
    (finding, path): (&Finding, &Path),
    trace: &Trace,
) -> String {
    let ([a, b], tick) = (rule.names(), trace.ticks().len());
    let last = path.steps.last().map(|step| step.0);
    let when = match last {
        Some(Step::Halt) => format!("the halt after tick {tick}"),
        Some(Step::WindDown) => format!("the wind-down in tick {tick}"),
        _ => format!("tick {tick}"),
    };
    let what = match (rule.claim, finding) {
        (Claim::OnlyAfter, _) if path.has_earlier_runs => {
            format!("`{a}` was entered, and `{b}` has not succeeded in this run")
        }
        (Claim::OnlyAfter, _) => format!("`{a}` was entered, and `{b}` has never succeeded"),
        (Claim::OnlyWhile, _) if last != Some(Step::Tick) => {
            format!("`{a}` was ticked while the tree was stopped, and a stop does not ask `{b}`")
        }
        (Claim::OnlyWhile, _) => {
            format!("`{a}` was ticked, and `{b}` had not been true in this tick")
        }
        (Claim::NeverTogether, _) if are_reactive_rivals(setting) => format!(
            "one of `{a}` and `{b}` was entered before the other had ended. A reactive node starts \
             its new child before it halts the old one, and a `Priority` halts the old one first"
        ),
        (Claim::NeverTogether, _) if has_finished(setting, trace) => {
            format!("one of `{a}` and `{b}` was entered while the other was running")
        }
        (Claim::NeverTogether, _) => format!("`{a}` and `{b}` are both running"),
        (Claim::FollowedBy { always: true }, _) if is_cut_short(setting, trace) => format!(
            "`{a}` had succeeded, and `{b}` was halted before it had finished. If that never takes \
             more than a tick, assume `instant`"
        ),
        (Claim::FollowedBy { .. }, Finding::State(_)) => {
            let ended = if last == Some(Step::Tick) { "finished" } else { "stopped" };
            format!("the root {ended}, and `{b}` has not been entered since `{a}` succeeded")
        }
        (Claim::FollowedBy { .. }, Finding::Stuck(_)) => {
            format!("`{a}` has succeeded, and from here on no series of ticks enters `{b}`")
        }
        (Claim::FollowedBy { .. }, Finding::Cycle(cycle)) => {
            let ticks = match cycle.len() {
                1 => "this tick".to_owned(),
                count => format!("the last {count} ticks"),
            };
            format!(
                "{ticks} can repeat for ever, so that `{a}` succeeds and `{b}` is never entered"
            )
        }
        (Claim::AtMost(0), _) | (Claim::Reachable, _) => format!("`{a}` was entered"),
        (Claim::AtMost(1), _) => format!("`{a}` was entered more than once in this run"),
        (Claim::AtMost(most), _) => format!("`{a}` was entered more than {most} times in this run"),
        (Claim::KeysAreSet, _) => {
            let reader = setting.reader.get().map_or("", |&it| setting.layout.node(it).label());
            let key = setting.subject.map(|key| setting.layout.keys.all[key].0);
            let is_listed = key.is_some_and(|it| it.source == Source::Listed);
            let fix =
                if is_listed { ". If the program sets it, assume `program_sets`" } else { "" };
            let [reader, key] = [reader, key.map_or("", |it| it.name)].map(Printable);
            format!("`{reader}` reads the key `{key}`, which may be unset{fix}")
        }
        (Claim::CanFinish, _) => "from here on, no series of ticks gives the root a result".into(),
    };
    let remarks = match rule.claim {
        Claim::FollowedBy { always: true } if is_cut_short(setting, trace) => &[],
        Claim::FollowedBy { .. } => {
            [late_success as Remark, cut_clean_up, missing_start].as_slice()
        }
        Claim::AtMost(_) => &[repetition as Remark],
        Claim::KeysAreSet => &[taken_key as Remark],
        _ => &[],
    };
    let remarks =
        remarks.iter().chain([&(unknown_node as Remark)]).filter_map(|it| it(setting, trace));
    remarks.fold(format!("{when}: {what}"), |said, remark| format!("{said}. {remark}"))
}

/// Explains what a trace does not show, if there is any such thing.
type Remark = fn(&Setting<'_>, &Trace) -> Option<String>;

fn label(setting: &Setting<'_>, node: NodeId) -> Printable<&'static str> {
    Printable(setting.layout.node(node).label())
}

fn last_events(trace: &Trace) -> &[(NodeId, Event)] {
    trace.ticks().last().map_or(&[], Tick::events)
}

fn events(trace: &Trace) -> impl DoubleEndedIterator<Item = (NodeId, Event)> {
    trace.ticks().iter().flat_map(Tick::events).copied()
}

/// Whether the last tick shows one of the rule's nodes with a result.
fn has_finished(setting: &Setting<'_>, trace: &Trace) -> bool {
    setting.monitor.named().any(|node| {
        let last = last_events(trace).iter().rfind(|it| it.0 == node);
        matches!(last, Some((_, Event::Returned(Status::Success | Status::Failure))))
    })
}

/// Whether `b` was entered for a success of `a`, and then halted.
fn is_cut_short(setting: &Setting<'_>, trace: &Trace) -> bool {
    let (monitor, mut is_owed, mut is_following) = (setting.monitor, false, false);
    events(trace).any(|(node, event)| {
        let is_b = monitor.b.contains(&node);
        match event {
            Event::Entered if is_b => is_following |= mem::take(&mut is_owed),
            Event::Returned(status @ (Status::Success | Status::Failure)) => {
                is_following &= monitor.b != [node];
                is_owed |= status == Status::Success && monitor.a.contains(&node);
            }
            _ => {}
        }
        is_b && is_following && matches!(event, Event::Halted { .. })
    })
}

fn late_success(setting: &Setting<'_>, trace: &Trace) -> Option<String> {
    let events = last_events(trace);
    let is_success = |it: &(NodeId, Event)| {
        setting.monitor.a.contains(&it.0) && it.1 == Event::Returned(Status::Success)
    };
    let position = events.iter().rposition(is_success)?;
    let (a, (next, event)) = (events[position].0, *events.get(position + 1)?);
    let is_late = setting.layout.parent(a) == Some(next) && matches!(event, Event::Halted { .. });
    is_late.then(|| format!(
        "`{}` held, and succeeded while it was wound down, after which its next sibling does not start. \
         Put it inside the `Finally`, or assume `never_holds`", label(setting, a)))
}

fn cut_clean_up(setting: &Setting<'_>, trace: &Trace) -> Option<String> {
    let layout = setting.layout;
    let is_clean_up = |node: NodeId| {
        let parent = layout.parent(node).filter(|&it| layout.kind(it) == Kind::Finally);
        parent.is_some_and(|it| it.index() + 1 != node.index())
            && setting.monitor.b.iter().any(|&b| layout.encloses(node, b))
    };
    let cut = last_events(trace)
        .iter()
        .find(|it| matches!(it.1, Event::Halted { .. }) && is_clean_up(it.0))?;
    Some(format!("The clean-up `{}` was halted before it got there", label(setting, cut.0)))
}

fn missing_start(setting: &Setting<'_>, trace: &Trace) -> Option<String> {
    let last = events(trace).rfind(|it| setting.monitor.b.contains(&it.0))?;
    let is_a_success = |it: &(NodeId, Event)| {
        setting.monitor.a.contains(&it.0) && it.1 == Event::Returned(Status::Success)
    };
    let mut since = events(trace).rev().take_while(|it| !is_a_success(it));
    let why = match setting.layout.keys.by_node.get(&last.0) {
        Some(uses) if uses.refuses_a_literal => "one of its ports cannot read its literal",
        _ => "a key may be unset or may not fit its port. If neither can be, assume `keys_fit`",
    };
    let said = format!("`{}` failed without starting, since {why}", label(setting, last.0));
    since.any(|it| it == (last.0, Event::Entered)).then_some(said)
}

/// A trace has one column for a tick, however often that enters a node.
fn repetition(setting: &Setting<'_>, trace: &Trace) -> Option<String> {
    let entries =
        |node| last_events(trace).iter().filter(|&&it| it == (node, Event::Entered)).count();
    let a = setting.monitor.a.iter().copied().find(|&it| entries(it) > 1)?;
    let repeater = setting.layout.upward(a).find(|&it| entries(it) < entries(a))?;
    let source = Printable(setting.layout.node(repeater).source());
    Some(format!("`{source}` entered it {} times in this tick", entries(a)))
}

fn taken_key(setting: &Setting<'_>, trace: &Trace) -> Option<String> {
    let key = setting.subject?;
    let (taker, _) = events(trace).rfind(|it| setting.layout.keys.is_inout(it.0, key))?;
    Some(format!(
        "`{}` has it as an inout, and may keep its value. If it does not, assume `keys_fit` of the reader",
        label(setting, taker)
    ))
}

/// One that lies above a node of the rule.
fn unknown_node(setting: &Setting<'_>, trace: &Trace) -> Option<String> {
    let layout = setting.layout;
    let is_unknown = |node: NodeId| {
        layout.kind(node) == Kind::Custom
            && !layout.is_exact(node)
            && setting.freedoms[node.index()].steering == Steering::Free
            && setting.monitor.named().any(|it| it != node && layout.encloses(node, it))
    };
    let (node, _) = events(trace).find(|it| is_unknown(it.0))?;
    Some(format!(
        "`{}` is taken to do anything with its children: implement `Exact`, or assume `like_sequence` \
         or `like_fallback`",
        label(setting, node)
    ))
}

/// What `keys_are_set` takes for granted.
pub fn key_provisos(Inquiry { layout, given, .. }: Inquiry<'_>) -> Vec<String> {
    let plan = Plan::new(layout, Wanted { given, ..Wanted::default() });
    let provisos = plan.keys.iter().zip(&layout.keys.all).filter_map(|(planned, (key, _))| {
        let (name, writer) =
            (Printable(key.name), planned.writer.filter(|_| planned.may_be_missed));
        match writer.map(|it| Printable(layout.node(it).label())) {
            Some(writer) => Some(format!("if `{writer}` writes `{name}` whenever it succeeds")),
            None => planned.is_expected.then(|| format!("if the program sets `{name}`")),
        }
    });
    provisos.collect()
}

/// Whether the rule's nodes run below different children of a reactive node.
fn are_reactive_rivals(setting: &Setting<'_>) -> bool {
    let (layout, monitor) = (setting.layout, setting.monitor);
    let is_reactive = |&id: &NodeId| {
        matches!(layout.node(id).kind(), Kind::ReactiveSequence | Kind::ReactiveFallback)
    };
    layout.ids().filter(is_reactive).any(|id| {
        let towards =
            |inner| layout.node(id).children().position(|it| layout.encloses(it.id(), inner));
        towards(monitor.a[0]).zip(towards(monitor.b[0])).is_some_and(|(a, b)| a != b)
    })
}

//! Saying what a counterexample shows.

use pleach_observe::Trace;
use pleach_observe::private::Printable;
use pleach_runtime::observe::Step;
use pleach_runtime::shape::{Kind, NodeId};

use super::search::{Finding, Path};
use super::setting::Setting;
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
        _ => format!("tick {tick}"),
    };
    let what = match (rule.claim, finding) {
        (Claim::OnlyAfter, _) if path.has_earlier_runs => {
            format!("`{a}` was entered, and `{b}` has not succeeded in this run")
        }
        (Claim::OnlyAfter, _) => format!("`{a}` was entered, and `{b}` has never succeeded"),
        (Claim::OnlyWhile, _) => {
            format!("`{a}` was ticked, and `{b}` had not been true in this tick")
        }
        (Claim::NeverTogether, _) if are_reactive_rivals(setting) => format!(
            "one of `{a}` and `{b}` was entered before the other had ended. A reactive node starts \
             its new child before it halts the old one, and a `Priority` halts the old one first"
        ),
        (Claim::NeverTogether, _) => format!("`{a}` and `{b}` are both running"),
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
            let key = setting.subject.map_or("", |key| setting.layout.keys.all[key].0.name);
            format!(
                "`{}` reads the key `{}`, which may be unset",
                Printable(reader),
                Printable(key)
            )
        }
        (Claim::CanFinish, _) => "from here on, no series of ticks gives the root a result".into(),
    };
    format!("{when}: {what}")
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

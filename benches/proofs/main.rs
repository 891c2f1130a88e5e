//! How long each kind of rule takes to decide, on the examples, a game character and a large mission.

#![allow(dead_code, reason = "a model runs none of the examples' code")]

mod mission;
mod squad;

// The trees of both examples name their neighbours from the root of the crate.
mod actions {
    pub use crate::{arm_actions::*, warehouse_actions::*};
}
mod robot {
    pub use crate::arm_robot::{Arm, BIN, Hand, Point, Robot, Waypoint};
    pub use crate::warehouse_robot::{Board, COUNTER, DOCK, FULL, Order};
}
#[path = "../../examples/pick_and_place/trees.rs"]
mod arm;
#[path = "../../examples/pick_and_place/actions.rs"]
mod arm_actions;
#[path = "../../examples/pick_and_place/robot.rs"]
mod arm_robot;
#[path = "../../examples/warehouse/planner.rs"]
mod planner;
#[path = "../../examples/warehouse/trees.rs"]
mod warehouse;
#[path = "../../examples/warehouse/actions.rs"]
mod warehouse_actions;
#[path = "../../examples/warehouse/robot.rs"]
mod warehouse_robot;

use pleach::shape::Shape;
use pleach::verify::{Model, Rule, Verdict};

fn main() {
    let arm = [
        Rule::only_after("release", "holding mug?"),
        Rule::only_while("task", "button released?"),
        Rule::never_together("move to bin", "release"),
        Rule::followed_by("holding mug?", "release"),
        Rule::reachable("ask for help"),
        Rule::can_finish(),
    ];
    report(arm::WithEmergencyStop::SHAPE, &arm::WithEmergencyStop::model(), arm);

    let warehouse = [
        Rule::only_after("charge", "drive to the dock"),
        Rule::only_while("fetch", "each order"),
        Rule::never_together("drive to the dock", "fetch"),
        Rule::followed_by("drive to the counter", "hand over"),
        Rule::reachable("turn it down"),
        Rule::can_finish(),
    ];
    report(warehouse::Shift::SHAPE, &warehouse::Shift::model(), warehouse);

    let squad = [
        Rule::followed_by("claim", "release"),
        Rule::never_together("flinch", "covered/recoil"),
        Rule::only_while("covered/fire", "enemy?"),
    ];
    report(squad::Soldier::SHAPE, &squad::Soldier::model(), squad);

    // Of each kind, one rule that holds and one that breaks late, across lanes where it can.
    let mission = [
        Rule::only_after("c9/release", "c9/holding?"),
        Rule::only_after("report", "b5/holding?"),
        Rule::only_after("a9/release", "c9/holding?"),
        Rule::only_while("b7/load", "power"),
        Rule::only_while("b9/enter", "a9/door"),
        Rule::never_together("a2/drive", "a8/grasp"),
        Rule::never_together("a9/grasp", "c9/grasp"),
        Rule::followed_by("b8/load", "b8/stow"),
        Rule::followed_by("b9/holding?", "report"),
        Rule::reachable("report"),
        Rule::can_finish(),
    ];
    report(mission::Mission::SHAPE, &mission::Mission::model(), mission);
}

fn report(shape: &Shape, model: &Model, rules: impl IntoIterator<Item = Rule>) {
    let title = format!("{}, {} nodes", shape.name(), shape.node_count());
    println!(
        "\n{title:58}{:14}{:>10}{:>9}{:>11}{:>10}{:>11}",
        "verdict", "ms", "states", "states/s", "steps", "heap KiB"
    );
    for rule in rules {
        let mut verdict = None;
        let heap = allocation_counter::measure(|| verdict = Some(model.check(rule.clone())));
        let verdict = verdict.expect("the closure has run");
        let outcome = match &verdict {
            Verdict::Holds { .. } => "holds".to_owned(),
            Verdict::Broken { trace, .. } => format!("broken at {}", trace.ticks().len()),
            Verdict::Vacuous { .. } => "vacuous".to_owned(),
            _ => "unknown".to_owned(),
        };
        let (effort, rule) = (verdict.effort(), rule.to_string());
        let seconds = effort.time.as_secs_f64();
        println!(
            "{rule:58}{outcome:14}{:10.1}{:9}{:11.0}{:10}{:11}",
            seconds * 1e3,
            effort.states,
            effort.states as f64 / seconds,
            effort.steps,
            heap.bytes_max / 1024,
        );
    }
}

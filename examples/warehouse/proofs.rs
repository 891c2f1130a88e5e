//! What the robot never does, whatever its orders, its battery and its actions say.

use pleach::observe::Event;
use pleach::tree;
use pleach::verify::{Assumption, Rule, Verdict};

use crate::actions::{Charge, Fold, Pick};
use crate::planner::Item;
use crate::robot::Board;
use crate::trees::{Fetch, Shift};

tree! {
    /// One fetch, which a low battery can interrupt.
    #[derive(Model)]
    tree Errand(robot: &mut Board, item: Item) {
        Priority {
            robot.needs_charge() => "charge": run Charge,
            _ => use Fetch(item),
        }
    }
}

#[test]
fn the_arm_is_folded_after_each_pick_and_never_moves_on_the_road() {
    let model = Errand::model();
    model.assert(Rule::followed_by("pick", "fold the arm"));
    for elsewhere in ["charge", "drive to the shelf"] {
        model.assert(Rule::never_together(elsewhere, "pick"));
        model.assert(Rule::never_together(elsewhere, "fold the arm"));
    }
    for drive in ["drive to the dock", "drive to the counter"] {
        Shift::model().assert(Rule::never_together(drive, "fetch"));
    }
}

#[test]
fn each_step_is_taken_at_its_place_and_the_shift_can_end() {
    Fetch::model().assert(Rule::only_after("pick", "drive to the shelf"));
    // `Deliver` goes on where it was, so it must not be stopped between its two steps.
    Shift::model()
        .assume(Assumption::never_holds("drive to the counter"))
        .assume(Assumption::instant("hand over"))
        .assert(Rule::only_after("charge", "drive to the dock"))
        .assert(Rule::only_after("hand over", "drive to the counter"))
        .assert(Rule::reachable("turn it down"))
        .assert(Rule::can_finish());
}

tree! {
    /// Folds the arm as the next step, and not in a `Finally`.
    #[derive(Model)]
    tree Hasty(robot: &mut Board, item: Item) {
        Priority {
            robot.needs_charge() => "charge": run Charge,
            _ => Sequence {
                "pick": run Pick::new(item),
                "fold the arm": run Fold,
            },
        }
    }
}

#[test]
fn without_its_finally_a_low_battery_leaves_the_arm_out() {
    let verdict = Hasty::model().check(Rule::followed_by("pick", "fold the arm"));
    let Verdict::Broken { sentence, trace, .. } = verdict else { panic!("{verdict}") };

    assert_eq!(
        sentence.split(". ").next(),
        Some(
            "tick 2: the root finished, and `fold the arm` has not been entered since `pick` succeeded"
        )
    );
    // The pick holds, and ends while the robot is waiting to leave for the dock.
    assert!(trace.ticks()[1].events().contains(&(trace.find("charge").unwrap(), Event::Entered)));
}

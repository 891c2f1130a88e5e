//! What the arm never does, whatever its actions and sensors say.

use pleach::verify::{Rule, Verdict};
use pleach::{Status, tree};

use crate::actions::{Gripper, LowerAndClose, MoveTo};
use crate::robot::{BIN, Robot};
use crate::trees::{PickAndPlace, WithEmergencyStop, WithRecovery};

#[test]
fn the_mug_is_released_only_over_the_bin_and_after_a_grasp_that_held() {
    for model in [PickAndPlace::model(), WithRecovery::model(), WithEmergencyStop::model()] {
        model
            .assert(Rule::only_after("release", "holding mug?"))
            .assert(Rule::only_after("release", "move to bin"))
            .assert(Rule::only_after("lower and close", "mug located"))
            .assert(Rule::never_together("move to bin", "release"))
            .assert(Rule::reachable("ask for help"))
            .assert(Rule::can_finish());
    }
    PickAndPlace::model().assert(Rule::followed_by("holding mug?", "move to bin"));
}

#[test]
fn nothing_moves_while_the_button_is_down() {
    WithEmergencyStop::model().assert(Rule::only_while("task", "button released?"));
}

#[test]
fn the_third_slip_calls_for_help() {
    let mut run = PickAndPlace::model().rehearse();
    run.script("holding mug?", [false]);
    assert_eq!([run.tick(), run.tick()], [Status::Running; 2]);
    assert_eq!(run.tick(), Status::Success);
    assert!(run.was_started("ask for help") && !run.was_started("move to bin"));
}

tree! {
    /// As `WithRecovery`, but its author has forgotten that a recovery is no grasp.
    #[derive(Model)]
    tree Forgetful(robot: &mut Robot) {
        Sequence {
            Retry(3) {
                Fallback {
                    Sequence {
                        "lower and close": run LowerAndClose::new(0.05),
                        "holding mug?": if robot.hand.holds_mug,
                    },
                    "recover": run Gripper::open() with robot.hand,
                }
            },
            "move to bin": run MoveTo::new(BIN) with robot.arm,
            "release": run Gripper::open() with robot.hand,
        }
    }
}

#[test]
fn a_recovery_that_counts_as_a_success_carries_an_empty_hand_to_the_bin() {
    let verdict = Forgetful::model().check(Rule::only_after("release", "holding mug?"));
    let Verdict::Broken { sentence, trace, .. } = verdict else { panic!("{verdict}") };

    assert_eq!(sentence, "tick 1: `release` was entered, and `holding mug?` has never succeeded");
    let status = |label| trace.ticks()[0].status(trace.find(label).unwrap());
    assert_eq!(status("lower and close"), Some(Status::Failure));
    assert_eq!(status("recover"), Some(Status::Success));
}

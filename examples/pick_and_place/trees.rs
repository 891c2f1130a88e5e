//! What the robot decides.

use pleach::tree;

use crate::actions::{DetectMug, Gripper, LowerAndClose, MoveTo, Nudge};
use crate::robot::{BIN, Robot};

tree! {
    /// Picks up the mug, or asks for help.
    #[derive(Clone, Debug)]
    #[cfg_attr(feature = "verify", derive(Model))]
    pub tree PickAndPlace(robot: &mut Robot) {
        "task": Fallback {
            "pick and place": Sequence {
                "mug located": Fallback {
                    "mug pose known?": if robot.mug_pose.is_some(),
                    "detect mug": run DetectMug::new(),
                },
                Retry(3) { use Grasp(0.05) },
                "move to bin": run MoveTo::new(BIN) with robot.arm,
                "release": run Gripper::open() with robot.hand,
            },
            "ask for help": do robot.ask_for_help(),
        }
    }

    /// One try at the mug, from `clearance` metres above it.
    #[derive(Clone, Debug)]
    #[cfg_attr(feature = "verify", derive(Model))]
    tree Grasp(robot: &mut Robot, clearance: f32) {
        "grasp": Sequence {
            "open gripper": run Gripper::open() with robot.hand,
            "move above mug": run MoveTo::new(robot.above_mug(clearance)) with robot.arm,
            "lower and close": run LowerAndClose::new(clearance),
            "holding mug?": if robot.hand.holds_mug,
        }
    }

    /// As [`PickAndPlace`], but changes something before it tries again.
    #[cfg_attr(feature = "verify", derive(Model))]
    pub tree WithRecovery(robot: &mut Robot) {
        "task": Fallback {
            "pick and place": Sequence {
                "mug located": Fallback {
                    "mug pose known?": if robot.mug_pose.is_some(),
                    "detect mug": run DetectMug::new(),
                },
                Retry(3) {
                    "grasp or recover": Fallback {
                        use Grasp(0.05),
                        "recover": Sequence {
                            "nudge mug": run Nudge::new(),
                            "detect mug again": run DetectMug::new(),
                            // The mug is still on the table, so the attempt has failed.
                            "try again": Failure,
                        },
                    }
                },
                "move to bin": run MoveTo::new(BIN) with robot.arm,
                "release": run Gripper::open() with robot.hand,
            },
            "ask for help": do robot.ask_for_help(),
        }
    }

    /// [`PickAndPlace`], for as long as nobody presses the button.
    #[cfg_attr(feature = "verify", derive(Model))]
    pub tree WithEmergencyStop(robot: &mut Robot) {
        "safely": ReactiveSequence {
            "button released?": if !robot.emergency_stop,
            use PickAndPlace,
        }
    }
}

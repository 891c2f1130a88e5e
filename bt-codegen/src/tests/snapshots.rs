//! Formatted expansions. After a change to the generated code, review them with `cargo insta review`.

use super::{Language, expand};

fn formatted(source: &str, language: Language) -> String {
    prettyplease::unparse(&syn::parse2(expand(source, language)).unwrap())
}

#[test]
fn pick_and_place() {
    let source = r#"
        pub tree PickAndPlace(robot: &mut Robot) {
            "task": Fallback {
                "pick and place": Sequence {
                    "mug located": Fallback {
                        "mug pose known?": if robot.mug_pose.is_some(),
                        "detect mug": run DetectMug::new(),
                    },
                    Retry(3) { use Grasp(0.05) },
                    "move to bin": run MoveTo::new(BIN) with robot.arm,
                },
                "ask for help": do robot.ask_for_help(),
            }
        }"#;
    insta::assert_snapshot!(formatted(source, Language::Tree));
}

#[test]
fn sentry() {
    let source = r#"
        tree Sentry(board: &mut Board) {
            "scan": Service(board.scan(), every = 500ms) {
                "duty": Fallback {
                    "enemy": Guard(board.target.is_some(), abort = both) {
                        "rest": Cooldown(2s) { "attack": run Attack }
                    },
                    "patrol": ReactiveSequence { if board.is_day, do board.patrol() },
                }
            }
        }"#;
    insta::assert_snapshot!(formatted(source, Language::Tree));
}

#[test]
fn survivor() {
    let source = r#"tree Survivor(npc: &mut Npc) { Default = "IsThirsty & [Drink] | Idle"; Idle = [Rest]; }"#;
    insta::assert_snapshot!(formatted(source, Language::Logic));
}

#[test]
fn courier() {
    let source = r#"
        #[derive(Clone, Debug, PartialEq)]
        tree Courier(robot: &mut Robot, limit: Duration) {
            "trip": Parallel {
                "deadline": Timeout(limit) {
                    "by load": Match(robot.load) {
                        Load::Parcel(address) => "deliver": run Deliver::to(address),
                        _ => "rest": do robot.rest(),
                    }
                },
                "lights": @Alternate::new() { "left": run Blink(LEFT), "right": run Blink(RIGHT) },
            }
        }"#;
    insta::assert_snapshot!(formatted(source, Language::Tree));
}

//! How trees are laid out.

use super::{LENIENT, assert_same, steady};
use crate::file::{Judge, compiles};
use crate::source::Source;

/// Checks that `expected` is the layout of its tokens, however they are spaced.
#[track_caller]
fn is_layout(expected: &str, judge: Judge) {
    let source = Source::new(expected).unwrap();
    let spaced = |space: &str| -> String {
        let gap = |at| match source.gap(at) {
            gap if gap.is_empty() || gap.contains('/') || gap.contains("\n\n") || at == 0 => gap,
            _ => space,
        };
        let text = source.all().flat_map(|at| [gap(at), source.token(at)]);
        text.chain(["\n"]).collect()
    };
    assert_same(&steady(&spaced(" "), judge), expected);
    assert_same(&steady(&spaced("\n  "), judge), expected);
}

#[test]
fn nodes_share_a_line_only_when_they_are_short() {
    let expected = r#"tree! {
    /// A patrol.
    #[derive(Clone)]
    #[derive(Serialize, Model)]
    pub(crate) tree Patrol<'r, M>(robot: &mut M, route: &'r [u32])
    where
        M: Motor,
    {
        Fallback {
            Retry(3) { Timeout(1.5s) { "try": run Drive::to(route[0]) with robot.wheels } },
            Sequence { if robot.is_near(), Wait(250ms) },
            Sequence {
                "is it near enough?": if robot.is_near(),
                "rest for a while": Wait(2 * 250ms),
            },
            Random {
                3 => use Rest<'r, M>(route),
                1 => @nav::RoundRobin { Yield, Failure },
            },
            Match(robot.order()) {
                Some(Order { id: (id: u32), .. }) if id > 3 => do robot.take::<u8, u8>(|a, b| a),
                Some(ref all: Map<u8, u8>) | Other(ref all: Map<u8, u8>) => Success,
                1..=5 | None => For((a: u8, b: u8) in robot.pairs()) { Yield },
            },
        }
    }

    tree WithManyParameters(
        robot: &mut Robot,
        first_place: Place,
        second_place: Place,
        third_place: Place,
    ) {
        Success
    }
}
"#;
    is_layout(expected, compiles);
}

#[test]
fn long_lines_break_as_rust_does() {
    let expected = r#"tree! {
    tree Long(robot: &mut Robot) {
        Sequence {
            "count": do robot
                .shelves
                .iter()
                .filter(|shelf| shelf.is_within_reach())
                .for_each(|shelf| shelf.count()),
            do {
                robot.stop();
                robot.say("stopped");
            },
            let Some(ref route: Vec<Waypoint>) =
                run Planner::between(robot.position, robot.goal, robot.obstacles),
            "follow the route": run Follow::new(route.clone(), robot.top_speed, robot.tolerance)
                with robot.wheels,
            "a label that is so long that it leaves no room at all for the node that it names":
                if robot.has_arrived,
            Guard(
                robot.battery.charge > LOWEST_CHARGE && robot.is_allowed_to_move(),
                abort = self,
                wake = Wake::ON_CHANGE,
            ) {
                Running
            },
            While(
                let Some(ref order: Order) = robot.orders.take_the_most_urgent(robot.position),
                abort = none,
            ) {
                Yield
            },
        }
    }
}
"#;
    is_layout(expected, compiles);
}

#[test]
fn new_nodes_need_nothing_new() {
    let expected = r#"tree! {
    tree Guard(npc: &mut Npc, ref tuning: Arc<Tuning>) {
        Fallback {
            On(let Some(noise: Noise) = npc.noises.pop(), wake = Wake::ON_CHANGE) { use Look },
            Uninterruptible { run Reload },
            Utility(on_failure = next) {
                npc.fear() => Child(0, target),
                0.1 => Unheard(of = 1) { Yield },
            },
            use Brain { |target: Id| use Shoot(target) },
            use Brain {
                |target: Id, seen: Map<Id, Place>| Sequence {
                    "take aim at it": use Aim(target, seen),
                    "shoot": use Shoot(target),
                },
                |target: Id| "flee": use Flee(target),
            },
        }
    }
}
"#;
    is_layout(expected, LENIENT);
}

#[test]
fn rules_have_a_line_each() {
    let expected = r#"logic! {
    tree Survivor(npc: &mut Npc) {
        Default = !IsHurt & (HasWater || HasFood) & [Rest] | Table | Long;
        // As it was  written.
        Quoted = "A&[B]";

        Keyword = !(in || A) & [move];
        Table = {"Or"; "Quoted"; "[Lurk]"};
        Long = IsThirstyBeyondAllMeasure & HasWaterInItsFlask & [DrinkAllOfTheWater]
            | IsHungry & HasFood & [Eat]
    }
}
"#;
    is_layout(expected, compiles);
}

#[test]
fn comments_and_blank_lines_stay() {
    let written = r#"tree! { // On the macro.
// Above the tree.
tree A(cx: &mut Cx /* in the header */) {

// Above the root.
Sequence { // On the brace.
  Yield /* Before the comma. */ , // After it.



  /* A block,
     of two lines. */
  /* In front. */ Yield,
  "label": // After the label.
  do cx.call(1, // In Rust.
  2),
  Once { Yield
  // At the end.
  }

}
}
}"#;
    let expected = r#"tree! { // On the macro.
    // Above the tree.
    tree A(cx: &mut Cx /* in the header */) {
        // Above the root.
        Sequence { // On the brace.
            Yield, /* Before the comma. */ // After it.

            /* A block,
               of two lines. */
            /* In front. */ Yield,
            "label": // After the label.
                do cx.call(
                    1, // In Rust.
                    2,
                ),
            Once {
                Yield
                // At the end.
            },
        }
    }
}"#;
    assert_same(&steady(written, compiles), expected);
}

/// A saved tree knows its leaves by their tokens.
#[test]
fn braces_that_rustfmt_would_add_or_remove_are_as_written() {
    let expected = r#"tree! {
    tree A(cx: &mut Cx) {
        Sequence {
            do cx.each(|item| { item.count + ((1)) }),
            do cx.each(|item| {
                match item {
                    | Item::Mug => { cx.wash() },
                    _ => return,
                }
            }),
            if cx.items.iter().any(|item|
                item.is_within_reach_of(cx.left_arm) && item.is_lighter_than(cx.greatest_load)
            ),
        }
    }
}
"#;
    is_layout(expected, compiles);
}

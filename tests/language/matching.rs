use pleach::{Status, tree};

use crate::support::{Job, Log, ticks};

enum Order {
    Work { name: &'static str, ticks: u32 },
    Count(u8),
    Shout(String),
    Rest,
}

#[derive(Default)]
struct Unit {
    order: Option<Order>,
    log: Log,
}

/// Owns its text, which is not `Copy`.
struct Shout(String);

impl pleach::Action<Log> for Shout {
    fn tick(&mut self, log: &mut Log) -> Status {
        log.say(&self.0);
        Status::Success
    }
}

tree! {
    tree Obey(unit: &mut Unit, limit: u8) {
        Match(unit.order.take()) {
            Some(Order::Work { name, ticks }) => "work": run Job(name, ticks) with unit.log,
            Some(Order::Count(n @ 1..)) if n <= limit && !unit.log.flag => use Count(n) with unit.log,
            Some(Order::Shout(text)) => run Shout(text) with unit.log,
            Some(Order::Count(_) | Order::Rest) => Sequence { do unit.log.say("rest"), Success },
            None => Failure,
        }
    }

    tree Count(log: &mut Log, to: u8) { Repeat(u32::from(to)) { do log.say(to) } }
}

fn obey(order: Order, count: usize) -> (String, String) {
    let mut unit = Unit { order: Some(order), ..Unit::default() };
    (ticks(&mut Obey::new(3), &mut unit, count), unit.log.take())
}

#[test]
fn bindings_build_an_action_and_the_choice_stands_until_it_finishes() {
    let order = Order::Work { name: "dig", ticks: 3 };
    assert_eq!(obey(order, 4), ("RRSF".into(), "start dig, Success dig".into()));
}

#[test]
fn bindings_become_a_subtrees_arguments() {
    assert_eq!(obey(Order::Count(2), 2), ("RS".into(), "2, 2".into()));
}

#[test]
fn a_binding_moves_into_its_action() {
    assert_eq!(obey(Order::Shout("halt!".into()), 1), ("S".into(), "halt!".into()));
}

#[test]
fn a_false_guard_or_pattern_falls_through_to_a_later_arm() {
    for order in [Order::Count(0), Order::Count(4), Order::Rest] {
        assert_eq!(obey(order, 1), ("S".into(), "rest".into()));
    }
}

#[test]
fn the_expression_can_borrow_from_the_context() {
    tree! {
        tree Parse(io: &mut (String, Log)) {
            Match(io.0.split_once(' ')) {
                Some(("shout", text)) => run Shout(text.to_uppercase()) with io.1,
                _ => do io.0.clear(),
            }
        }
    }
    let mut io = ("shout hey".to_owned(), Log::default());
    Parse::new().tick(&mut io);
    assert_eq!(io.1.take(), "HEY");
}

#[test]
fn a_field_that_is_not_copy_is_matched_by_reference() {
    tree! {
        tree Peek(unit: &mut Unit) {
            Match(&unit.order) {
                Some(Order::Shout(text)) => run Shout(text.clone()) with unit.log,
                _ => Failure,
            }
        }
    }
    let mut unit = Unit { order: Some(Order::Shout("again".into())), ..Unit::default() };
    assert_eq!(ticks(&mut Peek::new(), &mut unit, 2), "SS");
    assert_eq!(unit.log.take(), "again, again");
}

#[test]
fn a_binding_shadows_a_parameter_and_a_constant_is_not_a_binding() {
    const SPECIAL: u8 = 7;
    tree! {
        tree Shadow(log: &mut Log, to: u8) {
            Match(to - 1) {
                SPECIAL => Sequence { do log.say(SPECIAL), do log.say(to) },
                to => use Count(to),
            }
        }
    }
    let mut log = Log::default();
    Shadow::new(2).tick(&mut log);
    Shadow::new(8).tick(&mut log);
    assert_eq!(log.take(), "1, 7, 8");
}

#[test]
fn a_typed_binding_hides_a_parameter_wherever_rust_would() {
    tree! {
        tree Hide(log: &mut Log, goal: u8) {
            Sequence {
                Match(goal + 1) {
                    goal: u8 => Sequence {
                        do { let copy = goal; log.say(copy) },
                        do log.say(format!("{goal}")),
                        if [2].iter().any(|it| *it >= goal && goal > 1),
                        Match(2) { it if it == goal => Success, _ => Failure },
                    },
                },
                do log.say(goal),
            }
        }
    }
    let mut log = Log::default();
    assert_eq!(Hide::new(1).tick(&mut log), Status::Success);
    assert_eq!(log.take(), "2, 2, 1");
}

#[test]
fn a_typed_binding_hides_the_context() {
    tree! {
        tree Hide(count: &mut u32) {
            Sequence {
                Match(*count) { ref mut count: u32 => Sequence { do *count += 1, if *count == 2 } },
                if *count == 1,
            }
        }
    }
    assert_eq!(Hide::new().tick(&mut 1), Status::Success);
}

#[test]
fn a_name_that_an_expression_binds_for_itself_is_not_the_arms() {
    tree! {
        tree Own(log: &mut Log) {
            Match(1) {
                n if n > 0 => Sequence { do { let n = 5; log.say(n) }, if [7].iter().any(|n| *n > 6) },
                _ => Failure,
            }
        }
    }
    let mut log = Log::default();
    assert_eq!(Own::new().tick(&mut log), Status::Success);
    assert_eq!(log.take(), "5");
}

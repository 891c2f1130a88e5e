use std::time::Duration;

use pleach::Status::{Failure, Running, Success};
use pleach::observe::{Event, Recorder};
use pleach::verify::{Assumption, Rule};
use pleach::{Action, Blackboard, Status, tree};

use crate::robot::{Mystery, Robot, Work};

tree! {
    #[derive(Model)]
    tree Mission(r: &mut Robot) {
        "safe": Guard(r.ok) {
            Sequence {
                Retry(20) { "grasp": run Work },
                "limit": Timeout(2s) { "carry": run Work },
                "pause": Wait(r.time),
                "log": do r.count += 1,
            }
        }
    }

    #[derive(Model)]
    tree Defaults(r: &mut Robot) {
        Sequence {
            let Some(goal: u32) = r.goal,
            "weigh": let _grams: u32 = run Work,
            Match(goal) { 0 => "zero": Success, _ => "more": Success },
            "mood": Priority { r.ok => "flee": run Work, r.count > 0 => "eat": run Work },
            Utility { 0.1 => "low": Success, 0.9 => "high": Success },
            Random { "heads": Success, "tails": Success },
            "again": Repeat(r.count) { "round": Success },
            "own": @Mystery { "first": run Work, "second": run Work },
            "items": For(_item: u32 in 0..goal) { "item": Success },
        }
    }
}

#[test]
fn a_script_is_read_once_a_tick_and_its_last_answer_repeats() {
    let mut run = Mission::model().rehearse();
    run.script("grasp", [Running, Failure, Success]).script("carry", [Running]);

    assert_eq!(
        (run.tick(), run.started(), run.is_running("grasp")),
        (Running, vec!["grasp"], true)
    );
    assert_eq!((run.tick(), run.started(), run.status("grasp")), (Running, vec![], Some(Failure)));
    assert_eq!((run.tick(), run.ran()), (Running, vec!["grasp", "carry"]));
    assert_eq!((run.tick(), run.ran(), run.is_running("grasp")), (Running, vec!["carry"], false));
}

#[test]
fn a_written_count_is_exact_however_large() {
    let mut run = Mission::model().rehearse();
    run.script("grasp", [Failure]);
    assert_eq!((1..).find(|_| run.tick() != Running), Some(20));
}

#[test]
fn only_the_test_moves_the_clock() {
    let mut run = Mission::model().rehearse();
    run.script("carry", [Running]).tick();
    assert_eq!(run.advance(Duration::from_millis(1999)).tick(), Running);
    assert_eq!(
        (run.advance(Duration::from_millis(1)).tick(), run.halted()),
        (Failure, vec!["carry"])
    );

    run.script("carry", [Success]).duration("pause", Duration::from_secs(5)).tick();
    assert_eq!(run.advance(Duration::from_secs(4)).tick(), Running);
    assert_eq!((run.advance(Duration::from_secs(1)).tick(), run.started()), (Success, vec!["log"]));
    assert_eq!(run.trace().ticks()[5].time(), Some(Duration::from_secs(7)));
}

#[test]
fn a_holder_is_waited_for_unless_the_stop_is_hard() {
    let mut run = Mission::model().rehearse();
    run.script("safe", [true, false]).script("carry", [Running]).hold("carry", true).tick();
    assert_eq!((run.tick(), run.is_running("carry"), run.halted()), (Running, true, vec![]));
    assert_eq!((run.hold("carry", false).tick(), run.halted()), (Failure, vec!["carry"]));

    run.script("safe", [true]).hold("carry", true).tick();
    assert_eq!(run.wind_down(), Running);
    run.halt();
    assert!(run.was_halted("carry") && run.was_halted("safe") && !run.is_running("carry"));
}

#[test]
fn without_a_script_all_goes_the_first_way() {
    let mut run = Defaults::model().rehearse();
    assert_eq!(run.tick(), Running);
    let started = ["weigh", "zero", "flee", "low", "heads", "round", "first", "second", "item"];
    assert_eq!(run.started()[1..], started);
    assert_eq!((run.tick(), run.started()), (Success, vec![]));
}

#[test]
fn arms_counts_and_own_nodes_are_scripted_too() {
    let mut run = Defaults::model().rehearse();
    run.choose("more").choose("eat").choose("high").choose("tails");
    run.rounds("again", 2).script("own", [Success]).rounds("items", 0);
    assert_eq!(
        (run.tick(), &run.started()[2..]),
        (Running, &["more", "eat", "high", "tails", "round"][..])
    );
    assert_eq!((run.tick(), run.started()), (Success, vec!["round"]));

    run.script("eat", [Running]).script("flee", [Running]).tick();
    run.choose("flee").tick();
    assert_eq!((run.halted(), run.started()), (vec!["eat"], vec!["flee"]));
    assert_eq!((run.choose_none("mood").tick(), run.halted()), (Failure, vec!["flee"]));
}

struct Ticks(u32);

impl<C> Action<C> for Ticks {
    fn tick(&mut self, _: &mut C) -> Status {
        self.0 -= 1;
        if self.0 == 0 { Success } else { Running }
    }
}

tree! {
    #[derive(Model)]
    tree Real(_board: &mut Blackboard<()>) {
        Sequence {
            Race {
                Sequence { "short": run Ticks(2), Yield },
                Finally { Repeat(2) { "long": run Ticks(9) }, "tidy": run Ticks(1) },
            },
            Timeout(0s) { Running },
        }
    }
}

#[test]
fn the_trace_is_that_of_the_real_tree() {
    let (mut tree, mut recorder) = (Real::new(), Recorder::new());
    while tree.tick_observed(&mut Blackboard::new(()), &mut recorder) == Running {}

    let mut run = Real::model().rehearse();
    run.script("short", [Running, Success]).script("long", [Running]);
    while run.tick() == Running {}
    let trace = run.trace();
    assert!(
        trace.ticks()[2].events().iter().any(|it| matches!(it.1, Event::Halted { by: Some(_) }))
    );
    assert_eq!(trace, recorder.trace());
}

const TRIES: u32 = 2;

tree! {
    #[derive(Model)]
    tree Twice(_r: &mut Robot) { Sequence { Child, Child } }

    #[derive(Model)]
    tree Settled(_r: &mut Robot) {
        Sequence {
            use Twice { "knock": run Work },
            Wait(Duration::from_secs(TRIES as u64)),
            Retry(TRIES + 1) { "ring": Failure },
        }
    }
}

#[test]
fn a_leaf_is_listed_for_each_entry_and_constants_have_their_values() {
    let mut run = Settled::model().rehearse();
    run.tick();
    assert_eq!((&run.started()[..2], &run.ran()[..2]), (&["knock"; 2][..], &["knock"; 2][..]));
    run.advance(Duration::from_secs(1)).tick();
    assert!(!run.was_started("ring"));
    run.advance(Duration::from_secs(1));
    assert_eq!([(); 3].map(|()| run.tick()), [Running, Running, Failure]);
    Settled::model().assert(Rule::at_most(3, "ring"));
}

#[test]
fn an_assumption_says_what_an_own_node_does_after_a_failure() {
    let mut run = Defaults::model().assume(Assumption::like_fallback("own")).rehearse();
    run.script("first", [Failure]).tick();
    assert!(run.was_started("item"));
}

#[test]
#[should_panic(expected = "a child of \"own\" has failed, and the model does not know")]
fn a_rehearsal_does_not_guess_that() {
    Defaults::model().rehearse().script("first", [Failure]).tick();
}

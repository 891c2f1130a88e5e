use pleach::observe::{Event, Step};
use pleach::verify::Rule;
use pleach::{Status, tree};

use crate::robot::{Robot, Work, broken, sentence};

tree! {
    #[derive(Model)]
    tree Careful(r: &mut Robot) {
        Sequence {
            Retry(3) { Sequence { "grasp": run Work, "holding?": if r.ok } },
            "release": run Work,
        }
    }

    /// Goes on after the third slip.
    #[derive(Model)]
    tree Careless(r: &mut Robot) {
        Sequence {
            ForceSuccess { Retry(3) { Sequence { "grasp": run Work, "holding?": if r.ok } } },
            "release": run Work,
        }
    }

    #[derive(Model)]
    tree Calibrated(_r: &mut Robot) {
        Sequence { Once { "calibrate": run Work }, "measure": run Work }
    }

    #[derive(Model)]
    tree Watched(r: &mut Robot) {
        Parallel {
            "guard": Guard(r.ok) { "drive": run Work },
            ReactiveSequence { "clear?": if r.ok, "lift": run Work },
            Sequence { "was clear?": if r.ok, "turn": run Work },
            "once": Guard(r.ok, abort = none) { "beep": run Work },
        }
    }

    #[derive(Model)]
    tree Switching(r: &mut Robot) {
        Sequence {
            Priority { r.ok => "flee": run Work, _ => "eat": run Work },
            Race { "walk": run Work, "talk": run Work },
        }
    }

    #[derive(Model)]
    tree Tidy(r: &mut Robot) {
        Sequence {
            Guard(r.ok) {
                Finally { Sequence { "unfold": run Work, "pick": run Work }, "fold": run Work }
            },
            "open": run Work,
            "pass": run Work,
            "close": run Work,
        }
    }

    #[derive(Model)]
    tree Stubborn(r: &mut Robot) {
        Fallback {
            Sequence { "ready?": if r.ok, Repeat(2) { "try": run Work }, Forever { "spin": run Work } },
            Sequence { Invert { ForceSuccess { "probe": run Work } } },
        }
    }

    #[derive(Model)]
    tree Outrun(_r: &mut Robot) {
        Race { Yield, Sequence { Yield, "soon": Yield, Yield, "late": run Work } }
    }

    #[derive(Model)]
    tree Interrupted(_r: &mut Robot) {
        Resumable { Sequence { "unlock": run Work, "walk": run Work, "enter": run Work } }
    }

    #[derive(Model)]
    tree Cleans(_r: &mut Robot) {
        Finally { Sequence { Yield, "done": Success }, "sweep": run Work }
    }
}

#[test]
fn only_after_holds_where_every_way_leads_through_the_check() {
    let model = Careful::model();
    model
        .assert(Rule::only_after("release", "holding?"))
        .assert(Rule::only_after("holding?", "grasp"));
    assert!(!model.check(Rule::only_after("grasp", "holding?")).holds());
}

#[test]
fn a_broken_rule_gives_a_shortest_run_and_says_what_happened() {
    let (sentence, trace) = broken(&Careless::model(), Rule::only_after("release", "holding?"));
    assert_eq!(sentence, "tick 3: `release` was entered, and `holding?` has never succeeded");
    let (grasp, release) = (trace.find("grasp").unwrap(), trace.find("release").unwrap());
    assert_eq!(trace.ticks().len(), 3);
    assert!(trace.ticks().iter().all(|tick| tick.events().contains(&(grasp, Event::Entered))));
    assert!(trace.ticks()[2].events().contains(&(release, Event::Entered)));
    assert!(trace.html().to_string().contains("holding?"));
}

#[test]
#[should_panic(
    expected = "in `Careless`, the rule \"`release` only after `holding?`\" is broken: \
                           tick 3: `release` was entered, and `holding?` has never succeeded\n\n"
)]
fn the_assertion_prints_the_sentence() {
    Careless::model().assert(Rule::only_after("release", "holding?"));
}

#[test]
fn a_verdict_prints_its_run() {
    let rule = Rule::only_after("release", "holding?");
    let (_, trace) = broken(&Careless::model(), rule.clone());
    assert!(Careless::model().check(rule).to_string().ends_with(&trace.timeline().to_string()));
}

#[test]
fn a_trace_begins_with_the_earlier_runs_that_it_needs() {
    let (sentence, trace) = broken(&Calibrated::model(), Rule::only_after("measure", "calibrate"));
    assert_eq!(
        sentence,
        "tick 2: `measure` was entered, and `calibrate` has not succeeded in this run"
    );
    assert_eq!(trace.ticks()[0].status(trace.find("calibrate").unwrap()), Some(Status::Success));
}

#[test]
fn the_memory_that_a_halt_leaves_is_a_start_too() {
    let (_, trace) = broken(&Interrupted::model(), Rule::only_after("enter", "unlock"));
    let walk = trace.find("walk").unwrap();
    assert_eq!(trace.ticks().len(), 2);
    assert_eq!(
        trace.ticks()[0].events().iter().rfind(|it| it.0 == walk),
        Some(&(walk, Event::Halted { by: None }))
    );
    assert_eq!(trace.ticks()[1].step(), Step::Tick);
}

#[test]
fn a_halt_can_break_a_rule_by_itself() {
    assert_eq!(
        sentence(&Cleans::model(), Rule::only_after("sweep", "done")),
        "the halt after tick 1: `sweep` was entered, and `done` has never succeeded"
    );
}

#[test]
fn only_while_needs_a_check_in_every_tick_but_not_while_winding_down() {
    let model = Watched::model();
    model.assert(Rule::only_while("drive", "guard")).assert(Rule::only_while("lift", "clear?"));
    assert_eq!(
        sentence(&model, Rule::only_while("turn", "was clear?")),
        "tick 2: `turn` was ticked, and `was clear?` had not been true in this tick"
    );
    assert!(sentence(&model, Rule::only_while("beep", "once")).starts_with("tick 2"));
    // It is checked in the same tick, but afterwards.
    assert!(sentence(&model, Rule::only_while("drive", "clear?")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::only_while("ReactiveSequence", "clear?")).starts_with("tick 1"));
}

#[test]
fn never_together_knows_that_a_choice_waits_for_a_holder() {
    let model = Switching::model();
    model.assert(Rule::never_together("flee", "eat")).assert(Rule::never_together("eat", "walk"));
    assert_eq!(
        sentence(&model, Rule::never_together("walk", "talk")),
        "tick 1: one of `walk` and `talk` was entered while the other was running"
    );
}

#[test]
fn followed_by_holds_for_a_cleanup_and_not_for_a_later_step() {
    let model = Tidy::model();
    model.assert(Rule::followed_by("unfold", "fold")).assert(Rule::followed_by("open", "pass"));
    assert_eq!(
        sentence(&model, Rule::followed_by("open", "close")),
        "tick 1: the root finished, and `close` has not been entered since `open` succeeded"
    );
    // Before does not count.
    assert!(!model.check(Rule::followed_by("pick", "unfold")).holds());
}

#[test]
fn a_node_that_always_loses_its_race_is_unreachable() {
    let model = Outrun::model();
    let (sentence, trace) = broken(&model, Rule::reachable("late"));
    assert_eq!(
        (&*sentence, trace.ticks().len(), trace.name()),
        ("no run enters `late`", 0, "Outrun")
    );
    assert!(!model.check(Rule::reachable("soon")).holds());
    Stubborn::model().assert(Rule::reachable("spin")).assert(Rule::reachable("probe"));
}

#[test]
fn can_finish_finds_the_first_state_with_no_way_out() {
    Careful::model().assert(Rule::can_finish());
    Tidy::model().assert(Rule::can_finish());
    let (sentence, trace) = broken(&Stubborn::model(), Rule::can_finish());
    assert_eq!(sentence, "tick 2: from here on, no series of ticks gives the root a result");
    assert!(trace.ticks()[1].status(trace.find("spin").unwrap()).is_some());
}

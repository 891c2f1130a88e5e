//! A rule is broken wherever the tree does what its name forbids.

use pleach::verify::{Assumption, Rule, Verdict};
use pleach::{Status, tree};

use crate::robot::{Robot, Work, broken, sentence};

tree! {
    #[derive(Model)]
    tree Leaky(r: &mut Robot) {
        Forever { Sequence { "lock": Success, if r.ok, "unlock": Success } }
    }

    #[derive(Model)]
    tree Tight(r: &mut Robot) {
        Forever {
            Guard(r.ok) { Sequence { "lock": Success, Finally { "work": run Work, "unlock": Success } } }
        }
    }

    #[derive(Model)]
    tree Stranded(r: &mut Robot) {
        Sequence { "lock": Success, Fallback { if r.ok, Running }, "unlock": Success }
    }

    #[derive(Model)]
    tree Counting(r: &mut Robot) {
        Forever {
            Sequence {
                Repeat(r.count) { For(_item: u32 in 0..r.count) { "fill": Success } },
                Repeat(100) { "stir": Success },
                "serve": Success,
                While(r.ok) { "wait": Success },
                "wipe": Success,
            }
        }
    }

    /// The count ends, but begins again.
    #[derive(Model)]
    tree Recounting(r: &mut Robot) {
        Forever { Sequence { Repeat(100) { Sequence { Yield, "stir": Success } }, if r.ok, "serve": Success } }
    }

    #[derive(Model)]
    tree Outcounted(_r: &mut Robot) {
        Sequence { Race { Forever { "beep": Success }, Repeat(100) { Yield } }, "hush": Success }
    }

    #[derive(Model)]
    tree Plain(_r: &mut Robot) {
        Sequence { "lock": Success, ForceSuccess { "work": run Work }, "unlock": Success }
    }

    #[derive(Model)]
    tree Careful(r: &mut Robot, n: u32) {
        Finally {
            Finally {
                Finally { Sequence { "claim": run Work, run Work }, "by a statement": do r.count = n },
                "by a call": do r.count.checked_sub(n).map(|_| r.ok).ok_or("too few"),
            },
            "by steps": do if r.ok { Status::Success } else { Status::Running },
        }
    }

    #[derive(Model)]
    tree Reacting(r: &mut Robot) {
        ReactiveFallback { Sequence { if r.ok, "back": run Work }, "ahead": run Work }
    }

    #[derive(Model)]
    tree Lapsed(r: &mut Robot) {
        Sequence { "clear": While(r.ok) { "creep": run Work }, "drive": Success }
    }

    /// The guard has to be false for a tick before it can fire.
    #[derive(Model)]
    tree Armed(r: &mut Robot) {
        Race {
            Fallback {
                "armed": Guard(r.ok, abort = lower) { Sequence { "alarm": Success, Failure } },
                Running,
            },
            Yield,
        }
    }

    #[derive(Model)]
    tree Trying(r: &mut Robot) {
        Sequence { Retry(20) { "knock": if r.ok }, Retry(r.count) { "ring": if r.ok } }
    }
}

#[test]
fn followed_by_is_broken_by_a_round_that_can_repeat_for_ever() {
    assert_eq!(
        sentence(&Leaky::model(), Rule::followed_by("lock", "unlock")),
        "tick 2: this tick can repeat for ever, so that `lock` succeeds and `unlock` is never entered"
    );
    Tight::model().assert(Rule::followed_by("lock", "unlock"));
}

#[test]
fn followed_by_is_broken_by_a_state_with_no_way_on() {
    assert_eq!(
        sentence(&Stranded::model(), Rule::followed_by("lock", "unlock")),
        "tick 1: `lock` has succeeded, and from here on no series of ticks enters `unlock`"
    );
}

#[test]
fn a_count_ends_and_a_condition_need_not() {
    let model = Counting::model();
    model.assert(Rule::followed_by("fill", "serve")).assert(Rule::followed_by("stir", "serve"));
    assert!(sentence(&model, Rule::followed_by("wait", "wipe")).contains("for ever"));
    assert!(
        sentence(&Recounting::model(), Rule::followed_by("stir", "serve")).contains("for ever")
    );
    Outcounted::model().assert(Rule::followed_by("beep", "hush"));
}

#[test]
fn always_followed_by_also_judges_a_run_that_the_program_stops() {
    Plain::model().assert(Rule::followed_by("lock", "unlock"));
    assert_eq!(
        sentence(&Plain::model(), Rule::always_followed_by("lock", "unlock")),
        "the halt after tick 1: the root stopped, and `unlock` has not been entered since `lock` succeeded"
    );
    Tight::model().assert(Rule::always_followed_by("lock", "unlock"));
    assert!(!Leaky::model().check(Rule::always_followed_by("lock", "unlock")).holds());
}

#[test]
fn always_followed_by_is_broken_by_a_release_that_can_be_cut_short() {
    let (model, rule) = (Careful::model(), |release| Rule::always_followed_by("claim", release));
    model.assert(rule("by a statement"));
    assert!(sentence(&model, rule("by steps")).contains("halted before it had finished"));
    model.assert(rule("by a call")).assert(Rule::followed_by("claim", "by steps"));
}

#[test]
fn never_together_sees_the_moment_in_which_a_reactive_node_switches() {
    let (sentence, trace) = broken(&Reacting::model(), Rule::never_together("back", "ahead"));
    assert!(sentence.contains("`Priority`"), "{sentence}");
    assert_eq!(trace.ticks().len(), 2);
}

#[test]
fn a_while_that_has_only_finished_was_not_true() {
    Lapsed::model().assert(Rule::only_while("creep", "clear"));
    assert!(sentence(&Lapsed::model(), Rule::only_while("drive", "clear")).starts_with("tick 1"));
}

#[test]
fn a_guard_fires_only_after_it_was_false() {
    // It looks again when its child fails, and may see its condition false then.
    assert!(sentence(&Armed::model(), Rule::at_most(1, "alarm")).starts_with("tick 2"));
    Armed::model().assume(Assumption::always("armed", true)).assert(Rule::at_most(1, "alarm"));
}

#[test]
fn at_most_counts_the_entries_of_one_run() {
    let model = Trying::model();
    model.assert(Rule::at_most(20, "knock"));
    assert_eq!(
        sentence(&model, Rule::at_most(19, "knock")),
        "tick 20: `knock` was entered more than 19 times in this run"
    );
    assert!(sentence(&model, Rule::at_most(50, "ring")).starts_with("tick 51"));
    model.assume(Assumption::always("knock", false)).assert(Rule::at_most(0, "ring"));
}

#[test]
#[should_panic(
    expected = "the rule \"`ring` only after `knock`\" is vacuous: no run enters `ring`"
)]
fn a_rule_about_a_node_that_no_run_enters_fails() {
    let model = Trying::model().assume(Assumption::always("knock", false));
    assert!(matches!(model.check(Rule::followed_by("knock", "ring")), Verdict::Vacuous { .. }));
    model.assert(Rule::only_after("ring", "knock"));
}

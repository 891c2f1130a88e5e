use std::time::Duration;

use pleach::tree;
use pleach::verify::{Limit, Limits, Rule, Verdict};

use crate::robot::{Robot, Work};

tree! {
    #[derive(Model)]
    tree Lanes(r: &mut Robot) {
        Sequence { "ready?": if r.ok, Parallel { use Lane, use Lane, use Lane }, "end": run Work }
    }

    #[derive(Model)]
    tree Lane(_r: &mut Robot) {
        Sequence { use Steps, use Steps, use Steps, use Steps }
    }

    #[derive(Model)]
    tree Steps(_r: &mut Robot) {
        Sequence { use Step, use Step, use Step, use Step, use Step }
    }

    #[derive(Model)]
    tree Step(r: &mut Robot) {
        Fallback { if r.ok, Cooldown(1s) { Retry(2) { run Work } }, run Work }
    }

    /// A `Resumable` keeps the counts of the nodes inside it.
    #[derive(Model)]
    tree Row(r: &mut Robot) {
        Resumable {
            Sequence {
                Retry(2) { Fallback { if r.ok, do r.ok } }, Retry(2) { Fallback { if r.ok, do r.ok } },
                Retry(2) { Fallback { if r.ok, do r.ok } }, Retry(2) { Fallback { if r.ok, do r.ok } },
                Retry(2) { Fallback { if r.ok, do r.ok } }, Retry(2) { Fallback { if r.ok, do r.ok } },
                Retry(2) { Fallback { if r.ok, do r.ok } }, Retry(2) { Fallback { if r.ok, do r.ok } },
                Retry(2) { Fallback { if r.ok, do r.ok } }, Retry(2) { Fallback { if r.ok, do r.ok } },
                Retry(2) { Fallback { if r.ok, do r.ok } }, Retry(2) { Fallback { if r.ok, do r.ok } },
            }
        }
    }
}

#[test]
fn past_a_limit_the_verdict_is_unknown() {
    let limits = Limits::default();
    let cases = [
        (limits.states(10), Limit::States(10)),
        (limits.bytes(1000), Limit::Bytes(1000)),
        (limits.time(Duration::ZERO), Limit::Time(Duration::ZERO)),
    ];
    for (limits, expected) in cases {
        for rule in [Rule::only_after("end", "ready?"), Rule::reachable("end"), Rule::can_finish()]
        {
            let verdict = Lanes::model().within(limits).check(rule);
            assert!(
                matches!(verdict, Verdict::Unknown { limit, .. } if limit == expected),
                "{verdict}"
            );
            assert!(!verdict.holds());
        }
    }
}

#[test]
#[should_panic(expected = "is not decided within 10 states")]
fn the_assertion_fails_on_an_unknown() {
    Lanes::model().within(Limits::default().states(10)).assert(Rule::can_finish());
}

#[test]
fn lanes_and_memories_add_up_and_do_not_multiply() {
    // As they are, three lanes of twenty cooldowns have more than 2^60 states.
    let model = Lanes::model().within(Limits::default().states(10_000));
    model.assert(Rule::only_after("end", "ready?")).assert(Rule::can_finish());
}

#[test]
fn neither_do_the_ways_through_a_tick_nor_the_counts_of_finished_nodes() {
    let effort = Row::model().assert(Rule::can_finish()).check(Rule::can_finish()).effort();
    assert!(effort.states < 300 && effort.steps < 5_000, "{effort:?}");
}

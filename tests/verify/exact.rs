//! Ready-made nodes, and a user's that says so, run in a model as they really do.

use std::time::Duration;

use pleach::nodes::{Pipeline, Recovery, RoundRobin, ShuffledSequence, Throttle};
use pleach::verify::{Exact, Rule};
use pleach::{Children, Control, End, Status, tree};

use crate::robot::{Robot, Work, sentence};

/// Runs one child, and another the next time.
#[derive(Clone, PartialEq, Hash)]
struct Alternate {
    turn: usize,
}

impl Alternate {
    fn new(turn: usize) -> Self {
        Self { turn }
    }
}

impl<C> Control<C> for Alternate {
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.turn %= children.len();
        children.tick(self.turn, cx)
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.turn += 1;
    }
}

impl Exact for Alternate {}

/// Ticks its child only so often in each run.
#[derive(Clone, PartialEq, Hash)]
struct Budget(u32);

impl Budget {
    fn new(ticks: u32) -> Self {
        Self(ticks)
    }
}

impl<C> Control<C> for Budget {
    fn renew(&mut self, new: impl FnOnce() -> Self) {
        *self = new();
    }

    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        let Some(left) = self.0.checked_sub(1) else { return Status::Success };
        self.0 = left;
        children.tick(0, cx)
    }
}

impl Exact for Budget {}

tree! {
    #[derive(Model)]
    tree Mend(_r: &mut Robot) {
        "tries": @Recovery(3) { "task": run Work, @RoundRobin { "wiggle": run Work, "back up": run Work } }
    }

    #[derive(Model)]
    tree Persist(r: &mut Robot) {
        "tries": @Recovery(r.count) { "task": run Work, "fix": run Work }
    }

    #[derive(Model)]
    tree Thrifty(_r: &mut Robot) { Repeat(3) { @Budget(1) { "spend": Success } } }

    /// The last remedy needs eleven retries in one tick.
    #[derive(Model)]
    tree Resourceful(r: &mut Robot) {
        @Recovery(r.count) {
            Failure,
            @RoundRobin {
                Success, Success, Success, Success, Success, Success, Success, Success, Success, Success,
                "last": Success,
            },
        }
    }

    #[derive(Model)]
    tree Dogged(r: &mut Robot) {
        Sequence { ForceSuccess { @Recovery(r.count) { run Work, "fix": run Work } }, "report": Success }
    }

    #[derive(Model)]
    tree Follow(_r: &mut Robot) {
        @Pipeline { @Throttle(Duration::from_secs(2)) { "plan": run Work }, "drive": run Work }
    }

    #[derive(Model)]
    tree Chores(_r: &mut Robot) {
        Sequence { @ShuffledSequence { "a": run Work, "b": run Work, "c": run Work }, "rest": Success }
    }

    #[derive(Model)]
    tree Turns(r: &mut Robot) {
        Sequence {
            @Alternate(1) { "left": run Work, "right": run Work },
            @Alternate(r.count as usize) { "up": run Work, "down": run Work },
        }
    }
}

#[test]
fn a_rehearsal_recovers_only_after_a_failure() {
    let mut run = Mend::model().rehearse();
    assert_eq!((run.tick(), run.started()), (Status::Success, vec!["task"]));
    run.script("task", [false]);
    assert_eq!(run.tick(), Status::Failure);
    assert_eq!(run.started(), ["task", "wiggle", "task", "back up", "task"]);

    let mut run = Persist::model().rehearse();
    run.script("task", [false]).rounds("tries", 2).tick();
    assert_eq!(run.started(), ["task", "fix", "task", "fix", "task"]);
    run.rounds("tries", 1).hold("tries", true).tick();
    assert_eq!(run.started(), ["task", "fix", "task"]);
}

#[test]
fn a_check_knows_the_order_and_the_count_of_a_recovery() {
    let model = Mend::model();
    model.assert(Rule::never_together("task", "wiggle")).assert(Rule::at_most(1, "back up"));
    model.assert(Rule::at_most(3, "task")).assert(Rule::can_finish());
    assert!(sentence(&model, Rule::at_most(2, "task")).starts_with("tick 1"));

    let model = Persist::model();
    model.assert(Rule::never_together("task", "fix")).assert(Rule::followed_by("fix", "task"));
    assert!(!model.check(Rule::at_most(12, "task")).holds());
}

#[test]
fn a_throttle_keeps_time_in_a_rehearsal_and_may_be_due_in_a_check() {
    let mut run = Follow::model().rehearse();
    run.script("drive", [Status::Running]).tick();
    run.advance(Duration::from_secs(1)).tick();
    assert_eq!(run.ran(), ["drive"]);
    run.advance(Duration::from_secs(1)).tick();
    assert_eq!(run.ran(), ["plan", "drive"]);

    Follow::model().assert(Rule::only_after("drive", "plan")).assert(Rule::can_finish());
    assert!(
        sentence(&Follow::model(), Rule::never_together("plan", "drive")).starts_with("tick 2")
    );
}

#[test]
fn a_shuffle_may_take_any_order_and_takes_each_child_once() {
    let model = Chores::model();
    model.assert(Rule::only_after("rest", "b")).assert(Rule::at_most(1, "c"));
    for (later, earlier) in [("a", "b"), ("b", "c"), ("c", "a"), ("b", "a")] {
        assert!(!model.check(Rule::only_after(later, earlier)).holds());
    }
}

#[test]
fn an_own_node_is_exact_unless_its_arguments_are_computed() {
    let mut run = Turns::model().rehearse();
    run.tick();
    assert_eq!(run.started(), ["right", "up", "down"]);
    run.tick();
    assert_eq!(run.started()[0], "left");
    Turns::model().assert(Rule::never_together("left", "right"));
    assert!(!Turns::model().check(Rule::never_together("up", "down")).holds());
}

#[test]
fn an_own_node_is_renewed_for_each_run() {
    Thrifty::model().assert(Rule::at_most(3, "spend"));
    assert!(sentence(&Thrifty::model(), Rule::at_most(2, "spend")).starts_with("tick 3"));
}

#[test]
fn computed_retries_may_be_any_number_and_still_end() {
    assert!(sentence(&Resourceful::model(), Rule::at_most(0, "last")).starts_with("tick 1"));
    Dogged::model().assert(Rule::followed_by("fix", "report"));
}

#[test]
#[should_panic(expected = "\"tries\" has no computed count")]
fn a_count_that_is_written_out_cannot_be_set() {
    Mend::model().rehearse().rounds("tries", 0);
}

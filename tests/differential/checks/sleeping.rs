use std::mem;
use std::time::Duration;

use pleach::{Status, Wake};

use super::{assert_enough, for_all, require, same};
use crate::stage::{Call, Ledger, Outcome, Player, Step, TIME_GRAIN};

#[test]
fn a_driver_that_sleeps_sees_what_one_that_polls_sees() {
    let mut rounds_slept = 0;
    for_all(|trial| {
        // A time that has passed is only a reason to tick for as long as it stays passed.
        if !trial.play.rounds.is_sorted_by_key(|round| round.now) {
            return Ok(());
        }
        let (mut sleeper, mut world) = trial.compiled();
        let (mut poller, mut polled_world) = trial.compiled();
        trial.each_round(|round| {
            world.begin(round);
            let (wake, changed) = (sleeper.wake(), mem::take(&mut world.changed));
            let status = if round.step != Step::Tick || wake.is_due(round.now, changed) {
                sleeper.step(round.step, &mut world)
            } else {
                rounds_slept += 1;
                Some(Status::Running)
            };
            let (got, expected) = (world.outcome(status), poller.play(round, &mut polled_world));
            same(&format!("with wake {wake:?}"), effects(got), effects(expected))
        })
    });
    assert_enough("rounds were slept through", rounds_slept, 300);
}

/// Leaves out the calls that a sleeper is there to save.
fn effects(mut outcome: Outcome) -> Outcome {
    use Call::{Check, Peek, Read, Tick, WindDown};

    outcome
        .calls
        .retain(|it| !matches!(it, Check(..) | Peek(_) | Read(_) | Tick(..) | WindDown(..)));
    outcome.ledger = Ledger::default();
    outcome
}

#[test]
fn wake_is_the_earliest_need_and_no_earlier() {
    let mut sleeps = 0;
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let (mut model, mut model_world) = trial.interpreted();
        trial.each_round(|round| {
            tree.play(round, &mut world);
            model.play(round, &mut model_world);
            let (wake, now) = (tree.wake(), round.now);
            require(tree.as_action().wake() == wake, || "it differs as an action".to_owned())?;
            // Whether the tree polls when it must is for the test above to find.
            if model.record.may_poll && wake.is_due(now, false) {
                return Ok(());
            }
            sleeps += usize::from(!wake.is_due(now, false));
            same("wake", in_effect(wake, now), in_effect(model.wake(now), now))
        })
    });
    assert_enough("wakes were later than the next round", sleeps, 1000);
}

/// The same for all wakes that are due in the same rounds from `now` on.
fn in_effect(wake: Wake, now: Duration) -> Wake {
    let grain = TIME_GRAIN.as_nanos();
    let time = match wake.deadline().map(|time| time.as_nanos().next_multiple_of(grain)) {
        Some(nanos) if nanos <= now.as_nanos() => Wake::POLL,
        Some(nanos) => nanos.try_into().map_or(Wake::NEVER, |n| Wake::at(Duration::from_nanos(n))),
        None => Wake::NEVER,
    };
    if wake.is_on_change() { time.or(Wake::ON_CHANGE) } else { time }
}

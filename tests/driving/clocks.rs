//! Clocks that are moved, or run by themselves. Every way of driving must give the same times.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use pleach::drive::{AsyncLoop, Driven, TickLoop};
use pleach::{Action, Clock, Status, tree};

use crate::fixtures::{Board, ms, note, on_tokio};

/// The log of a run, which a plain loop, a loop that sleeps and both drivers must agree on.
async fn log<A: Action<Board>>(tree: impl Fn() -> A) -> Vec<String> {
    let by_hand = |sleeps: bool| {
        let (mut tree, mut board) = (tree(), Board::default());
        while (sleeps && !tree.wake().is_due(board.now(), false))
            || tree.tick(&mut board) == Status::Running
        {
            board.advance(ms(10));
        }
        board.data
    };
    let expected = by_hand(false);
    assert_eq!(by_hand(true), expected, "a loop that sleeps");

    let mut board = Board::default();
    TickLoop::hz(100).simulated().run(tree(), &mut board);
    assert_eq!(board.data, expected, "TickLoop");

    let mut board = Board::default();
    on_tokio().run(tree(), &mut board).await;
    assert_eq!(board.data, expected, "AsyncLoop");
    expected
}

#[tokio::test(start_paused = true)]
async fn a_leaf_may_set_the_clock() {
    tree! {
        tree Jump(board: &mut Board, to: u64) {
            Parallel {
                Sequence { Wait(100s), do note(board, "old") },
                Sequence { Wait(20s), do board.set_now(ms(to)), Wait(1s), do note(board, "new") },
            }
        }
    }
    assert_eq!(log(|| Jump::new(90_000)).await, ["91000 new", "100000 old"]);
    assert_eq!(log(|| Jump::new(99_500)).await, ["100000 old", "100500 new"]);
    assert_eq!(log(|| Jump::new(200_000)).await, ["200010 old", "201000 new"]);
    assert_eq!(log(|| Jump::new(5_000)).await, ["6000 new", "100000 old"]);
}

tree! {
    tree Pause<C: Clock>(_cx: &mut C) { Wait(1s) }
}

#[tokio::test(start_paused = true)]
async fn a_subtree_may_be_handed_another_clock() {
    tree! {
        tree Shifted(board: &mut Board) {
            Sequence {
                use Pause::<(Duration,)> with (board.now() + 3600s,),
                do { let now = board.now(); board.push(format!("{now:?}")) },
                use Pause::<(Duration,)> with (board.now() - 1s,),
                do { let now = board.now(); board.push(format!("{now:?}")) },
            }
        }
    }
    assert_eq!(log(Shifted::new).await, ["1s", "2s"]);
}

#[tokio::test(start_paused = true)]
async fn a_hook_may_set_the_clock() {
    let (mut now, mut jump) = (ms(0), Some(ms(5000)));
    let hook = |now: &mut Duration| *now += jump.take().unwrap_or_default();
    on_tokio().run_with(Pause::new(), &mut now, hook).await;
    assert_eq!(now, ms(6000));
}

/// Real time, in milliseconds, which passes only when something spends it.
#[derive(Clone, Default)]
struct Real(Arc<AtomicU64>);

impl Real {
    fn spend(&self, length: Duration) {
        self.0.fetch_add(length.as_millis() as u64, Relaxed);
    }
}

impl Clock for Real {
    fn now(&self) -> Duration {
        ms(self.0.load(Relaxed))
    }
}

impl Driven for Real {
    fn time(&self) -> Option<Duration> {
        Some(self.now())
    }
}

/// When each tick comes, if each spends 303 ms in its hook.
async fn slow_ticks<C: Clock + Driven>(real: &Real, cx: &mut C) -> Vec<u128> {
    let (clock, mut times) = (real.clone(), Vec::new());
    let mut driver =
        AsyncLoop::new(|length| async move { real.spend(length) }).with_clock(move || clock.now());
    let hook = |_: &mut C| {
        times.push(real.now().as_millis());
        real.spend(ms(303));
    };
    driver.run_with(Pause::new(), cx, hook).await;
    times
}

#[tokio::test]
async fn a_slow_round_makes_neither_kind_of_clock_early_or_late() {
    assert_eq!(slow_ticks(&Real::default(), &mut ms(0)).await, [0, 1000]);
    let real = Real::default();
    assert_eq!(slow_ticks(&real, &mut real.clone()).await, [0, 1303]);
}

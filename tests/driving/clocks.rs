//! Clocks that are moved, or run by themselves. Every way of driving must give the same times.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use pleach::drive::{AsyncLoop, Driven, TickLoop};
use pleach::{Action, Clock, Status, Wake, tree};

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

/// Sleeps for a second of whatever clock it is handed.
struct Nap(Duration);

impl<C: Clock> Action<C> for Nap {
    fn start(&mut self, cx: &mut C) {
        self.0 = cx.now() + ms(1000);
    }

    fn tick(&mut self, cx: &mut C) -> Status {
        if cx.now() < self.0 { Status::Running } else { Status::Success }
    }

    fn wake(&self) -> Wake {
        Wake::at(self.0)
    }
}

#[tokio::test(start_paused = true)]
async fn a_subtree_or_an_action_may_be_handed_another_clock() {
    tree! {
        tree Elsewhere(board: &mut Board, clock: fn(Duration) -> Duration) {
            Sequence {
                use Pause::<Duration> with clock(board.now()),
                do note(board, "use"),
                run Nap(ms(0)) with (clock(board.now()),),
                do note(board, "run"),
                run Pause::<Duration>::new() with clock(board.now()),
                do note(board, "tree"),
                use Deeper with clock(board.now()),
                do note(board, "deeper"),
            }
        }

        tree Deeper(now: &mut Duration) { use Pause::<(Duration,)> with (now.now(),) }
    }
    let each_after = |length: u32| {
        let notes = (1..).zip(["use", "run", "tree", "deeper"]);
        Vec::from_iter(notes.map(|(count, what)| format!("{} {what}", count * length)))
    };
    assert_eq!(log(|| Elsewhere::new(|now| now)).await, each_after(1000));
    assert_eq!(log(|| Elsewhere::new(|now| now + ms(3_600_000))).await, each_after(1000));
    assert_eq!(log(|| Elsewhere::new(|now| now * 2)).await, each_after(500));
    assert_eq!(log(|| Elsewhere::new(|now| now / 2)).await, each_after(2000));
}

#[tokio::test(start_paused = true)]
async fn a_guard_may_watch_a_cooldown_on_another_clock() {
    tree! {
        tree Watch(board: &mut Board) {
            Sequence {
                Fallback {
                    Guard(true, abort = lower, wake = Wake::NEVER) {
                        use Rest with board.now() + ms(3_600_000)
                    },
                    Wait(5s),
                },
                do note(board, "done"),
            }
        }

        tree Rest(now: &mut Duration) { Cooldown(1s) { if *now > ms(3_600_000) } }
    }
    assert_eq!(log(Watch::new).await, ["1000 done"]);
}

#[test]
fn a_tree_still_sleeps_if_the_clock_that_it_hands_on_is_its_own() {
    tree! {
        tree Both(board: &mut Board) {
            Parallel {
                use Pause::<(Duration, u8)> with (board.now(), 0),
                run Nap(ms(0)) with Clock::now(board),
            }
        }
    }
    let (mut tree, mut board) = (Both::new(), Board::default());
    board.advance(ms(10));
    tree.tick(&mut board);
    assert_eq!(tree.wake(), Wake::at(ms(1010)));
}

#[test]
fn at_time_zero_only_a_view_of_the_context_is_taken_to_have_its_clock() {
    struct Rover(Duration);

    impl Clock for Rover {
        fn now(&self) -> Duration {
            self.0
        }
    }

    impl Rover {
        fn view(&self) -> (Duration, u8) {
            (self.0, 0)
        }

        fn game_time(&self) -> Duration {
            self.0 * 2
        }
    }

    tree! {
        tree Viewed(rover: &mut Rover) { run Nap(ms(0)) with rover.view() }
        tree Faster(rover: &mut Rover) { run Nap(ms(0)) with (rover.game_time(), 0) }
    }
    let (mut viewed, mut faster) = (Viewed::new(), Faster::new());
    viewed.tick(&mut Rover(ms(0)));
    faster.tick(&mut Rover(ms(0)));
    assert_eq!([viewed.wake(), faster.wake()], [Wake::at(ms(1000)), Wake::POLL]);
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

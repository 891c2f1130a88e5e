//! Each way in which a run is cut short.

use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::sync::mpsc;
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use pleach::drive::{Remote, TickLoop};
use pleach::{Action, End, Status, tree};
use tokio::runtime::Builder;
use tokio::time::{sleep, timeout};

use crate::fixtures::{Board, Brake, ms, note, on_tokio};

tree! {
    tree Drive(board: &mut Board, steps: u32) {
        Fallback { run Brake(steps), do note(board, "must not start") }
    }
}

type Requests = &'static [(u64, fn(&Remote))];

/// Makes each request just before the tick at its time, in both drivers, which must agree.
async fn stop<A: Action<Board>>(tree: fn() -> A, requests: Requests) -> Vec<String> {
    let ask = |board: &Board, remote: &Remote| {
        requests.iter().filter(|it| ms(it.0) == board.now()).for_each(|it| it.1(remote));
    };

    let (mut driver, mut blocking) = (TickLoop::hz(100).simulated(), Board::default());
    let remote = driver.remote();
    let report = driver.run_with(tree(), &mut blocking, |board, _| ask(board, &remote));
    assert_eq!(report.end, End::Halted);

    let (mut driver, mut awaited) = (on_tokio(), Board::default());
    let remote = driver.remote();
    let end = driver.run_with(tree(), &mut awaited, |board| ask(board, &remote)).await;
    assert_eq!((end, &awaited.data), (End::Halted, &blocking.data));
    blocking.data
}

#[tokio::test(start_paused = true)]
async fn winding_down_keeps_the_rate_until_nothing_holds() {
    let requests: Requests = &[(10, Remote::wind_down), (20, Remote::wind_down)];
    let expected = ["0 start", "0 tick", "10 wind", "20 wind", "30 wind", "30 Halted"];
    assert_eq!(stop(|| Drive::new(3), requests).await, expected);
    assert_eq!(stop(|| Brake(3), requests).await, expected);
}

#[tokio::test(start_paused = true)]
async fn winding_down_halts_a_tree_that_does_not_hold() {
    let log = stop(|| Drive::new(0), &[(10, Remote::wind_down)]).await;
    assert_eq!(log, ["0 start", "0 tick", "10 Halted"]);
}

#[tokio::test(start_paused = true)]
async fn a_halt_cuts_a_wind_down_short_and_is_never_softened() {
    let requests: Requests =
        &[(10, Remote::wind_down), (20, Remote::halt), (20, Remote::wind_down)];
    let log = stop(|| Drive::new(9), requests).await;
    assert_eq!(log, ["0 start", "0 tick", "10 wind", "20 Halted"]);
}

#[tokio::test(start_paused = true)]
async fn a_stopped_driver_starts_no_tree_and_halts_one_that_was_running() {
    let (mut blocking, mut awaiting) = (TickLoop::hz(100).simulated(), on_tokio());
    blocking.remote().wind_down();
    awaiting.remote().wind_down();
    let (mut tree, mut board) = (Drive::new(0), Board::default());
    assert_eq!(blocking.run(&mut tree, &mut board).ticks, 0);
    assert_eq!(awaiting.run(&mut tree, &mut board).await, End::Halted);
    assert!(board.is_empty());

    tree.tick(&mut board);
    blocking.run(&mut tree, &mut board);
    assert_eq!(board.data, ["0 start", "0 tick", "0 Halted"]);
}

#[test]
fn a_request_from_another_thread_ends_a_sleep_that_would_never_end() {
    for request in [Remote::halt, Remote::wind_down] {
        let (mut driver, mut board) = (TickLoop::every(Duration::MAX), Board::default());
        let (remote, (ticking, has_ticked)) = (driver.remote(), mpsc::channel());
        thread::spawn(move || has_ticked.recv().map(|()| request(&remote)));
        driver.run_with(Drive::new(0), &mut board, |_, _| ticking.send(()).unwrap());
        // The request may come before the first tick or after it.
        assert!(board.is_empty() || board.data == ["0 start", "0 tick", "0 Halted"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_from_another_task_wakes_a_tree_that_sleeps_for_good() {
    tree! {
        tree Idle(_board: &mut Board) { Running }
    }
    let (mut driver, mut board) = (on_tokio(), Board::default());
    let remote = driver.remote();
    tokio::spawn(async move {
        sleep(ms(1234)).await;
        remote.wind_down();
    });
    assert_eq!(driver.run(Idle::new(), &mut board).await, End::Halted);
    assert_eq!(board.now(), ms(1234));
}

#[tokio::test(start_paused = true)]
async fn dropping_the_drivers_future_halts_the_tree_even_if_it_holds() {
    let (mut tree, mut board) = (Drive::new(9), Board::default());
    assert!(timeout(ms(15), on_tokio().run(&mut tree, &mut board)).await.is_err());
    assert_eq!(board.data, ["0 start", "0 tick", "10 tick", "10 Halted"]);
    assert!(!tree.is_running());
}

#[test]
fn a_panic_in_the_hook_halts_the_tree() {
    let mut board = Board::default();
    let run = AssertUnwindSafe(|| {
        let hook = |_: &mut Board, round: pleach::drive::Round| assert_eq!(round.index, 0);
        TickLoop::hz(100).simulated().run_with(Drive::new(9), &mut board, hook)
    });
    assert!(panic::catch_unwind(run).is_err());
    assert_eq!(board.data, ["0 start", "0 tick", "10 Halted"]);
}

#[test]
fn a_panic_before_the_first_tick_halts_a_tree_that_was_running() {
    fn poll(run: impl Future) {
        _ = pin!(run).poll(&mut Context::from_waker(Waker::noop()));
    }
    let runs: [fn(&mut Drive, &mut Board); 4] = [
        |tree, board| _ = TickLoop::hz(100).run_with(tree, board, |_, _| panic!("hook")),
        |tree, board| _ = TickLoop::hz(100).with_clock(|| panic!("clock"), drop).run(tree, board),
        |tree, board| poll(on_tokio().run_with(tree, board, |_| panic!("hook"))),
        |tree, board| poll(on_tokio().with_clock(|| panic!("clock")).run(tree, board)),
    ];
    for run in runs {
        let (mut tree, mut board) = (Drive::new(9), Board::default());
        tree.tick(&mut board);
        assert!(panic::catch_unwind(AssertUnwindSafe(|| run(&mut tree, &mut board))).is_err());
        assert_eq!(board.data, ["0 start", "0 tick", "0 Halted"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_hook_that_sees_the_tree_can_stop_it_once_it_holds() {
    let watch = |remote: Remote| {
        move |tree: &mut Drive, board: &mut Board| {
            if tree.active_nodes().any(|node| node.label().contains("Brake")) {
                note(board, "seen");
                remote.wind_down();
            }
        }
    };
    let expected = ["0 start", "0 tick", "10 seen", "10 wind", "10 Halted"];

    let (mut driver, mut board) = (TickLoop::hz(100).simulated(), Board::default());
    let hook = watch(driver.remote());
    driver.run_with_tree(Drive::new(1), &mut board, |tree, board, _| hook(tree, board));
    assert_eq!(board.data, expected);

    let (mut driver, mut board) = (on_tokio(), Board::default());
    driver.run_with_tree(Drive::new(1), &mut board, watch(driver.remote())).await;
    assert_eq!(board.data, expected);
}

/// The message of the panic that leaves each driver, and the log, on which they must agree.
fn crash<A: Action<Board>>(tree: fn() -> A) -> (String, Vec<String>) {
    let runtime = || Builder::new_current_thread().enable_time().start_paused(true).build();
    let drivers: [&dyn Fn(&mut Board); 2] =
        [&|board| _ = TickLoop::hz(100).simulated().run(tree(), board), &|board| {
            _ = runtime().unwrap().block_on(async { on_tokio().run(tree(), board).await })
        }];
    let [blocking, awaited] = drivers.map(|drive| {
        let mut board = Board::default();
        let payload = panic::catch_unwind(AssertUnwindSafe(|| drive(&mut board))).unwrap_err();
        (payload.downcast_ref::<&str>().unwrap().to_string(), board.data)
    });
    assert_eq!(blocking, awaited);
    blocking
}

/// Runs for good, and panics when it is ended.
struct Brittle;

impl Action<Board> for Brittle {
    fn tick(&mut self, _: &mut Board) -> Status {
        Status::Running
    }

    fn end(&mut self, board: &mut Board, _: End) {
        note(board, "cracks");
        panic!("end");
    }
}

#[test]
fn a_leaf_that_panics_has_the_others_halted_and_the_panic_goes_on() {
    tree! {
        tree Faulty(board: &mut Board) {
            Parallel { run Brake(9), Forever { do assert!(board.now().is_zero(), "leaf") } }
        }
    }
    let (message, log) = crash(Faulty::new);
    assert_eq!(message, "leaf");
    assert_eq!(log, ["0 start", "0 tick", "10 tick", "10 Halted"]);
}

#[test]
fn more_panics_during_that_halt_stop_neither_it_nor_the_first_panic() {
    tree! {
        tree Faulty(board: &mut Board) {
            Parallel {
                run Brittle,
                run Brittle,
                run Brake(9),
                Forever { do assert!(board.now().is_zero(), "leaf") },
            }
        }
    }
    let (message, log) = crash(Faulty::new);
    assert_eq!(message, "leaf");
    assert_eq!(log[2..], ["10 tick", "10 cracks", "10 cracks", "10 Halted"]);
}

#[test]
fn an_action_whose_end_panics_is_not_ended_again() {
    let (mut driver, mut board) = (TickLoop::hz(100).simulated(), Board::default());
    driver.remote().halt();
    assert!(panic::catch_unwind(AssertUnwindSafe(|| driver.run(Brittle, &mut board))).is_err());
    assert_eq!(board.data, ["0 cracks"]);
}

#[test]
fn a_stop_for_one_run_spares_the_next_even_if_it_comes_late() {
    for request in [Remote::halt, Remote::wind_down] {
        let (mut driver, mut board) = (TickLoop::hz(100).simulated(), Board::default());
        let (remote, first) = (driver.remote(), driver.remote().this_run());
        let report = driver.run_with(Drive::new(0), &mut board, |_, _| request(&first));
        assert_eq!((report.end, report.ticks), (End::Halted, 1));

        let report = driver.run_with(Drive::new(0), &mut board, |_, round| match round.index {
            5 => request(&remote.this_run()),
            _ => request(&first.this_run()),
        });
        assert_eq!((report.end, report.ticks), (End::Halted, 6));
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_that_is_dropped_takes_its_stop_with_it() {
    let (mut driver, mut board) = (on_tokio(), Board::default());
    let first = driver.remote().this_run();
    assert!(timeout(ms(15), driver.run(Drive::new(0), &mut board)).await.is_err());
    first.halt();
    assert!(timeout(ms(15), driver.run(Drive::new(0), &mut board)).await.is_err());
    driver.remote().this_run().halt();
    assert_eq!(driver.run(Drive::new(0), &mut board).await, End::Halted);
}

#[tokio::test(start_paused = true)]
async fn a_wait_between_runs_ends_with_a_stop() {
    let mut driver = on_tokio();
    assert_eq!(driver.unless_stopped(async { 7 }).await, Some(7));
    let remote = driver.remote();
    tokio::spawn(async move {
        sleep(ms(5)).await;
        remote.wind_down();
    });
    assert_eq!(driver.unless_stopped(sleep(ms(100))).await, None);
    assert_eq!(driver.unless_stopped(async { 7 }).await, None);
}

#[tokio::test(start_paused = true)]
async fn a_stop_for_one_run_does_not_end_the_wait_before_it() {
    let (mut driver, mut board) = (on_tokio(), Board::default());
    driver.remote().this_run().halt();
    assert_eq!(driver.unless_stopped(sleep(ms(100))).await, Some(()));
    assert_eq!(driver.run(Drive::new(0), &mut board).await, End::Halted);
}

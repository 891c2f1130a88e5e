//! tokio's budget of 128 operations, which only a task that yields gets back.

use pleach::drive::TickLoop;
use pleach::work::Await;
use pleach::{Blackboard, End, tree};
use tokio::sync::oneshot;

use crate::fixtures::{ms, on_tokio};

type Board = Blackboard<u32>;

async fn reading() -> bool {
    let (sender, receiver) = oneshot::channel();
    sender.send(()).is_ok() && receiver.await.is_ok()
}

tree! {
    tree Read(board: &mut Board) {
        Timeout(60s) { Repeat(200) { Sequence { run Await::new(reading()), do board.data += 1 } } }
    }
}

fn read_in_a_tick_loop() -> bool {
    let mut board = Board::default();
    let report = TickLoop::hz(100).simulated().run(Read::new(), &mut board);
    (report.end, board.data, board.now()) == (End::Success, 200, ms(1990))
}

#[tokio::test(start_paused = true)]
async fn the_async_driver_gets_the_budget_back() {
    let mut board = Board::default();
    assert_eq!(on_tokio().run(Read::new(), &mut board).await, End::Success);
    assert_eq!((board.data, board.now()), (200, ms(1990)));
}

#[tokio::test(start_paused = true)]
async fn under_the_async_driver_the_budget_still_ends_a_tick() {
    tree! {
        tree Greedy(_board: &mut Board) {
            run Await::new(async { for _ in 0..1000 { reading().await; } })
        }
    }
    let mut ticks = 0;
    on_tokio().run_with(Greedy::new(), &mut Board::default(), |_| ticks += 1).await;
    assert!(ticks > 1);
}

#[tokio::test]
async fn a_loop_on_a_blocking_thread_has_no_budget() {
    assert!(tokio::task::spawn_blocking(read_in_a_tick_loop).await.unwrap());
}

#[cfg(feature = "tokio")]
mod with_the_feature {
    use pleach::work::AwaitValue;
    use pleach::{Action, Status};

    use super::*;

    #[tokio::test]
    async fn a_tick_loop_never_runs_out() {
        assert!(read_in_a_tick_loop());
    }

    #[tokio::test(start_paused = true)]
    async fn nor_does_one_in_a_leaf_of_the_async_driver() {
        tree! {
            tree Outer(_cx: &mut ()) { if read_in_a_tick_loop() }
        }
        assert_eq!(on_tokio().run(Outer::new(), &mut ()).await, End::Success);
    }

    #[tokio::test]
    async fn nor_do_plain_ticks() {
        for _ in 0..200 {
            assert_eq!(Await::new(reading()).tick(&mut ()), Status::Success);
            assert_eq!(AwaitValue::new(reading()).tick(&mut ()), Status::Success);
        }
    }
}

//! Tasks on tokio as leaves.

use std::future::pending;

use pleach::work::{Spawned, SpawnedValue};
use pleach::{Action, End, Status, tree};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::fixtures::{Board, ms, note, on_tokio, tick_times};

#[tokio::test(start_paused = true)]
async fn a_halt_or_a_drop_aborts_the_task_even_before_the_first_tick() {
    for (ticks, halts) in [(true, true), (true, false), (false, true), (false, false)] {
        let (alive, is_alive) = oneshot::channel::<()>();
        let mut action = Spawned::new(tokio::spawn(async move {
            pending::<()>().await;
            drop(alive);
        }));
        if ticks {
            assert_eq!(action.tick(&mut ()), Status::Running);
        }
        if halts {
            action.end(&mut (), End::Halted)
        } else {
            drop(action)
        }
        assert!(timeout(ms(1), is_alive).await.is_ok(), "the task goes on");
    }
}

#[tokio::test(start_paused = true)]
async fn the_driver_sleeps_until_the_task_hands_over_its_output() {
    async fn slow(word: &str) -> &str {
        sleep(ms(25)).await;
        word
    }
    tree! {
        tree Greet(board: &mut Board) {
            Sequence {
                run Spawned::<Board>::then(tokio::spawn(slow("hello")), note),
                let word: &'static str =
                    run SpawnedValue::<&'static str>::new(tokio::spawn(slow("again"))),
                do note(board, word),
            }
        }
    }
    let mut board = Board::default();
    let ticks = tick_times(on_tokio(), Greet::new(), &mut board).await;
    assert_eq!(ticks, (End::Success, vec![0, 25, 50]));
    assert_eq!(board.data, ["25 hello", "50 again"]);
}

#[tokio::test(start_paused = true)]
async fn an_error_or_an_abort_by_someone_else_fails_the_leaf() {
    let failing = Spawned::new(tokio::spawn(async { Err::<(), _>("no") }));
    assert_eq!(on_tokio().run(failing, &mut ()).await, End::Failure);

    let task = tokio::spawn(pending::<()>());
    task.abort();
    assert_eq!(on_tokio().run(Spawned::new(task), &mut ()).await, End::Failure);
}

#[tokio::test(start_paused = true)]
#[should_panic = "the upload broke"]
async fn a_tasks_panic_goes_on_from_the_tick() {
    let task: JoinHandle<()> = tokio::spawn(async { panic!("the upload broke") });
    on_tokio().run(Spawned::new(task), &mut ()).await;
}

//! Futures and threads that produce a value.

use std::future::{pending, ready};
use std::sync::{Arc, mpsc};
use std::thread;

use pleach::Status::{Failure, Running, Success};
use pleach::work::{AwaitValue, ThreadValue};
use pleach::{Action, End, Produces, Status, Wake};
use tokio::time::sleep;

use crate::fixtures::{ms, on_tokio, tick_times};

fn finish<T>(mut action: impl Action<()> + Produces<T>) -> (Status, Option<T>) {
    loop {
        match action.tick(&mut ()) {
            Running => thread::yield_now(),
            status => return (status, action.take()),
        }
    }
}

#[test]
fn new_succeeds_with_any_value() {
    assert_eq!(finish(AwaitValue::new(ready(false))), (Success, Some(false)));
    assert_eq!(finish(AwaitValue::new(ready(Err::<(), _>(7)))), (Success, Some(Err(7))));
    assert_eq!(finish(Box::new(ThreadValue::new(|_| None::<u8>))), (Success, Some(None)));
}

#[test]
fn try_new_fails_on_an_error() {
    for (result, expected) in [(Ok(1), (Success, Some(1))), (Err("no"), (Failure, None))] {
        assert_eq!(finish(AwaitValue::try_new(ready(result))), expected);
        assert_eq!(finish(ThreadValue::try_new(move |_| result)), expected);
    }
}

#[test]
fn there_is_one_value() {
    let mut action = AwaitValue::new(ready(1));
    assert_eq!(finish(&mut action), (Success, Some(1)));
    assert_eq!(finish(&mut action), (Failure, None));
}

#[test]
fn a_halt_drops_the_future() {
    let held = Arc::new(());
    let copy = Arc::clone(&held);
    let mut action = AwaitValue::new(async move { (copy, pending::<()>().await) });
    assert_eq!((action.tick(&mut ()), Action::<()>::wake(&action)), (Running, Wake::POLL));
    action.end(&mut (), End::Halted);
    assert_eq!((Arc::strong_count(&held), action.take()), (1, None));
}

#[test]
fn a_halt_asks_the_thread_to_stop() {
    let (stopped, has_stopped) = mpsc::channel();
    let mut action = ThreadValue::new(move |cancellation| {
        while !cancellation.is_requested() {
            thread::yield_now();
        }
        stopped.send(())
    });
    assert_eq!(action.tick(&mut ()), Running);
    action.end(&mut (), End::Halted);
    assert_eq!(has_stopped.recv(), Ok(()));
}

#[tokio::test(start_paused = true)]
async fn the_async_driver_sleeps_until_the_value_is_there() {
    let mut action = AwaitValue::new(async {
        sleep(ms(75)).await;
        "route"
    });
    assert_eq!(tick_times(on_tokio(), &mut action, &mut ()).await, (End::Success, vec![0, 75]));
    assert_eq!(action.take(), Some("route"));
}

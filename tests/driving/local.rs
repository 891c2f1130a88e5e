//! The driver and the async leaves that need no allocator.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use pleach::Status::{Failure, Running};
use pleach::drive::{Driven, LocalLoop, LocalRemote};
use pleach::observe::LastFailure;
use pleach::work::{Call, CallValue, PinnedFn};
use pleach::{Action, Blackboard, End, Wake, pin_async, tree};
use tokio::time::{Instant, sleep, timeout};

use crate::fixtures::{Board, Brake, ms};

/// Runs `tree`, and gives the milliseconds after which each tick came.
async fn tick_times<C: Driven>(
    remote: &LocalRemote,
    tree: impl Action<C>,
    cx: &mut C,
    mut hook: impl FnMut(&mut C, &mut Context<'_>),
) -> (End, Vec<u128>) {
    let (start, mut times) = (Instant::now(), Vec::new());
    let mut driver = LocalLoop::new(remote, || start.elapsed(), sleep);
    let end = driver.run_with(tree, cx, |cx, task| {
        times.push(start.elapsed().as_millis());
        assert!(times.len() < 1000, "the driver spins");
        hook(cx, task);
    });
    (end.await, times)
}

struct Rig<'a> {
    pump: PinnedFn<'a, u64>,
    is_leaking: bool,
}

type Log = RefCell<Vec<String>>;

/// Runs for `millis`, and notes its start and the drop of its future.
async fn pump(log: &Log, millis: u64) {
    struct Off<'a>(&'a Log, u64);

    impl Drop for Off<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().push(format!("off {}", self.1));
        }
    }

    log.borrow_mut().push(format!("on {millis}"));
    let _off = Off(log, millis);
    sleep(ms(millis)).await;
}

#[tokio::test(start_paused = true)]
async fn it_sleeps_until_a_deadline_or_a_wake_up_and_a_halt_drops_the_future_at_once() {
    tree! {
        tree Water(rig: &mut Blackboard<Rig<'_>>, log: &'static Log) {
            Sequence {
                Wait(33ms),
                run Call::<u64>::new(44) with rig.data.pump,
                Invert { Timeout(5ms) { run Call::<u64>::new(999) with rig.data.pump } },
                do log.borrow_mut().push("next leaf".into()),
                Yield,
            }
        }
    }
    let (remote, log) = (LocalRemote::new(), &*Box::leak(Box::<Log>::default()));
    let pump = async |millis| pump(log, millis).await;
    pin_async!(&remote, pump);
    let mut rig = Blackboard::new(Rig { pump, is_leaking: false });
    let ticks = tick_times(&remote, Water::new(log), &mut rig, |_, _| {}).await;
    assert_eq!(ticks, (End::Success, vec![0, 33, 77, 82, 92]));
    assert_eq!(*log.borrow(), ["on 44", "off 44", "on 999", "off 999", "next leaf"]);
}

#[tokio::test(start_paused = true)]
async fn news_in_the_hook_wakes_it_and_a_reactive_node_hands_the_function_over() {
    tree! {
        tree Guarded(rig: &mut Blackboard<Rig<'_>>) {
            ReactiveFallback {
                Sequence { if rig.is_leaking, run Call::<u64>::new(7) with rig.data.pump },
                run Call::<u64>::new(999) with rig.data.pump,
            }
        }
    }
    let (remote, log) = (LocalRemote::new(), Log::default());
    let pump = async |millis| pump(&log, millis).await;
    pin_async!(&remote, pump);
    let mut rig = Blackboard::new(Rig { pump, is_leaking: false });
    let mut leak = pin!(sleep(ms(13)));
    let ticks = tick_times(&remote, Guarded::new(), &mut rig, |rig, task| {
        rig.is_leaking = leak.as_mut().poll(task).is_ready();
    });
    assert_eq!(ticks.await, (End::Success, vec![0, 10, 13, 13, 20]));
    assert_eq!(*log.borrow(), ["on 999", "off 999", "on 7", "off 7"]);
}

#[tokio::test(start_paused = true)]
async fn a_second_call_at_once_fails_the_first_and_without_a_driver_both_are_polled() {
    tree! {
        tree Both(pump: &mut PinnedFn<'_, u64>) {
            Parallel { run Call::<u64>::new(1), run Call::<u64>::new(2) }
        }
    }
    let (remote, log) = (LocalRemote::new(), Log::default());
    let pump = async |millis| pump(&log, millis).await;
    pin_async!(&remote, pump);
    let (mut pump, mut both, mut last) = (pump, Both::new(), LastFailure::new());
    assert_eq!((both.tick(&mut pump), both.wake()), (Running, Wake::POLL));
    assert_eq!(both.tick_observed(&mut pump, &mut last), Failure);
    assert_eq!(last.get().unwrap().reason(), Some("another leaf called the same function"));
    assert_eq!(*log.borrow(), ["on 1", "off 1", "on 2", "off 2"]);
}

#[tokio::test(start_paused = true)]
async fn a_leaf_whose_call_was_dropped_fails_at_once() {
    tree! {
        tree Both(rig: &mut Blackboard<Rig<'_>>) {
            Parallel {
                run Call::<u64>::new(1) with rig.data.pump,
                run Call::<u64>::new(999) with rig.data.pump,
            }
        }
    }
    let (remote, log) = (LocalRemote::new(), Log::default());
    let pump = async |millis| pump(&log, millis).await;
    pin_async!(&remote, pump);
    let mut rig = Blackboard::new(Rig { pump, is_leaking: false });
    let ticks = tick_times(&remote, Both::new(), &mut rig, |_, _| {});
    assert_eq!(ticks.await, (End::Failure, vec![0, 0]));
}

#[test]
fn calls_borrow_their_function_and_give_values_without_allocating() {
    struct Bus<'a> {
        count: PinnedFn<'a, (), u8>,
        halve: PinnedFn<'a, u8, Result<u8, ()>>,
        halves: u8,
    }
    tree! {
        tree Measure(bus: &mut Bus<'_>) {
            Loop {
                let count: u8 = run CallValue::<(), u8>::new(()) with bus.count,
                let half: u8 = run CallValue::<u8, u8>::new(count) with bus.halve,
                do bus.halves += half,
            }
        }
    }
    let allocations = allocation_counter::measure(|| {
        let (remote, mut counts) = (LocalRemote::new(), [2, 8, 3].into_iter());
        let count = async |()| counts.next().unwrap();
        let halve = async |count: u8| if count.is_multiple_of(2) { Ok(count / 2) } else { Err(()) };
        pin_async!(&remote, count, halve);
        let mut bus = Blackboard::new(Bus { count, halve, halves: 0 });
        let end = {
            let mut driver = LocalLoop::new(&remote, || Duration::ZERO, |_| async {});
            tree! {
                tree Outer(bus: &mut Blackboard<Bus<'_>>) { use Measure with bus.data }
            }
            let mut run = pin!(driver.run(Outer::new(), &mut bus));
            [(); 3].map(|()| run.as_mut().poll(&mut Context::from_waker(Waker::noop())))
        };
        assert_eq!((end[2], bus.halves), (Poll::Ready(End::Failure), 5));
    });
    assert_eq!(allocations.count_total, 0);
}

#[tokio::test(start_paused = true)]
async fn a_request_stops_one_run_and_so_does_dropping_it() {
    let (remote, mut board) = (LocalRemote::new(), Board::default());
    let stop = async {
        sleep(ms(5)).await;
        remote.wind_down();
    };
    let ((), (end, _)) =
        tokio::join!(biased; stop, tick_times(&remote, Brake(2), &mut board, |_, _| {}));
    assert_eq!(end, End::Halted);
    assert_eq!(board.data[..3], ["0 start", "0 tick", "5 wind"]);
    assert!(board.data[4].ends_with("Halted"));

    let mut board = Board::default();
    assert!(timeout(ms(5), tick_times(&remote, Brake(2), &mut board, |_, _| {})).await.is_err());
    assert_eq!(board.data, ["0 start", "0 tick", "5 tick", "5 Halted"]);

    remote.halt();
    remote.wind_down();
    assert_eq!(tick_times(&remote, Brake(2), &mut board, |_, _| {}).await, (End::Halted, vec![0]));
}

#[test]
fn a_function_that_panics_is_not_polled_by_the_halt() {
    let remote = LocalRemote::new();
    let faulty = async |()| {
        tokio::task::yield_now().await;
        std::hint::black_box(None::<()>).unwrap();
    };
    pin_async!(&remote, faulty);
    let (mut faulty, mut call) = (faulty, Call::new(()));
    assert_eq!(call.tick(&mut faulty), Running);
    assert!(panic::catch_unwind(AssertUnwindSafe(|| call.tick(&mut faulty))).is_err());
    call.end(&mut faulty, End::Halted);
}

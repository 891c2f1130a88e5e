//! A pause holds back ticks, and the context's clock with them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use pleach::drive::TickLoop;
use pleach::{End, tree};
use tokio::time::sleep;

use crate::fixtures::{Board, Brake, ms, on_tokio, tick_times};

const HOUR: u64 = 3_600_000;

tree! {
    tree Hurry(_board: &mut Board) { Timeout(100ms) { Wait(30ms) } }
}

#[test]
fn an_hour_of_pause_takes_no_time_from_a_tick_loop() {
    let time = Arc::new(AtomicU64::new(0));
    let (read, slept) = (time.clone(), time.clone());
    let (readings, reading) = mpsc::channel();
    let driver = TickLoop::hz(100);
    let (remote, seen) = (driver.remote(), driver.remote());
    let now = move || {
        let now = ms(read.load(Ordering::SeqCst));
        if seen.is_paused() {
            _ = readings.send(());
        }
        now
    };
    let mut driver = driver.with_clock(now, move |left| {
        _ = slept.fetch_add(left.as_millis() as u64, Ordering::SeqCst)
    });

    let (mut board, mut times) = (Board::default(), Vec::new());
    let report = thread::scope(|scope| {
        let resumer = remote.clone();
        scope.spawn(move || {
            // The loop reads its clock as the tick ends, and again as the pause begins.
            reading.iter().nth(1).unwrap();
            time.fetch_add(HOUR, Ordering::SeqCst);
            resumer.resume();
        });
        driver.run_with(Hurry::new(), &mut board, |board, round| {
            times.push(board.now().as_millis());
            if round.index == 1 {
                remote.pause();
            }
        })
    });
    assert_eq!((report.end, report.skipped, times), (End::Success, 0, vec![0, 10, 20, 30]));
}

#[test]
fn a_paused_loop_can_be_wound_down() {
    let mut driver = TickLoop::hz(100).simulated();
    let (remote, mut board) = (driver.remote(), Board::default());
    let report = driver.run_with(Brake(2), &mut board, |_, round| {
        if round.index == 0 {
            remote.pause();
            let remote = remote.clone();
            thread::spawn(move || {
                thread::sleep(ms(20));
                remote.wind_down();
            });
        }
    });
    assert_eq!(report.end, End::Halted);
    assert_eq!(board.iter().filter(|entry| entry.ends_with("wind")).count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_pause_in_a_sleep_puts_the_deadline_off() {
    let (driver, mut board) = (on_tokio(), Board::default());
    let remote = driver.remote();
    tokio::spawn(async move {
        sleep(ms(10)).await;
        remote.pause();
        sleep(ms(HOUR)).await;
        remote.resume();
    });
    let ticks = tick_times(driver, Hurry::new(), &mut board).await;
    assert_eq!((ticks, board.now()), ((End::Success, vec![0, u128::from(HOUR) + 30]), ms(30)));
}

#[tokio::test(start_paused = true)]
async fn neither_a_first_tick_nor_a_wake_gets_past_a_pause() {
    let driver = on_tokio();
    let remote = driver.remote();
    remote.pause();
    tokio::spawn(async move {
        remote.wake();
        sleep(ms(500)).await;
        remote.resume();
    });
    let ticks = tick_times(driver, Hurry::new(), &mut Board::default()).await;
    assert_eq!(ticks, (End::Success, vec![500, 530]));
}

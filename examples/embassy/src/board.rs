//! The gate's button, beam, motor and alarm. An interrupt plays the world, and outputs are printed.

use core::sync::atomic::{AtomicU32, Ordering};

use cortex_m_rt::exception;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::signal::Signal;
use embassy_time::{Instant, Timer};

use crate::system::{exit, print};

pub const STEPS_PER_SECOND: u32 = 100;

pub static BUTTON: Signal<CriticalSectionRawMutex, ()> = Signal::new();
/// Signals each change: `true` when something gets in the way.
pub static BEAM: Signal<CriticalSectionRawMutex, bool> = Signal::new();

#[exception]
fn SysTick() {
    static LAST_SECOND: AtomicU32 = AtomicU32::new(0);

    let second = Instant::now().as_millis() as u32 / 1000;
    match second {
        _ if LAST_SECOND.swap(second, Ordering::Relaxed) == second => {}
        1 | 10 | 27 => BUTTON.signal(()),
        // The second visitor is in the way once, and the third stays there.
        16 | 33 => BEAM.signal(true),
        17 | 50 => BEAM.signal(false),
        55 => exit(),
        _ => {}
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Open,
    Close,
}

/// Runs the motor for the gate's whole way. Dropping the future stops it.
pub async fn drive(direction: Direction) {
    struct Running;

    impl Drop for Running {
        fn drop(&mut self) {
            print(b"stop");
        }
    }

    print(match direction {
        Direction::Open => b"open",
        Direction::Close => b"close",
    });
    let _motor = Running;
    Timer::after_secs(2).await;
}

pub fn sound_alarm() {
    print(b"alarm");
}

//! The same controller in plain Embassy, to measure the tree against.

#![no_std]
#![no_main]

use embassy_futures::select::select;
use embassy_time::Timer;
use gate::board::{BEAM, BUTTON, Direction, drive, sound_alarm};

#[embassy_executor::task]
async fn control() {
    let mut is_blocked = false;
    'visits: loop {
        BUTTON.wait().await;
        for _ in 0..3 {
            drive(Direction::Open).await;
            Timer::after_secs(3).await;
            is_blocked = BEAM.try_take().unwrap_or(is_blocked);
            if is_blocked {
                continue;
            }
            let blocked = async { while !BEAM.wait().await {} };
            is_blocked = select(blocked, drive(Direction::Close)).await.is_first();
            if !is_blocked {
                continue 'visits;
            }
        }
        sound_alarm();
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    gate::system::run(control())
}

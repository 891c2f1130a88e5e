//! The tree, with a recording on the serial port.

#![no_std]
#![no_main]

use gate::system::serial_port;
use gate::tree::{self, Control};
use pleach::observe::{CompactRecorder, Observed};

#[embassy_executor::task]
async fn control() {
    tree::run(Observed::new(Control::new(), CompactRecorder::new(serial_port()))).await;
}

#[cortex_m_rt::entry]
fn main() -> ! {
    gate::system::run(control())
}

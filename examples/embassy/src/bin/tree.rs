//! The firmware with the tree as its controller.

#![no_std]
#![no_main]

use gate::tree::{self, Control};

#[embassy_executor::task]
async fn control() {
    tree::run(Control::new()).await;
}

#[cortex_m_rt::entry]
fn main() -> ! {
    gate::system::run(control())
}

//! What a board's support crate would do: Embassy's clock and executor, a serial port, and reports to
//! the host. It avoids `core::fmt`, which would outweigh the rest.

use core::panic::PanicInfo;

use cortex_m::interrupt::InterruptNumber;
use cortex_m::peripheral::NVIC;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::exception;
use cortex_m_semihosting::{debug, hio};
use embassy_executor::{InterruptExecutor, SpawnError, SpawnToken};
use embassy_time::Instant;
use embassy_time::driver_cmsdk::{self, regs::Registers};

use crate::board::STEPS_PER_SECOND;

const CORE_HERTZ: u32 = 25_000_000;
const TIMEKEEPER: (usize, Interrupt) = (0x4000_0000, Interrupt(8));
const ALARM: (usize, Interrupt) = (0x4000_1000, Interrupt(9));
/// That of a port which this firmware does not use.
const SPARE: Interrupt = Interrupt(4);
const UART: *mut u32 = 0x4000_4000 as *mut u32;

/// QEMU does not sleep on the `wfe` of Embassy's usual executor, so this one runs in an interrupt.
static EXECUTOR: InterruptExecutor = InterruptExecutor::new();

#[derive(Clone, Copy, PartialEq)]
struct Interrupt(u16);

// SAFETY: each is one of the board's 32 interrupts.
unsafe impl InterruptNumber for Interrupt {
    fn number(self) -> u16 {
        self.0
    }
}

pub fn run(task: Result<SpawnToken<impl Send>, SpawnError>) -> ! {
    let (Ok(task), Some(mut core)) = (task, cortex_m::Peripherals::take()) else { fail() };
    // SAFETY: the board has these timers, and the line above is passed only once.
    let [timekeeper, alarm] = [TIMEKEEPER, ALARM].map(|it| unsafe { Registers::new_mmio_at(it.0) });
    driver_cmsdk::init_cortex_m(CORE_HERTZ, TIMEKEEPER.1, timekeeper, ALARM.1, alarm);

    core.SYST.set_clock_source(SystClkSource::Core);
    core.SYST.set_reload(CORE_HERTZ / STEPS_PER_SECOND - 1);
    core.SYST.clear_current();
    core.SYST.enable_interrupt();
    core.SYST.enable_counter();

    // SAFETY: no critical section here depends on priorities.
    unsafe { NVIC::set_priority(&mut core.NVIC, SPARE, 0x80) };
    EXECUTOR.start(SPARE).spawn(task);
    loop {
        cortex_m::asm::wfi();
    }
}

#[exception]
unsafe fn DefaultHandler(number: i16) {
    // SAFETY: each is called from its own interrupt, which is unmasked once it has been set up.
    match Interrupt(number as u16) {
        it if it == TIMEKEEPER.1 => unsafe { driver_cmsdk::on_interrupt_timekeeping() },
        it if it == ALARM.1 => unsafe { driver_cmsdk::on_interrupt_alarm() },
        SPARE => unsafe { EXECUTOR.on_interrupt() },
        _ => fail(),
    }
}

/// Turns the serial port on, and gives a way to write to it. QEMU's takes each byte at once.
pub fn serial_port() -> impl FnMut(&[u8]) {
    const CONTROL: usize = 2;
    const DIVIDER: usize = 4;

    // SAFETY: these are the port's registers.
    unsafe {
        UART.add(DIVIDER).write_volatile(CORE_HERTZ / 115_200);
        UART.add(CONTROL).write_volatile(1);
    }
    // SAFETY: its first register takes data.
    |bytes| bytes.iter().for_each(|&byte| unsafe { UART.write_volatile(byte.into()) })
}

/// Prints the nearest whole second, and `text`.
pub fn print(text: &[u8]) {
    let second = (Instant::now().as_millis() as u32 + 500) / 1000;
    let time = [b'0' + (second / 10 % 10) as u8, b'0' + (second % 10) as u8, b' '];
    let parts = [&time, text, b"\n"];
    if hio::hstdout()
        .and_then(|mut host| parts.iter().try_for_each(|it| host.write_all(it)))
        .is_err()
    {
        fail();
    }
}

pub fn exit() -> ! {
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}

fn fail() -> ! {
    loop {
        debug::exit(debug::EXIT_FAILURE);
    }
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    fail()
}

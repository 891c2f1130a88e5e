//! The controller, as a tree.

use core::pin::pin;
use core::task::{Context, Poll};
use core::time::Duration;

use embassy_time::{Instant, Timer};
use pleach::drive::{LocalLoop, LocalRemote};
use pleach::work::{Call, PinnedFn};
use pleach::{Action, Blackboard, Wake, pin_async, tree};

use crate::board::{BEAM, BUTTON, Direction, drive, sound_alarm};

pub struct Gate<'a> {
    is_blocked: bool,
    button: PinnedFn<'a>,
    drive: PinnedFn<'a, Direction>,
}

tree! {
    pub tree Control(gate: &mut Blackboard<Gate<'_>>) {
        Forever {
            Sequence {
                "button": run Call::<()>::new(()) with gate.data.button,
                Fallback {
                    Retry(3) {
                        Sequence {
                            "open": run Call::<Direction>::new(Direction::Open)
                                with gate.data.drive,
                            Wait(3s),
                            "clear?": Guard(!gate.is_blocked, wake = Wake::ON_CHANGE) {
                                "close": run Call::<Direction>::new(Direction::Close)
                                    with gate.data.drive
                            },
                        }
                    },
                    "alarm": do sound_alarm(),
                },
            }
        }
    }
}

/// Runs `tree`, which is a [`Control`] with or without an observer.
pub async fn run(tree: impl for<'a> Action<Blackboard<Gate<'a>>>) {
    let remote = LocalRemote::new();
    let button = async |()| BUTTON.wait().await;
    pin_async!(&remote, button, drive);
    let mut gate = Blackboard::new(Gate { is_blocked: false, button, drive });

    let now = || Duration::from_micros(Instant::now().as_micros());
    let sleep = |length: Duration| Timer::after_micros(length.as_micros() as u64);
    LocalLoop::new(&remote, now, sleep).run_with(tree, &mut gate, read_beam).await;
}

/// Polling until the signal is pending has its next change wake the driver.
fn read_beam(gate: &mut Blackboard<Gate<'_>>, task: &mut Context<'_>) {
    while let Poll::Ready(is_blocked) = pin!(BEAM.wait()).poll(task) {
        gate.is_blocked = is_blocked;
    }
}

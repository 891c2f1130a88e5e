//! Generated code passes the strictest settings that a user's crate may have.
//!
//! This has no test harness, because rustc skips `missing_docs` in a crate that has one.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, rust_2018_idioms)]
#![deny(unreachable_pub, unused_qualifications, unused_results, trivial_casts, unused_lifetimes)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

// Supplies the program's entry point without bringing the name `std` into scope.
extern crate std as _;

use core::time::Duration;

use pleach::{Action, Blackboard, Children, Control, Produces, Status, logic, tree};

/// The context.
#[derive(Debug, Default)]
pub struct Rover {
    wheel: u32,
    lost: bool,
}

impl Rover {
    const fn is_lost(&self) -> bool {
        self.lost
    }

    const fn turn(&mut self) {
        self.wheel += 100;
    }
}

/// Private, though a public tree stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Roll(u32);

impl Action<u32> for Roll {
    fn tick(&mut self, wheel: &mut u32) -> Status {
        *wheel += self.0;
        Status::Success
    }
}

impl Produces<Load> for Roll {
    fn take(&mut self) -> Option<Load> {
        Some(Load { weight: self.0 })
    }
}

/// Private, and not `Copy`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Load {
    weight: u32,
}

/// Private too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct First;

impl First {
    const fn new() -> Self {
        Self
    }
}

impl<C> Control<C> for First {
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        children.tick(0, cx)
    }
}

tree! {
    /// Has every kind of node.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub tree Explore<'r>(rover: &mut Blackboard<Rover>, route: &'r [u32], laps: u32) {
        Service(rover.lost = false, every = 1s, jitter = 100ms) {
            Fallback {
                Guard(rover.lost, abort = both) { Cooldown(2s) { Forever { Wait(1.5s) } } },
                Sequence {
                    Once { Retry(3) { Invert { if rover.lost } } },
                    Match(route.first()) {
                        Some(step) => run Roll(*step) with rover.wheel,
                        None => Loop { While(rover.lost) { Running } },
                    },
                    Random { 2 => ForceSuccess { Failure }, 1 => Invert { ForceFailure { Success } } },
                    ReactiveFallback { if rover.lost, ReactiveSequence { if laps > 0, use Nap } },
                    Parallel {
                        Race { Repeat(laps) { do rover.wheel += 10 }, Running },
                        SimpleParallel { Timeout(1s) { @First { use Steer with rover.data } }, Running },
                    },
                },
            }
        }
    }

    /// Private, and never names its context.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    tree Nap(rover: &mut Blackboard<Rover>) { Wait(1s) }

    /// The least that a tree can be. Most of its methods are never called.
    tree Least(nothing: &mut ()) { Success }
}

tree! {
    /// Has every kind of node that binds, chooses again or remembers.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub tree Deliver<'r>(rover: &mut Blackboard<Rover>, route: &'r [u32], _spare: u8) {
        Priority {
            rover.lost => Utility(margin = 0.5) {
                1.0 => Random { rover.wheel => Yield, 1 => Failure },
                0.5 => While(let Some(_unused: u32) = rover.wheel.checked_sub(1)) { Running },
            },
            _ => Forget(rover.lost) {
                Resumable {
                    Finally {
                        SequenceWithMemory {
                            let ref load: Load = run Roll(1) with rover.wheel,
                            let (ref mut total: u32, step: u32) = (load.weight, 2),
                            let Load { weight: 1 } = load,
                            let (Ok(_slot: usize) | Err(_slot: usize)) = route.binary_search(&step),
                            For(leg: &'r u32 in route) {
                                use Either { run Roll(leg * step) with total, Failure }
                            },
                            Guard(let Some(&(first: u32)) = route.first(), on_change = restart) {
                                do rover.wheel += *total + first
                            },
                        },
                        Match(route.last(), abort = self) {
                            Some(&(last: u32)) if last > 0 => Invert { if last == 0 },
                            Some(last) => run Roll(*last) with rover.wheel,
                            None => Failure,
                        },
                    }
                }
            },
        }
    }

    /// Takes children.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub tree Either(_rover: &mut Blackboard<Rover>) { Fallback { Child, Child(1) } }

    /// Uses neither its context nor its parameter.
    tree Spare(_nothing: &mut (), _spare: u8) { Sequence { if true, run Least::new() } }
}

logic! {
    /// Turns, unless it is lost.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub tree Steer(rover: &mut Rover) {
        Default = "Found & [Turn]";
        Found = !IsLost;
    }
}

fn main() {
    let mut rover = Blackboard::new(Rover::default());
    let mut tree = Explore::new(&[1], 1);

    assert_eq!(tree.tick(&mut rover), Status::Running);
    rover.advance(Duration::from_secs(1));
    assert_eq!(tree.tick(&mut rover), Status::Success);
    assert_eq!(rover.wheel, 111);
    assert_eq!(Least::new().tick(&mut ()), Status::Success);
    assert_eq!(Spare::new(0).tick(&mut ()), Status::Success);

    let mut tree = Deliver::new(&[10], 0);
    assert_eq!([tree.tick(&mut rover), tree.tick(&mut rover)], [Status::Running, Status::Success]);
    assert_eq!(rover.wheel, 111 + 1 + 21 + 10);
}

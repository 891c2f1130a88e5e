//! Making, ticking and stopping a tree allocates nothing.

use std::hint::black_box;
use std::time::Duration;

use allocation_counter::measure;
use pleach::observe::{Event, Observer};
use pleach::shape::NodeId;
use pleach::{Action, Blackboard, Children, Control, Produces, Rng, Status, Wake, logic, tree};

#[derive(Default)]
struct Npc {
    mood: u32,
    steps: u32,
}

impl Npc {
    fn feels(&self, bit: u32) -> bool {
        self.mood >> bit & 1 == 1
    }

    fn is_bored(&self) -> bool {
        self.feels(8)
    }

    fn fidget(&mut self) -> bool {
        self.feels(9)
    }
}

/// Takes this many ticks, and cannot stop between them.
#[derive(Clone)]
struct Leap(u32);

impl Action<u32> for Leap {
    fn tick(&mut self, steps: &mut u32) -> Status {
        *steps += 1;
        self.0 -= 1;
        if self.0 == 0 { Status::Success } else { Status::Running }
    }

    fn holds(&self) -> bool {
        true
    }
}

impl Produces<Route> for Leap {
    fn take(&mut self) -> Option<Route> {
        Some(Route([1, 2]))
    }
}

/// Not `Copy`, so a tree has to own it.
#[derive(Clone)]
struct Route([u32; 2]);

#[derive(Clone)]
struct Either;

impl Either {
    fn new() -> Self {
        Self
    }
}

impl Control<Blackboard<Npc>> for Either {
    fn tick(
        &mut self,
        bb: &mut Blackboard<Npc>,
        children: &mut impl Children<Blackboard<Npc>>,
    ) -> Status {
        children.tick(usize::from(bb.feels(0)), bb)
    }
}

tree! {
    #[derive(Clone)]
    tree Everything(bb: &mut Blackboard<Npc>, laps: u32) {
        Service(bb.steps += 1, every = 300ms, jitter = 100ms) {
            Random {
                2 => Fallback {
                    Guard(bb.feels(1), abort = both, wake = Wake::ON_CHANGE) {
                        Cooldown(500ms) { use Hop(2) with bb.steps }
                    },
                    Timeout(200ms) { use Hop(1 + bb.mood % 4) with bb.steps },
                    ForceFailure { Once { Wait(100ms) } },
                    use Idle() with bb.data,
                },
                1 => ReactiveSequence {
                    Invert { if bb.feels(2) },
                    Parallel(success = 1) {
                        Retry(laps) { do bb.fidget() },
                        Repeat(2) { run Hop::new(2) with bb.steps },
                    },
                },
                1 => ReactiveFallback {
                    if bb.feels(3),
                    Race { Loop { if bb.feels(4) }, @Either { Running, use Hop(3) with bb.steps } },
                },
                1 => Match(bb.feels(5)) {
                    true => While(bb.feels(6)) { ForceSuccess { Failure } },
                    false => SimpleParallel { Wait(200ms), Forever { Success } },
                },
            }
        }
    }

    #[derive(Clone)]
    tree Hop(steps: &mut u32, length: u32) {
        Sequence { run Leap(length), run Leap(1) }
    }
}

tree! {
    #[derive(Clone)]
    tree Mission(bb: &mut Blackboard<Npc>) {
        Priority {
            bb.feels(0) && bb.feels(1) => Utility(margin = 0.5) {
                f32::from(bb.feels(2)) => Random { bb.mood % 3 => Yield, 1 => Failure },
                0.75 => Match(bb.mood / 8 % 4, abort = self) {
                    0 => Success,
                    left: u32 => Guard(let 1..3 = left) { run Leap(left) with bb.steps },
                },
            },
            _ => Forget(bb.mood.is_multiple_of(16)) {
                Resumable {
                    While(let Some(laps: u32) = bb.mood.checked_rem(bb.mood % 5)) {
                        Finally {
                            SequenceWithMemory {
                                let ref route: Route = run Leap(2) with bb.steps,
                                let ref mut steps: u32 = laps,
                                For(leg: u32 in route.0) { use Twice { run Leap(leg) with steps } },
                            },
                            Guard(let mood: u32 = bb.mood % 2, on_change = restart) { Wait(100ms) },
                        }
                    }
                }
            },
        }
    }

    #[derive(Clone)]
    tree Twice(bb: &mut Blackboard<Npc>) { Sequence { Child, Timeout(1s) { Child } } }
}

logic! {
    #[derive(Clone)]
    tree Idle(npc: &mut Npc) {
        Default = "IsBored & [Fidget] | !IsBored";
    }
}

/// Which nodes have been entered.
struct Visited(Vec<bool>);

impl Observer for Visited {
    fn event(&mut self, node: NodeId, event: Event) {
        self.0[node.index()] |= event == Event::Entered;
    }
}

macro_rules! assert_no_allocation {
    ($tree:ident($($argument:expr),*)) => {
        let mut visited = Visited(vec![false; $tree::SHAPE.node_count()]);

        let counted = measure(|| {
            let mut bb = Blackboard::new(Npc::default());
            let mut tree = $tree::new($($argument),*);
            for round in 0..20_000 {
                bb.advance(Duration::from_millis(100));
                bb.mood = bb.next_u32();
                match round % 23 {
                    0 => tree.halt(&mut bb),
                    11 => _ = tree.wind_down(&mut bb),
                    _ if round < 10_000 => _ = tree.tick_observed(&mut bb, &mut visited),
                    _ => _ = tree.tick(&mut bb),
                }
                _ = black_box((tree.clone(), tree.wake(), tree.active_nodes().count()));
            }
        });

        assert_eq!(counted.count_total, 0);
        let missed = $tree::SHAPE.nodes().filter(|node| !visited.0[node.id().index()]);
        assert_eq!(Vec::from_iter(missed.map(|node| node.label())), [""; 0]);
    };
}

#[test]
fn no_node_allocates_in_any_method() {
    assert_no_allocation!(Everything(3));
}

#[test]
fn nor_does_one_that_binds_chooses_or_remembers() {
    assert_no_allocation!(Mission());
}

#[test]
fn the_counter_sees_what_a_leaf_allocates() {
    tree! {
        tree Hoard(pile: &mut Option<Box<u8>>) { do *pile = Some(Box::new(1)) }
    }

    let counted = measure(|| _ = Hoard::new().tick(black_box(&mut None)));
    assert_eq!(counted.count_total, 1);
}

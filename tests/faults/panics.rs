//! After a panic in the user's code, a tree can be halted and ticked, and each action that has started
//! is ended once.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use pleach::{Action, Children, Clock, Control, End, Produces, Rng, Status, tree};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Call {
    Expression,
    Start,
    Tick,
    WindDown,
    End,
}

#[derive(Default)]
struct World {
    ticks: u32,
    /// The call that panics, and how many like it go well first.
    fuse: Cell<Option<(Call, u32)>>,
    /// For each action that has started, how often it has been ended.
    ends: Vec<u32>,
}

/// The payload of a panic that the test asked for.
struct Blown;

impl World {
    fn call(&self, call: Call) {
        match self.fuse.take() {
            // This way of panicking prints nothing.
            Some((fused, 0)) if fused == call => panic::resume_unwind(Box::new(Blown)),
            fuse => {
                self.fuse.set(fuse.map(|(fused, left)| (fused, left - u32::from(fused == call))))
            }
        }
    }

    /// True for `span` ticks, then false for as long.
    fn phase(&self, span: u32) -> bool {
        self.call(Call::Expression);
        (self.ticks / span).is_multiple_of(2)
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        Duration::from_millis(100) * self.ticks
    }
}

impl Rng for World {
    fn next_u32(&mut self) -> u32 {
        self.ticks.reverse_bits()
    }
}

/// Holds for some ticks and then finishes, with a result that differs from run to run.
struct Work {
    ticks_left: u32,
    serial: usize,
}

impl Work {
    fn new(world: &World, ticks: u32) -> Self {
        world.call(Call::Expression);
        Self { ticks_left: ticks, serial: usize::MAX }
    }

    fn advance(&mut self, world: &World, call: Call) -> Status {
        assert_eq!(world.ends[self.serial], 0, "{call:?} after the end");
        world.call(call);
        self.ticks_left -= 1;
        if self.ticks_left > 0 { Status::Running } else { (self.serial % 3 != 1).into() }
    }
}

impl Action<World> for Work {
    fn start(&mut self, world: &mut World) {
        // An action whose `start` panics has not started, and is dropped without an `end`.
        world.call(Call::Start);
        self.serial = world.ends.len();
        world.ends.push(0);
    }

    fn tick(&mut self, world: &mut World) -> Status {
        self.advance(world, Call::Tick)
    }

    fn end(&mut self, world: &mut World, _: End) {
        world.ends[self.serial] += 1;
        assert_eq!(world.ends[self.serial], 1, "ended twice");
        world.call(Call::End);
    }

    fn holds(&self) -> bool {
        true
    }

    fn wind_down(&mut self, world: &mut World) -> Status {
        self.advance(world, Call::WindDown)
    }
}

impl Produces<u32> for Work {
    fn take(&mut self) -> Option<u32> {
        Some(2)
    }
}

/// Ticks both of its children, and finishes with the first.
struct Both;

impl Both {
    fn new() -> Self {
        Self
    }
}

impl Control<World> for Both {
    fn tick(&mut self, world: &mut World, children: &mut impl Children<World>) -> Status {
        children.tick(1, world);
        children.tick(0, world)
    }
}

/// Ticks, with a halt and a controlled stop now and then.
fn drive(tree: &mut dyn Action<World>, world: &mut World) {
    for _ in 0..26 {
        world.ticks += 1;
        match world.ticks % 13 {
            2 => _ = tree.wind_down(world),
            0 => tree.end(world, End::Halted),
            _ => _ = tree.tick(world),
        }
    }
}

/// Makes each call of each sort panic in turn, and goes on afterwards with and without a halt.
fn survives<T: Action<World> + Default>() {
    for call in [Call::Expression, Call::Start, Call::Tick, Call::WindDown, Call::End] {
        let blown = (0..).take_while(|&nth| {
            [false, true].into_iter().all(|halts| blow(&mut T::default(), (call, nth), halts))
        });
        assert!(blown.count() > 0, "the tree never got to {call:?}");
    }
}

/// Says whether the tree got as far as the panic.
fn blow(tree: &mut dyn Action<World>, fuse: (Call, u32), halts: bool) -> bool {
    let mut world = World { fuse: Cell::new(Some(fuse)), ..World::default() };
    match panic::catch_unwind(AssertUnwindSafe(|| drive(tree, &mut world))) {
        Ok(()) => return false,
        Err(payload) => assert!(payload.is::<Blown>(), "another panic came before {fuse:?}"),
    }

    let started = world.ends.len();
    if halts {
        tree.end(&mut world, End::Halted);
    }
    drive(tree, &mut world);
    tree.end(&mut world, End::Halted);
    assert_eq!(world.ends.iter().position(|&ends| ends == 0), None, "after {fuse:?}");
    assert!(world.ends.len() > started, "stuck after {fuse:?}");
    true
}

tree! {
    tree Chores(w: &mut World) {
        Sequence { run Work::new(w, 2), run Work::new(w, 2) }
    }

    tree Hurried(w: &mut World) {
        Sequence { Once { do w.call(Call::Expression) }, Timeout(100ms) { Child }, Child(1) }
    }
}

macro_rules! under {
    ($w:ident; $($name:ident { $($node:tt)* })*) => {$(
        #[test]
        fn $name() {
            tree! {
                tree Root($w: &mut World) { $($node)* }
            }
            survives::<Root>();
        }
    )*};
}

under! { w;
    the_root { run Work::new(w, 3) }
    a_subtree { use Chores() }
    a_tree_run_as_an_action { run Chores::new() }
    sequence { Sequence { run Work::new(w, 2), if w.phase(5), run Work::new(w, 2) } }
    fallback { Fallback { run Work::new(w, 2), do w.phase(5), run Work::new(w, 2) } }
    reactive_sequence {
        ReactiveSequence { run Work::new(w, 1 + u32::from(w.phase(2))), run Work::new(w, 4) }
    }
    reactive_fallback {
        ReactiveFallback { Sequence { if w.phase(2), run Work::new(w, 2) }, run Work::new(w, 4) }
    }
    reactive_fallback_of_parallels {
        ReactiveFallback {
            Sequence { if w.phase(2), Parallel { run Work::new(w, 2), run Work::new(w, 2), if w.phase(9) } },
            Parallel { run Work::new(w, 4), run Work::new(w, 4) },
        }
    }
    parallel { Parallel(success = 2) { run Work::new(w, 5), run Work::new(w, 1), use Chores() } }
    race { Race { run Work::new(w, 4), run Work::new(w, 2), run Work::new(w, 4) } }
    simple_parallel { SimpleParallel { run Work::new(w, 3), run Work::new(w, 2) } }
    match_ { Match(w.phase(3)) { true => run Work::new(w, 2), false => use Chores() } }
    random { Random { run Work::new(w, 2), use Chores() } }
    loop_ { Loop { run Work::new(w, 2), run Work::new(w, 1) } }
    a_node_of_the_users { @Both { run Work::new(w, 2), run Work::new(w, 3) } }
    invert { Invert { run Work::new(w, 2) } }
    force_success { ForceSuccess { run Work::new(w, 2) } }
    force_failure { ForceFailure { run Work::new(w, 2) } }
    retry { Retry(2 + u32::from(w.phase(3))) { run Work::new(w, 2) } }
    repeat { Repeat(2 + u32::from(w.phase(3))) { run Work::new(w, 2) } }
    forever { Forever { run Work::new(w, 2) } }
    while_ { While(w.phase(4)) { run Work::new(w, 3) } }
    timeout { Timeout(100ms) { run Work::new(w, 4) } }
    cooldown { Cooldown(200ms) { run Work::new(w, 2) } }
    once { Sequence { ForceSuccess { Once { run Work::new(w, 4) } }, run Work::new(w, 1) } }
    service { Service(w.call(Call::Expression), every = 200ms, jitter = 100ms) { run Work::new(w, 3) } }
    guard { Guard(w.phase(4)) { run Work::new(w, 3) } }
    watching_guard {
        Fallback { Guard(w.phase(2), abort = both) { run Work::new(w, 3) }, run Work::new(w, 4) }
    }
    lets {
        Sequence {
            let first: u32 = 2 + u32::from(w.phase(3)),
            let second: u32 = run Work::new(w, first),
            run Work::new(w, second),
        }
    }
    guard_with_a_binding {
        Guard(let long: bool = w.phase(4), on_change = restart) { run Work::new(w, 3 + u32::from(long)) }
    }
    while_with_a_binding { While(let Some(n: u32) = w.phase(9).then_some(2)) { run Work::new(w, n) } }
    for_ { For(n: u32 in 2..4 + u32::from(w.phase(3))) { run Work::new(w, n) } }
    watching_match {
        Match((w.phase(3), 3), abort = self) {
            (true, n: u32) => Invert { run Work::new(w, n) },
            (false, n) => run Work::new(w, n),
        }
    }
    priority { Priority { w.phase(3) => run Work::new(w, 2), _ => use Chores() } }
    utility { Utility { f32::from(w.phase(3)) => run Work::new(w, 2), 0.5 => use Chores() } }
    computed_weights { Random { u32::from(w.phase(3)) => run Work::new(w, 2), 1 => use Chores() } }
    resumable {
        Resumable { For(n: u32 in 2..5) { Parallel { run Work::new(w, n), Timeout(1s) { use Chores() } } } }
    }
    sequence_with_memory {
        SequenceWithMemory { let n: u32 = run Work::new(w, 2), run Work::new(w, n), run Work::new(w, n) }
    }
    forget { Forget(w.phase(3)) { Resumable { Sequence { run Work::new(w, 3), Yield } } } }
    finally { Finally { run Work::new(w, 3), use Chores() } }
    resumed_finally { Resumable { Finally { use Chores(), run Work::new(w, 2) } } }
    handed_children { use Hurried { run Work::new(w, 3), use Chores() } }
}

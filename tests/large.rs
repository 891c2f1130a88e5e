//! Trees so large that their state is split into pages, in a debug build's stack.

use pleach::{Action, End, Produces, Status, tree};

#[derive(Default)]
struct World {
    /// The leaf that runs. All before it succeed.
    gate: u32,
    entered: u32,
    halted: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
struct Leaf(u32);

impl Action<World> for Leaf {
    fn start(&mut self, world: &mut World) {
        world.entered += 1;
    }

    fn tick(&mut self, world: &mut World) -> Status {
        if self.0 < world.gate { Status::Success } else { Status::Running }
    }

    fn end(&mut self, world: &mut World, how: End) {
        world.halted.extend((how == End::Halted).then_some(self.0));
    }
}

/// A tree of one `$kind`, whose children are doubled for each `*`.
macro_rules! doubled {
    ($(#[$attribute:meta])* $name:ident $world:ident $kind:ident [] $($children:tt)*) => {
        tree! { $(#[$attribute])* tree $name($world: &mut World) { $kind { $($children)* } } }
    };
    ($(#[$attribute:meta])* $name:ident $world:ident $kind:ident [* $($more:tt)*] $($children:tt)*) => {
        doubled! { $(#[$attribute])* $name $world $kind [$($more)*] $($children)* $($children)* }
    };
}

doubled!(Long world Sequence [*********] run Leaf(world.entered), if true, do (), Success,);
doubled!(#[derive(Clone, Debug, PartialEq)] Wide world ReactiveSequence [********] run Leaf(world.entered),);

#[test]
fn two_thousand_instant_leaves_tick_in_two_mebibytes() {
    let tick = || {
        let mut world = World { gate: u32::MAX, ..World::default() };
        (Long::new().tick(&mut world), world.entered)
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(tick).unwrap();
    assert_eq!(thread.join().unwrap(), (Status::Success, 512));
}

struct Bulky([u8; 4096]);

impl Action<World> for Bulky {
    fn tick(&mut self, world: &mut World) -> Status {
        world.entered += 1;
        (self.0[0] == 0).into()
    }
}

impl Produces<[u8; 4096]> for Bulky {
    fn take(&mut self) -> Option<[u8; 4096]> {
        Some(self.0)
    }
}

tree! {
    tree Carrier(world: &mut World) { run Bulky([0; 4096]) }
}

/// Ticks 64 of each of these leaves, in a stack that is smaller than their sum.
macro_rules! bulky {
    ($world:ident; $($name:ident $kind:ident { $($node:tt)* })*) => {$(
        #[test]
        fn $name() {
            doubled!(Heavy $world $kind [******] $($node)*,);
            let tick = || {
                let mut world = World::default();
                (Heavy::new().tick(&mut world), world.entered)
            };
            let thread = std::thread::Builder::new().name(stringify!($name).into());
            let thread = thread.stack_size(200 << 10).spawn(tick).unwrap();
            assert_eq!(thread.join().unwrap(), (Status::Success, 64));
        }
    )*};
}

bulky! { world;
    large_actions_share_the_stack Sequence { run Bulky([0; 4096]) }
    so_they_do_under_a_reactive_node ReactiveSequence { run Bulky([0; 4096]) }
    so_they_do_in_subtrees Sequence { use Carrier }
    so_they_do_in_parallels Sequence { Race { run Bulky([0; 4096]) } }
    so_they_do_in_arms Sequence { Match(0) { byte => run Bulky([byte; 4096]) } }
    so_they_do_in_watched_arms Sequence { Match(0, abort = self) { byte => run Bulky([byte; 4096]) } }
    so_do_large_bindings Sequence { Sequence { let _bytes: [u8; 4096] = run Bulky([0; 4096]) } }
    so_do_those_of_guards Sequence { Guard(let bytes: [u8; 4096] = [0; 4096]) { run Bulky(bytes) } }
}

/// Trees that each `use` the next, down to one that runs.
macro_rules! nested {
    ($last:ident) => {
        tree! { tree $last(world: &mut World) { run Leaf(0) } }
    };
    ($outer:ident $inner:ident $($rest:ident)*) => {
        tree! { tree $outer(world: &mut World) { use $inner } }
        nested!($inner $($rest)*);
    };
}

nested! {
    S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19
    S20 S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36 S37 S38 S39
    S40 S41 S42 S43 S44 S45 S46 S47 S48 S49 S50 S51 S52 S53 S54 S55 S56 S57 S58 S59
    S60
}

#[test]
fn sixty_subtrees_nest_within_the_default_recursion_limit() {
    let (mut tree, mut world) = (S0::new(), World::default());
    assert_eq!(tree.tick(&mut world), Status::Running);
    assert_eq!(tree.active_nodes().count(), 61);
    tree.halt(&mut world);
    assert_eq!(world.halted, [0]);
}

#[test]
fn every_page_is_resumed_and_halted() {
    let (mut tree, mut world) = (Long::new(), World::default());
    for gate in 0..512 {
        world.gate = gate;
        assert_eq!(tree.tick(&mut world), Status::Running);
        assert_eq!(tree.active_nodes().last().unwrap().id().index(), 1 + 4 * gate as usize);
    }
    tree.halt(&mut world);
    assert_eq!(world.halted, [511]);
}

#[test]
fn a_wide_reactive_node_halts_across_pages() {
    let mut tree = Wide::new();
    let mut tick = |gate| {
        let mut world = World { gate, ..World::default() };
        (tree.tick(&mut world), world.halted, tree.clone())
    };
    let (status, halted, at_250) = tick(250);
    assert_eq!((status, halted), (Status::Running, vec![]));
    assert_eq!(tick(250), (Status::Running, vec![], at_250.clone()));

    let (status, halted, at_3) = tick(3);
    assert_eq!((status, halted), (Status::Running, vec![250]));
    assert_ne!(at_3, at_250);
    assert_eq!(tick(256).0, Status::Success);
}

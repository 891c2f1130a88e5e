//! Behaviour trees, checked at compile time and expanded into flat state machines.
//!
//! Write a tree with [`tree!`] or [`logic!`], and tick it with your context: any type of yours, or
//! a [`Blackboard`] around one. Work that takes several ticks is an [`Action`], and a control node
//! of your own is a [`Control`]. Some are ready-made, in [`nodes`].
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `alloc` | Boxed actions, and recording traces in [`observe`] |
//! | `std` (default) | The modules `drive` and `work` |
//! | `serde` | Saving running trees and traces |
//! | `tokio` | Spawned tasks as leaves, and futures in a tree that a blocking loop ticks inside a tokio runtime |
//! | `goal` | A leaf that sends a goal to a server, in the module `goal` |
//! | `firmware` | An async driver, async leaves and a recorder that need no allocator |
//! | `web` | The browser's clock, for the async driver on wasm32 |
//! | `tracing` | An observer for the `tracing` crate, which needs an allocator |
//! | `verify` | `#[derive(Model)]` and the module `verify`, to test a tree without its context |
//! | `json` | Files of traces, and a flight recorder that streams to one |
//! | `live` | A server that shows running trees in a browser |
//! | `xml` | Trees from BehaviorTree.CPP's XML, in the module `xml`, which needs an allocator |
//! | `load` | Loading such trees while the program runs, in the module `xml::load` |
//! | `watch` | Following the edits to their files |

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

/// Compiles one or more behaviour trees, each into a struct of its name.
///
/// ```
/// # use pleach::{Status, tree};
/// struct Door { locked: bool, pushes: u32 }
///
/// tree! {
///     /// Unlocks the door if need be, and pushes until it gives.
///     pub tree Open(door: &mut Door, stiffness: u32) {
///         Sequence {
///             Fallback { if !door.locked, "unlock": do door.locked = false },
///             Retry(3) { "push": do { door.pushes += 1; door.pushes >= stiffness } },
///         }
///     }
/// }
///
/// let (mut door, mut open) = (Door { locked: true, pushes: 0 }, Open::new(2));
/// assert_eq!(open.tick(&mut door), Status::Running);
/// assert_eq!(open.tick(&mut door), Status::Success);
/// ```
///
/// | Nodes | |
/// | --- | --- |
/// | Leaves | `if EXPR`, `do EXPR`, `run ACTION`, `use Subtree(..)`, `Child`, `Wait(d)`, `Yield`, `Success`, `Failure`, `Running` |
/// | Control | `Sequence`, `Fallback`, `ReactiveSequence`, `ReactiveFallback`, `Parallel`, `Race`, `SimpleParallel`, `Loop`, `Finally` |
/// | Choices | `Priority`, `Guard(COND)`, `On(.. in QUEUE)`, `Match(EXPR)`, `Utility`, `Random` |
/// | Decorators | `Invert`, `ForceSuccess`, `ForceFailure`, `Retry(n)`, `Repeat(n)`, `Forever`, `While(COND)`, `Timeout(d)`, `Service(EXPR, every = d)`, `Uninterruptible` |
/// | Bindings | `let x: T = EXPR`, `let x: T = run ACTION`, `Guard(let ..)`, `While(let ..)`, `For(x: T in EXPR)` |
/// | Memory | `Resumable`, `SequenceWithMemory`, `Once`, `Cooldown(d)`, `Forget(COND)` |
/// | Your own | `@Name(..) { .. }`, for a [`Control`] |
///
/// The struct has `new`, `tick`, `halt`, `wind_down`, `is_running`, `wake`, `active_nodes`, the
/// constant `SHAPE` and the `_observed` forms of the three steps, and it is an [`Action`]. The
/// manual describes the whole language, from the page `docs/language.md` on.
pub use pleach_macros::tree;

/// Compiles rules written as boolean formulas into a tree like those of [`tree!`].
///
/// The first rule is the root, and every tick starts from it. A word is another rule, or else a
/// method of the context in snake case. `[Word]` is an action, whose status ends the tick.
///
/// ```
/// # use pleach::{Status, logic};
/// struct Npc { thirst: u8 }
///
/// impl Npc {
///     fn is_thirsty(&self) -> bool { self.thirst > 0 }
///     fn drink(&mut self) { self.thirst -= 1 }
///     fn wander(&mut self) -> Status { Status::Running }
/// }
///
/// logic! {
///     tree Survivor(npc: &mut Npc) {
///         Default = "IsThirsty & [Drink] | Idle";
///         Idle = [Wander];
///     }
/// }
///
/// let (mut npc, mut survivor) = (Npc { thirst: 1 }, Survivor::new());
/// assert_eq!(survivor.tick(&mut npc), Status::Success);
/// assert_eq!(survivor.tick(&mut npc), Status::Running);
/// ```
pub use pleach_macros::logic;
#[doc(inline)]
pub use pleach_observe::draw;
pub use pleach_runtime::{
    Action, Blackboard, Children, Clock, Control, End, EventQueue, IntoStatus, Pass, Produces, Rng,
    Status, Tree, Wake, bounds, shape,
};
#[cfg(feature = "serde")]
#[doc(inline)]
pub use pleach_save::{self as save, save_afresh};
#[cfg(feature = "verify")]
#[doc(inline)]
pub use pleach_verify as verify;

#[cfg(feature = "std")]
mod bell;
#[cfg(any(feature = "std", feature = "firmware"))]
pub mod drive;
#[cfg(feature = "goal")]
pub mod goal;
pub mod nodes;
pub mod observe;
#[cfg(any(feature = "std", feature = "firmware"))]
pub mod work;
#[cfg(feature = "xml")]
pub mod xml;

#[doc(hidden)]
pub mod __private {
    pub use pleach_runtime::private::*;
    #[cfg(feature = "serde")]
    pub use pleach_save::private as save;
    #[cfg(feature = "xml")]
    pub use pleach_xml::private as xml;
}

/// Compiles and runs the code in the manual.
#[cfg(all(doctest, feature = "std", feature = "serde"))]
mod manual {
    #[cfg(feature = "verify")]
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/tutorial.md")]
    mod tutorial {}
    #[doc = include_str!("../docs/language.md")]
    mod language {}
    #[doc = include_str!("../docs/control.md")]
    mod control {}
    #[doc = include_str!("../docs/choosing.md")]
    mod choosing {}
    #[doc = include_str!("../docs/bindings.md")]
    mod bindings {}
    #[doc = include_str!("../docs/memory.md")]
    mod memory {}
    #[doc = include_str!("../docs/recipes.md")]
    mod recipes {}
    #[doc = include_str!("../docs/reasons.md")]
    mod reasons {}
    #[doc = include_str!("../docs/logic.md")]
    mod logic {}
    #[doc = include_str!("../docs/own-nodes.md")]
    mod own_nodes {}
    #[cfg(feature = "tokio")]
    #[doc = include_str!("../docs/driving.md")]
    mod driving {}
    #[cfg(feature = "firmware")]
    #[doc = include_str!("../docs/firmware.md")]
    mod firmware {}
    #[doc = include_str!("../docs/observing.md")]
    mod observing {}
    #[cfg(feature = "json")]
    #[doc = include_str!("../docs/flight-recorder.md")]
    mod flight_recorder {}
    #[cfg(feature = "live")]
    #[doc = include_str!("../docs/live.md")]
    mod live {}
    #[doc = include_str!("../docs/trace-format.md")]
    mod trace_format {}
    #[doc = include_str!("../docs/saving.md")]
    mod saving {}
    #[cfg(feature = "verify")]
    #[doc = include_str!("../docs/testing.md")]
    mod testing {}
    #[doc = include_str!("../docs/errors.md")]
    mod errors {}
    #[cfg(feature = "xml")]
    #[doc = include_str!("../docs/xml.md")]
    mod xml {}
    #[cfg(all(feature = "verify", feature = "watch"))]
    #[doc = include_str!("../docs/loading.md")]
    mod loading {}
}

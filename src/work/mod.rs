//! Actions for work that would block a tick.
//!
//! | The work | For a status, or the context | For a binding | Feature |
//! | --- | --- | --- | --- |
//! | A future | `Await` | `AwaitValue` | `std` |
//! | A closure, on its own thread | `OnThread` | `ThreadValue` | `std` |
//! | A task of tokio's | `Spawned` | `SpawnedValue` | `tokio` |
//! | An `async fn`, without an allocator | `Call` | `CallValue` | `firmware` |
//!
//! Where one fails on an `Err`, an observer hears the name of the error's type as the reason. Built
//! with `explained`, which asks for `Display`, it gives the error's text instead.
//!
//! ```
//! use pleach::work::{Await, OnThread};
//! use pleach::{Status, tree};
//!
//! # async fn announce(_: &str) -> std::io::Result<()> { Ok(()) }
//! # fn plan(from: u32, to: u32) -> Vec<u32> { (from..=to).collect() }
//! struct Robot { position: u32, path: Vec<u32> }
//!
//! tree! {
//!     tree Prepare(robot: &mut Robot, goal: u32) {
//!         Sequence {
//!             run Await::new(announce("planning")),
//!             run OnThread::<Robot>::then(
//!                 { let from = robot.position; move |_| plan(from, goal) },
//!                 |robot, path| robot.path = path,
//!             ),
//!         }
//!     }
//! }
//!
//! let mut robot = Robot { position: 2, path: Vec::new() };
//! let mut prepare = Prepare::new(4);
//! while prepare.tick(&mut robot) == Status::Running {}
//! assert_eq!(robot.path, [2, 3, 4]);
//! ```

#[cfg_attr(not(feature = "std"), path = "ambient_no_std.rs")]
pub(crate) mod ambient;
#[cfg(feature = "firmware")]
mod call;
#[cfg(feature = "std")]
mod future;
#[cfg(feature = "std")]
mod job;
#[cfg(feature = "firmware")]
mod pinned;
#[cfg(feature = "std")]
mod reason;
#[cfg(feature = "tokio")]
mod spawned;
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
mod thread;
#[cfg(feature = "std")]
mod value;

#[cfg(feature = "firmware")]
#[doc(hidden)]
pub use self::pinned::Mailbox as __Mailbox;
#[cfg(feature = "tokio")]
pub use self::spawned::{Spawned, SpawnedValue};
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use self::thread::{Cancellation, OnThread, ThreadValue};
#[cfg(feature = "firmware")]
pub use self::{
    call::{Call, CallValue},
    pinned::PinnedFn,
};
#[cfg(feature = "std")]
pub use self::{future::Await, value::AwaitValue};

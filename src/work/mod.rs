//! Actions for work that would block a tick: a future, or a closure on its own thread.
//!
//! [`Await`] and [`OnThread`] take a status from the result, or hand it to the context.
//! [`AwaitValue`] and [`ThreadValue`] hand it to a binding.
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

pub(crate) mod ambient;
mod future;
mod job;
mod reason;
#[cfg(feature = "tokio")]
mod spawned;
mod thread;
mod value;

pub use self::future::Await;
#[cfg(feature = "tokio")]
pub use self::spawned::{Spawned, SpawnedValue};
pub use self::thread::{Cancellation, OnThread};
pub use self::value::{AwaitValue, ThreadValue};

#[cfg(feature = "serde")]
mod saving {
    use super::{Await, AwaitValue, OnThread, ThreadValue};

    crate::save_afresh!(impl[C: ?Sized] Await<C>);
    crate::save_afresh!(impl[C: ?Sized] OnThread<C>);
    crate::save_afresh!(impl[T] AwaitValue<T>);
    crate::save_afresh!(impl[T] ThreadValue<T>);
    #[cfg(feature = "tokio")]
    crate::save_afresh!(impl[C: ?Sized] super::Spawned<C>);
    #[cfg(feature = "tokio")]
    crate::save_afresh!(impl[T] super::SpawnedValue<T>);
}

//! Drivers, which tick a tree until it ends and keep its context's clock.
//!
//! | Driver | Ticks | In between | Feature |
//! | --- | --- | --- | --- |
//! | `TickLoop` | At a fixed rate | Blocks its thread | `std` |
//! | `AsyncLoop` | When the tree is due, or woken | Awaits, on any executor | `std` |
//! | `LocalLoop` | The same | The same, without an allocator | `firmware` |
//!
//! Each takes any [`Action`](crate::Action): a tree, a `&mut` or a `Box` of one, or an
//! [`Observed`](crate::observe::Observed) tree. A remote stops it from elsewhere.

mod alarm;
#[cfg(feature = "std")]
mod async_loop;
#[cfg(all(feature = "std", target_family = "wasm", target_os = "unknown"))]
mod browser;
mod driven;
#[cfg(feature = "firmware")]
mod local_loop;
#[cfg(feature = "firmware")]
mod local_remote;
#[cfg(feature = "std")]
mod remote;
#[cfg(feature = "std")]
mod report;
mod run;
#[cfg(feature = "std")]
mod tick_loop;
#[cfg(feature = "std")]
mod time;

#[cfg(all(feature = "std", target_family = "wasm", target_os = "unknown"))]
pub use self::browser::NeedsClock;
pub use self::driven::Driven;
#[cfg(feature = "std")]
pub use self::{
    async_loop::AsyncLoop,
    remote::Remote,
    report::{Report, Round},
    tick_loop::TickLoop,
};
#[cfg(feature = "firmware")]
pub use self::{local_loop::LocalLoop, local_remote::LocalRemote};

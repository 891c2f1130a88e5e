//! Watching running trees in a browser.
//!
//! A [`Server`] serves the page. Each tree that it shows is ticked with a [`Watcher`], which is an
//! [`Observer`](pleach_runtime::observe::Observer):
//!
//! ```no_run
//! use pleach::observe::live::Server;
//! use pleach::{Status, tree};
//!
//! tree! {
//!     tree Patrol(steps: &mut u32) { Forever { "step": do *steps += 1 } }
//! }
//!
//! let mut watcher = Server::start()?.watch("patrol"); // at http://127.0.0.1:7531
//! let (mut patrol, mut steps) = (Patrol::new(), 0);
//! while patrol.tick_observed(&mut steps, &mut watcher) == Status::Running {
//!     std::thread::sleep(std::time::Duration::from_millis(20));
//! }
//! # std::io::Result::Ok(())
//! ```
//!
//! A tick only writes to memory. The server has a thread of its own, and no tick waits for it.

#![forbid(unsafe_code)]

mod access;
mod breakpoints;
mod connections;
mod crowd;
mod debugger;
mod directory;
mod history;
mod identity;
mod listing;
mod news;
mod registry;
mod routes;
mod server;
mod service;
mod shown;
mod watcher;

pub use self::crowd::Crowd;
pub use self::debugger::Pause;
pub use self::server::Server;
pub use self::watcher::Watcher;

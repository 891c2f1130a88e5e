//! Runs a [`Machine`](pleach_machine::machine::Machine) without compiling it.
//!
//! ```text
//! Machine --Program::new--> Program  \
//!                  words of a State  -+--> Run: tick, halt, wind down
//!                              Host  /     View: holds, wake, what is running
//! ```
//!
//! A [`Program`] is a machine whose blocks have become one flat list of instructions. Any number of
//! trees can share one. All that a tree keeps is a slice of words, which starts as zeros, and which a
//! [`State`] reads and sets. The [`Host`] supplies what the machine only names: the user's
//! expressions, actions, `@` nodes and subtrees, the keys, the clock and chance.
//!
//! Nothing here knows a kind of node, and a step allocates nothing.
//!
//! This package has no stable API. Depend on `pleach`.

#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod code;
mod host;
mod program;
mod run;
mod state;
mod value;
mod view;

pub use self::host::{Host, Posture};
pub use self::program::Program;
pub use self::run::{Lent, Run};
pub use self::state::{Slot, State, has_bit, note_result, put_bit};
pub use self::value::Value;
pub use self::view::View;

//! A recording for a slow wire, from a program without an allocator.
//!
//! The stream is a row of [frames](frame), each of which is read or lost as a whole. A number is
//! LEB128, and a text is UTF-8 that ends with the byte `0xFF`. The first number says what follows:
//!
//! | Frame | Holds |
//! | --- | --- |
//! | [`TICK`], [`WIND_DOWN`], [`HALT`] | The tick's number, and items |
//! | [`MORE`] | The number of the latest tick, and more items for it: a later halt, or a note |
//! | [`OUTLINE`] | The preface, the tree's name, and the place of each node from the first on |
//! | [`NODE`] | The preface, and one node's place, kind, source, label, arm, file, line and column |
//!
//! A preface is the [`VERSION`], the tree's id, its count of nodes, and the first node that follows.
//! A place is how far back the node's parent is, and its position in [`ROLES`]. A label that is the
//! source is empty, and so is an arm that is missing.
//!
//! The checksum of a tick has the tree's id mixed in, so it costs nothing to say whose the tick is.
//!
//! An item begins with a number, whose low three bits are a `Mark`, [`BY`] or [`OTHER`]. The bits
//! above are a node or, for `OTHER`, one of the constants from [`TIME`] on.

#[cfg(feature = "json")]
mod fields;
mod frame;
#[cfg(feature = "json")]
mod nodes;
#[cfg(feature = "json")]
mod read;
mod recorder;

use pleach_runtime::shape::Role;

#[cfg(feature = "json")]
pub(crate) use self::read::{is_in, read};
pub use self::recorder::CompactRecorder;

const VERSION: u64 = 1;

const TICK: u64 = 0;
const WIND_DOWN: u64 = 1;
const HALT: u64 = 2;
const MORE: u64 = 3;
const OUTLINE: u64 = 4;
const NODE: u64 = 5;

const ROLES: [Role; 5] =
    [Role::Action, Role::Condition, Role::Control, Role::Decorator, Role::Subtree];

const TAG_BITS: u32 = 3;
/// The node that stops the one in the next event.
const BY: u64 = 6;
const OTHER: u64 = 7;

/// Seconds, and then the rest: a count of one of the [`UNITS`], over that unit's position in two bits.
const TIME: u64 = 0;
/// A node and a text, as are the next two.
const LABEL: u64 = 1;
const NOTE: u64 = 2;
const REASON: u64 = 3;
/// A node, a name and a text.
const VALUE: u64 = 4;
/// A name and a text.
const ANNOTATION: u64 = 5;
/// A node, a `CauseKind`, and the cause's node or 0.
const CAUSE: u64 = 6;
/// A panic has kept the step from ending.
const CRASH: u64 = 7;
/// How many [`MORE`] frames the tick before had, if it had any, so that a lost one is noticed.
const ADDITIONS: u64 = 8;

/// In nanoseconds.
const UNITS: [u32; 3] = [1_000_000, 1_000, 1];

//! A goal on a server, over any transport: a ROS 2 action, a job in a queue, a command to a PLC.
//!
//! [`SendGoal`] is the leaf. A client library plugs in by implementing [`Client`], and passes on
//! what the server says through [`Replies`]. A leaf of your own, such as one with ports for XML,
//! keeps a [`Tracker`], which is all of `SendGoal` but its closures.
//!
//! | Event | The leaf |
//! | --- | --- |
//! | The server is not there in time, does not answer in time, rejects the goal or loses it | Fails, with the reason |
//! | The goal ends | Succeeds if the goal did, and else fails |
//! | The input changes | Sends the new goal, and cancels the old one when the new one is accepted. Fails if that is not acknowledged in time |
//! | It is interrupted | Cancels, and holds until that is acknowledged or a limit has passed |
//! | It is halted or dropped | Cancels without waiting, even if the goal is accepted only later |
//!
//! ```
//! use pleach::goal::{Client, Outcome, Replies, SendGoal};
//! use pleach::{Blackboard, Status, tree};
//!
//! /// A server that is done at once.
//! struct Lift;
//!
//! impl Client for Lift {
//!     type Goal = u8;
//!     type Feedback = ();
//!     type Result = u8;
//!
//!     fn send(&self, floor: u8, replies: Replies<(), u8>) {
//!         replies.accepted(|| println!("ask the server to cancel"));
//!         replies.finished(Outcome::Succeeded, floor);
//!     }
//! }
//!
//! struct Robot { wanted: u8, floor: u8 }
//! type Board = Blackboard<Robot>;
//!
//! tree! {
//!     tree Ride(_board: &mut Board) {
//!         run SendGoal::<Board, Lift>::new(Lift, |board| board.wanted)
//!             .on_result(|board, floor| board.floor = *floor)
//!     }
//! }
//!
//! let mut board = Blackboard::new(Robot { wanted: 3, floor: 0 });
//! assert_eq!(Ride::new().tick(&mut board), Status::Success);
//! assert_eq!(board.floor, 3);
//! ```

mod client;
mod leaf;
mod replies;
mod tracker;

pub use self::client::{Client, Outcome};
pub use self::leaf::SendGoal;
pub use self::replies::Replies;
pub use self::tracker::{Timeouts, Tracker};

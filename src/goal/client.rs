use core::fmt::Debug;
use core::task::{Context, Poll};

use super::Replies;

/// The way to one server, through some client library. No method may block.
pub trait Client {
    /// What the server is asked to do. A goal that differs from the last one replaces it.
    type Goal: Clone + Debug + PartialEq;
    /// What the server says of its progress.
    type Feedback;
    /// What the server says at the end, whether or not it succeeded.
    type Result;

    /// Sends `goal`, and passes on all that the server says of it to `replies`.
    fn send(&self, goal: Self::Goal, replies: Replies<Self::Feedback, Self::Result>);

    /// Whether the server can be reached. If not, wakes `task` once it can.
    #[allow(unused_variables)]
    fn poll_ready(&self, task: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }
}

/// How a goal ended on its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The server did it.
    Succeeded,
    /// The server gave up.
    Aborted,
    /// The server stopped because someone asked it to.
    Cancelled,
}

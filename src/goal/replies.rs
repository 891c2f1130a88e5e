//! The two ends of one goal: the client library's [`Replies`], and the leaf's [`Sent`].

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt::{self, Display};
use core::task::Waker;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Outcome;
use crate::bell::Bell;

/// Where a [`Client`](super::Client) reports what the server says of one goal: its feedback `F`
/// and its result `R`.
///
/// Calls may come from any thread, in any order, and after the leaf has gone. The first that ends
/// the goal counts. If every clone is dropped before that, the goal is lost.
pub struct Replies<F, R>(Arc<Reporter<F, R>>);

impl<F, R> Replies<F, R> {
    /// The server has accepted the goal, and `cancel` asks it to stop.
    ///
    /// `cancel` must not block. It is called at most once: from here, if the leaf has given the goal
    /// up already. Report the answer with [`cancelled`](Self::cancelled) or [`finished`](Self::finished).
    pub fn accepted(&self, cancel: impl FnOnce() + Send + 'static) {
        self.0.0.update(|inbox| {
            if !inbox.is_accepted {
                inbox.is_accepted = true;
                inbox.cancel = Some(Box::new(cancel));
            }
        });
    }

    /// The server will not take the goal.
    pub fn rejected(&self, reason: impl Display) {
        self.0.0.end(Ending::Rejected(reason.to_string()));
    }

    /// The server reports progress. The leaf gets the latest report in each tick.
    pub fn feedback(&self, feedback: F) {
        self.0.0.update(|inbox| inbox.feedback = Some(feedback));
    }

    /// The server has acknowledged the cancel, so the leaf need not hold any longer.
    pub fn cancelled(&self) {
        self.0.0.end(Ending::Cancelled);
    }

    /// The goal has ended with this result.
    pub fn finished(&self, outcome: Outcome, result: R) {
        self.0.0.end(Ending::Finished(outcome, result));
    }

    /// No result will come, as when the server has gone or was restarted. The goal is cancelled
    /// all the same, since the server may only be out of reach.
    pub fn lost(&self, reason: impl Display) {
        self.0.0.end(Ending::Lost(reason.to_string()));
    }

    /// Whether the leaf still wants the goal to be reached.
    pub fn is_wanted(&self) -> bool {
        self.0.0.lock().is_wanted
    }
}

impl<F, R> Clone for Replies<F, R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F, R> fmt::Debug for Replies<F, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replies").finish_non_exhaustive()
    }
}

/// What all clones of a [`Replies`] share, so that dropping the last is noticed.
struct Reporter<F, R>(Arc<Mailbox<F, R>>);

impl<F, R> Drop for Reporter<F, R> {
    fn drop(&mut self) {
        self.0.end(Ending::Lost("the client stopped listening".into()));
    }
}

pub(super) enum Ending<R> {
    Rejected(String),
    Cancelled,
    Finished(Outcome, R),
    Lost(String),
}

pub(super) enum Progress<R> {
    Unanswered,
    Accepted,
    Ended(Ending<R>),
}

/// The leaf's end of a goal. Dropping it cancels the goal.
pub(super) struct Sent<F, R>(Arc<Mailbox<F, R>>);

impl<F, R> Sent<F, R> {
    pub(super) fn new() -> (Self, Replies<F, R>) {
        let inbox = Inbox {
            is_accepted: false,
            is_wanted: true,
            is_over_on_server: false,
            cancel: None,
            feedback: None,
            ending: None,
        };
        let mailbox = Arc::new(Mailbox { inbox: Mutex::new(inbox), bell: Bell::default() });
        (Self(Arc::clone(&mailbox)), Replies(Arc::new(Reporter(mailbox))))
    }

    /// Takes the news, with the latest feedback. Any later news wakes `waker`. Until the goal
    /// `may_succeed`, its success reads as an acceptance.
    pub(super) fn read(&self, waker: &Waker, may_succeed: bool) -> (Progress<R>, Option<F>) {
        self.0.bell.connect(waker);
        let mut inbox = self.0.lock();
        let must_wait =
            !may_succeed && matches!(inbox.ending, Some(Ending::Finished(Outcome::Succeeded, _)));
        let progress = match inbox.ending.take_if(|_| !must_wait) {
            Some(ending) => Progress::Ended(ending),
            None if inbox.is_accepted || must_wait => Progress::Accepted,
            None => Progress::Unanswered,
        };
        (progress, inbox.feedback.take())
    }

    pub(super) fn has_ended(&self, waker: &Waker) -> bool {
        matches!(self.read(waker, true).0, Progress::Ended(_))
    }

    pub(super) fn cancel(&self) {
        self.0.bell.disconnect();
        self.0.update(|inbox| inbox.is_wanted = false);
    }
}

impl<F, R> Drop for Sent<F, R> {
    fn drop(&mut self) {
        self.cancel();
    }
}

struct Mailbox<F, R> {
    inbox: Mutex<Inbox<F, R>>,
    bell: Bell,
}

struct Inbox<F, R> {
    is_accepted: bool,
    is_wanted: bool,
    is_over_on_server: bool,
    cancel: Option<Box<dyn FnOnce() + Send>>,
    feedback: Option<F>,
    ending: Option<Ending<R>>,
}

impl<F, R> Mailbox<F, R> {
    fn end(&self, ending: Ending<R>) {
        self.update(|inbox| {
            inbox.is_over_on_server |= !matches!(ending, Ending::Lost(_));
            inbox.ending.get_or_insert(ending);
        });
    }

    /// Every change goes through here, so the cancel is sent whichever of its causes comes last.
    fn update(&self, change: impl FnOnce(&mut Inbox<F, R>)) {
        let mut inbox = self.lock();
        change(&mut inbox);
        let is_over = inbox.is_over_on_server;
        let cancel = if is_over || !inbox.is_wanted { inbox.cancel.take() } else { None };
        // The closure may report, or own the last `Replies`.
        drop(inbox);
        if let Some(cancel) = cancel.filter(|_| !is_over) {
            cancel();
        }
        self.bell.ring();
    }

    fn lock(&self) -> MutexGuard<'_, Inbox<F, R>> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Debug};
use core::task::{Context, Waker};
use core::time::Duration;

use super::replies::{Ending, Progress, Sent};
use super::{Client, Outcome};
use crate::observe::Description;
use crate::work::ambient;
use crate::{Status, Wake};

/// How long a leaf waits for its server, on the context's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// For the server to be there. The default is 10 s.
    pub wait_for_server: Duration,
    /// For it to accept or reject a goal. The default is 2 s.
    pub server_timeout: Duration,
    /// For it to acknowledge a cancel. The default is 2 s.
    pub cancel_timeout: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            wait_for_server: Duration::from_secs(10),
            server_timeout: Duration::from_secs(2),
            cancel_timeout: Duration::from_secs(2),
        }
    }
}

/// A later leaf may change the goal in the same tick without marking the context, so the goal is
/// read once more after so long. The length is odd, so that the tick is seldom that leaf's too.
const RECHECK: Duration = Duration::from_millis(33);

/// Follows a goal from sending to its end, for a leaf of your own. Call each method from the
/// method of [`Action`](crate::Action) that has its name. Dropping it cancels the goal.
pub struct Tracker<K: Client> {
    pub(super) timeouts: Timeouts,
    current: Option<(K::Goal, SentBy<K>)>,
    /// Goes on until the current goal is accepted, so that a robot does not stop in between.
    /// Then it is cancelled, and the current goal can neither succeed nor be replaced before it ends.
    replaced: Option<SentBy<K>>,
    /// Whether a newer goal waits to be sent, so that the current one's result answers nothing.
    is_outdated: bool,
    waiting: Option<(Awaited, Duration)>,
    recheck: Option<Duration>,
    feedback: Option<K::Feedback>,
    result: Option<K::Result>,
    reason: Option<String>,
    wakes_driver: bool,
    /// Last, so that it outlives the cancels of a drop.
    client: K,
}

type SentBy<K> = Sent<<K as Client>::Feedback, <K as Client>::Result>;

#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Server,
    Answer,
    Cancel,
}

impl<K: Client> Tracker<K> {
    /// Sends nothing until the first tick.
    pub fn new(client: K, timeouts: Timeouts) -> Self {
        Self {
            client,
            timeouts,
            current: None,
            replaced: None,
            is_outdated: false,
            waiting: None,
            recheck: None,
            feedback: None,
            result: None,
            reason: None,
            wakes_driver: false,
        }
    }

    /// Has the server work on `goal`, which replaces any other. `now` is the context's time.
    pub fn tick(&mut self, goal: &K::Goal, now: Duration) -> Status {
        if self.reason.is_some() && self.holds() {
            return self.fail_once_stopped(now);
        }
        let (waker, recheck) = (self.waker(), self.recheck.take());
        let mut progress = self.read(&waker);
        self.is_outdated = self.current.as_ref().is_none_or(|(sent, _)| differ(sent, goal));
        let may_send = match progress {
            // Only one goal is unanswered at a time, or the server might take the older one last.
            Some(Progress::Unanswered) => false,
            Some(Progress::Accepted) => self.replaced.is_none(),
            Some(Progress::Ended(_)) | None => true,
        };
        if self.is_outdated && may_send {
            if matches!(progress, Some(Progress::Ended(_))) {
                self.current = None;
            }
            if self.client.poll_ready(&mut Context::from_waker(&waker)).is_pending() {
                return self.wait(Awaited::Server, now);
            }
            self.send(goal);
            progress = self.read(&waker);
        }
        match progress {
            None | Some(Progress::Unanswered) => self.wait(Awaited::Answer, now),
            Some(Progress::Accepted) if self.replaced.is_some() => self.wait(Awaited::Cancel, now),
            Some(Progress::Accepted) => {
                self.waiting = None;
                let is_recheck = self.feedback.is_none() && recheck.is_some_and(|due| due <= now);
                self.recheck = (!is_recheck).then(|| now.saturating_add(RECHECK));
                Status::Running
            }
            Some(Progress::Ended(ending)) => self.conclude(ending, now),
        }
    }

    /// Cancels the goal, and holds until that is acknowledged. Fails if it is not in time.
    pub fn wind_down(&mut self, now: Duration) -> Status {
        let waker = self.waker();
        self.current.iter().map(|(_, sent)| sent).chain(&self.replaced).for_each(Sent::cancel);
        self.replaced.take_if(|replaced| replaced.has_ended(&waker));
        if let Some(Progress::Ended(ending)) = self.read(&waker) {
            self.current = None;
            match ending {
                Ending::Finished(Outcome::Cancelled, result) => self.result = Some(result),
                Ending::Finished(..) if !self.holds() && !self.is_outdated => {
                    return self.conclude(ending, now);
                }
                _ => {}
            }
        }
        if self.holds() { self.wait(Awaited::Cancel, now) } else { Status::Running }
    }

    /// Cancels the goal, if it has not ended, without waiting.
    pub fn end(&mut self) {
        (self.current, self.replaced, self.waiting, self.recheck) = (None, None, None, None);
    }

    /// Whether the server may be working on a goal.
    pub fn holds(&self) -> bool {
        self.current.is_some() || self.replaced.is_some()
    }

    /// At the next time limit, or when the goal may have changed. The server's messages wake an
    /// [`AsyncLoop`](crate::drive::AsyncLoop), and every other driver polls.
    pub fn wake(&self) -> Wake {
        if !(self.wakes_driver && ambient::is_asking()) {
            return Wake::POLL;
        }
        let deadline = self.waiting.map(|(_, deadline)| deadline).or(self.recheck);
        deadline.map_or(Wake::NEVER, Wake::at).or(Wake::ON_CHANGE)
    }

    /// Gives the reason for a failure, or says what the leaf waits for.
    pub fn describe(&self, description: &mut Description<'_>) {
        match (&self.reason, self.waiting) {
            (Some(reason), None) => description.reason(reason),
            (_, Some((Awaited::Server, _))) => description.value("waiting for", "the server"),
            (_, Some((Awaited::Answer, _))) => description.value("waiting for", "an answer"),
            (_, Some((Awaited::Cancel, _))) => description.value("waiting for", "the cancel"),
            (None, None) => {}
        }
    }

    /// The latest feedback that has not been taken.
    pub fn take_feedback(&mut self) -> Option<K::Feedback> {
        self.feedback.take()
    }

    /// The server's result, once the goal has ended, whether or not it succeeded.
    pub fn take_result(&mut self) -> Option<K::Result> {
        self.result.take()
    }

    fn waker(&mut self) -> Waker {
        let waker = ambient::waker();
        self.wakes_driver = waker.is_some();
        waker.unwrap_or_else(|| Waker::noop().clone())
    }

    fn read(&mut self, waker: &Waker) -> Option<Progress<K::Result>> {
        let (progress, feedback) = self.current.as_ref()?.1.read(waker, self.replaced.is_none());
        self.feedback = feedback.or(self.feedback.take());
        if let (Progress::Accepted, Some(replaced)) = (&progress, &self.replaced) {
            replaced.cancel();
            if replaced.has_ended(waker) {
                self.replaced = None;
                return self.read(waker);
            }
        }
        Some(progress)
    }

    fn send(&mut self, goal: &K::Goal) {
        let (sent, replies) = Sent::new();
        if let Some((_, running)) = self.current.replace((goal.clone(), sent)) {
            self.replaced = Some(running);
        }
        (self.waiting, self.feedback, self.reason, self.is_outdated) = (None, None, None, false);
        self.client.send(goal.clone(), replies);
    }

    fn wait(&mut self, awaited: Awaited, now: Duration) -> Status {
        let (limit, fault) = match awaited {
            Awaited::Server => (self.timeouts.wait_for_server, "was not found"),
            Awaited::Answer => (self.timeouts.server_timeout, "did not answer"),
            Awaited::Cancel => (self.timeouts.cancel_timeout, "did not acknowledge the cancel"),
        };
        self.waiting.take_if(|(it, _)| *it != awaited);
        let (_, deadline) = *self.waiting.get_or_insert((awaited, now.saturating_add(limit)));
        if now < deadline {
            return Status::Running;
        }
        if awaited == Awaited::Cancel {
            self.replaced = None;
        }
        self.fail(format!("the server {fault} within {limit:?}"), now)
    }

    fn conclude(&mut self, ending: Ending<K::Result>, now: Duration) -> Status {
        let outcome = match ending {
            Ending::Rejected(why) => {
                return self.fail(format!("the goal was rejected: {why}"), now);
            }
            Ending::Lost(why) => return self.fail(format!("the goal was lost: {why}"), now),
            Ending::Cancelled => Outcome::Cancelled,
            Ending::Finished(outcome, result) => {
                self.result = Some(result);
                outcome
            }
        };
        match outcome {
            Outcome::Aborted => self.fail("the server aborted the goal".into(), now),
            Outcome::Cancelled => self.fail("someone else cancelled the goal".into(), now),
            Outcome::Succeeded => {
                self.end();
                Status::Success
            }
        }
    }

    fn fail(&mut self, reason: String, now: Duration) -> Status {
        (self.current, self.waiting, self.reason) = (None, None, Some(reason));
        self.fail_once_stopped(now)
    }

    /// A goal that was to be replaced may still be moving the robot.
    fn fail_once_stopped(&mut self, now: Duration) -> Status {
        let waker = self.waker();
        self.replaced.iter().for_each(Sent::cancel);
        if self.replaced.as_ref().is_some_and(|replaced| !replaced.has_ended(&waker)) {
            return self.wait(Awaited::Cancel, now);
        }
        self.end();
        Status::Failure
    }
}

impl<K: Client> Debug for Tracker<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goal = self.current.as_ref().map(|(goal, _)| goal);
        f.debug_struct("Tracker").field("goal", &goal).finish_non_exhaustive()
    }
}

/// A goal with a NaN in it is unequal to itself, and would be sent again for ever.
#[allow(clippy::eq_op)]
fn differ<G: Debug + PartialEq>(old: &G, new: &G) -> bool {
    old != new && (old == old || format!("{old:?}") != format!("{new:?}"))
}

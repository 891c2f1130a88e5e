//! One goal, as its client sees it.
//!
//! While two nodes are finding each other, a reply can be lost. A goal is never sent twice, but its
//! status or feedback also shows that it was accepted, and the other requests can be repeated.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use pleach::goal::{Outcome, Replies};
use ros2_client::ReadError;
use ros2_client::action::{GetResultResponse, SendGoalRequest, SendGoalResponse};
use ros2_client::action_msgs::{
    CancelGoalResponse, CancelGoalResponseEnum, GoalId, GoalInfo, GoalStatusArray, GoalStatusEnum,
};
use ros2_client::builtin_interfaces::Time;
use ros2_client::dds::rustdds::GUID;

use crate::dds::{Address, Doorbell, Need, Opening, Payload, RequestId, Requester, Servers};
use crate::{ActionType, Error};

/// How long a goal that was given up is remembered, in order to cancel it if its server turns up.
const MEMORY: Duration = Duration::from_secs(15 * 60);

pub(super) struct Services<A: ActionType> {
    pub(super) goal: Requester<SendGoalRequest<Payload<A::Goal>>, SendGoalResponse>,
    pub(super) result: Requester<GoalId, GetResultResponse<Payload<A::Result>>>,
    pub(super) cancel: Requester<GoalInfo, CancelGoalResponse>,
}

impl<A: ActionType> Services<A> {
    pub(super) fn open(action: &Address, opening: Opening<'_>) -> Result<Self, Error> {
        let [goal, result, cancel] = &action.services();
        Ok(Self {
            goal: Requester::open(goal, opening)?,
            result: Requester::open(result, opening)?,
            cancel: Requester::open(cancel, opening)?,
        })
    }

    pub(super) fn are_acknowledged(&self) -> bool {
        self.goal.is_acknowledged()
            && self.result.is_acknowledged()
            && self.cancel.is_acknowledged()
    }
}

pub(super) struct Sent<A: ActionType> {
    pub(super) id: GoalId,
    replies: Replies<A::Feedback, A::Result>,
    doorbell: Doorbell,
    stage: Stage,
    /// Those that may have got the goal.
    recipients: BTreeSet<GUID>,
    /// Those that have been asked for its result.
    asked: BTreeSet<GUID>,
    result: Requests,
    cancel: Requests,
    is_cancel_refused: bool,
    given_up: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unanswered(RequestId),
    Accepted,
    /// Its status says that it has ended, and the result is still to come.
    Ended,
    Done,
}

impl<A: ActionType> Sent<A> {
    pub(super) fn new(
        id: GoalId,
        request: RequestId,
        replies: Replies<A::Feedback, A::Result>,
        recipients: BTreeSet<GUID>,
        doorbell: Doorbell,
    ) -> Self {
        Self {
            id,
            replies,
            doorbell,
            stage: Stage::Unanswered(request),
            recipients,
            asked: BTreeSet::new(),
            result: Requests::default(),
            cancel: Requests::default(),
            is_cancel_refused: false,
            given_up: None,
        }
    }

    pub(super) fn hear_answer(&mut self, request: RequestId, is_accepted: bool) {
        if self.stage != Stage::Unanswered(request) {
            return;
        }
        if is_accepted {
            self.accept();
        } else {
            self.stage = Stage::Done;
            self.replies.rejected("ROS 2 does not say why");
        }
    }

    pub(super) fn hear_statuses(&mut self, statuses: &GoalStatusArray) {
        let mut statuses = statuses.status_list.iter();
        let Some(ours) = statuses.find(|it| it.goal_info.goal_id == self.id) else { return };
        self.accept();
        if self.stage == Stage::Accepted && outcome(ours.status).is_some() {
            self.stage = Stage::Ended;
        }
    }

    pub(super) fn hear_feedback(&mut self, feedback: A::Feedback) {
        self.accept();
        self.replies.feedback(feedback);
    }

    pub(super) fn awaits_result(&self, request: RequestId) -> bool {
        self.result.ids.contains(&request)
    }

    pub(super) fn hear_result(&mut self, status: GoalStatusEnum, result: A::Result) {
        match outcome(status) {
            Some(outcome) => {
                self.stage = Stage::Done;
                self.replies.finished(outcome, result);
            }
            None => self.replies.lost("the server does not know it, and may have been restarted"),
        }
    }

    /// Whose message it was is lost with it, but no other would be easier to read.
    pub(super) fn hear_noise(&self, part: &str, error: &ReadError) {
        self.replies.lost(format_args!("the {part} does not fit its Rust type: {error}"));
    }

    pub(super) fn hear_cancel(&mut self, request: RequestId, code: CancelGoalResponseEnum) {
        use CancelGoalResponseEnum as Code;

        match code {
            _ if !self.cancel.ids.contains(&request) => {}
            // The cancel may have overtaken the goal.
            _ if matches!(self.stage, Stage::Unanswered(_)) => {}
            Code::None | Code::UnknownGoal => {
                self.stage = Stage::Done;
                self.replies.cancelled();
            }
            Code::Rejected | Code::GoalTerminated => self.is_cancel_refused = true,
        }
    }

    pub(super) fn is_forgotten(&self) -> bool {
        self.stage == Stage::Done || self.given_up.is_some_and(|since| since.elapsed() >= MEMORY)
    }

    /// Sends the requests that are due.
    pub(super) fn follow_up(&mut self, services: &mut Services<A>, servers: &Servers) -> Need {
        let present = servers.present();
        if present.is_disjoint(&self.recipients) {
            self.replies.lost("the server has gone");
        }
        if !self.replies.is_wanted() {
            self.given_up.get_or_insert_with(Instant::now);
        }
        let must_cancel = self.given_up.is_some() && !self.is_cancel_refused;
        match self.stage {
            _ if present.is_empty() => return Need::Nothing,
            // The program may end before a slow server has accepted the goal.
            Stage::Unanswered(_) if must_cancel => return self.cancel(services),
            // The leaf rings only for a goal that has been accepted.
            Stage::Unanswered(_) => return Need::Timer,
            Stage::Done => return Need::Nothing,
            Stage::Accepted | Stage::Ended => {}
        }

        // A server that was killed seems to be there for a while, so its successor is asked.
        if servers.is_ready() && !present.is_subset(&self.asked) {
            self.asked = present;
            self.result.send(|| services.result.send(self.id));
        }
        if self.stage == Stage::Ended {
            self.result.repeat(|| services.result.send(self.id));
            Need::Timer
        } else if must_cancel {
            self.cancel(services)
        } else {
            Need::Nothing
        }
    }

    fn cancel(&mut self, services: &mut Services<A>) -> Need {
        let goal = GoalInfo { goal_id: self.id, stamp: Time::ZERO };
        self.cancel.repeat(|| services.cancel.send(goal));
        Need::Delivery
    }

    fn accept(&mut self) {
        if let Stage::Unanswered(_) = self.stage {
            (self.stage, self.cancel) = (Stage::Accepted, Requests::default());
            let doorbell = self.doorbell.clone();
            self.replies.accepted(move || doorbell.ring());
        }
    }
}

fn outcome(status: GoalStatusEnum) -> Option<Outcome> {
    use GoalStatusEnum::*;

    match status {
        Succeeded => Some(Outcome::Succeeded),
        Aborted => Some(Outcome::Aborted),
        Canceled => Some(Outcome::Cancelled),
        Unknown | Accepted | Executing | Canceling => None,
    }
}

/// One request, and its repeats.
#[derive(Default)]
struct Requests {
    ids: Vec<RequestId>,
    last: Option<Instant>,
}

impl Requests {
    const FIRST_PAUSE: Duration = Duration::from_millis(250);

    fn send(&mut self, send: impl FnOnce() -> Result<RequestId, Error>) {
        self.ids.extend(send());
        self.last = Some(Instant::now());
    }

    /// Sends, unless the last time was too recent. Each pause is twice the one before.
    fn repeat(&mut self, send: impl FnOnce() -> Result<RequestId, Error>) {
        let pause = Self::FIRST_PAUSE * (1 << self.ids.len().saturating_sub(1).min(8));
        if self.last.is_none_or(|last| last.elapsed() >= pause) {
            self.send(send);
        }
    }
}

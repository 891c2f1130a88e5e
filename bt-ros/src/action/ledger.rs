//! The goals of an action server, and ROS 2's protocol for them.

use std::mem;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use event_listener::Event;
use pleach::End;
use pleach::drive::Remote;
use ros2_client::RmwRequestId;
use ros2_client::action::{FeedbackMessage, GetResultResponse, SendGoalRequest, SendGoalResponse};
use ros2_client::action_msgs::{
    CancelGoalRequest, CancelGoalResponse, CancelGoalResponseEnum as Code, GoalId, GoalInfo,
    GoalStatus, GoalStatusArray, GoalStatusEnum as Status,
};
use ros2_client::builtin_interfaces::Time;
use ros2_client::dds::rustdds::{RepresentationIdentifier, serialization};

use crate::clock::RosClock;
use crate::dds::{
    Address, Doorbell, Endpoint, Graph, Need, Opening, Payload, RawActionServer, Responder, all,
    lock, shielded,
};
use crate::{ActionType, Error};

/// A result is kept for so long, for a client that asks late.
const MEMORY: Duration = Duration::from_secs(60);
/// A node that is leaving stays for a client that has not yet asked for its result.
const TIME_TO_ASK: Duration = Duration::from_secs(2);
/// Every status message lists all the goals that are kept.
const MOST_GOALS: usize = 256;

pub(super) type Filter<A> = Box<dyn FnMut(&<A as ActionType>::Goal) -> bool + Send>;

pub(super) struct Ledger<A: ActionType> {
    server: RawActionServer<A>,
    answers: Responder<SendGoalResponse>,
    results: Responder<GetResultResponse<Payload<A::Result>>>,
    cancels: Responder<CancelGoalResponse>,
    /// Oldest first.
    records: Vec<Record<A>>,
    /// Which goals to accept. `None` while nobody serves.
    pub(super) filter: Option<Filter<A>>,
    pub(super) arrived: Event,
    is_status_stale: bool,
    clock: Arc<RosClock>,
    doorbell: Doorbell,
}

struct Record<A: ActionType> {
    info: GoalInfo,
    status: Status,
    /// Until the program takes it.
    goal: Option<A::Goal>,
    must_stop: bool,
    /// Stops the run for this goal.
    remote: Option<Remote>,
    result: Option<(A::Result, Instant)>,
    result_requests: Vec<RmwRequestId>,
    is_fetched: bool,
}

impl<A: ActionType<Result: Default>> Record<A> {
    fn stop(&mut self) {
        self.must_stop = true;
        self.remote.iter().for_each(Remote::wind_down);
        if self.goal.take().is_some() {
            self.finish(End::Halted, A::Result::default());
        }
    }

    fn finish(&mut self, end: End, result: A::Result) {
        self.status = match end {
            End::Success => Status::Succeeded,
            End::Halted if self.status == Status::Canceling => Status::Canceled,
            End::Halted | End::Failure => Status::Aborted,
        };
        (self.remote, self.result) = (None, Some((result, Instant::now())));
    }
}

impl<A: ActionType<Result: Default>> Ledger<A> {
    pub(super) fn open(
        address: &Address,
        opening: Opening<'_>,
        clock: Arc<RosClock>,
    ) -> Result<Self, Error> {
        let [answers, results, cancels] = &address.services();
        Ok(Self {
            server: opening.action_server::<A>(address)?,
            answers: Responder::new(answers),
            results: Responder::new(results),
            cancels: Responder::new(cancels),
            records: Vec::new(),
            filter: None,
            arrived: Event::new(),
            is_status_stale: false,
            clock,
            doorbell: opening.doorbell(),
        })
    }

    /// Hands over the goal that waits, if one does.
    pub(super) fn take(&mut self) -> Option<(GoalId, A::Goal)> {
        let record = self.records.last_mut()?;
        let taken = (record.info.goal_id, record.goal.take()?);
        record.status = Status::Executing;
        self.announce();
        Some(taken)
    }

    pub(super) fn attach(&mut self, id: GoalId, remote: Remote) {
        let Some(record) = self.unfinished(id) else { return };
        record.remote = Some(remote);
        if record.must_stop {
            record.stop();
        }
    }

    pub(super) fn feedback(&mut self, goal_id: GoalId, feedback: A::Feedback) {
        let message = FeedbackMessage { goal_id, feedback: Payload(feedback) };
        // A subscriber that is far behind misses some.
        _ = self.server.feedback_publisher().publish(message);
    }

    /// Only the first end of a goal counts.
    pub(super) fn finish(&mut self, id: GoalId, end: End, result: A::Result) {
        if let Some(record) = self.unfinished(id) {
            record.finish(end, result);
            self.announce();
        }
    }

    pub(super) fn close(&mut self) {
        self.filter = None;
        self.records.iter_mut().filter(|it| it.goal.is_some()).for_each(Record::stop);
        self.announce();
    }

    fn unfinished(&mut self, id: GoalId) -> Option<&mut Record<A>> {
        self.records.iter_mut().find(|it| it.info.goal_id == id && it.result.is_none())
    }

    fn announce(&mut self) {
        self.is_status_stale = true;
        self.doorbell.ring();
    }

    fn hear_goal(&mut self, request: SendGoalRequest<Payload<A::Goal>>) -> SendGoalResponse {
        let SendGoalRequest { goal_id, goal: Payload(goal) } = request;
        let stamp = Time::from_nanos(self.clock.stamp().nanoseconds());
        let is_new = self.records.iter().all(|it| it.info.goal_id != goal_id);
        let accepted = is_new
            && self.filter.as_mut().and_then(|filter| shielded(|| filter(&goal))).unwrap_or(false);
        if accepted {
            self.records.iter_mut().for_each(Record::stop);
            self.records.push(Record {
                info: GoalInfo { goal_id, stamp },
                status: Status::Accepted,
                goal: Some(goal),
                must_stop: false,
                remote: None,
                result: None,
                result_requests: Vec::new(),
                is_fetched: false,
            });
            self.is_status_stale = true;
            self.arrived.notify(usize::MAX);
        }
        SendGoalResponse { accepted, stamp }
    }

    /// A request names a goal, or all that were accepted by a time, or both. With neither, it is
    /// for all.
    fn hear_cancel(&mut self, GoalInfo { goal_id, stamp }: GoalInfo) -> CancelGoalResponse {
        let (has_id, has_time) = (goal_id != GoalId::ZERO, stamp != Time::ZERO);
        let is_meant = |it: &GoalInfo| {
            it.goal_id == goal_id || if has_time { it.stamp <= stamp } else { !has_id }
        };
        let (mut goals_canceling, mut is_known) = (Vec::new(), false);
        for record in self.records.iter_mut().filter(|it| is_meant(&it.info)) {
            is_known = true;
            if record.result.is_none() {
                record.status = Status::Canceling;
                record.stop();
                goals_canceling.push(record.info.clone());
                self.is_status_stale = true;
            }
        }
        let return_code = match is_known {
            _ if !goals_canceling.is_empty() || !has_id || has_time => Code::None,
            true => Code::GoalTerminated,
            false => Code::UnknownGoal,
        };
        CancelGoalResponse { return_code, goals_canceling }
    }

    fn hear_result_request(&mut self, request: RmwRequestId, id: GoalId) {
        match self.records.iter_mut().find(|it| it.info.goal_id == id) {
            Some(record) => record.result_requests.push(request),
            None => {
                let result = Payload(A::Result::default());
                self.results.reply(request, GetResultResponse { status: Status::Unknown, result });
            }
        }
    }

    /// Answers those who wait for a goal that has ended, and forgets old goals.
    fn settle(&mut self) -> Need {
        let mut need = Need::Nothing;
        let mut excess = self.records.len().saturating_sub(MOST_GOALS);
        self.records.retain_mut(|record| {
            let Some((result, ended)) = &record.result else { return true };
            for request in record.result_requests.drain(..) {
                let (status, result) = (record.status, Payload(result.clone()));
                self.results.reply(request, GetResultResponse { status, result });
                record.is_fetched = true;
            }
            if !record.is_fetched && ended.elapsed() < TIME_TO_ASK {
                need = Need::Delivery;
            }
            let is_kept = excess == 0 && ended.elapsed() < MEMORY;
            excess = excess.saturating_sub(1);
            is_kept
        });
        need
    }
}

impl<A: ActionType<Result: Default>> Endpoint for Mutex<Ledger<A>> {
    fn spin(&self, graph: &Graph, _: Opening<'_>) -> Need {
        let ledger = &mut *lock(self);
        for (id, request) in Vec::from_iter(all(|| ledger.server.receive_goal()).flatten()) {
            let response = ledger.hear_goal(request);
            ledger.answers.reply(id, response);
        }
        let cancels = all(|| ledger.server.receive_cancel_request()).flatten();
        for (id, goals) in Vec::from_iter(cancels.filter_map(|(id, it)| Some((id, open(&it)?)))) {
            let response = ledger.hear_cancel(goals);
            ledger.cancels.reply(id, response);
        }
        for (id, it) in Vec::from_iter(all(|| ledger.server.receive_result_request()).flatten()) {
            ledger.hear_result_request(id, it.goal_id);
        }
        let unfetched = ledger.settle();

        let Ledger { server, answers, results, cancels, records, is_status_stale, .. } = ledger;
        let need = unfetched
            .max(answers.flush(graph, |id, it| server.send_goal_response(id, it)))
            .max(cancels.flush(graph, |id, it| server.send_cancel_response(id, it)))
            .max(results.flush(graph, |id, it| server.send_result(id, it)));
        if mem::take(is_status_stale) {
            let status =
                |it: &Record<A>| GoalStatus { goal_info: it.info.clone(), status: it.status };
            let status_list = records.iter().map(status).collect();
            _ = server.send_goal_statuses(GoalStatusArray { status_list });
        }
        need
    }
}

/// ros2-client keeps the request's only field private.
fn open(request: &CancelGoalRequest) -> Option<GoalInfo> {
    let (mut bytes, encoding) = (Vec::new(), RepresentationIdentifier::CDR_LE);
    serialization::to_writer_with_rep_id(&mut bytes, request, encoding).ok()?;
    Some(serialization::deserialize_from_cdr_with_rep_id(&bytes, encoding).ok()?.0)
}

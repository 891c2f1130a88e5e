use std::fmt;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use pleach::goal::{Client, Replies};
use ros2_client::Subscription;
use ros2_client::action::{FeedbackMessage, SendGoalRequest};
use ros2_client::action_msgs::{GoalId, GoalStatusArray};

use super::sent::{Sent, Services};
use crate::dds::{
    DEFAULT_QOS, Doorbell, Endpoint, Graph, Need, Opening, Payload, STATUS_QOS, Servers, all, lock,
};
use crate::{ActionType, Error, Node};

/// The way to an action server, for the leaves of [`pleach::goal`].
///
/// With [`SendGoal`](pleach::goal::SendGoal) a goal is read from the context in each tick, and
/// replaced when it changes.
pub struct ActionClient<A: ActionType> {
    endpoint: Arc<Mutex<Goals<A>>>,
    node: Node,
}

impl Node {
    /// A client for the action `name`. All clients of one name and type share their connection.
    pub fn action_client<A: ActionType>(&self, name: &str) -> Result<ActionClient<A>, Error> {
        let endpoint = self.endpoint(name, (A::NAME, "action"), |address, opening| {
            let middleware = opening.hub.middleware;
            Ok(Mutex::new(Goals {
                feedback: opening.subscription(&address.feedback().topic(), DEFAULT_QOS)?,
                statuses: opening.subscription(&address.status().topic(), STATUS_QOS)?,
                services: Services::open(address, opening)?,
                servers: Servers::new(&address.services(), &[address.feedback()], middleware),
                doorbell: opening.doorbell(),
                sent: Vec::new(),
            }))
        })?;
        Ok(ActionClient { endpoint, node: self.clone() })
    }
}

impl<A: ActionType> Client for ActionClient<A> {
    type Goal = A::Goal;
    type Feedback = A::Feedback;
    type Result = A::Result;

    fn send(&self, goal: A::Goal, replies: Replies<A::Feedback, A::Result>) {
        let Goals { services, servers, doorbell, sent, .. } = &mut *lock(&self.endpoint);
        if let Some(mismatch) = servers.mismatch() {
            return replies.rejected(mismatch);
        }
        let id = GoalId::new_random();
        match services.goal.send(SendGoalRequest { goal_id: id, goal: Payload(goal) }) {
            Ok(request) => {
                sent.push(Sent::new(id, request, replies, servers.present(), doorbell.clone()));
                doorbell.ring();
            }
            Err(error) => replies.lost(error),
        }
    }

    fn poll_ready(&self, task: &mut Context<'_>) -> Poll<()> {
        lock(&self.endpoint).servers.poll_ready(task)
    }
}

impl<A: ActionType> Clone for ActionClient<A> {
    fn clone(&self) -> Self {
        Self { endpoint: Arc::clone(&self.endpoint), node: self.node.clone() }
    }
}

impl<A: ActionType> fmt::Debug for ActionClient<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActionClient").field(&A::NAME).finish()
    }
}

struct Goals<A: ActionType> {
    services: Services<A>,
    feedback: Subscription<FeedbackMessage<Payload<A::Feedback>>>,
    statuses: Subscription<GoalStatusArray>,
    servers: Servers,
    doorbell: Doorbell,
    sent: Vec<Sent<A>>,
}

impl<A: ActionType> Endpoint for Mutex<Goals<A>> {
    fn spin(&self, graph: &Graph, _: Opening<'_>) -> Need {
        let Goals { services, feedback, statuses, servers, sent, .. } = &mut *lock(self);
        for (request, answer) in services.goal.replies().flatten() {
            sent.iter_mut().for_each(|goal| goal.hear_answer(request, answer.accepted));
        }
        for (statuses, _) in all(|| statuses.take()).flatten() {
            sent.iter_mut().for_each(|goal| goal.hear_statuses(&statuses));
        }
        for received in all(|| feedback.take()) {
            match received {
                Ok((message, _)) => {
                    if let Some(goal) = sent.iter_mut().find(|goal| goal.id == message.goal_id) {
                        goal.hear_feedback(message.feedback.0);
                    }
                }
                Err(error) => sent.iter().for_each(|goal| goal.hear_noise("feedback", &error)),
            }
        }
        for received in services.result.replies() {
            match received {
                Ok((request, response)) => {
                    if let Some(goal) = sent.iter_mut().find(|goal| goal.awaits_result(request)) {
                        goal.hear_result(response.status, response.result.0);
                    }
                }
                Err(error) => sent.iter().for_each(|goal| goal.hear_noise("result", &error)),
            }
        }
        for (request, response) in services.cancel.replies().flatten() {
            sent.iter_mut().for_each(|goal| goal.hear_cancel(request, response.return_code));
        }

        let mut need = servers.update(graph, services.are_acknowledged());
        sent.retain(|goal| !goal.is_forgotten());
        for goal in sent {
            need = need.max(goal.follow_up(services, servers));
        }
        need
    }
}

use std::fmt;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use pleach::goal::{Client, Replies};

use super::sent::Sent;
use crate::dds::{
    Doorbell, Endpoint, Graph, Need, Opening, Payload, RawActionClient, Servers, all, lock,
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
                client: opening.action_client::<A>(address)?,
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
        let Goals { client, servers, doorbell, sent } = &mut *lock(&self.endpoint);
        if let Some(mismatch) = servers.mismatch() {
            return replies.rejected(mismatch);
        }
        match client.send_goal(Payload(goal)) {
            Ok(ids) => sent.push(Sent::new(ids, replies, servers.present(), doorbell.clone())),
            Err(error) => replies.lost(Error::dds(error)),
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
    client: RawActionClient<A>,
    servers: Servers,
    doorbell: Doorbell,
    sent: Vec<Sent<A>>,
}

impl<A: ActionType> Endpoint for Mutex<Goals<A>> {
    /// Every client hears the mail of all the others too, so most of it may concern no goal here.
    fn spin(&self, graph: &Graph, _: Opening<'_>) -> Need {
        let Goals { client, servers, sent, .. } = &mut *lock(self);
        for (request, answer) in all(|| client.goal_client().receive_response()).flatten() {
            sent.iter_mut().for_each(|goal| goal.hear_answer(request, answer.accepted));
        }
        for (statuses, _) in all(|| client.status_subscription().take()).flatten() {
            sent.iter_mut().for_each(|goal| goal.hear_statuses(&statuses));
        }
        for received in all(|| client.feedback_subscription().take()) {
            match received {
                Ok((message, _)) => {
                    if let Some(goal) = sent.iter_mut().find(|goal| goal.id == message.goal_id) {
                        goal.hear_feedback(message.feedback.0);
                    }
                }
                Err(error) => sent.iter().for_each(|goal| goal.hear_noise("feedback", &error)),
            }
        }
        for received in all(|| client.result_client().receive_response()) {
            match received {
                Ok((request, response)) => {
                    if let Some(goal) = sent.iter_mut().find(|goal| goal.awaits_result(request)) {
                        goal.hear_result(response.status, response.result.0);
                    }
                }
                Err(error) => sent.iter().for_each(|goal| goal.hear_noise("result", &error)),
            }
        }
        for (request, response) in all(|| client.cancel_client().receive_response()).flatten() {
            sent.iter_mut().for_each(|goal| goal.hear_cancel(request, response.return_code));
        }

        let mut need = servers.update(graph);
        sent.retain(|goal| !goal.is_forgotten());
        for goal in sent {
            need = need.max(goal.follow_up(client, servers));
        }
        need
    }
}

//! A tree as an action server.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pleach::drive::{AsyncLoop, Driven};
use pleach::{Action, End, Pass, Status, Wake};
use ros2_client::action_msgs::GoalId;

use super::ledger::Ledger;
use crate::dds::lock;
use crate::{ActionType, Error, Node};

/// Offers an action, and works on one goal at a time.
///
/// | Event | The tree | The goal |
/// | --- | --- | --- |
/// | The tree ends | | Succeeds, or is aborted |
/// | The client cancels | Is wound down | Is cancelled |
/// | A new goal is accepted | Is wound down | Is aborted, as in Nav2 |
/// | The driver's remote stops it | Is wound down or halted | Is aborted |
///
/// Once this is dropped, the node rejects new goals.
pub struct ActionServer<A: ActionType<Result: Default>> {
    ledger: Arc<Mutex<Ledger<A>>>,
    node: Node,
}

impl Node {
    /// Offers the action `name`, and accepts every goal.
    pub fn action_server<A: ActionType<Result: Default>>(
        &self,
        name: &str,
    ) -> Result<ActionServer<A>, Error> {
        self.action_server_if(name, |_| true)
    }

    /// Offers the action `name`, and rejects the goals that `accepts` does not like. Those leave the
    /// goal in progress alone. It runs on the node's thread, so it should be quick.
    pub fn action_server_if<A: ActionType<Result: Default>>(
        &self,
        name: &str,
        accepts: impl FnMut(&A::Goal) -> bool + Send + 'static,
    ) -> Result<ActionServer<A>, Error> {
        let ledger = self.endpoint(name, (A::NAME, "action"), |address, opening| {
            Ledger::open(address, opening, Arc::clone(&self.clock)).map(Mutex::new)
        })?;
        match &mut lock(&ledger).filter {
            Some(_) => return Err(Error(format!("this node offers the action `{name}` already"))),
            vacant => *vacant = Some(Box::new(accepts)),
        }
        Ok(ActionServer { ledger, node: self.clone() })
    }
}

impl<A: ActionType<Result: Default>> ActionServer<A> {
    /// Waits for the next goal. Gives `None` once the remote of `driver` has asked it to stop
    /// for good.
    pub async fn next_goal<S: FnMut(Duration) -> F, F: Future>(
        &mut self,
        driver: &mut AsyncLoop<S>,
    ) -> Option<Goal<A>> {
        let next = async {
            loop {
                let arrived = lock(&self.ledger).arrived.listen();
                if let Some(taken) = lock(&self.ledger).take() {
                    return taken;
                }
                arrived.await;
            }
        };
        let (id, goal) = driver.unless_stopped(next).await?;
        Some(Goal { id, goal, ledger: Arc::clone(&self.ledger), _node: self.node.clone() })
    }
}

impl<A: ActionType<Result: Default>> Drop for ActionServer<A> {
    fn drop(&mut self) {
        lock(&self.ledger).close();
    }
}

impl<A: ActionType<Result: Default>> fmt::Debug for ActionServer<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActionServer").field(&A::NAME).finish()
    }
}

/// A goal that an [`ActionServer`] has accepted. It dereferences to what the client sent.
///
/// Dropping it before [`finish`](Self::finish) aborts it, with the default result.
pub struct Goal<A: ActionType<Result: Default>> {
    id: GoalId,
    goal: A::Goal,
    ledger: Arc<Mutex<Ledger<A>>>,
    _node: Node,
}

impl<A: ActionType<Result: Default>> Goal<A> {
    /// Has `driver` run `tree` until it ends, or until this goal is cancelled or replaced.
    ///
    /// `feedback` is called after each tick, and what it gives is sent if it has changed.
    pub async fn run<T: Action<C>, C: Driven + ?Sized, S: FnMut(Duration) -> F, F: Future>(
        &self,
        driver: &mut AsyncLoop<S>,
        tree: T,
        cx: &mut C,
        mut feedback: impl FnMut(&T, &C) -> A::Feedback,
    ) -> End {
        let mut last = None;
        let after_tick = |tree: &T, cx: &C| {
            let feedback = feedback(tree, cx);
            if last.as_ref() != Some(&feedback) {
                lock(&self.ledger).feedback(self.id, last.insert(feedback).clone());
            }
        };
        lock(&self.ledger).attach(self.id, driver.remote().this_run());
        driver.run(Reporting { tree, after_tick }, cx).await
    }

    /// Tells the client how the goal ended.
    pub fn finish(self, end: End, result: A::Result) {
        lock(&self.ledger).finish(self.id, end, result);
    }
}

impl<A: ActionType<Result: Default>> Deref for Goal<A> {
    type Target = A::Goal;

    fn deref(&self) -> &A::Goal {
        &self.goal
    }
}

impl<A: ActionType<Result: Default>> Drop for Goal<A> {
    fn drop(&mut self) {
        lock(&self.ledger).finish(self.id, End::Halted, A::Result::default());
    }
}

impl<A: ActionType<Result: Default>> fmt::Debug for Goal<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Goal").field(&self.goal).finish()
    }
}

/// A driver's hook runs before a tick, so its feedback would be late by a whole sleep.
struct Reporting<T, F> {
    tree: T,
    after_tick: F,
}

impl<C: ?Sized, T: Action<C>, F: FnMut(&T, &C)> Action<C> for Reporting<T, F> {
    fn start(&mut self, cx: &mut C) {
        self.tree.start(cx);
    }

    fn tick(&mut self, cx: &mut C) -> Status {
        let status = self.tree.tick(cx);
        (self.after_tick)(&self.tree, cx);
        status
    }

    fn end(&mut self, cx: &mut C, how: End) {
        self.tree.end(cx, how);
    }

    fn holds(&self) -> bool {
        self.tree.holds()
    }

    fn wind_down(&mut self, cx: &mut C) -> Status {
        let status = self.tree.wind_down(cx);
        (self.after_tick)(&self.tree, cx);
        status
    }

    fn wake(&self) -> Wake {
        self.tree.wake()
    }

    fn interrupt_pass(&mut self, cx: &mut C, pass: Pass) -> Option<End> {
        self.tree.interrupt_pass(cx, pass)
    }
}

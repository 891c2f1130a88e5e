use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::{Client, Timeouts, Tracker};
use crate::observe::Description;
use crate::{Action, Clock, End, Produces, Status, Wake};

type Input<C, G> = Box<dyn Fn(&C) -> G + Send + Sync>;
type OnFeedback<C, F> = Box<dyn FnMut(&mut C, F) + Send + Sync>;
type OnResult<C, R> = Box<dyn FnMut(&mut C, &R) + Send + Sync>;

/// An action that has a server work on a goal. `C` is the context, and `K` the [`Client`].
///
/// It [produces](Produces) the result of a goal that succeeds. The [module](super) has an example.
pub struct SendGoal<C: ?Sized, K: Client> {
    tracker: Tracker<K>,
    goal: Input<C, K::Goal>,
    on_feedback: OnFeedback<C, K::Feedback>,
    on_result: OnResult<C, K::Result>,
    result: Option<K::Result>,
}

impl<C: ?Sized, K: Client> SendGoal<C, K> {
    /// Reads the goal from the context in each tick, and sends it whenever it has changed.
    ///
    /// The leaf sleeps until the server speaks or the context
    /// [is marked as changed](crate::Wake::ON_CHANGE). It reads the goal once more shortly after any
    /// tick, in case a later leaf has changed it.
    pub fn new(client: K, goal: impl Fn(&C) -> K::Goal + Send + Sync + 'static) -> Self {
        Self {
            tracker: Tracker::new(client, Timeouts::default()),
            goal: Box::new(goal),
            on_feedback: Box::new(|_, _| {}),
            on_result: Box::new(|_, _| {}),
            result: None,
        }
    }

    /// Hands the latest feedback to the context, within a tick.
    #[must_use]
    pub fn on_feedback(
        self,
        receive: impl FnMut(&mut C, K::Feedback) + Send + Sync + 'static,
    ) -> Self {
        Self { on_feedback: Box::new(receive), ..self }
    }

    /// Shows the result to the context, within a tick, whether or not the goal succeeded.
    #[must_use]
    pub fn on_result(
        self,
        receive: impl FnMut(&mut C, &K::Result) + Send + Sync + 'static,
    ) -> Self {
        Self { on_result: Box::new(receive), ..self }
    }

    /// Sets [`Timeouts::wait_for_server`].
    #[must_use]
    pub fn wait_for_server(mut self, limit: Duration) -> Self {
        self.tracker.timeouts.wait_for_server = limit;
        self
    }

    /// Sets [`Timeouts::server_timeout`].
    #[must_use]
    pub fn server_timeout(mut self, limit: Duration) -> Self {
        self.tracker.timeouts.server_timeout = limit;
        self
    }

    /// Sets [`Timeouts::cancel_timeout`].
    #[must_use]
    pub fn cancel_timeout(mut self, limit: Duration) -> Self {
        self.tracker.timeouts.cancel_timeout = limit;
        self
    }

    fn pass_on_news(&mut self, cx: &mut C) {
        if let Some(feedback) = self.tracker.take_feedback() {
            (self.on_feedback)(cx, feedback);
        }
        self.result = self.tracker.take_result().inspect(|result| (self.on_result)(cx, result));
    }
}

impl<C: Clock + ?Sized, K: Client> Action<C> for SendGoal<C, K> {
    fn tick(&mut self, cx: &mut C) -> Status {
        let status = self.tracker.tick(&(self.goal)(cx), cx.now());
        self.pass_on_news(cx);
        status
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.tracker.end();
    }

    fn holds(&self) -> bool {
        self.tracker.holds()
    }

    fn wind_down(&mut self, cx: &mut C) -> Status {
        let status = self.tracker.wind_down(cx.now());
        self.pass_on_news(cx);
        status
    }

    fn wake(&self) -> Wake {
        self.tracker.wake()
    }

    fn describe(&self, description: &mut Description<'_>) {
        self.tracker.describe(description);
    }
}

impl<C: ?Sized, K: Client> Produces<K::Result> for SendGoal<C, K> {
    fn take(&mut self) -> Option<K::Result> {
        self.result.take()
    }
}

impl<C: ?Sized, K: Client> fmt::Debug for SendGoal<C, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SendGoal").field(&self.tracker).finish()
    }
}

#[cfg(feature = "serde")]
crate::save_afresh!(impl[C: ?Sized, K: Client] SendGoal<C, K>);

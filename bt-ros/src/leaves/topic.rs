use pleach::observe::Description;
use pleach::work::AwaitValue;
use pleach::xml::XmlNode;
use pleach::{Action, End, Produces, Status, Wake, save_afresh};

use crate::{Error, HasNode, MessageType};

/// A leaf that hands a message to a [`Publisher`](crate::Publisher), and succeeds at once.
#[derive(Debug, XmlNode)]
pub struct Publish<M: MessageType> {
    /// The name of the topic.
    #[input]
    pub topic_name: String,
    /// What to send.
    #[input]
    pub message: M,
    error: Option<Error>,
}

impl<M: MessageType> Publish<M> {
    /// Sends `message` to the topic `topic_name`.
    pub fn new(topic_name: impl Into<String>, message: M) -> Self {
        Self { topic_name: topic_name.into(), message, error: None }
    }
}

impl<C: HasNode + ?Sized, M: MessageType> Action<C> for Publish<M> {
    fn tick(&mut self, cx: &mut C) -> Status {
        let publisher = cx.node().publisher(&self.topic_name);
        self.error = publisher.and_then(|it| it.publish(self.message.clone())).err();
        self.error.is_none().into()
    }

    fn describe(&self, description: &mut Description<'_>) {
        if let Some(error) = &self.error {
            description.reason(error);
        }
    }
}

/// A leaf that runs until a [`Subscription`](crate::Subscription) has a message, and
/// [produces](Produces) it. Put a `Timeout` above it to limit the wait.
#[derive(Debug, XmlNode)]
pub struct Receive<M: MessageType> {
    /// The name of the topic.
    #[input]
    pub topic_name: String,
    /// Whether a message from before the leaf started will do.
    #[input(default = "false")]
    pub latest: bool,
    /// What was received.
    #[output]
    pub message: Option<M>,
    wait: Option<AwaitValue<M>>,
}

impl<M: MessageType> Receive<M> {
    /// Waits for the [next](crate::Subscription::next) message.
    pub fn next(topic_name: impl Into<String>) -> Self {
        Self { topic_name: topic_name.into(), latest: false, message: None, wait: None }
    }

    /// Takes the latest message, however old, and waits only if there has been none.
    pub fn latest(topic_name: impl Into<String>) -> Self {
        Self { latest: true, ..Self::next(topic_name) }
    }
}

impl<C: HasNode + ?Sized, M: MessageType> Action<C> for Receive<M> {
    fn start(&mut self, cx: &mut C) {
        self.wait = Some(match cx.node().subscription(&self.topic_name) {
            Ok(topic) if self.latest => AwaitValue::explained(topic.after(0)),
            Ok(topic) => AwaitValue::explained(topic.next()),
            Err(error) => AwaitValue::explained(async { Err(error) }),
        });
    }

    fn tick(&mut self, cx: &mut C) -> Status {
        let Some(wait) = &mut self.wait else { return Status::Failure };
        let status = wait.tick(cx);
        self.message = wait.take();
        status
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.wait = None;
    }

    fn wake(&self) -> Wake {
        self.wait.as_ref().map_or(Wake::POLL, Action::<C>::wake)
    }

    fn describe(&self, description: &mut Description<'_>) {
        if let Some(wait) = &self.wait {
            Action::<C>::describe(wait, description);
        }
    }
}

impl<M: MessageType> Produces<M> for Receive<M> {
    fn take(&mut self) -> Option<M> {
        self.message.take()
    }
}

save_afresh!(impl[M: MessageType] Publish<M>);
save_afresh!(impl[M: MessageType] Receive<M>);

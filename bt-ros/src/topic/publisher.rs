use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::dds::{DEFAULT_QOS, DEPTH, Endpoint, Graph, Need, Opening, Payload, SETTLING, lock};
use crate::{Error, MessageType, Node};

/// How long a new node is given to find the subscribers that were there before it.
const DISCOVERY: Duration = Duration::from_secs(1);

/// Sends messages to a topic, reliably.
///
/// DDS drops what is sent before the subscribers have been discovered. So a new publisher keeps its
/// last 10 messages back for a quarter of a second, or until its node is a second old.
pub struct Publisher<M: MessageType> {
    endpoint: Arc<Mutex<Outbox<M>>>,
    node: Node,
}

impl Node {
    /// A publisher on the topic `name`. All those of one name and type share their connection.
    pub fn publisher<M: MessageType>(&self, name: &str) -> Result<Publisher<M>, Error> {
        let endpoint = self.endpoint(name, (M::NAME, "msg"), |address, opening| {
            Ok(Mutex::new(Outbox {
                writer: opening.publisher(&address.topic(), DEFAULT_QOS)?,
                opens: Some((Instant::now() + SETTLING).max(opening.hub.joined + DISCOVERY)),
                held: VecDeque::new(),
            }))
        })?;
        Ok(Publisher { endpoint, node: self.clone() })
    }
}

impl<M: MessageType> Publisher<M> {
    /// Sends `message`, without blocking.
    pub fn publish(&self, message: M) -> Result<(), Error> {
        let mut outbox = lock(&self.endpoint);
        if outbox.opens.is_none() {
            return outbox.writer.publish(Payload(message)).map_err(Error::dds);
        }
        if outbox.held.len() == DEPTH {
            outbox.held.pop_front();
        }
        outbox.held.push_back(message);
        Ok(())
    }
}

impl<M: MessageType> Clone for Publisher<M> {
    fn clone(&self) -> Self {
        Self { endpoint: Arc::clone(&self.endpoint), node: self.node.clone() }
    }
}

impl<M: MessageType> fmt::Debug for Publisher<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Publisher").field(&M::NAME).finish()
    }
}

struct Outbox<M: MessageType> {
    writer: ros2_client::Publisher<Payload<M>>,
    /// `None` once that time has come.
    opens: Option<Instant>,
    held: VecDeque<M>,
}

impl<M: MessageType> Endpoint for Mutex<Outbox<M>> {
    fn spin(&self, _: &Graph, _: Opening<'_>) -> Need {
        let Outbox { writer, opens, held } = &mut *lock(self);
        if opens.take_if(|opens| *opens <= Instant::now()).is_some() {
            // The writer is new, so it has room.
            held.drain(..).for_each(|message| _ = writer.publish(Payload(message)));
        }
        match opens {
            None => Need::Nothing,
            Some(_) if held.is_empty() => Need::Timer,
            Some(_) => Need::Delivery,
        }
    }
}

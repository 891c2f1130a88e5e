use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::dds::{
    DEFAULT_QOS, DEPTH, Endpoint, Graph, Need, Opening, PATIENCE, Payload, SETTLING, Topic, Writer,
    lock,
};
use crate::{Error, MessageType, Node};

/// How long a new node is given to find the subscribers that were there before it.
const DISCOVERY: Duration = Duration::from_secs(1);

/// Sends messages to a topic, reliably.
///
/// DDS drops what is sent before the subscribers have been discovered. So a new publisher keeps its
/// last 10 messages back until it and they have found each other, for at most 5 s. That takes at
/// least a quarter of a second, so make the publisher of an urgent message early.
pub struct Publisher<M: MessageType> {
    endpoint: Arc<Mutex<Outbox<M>>>,
    node: Node,
}

impl Node {
    /// A publisher on the topic `name`. All those of one name and type share their connection.
    pub fn publisher<M: MessageType>(&self, name: &str) -> Result<Publisher<M>, Error> {
        let endpoint = self.endpoint(name, (M::NAME, "msg"), |address, opening| {
            Ok(Mutex::new(Outbox {
                writer: Writer::open(&address.topic(), &DEFAULT_QOS, opening)?,
                topic: address.topic(),
                holding_since: Some(Instant::now()),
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
        if outbox.holding_since.is_none() {
            return outbox.writer.write(Payload(message));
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
    writer: Writer<Payload<M>>,
    topic: Topic,
    holding_since: Option<Instant>,
    held: VecDeque<M>,
}

impl<M: MessageType> Outbox<M> {
    fn has_met_subscribers(&self, graph: &Graph, node_age: Duration) -> bool {
        match graph.readers(&self.topic) {
            [] => node_age >= PATIENCE,
            readers => {
                let have_settled = readers.iter().all(|reader| graph.is_settled(reader));
                node_age >= DISCOVERY && have_settled && self.writer.is_acknowledged()
            }
        }
    }
}

impl<M: MessageType> Endpoint for Mutex<Outbox<M>> {
    fn spin(&self, graph: &Graph, opening: Opening<'_>) -> Need {
        let outbox = &mut *lock(self);
        if let Some(age) = outbox.holding_since.map(|since| since.elapsed()) {
            let node_age = opening.hub.joined.elapsed();
            if age < SETTLING || age < PATIENCE && !outbox.has_met_subscribers(graph, node_age) {
                return if outbox.held.is_empty() { Need::Timer } else { Need::Delivery };
            }
            outbox.holding_since = None;
            // The writer is new, so it has room.
            outbox.held.drain(..).for_each(|message| _ = outbox.writer.write(Payload(message)));
        }
        if outbox.writer.is_acknowledged() { Need::Nothing } else { Need::Delivery }
    }
}

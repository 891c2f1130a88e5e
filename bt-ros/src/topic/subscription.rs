use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use event_listener::Event;
use ros2_client::qos::{Durability, Reliability};
use ros2_client::{Gid, QosProfile};

use crate::dds::{
    Address, DEFAULT_QOS, Endpoint, Graph, Need, Opening, Payload, Peer, all, lock, readable,
};
use crate::{Error, MessageType, Node};

/// Keeps the latest message of a topic.
///
/// It asks for the best quality of service that all the publishers offer. So it hears a sensor that
/// sends at best effort, and gets a map that was latched before it came.
pub struct Subscription<M: MessageType> {
    inbox: Arc<Inbox<M>>,
    node: Node,
}

impl Node {
    /// A subscription to the topic `name`. The node listens from the first such call on.
    pub fn subscription<M: MessageType>(&self, name: &str) -> Result<Subscription<M>, Error> {
        let inbox = self.endpoint(name, (M::NAME, "msg"), |address, _| {
            let mail =
                Mail { latest: None, count: 0, is_latched: false, last_numbers: HashMap::new() };
            let (reader, mail) = (Mutex::new(None), Mutex::new(mail));
            Ok(Inbox { address: address.clone(), reader, mail, arrived: Event::new() })
        })?;
        Ok(Subscription { inbox, node: self.clone() })
    }
}

impl<M: MessageType> Subscription<M> {
    /// The latest message, however old, if there is one that could be read.
    pub fn latest(&self) -> Option<M> {
        lock(&self.inbox.mail).latest.clone()?.ok()
    }

    /// The latest message, once there is one from after this call. On a topic that is latched, the
    /// message that stands there counts too.
    pub fn next(&self) -> impl Future<Output = Result<M, Error>> + Send + use<M> {
        let mail = lock(&self.inbox.mail);
        self.after(if mail.is_latched { 0 } else { mail.count })
    }

    /// The latest message, once there have been more than `count`.
    pub(crate) fn after(&self, count: u64) -> impl Future<Output = Result<M, Error>> + use<M> {
        let Self { inbox, node } = self.clone();
        async move {
            let _stays = node;
            loop {
                let arrived = inbox.arrived.listen();
                if let Some(message) = lock(&inbox.mail).after(count) {
                    return message;
                }
                arrived.await;
            }
        }
    }
}

impl<M: MessageType> Clone for Subscription<M> {
    fn clone(&self) -> Self {
        Self { inbox: Arc::clone(&self.inbox), node: self.node.clone() }
    }
}

impl<M: MessageType> fmt::Debug for Subscription<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subscription").field(&self.inbox.address.name).finish()
    }
}

type Reader<M> = ros2_client::Subscription<Payload<M>>;

struct Inbox<M> {
    address: Address,
    /// Made anew when the publishers change what can be asked for.
    reader: Mutex<Option<(QosProfile, Reader<M>)>>,
    mail: Mutex<Mail<M>>,
    arrived: Event,
}

struct Mail<M> {
    latest: Option<Result<M, Error>>,
    count: u64,
    is_latched: bool,
    /// For each publisher. A new reader is given old messages again.
    last_numbers: HashMap<Gid, i64>,
}

impl<M: Clone> Mail<M> {
    fn after(&self, count: u64) -> Option<Result<M, Error>> {
        self.latest.as_ref().filter(|_| self.count > count).cloned()
    }
}

impl<M: MessageType> Inbox<M> {
    /// RustDDS connects to publishers of any type, so the `unfit` must be left out here.
    fn read(&self, reader: &Reader<M>, unfit: &[&Peer]) {
        for received in all(|| reader.take()) {
            let (Payload(message), about) = match received {
                Ok(received) => received,
                Err(error) => {
                    self.deliver(Err(Error(format!(
                        "a message does not fit its Rust type: {error}"
                    ))));
                    continue;
                }
            };
            let (publisher, number) = (about.publisher_gid(), about.sequence_number());
            let mut mail = lock(&self.mail);
            let last = mail.last_numbers.entry(publisher).or_default();
            if number > *last && !unfit.iter().any(|it| publisher == it.guid.into()) {
                *last = number;
                drop(mail);
                self.deliver(Ok(message));
            }
        }
    }

    fn deliver(&self, message: Result<M, Error>) {
        let mut mail = lock(&self.mail);
        (mail.latest, mail.count) = (Some(message), mail.count + 1);
        drop(mail);
        self.arrived.notify(usize::MAX);
    }
}

impl<M: MessageType> Endpoint for Inbox<M> {
    fn spin(&self, graph: &Graph, opening: Opening<'_>) -> Need {
        let (topic, mut reader) = (self.address.topic(), lock(&self.reader));
        let (fit, unfit): (Vec<_>, Vec<_>) =
            graph.writers(&topic).iter().partition(|it| it.type_name == topic.type_name);
        if let Some((_, reader)) = &*reader {
            self.read(reader, &unfit);
        }

        let wanted = common_qos(fit.iter().map(|it| &it.qos));
        lock(&self.mail).is_latched =
            wanted.as_ref().is_some_and(|qos| qos.durability == Durability::TransientLocal);
        // A publisher may send as soon as it is there, so a reader is ready for the usual kind.
        if let Some(qos) = wanted.or(reader.is_none().then_some(DEFAULT_QOS))
            && reader.as_ref().is_none_or(|(asked, _)| *asked != qos)
        {
            *reader = None;
            lock(&self.mail).latest.take_if(|latest| latest.is_err());
            match opening.subscription(&topic, qos.clone()) {
                Ok(subscription) => *reader = Some((qos, subscription)),
                Err(error) => self.deliver(Err(error)),
            }
        }
        if let ([], [other, ..]) = (&*fit, &*unfit) {
            let theirs = readable(&other.type_name);
            self.deliver(Err(Error(format!("the publisher's type is {theirs}, not {}", M::NAME))));
        }
        Need::Nothing
    }
}

/// The most that can be asked of all who `offer`, if anyone does.
fn common_qos<'a>(offers: impl Iterator<Item = &'a QosProfile>) -> Option<QosProfile> {
    let best = DEFAULT_QOS.durability(Durability::TransientLocal);
    offers.fold(None, |common, offer| {
        let mut common = common.unwrap_or_else(|| best.clone());
        if offer.reliability == Reliability::BestEffort {
            common.reliability = Reliability::BestEffort;
        }
        if offer.durability == Durability::Volatile {
            common.durability = Durability::Volatile;
        }
        Some(common)
    })
}

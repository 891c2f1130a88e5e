//! Who else is on the network.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use ros2_client::QosProfile;
use ros2_client::dds::rustdds::{DomainParticipant, GUID};

use super::names::Topic;
use super::{Address, DEFAULT_QOS, Need, readable};
use crate::Middleware;

/// How long a peer that we have found is given to find us. DDS does not say when it has, and what
/// it sends before then is lost.
pub(crate) const SETTLING: Duration = Duration::from_millis(250);

/// The readers and writers that have been discovered, by the name of their topic.
#[derive(Default)]
pub(crate) struct Graph {
    readers: HashMap<String, Vec<Peer>>,
    writers: HashMap<String, Vec<Peer>>,
}

pub(crate) struct Peer {
    pub(crate) guid: GUID,
    pub(crate) type_name: String,
    pub(crate) qos: QosProfile,
}

impl Graph {
    pub(super) fn of(participant: &DomainParticipant) -> Self {
        let mut graph = Self::default();
        for reader in participant.discovered_readers() {
            let it = reader.subscription_topic_data;
            let (type_name, qos) = (it.type_name().clone(), (&it.qos()).into());
            let peer = Peer { guid: it.key(), type_name, qos };
            graph.readers.entry(it.topic_name).or_default().push(peer);
        }
        for writer in participant.discovered_writers() {
            let it = writer.publication_topic_data;
            let mut qos = QosProfile::from(&it.qos());
            // Cyclone DDS leaves a default out, and ros2-client takes the one for readers.
            if it.reliability.is_none() {
                qos.reliability = DEFAULT_QOS.reliability;
            }
            let peer = Peer { guid: it.key, qos, type_name: it.type_name };
            graph.writers.entry(it.topic_name).or_default().push(peer);
        }
        graph
    }

    pub(crate) fn readers(&self, topic: &Topic) -> &[Peer] {
        self.readers.get(&topic.name).map_or(&[], |peers| peers)
    }

    pub(crate) fn writers(&self, topic: &Topic) -> &[Peer] {
        self.writers.get(&topic.name).map_or(&[], |peers| peers)
    }
}

/// The servers that offer a service or an action. Each is known by its first reader.
pub(crate) struct Servers {
    /// What a server reads and writes.
    reads: Vec<Topic>,
    writes: Vec<Topic>,
    middleware: Middleware,
    found: BTreeMap<GUID, Instant>,
    is_settled: bool,
    /// Why the only servers there are cannot be used.
    mismatch: Option<String>,
    waiting: Vec<Waker>,
}

impl Servers {
    pub(crate) fn new(services: &[Address], topics: &[Address], middleware: Middleware) -> Self {
        let replies = services.iter().map(Address::replies);
        Self {
            reads: services.iter().map(Address::requests).collect(),
            writes: replies.chain(topics.iter().map(Address::topic)).collect(),
            middleware,
            found: BTreeMap::new(),
            is_settled: false,
            mismatch: None,
            waiting: Vec::new(),
        }
    }

    pub(crate) fn update(&mut self, graph: &Graph) -> Need {
        let candidates = graph.readers(&self.reads[0]).iter();
        let (mut found, mut mismatch) = (BTreeMap::new(), None);
        for server in candidates.filter(|it| self.is_complete(it.guid, graph)) {
            match self.check(server) {
                Ok(()) => {
                    let since = self.found.get(&server.guid).copied();
                    found.insert(server.guid, since.unwrap_or_else(Instant::now));
                }
                Err(problem) => mismatch = Some(problem),
            }
        }
        self.is_settled = found.values().all(|since| since.elapsed() >= SETTLING);
        self.mismatch = mismatch.filter(|_| found.is_empty());
        self.found = found;
        if self.is_ready() || self.mismatch.is_some() {
            self.waiting.drain(..).for_each(Waker::wake);
        }
        if self.is_settled { Need::Nothing } else { Need::Timer }
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.is_settled && !self.found.is_empty()
    }

    /// Ready too if there is a [`mismatch`](Self::mismatch), which waiting will not mend.
    pub(crate) fn poll_ready(&mut self, task: &Context<'_>) -> Poll<()> {
        if self.is_ready() || self.mismatch.is_some() {
            return Poll::Ready(());
        }
        let waker = task.waker().clone();
        if !self.waiting.iter().any(|known| known.will_wake(&waker)) {
            self.waiting.push(waker);
        }
        Poll::Pending
    }

    pub(crate) fn mismatch(&self) -> Option<&str> {
        self.mismatch.as_deref()
    }

    pub(crate) fn present(&self) -> BTreeSet<GUID> {
        self.found.keys().copied().collect()
    }

    fn is_complete(&self, server: GUID, graph: &Graph) -> bool {
        let has_one = |peers: &[Peer]| peers.iter().any(|peer| peer.guid.prefix == server.prefix);
        self.reads.iter().all(|topic| has_one(graph.readers(topic)))
            && self.writes.iter().all(|topic| has_one(graph.writers(topic)))
    }

    /// RustDDS would connect to such a server, and it would misread the request.
    fn check(&self, server: &Peer) -> Result<(), String> {
        let ours = &self.reads[0].type_name;
        if server.type_name != *ours {
            let (theirs, ours) = (readable(&server.type_name), readable(ours));
            return Err(format!("the server's type is {theirs}, not {ours}"));
        }
        // A GUID starts with the number of its vendor.
        let fix = match (server.guid.to_bytes(), self.middleware) {
            ([0x01, 0x10, ..], Middleware::FastDds) => "rmw_cyclonedds_cpp",
            ([0x01, 0x0f, ..], Middleware::CycloneDds) => "rmw_fastrtps_cpp",
            _ => return Ok(()),
        };
        Err(format!("the server runs on another middleware: set RMW_IMPLEMENTATION={fix}"))
    }
}

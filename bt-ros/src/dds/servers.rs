use std::collections::{BTreeMap, BTreeSet};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use ros2_client::dds::rustdds::GUID;

use super::names::Topic;
use super::{Address, Graph, Need, PATIENCE, Peer, readable};
use crate::Middleware;

/// The servers that offer a service or an action. Each is known by its first reader.
pub(crate) struct Servers {
    /// What a server reads and writes.
    reads: Vec<Topic>,
    writes: Vec<Topic>,
    middleware: Middleware,
    /// With the time since which each has been awaited, until it has found us too.
    found: BTreeMap<GUID, Option<Instant>>,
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
            mismatch: None,
            waiting: Vec::new(),
        }
    }

    /// `is_acknowledged` is what the writers of requests say.
    pub(crate) fn update(&mut self, graph: &Graph, is_acknowledged: bool) -> Need {
        let candidates = graph.readers(&self.reads[0]).iter();
        let (mut found, mut mismatch) = (BTreeMap::new(), None);
        for server in candidates.filter(|it| self.is_complete(it.guid, graph)) {
            match self.check(server) {
                Ok(()) => {
                    let since = self.found.get(&server.guid).map_or(Some(Instant::now()), |&it| it);
                    let has_found_us = is_acknowledged && self.has_settled(server.guid, graph);
                    let since = since.filter(|it| !has_found_us && it.elapsed() < PATIENCE);
                    found.insert(server.guid, since);
                }
                Err(problem) => mismatch = Some(problem),
            }
        }
        self.mismatch = mismatch.filter(|_| found.is_empty());
        self.found = found;
        if self.is_ready() || self.mismatch.is_some() {
            self.waiting.drain(..).for_each(Waker::wake);
        }
        if self.is_awaiting() { Need::Timer } else { Need::Nothing }
    }

    pub(crate) fn is_ready(&self) -> bool {
        !self.is_awaiting() && !self.found.is_empty()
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

    fn is_awaiting(&self) -> bool {
        self.found.values().any(Option::is_some)
    }

    fn has_settled(&self, server: GUID, graph: &Graph) -> bool {
        let readers = self.reads.iter().flat_map(|topic| graph.readers(topic));
        readers.filter(|it| it.guid.prefix == server.prefix).all(|it| graph.is_settled(it))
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

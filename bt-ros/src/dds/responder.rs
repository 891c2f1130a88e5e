use std::time::Instant;

use ros2_client::{RmwRequestId, WriteResult};

use super::names::Topic;
use super::{Address, Graph, Need, PATIENCE};

/// A service's replies. A request may arrive before its client's reader has been discovered, and a
/// reply that is sent then is lost, so each waits for that.
pub(crate) struct Responder<R> {
    topic: Topic,
    held: Vec<(RmwRequestId, R, Instant)>,
}

impl<R> Responder<R> {
    pub(crate) fn new(service: &Address) -> Self {
        Self { topic: service.replies(), held: Vec::new() }
    }

    pub(crate) fn reply(&mut self, request: RmwRequestId, response: R) {
        self.held.push((request, response, Instant::now()));
    }

    pub(crate) fn flush(
        &mut self,
        graph: &Graph,
        send: impl Fn(RmwRequestId, R) -> WriteResult<(), ()>,
    ) -> Need {
        let readers = graph.readers(&self.topic);
        let is_due = |(request, _, since): &mut (RmwRequestId, R, Instant)| {
            // With Cyclone DDS, only these bytes of a request's id are those of its node.
            let client = &request.writer_gid.as_bytes()[..8];
            let mut readers = readers.iter().filter(|it| it.guid.to_bytes().starts_with(client));
            readers.any(|it| graph.is_matched(it)) || since.elapsed() >= PATIENCE
        };
        for (request, response, _) in self.held.extract_if(.., is_due) {
            // There is nobody to tell but the client, whose own time limit will.
            _ = send(request, response);
        }
        if self.held.is_empty() { Need::Nothing } else { Need::Delivery }
    }
}

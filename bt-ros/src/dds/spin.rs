//! The thread that hands mail to endpoints.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ros2_client::NodeName;
use ros2_client::dds::rustdds::mio1::{Events, Poll, Token};
use ros2_client::dds::rustdds::{DomainParticipantStatusListener, StatusEvented};

use super::{Graph, Hub, Opening, PATIENCE, SETTLING};
use crate::{Error, Options};

/// How often an endpoint with a need is spun, and the graph is read while it changes.
const TIMER: Duration = Duration::from_millis(25);
/// RustDDS sends from a thread of its own, and does not say when it is done.
const LINGER: Duration = Duration::from_millis(100);

pub(crate) trait Endpoint: Any + Send + Sync {
    /// Reads all the mail, and sends what is due.
    fn spin(&self, graph: &Graph, opening: Opening<'_>) -> Need;
}

/// What an endpoint waits for, besides mail. The greater includes the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    Nothing,
    /// To be spun again soon.
    Timer,
    /// To send something before the node goes.
    Delivery,
}

/// Calls a user's closure, whose panic must not end the thread that carries cancels.
pub(crate) fn shielded<T>(call: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(call)).ok()
}

/// Dropping it ends the thread, once cancels, results and messages have been delivered.
pub(crate) struct Spinner {
    pub(crate) hub: Arc<Hub>,
    is_leaving: Arc<AtomicBool>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Spinner {
    pub(crate) fn start(name: NodeName, options: &Options) -> Result<Self, Error> {
        let poll = Poll::new().map_err(Error::dds)?;
        let hub = Hub::new(name, options, poll.registry())?;
        let (hub, is_leaving) = (Arc::new(hub), Arc::new(AtomicBool::new(false)));
        let mut discovery = hub.participant.status_listener();
        hub.watch(&mut discovery, Hub::DISCOVERY)?;
        let shared = (Arc::clone(&hub), Arc::clone(&is_leaving));
        let work = move || spin(poll, &shared.0, &discovery, &shared.1);
        let thread = thread::Builder::new().name("pleach-ros".into()).spawn(work);
        Ok(Self { hub, is_leaving, thread: Some(thread.map_err(Error::dds)?) })
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.is_leaving.store(true, Ordering::Release);
        self.hub.doorbell.ring();
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn spin(
    mut poll: Poll,
    hub: &Hub,
    discovery: &DomainParticipantStatusListener,
    is_leaving: &AtomicBool,
) -> io::Result<()> {
    let (mut events, mut needs) = (Events::with_capacity(256), Vec::new());
    let (mut graph, mut graph_read, mut is_graph_stale) = (Graph::default(), Instant::now(), true);
    let mut leaving_since = None;
    loop {
        let is_timed = is_graph_stale || needs.iter().any(|&need| need != Need::Nothing);
        match poll.poll(&mut events, is_timed.then_some(TIMER)) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            polled => polled?,
        }
        let has_mail = |token| events.iter().any(|event| event.token() == token);
        if is_leaving.load(Ordering::Acquire) {
            leaving_since.get_or_insert_with(Instant::now);
        }

        let mut concerns_all = has_mail(Hub::DOORBELL) || leaving_since.is_some();
        if has_mail(Hub::DISCOVERY) {
            while let Some(event) = discovery.try_recv_status() {
                graph.hear(event);
                is_graph_stale = true;
            }
        }
        if is_graph_stale && graph_read.elapsed() >= TIMER {
            graph.read(&hub.participant);
            (graph_read, is_graph_stale, concerns_all) = (Instant::now(), false, true);
        }

        let endpoints = hub.endpoints();
        needs.resize(endpoints.len(), Need::Timer);
        for (position, (endpoint, need)) in endpoints.iter().zip(&mut needs).enumerate() {
            if concerns_all || *need != Need::Nothing || has_mail(Token(position)) {
                *need = endpoint.spin(&graph, hub.opening(position));
            }
        }

        if let Some(since) = leaving_since
            && (!needs.contains(&Need::Delivery) || since.elapsed() >= PATIENCE + SETTLING)
        {
            thread::sleep(LINGER);
            return Ok(());
        }
    }
}

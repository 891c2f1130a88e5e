//! Accepting connections. Each takes one of the program's file descriptors, so few are kept, and
//! none for long without a request.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{self, JoinHandle};
use tokio::time::{self, Instant};

/// A browser opens up to six.
const MOST: usize = 32;
/// How long a client has to send its first request.
const FIRST_REQUEST: Duration = Duration::from_secs(3);
/// How long it has to read an answer and send the next request. The page gives up no sooner.
const NEXT_REQUEST: Duration = Duration::from_secs(30);
const SWEEP: Duration = Duration::from_millis(500);

struct Connection {
    task: JoinHandle<()>,
    opened: Instant,
    /// The milliseconds from `opened` to the latest request, plus one. Zero if there has been none.
    asked: Arc<AtomicU64>,
}

impl Connection {
    fn serve(stream: TcpStream, router: Router) -> Self {
        let (opened, asked) = (Instant::now(), Arc::<AtomicU64>::default());
        let (stamp, router) = (asked.clone(), TowerToHyperService::new(router));
        let service = service_fn(move |request| {
            stamp.store(opened.elapsed().as_millis() as u64 + 1, Relaxed);
            router.call(request)
        });
        let served = http1::Builder::new().serve_connection(TokioIo::new(stream), service);
        Self { task: tokio::spawn(async { drop(served.await) }), opened, asked }
    }

    fn deadline(&self) -> Instant {
        match self.asked.load(Relaxed) {
            0 => self.opened + FIRST_REQUEST,
            asked => self.opened + Duration::from_millis(asked) + NEXT_REQUEST,
        }
    }
}

/// Where there are too many, the one nearest its deadline goes, so that stalled clients cannot
/// keep a page out.
pub(crate) async fn serve(listener: TcpListener, router: Router) {
    let mut open = Vec::<Connection>::new();
    loop {
        let accepted = time::timeout(SWEEP, listener.accept()).await;
        open.retain(|connection| !connection.task.is_finished());
        open.sort_by_key(Connection::deadline);
        let late = open.partition_point(|connection| connection.deadline() < Instant::now());
        let lacks_room = matches!(accepted, Ok(Ok(_))) && open.len() >= MOST;
        for Connection { task, .. } in open.drain(..late.max(lacks_room.into())) {
            task.abort();
            _ = task.await;
        }
        match accepted {
            Ok(Ok((stream, _))) => open.push(Connection::serve(stream, router.clone())),
            // The program may be out of descriptors.
            Ok(Err(_)) => time::sleep(SWEEP).await,
            Err(_) => {}
        }
        task::yield_now().await;
    }
}

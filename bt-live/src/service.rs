//! The server's thread.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::{runtime, time};

use crate::access::Access;
use crate::directory::Directory;
use crate::registry::Registry;
use crate::{connections, routes};

/// How often ticks are taken from the watchers, whether or not a page is open.
const ROUND: Duration = Duration::from_millis(20);
/// Time for an open page to ask once more.
const FAREWELL: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct Thread(Option<JoinHandle<io::Result<()>>>);

impl Thread {
    pub(crate) fn start(
        listener: TcpListener,
        directory: Directory,
        registry: Arc<Registry>,
        access: Arc<Access>,
    ) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let directory = Arc::new(Mutex::new(directory));
        let router = routes::router(directory.clone(), registry, access);

        // The runtime is made on its own thread: the caller's may be inside another.
        let (report, started) = mpsc::channel();
        let serve = move || {
            runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                tokio::spawn(connections::serve(listener, router));
                _ = report.send(());
                collect(&directory).await;
                Ok(())
            })
        };
        let handle = thread::Builder::new().name("pleach live".into()).spawn(serve)?;
        if started.recv().is_err() {
            let error = handle.join().ok().and_then(Result::err);
            return Err(error.unwrap_or_else(|| io::Error::other("the server's thread panicked")));
        }
        Ok(Self(Some(handle)))
    }
}

async fn collect(directory: &Mutex<Directory>) {
    while directory.lock().await.catch_up() {
        time::sleep(ROUND).await;
    }
    if directory.lock().await.has_reader() {
        time::sleep(FAREWELL).await;
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // The port is free by the time the server has been dropped.
        _ = self.0.take().map(JoinHandle::join);
    }
}

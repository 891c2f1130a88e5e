use std::fmt::Display;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::net::{TcpListener, ToSocketAddrs};
use std::sync::{Arc, mpsc};

use crate::access::Access;
use crate::directory::{Arrival, Directory};
use crate::registry::Registry;
use crate::service::Thread;
use crate::{Crowd, Watcher};

/// Serves the viewer, following the trees that are being watched.
///
/// It runs until it, its clones and all its [`Watcher`]s and [`Crowd`]s are dropped. If a page is
/// open, the last of them takes a quarter of a second to drop, so that the page gets the last ticks.
#[derive(Clone, Debug)]
pub struct Server {
    // Dropped first: the thread ends once nothing more can arrive.
    arrivals: mpsc::Sender<Arrival>,
    _thread: Arc<Thread>,
    address: SocketAddr,
    access: Arc<Access>,
    pub(crate) registry: Arc<Registry>,
}

impl Server {
    /// The port that [`start`](Self::start) listens on.
    pub const PORT: u16 = 7531;

    /// Serves at `http://127.0.0.1:7531`, which only this machine can reach.
    ///
    /// # Errors
    ///
    /// If the port is taken, as by another run of the same program.
    pub fn start() -> io::Result<Self> {
        Self::bind((Ipv4Addr::LOCALHOST, Self::PORT)).map_err(|error| {
            let message = format!("cannot serve the live view on port {}: {error}", Self::PORT);
            io::Error::new(error.kind(), message)
        })
    }

    /// Serves at another address. Port 0 takes any that is free.
    ///
    /// Beyond loopback, a page must have a token. The server then prints its [`url`](Self::url),
    /// which holds the token, to standard error. The token is random, unless the environment
    /// variable `PLEACH_TOKEN` gives one.
    ///
    /// # Errors
    ///
    /// If the address cannot be bound, or the server's thread cannot be started.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let asked = Vec::from_iter(address.to_socket_addrs()?);
        let listener = TcpListener::bind(&asked[..])?;
        let (address, (arrivals, inbox)) = (listener.local_addr()?, mpsc::channel());
        let access = Arc::new(Access::new(address.ip())?);
        // No page from an earlier run can know a port that the system picks.
        let registry = Arc::new(Registry::new(asked.iter().any(|it| it.port() != 0)));
        let directory = Directory::new(registry.server.clone(), inbox);
        let thread = Thread::start(listener, directory, registry.clone(), access.clone())?;
        let server = Self { arrivals, _thread: Arc::new(thread), address, access, registry };
        if server.access.token.is_some() {
            _ = writeln!(io::stderr(), "pleach: the live view is at {}", server.url());
        }
        Ok(server)
    }

    /// Also answers to this name, such as `robot.local`.
    ///
    /// Otherwise a request must be addressed to `localhost` or to an IP address, and to a loopback
    /// one if the server is on loopback. That keeps other sites' pages from reading this one.
    #[must_use]
    pub fn allow_host(self, name: impl Display) -> Self {
        self.access.allow(name.to_string());
        self
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What to open in a browser on this machine, with the token if one is needed.
    pub fn url(&self) -> String {
        let token = self.access.token.as_ref().map(|token| format!("/?token={token}"));
        let token = token.unwrap_or_default();
        match self.address() {
            all if all.ip().is_unspecified() => format!("http://localhost:{}{token}", all.port()),
            address => format!("http://{address}{token}"),
        }
    }

    /// An observer for one tree, which the page lists under this name.
    ///
    /// It replaces a tree of that name whose watcher is gone, and takes over its breakpoints. If
    /// the name is in use, a number is added to it.
    pub fn watch(&self, name: impl Display) -> Watcher {
        Watcher::new(self.clone(), &name)
    }

    /// For trees that are too many to observe all the time.
    pub fn crowd(&self) -> Crowd {
        Crowd::new(self.clone())
    }

    pub(crate) fn announce(&self, arrival: Arrival) {
        // Should the thread have died, the program is to go on without it.
        _ = self.arrivals.send(arrival);
    }
}

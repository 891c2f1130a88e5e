use std::fmt::Display;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::net::{TcpListener, ToSocketAddrs};
use std::sync::{Arc, mpsc};

use crate::directory::{Arrival, Directory};
use crate::hosts::Hosts;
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
    hosts: Arc<Hosts>,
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
    /// There is no password. All who can reach the address can read the trees' notes and values,
    /// and pause those that allow it.
    ///
    /// # Errors
    ///
    /// If the address cannot be bound, or the server's thread cannot be started.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        let (address, (arrivals, inbox)) = (listener.local_addr()?, mpsc::channel());
        let hosts = Arc::new(Hosts::new(address.ip()));
        let thread = Thread::start(listener, Directory::new(inbox), hosts.clone())?;
        Ok(Self { arrivals, _thread: Arc::new(thread), address, hosts })
    }

    /// Also answers to this name, such as `robot.local`.
    ///
    /// Otherwise a request must be addressed to `localhost` or to an IP address, and to a loopback
    /// one if the server is on loopback. That keeps other sites' pages from reading this one.
    #[must_use]
    pub fn allow_host(self, name: impl Display) -> Self {
        self.hosts.allow(name.to_string());
        self
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What to open in a browser on this machine.
    pub fn url(&self) -> String {
        match self.address() {
            all if all.ip().is_unspecified() => format!("http://localhost:{}", all.port()),
            address => format!("http://{address}"),
        }
    }

    /// An observer for one tree, which the page lists under this name.
    ///
    /// It replaces a tree of that name whose watcher is gone. If the name is in use, a number is
    /// added to it.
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

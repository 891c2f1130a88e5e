//! Which requests are for this server, and from its own page.
//!
//! Any site that the user visits can send requests to loopback, and can have a name of its own
//! resolve to it. The first shows in `Origin`, and the second in `Host`.

use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;

#[derive(Debug)]
pub(crate) struct Hosts {
    on_loopback: bool,
    names: Mutex<Vec<String>>,
}

impl Hosts {
    pub(crate) fn new(bound: IpAddr) -> Self {
        Self { on_loopback: bound.is_loopback(), names: Mutex::new(["localhost".into()].into()) }
    }

    pub(crate) fn allow(&self, name: String) {
        self.names().push(name);
    }

    fn names(&self) -> MutexGuard<'_, Vec<String>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says what is foreign about a request, if anything. Any port will do, as through a tunnel.
    pub(crate) fn check(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let host = host.filter(|host| self.is_own(host.host())).ok_or(
            "This server does not answer to that host. Use its address, or `Server::allow_host`.",
        )?;
        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, from)| host == from);
        if headers.get_all(ORIGIN).iter().all(|origin| origin.to_str().is_ok_and(is_own)) {
            Ok(())
        } else {
            Err("This server answers only its own page.")
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.on_loopback)
            || self.names().iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}

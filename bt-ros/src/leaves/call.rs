//! What the leaves for actions and for services share.

use std::fmt;
use std::time::Duration;

use pleach::goal::{Client, Timeouts, Tracker};
use pleach::observe::Description;
use pleach::{Status, Wake};

use crate::Error;

/// Turns the ports, which are in milliseconds, into time limits.
pub fn timeouts(wait: Option<u64>, answer: Option<u64>, cancel: Option<u64>) -> Timeouts {
    let mut limits = Timeouts::default();
    limits.wait_for_server = wait.map_or(limits.wait_for_server, Duration::from_millis);
    limits.server_timeout = answer.map_or(limits.server_timeout, Duration::from_millis);
    limits.cancel_timeout = cancel.map_or(limits.cancel_timeout, Duration::from_millis);
    limits
}

pub(super) fn in_port(limit: Duration) -> u64 {
    limit.as_millis().try_into().unwrap_or(u64::MAX)
}

/// A leaf's dealings with its server, from its start to its end.
pub struct Call<K: Client>(Option<(String, Result<Tracker<K>, Error>)>);

impl<K: Client> Call<K> {
    /// An empty port counts as one that was left out.
    pub fn start<'a>(
        &mut self,
        (port, default): (impl Into<Option<&'a String>>, &'a str),
        timeouts: Timeouts,
        connect: impl FnOnce(&str) -> Result<K, Error>,
    ) {
        let name = port.into().filter(|name| !name.is_empty()).map_or(default, |name| name);
        self.0 = Some((name.into(), connect(name).map(|client| Tracker::new(client, timeouts))));
    }

    /// Takes a step with the tracker, or fails if there is none.
    pub fn step(&mut self, step: impl FnOnce(&mut Tracker<K>) -> Status) -> Status {
        self.tracker().map_or(Status::Failure, step)
    }

    pub fn tracker(&mut self) -> Option<&mut Tracker<K>> {
        self.0.as_mut()?.1.as_mut().ok()
    }

    /// Cancels a goal that has not ended.
    pub fn end(&mut self) {
        self.0 = None;
    }

    pub fn holds(&self) -> bool {
        matches!(&self.0, Some((_, Ok(tracker))) if tracker.holds())
    }

    pub fn wake(&self) -> Wake {
        if let Some((_, Ok(tracker))) = &self.0 { tracker.wake() } else { Wake::POLL }
    }

    pub fn describe(&self, description: &mut Description<'_>) {
        let Some((name, tracker)) = &self.0 else { return };
        description.value("server", name);
        match tracker {
            Ok(tracker) => tracker.describe(description),
            Err(error) => description.reason(error),
        }
    }
}

impl<K: Client> Default for Call<K> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Client> fmt::Debug for Call<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.0).finish()
    }
}

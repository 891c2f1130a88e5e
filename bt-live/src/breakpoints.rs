//! The breakpoints of one tree. They name nodes by identity, so that they can outlive a run.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

/// Far more than anyone sets by hand.
const MOST: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum When {
    Starts,
    Fails,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Breakpoint {
    pub(crate) identity: String,
    /// What to call the node if it is no longer there.
    pub(crate) label: String,
    pub(crate) when: When,
}

#[derive(Debug, Default)]
pub(crate) struct Breakpoints {
    list: Mutex<Vec<Breakpoint>>,
    revision: AtomicU32,
}

impl Breakpoints {
    fn lock(&self) -> MutexGuard<'_, Vec<Breakpoint>> {
        self.list.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn list(&self) -> Vec<Breakpoint> {
        self.lock().clone()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    /// Changes whenever the list does.
    pub(crate) fn revision(&self) -> u32 {
        self.revision.load(SeqCst)
    }

    pub(crate) fn add(&self, breakpoint: Breakpoint) {
        let mut list = self.lock();
        if list.len() < MOST && !list.contains(&breakpoint) {
            list.push(breakpoint);
            self.revision.fetch_add(1, SeqCst);
        }
    }

    pub(crate) fn remove(&self, is_meant: impl Fn(&Breakpoint) -> bool) {
        self.lock().retain(|breakpoint| !is_meant(breakpoint));
        self.revision.fetch_add(1, SeqCst);
    }
}

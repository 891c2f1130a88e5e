//! The names of trees, each with its breakpoints. A watcher that takes a name takes them too.
//!
//! A page that has outlived the last run of the program hands over the breakpoints that it had.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::breakpoints::{Breakpoint, Breakpoints};
use crate::news::unique_name;

/// Time for such a page to find the new server. It tries ten times a second.
const HANDOVER: Duration = Duration::from_millis(600);
/// How many names that no watcher has may keep their breakpoints.
const MOST_UNCLAIMED: usize = 64;

#[derive(Debug)]
pub(crate) struct Registry {
    /// Tells this server from those of other runs of the program.
    pub(crate) server: String,
    entries: Mutex<HashMap<String, Entry>>,
    handover: Condvar,
    handover_ends: Instant,
}

#[derive(Debug, Default)]
struct Entry {
    breakpoints: Arc<Breakpoints>,
    is_claimed: bool,
    is_handed_over: bool,
}

/// A watcher's hold on its name.
pub(crate) struct Claim {
    registry: Arc<Registry>,
    pub(crate) name: String,
    pub(crate) breakpoints: Arc<Breakpoints>,
}

impl Registry {
    pub(crate) fn new(expects_pages: bool) -> Self {
        let handover_ends = Instant::now() + if expects_pages { HANDOVER } else { Duration::ZERO };
        Self {
            server: unique_name(),
            entries: Mutex::default(),
            handover: Condvar::new(),
            handover_ends,
        }
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_claimed(&self, name: &str) -> bool {
        self.entries().get(name).is_some_and(|entry| entry.is_claimed)
    }

    /// Adds a number to the name if that is in use.
    pub(crate) fn claim(self: &Arc<Self>, wanted: &str) -> Claim {
        let (mut entries, mut name) = (self.entries(), wanted.to_owned());
        for number in 2.. {
            if entries.get(&name).is_none_or(|entry| !entry.is_claimed) {
                break;
            }
            name = format!("{wanted} ({number})");
        }
        let entry = entries.entry(name.clone()).or_default();
        entry.is_claimed = true;
        Claim { registry: self.clone(), name, breakpoints: entry.breakpoints.clone() }
    }

    pub(crate) fn hand_over(&self, name: String, breakpoints: Vec<Breakpoint>) {
        let mut entries = self.entries();
        if entries.contains_key(&name) || unclaimed(&entries) < MOST_UNCLAIMED {
            let entry = entries.entry(name).or_default();
            breakpoints.into_iter().for_each(|breakpoint| entry.breakpoints.add(breakpoint));
            entry.is_handed_over = true;
            self.handover.notify_all();
        }
    }
}

impl Claim {
    /// Returns at once unless the server has only just started.
    pub(crate) fn await_handover(&self) {
        let Self { registry, name, .. } = self;
        let time_left = registry.handover_ends.saturating_duration_since(Instant::now());
        drop(registry.handover.wait_timeout_while(registry.entries(), time_left, |entries| {
            !entries[name].is_handed_over
        }));
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut entries = self.registry.entries();
        if self.breakpoints.is_empty() || unclaimed(&entries) >= MOST_UNCLAIMED {
            entries.remove(&self.name);
        } else if let Some(entry) = entries.get_mut(&self.name) {
            entry.is_claimed = false;
        }
    }
}

fn unclaimed(entries: &HashMap<String, Entry>) -> usize {
    entries.values().filter(|entry| !entry.is_claimed).count()
}

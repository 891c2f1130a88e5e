//! A tree that cannot take an edit yet. Trying takes time in line with the mission, so it waits for a change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Weak};

use pleach_save::{Refusal, RefusalKind};

use crate::mission::Plan;
use crate::{Borrows, LoadedTree, Mission, Mode};

/// What a tree keeps for its watcher.
pub struct Following<F: Borrows> {
    /// Alive while the watcher has no way to wake the tree.
    pub polls: Weak<()>,
    refused: Option<Refused<F>>,
}

struct Refused<F: Borrows> {
    mission: Weak<Plan<F>>,
    kind: RefusalKind,
    fingerprint: u64,
}

impl<F: Borrows> Following<F> {
    pub fn new() -> Self {
        Self { polls: Weak::new(), refused: None }
    }
}

impl<C: ?Sized, M: Mode<C>> LoadedTree<C, M> {
    /// Says whether it has reloaded. Only the first refusal of a mission is an error.
    #[allow(clippy::result_large_err)]
    pub(super) fn reload_or_wait(&mut self, mission: &Mission<C, M>) -> Result<bool, Refusal> {
        let before = self.following.refused.take();
        let before = before.filter(|it| it.mission.as_ptr() == Arc::as_ptr(&mission.0));
        if before.as_ref().is_some_and(|it| it.fingerprint == self.fingerprint(it.kind)) {
            self.following.refused = before;
            return Ok(false);
        }
        let Err(refusal) = self.reload(mission) else { return Ok(true) };
        let (mission, kind) = (Arc::downgrade(&mission.0), refusal.kind());
        self.following.refused =
            Some(Refused { mission, kind, fingerprint: self.fingerprint(kind) });
        if before.is_some() { Ok(false) } else { Err(refusal) }
    }

    /// Of all that a refusal of this kind can depend on.
    fn fingerprint(&self, kind: RefusalKind) -> u64 {
        let (plan, mut hasher) = (&self.mission.0, DefaultHasher::new());
        (Arc::as_ptr(plan), &self.memory.words[..plan.program.size()]).hash(&mut hasher);
        self.memory.view(plan, None, |view| {
            plan.program.machine().lanes.ids().for_each(|lane| view.holds(lane).hash(&mut hasher));
        });
        if kind == RefusalKind::Value {
            let keys =
                self.memory.keys.cells.iter().chain(self.given.aside.values().map(|it| &it.1));
            keys.for_each(|key| (key.count(), key.get().is_some()).hash(&mut hasher));
        }
        hasher.finish()
    }
}

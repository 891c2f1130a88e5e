//! The clock of a loaded tree.
//!
//! A tree's deadlines are times on its clock. So a loaded tree keeps the clock that it was saved
//! with, which runs beside the app's at a fixed distance.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bevy_ecs::prelude::*;

use super::tasks::LoadedTask;
use crate::round::Round;

/// The time of the latest round. Agents share it, because they are saved without their world.
#[derive(Clone, Default)]
pub(crate) struct LatestRound(Arc<AtomicU64>);

pub(crate) enum Timeline {
    /// Neither loaded nor ticked.
    New,
    /// On the app's clock.
    App(LatestRound),
    /// Loaded, and not yet ticked.
    Loaded(Box<Loaded>),
    Shifted(Box<Shift>),
}

pub(crate) struct Loaded {
    saved_at: Option<Duration>,
    tasks: Vec<LoadedTask>,
    /// Whether their reports are back, which they are not if no hook has run.
    is_connected: bool,
}

/// How the tree's clock stands to the app's.
pub(crate) struct Shift {
    latest: LatestRound,
    /// One moment, on each of the two.
    tree: Duration,
    app: Duration,
}

impl LatestRound {
    pub(crate) fn set(&self, now: Duration) {
        self.0.store(now.as_nanos() as u64, Relaxed);
    }

    fn get(&self) -> Duration {
        Duration::from_nanos(self.0.load(Relaxed))
    }
}

impl Timeline {
    pub(crate) const fn new() -> Self {
        Self::New
    }

    pub(super) fn loaded(saved_at: Option<Duration>, tasks: Vec<LoadedTask>) -> Self {
        Self::Loaded(Box::new(Loaded { saved_at, tasks, is_connected: false }))
    }

    /// The time that a save records.
    pub(super) fn latest(&self) -> Option<Duration> {
        match self {
            Self::New => None,
            Self::App(latest) => Some(latest.get()),
            Self::Loaded(loaded) => loaded.saved_at,
            Self::Shifted(shift) => Some(shift.apply(shift.latest.get())),
        }
    }

    pub(crate) fn tasks_to_reconnect(&mut self) -> Vec<LoadedTask> {
        let Self::Loaded(loaded) = self else { return Vec::new() };
        loaded.is_connected = true;
        loaded.tasks.clone()
    }

    pub(super) fn loaded_tasks(&self) -> &[LoadedTask] {
        if let Self::Loaded(loaded) = self { &loaded.tasks } else { &[] }
    }

    /// Takes this round for the one after that of the save, whatever lay between them.
    pub(crate) fn begin(&mut self, entity: Entity, round: &Round, mut commands: Commands) {
        let latest = round.latest.clone();
        let app = round.time.elapsed().saturating_sub(round.time.delta());
        match mem::replace(self, Self::App(latest.clone())) {
            Self::New | Self::App(_) => {}
            Self::Shifted(shift) => *self = Self::Shifted(Box::new(Shift { latest, ..*shift })),
            Self::Loaded(loaded) => {
                if let Some(tree) = loaded.saved_at.filter(|&saved_at| saved_at != app) {
                    *self = Self::Shifted(Box::new(Shift { latest, tree, app }));
                }
                for task in loaded.tasks {
                    task.resume(commands.entity(entity), loaded.is_connected);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn shifted(&self, app_now: Duration) -> Duration {
        if let Self::Shifted(shift) = self { shift.apply(app_now) } else { app_now }
    }

    #[inline]
    pub(crate) fn shift(&self) -> Option<&Shift> {
        if let Self::Shifted(shift) = self { Some(shift) } else { None }
    }
}

impl Shift {
    #[inline(never)]
    pub(crate) fn apply(&self, app_now: Duration) -> Duration {
        self.tree.saturating_add(app_now).saturating_sub(self.app)
    }
}

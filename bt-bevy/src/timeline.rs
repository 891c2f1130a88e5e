//! The clock of a loaded tree.
//!
//! A tree's deadlines are times on its clock. So a loaded tree keeps the clock that it was saved
//! with, which runs beside the app's at a fixed distance.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::round::Round;

/// The time of the latest round. Agents share it, because they are saved without their world.
#[derive(Clone, Default)]
pub(crate) struct LatestRound(Arc<AtomicU64>);

pub(crate) enum Timeline {
    /// Neither loaded nor ticked.
    New,
    /// On the app's clock.
    App(#[cfg_attr(not(feature = "serde"), expect(dead_code))] LatestRound),
    /// Saved at this time, and not ticked since it was loaded.
    Loaded(Box<Duration>),
    Shifted(Box<Shift>),
}

/// How the tree's clock stands to the app's.
pub(crate) struct Shift {
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    latest: LatestRound,
    /// One moment, on each of the two.
    tree: Duration,
    app: Duration,
}

impl LatestRound {
    pub(crate) fn set(&self, now: Duration) {
        self.0.store(now.as_nanos() as u64, Relaxed);
    }

    #[cfg(feature = "serde")]
    fn get(&self) -> Duration {
        Duration::from_nanos(self.0.load(Relaxed))
    }
}

impl Timeline {
    pub(crate) const fn new() -> Self {
        Self::New
    }

    pub(crate) fn loaded(saved_at: Option<Duration>) -> Self {
        saved_at.map_or(Self::New, |time| Self::Loaded(Box::new(time)))
    }

    /// The time that a save records.
    #[cfg(feature = "serde")]
    pub(crate) fn latest(&self) -> Option<Duration> {
        match self {
            Self::New => None,
            Self::App(latest) => Some(latest.get()),
            Self::Loaded(saved_at) => Some(**saved_at),
            Self::Shifted(shift) => Some(shift.apply(shift.latest.get())),
        }
    }

    /// Takes this round for the one after that of the save, whatever lay between them.
    pub(crate) fn begin(&mut self, round: &Round) {
        let latest = round.latest.clone();
        let app = round.time.elapsed().saturating_sub(round.time.delta());
        match mem::replace(self, Self::App(latest.clone())) {
            Self::New | Self::App(_) => {}
            Self::Shifted(shift) => *self = Self::Shifted(Box::new(Shift { latest, ..*shift })),
            Self::Loaded(tree) if *tree == app => {}
            Self::Loaded(tree) => {
                *self = Self::Shifted(Box::new(Shift { latest, tree: *tree, app }))
            }
        }
    }

    #[inline]
    pub(crate) fn shifted(&self, app_now: Duration) -> Duration {
        if let Self::Shifted(shift) = self { shift.apply(app_now) } else { app_now }
    }
}

impl Shift {
    #[inline(never)]
    fn apply(&self, app_now: Duration) -> Duration {
        self.tree.saturating_add(app_now).saturating_sub(self.app)
    }
}

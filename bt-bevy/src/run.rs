use std::time::Duration;

use pleach::{Action, End, Status, Wake};
use pleach_runtime::private::Stamp;

/// Takes an action through `start`, its ticks and exactly one `end`.
pub(crate) struct Run<T> {
    phase: Phase,
    /// Known to need a tick in the next round, so that the tree need not be asked.
    due: bool,
    pub(crate) tree: T,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    Running,
    Finished,
}

impl<T> Run<T> {
    pub(crate) const fn new(tree: T) -> Self {
        Self { phase: Phase::Idle, due: true, tree }
    }

    /// A loaded tree is due, because what it watched was not saved.
    #[cfg(feature = "serde")]
    pub(crate) const fn loaded(tree: T, is_running: bool) -> Self {
        Self { phase: if is_running { Phase::Running } else { Phase::Idle }, due: true, tree }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    /// For a tree that was running before it came here, so that its actions are owed their `end`.
    pub(crate) fn resume(&mut self) {
        self.phase = Phase::Running;
    }

    /// Has the tree ticked in the next round, even if it sleeps.
    pub(crate) fn rouse(&mut self) {
        self.due = true;
    }

    #[cfg(any(feature = "live", feature = "serde"))]
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Run<U> {
        Run { phase: self.phase, due: self.due, tree: convert(self.tree) }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.phase == Phase::Finished
    }

    /// Whether the next round needs a tick, whatever happens until then.
    #[inline]
    pub(crate) fn is_polled(&self) -> bool {
        self.due
    }

    /// The tree is asked anew in each round of a sleep, which is how a task's report gets through.
    #[inline]
    pub(crate) fn wake<C>(&self) -> Wake
    where
        T: Action<C>,
    {
        if self.due { Wake::POLL } else { self.tree.wake() }
    }

    /// Whether a tick is needed at time `now`, even if nothing has changed.
    #[inline]
    pub(crate) fn is_due<C>(&self, now: impl FnOnce() -> Duration) -> bool
    where
        T: Action<C>,
    {
        self.due || self.tree.wake().is_due(now(), false)
    }

    /// Makes the tree due, if it waits for a change and there is one.
    #[inline]
    pub(crate) fn wake_if<C>(&mut self, changed: impl FnOnce() -> bool)
    where
        T: Action<C>,
    {
        if self.wake().is_on_change() && changed() {
            self.due = true;
        }
    }

    /// Ticks once. If that finished the tree, says whether it succeeded.
    #[inline]
    pub(crate) fn tick<C>(&mut self, cx: &mut C) -> Option<bool>
    where
        T: Action<C>,
    {
        if self.phase != Phase::Running {
            self.phase = Phase::Running;
            self.tree.start(cx);
        }
        let how = match self.tree.tick(cx) {
            Status::Running => {
                self.due = self.tree.wake().is_poll();
                return None;
            }
            Status::Success => End::Success,
            Status::Failure => End::Failure,
        };
        (self.phase, self.due) = (Phase::Finished, true);
        self.tree.end(cx, how);
        Some(how == End::Success)
    }

    /// `None` unless the tree can be saved.
    #[inline]
    pub(crate) fn stamp<C>(&mut self) -> Option<&mut Option<Stamp>>
    where
        T: Action<C>,
    {
        self.tree.__stamp()
    }

    /// Does nothing unless the tree is running.
    pub(crate) fn halt<C>(&mut self, cx: &mut C)
    where
        T: Action<C>,
    {
        if self.phase == Phase::Running {
            (self.phase, self.due) = (Phase::Idle, true);
            self.tree.end(cx, End::Halted);
        }
    }
}

#[cfg(feature = "live")]
impl<T> Run<T> {
    /// Makes a `step` of this run, with the tree in a wrapper.
    pub(crate) fn wrapped<'a, U, R>(
        &'a mut self,
        wrap: impl FnOnce(&'a mut T) -> U,
        step: impl FnOnce(&mut Run<U>) -> R,
    ) -> R {
        let mut run = Run { phase: self.phase, due: self.due, tree: wrap(&mut self.tree) };
        let result = step(&mut run);
        (self.phase, self.due) = (run.phase, run.due);
        result
    }
}

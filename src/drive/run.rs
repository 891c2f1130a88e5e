use core::mem;

use super::remote::Stop;
use crate::{Action, End, Status};

/// One run of a tree, from `start` to `end`. Dropping it before that halts the tree.
pub(super) struct Run<'a, A: Action<C>, C: ?Sized> {
    pub(super) tree: A,
    pub(super) cx: &'a mut C,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Running,
    Over,
}

impl<'a, A: Action<C>, C: ?Sized> Run<'a, A, C> {
    pub(super) fn new(tree: A, cx: &'a mut C) -> Self {
        Self { tree, cx, phase: Phase::New }
    }

    /// Whether `stop` ends the run without another tick.
    pub(super) fn halts_for(&self, stop: Option<Stop>) -> bool {
        match stop {
            None => false,
            Some(Stop::WindDown) => !self.tree.holds(),
            Some(Stop::Halt) => true,
        }
    }

    /// Ticks, winds down or halts, as `stop` says. Says how the run ended, if it did.
    pub(super) fn step(&mut self, stop: Option<Stop>) -> Option<End> {
        // A tree that panics below is not called again: a second panic would abort.
        if mem::replace(&mut self.phase, Phase::Over) == Phase::New {
            self.tree.start(self.cx);
        }
        let status = match stop {
            _ if self.halts_for(stop) => Status::Running,
            Some(_) => self.tree.wind_down(self.cx),
            None => self.tree.tick(self.cx),
        };
        let how = match status {
            Status::Success => End::Success,
            Status::Failure => End::Failure,
            Status::Running if self.halts_for(stop) => End::Halted,
            Status::Running => {
                self.phase = Phase::Running;
                return None;
            }
        };
        self.tree.end(self.cx, how);
        Some(if stop.is_some() { End::Halted } else { how })
    }
}

impl<A: Action<C>, C: ?Sized> Drop for Run<'_, A, C> {
    fn drop(&mut self) {
        // A new run counts too: its tree may have been running before it was handed over.
        if self.phase != Phase::Over {
            self.step(Some(Stop::Halt));
        }
    }
}

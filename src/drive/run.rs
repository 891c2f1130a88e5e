use crate::{Action, End, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    WindDown,
    Halt,
}

/// One run of a tree, from `start` to `end`. Dropping it before that halts the tree, as when a
/// leaf or a hook has panicked.
pub(super) struct Run<'a, A: Action<C>, C: ?Sized> {
    pub(super) tree: A,
    pub(super) cx: &'a mut C,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Running,
    /// Inside `start` or `end`. If that panics, neither may be called again.
    Changing,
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
        if self.phase == Phase::New {
            self.phase = Phase::Changing;
            self.tree.start(self.cx);
            self.phase = Phase::Running;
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
            Status::Running => return None,
        };
        self.phase = Phase::Changing;
        self.tree.end(self.cx, how);
        self.phase = Phase::Over;
        Some(if stop.is_some() { End::Halted } else { how })
    }

    fn halt(&mut self) {
        // A new run counts too: its tree may have been running before it was handed over.
        if matches!(self.phase, Phase::New | Phase::Running) {
            self.step(Some(Stop::Halt));
        }
    }

    /// Halts all that can be halted, though some `end`s panic. The first panic goes on.
    #[cfg(feature = "std")]
    fn halt_despite_panics(&mut self) {
        use core::panic::AssertUnwindSafe;
        use std::panic::{catch_unwind, resume_unwind};

        let halted = catch_unwind(AssertUnwindSafe(|| self.halt()));
        if self.phase == Phase::Changing {
            // Unlike `end`, this reaches what still runs in a tree and leaves a plain action alone.
            let mut pass = || _ = self.tree.interrupt_pass(self.cx, crate::Pass::Halt);
            pleach_runtime::private::halt_despite_panics(&mut pass);
        }
        if let Err(payload) = halted
            && !std::thread::panicking()
        {
            resume_unwind(payload);
        }
    }
}

impl<A: Action<C>, C: ?Sized> Drop for Run<'_, A, C> {
    fn drop(&mut self) {
        #[cfg(feature = "std")]
        self.halt_despite_panics();
        #[cfg(not(feature = "std"))]
        self.halt();
    }
}

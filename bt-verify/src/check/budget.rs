//! Keeping a search within its limits.

use std::cell::Cell;
use std::time::Instant;

use crate::limits::{Effort, Limit, Limits};

/// Steps between two looks at the clock.
const STRIDE: u64 = 64;

pub struct Budget {
    limits: Cell<Option<Limits>>,
    /// The step at which work that is only [tried](Self::trying) is given up.
    last_step: Cell<u64>,
    started: Instant,
    effort: Cell<Effort>,
    /// What is taken now. The effort has the most.
    bytes: Cell<usize>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        let (limits, last_step) = (Cell::new(Some(limits)), Cell::new(u64::MAX));
        Self {
            limits,
            last_step,
            started: Instant::now(),
            effort: Cell::default(),
            bytes: Cell::new(0),
        }
    }

    /// Once the verdict is known, writing its run down is not to fail.
    pub fn without_limits<T>(&self, work: impl FnOnce() -> T) -> T {
        let limits = self.limits.take();
        let result = work();
        self.limits.set(limits);
        result
    }

    /// What `work` comes to, if it needs no more than so many steps.
    pub fn trying<T>(&self, steps: u64, work: impl FnOnce() -> Result<T, Limit>) -> Option<T> {
        self.last_step.set(self.effort.get().steps + steps);
        let result = work();
        self.last_step.set(u64::MAX);
        result.ok()
    }

    pub fn take(&self, states: usize, bytes: usize) {
        self.bytes.update(|taken| taken + bytes);
        self.effort.update(|mut effort| {
            effort.states += states;
            effort.bytes = effort.bytes.max(self.bytes.get());
            effort
        });
    }

    pub fn give_back(&self, bytes: usize) {
        self.bytes.update(|taken| taken - bytes);
    }

    /// For work that keeps nothing of what it takes.
    pub fn borrowing<T>(&self, work: impl FnOnce() -> T) -> T {
        let (before, result) = (self.bytes.get(), work());
        self.bytes.set(before);
        result
    }

    pub fn give_back_all(&self) {
        self.bytes.set(0);
    }

    pub fn step(&self) -> Result<(), Limit> {
        let mut effort = self.effort.get();
        effort.steps += 1;
        self.effort.set(effort);
        if effort.steps % STRIDE == 1 { self.check() } else { self.allow(effort) }
    }

    pub fn check(&self) -> Result<(), Limit> {
        self.allow(self.effort())
    }

    pub fn effort(&self) -> Effort {
        Effort { time: self.started.elapsed(), ..self.effort.get() }
    }

    fn allow(&self, effort: Effort) -> Result<(), Limit> {
        match self.limits.get() {
            Some(_) if effort.steps > self.last_step.get() => Err(Limit::States(effort.states)),
            Some(limits) => limits.allow(effort),
            None => Ok(()),
        }
    }
}

use super::probe::{Blind, Probe};

/// What each function of a tree is handed beside its lane and the context.
pub struct Tick<'a, L, M, P> {
    pub locals: &'a mut L,
    pub memory: &'a mut M,
    pub probe: P,
}

impl<'a, L, M, P: Probe> Tick<'a, L, M, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(locals: &'a mut L, memory: &'a mut M, probe: P) -> Self {
        Self { locals, memory, probe }
    }

    /// For a call that comes back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend(&mut self) -> Tick<'_, L, M, P> {
        Tick { locals: self.locals, memory: self.memory, probe: self.probe }
    }

    /// For a halt or an interruption by the node at `row`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn by(&mut self, row: u16) -> Tick<'_, L, M, P> {
        self.with(self.probe.by(row))
    }

    /// For a halt during a panic, so that a recording ends where that began.
    #[inline]
    pub fn blind(&mut self) -> Tick<'_, L, M, Blind> {
        Tick { locals: self.locals, memory: self.memory, probe: Blind }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with(&mut self, probe: P) -> Tick<'_, L, M, P> {
        Tick { probe, ..self.lend() }
    }
}

/// The locals that a look for events is handed. A subtree that is idle has them only if it needs them.
pub trait Perhaps<L> {
    fn get(&mut self) -> Option<&mut L>;
}

impl<L> Perhaps<L> for L {
    #[inline]
    fn get(&mut self) -> Option<&mut L> {
        Some(self)
    }
}

impl<L> Perhaps<L> for Option<L> {
    #[inline]
    fn get(&mut self) -> Option<&mut L> {
        self.as_mut()
    }
}

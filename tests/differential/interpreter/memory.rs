//! Keeping a place, going on from it, and forgetting.

use std::mem;

use pleach::observe::Event;

use super::place::{Memory, Run};
use super::{Context, Place};
use crate::trees::{Binding, Count, Kind, Link};

impl Place<'_> {
    /// Whether a `Resumable` above keeps nothing of what is inside this node.
    pub(super) fn restarts_when_resumed(&self) -> bool {
        match self.node.kind {
            Kind::Subtree { link, .. } => link != Link::Use,
            Kind::Custom(_) | Kind::Resumable => true,
            Kind::Child(..) => false,
            // An untyped binding is not stored, so its leaf cannot be built again without it.
            Kind::Match { binding: None, .. } => matches!(
                self.children[self.run.at].node.kind,
                Kind::Subtree {
                    argument: Count::Named(Binding::UNTYPED),
                    link: Link::Run | Link::Boxed,
                    ..
                }
            ),
            _ => self.children.is_empty(),
        }
    }

    /// For a node that has just stopped under a `Resumable` that is being stopped.
    pub(super) fn suspend(&mut self) {
        if self.restarts_when_resumed() {
            self.end_run();
            self.run.pending = true;
        }
        let run = &mut self.run;
        (self.suspended, run.interrupted, run.switching, run.fired) = (true, false, false, None);
        if !matches!(self.node.kind, Kind::Parallel { .. } | Kind::Race | Kind::SimpleParallel) {
            run.verdict = None;
        }
    }

    pub(super) fn resume(&mut self, cx: &mut Context) {
        if !mem::take(&mut self.suspended) {
            return;
        }
        self.running = true;
        self.report(Event::Entered, cx);
        if !self.run.pending {
            self.start_times(cx);
            if let Kind::Cooldown(span) = self.node.kind {
                self.run.cooldown = Some(self.time(span, cx));
            }
            if let Kind::Child(..) = self.node.kind {
                self.children.extend(self.benches[0].take());
            }
            self.children.iter_mut().for_each(|child| child.resume(cx));
        }
    }

    /// Forgets the progress, and drops what has gone out of scope.
    pub(super) fn end_run(&mut self) {
        self.run = Run::default();
        if !matches!(self.node.kind, Kind::Let { .. }) {
            self.slot.take();
        }
        self.drop_lets(self.memory.at);
    }

    pub(super) fn drop_lets(&self, from: usize) {
        let is_let = |child: &&Self| matches!(child.node.kind, Kind::Let { .. });
        self.children.iter().skip(from).filter(is_let).for_each(|child| drop(child.slot.take()));
    }

    /// A handed child that is entered afresh gives up the place that another `Child` has kept.
    pub(super) fn give_up_place(&mut self) {
        if mem::take(&mut self.suspended) {
            self.end_run();
            if !self.restarts_when_resumed() {
                self.children.iter_mut().for_each(Self::give_up_place);
            }
        }
    }

    /// For a node that is not running.
    pub(super) fn forget(&mut self) {
        (self.memory, self.suspended) = (Memory::default(), false);
        self.end_run();
        self.children.iter_mut().for_each(Self::forget);
        for bench in &self.benches {
            bench.borrow_mut().iter_mut().for_each(Self::forget);
        }
    }
}

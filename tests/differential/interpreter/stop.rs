//! How nodes stop: with a result, by a hard stop, or by an interruption.

use std::mem;

use pleach::observe::Event;
use pleach::shape::NodeId;
use pleach::{Action, Control, End, Status};

use super::{Context, Place};
use crate::stage::World;
use crate::trees::{Kind, Link};

#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The node that stops others, or `None` for the program.
    pub(super) by: Option<NodeId>,
    /// Whether the stop has come down through a `Resumable`, which keeps this node's place.
    pub(super) keeps: bool,
}

impl Stop {
    pub(super) fn by(by: Option<NodeId>) -> Self {
        Self { by, keeps: false }
    }
}

impl Place<'_> {
    pub(super) fn holds(&self) -> bool {
        let is_at_work = self.running && !self.run.pending;
        let control = self.memory.control.as_ref().filter(|_| self.run.verdict.is_none());
        is_at_work
            && (matches!(self.node.kind, Kind::Finally | Kind::Uninterruptible)
                || self.run.action.as_ref().is_some_and(Action::<World>::holds)
                || control.is_some_and(Control::<World>::holds)
                || self.children.iter().any(Self::holds))
    }

    pub(super) fn finish(&mut self, result: Status, cx: &mut Context) {
        self.leave(if result == Status::Success { End::Success } else { End::Failure }, cx);
        self.end_run();
        self.report(Event::Returned(result), cx);
    }

    pub(super) fn finish_winding(&mut self, result: Status, stop: Stop, cx: &mut Context) {
        self.finish(result, cx);
        if stop.keeps {
            (self.suspended, self.run.pending, self.run.finished) = (true, true, Some(result));
        }
    }

    pub(super) fn halt(&mut self, stop: Stop, cx: &mut Context) {
        if !self.running {
            return;
        }
        let below = self.below(stop);
        match self.node.kind {
            Kind::Finally if !self.run.pending => self.halt_finally(stop, cx),
            _ => self.children.iter_mut().for_each(|child| child.halt(below, cx)),
        }
        self.leave_halted(stop, cx);
    }

    pub(super) fn leave_halted(&mut self, stop: Stop, cx: &mut Context) {
        self.leave(End::Halted, cx);
        if stop.keeps {
            self.suspend()
        } else {
            self.end_run()
        }
        self.report(Event::Halted { by: stop.by }, cx);
    }

    /// Interrupts the children, and gives `verdict` once they have all stopped.
    pub(super) fn conclude(&mut self, verdict: Status, cx: &mut Context) -> Status {
        self.run.verdict = Some(verdict);
        let stop = Stop::by(self.id);
        self.children.iter_mut().for_each(|child| child.shed(stop, cx));
        self.children.iter_mut().for_each(|child| child.wind(stop, cx));
        if self.children.iter().any(|child| child.running) { Status::Running } else { verdict }
    }

    /// One step of an interruption of this node.
    pub(super) fn wind_down(&mut self, by: Option<NodeId>, cx: &mut Context) -> Status {
        self.shed(Stop::by(by), cx);
        self.wind(Stop::by(by), cx);
        if self.running { Status::Running } else { Status::Failure }
    }

    /// Halts all that does not hold, but for a clean-up and what is uninterruptible.
    fn shed(&mut self, stop: Stop, cx: &mut Context) {
        if !self.holds() {
            return self.halt(stop, cx);
        }
        self.run.interrupted = true;
        let below = self.below(stop);
        let stopped = match self.node.kind {
            Kind::Uninterruptible => 0,
            Kind::Finally => 1,
            _ => usize::MAX,
        };
        self.children.iter_mut().take(stopped).for_each(|child| child.shed(below, cx));
    }

    /// Winds down what holds, unless it has had its turn in this step.
    pub(super) fn wind(&mut self, stop: Stop, cx: &mut Context) {
        if !self.running {
            return;
        }
        match self.node.kind {
            Kind::Finally => return self.wind_finally(stop, cx),
            Kind::Uninterruptible => return self.wind_uninterruptible(stop, cx),
            _ => {}
        }
        let is_control = self.memory.control.is_some();
        if mem::replace(&mut self.run.had_turn, true) {
            cx.record.may_poll = true;
        } else if self.run.action.is_some() {
            match self.call_action(cx, Action::wind_down) {
                Status::Running => {}
                result => {
                    // A value is only of use to a tree that will go on.
                    let result = if stop.keeps { self.produce(result, cx) } else { result };
                    return self.finish_winding(result, stop, cx);
                }
            }
        } else if is_control && self.run.verdict.is_none() {
            let status = self.steer(Some(stop), cx);
            self.run.verdict = (status != Status::Running).then_some(status);
        }
        let below = self.below(stop);
        self.children.iter_mut().for_each(|child| child.wind(below, cx));

        match self.run.verdict {
            _ if self.holds() => self.report(Event::Held { by: stop.by }, cx),
            Some(result) if is_control => self.finish_winding(result, stop, cx),
            _ => self.halt(stop, cx),
        }
    }

    /// The stop as it reaches the children.
    fn below(&self, stop: Stop) -> Stop {
        let keeps = matches!(self.node.kind, Kind::Resumable)
            || (stop.keeps && !self.restarts_when_resumed());
        // A logic tree begins at its first rule in every tick, so it has no place.
        let is_logic =
            self.children.first().is_some_and(|it| matches!(it.node.kind, Kind::Rule(_)));
        Stop { keeps: keeps && !is_logic, ..stop }
    }

    fn leave(&mut self, how: End, cx: &mut Context) {
        self.running = false;
        if self.run.pending {
            return;
        }
        self.end_action(how, cx);
        if let Some(control) = &mut self.memory.control {
            control.end(cx.world, how);
        }
        if let Some(span) = self.run.cooldown.take() {
            self.memory.ready_at = cx.world.now.saturating_add(span);
        }
        match self.node.kind {
            Kind::Child(..) => _ = self.benches[0].replace(self.children.pop()),
            Kind::Subtree { link: Link::Run | Link::Boxed, .. } => self.children[0].forget(),
            _ => {}
        }
    }
}

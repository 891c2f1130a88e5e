//! A tick of a `logic!` tree.

use std::ops::ControlFlow::{self, Break, Continue};

use pleach::Status;
use pleach::observe::Event;
use pleach::shape::NodeId;

use super::{Context, Place};
use crate::trees::Kind;

impl Place<'_> {
    /// For the root.
    pub(super) fn follow_rules(&mut self, cx: &mut Context) -> Status {
        let (before, heard) = (self.children[0].abandon(), cx.record.events.len());
        let status = status_of(self.children[0].evaluate(cx));
        let is_left = |action: &NodeId| cx.record.events[heard..].iter().all(|it| it.0 != *action);
        let left = before.filter(is_left);
        cx.record.events.extend(left.map(|action| (action, Event::Halted { by: self.id })));
        status
    }

    /// Gives the action that was running.
    fn abandon(&mut self) -> Option<NodeId> {
        if !std::mem::take(&mut self.running) {
            return None;
        }
        self.children.iter_mut().find_map(Self::abandon).or(self.id)
    }

    /// A truth, or the status of the action that ends the tick.
    fn evaluate(&mut self, cx: &mut Context) -> ControlFlow<Status, bool> {
        cx.record.entered.insert(self.node.key);
        let value = self.operate(cx);
        self.running = status_of(value) == Status::Running;
        self.report(Event::Returned(status_of(value)), cx);
        value
    }

    fn operate(&mut self, cx: &mut Context) -> ControlFlow<Status, bool> {
        let decisive = match self.node.kind {
            Kind::If => return Continue(cx.world.check(self.node.key)),
            Kind::Do => return Break(cx.world.act(self.node.key)),
            Kind::Invert => return Continue(!self.children[0].evaluate(cx)?),
            Kind::Rule(_) => return self.children[0].evaluate(cx),
            Kind::Sequence => false,
            _ => true,
        };
        for child in &mut self.children {
            if child.evaluate(cx)? == decisive {
                return Continue(decisive);
            }
        }
        Continue(!decisive)
    }
}

fn status_of(value: ControlFlow<Status, bool>) -> Status {
    match value {
        Break(status) => status,
        Continue(truth) => truth.into(),
    }
}

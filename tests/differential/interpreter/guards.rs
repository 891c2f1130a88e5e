//! `Guard` and `On`, and the `Fallback` in which they watch later siblings.

use pleach::Status::{self, Failure, Running};

use super::scope::Value;
use super::{Context, Place};
use crate::trees::{Guard, Kind, Link};

impl Place<'_> {
    pub(super) fn guard(&mut self, guard: Guard, mut fresh: bool, cx: &mut Context) -> Status {
        if self.run.switching {
            if self.switch(cx) == Running {
                return Running;
            }
            fresh = true;
        }
        if fresh || (guard.watches_self && self.children[0].running) {
            let value = self.test(cx);
            let is_true = value.is_some();
            self.memory.seen = is_true && (!fresh || cx.world.now >= self.children[0].ready_at());
            self.memory.condition = is_true;
            self.run.passed |= is_true;
            if !is_true {
                return self.conclude(Failure, cx);
            }
            if guard.restarts && !fresh && *self.slot.borrow() != value {
                let had_to_wait = self.holds();
                if self.switch(cx) == Running {
                    return Running;
                }
                if had_to_wait {
                    return self.guard(guard, true, cx);
                }
            }
            self.slot.replace(value);
        }
        let status = self.child(cx);
        if status == Failure && guard.watches_lower {
            self.fires(cx);
        }
        status
    }

    pub(super) fn on(&mut self, fresh: bool, cx: &mut Context) -> Status {
        if fresh {
            let Some(event) = self.next_event(cx) else { return Failure };
            self.slot.replace(Some(event));
        }
        self.child(cx)
    }

    fn next_event(&mut self, cx: &mut Context) -> Option<Value> {
        let kept = self.memory.event.take();
        self.memory.is_cooling = kept.is_none() && cx.world.now < self.children[0].ready_at();
        // Behind a `with`, the time at which a cooldown ends may be unknown.
        let is_hidden =
            self.scope.borrows || !matches!(self.children[0].node.kind, Kind::Cooldown(_));
        cx.record.may_poll |= self.memory.is_cooling && is_hidden;
        let may_take = kept.is_none() && !self.memory.is_cooling;
        let taken = may_take.then(|| cx.world.event(self.node.key)).flatten();
        let event = kept.or(taken.map(|number| self.value(number)));
        self.memory.is_drained = event.is_none();
        event
    }

    /// What the guard would bind, if its condition is true.
    fn test(&self, cx: &mut Context) -> Option<Value> {
        self.world(cx).peek(self.node.key).map(|number| self.value(number))
    }

    pub(super) fn fallback(&mut self, cx: &mut Context) -> Status {
        let watchers = self.run.fired.unwrap_or(self.run.at);
        let fired = (0..watchers).find_map(|index| Some((index, self.children[index].fires(cx)?)));
        let Some(guard) = fired.as_ref().map(|(index, _)| *index).or(self.run.fired) else {
            return self.in_order(Failure, cx);
        };

        let had_to_wait = self.holds();
        let by = self.children[guard].id;
        if self.children[self.run.at].wind_down(by, cx) == Running {
            self.run.fired = Some(guard);
            if let (Kind::On { .. }, Some((_, event))) = (&self.children[guard].node.kind, fired) {
                self.children[guard].memory.event = Some(event);
            }
            return Running;
        }
        (self.run.at, self.run.fired) = (guard, None);
        self.children[guard].enter(cx);
        // A guard that had to wait looks again. An `On` has its event, here or in its memory.
        let is_on = matches!(self.children[guard].node.kind, Kind::On { .. });
        let is_guard = matches!(self.children[guard].node.kind, Kind::Guard(_));
        let looks_again = if is_on { fired.is_none() } else { had_to_wait || !is_guard };
        if is_on || is_guard {
            self.children[guard].slot.replace(fired.map(|(_, value)| value));
        }
        match self.children[guard].proceed(looks_again, cx) {
            Failure => self.run.at += 1,
            status => return status,
        }
        self.in_order(Failure, cx)
    }

    /// What it would bind, if this is an `On` with an event, or a guard that watches later siblings
    /// and has seen its condition turn true.
    fn fires(&mut self, cx: &mut Context) -> Option<Value> {
        if let Kind::On { .. } = self.node.kind {
            return self.next_event(cx);
        }
        if !matches!(self.node.kind, Kind::Guard(Guard { watches_lower: true, .. })) {
            return self.keeps_event(cx).then_some(Value::Number(0));
        }
        let (was_true, value) = (self.memory.seen, self.test(cx));
        self.memory.condition = value.is_some();
        self.memory.seen = self.memory.condition && cx.world.now >= self.children[0].ready_at();
        value.filter(|_| self.memory.seen && !was_true)
    }

    /// Has the `On` that this node is, or stands for, take an event for its next entry.
    fn keeps_event(&mut self, cx: &mut Context) -> bool {
        match self.node.kind {
            Kind::On { .. } => {
                self.memory.event = self.next_event(cx);
                self.memory.event.is_some()
            }
            Kind::Child(..) => {
                self.benches[0].borrow_mut().as_mut().is_some_and(|handed| handed.keeps_event(cx))
            }
            Kind::Subtree { link: Link::Use, .. } | Kind::Fallback => {
                self.children.iter_mut().any(|child| child.keeps_event(cx))
            }
            _ => false,
        }
    }
}

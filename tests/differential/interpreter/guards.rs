//! `Guard`, and the `Fallback` in which it watches later siblings.

use pleach::Status::{self, Failure, Running};

use super::scope::Value;
use super::{Context, Place};
use crate::trees::{Guard, Kind};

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
        self.child(cx)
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
            return Running;
        }
        (self.run.at, self.run.fired) = (guard, None);
        self.children[guard].enter(cx);
        self.children[guard].slot.replace(fired.map(|(_, value)| value));
        match self.children[guard].proceed(had_to_wait, cx) {
            Failure => self.run.at += 1,
            status => return status,
        }
        self.in_order(Failure, cx)
    }

    /// What it would bind, if this is a guard that watches later siblings, and what it watches has
    /// turned true.
    fn fires(&mut self, cx: &mut Context) -> Option<Value> {
        if !matches!(self.node.kind, Kind::Guard(Guard { watches_lower: true, .. })) {
            return None;
        }
        let (was_true, value) = (self.memory.seen, self.test(cx));
        self.memory.condition = value.is_some();
        self.memory.seen = self.memory.condition && cx.world.now >= self.children[0].ready_at();
        value.filter(|_| self.memory.seen && !was_true)
    }
}

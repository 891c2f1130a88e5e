//! What each kind of node does when it is ticked.

use std::time::Duration;

use pleach::Rng;
use pleach::Status::{self, Failure, Running, Success};
use pleach::observe::Event;

use super::stop::Stop;
use super::{Context, Place};
use crate::trees::{Guard, Kind};

impl Place<'_> {
    pub(super) fn tick(&mut self, cx: &mut Context) -> Status {
        if let Some(result) = self.run.finished {
            self.finish(result, cx);
            return result;
        }
        let fresh = !self.running || self.run.pending;
        if fresh {
            self.enter(cx);
        }
        self.proceed(fresh, cx)
    }

    pub(super) fn proceed(&mut self, fresh: bool, cx: &mut Context) -> Status {
        let status = match self.run.verdict {
            Some(verdict) => self.conclude(verdict, cx),
            None => self.decide(fresh, cx),
        };
        if let Kind::Guard(Guard { watches_lower: true, .. }) = self.node.kind {
            cx.record.may_poll |= status == Failure && (!fresh || self.run.passed);
        }
        match status {
            Running => self.report(Event::Returned(Running), cx),
            result => self.finish(result, cx),
        }
        status
    }

    fn decide(&mut self, fresh: bool, cx: &mut Context) -> Status {
        let (key, now, len) = (self.node.key, cx.world.now, self.children.len());
        match self.node.kind {
            Kind::If => self.world(cx).check(key).into(),
            Kind::Do => self.world_mut(cx).act(key),
            Kind::Stir => {
                self.world_mut(cx).stir(key);
                Success
            }
            Kind::Run(_) | Kind::Let { run: Some(_), .. } => self.tick_action(cx),
            Kind::Let { run: None, .. } => self.bind(self.world_mut(cx).take(key)).into(),
            Kind::Tend(binding) => {
                self.scope.read(binding, true);
                if fresh { Running } else { Success }
            }
            Kind::Yield if fresh => Running,
            Kind::Yield => Success,
            Kind::Subtree { .. } | Kind::Child(..) | Kind::Resumable | Kind::Forget { .. } => {
                self.child(cx)
            }
            Kind::Inputs(_) => self.child(cx),
            Kind::Rule(_) => self.follow_rules(cx),
            Kind::Success => Success,
            Kind::Failure => Failure,
            Kind::Running => Running,
            Kind::Wait(_) if now >= self.run.deadline => Success,
            Kind::Wait(_) => Running,

            Kind::Sequence => self.in_order(Success, cx),
            Kind::SequenceWithMemory => {
                let status = self.in_order(Success, cx);
                self.memory.at = self.run.at % len;
                status
            }
            Kind::Finally => self.finally(cx),
            Kind::Uninterruptible => self.uninterruptible(cx),
            Kind::Fallback => self.fallback(cx),
            Kind::ReactiveSequence => self.reactive(Success, cx),
            Kind::ReactiveFallback => self.reactive(Failure, cx),
            Kind::Parallel { success, failure } => {
                self.parallel(success.unwrap_or(len), failure.unwrap_or(len), cx)
            }
            Kind::Race => self.parallel(1, 1, cx),
            Kind::SimpleParallel => match self.child(cx) {
                Running => {
                    self.children[1].tick(cx);
                    Running
                }
                result => self.conclude(result, cx),
            },
            Kind::Match { watches, .. } => self.choose_and_tick(watches, cx),
            Kind::Utility { watches, tries_next, .. } => loop {
                self.run.has_chosen = false;
                match self.choose_and_tick(watches, cx) {
                    Failure if tries_next && self.run.has_chosen => {
                        self.run.results[self.run.at] = Failure
                    }
                    status => break status,
                }
            },
            Kind::Priority { .. } => self.choose_and_tick(true, cx),
            Kind::Random(_) => self.choose_and_tick(false, cx),
            Kind::Loop => {
                let status = self.in_order(Success, cx);
                self.run.at %= len;
                if status == Success {
                    self.drop_lets(0);
                }
                replace(status, Running, Failure)
            }
            Kind::Custom(_) => match self.steer(None, cx) {
                Running => Running,
                result => self.conclude(result, cx),
            },

            Kind::Invert => replace(self.child(cx), Failure, Success),
            Kind::ForceSuccess => replace(self.child(cx), Success, Success),
            Kind::ForceFailure => replace(self.child(cx), Failure, Failure),
            Kind::Forever => replace(self.child(cx), Running, Running),
            Kind::Retry(_) => self.again(Failure, cx),
            Kind::Repeat(_) => self.again(Success, cx),
            Kind::While { watches, .. } => {
                if (watches || !self.children[0].running) && !self.world(cx).check(key) {
                    return self.conclude(Success, cx);
                }
                replace(self.child(cx), Running, Failure)
            }
            Kind::WhileLet(_) | Kind::For(_) => self.each(cx),
            Kind::Timeout(_) => {
                let is_up = now >= self.run.deadline;
                match if is_up && self.holds() { Running } else { self.child(cx) } {
                    Running if is_up => self.conclude(Failure, cx),
                    status => status,
                }
            }
            Kind::Cooldown(_) if fresh && now < self.memory.ready_at => Failure,
            Kind::Cooldown(span) => {
                if fresh {
                    self.run.cooldown = Some(self.time(span, cx));
                }
                self.child(cx)
            }
            Kind::Once => {
                let status = self.memory.result.unwrap_or_else(|| self.child(cx));
                self.memory.result = (status != Running).then_some(status);
                status
            }
            Kind::Service { every, jitter } => {
                if now >= self.run.deadline {
                    self.world_mut(cx).serve(key);
                    let span = self.time(every, cx);
                    let spread = jitter.map_or(Duration::ZERO, |jitter| self.time(jitter, cx));
                    let draw = jitter.map_or(0, |_| cx.world.next_u32());
                    let shift = (2 * spread.as_nanos() as u64 * u64::from(draw)) >> 32;
                    let least = now.saturating_add(span - spread);
                    self.run.deadline = least.saturating_add(Duration::from_nanos(shift));
                }
                self.child(cx)
            }
            Kind::Guard(guard) => self.guard(guard, fresh, cx),
            Kind::On { .. } => self.on(fresh, cx),
        }
    }

    pub(super) fn child(&mut self, cx: &mut Context) -> Status {
        self.children[self.run.at].tick(cx)
    }

    /// Goes on from the current child for as long as children give `onward`.
    pub(super) fn in_order(&mut self, onward: Status, cx: &mut Context) -> Status {
        while self.run.at < self.children.len() {
            let status = self.child(cx);
            if status != onward {
                return status;
            }
            self.run.at += 1;
        }
        onward
    }

    fn reactive(&mut self, onward: Status, cx: &mut Context) -> Status {
        self.run.at = 0;
        let status = self.in_order(onward, cx);
        for later in self.children.iter_mut().skip(self.run.at + 1) {
            later.halt(Stop::by(self.id), cx);
        }
        status
    }

    fn parallel(&mut self, success: usize, failure: usize, cx: &mut Context) -> Status {
        let len = self.children.len();
        for index in 0..len {
            if self.run.results[index] == Running {
                self.run.results[index] = self.children[index].tick(cx);
            }
            let tally = |result| self.run.results.iter().filter(|&&got| got == result).count();
            if tally(Success) >= success {
                return self.conclude(Success, cx);
            }
            if tally(Failure) >= failure || len - tally(Failure) < success {
                return self.conclude(Failure, cx);
            }
        }
        Running
    }

    /// Runs the child once for each value.
    fn each(&mut self, cx: &mut Context) -> Status {
        if !self.children[0].running {
            let (key, round) = (self.node.key, self.run.count as usize);
            let value = match self.node.kind {
                Kind::For(_) => self.world(cx).items(key).map(|it| self.value(it)).nth(round),
                _ => self.world_mut(cx).take(key).map(|it| self.value(it)),
            };
            let Some(value) = value else { return Success };
            self.slot.replace(Some(value));
            self.run.count += 1;
        }
        let status = self.child(cx);
        if status == Success {
            self.slot.take();
        }
        replace(status, Running, Failure)
    }

    /// Runs the child again each time that it gives `onward`, until the count is spent.
    fn again(&mut self, onward: Status, cx: &mut Context) -> Status {
        if self.run.count == 0 {
            return onward;
        }
        let status = self.child(cx);
        if status != onward {
            return status;
        }
        cx.record.retried.insert(self.node.key);
        self.run.count -= 1;
        if self.run.count == 0 { onward } else { Running }
    }
}

fn replace(status: Status, success: Status, failure: Status) -> Status {
    match status {
        Success => success,
        Failure => failure,
        Running => Running,
    }
}

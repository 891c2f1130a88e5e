//! What each kind of node does when it is entered and when it is ticked.

use std::time::Duration;

use pleach::Status::{self, Failure, Running, Success};
use pleach::observe::Event;
use pleach::{Action, Control, Rng};

use super::{Context, Place};
use crate::stage::{Leaf, Steer, World};
use crate::trees::{Count, Kind, Link, Time};

impl Place<'_> {
    /// `n` is the parameter of the tree in which the node is written.
    pub(super) fn tick(&mut self, n: u32, cx: &mut Context) -> Status {
        let fresh = !self.running;
        if fresh {
            self.enter(n, cx);
        }
        self.proceed(fresh, n, cx)
    }

    fn proceed(&mut self, fresh: bool, n: u32, cx: &mut Context) -> Status {
        let status = match self.run.verdict {
            Some(verdict) => self.conclude(verdict, cx),
            None => self.decide(fresh, n, cx),
        };
        if let Kind::Guard { watches_lower: true, .. } = self.node.kind {
            cx.record.may_poll |= status == Failure && (!fresh || self.run.passed);
        }
        match status {
            Running => self.report(Event::Returned(Running), cx),
            result => self.finish(result, cx),
        }
        status
    }

    fn enter(&mut self, n: u32, cx: &mut Context) {
        self.running = true;
        self.report(Event::Entered, cx);
        cx.record.entered.insert(self.node.key);

        let (key, len, run, world) =
            (self.node.key, self.children.len(), &mut self.run, &mut *cx.world);
        run.results = vec![Running; len];
        match self.node.kind {
            Kind::Run { pace, .. } => run.action.insert(Leaf::new(world, key, pace)).start(world),
            Kind::Subtree { link, argument, .. } => {
                run.count = count(argument, key, n, world);
                if link != Link::Use {
                    self.forget();
                }
            }
            Kind::Retry(times) | Kind::Repeat(times) => run.count = count(times, key, n, world),
            Kind::Wait(span) | Kind::Timeout(span) => {
                run.deadline = world.now.saturating_add(time(span, key, world));
            }
            Kind::Service { every, jitter } => {
                run.span = time(every, key, world);
                run.jitter = jitter.map_or(Duration::ZERO, |jitter| time(jitter, key, world));
            }
            Kind::Match => {
                run.count = world.choose(key);
                run.at = (run.count as usize).min(len - 1);
            }
            Kind::Random { ref weights } => {
                let weights = weights.clone().unwrap_or(vec![1; len]);
                let tickets: Vec<_> =
                    (0..len).flat_map(|child| vec![child; weights[child] as usize]).collect();
                run.at =
                    tickets[((u64::from(world.next_u32()) * tickets.len() as u64) >> 32) as usize];
            }
            Kind::Custom(style) => {
                let build = || Steer::new(key, style, world.count(key));
                self.memory.control.get_or_insert_with(build).start(world);
            }
            _ => {}
        }
    }

    fn decide(&mut self, fresh: bool, n: u32, cx: &mut Context) -> Status {
        let (key, now, len) = (self.node.key, cx.world.now, self.children.len());
        match self.node.kind {
            Kind::If => cx.world.check(key).into(),
            Kind::Do => cx.world.act(key),
            Kind::Stir => {
                cx.world.stir(key);
                Success
            }
            Kind::Run { .. } => {
                self.run.had_turn = true;
                self.run.action.as_mut().expect("built on entry").tick(cx.world)
            }
            Kind::Subtree { .. } => self.child(self.run.count, cx),
            Kind::Rule(_) => self.follow_rules(cx),
            Kind::Success => Success,
            Kind::Failure => Failure,
            Kind::Running => Running,
            Kind::Wait(_) if now >= self.run.deadline => Success,
            Kind::Wait(_) => Running,

            Kind::Sequence => self.in_order(Success, n, cx),
            Kind::Fallback => self.fallback(n, cx),
            Kind::ReactiveSequence => self.reactive(Success, n, cx),
            Kind::ReactiveFallback => self.reactive(Failure, n, cx),
            Kind::Parallel { success, failure } => {
                self.parallel(success.unwrap_or(len), failure.unwrap_or(len), n, cx)
            }
            Kind::Race => self.parallel(1, 1, n, cx),
            Kind::SimpleParallel => match self.child(n, cx) {
                Running => {
                    self.children[1].tick(n, cx);
                    Running
                }
                result => self.conclude(result, cx),
            },
            // The arm's leaf has no other use for the parameter, so the binding takes its place.
            Kind::Match => match self.children[self.run.at].node.kind {
                Kind::Subtree { argument: Count::Bound, .. } => self.child(self.run.count, cx),
                _ => self.child(n, cx),
            },
            Kind::Random { .. } => self.child(n, cx),
            Kind::Loop => {
                let status = self.in_order(Success, n, cx);
                self.run.at %= len;
                replace(status, Running, Failure)
            }
            Kind::Custom(_) => match self.steer(n, None, cx) {
                Running => Running,
                result => self.conclude(result, cx),
            },

            Kind::Invert => replace(self.child(n, cx), Failure, Success),
            Kind::ForceSuccess => replace(self.child(n, cx), Success, Success),
            Kind::ForceFailure => replace(self.child(n, cx), Failure, Failure),
            Kind::Forever => replace(self.child(n, cx), Running, Running),
            Kind::Retry(_) => self.again(Failure, n, cx),
            Kind::Repeat(_) => self.again(Success, n, cx),
            Kind::While { watches, .. } => {
                if (watches || !self.children[0].running) && !cx.world.check(key) {
                    return self.conclude(Success, cx);
                }
                replace(self.child(n, cx), Running, Failure)
            }
            Kind::Timeout(_) => {
                let is_up = now >= self.run.deadline;
                match if is_up && self.holds() { Running } else { self.child(n, cx) } {
                    Running if is_up => self.conclude(Failure, cx),
                    status => status,
                }
            }
            Kind::Cooldown(_) if fresh && now < self.memory.ready_at => Failure,
            Kind::Cooldown(span) => {
                if fresh {
                    self.run.cooldown = Some(time(span, key, cx.world));
                }
                self.child(n, cx)
            }
            Kind::Once => {
                let status = self.memory.result.unwrap_or_else(|| self.child(n, cx));
                self.memory.result = (status != Running).then_some(status);
                status
            }
            Kind::Service { jitter, .. } => {
                if now >= self.run.deadline {
                    cx.world.serve(key);
                    let draw = jitter.map_or(0, |_| cx.world.next_u32());
                    let shift = (2 * self.run.jitter.as_nanos() as u64 * u64::from(draw)) >> 32;
                    let least = now.saturating_add(self.run.span - self.run.jitter);
                    self.run.deadline = least.saturating_add(Duration::from_nanos(shift));
                }
                self.child(n, cx)
            }
            Kind::Guard { watches_self, .. } => {
                if fresh || (watches_self && self.children[0].running) {
                    let is_true = cx.world.check(key);
                    self.memory.seen = is_true && (!fresh || now >= self.children[0].ready_at());
                    self.memory.condition = is_true;
                    self.run.passed |= is_true;
                    if !is_true {
                        return self.conclude(Failure, cx);
                    }
                }
                self.child(n, cx)
            }
        }
    }

    fn child(&mut self, n: u32, cx: &mut Context) -> Status {
        self.children[self.run.at].tick(n, cx)
    }

    /// Goes on from the current child for as long as children give `onward`.
    fn in_order(&mut self, onward: Status, n: u32, cx: &mut Context) -> Status {
        while self.run.at < self.children.len() {
            let status = self.child(n, cx);
            if status != onward {
                return status;
            }
            self.run.at += 1;
        }
        onward
    }

    fn reactive(&mut self, onward: Status, n: u32, cx: &mut Context) -> Status {
        self.run.at = 0;
        let status = self.in_order(onward, n, cx);
        for later in self.children.iter_mut().skip(self.run.at + 1) {
            later.halt(self.id, cx);
        }
        status
    }

    fn fallback(&mut self, n: u32, cx: &mut Context) -> Status {
        let watchers = self.run.fired.unwrap_or(self.run.at);
        let fired = (0..watchers).find(|&index| self.children[index].fires(cx));
        let Some(guard) = fired.or(self.run.fired) else {
            return self.in_order(Failure, n, cx);
        };

        let had_to_wait = self.holds();
        let by = self.children[guard].id;
        if self.children[self.run.at].wind_down(by, cx) == Running {
            self.run.fired = Some(guard);
            return Running;
        }
        (self.run.at, self.run.fired) = (guard, None);
        self.children[guard].enter(n, cx);
        match self.children[guard].proceed(had_to_wait, n, cx) {
            Failure => self.run.at += 1,
            status => return status,
        }
        self.in_order(Failure, n, cx)
    }

    /// Whether this is a guard that watches later siblings, and what it watches has turned true.
    fn fires(&mut self, cx: &mut Context) -> bool {
        if !matches!(self.node.kind, Kind::Guard { watches_lower: true, .. }) {
            return false;
        }
        let was_true = self.memory.seen;
        self.memory.condition = cx.world.check(self.node.key);
        self.memory.seen = self.memory.condition && cx.world.now >= self.children[0].ready_at();
        self.memory.seen && !was_true
    }

    fn parallel(&mut self, success: usize, failure: usize, n: u32, cx: &mut Context) -> Status {
        let len = self.children.len();
        for index in 0..len {
            if self.run.results[index] == Running {
                self.run.results[index] = self.children[index].tick(n, cx);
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

    /// Runs the child again each time that it gives `onward`, until the count is spent.
    fn again(&mut self, onward: Status, n: u32, cx: &mut Context) -> Status {
        if self.run.count == 0 {
            return onward;
        }
        let status = self.child(n, cx);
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

fn count(count: Count, key: usize, n: u32, world: &World) -> u32 {
    match count {
        Count::Literal(count) => count,
        Count::Computed => world.count(key),
        Count::Parameter | Count::Bound => n,
    }
}

fn time(time: Time, key: usize, world: &World) -> Duration {
    match time {
        Time::Millis(millis) => Duration::from_millis(millis),
        Time::Computed => world.time(key),
        Time::Slack => world.slack(key),
    }
}

//! All that a leaf, a condition, a count or a clock could say. The likeliest answer is the first.

use std::mem;
use std::time::Duration;

use pleach_interpreter::Posture;
use pleach_runtime::Status;
use pleach_runtime::observe::{Cause, Event, Observer};
use pleach_runtime::private::{Deadline, FullStatus, SKIPPED, Watch};
use pleach_runtime::shape::{Kind, NodeId};

use super::explorer::{Explorer, Purpose};
use super::journal::Fact;
use super::monitor::{Effect, Signal};
use crate::assumption::Steering;
use crate::keys::Keyring;
use crate::link::PartId;
use crate::stage::{Act, Branches, LATE, PartCall, Reply, StateId, World};

/// The clock stands still, so that deadlines do not make states differ.
const NOW: Duration = Duration::from_secs(1);
/// An exact node that may try again more often may stop after any failure.
const MOST_RETRIES: u32 = 32;

impl Explorer<'_> {
    fn reply(&self, node: NodeId, fits: impl Fn(&Reply) -> bool) -> Reply {
        let mut replies = self.setting.freedoms[node.index()].replies.iter().copied().filter(&fits);
        let answer = self.pick(node, replies.clone().count());
        replies.nth(answer).expect("the assumptions leave each node an answer")
    }

    fn either(&self, node: NodeId, likelier: bool) -> bool {
        likelier == (self.pick(node, 2) == 0)
    }

    fn kind(&self, node: NodeId) -> Kind {
        self.setting.layout.kind(node)
    }

    fn signal(&self, node: NodeId, signal: Signal) {
        let (way, monitor) = (&mut *self.way.borrow_mut(), self.setting.monitor);
        way.effect = monitor.join(way.effect, monitor.effect(node, signal));
    }

    /// A node that is being stopped reports no tick of its own, though some within it may get them.
    fn tick_within(&self, node: NodeId) {
        if self.setting.monitor.is_within_a(node) {
            self.signal(self.setting.monitor.a[0], Signal::Ticked);
        }
    }

    fn tell_monitor(&self, node: NodeId, event: Event, is_wound: bool, is_skipped: bool) {
        if matches!(event, Event::Returned(_)) && !is_wound {
            self.signal(node, Signal::Ticked);
        }
        if event == Event::Returned(Status::Success) && !is_skipped {
            self.signal(node, Signal::Succeeded);
        }
        match event {
            Event::Returned(Status::Failure) => self.signal(node, Signal::Failed),
            Event::Halted { .. } => self.signal(node, Signal::Halted),
            _ => {}
        }
        let signal = match event {
            // It counts as entered once it starts.
            Event::Entered if self.setting.layout.has_start(node) => return,
            Event::Entered => Signal::Entered,
            Event::Returned(Status::Running) | Event::Held { .. } => Signal::Runs,
            _ => Signal::Stopped,
        };
        self.signal(node, signal);
    }
}

impl World for Explorer<'_> {
    fn act(&self, leaf: NodeId, act: Act) -> Reply {
        let reply = self.reply(leaf, |reply| act != Act::Do || !reply.holds);
        self.way.borrow_mut().wound = (act == Act::WindDown).then_some(leaf);
        if act == Act::WindDown && self.setting.layout.runs_a_tree(leaf) {
            self.tick_within(leaf);
        }
        reply
    }

    fn is_true(&self, node: NodeId) -> bool {
        let reply = self.reply(node, |it| it.status != Status::Running);
        self.settled(node, reply.status == Status::Success)
    }

    fn keys(&self) -> &Keyring {
        &self.keys
    }

    fn fails_without(&self, node: NodeId, key: usize, _: bool) -> bool {
        let setting = self.setting;
        let breaks = setting.subject == Some(key) && setting.freedoms[node.index()].may_lack_keys;
        if breaks {
            let way = &mut *self.way.borrow_mut();
            way.effect = setting.monitor.join(way.effect, Effect::BREAKS);
            if let Purpose::Film(_) = self.purpose {
                setting.reader.get_or_init(|| node);
            }
        }
        breaks
    }

    fn settled(&self, node: NodeId, is_true: bool) -> bool {
        if self.setting.monitor.is_named(node) {
            self.signal(node, Signal::Condition(is_true));
            if !is_true && self.kind(node) == Kind::Scripts {
                self.signal(node, Signal::Refuses);
            }
        }
        is_true
    }

    fn weighed(&self, node: NodeId, position: usize, truth: bool) {
        let (layout, monitor) = (self.setting.layout, self.setting.monitor);
        for &arm in monitor.b.iter().filter(|&&it| layout.parent(it) == Some(node)) {
            if layout.node(node).children().nth(position).is_some_and(|it| it.id() == arm) {
                self.signal(arm, Signal::Arm(truth));
            }
        }
    }

    fn is_faulty(&self, node: NodeId) -> bool {
        self.setting.freedoms[node.index()].may_fault && self.either(node, false)
    }

    fn arm(&self, node: NodeId, choices: usize) -> usize {
        self.pick(node, choices)
    }

    /// With two values, the next can always be the same or another.
    fn value(&self, guard: NodeId) -> u32 {
        self.pick(guard, 2) as u32
    }

    fn count(&self, node: NodeId, known: Option<u32>) -> u32 {
        known.unwrap_or_else(|| {
            u32::from(self.either(node, true)) * self.keys.bound(node).unwrap_or(1)
        })
    }

    fn has_more(&self, node: NodeId) -> bool {
        self.either(node, false)
    }

    fn has_item(&self, node: NodeId, _: u32) -> bool {
        self.either(node, true)
    }

    fn is_counted(&self, _: NodeId, most: Option<u32>) -> bool {
        most.is_some_and(|most| most <= self.setting.monitor.most_counted())
    }

    fn starts(&self, node: NodeId, is_open: bool) -> bool {
        let (layout, monitor) = (self.setting.layout, self.setting.monitor);
        if !layout.has_start(node) {
            return true;
        }
        // For any other node, not to start is a failure like any other.
        let matters =
            || monitor.is_named(node) || layout.is_exact(node) || self.keys.learns_from(node);
        if is_open && matters() && self.is_faulty(node) {
            return false;
        }
        if monitor.is_named(node) {
            self.signal(node, Signal::Entered);
        }
        true
    }

    fn length(&self, _: NodeId, _: Option<Duration>) -> Duration {
        NOW
    }

    fn now(&self) -> Duration {
        NOW
    }

    fn time_to_compare(&self, node: NodeId) -> Duration {
        if self.either(node, true) { LATE } else { NOW }
    }

    fn retries(&self, _: NodeId, known: Option<u32>) -> Option<u32> {
        known.filter(|&count| count <= self.setting.monitor.most_counted().max(MOST_RETRIES))
    }

    fn will_retry(&self, node: NodeId) {
        self.setting.retriers.borrow_mut().insert(node);
        self.way.borrow_mut().journal.note(node, Fact::Retries);
    }

    fn tries_again(&self, node: NodeId) -> bool {
        self.way.borrow_mut().journal.forget_retries(node);
        self.either(node, false)
    }

    fn has_passed(&self, node: NodeId, deadline: Deadline) -> bool {
        match self.kind(node) {
            _ if deadline == Deadline::PAST => true,
            // Its work is no node, so when that is done makes no difference.
            Kind::Service => false,
            Kind::Timeout => {
                self.setting.freedoms[node.index()].may_expire && self.either(node, false)
            }
            _ => self.either(node, true),
        }
    }

    fn see(&self, guard: NodeId, seen: Watch) -> Watch {
        self.kept_watch(guard, seen)
    }

    fn fires(&self, guard: NodeId, seen: &mut Watch, is_ready: bool) -> bool {
        self.guard_fires(guard, seen, is_ready)
    }

    fn steer(&self, node: NodeId, act: Act, branches: Branches<'_>) -> Reply {
        self.steer_anyhow(node, act, branches)
    }

    fn has_steered(&self, node: NodeId, act: Act) {
        self.way.borrow_mut().wound = (act == Act::WindDown).then_some(node);
    }

    fn dictates(&self, node: NodeId) -> bool {
        matches!(self.setting.freedoms[node.index()].steering, Steering::InOrder(_))
    }

    fn call(&self, call: PartCall<'_>) -> FullStatus {
        self.call_part(call)
    }

    fn posture(&self, part: PartId, state: StateId) -> Posture {
        match (self.setting.tables[part].get(), &self.purpose) {
            (None, _) | (_, Purpose::Film(_)) => self.stage.posture(part, state),
            (Some(table), _) => table.postures[state as usize],
        }
    }

    fn begin_rules(&self, root: NodeId) {
        let Self { setting, .. } = self;
        let named = setting.monitor.named().filter(|&id| setting.layout.contains(root, id));
        named.for_each(|id| self.signal(id, Signal::Stopped));
    }

    fn report(&self, part: PartId, state: StateId) {
        if let Purpose::Film(_) = self.purpose {
            self.stage.report(self.setting.layout, self, part, state);
        }
    }

    fn forgotten(&self, node: NodeId, child: usize) {
        let user = self.setting.layout.parent(node).unwrap_or(node);
        self.way.borrow_mut().journal.note(user, Fact::Forgot(node, child as u16));
    }

    fn skip(&self, node: NodeId) {
        self.way.borrow_mut().is_skipping = true;
        if let Purpose::Film(film) = &self.purpose {
            film.recorder.borrow_mut().value(node, SKIPPED, &true);
        }
    }

    fn hear(&self, node: NodeId, event: Event) {
        let setting = self.setting;
        let mut way = self.way.borrow_mut();
        way.journal.hear(setting.layout, node, event, setting.leaves_traces[node.index()].get());
        match &self.purpose {
            Purpose::Search => {}
            Purpose::Film(film) => film.recorder.borrow_mut().event(node, event),
            Purpose::Follow(expected) if Purpose::is_compared(event) => {
                way.is_dropped |= expected.get(way.matched) != Some(&(node, event));
                way.matched += 1;
            }
            Purpose::Follow(_) => {}
        }
        let is_wound = way.wound.take_if(|wound| *wound == node).is_some();
        let is_skipped = mem::take(&mut way.is_skipping);
        drop(way);
        if setting.monitor.is_named(node) {
            self.tell_monitor(node, event, is_wound, is_skipped);
        }
        if setting.monitor.is_within_a(node)
            && matches!(event, Event::Returned(_))
            && !is_wound
            && (setting.layout.is_leaf(node) || self.kind(node) == Kind::Custom)
        {
            self.tick_within(node);
        }
    }

    fn cause(&self, node: NodeId, cause: Cause) {
        if let Purpose::Film(film) = &self.purpose {
            film.recorder.borrow_mut().cause(node, cause);
        }
    }
}

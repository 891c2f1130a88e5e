//! What each kind of node means. A file says all of it for one family: its states, its variables, what
//! it does on entry and on later ticks, how it stops, and when it needs a tick.

mod action;
mod bindings;
mod branches;
mod chain;
mod choices;
mod events;
mod fallible_finally;
mod finally;
mod guard;
mod interrupting;
mod leaves;
mod lent;
mod logic;
mod loops;
mod matching;
mod memory;
mod paced;
mod parallel;
mod quorum;
mod reactive;
mod resumable;
mod scripts;
mod subtree;
mod timed;
mod try_catch;
mod uninterruptible;
mod utility;

pub use self::logic::Rules;
use super::Lowerer;
use super::blocks::{block, find};
use super::site::{Lowered, Site};
use crate::machine::{Report, States, Step, Test};
use crate::tree::{Op, Pace, Role};

impl<'t> Lowerer<'t> {
    pub fn node(&mut self, site: &Site<'t>) -> Lowered {
        let first = self.machine.lanes[site.lane].states.len();
        self.facts(site.row).passes_on = site.passes_on();
        let lowered = match *site.op() {
            Op::Condition | Op::Word => {
                Lowered::instant(site.succeed_if(Test::Condition(site.expr(Role::Condition))))
            }
            Op::Script { .. } => {
                Lowered::instant(site.succeed_if(Test::Script(site.expr(Role::Script))))
            }
            Op::Constant(outcome) => Lowered::instant(site.finish(outcome)),
            Op::Do => self.work(site),
            Op::Statement => {
                Lowered::instant(block![Step::Perform(site.expr(Role::Work)) => site.succeed()])
            }
            Op::Running => self.running(site),
            Op::Yield => self.yielding(site),
            Op::Wait(length) => self.wait(site, length),
            Op::Let(pattern) => self.let_value(site, pattern),
            Op::Run { pattern, has_with, has_ports } => {
                self.run(site, pattern, has_with, has_ports)
            }
            Op::Use(used) => self.subtree(site, used),
            Op::Child(position) => self.handed_child(site, position),
            Op::InlinedUse { has_parameters, has_presets } => {
                self.inlined_subtree(site, has_parameters, has_presets)
            }
            Op::InlinedChild => self.inlined_child(site),
            Op::Inputs => self.inputs(site),

            Op::Chain { onward, pace: Pace::Plain, skips } => self.plain_chain(site, onward, skips),
            Op::Chain { onward, pace: Pace::Reactive, skips } => {
                self.reactive(site, onward, skips, false)
            }
            Op::Chain { onward, pace: Pace::Interrupting, skips } => {
                self.interrupting(site, onward, skips)
            }
            Op::Chain { onward, pace: Pace::Async, skips } => {
                self.paced(site, onward, skips, false)
            }
            Op::Chain { onward, pace: Pace::Memory, skips } => {
                self.paced(site, onward, skips, true)
            }
            Op::Loop(skips) => self.endless_sequence(site, skips),
            Op::SequenceWithMemory => self.sequence_with_memory(site),
            Op::Parallel(thresholds) => self.parallel(site, thresholds),
            Op::Quorum { successes, failures } => self.quorum(site, successes, failures),
            Op::Finally => self.finally(site),
            Op::FallibleFinally { halt_timeout } => self.fallible_finally(site, halt_timeout),
            Op::TryCatch { on_halt, skips } => self.try_catch(site, on_halt, skips),
            Op::IfThenElse => self.if_then_else(site),
            Op::WhileDoElse => self.while_do_else(site),
            Op::Match { ref arms, recheck } => self.matching(site, arms, recheck),
            Op::Switch => self.switch(site),
            Op::Priority { otherwise, recheck } => self.priority(site, otherwise, recheck),
            Op::Utility(ref utility) => self.utility(site, utility),
            Op::Random { ref weights } => self.random(site, weights),
            Op::Custom { has_ports, can_skip } => self.custom(site, has_ports, can_skip),

            Op::Map { success, failure } => self.map(site, success, failure),
            Op::Counted { repeats, count } => self.counted(site, repeats, count),
            Op::CountedAtOnce { repeats, count } => self.counted_at_once(site, repeats, count),
            Op::Forever => self.forever(site),
            Op::While(check) => self.repeat_while(site, check),
            Op::For(pattern) => self.for_each(site, pattern),
            Op::Queue { if_empty } => self.queue(site, if_empty),
            Op::Guard(check) => self.guard(site, check),
            Op::On(check) => self.on_event(site, check),
            Op::Precondition { otherwise } => self.precondition(site, otherwise),
            Op::Scripted(ref hooks) => self.scripted(site, hooks),
            Op::Resumable => self.resumable(site),
            Op::Uninterruptible => self.uninterruptible(site),
            Op::Forget { has_condition } => self.forget(site, has_condition),
            Op::Timeout { length, is_strict } => self.timeout(site, length, is_strict),
            Op::Delay(length) => self.delay(site, length),
            Op::Cooldown(length) => self.cooldown(site, length),
            Op::Once { then_skip } => self.once(site, then_skip),
            Op::Service { every, jitter } => self.service(site, every, jitter),

            Op::Logic(body) => self.logic(site, body),
            Op::Rule(body) => self.call_rule(site, body),
            Op::Decide => self.decide(site),
        };
        let lowered = self.restartable(site, first, lowered);
        let states =
            States { lane: site.lane, indices: first..self.machine.lanes[site.lane].states.len() };
        let is_reported = site.rows().len() > 1 && self.facts(site.row + 1).is_entered_with_parent;
        let entered = (!is_reported).then_some(Report::Entered(site.row));
        let listener = lowered.listener.filter(|_| self.tree.may_watch(site.row));
        Lowered { enter: block![entered => lowered.enter], states, listener, ..lowered }
    }

    /// The outermost node of the whole tree.
    pub fn root(&mut self, site: &Site<'t>) -> Lowered {
        let mut lowered = self.node(site);
        if self.tree.sets_parameters {
            let failure = block![Report::Entered(site.row) => site.fail()];
            lowered.enter = find(site.expr(Role::Parameters), lowered.enter, failure);
        }
        lowered
    }

    /// Says that the node's entry is that of its first child and no more, so that one report does for both.
    fn enters_first_child(&mut self, site: &Site<'_>) {
        self.facts(site.row + 1).is_entered_with_parent = true;
    }
}

//! What each kind of node means. A file says all of it for one family: its states, its locals, what
//! it does on entry and on later ticks, how it stops, and when it needs a tick.

mod action;
mod bindings;
mod chain;
mod choices;
mod custom;
mod finally;
mod guard;
mod handed;
mod leaves;
mod loaded;
mod logic;
mod loops;
mod matching;
mod memory;
mod parallel;
mod reactive;
mod resumable;
mod subtree;
mod timed;
mod xml;

use super::builder::Builder;
use super::site::{Lowered, Site};
use crate::plan::{Step, Variants};
use crate::syntax::Op;

impl Builder<'_> {
    pub fn node(&mut self, site: &Site<'_>) -> Lowered {
        let (first, names) = (self.state_count(site), self.scope.len());
        let lowered = match &site.node.node.op {
            Op::Condition(condition) => self.condition(site, condition),
            Op::Do(work) => self.work(site, work),
            Op::Constant(outcome) => Lowered::instant(site.finish(*outcome)),
            Op::Running => self.running(site),
            Op::Yield => self.yielding(site),
            Op::Run(action) => self.run(site, action, None),
            Op::LetRun { pattern, action } => self.run(site, action, Some(pattern)),
            Op::Let { pattern, value } => self.let_value(site, pattern, value),
            Op::Use(subtree) => self.subtree(site, subtree, None),
            Op::Child(index) => self.handed_child(site, *index),

            Op::Chain(onward) => self.chain(site, *onward, None),
            Op::Reactive(onward) => self.reactive(site, *onward),
            Op::Parallel(thresholds) => self.parallel(site, *thresholds),
            Op::Finally => self.finally(site),
            Op::Custom(control) => self.custom(site, control),
            Op::Match { scrutinee, patterns, recheck } => {
                self.matching(site, scrutinee, patterns, recheck.as_ref())
            }
            Op::Priority { conditions, recheck } => self.priority(site, conditions, recheck),
            Op::Utility { scores, margin, recheck } => {
                self.utility(site, scores, margin.as_ref(), recheck.as_ref())
            }
            Op::Random { weights } => self.random(site, weights),

            Op::Map { success, failure } => self.map(site, *success, *failure),
            Op::Guard(check) => self.guard(site, check),
            Op::Loop => self.endless_sequence(site),
            Op::Forever => self.forever(site),
            Op::Counted { repeats, count } => self.counted(site, *repeats, count),
            Op::While(check) => self.repeat_while(site, check),
            Op::For { pattern, items } => self.for_each(site, pattern, items),

            Op::Wait(length) => self.wait(site, length),
            Op::Timeout(length) => self.timeout(site, length),
            Op::Cooldown(length) => self.cooldown(site, length),
            Op::Service { work, every, jitter } => self.service(site, work, every, jitter.as_ref()),

            Op::Once => self.once(site),
            Op::SequenceWithMemory => self.sequence_with_memory(site),
            Op::Forget(condition) => self.forget(site, condition.as_ref()),
            Op::Resumable => self.resumable(site),

            Op::Logic => self.logic(site),
            Op::Rule(rule) => self.call_rule(site, *rule),
            Op::Word(word) => self.word(site, word),
            Op::Decide(word) => self.decide(site, word),

            Op::Xml(op) => self.xml_node(site, op),
        };
        self.scope.truncate(names);
        let states = Variants { of: site.lane, indices: first..self.state_count(site) };
        Lowered { enter: lowered.enter.after([Step::Enter(site.row, site.row)]), states, ..lowered }
    }

    fn state_count(&self, site: &Site<'_>) -> usize {
        self.plan.enums[site.lane].variants.len()
    }
}

//! BehaviorTree.CPP's nodes, where they differ from those of `tree!`.

mod bound;
mod branches;
mod chain;
mod keys;
mod lanes;
mod loops;
mod scripts;
mod timed;

use crate::lower::builder::Builder;
use crate::lower::site::{Lowered, Site};
use crate::syntax::xml::{Op, Pace};
use crate::syntax::{Expr, Stored};

impl Builder<'_> {
    pub(super) fn xml_node(&mut self, site: &Site<'_>, op: &Op<Stored<Vec<Expr>>>) -> Lowered {
        match op {
            Op::Test(test) => Lowered::instant(site.succeed_if(keys::is_true(site, test))),
            Op::Action(action) => self.bound_action(site, action),
            Op::Control(control) => self.bound_control(site, control),
            Op::Subtree(subtree, scope) => self.keyed_subtree(site, subtree, scope),
            Op::Sleep(length) => self.sleep(site, length),

            &Op::Chain { onward, pace: Pace::Reactive, skips } => {
                self.reactive_chain(site, onward, skips)
            }
            &Op::Chain { onward, pace, skips } => self.paced_chain(site, onward, pace, skips),
            Op::TryCatch { on_halt, skips } => self.try_catch(site, on_halt, *skips),
            Op::Parallel { successes, failures } => self.quorum(site, successes.as_ref(), failures),
            Op::IfThenElse => self.if_then_else(site),
            Op::WhileDoElse => self.while_do_else(site),
            Op::Switch(choice) => self.switch_by_key(site, choice),

            Op::Scripted(scripts) => self.scripted(site, scripts),
            Op::Precondition { condition, otherwise } => {
                self.precondition(site, condition, *otherwise)
            }
            Op::Counted { repeats, count } => self.counted_at_once(site, *repeats, count),
            Op::KeepRunningUntilFailure => self.until_failure(site),
            Op::Loop { next, if_empty } => self.queue(site, next, *if_empty),
            Op::RunOnce { then_skip } => self.run_once(site, then_skip),
            Op::Timeout(length) => self.time_limit(site, length),
            Op::Delay(length) => self.delay(site, length),
        }
    }
}

//! The decorators that enter their child more than once, or only once.

use super::keys::{call_at, with_setting};
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::leave;
use crate::lower::nodes::leaves::suspend;
use crate::lower::site::{Lowered, Site};
use crate::plan::{
    Block, FunctionId, Status, Step, Type, Usage, Value, branch, if_some, runtime, set, some,
    values, variable,
};
use crate::syntax::xml::{Method, Setting, Verdict};

/// A state in which a node waits for the next tick.
pub struct Pause {
    /// Ends the tick.
    pub begin: Block,
    pub case: Case,
}

impl Builder<'_> {
    pub(super) fn pause_before(&mut self, site: &Site<'_>, next: impl Into<Block>) -> Pause {
        let variant = self.pause(site, Conduct::PLAIN);
        Pause {
            begin: suspend(site, variant),
            case: Case::new(variant, next.into().after([leave()])),
        }
    }

    /// Lowers a child of `site`. With the status `onward` it goes to the place that is given back, and
    /// the value says there whether it finished in the tick in which it was entered.
    pub(super) fn timing(
        &mut self,
        site: &Site<'_>,
        child: Site<'_>,
        onward: Verdict,
    ) -> (Lowered, FunctionId, Value) {
        let (next, runs) = (self.declare(&child, "after"), self.declare(&child, "run_on"));
        let mut lowered = self.node(&child.clone().on(onward, next).on(Status::Running, runs));
        if lowered.states.is_empty() {
            self.define(runs, site.running());
            return (lowered, next, true.into());
        }
        let is_fresh = self.local(&child, Usage::IsFresh, Type::BOOL, false.into());
        self.define(runs, site.running().after([set(is_fresh, false)]));
        lowered.enter = lowered.enter.after([set(is_fresh, true)]);
        (lowered, next, is_fresh.into())
    }

    /// `Repeat` and `RetryUntilSuccessful`. After a child that had been running, they go on at once.
    pub(super) fn counted_at_once(
        &mut self,
        site: &Site<'_>,
        repeats: Verdict,
        count: &Setting<i32>,
    ) -> Lowered {
        let round = self.declare(site, "round");
        let pause = self.pause_before(site, round);
        let (child, again, is_fresh) = self.timing(site, site.child(0), repeats);
        self.define(round, child.enter);
        let next = branch(is_fresh, pause.begin, round);

        let (enter, next) = match *count {
            Setting::Fixed(-1) => (round.into(), next),
            Setting::Fixed(..=0) => (site.finish(repeats), next),
            Setting::Fixed(count) => {
                let left = self.local(
                    site,
                    Usage::Attempts,
                    Type::integer(count.unsigned_abs().into()),
                    0_u32.into(),
                );
                let next = next.after([set(left, Value::Local(left).infix("-", 1_u32))]);
                let next = branch(Value::Local(left).infix(">", 1_u32), next, site.finish(repeats));
                (Block::from(round).after([set(left, count)]), next)
            }
            Setting::Key(_) => {
                let done = self.local(site, Usage::Rounds, Type::named("u32"), 0_u32.into());
                let unless_over = |then: Block| {
                    let decide = |count| {
                        branch(
                            runtime("xml::has_round", values![done, count]),
                            then,
                            site.finish(repeats),
                        )
                    };
                    with_setting(site, ("count", count), decide, site.fail())
                };
                let count_up =
                    set(done, Value::Local(done).method("saturating_add", values![1_u32]));
                (
                    unless_over(round.into()).after([set(done, 0_u32)]),
                    unless_over(next).after([count_up]),
                )
            }
        };
        self.define(again, next);
        Lowered::new(enter, [child.cases, vec![pause.case]].concat())
    }

    pub(super) fn until_failure(&mut self, site: &Site<'_>) -> Lowered {
        let round = self.declare(site, "round");
        let (child, _) = self.in_rounds(site, round);
        self.define(round, child.enter);
        Lowered::new(round.into(), child.cases)
    }

    /// `LoopInt` and its like.
    pub(super) fn queue(&mut self, site: &Site<'_>, next: &Method, if_empty: Verdict) -> Lowered {
        let (round, index) = (
            self.declare(site, "round"),
            self.local(site, Usage::Round, Type::named("u32"), 0_u32.into()),
        );
        let (child, pause) = self.in_rounds(site, round);
        let take = child
            .enter
            .after([set(index, Value::Local(index).method("saturating_add", values![1_u32]))]);
        let empty = if if_empty == Verdict::Running { pause } else { site.finish(if_empty) };
        let has_item = call_at(site, next, Value::Instance, values![index]);
        self.define(
            round,
            if_some("has_item", has_item, branch(variable("has_item"), take, empty), site.fail()),
        );
        Lowered::new(Block::from(round).after([set(index, 0_u32)]), child.cases)
    }

    /// The child, after which `round` begins in the next tick unless it fails, and the way to that tick.
    fn in_rounds(&mut self, site: &Site<'_>, round: FunctionId) -> (Lowered, Block) {
        let pause = self.pause_before(site, round);
        let again = self.place(site, "again", pause.begin.clone());
        let mut child =
            self.node(&site.child(0).on(Status::Success, again).on(Status::Skipped, again));
        child.cases.push(pause.case);
        (child, pause.begin)
    }

    pub(super) fn run_once(&mut self, site: &Site<'_>, then_skip: &Setting<bool>) -> Lowered {
        let result =
            self.memory(site, Usage::Result, Type::BOOL.optional(), Value::Runtime("None"));
        let child = self.with_bindings(site, site.child(0), None, |status| {
            let note: Step = set(result, some(status == Status::Success));
            (status != Status::Skipped).then(|| site.finish(status).after([note]))
        });
        let again = |skips| match skips {
            Value::Bool(true) => site.finish(Status::Skipped),
            Value::Bool(false) => site.succeed_if(variable("succeeded")),
            _ => {
                branch(skips, site.finish(Status::Skipped), site.succeed_if(variable("succeeded")))
            }
        };
        let again = with_setting(site, ("skips", then_skip), again, site.fail());
        Lowered::new(if_some("succeeded", result.into(), again, child.enter), child.cases)
    }
}

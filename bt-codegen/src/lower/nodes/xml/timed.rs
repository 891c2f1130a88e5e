//! `Sleep`, `Delay` and `Timeout`, whose lengths are in milliseconds.

use super::keys::with_setting;
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::leave;
use crate::lower::nodes::leaves::suspend;
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::is_waiting;
use crate::plan::{Block, LocalId, Value, branch, probe, runtime, values, when};
use crate::syntax::xml::Setting;

/// A state that lasts until a deadline.
struct Timer {
    deadline: LocalId,
    is_over: Value,
    wait: Block,
    case: Case,
}

impl Builder<'_> {
    fn timer(&mut self, site: &Site<'_>, then: Block) -> Timer {
        let (deadline, variant) = (self.deadline(site), self.variant(site, "", Vec::new()));
        self.conduct(variant, Conduct::waking(Value::Local(deadline).ask("wake")));
        let is_over = self.clock(site).is_up(deadline);
        let resume = self.place(
            site,
            "resume",
            branch(is_over.clone(), then.after([leave()]), site.running()),
        );
        Timer { deadline, is_over, wait: suspend(site, variant), case: Case::new(variant, resume) }
    }

    /// Sets the deadline, and goes on. `duration` is the runtime's function that reads the length.
    fn start_timer(
        &mut self,
        site: &Site<'_>,
        deadline: LocalId,
        duration: &'static str,
        length: &Setting<u32>,
        then: Block,
    ) -> Block {
        let clock = self.clock(site);
        let start = |length| then.after([clock.start(deadline, runtime(duration, vec![length]))]);
        with_setting(site, ("length", length), start, site.fail())
    }

    pub(super) fn sleep(&mut self, site: &Site<'_>, length: &Setting<u32>) -> Lowered {
        let Timer { deadline, is_over, wait, case } = self.timer(site, site.succeed());
        let enter = self.start_timer(
            site,
            deadline,
            "xml::millis",
            length,
            branch(is_over, site.succeed(), wait),
        );
        Lowered::new(enter, vec![case])
    }

    /// Even a delay of 0 lasts until the next tick.
    pub(super) fn delay(&mut self, site: &Site<'_>, length: &Setting<u32>) -> Lowered {
        let admit = self.declare(site, "admit");
        let Timer { deadline, wait, case, .. } = self.timer(site, admit.into());
        let mut child = self.node(&site.child(0));
        self.define(admit, child.enter);
        child.cases.push(case);
        Lowered::new(self.start_timer(site, deadline, "xml::millis", length, wait), child.cases)
    }

    /// BehaviorTree.CPP's timer halts the child between ticks, so it gets no tick after the deadline.
    pub(super) fn time_limit(&mut self, site: &Site<'_>, length: &Setting<u32>) -> Lowered {
        let deadline = self.deadline(site);
        let abort = self.abort(site, false, site.fail());
        let abort = self.place(site, "abort", abort);
        let child = self.node(&site.child(0).interruptible(true));
        let expire = Block::from(abort).after([probe("timed_out", values![site.row])]);
        let checks =
            [when(is_waiting(site), abort), when(self.clock(site).is_up(deadline), expire)];
        let resume = self.place(site, "resume", child.resume().after(checks));
        self.need(site, &child.states, Value::Local(deadline).ask("wake"));
        let cases = Case::all(&child.states, resume);
        Lowered::new(
            self.start_timer(site, deadline, "xml::time_limit", length, child.enter),
            cases,
        )
    }
}

//! The scripts around a node: its attributes, and `Precondition`.

use super::keys::{call, is_true};
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane_functions::reaches;
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{halt_below, is_waiting, unless_holding};
use crate::plan::{
    Block, FunctionId, Status, Step, Value, branch, if_some, probe, state, values, variable, when,
};
use crate::syntax::xml::{Method, Scripts, Verdict};

fn ask(
    site: &Site<'_>,
    condition: &Method,
    yes: Block,
    no: Block,
    faulty: impl Into<Block>,
) -> Block {
    if_some("is_true", call(site, condition), branch(variable("is_true"), yes, no), faulty.into())
}

impl Builder<'_> {
    pub(super) fn scripted(&mut self, site: &Site<'_>, scripts: &Scripts) -> Lowered {
        let mut child = site.child(0).interruptible(scripts.watched.is_some());
        let [succeeded, failed] =
            [(Status::Success, &scripts.on_success), (Status::Failure, &scripts.on_failure)].map(
                |(status, own)| {
                    let run = own
                        .iter()
                        .chain(&scripts.post)
                        .map(|script| when(!is_true(site, script), site.fail()));
                    let run = Vec::from_iter(run);
                    let has_scripts = !run.is_empty();
                    let place = self.place(
                        site,
                        &format!("on_{}", status.name()),
                        site.finish(status).after(run),
                    );
                    if has_scripts {
                        child = child.clone().on(status, place);
                    }
                    place
                },
            );
        let child = self.node(&child);
        if let Some(script) = &scripts.on_halted {
            self.hook(
                site.lane,
                site.rows(),
                reaches(site.row + 1),
                vec![call(site, script).into()],
            );
        }

        let forced = scripts.on_entry.iter().map(|(condition, verdict)| {
            let forced = match verdict {
                Verdict::Success => succeeded.into(),
                Verdict::Failure => failed.into(),
                Verdict::Skipped | Verdict::Running => site.finish(*verdict),
            };
            Step::Nested(ask(site, condition, forced, Block::default(), failed))
        });
        let kept_out = scripts.watched.iter();
        let kept_out = kept_out.map(|it| {
            Step::Nested(ask(site, it, Block::default(), site.finish(Verdict::Skipped), failed))
        });
        let checks = Vec::from_iter(forced.chain(kept_out));
        let cases = match &scripts.watched {
            Some(condition) => self.watch_while(site, condition, &child, failed),
            None => child.cases,
        };
        Lowered::new(child.enter.after(checks), cases)
    }

    /// `_while`. The mark's result tells a skip from a script that has failed.
    fn watch_while(
        &mut self,
        site: &Site<'_>,
        condition: &Method,
        child: &Lowered,
        failed: FunctionId,
    ) -> Vec<Case> {
        let ends = [("skip", true, site.finish(Verdict::Skipped)), ("abort", false, failed.into())];
        let [skip, abort] = ends.map(|(verb, skips, then)| {
            let interruption = self.interrupt(
                site,
                halt_below(site.row, site).method("with_result", values![skips]),
                false,
            );
            self.place(site, verb, unless_holding(interruption, site.running(), then))
        });
        let lapse = Block::from(skip).after([probe("lapsed", values![site.row])]);
        let waits = when(
            is_waiting(site),
            branch(state("mark", Vec::new()).ask("has_succeeded"), skip, abort),
        );
        let resume = ask(site, condition, child.resume(), lapse, abort).after([waits]);
        self.need(site, &child.states, Value::Runtime("Wake::POLL"));
        Case::all(&child.states, self.place(site, "resume", resume))
    }

    pub(super) fn precondition(
        &mut self,
        site: &Site<'_>,
        condition: &Method,
        otherwise: Verdict,
    ) -> Lowered {
        let check = self.declare(site, "check");
        let pause = (otherwise == Verdict::Running).then(|| self.pause_before(site, check));
        let (refusal, waiting) = pause.map(|pause| (pause.begin, pause.case)).unzip();
        let mut child = self.node(&site.child(0));
        let refusal = refusal.unwrap_or_else(|| site.finish(otherwise));
        self.define(check, ask(site, condition, child.enter, refusal, site.fail()));
        child.cases.extend(waiting);
        Lowered::new(check.into(), child.cases)
    }
}

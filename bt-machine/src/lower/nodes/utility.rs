//! `Utility`. What it knows of a branch is that branch's memory, since a local would share its room
//! with those of the other branches.

use super::choices::chosen_once;
use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, select};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Choice, Flag, Sight, States, Step, Test, Usage, Wake, Watch};
use crate::tree::{Status, Utility, Waking};

impl<'t> Lowerer<'t> {
    pub(super) fn utility(&mut self, site: &Site<'t>, utility: &Utility) -> Lowered {
        let rechoice = utility.recheck.map(|waking| (self.rechoice(site), waking));
        let choose =
            rechoice.as_ref().map_or_else(|| self.declare(site, "choose"), |it| it.0.choose);
        let sleeps = utility.recheck.is_some_and(|waking| waking != Waking::Poll);

        let (mut children, mut running, mut able) = (Vec::new(), Vec::new(), Vec::new());
        let (mut resets, mut looks, mut needs) = (Vec::new(), Vec::new(), Vec::new());
        for mut child in site.children() {
            let has_failed =
                utility.tries_next.then(|| Flag(self.memory(&child, Usage::HasFailed)));
            if let Some(flag) = has_failed {
                let rule_out = block![Step::SetFlag(flag, Test::TRUE) => choose];
                let rule_out = self.label(&child, "rule_out", rule_out);
                child = child.on(Status::Failure, rule_out);
                resets.push(Step::Reset(flag.0));
            }
            let has_failed = has_failed.map_or(Test::Always(false), Test::IsSet);

            let lowered = self.branch(child.clone(), rechoice.is_some());
            let (states, is_running) = match rechoice {
                Some(_) => (lowered.states.clone(), lowered.is_active()),
                None => (States::default(), Test::Always(false)),
            };
            let can_run = lowered.readiness.as_ref().map(|it| is_running.or(it.is_ready.clone()));
            if let Some((readiness, can_run)) = lowered.readiness.as_ref().zip(can_run.clone())
                && sleeps
            {
                let seen = Watch(self.memory(&child, Usage::Watch));
                let see = |sight| block![Step::See(seen, sight)];
                let is_cooling = see(Sight::Admitted(Test::Always(false)));
                looks.push(branch(has_failed.clone().or(can_run), see(Sight::False), is_cooling));
                needs.push(Wake::Watch(seen, readiness.ready_at));
            }
            able.push((!has_failed).and(can_run.unwrap_or(Test::TRUE)));
            running.push(states);
            children.push(lowered);
        }

        let best = Choice::Best { node: site.row, running, able, has_margin: utility.has_margin };
        let lowered = match rechoice {
            Some((rechoice, waking)) => {
                let takes = rechoice.take_each(site, &children);
                let choice = select(best, takes.into_iter().chain([rechoice.fail(site)]));
                self.rechoosing(site, &rechoice, waking, &children, block![looks => choice])
            }
            None => {
                let once = chosen_once(best, children, Some(site.fail()));
                self.define(choose, once.enter);
                Lowered::new(Block::from(choose), once.cases)
            }
        };
        for case in &lowered.cases {
            needs.iter().for_each(|need| self.need(site, &case.states, need.clone()));
        }
        Lowered::new(block![resets => lowered.enter], lowered.cases)
    }
}

//! The chains of XML that end the tick after a child that finished at once.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, select};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Choice, Flag, FunctionId, Position, Step, Test, Usage};
use crate::tree::{Outcome, Skips, Status};

/// A child that goes to `after` with one result.
pub struct Timed {
    pub lowered: Lowered,
    pub after: FunctionId,
    /// Says there whether it finished in the tick in which it was entered.
    pub is_fresh: Test,
}

impl<'t> Lowerer<'t> {
    /// One that `remembers` keeps its position after a failure or a halt. Another has one only while it pauses.
    pub(super) fn paced(
        &mut self,
        site: &Site<'t>,
        onward: Outcome,
        skips: Skips,
        remembers: bool,
    ) -> Lowered {
        let children = site.children();
        if children.len() <= 1 {
            return self.plain_chain(site, onward, skips);
        }
        let (acted, next) =
            (self.acted(site, skips), Position(self.memory(site, Usage::Next(children.len()))));
        let entries: Vec<_> = children.iter().map(|child| self.declare(child, "enter")).collect();
        let position = if remembers { Choice::Stored(next) } else { Choice::Taken(next) };
        let go_on =
            self.label(site, "go_on", select(position, entries.iter().copied().map(Block::from)));
        let (pause, paused) = self.next_tick(site, go_on);
        let finish =
            self.label(site, "finish", block![Step::Reset(next.0) => acted.finish(site, onward)]);

        let mut cases = vec![paused];
        for (position, child) in children.into_iter().enumerate() {
            let lowered = if let Some(&entry) = entries.get(position + 1) {
                let advance = Step::SetPosition(next, position + 1);
                let pass =
                    self.label(&child, "pass", block![remembers.then(|| advance.clone()) => entry]);
                let Timed { lowered, after, is_fresh } =
                    self.timed(site, child.on(Status::Skipped, pass), onward);
                let go_on = branch(is_fresh, block![advance => pause.clone()], pass);
                self.define(after, block![acted.set(Test::TRUE) => go_on]);
                lowered
            } else {
                let last = self.link(child, onward, acted, finish);
                self.node(&last)
            };
            self.define(entries[position], lowered.enter);
            cases.extend(lowered.cases);
        }
        let enter = match remembers {
            true => block![acted.set(Test::IsAtLeast(next, 1)) => go_on],
            false => block![Step::Reset(next.0), acted.set(Test::Always(false)) => entries[0]],
        };
        Lowered::new(enter, cases)
    }

    pub(super) fn timed(&mut self, site: &Site<'_>, child: Site<'t>, onward: Outcome) -> Timed {
        let (after, runs) = (self.declare(&child, "after"), self.declare(&child, "run_on"));
        let mut lowered = self.node(&child.clone().on(onward, after).on(Status::Running, runs));
        let flag =
            (!lowered.states.is_empty()).then(|| Flag(self.progress(&child, Usage::IsFresh)));
        let set = |is_fresh| flag.map(|flag| Step::SetFlag(flag, Test::Always(is_fresh)));
        self.define(runs, block![set(false) => site.running()]);
        lowered.enter = block![set(true) => lowered.enter];
        Timed { lowered, after, is_fresh: flag.map_or(Test::TRUE, Test::IsSet) }
    }
}

//! `TryCatch`: a sequence of all its children but the last, which runs after a failure, or after a stop too.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, poll, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Block, Branch, Case, Content, End, Flag, LaneId, Number, Output, Pass, Poll, Reply, StateId,
    Step, Test, Usage, Verdict,
};
use crate::tree::{Outcome, Role, Setting, Skips, Status};

/// What a stop notes when it enters the catch.
#[derive(Clone, Copy)]
struct Stopping {
    has_begun: Verdict,
    /// Keeps the next pass from giving the catch a second tick.
    is_fresh: Flag,
}

impl<'t> Lowerer<'t> {
    pub(super) fn try_catch(
        &mut self,
        site: &Site<'t>,
        on_halt: Setting<bool>,
        skips: Skips,
    ) -> Lowered {
        match on_halt {
            Setting::Fixed(false) => self.catch_failures(site, skips),
            Setting::Fixed(true) => self.catch_stops(site, Test::TRUE, skips),
            Setting::Key => self.catch_stops(site, Test::Script(site.expr(Role::Flag)), skips),
        }
    }

    fn catch_failures(&mut self, site: &Site<'t>, skips: Skips) -> Lowered {
        let (caught, mut children) = (self.declare(site, "catch"), site.children());
        let Some(catch) = children.pop() else { return Lowered::instant(site.fail()) };
        let children =
            children.into_iter().map(|child| child.on(Status::Failure, caught)).collect();
        let tried = self.chain(site, children, Outcome::Success, skips, None);
        let catch = self
            .scoped(site, catch, None, |status| (status != Status::Failure).then(|| site.fail()));
        self.define(caught, catch.enter);
        Lowered::new(tried.enter, [tried.cases, catch.cases].concat())
    }

    /// The catch may hold once a stop has entered it, so the node always holds. The child that runs is the
    /// one whose lane is not idle.
    fn catch_stops(&mut self, site: &Site<'t>, is_wanted: Test, skips: Skips) -> Lowered {
        let stopping = Stopping {
            has_begun: Verdict(self.local(site, Usage::Verdict)),
            is_fresh: Flag(self.local(site, Usage::IsFresh)),
        };
        let clear = block![
            Step::Reset(stopping.has_begun.0),
            Step::SetFlag(stopping.is_fresh, Test::Always(false))
        ];
        self.on_resume(site, clear.clone());
        let acted = self.acted(site, skips);
        let lanes = self.lanes(&site.clone().interruptible(true), &site.children());
        let Some((&catch, tried)) = lanes.split_last() else {
            return Lowered::instant(site.fail());
        };
        let stop = self.function(site, "stop", Output::Ending, Block::default());
        let state = self.state(site, "", Content::Holder { lanes: lanes.clone(), stop });
        self.on_restore(site, block![Step::Take(state), self.restore_lanes(&lanes)]);
        let pass = self.stop_and_catch(site, state, (tried, catch), stopping, is_wanted);
        self.define(stop, pass);

        let caught = poll(Poll::Call(self.tick_of(catch)), |status| match status {
            Status::Running => site.running(),
            _ => block![Step::Leave => site.fail()],
        });
        let caught = self.label(site, "catch", caught);
        let mut next = block![Step::Leave => acted.finish(site, Outcome::Success)];
        let mut resumes = Vec::new();
        for (child, &lane) in site.children().iter().zip(tried).rev() {
            let tick = poll(Poll::Call(self.tick_of(lane)), |status| match status {
                Status::Running => site.running(),
                Status::Success => block![acted.set(Test::TRUE) => next.clone()],
                Status::Failure => caught.into(),
                Status::Skipped => next.clone(),
            });
            next = self.label(child, "attempt", tick).into();
            resumes.push(when(!Test::IsIdle(lane), next.clone()));
        }
        let resume = self.in_turn(site, resumes, caught.into());
        let enter = block![clear.steps, acted.set(Test::Always(false)), Step::Take(state) => next];
        Lowered::new(enter, vec![Case::new(state, self.label(site, "resume", resume))])
    }

    /// The catch gets its one tick in the very pass that ends the child before it, and is then interrupted.
    fn stop_and_catch(
        &mut self,
        site: &Site<'_>,
        state: StateId,
        (tried, catch): (&[LaneId], LaneId),
        Stopping { has_begun, is_fresh }: Stopping,
        is_wanted: Test,
    ) -> Block {
        let ends_if = |is_gone| branch(is_gone, Reply::Ends(End::Halted), Reply::Holds(state));
        let settle = || ends_if(Test::IsIdle(catch));
        let age = || Step::SetFlag(is_fresh, Test::Always(false));
        // The place to come back to is that of the child which was stopped first.
        let pass_on = branch(
            Test::HasResult(has_begun),
            block![Step::PassWithin(catch)],
            block![Step::PassOn(catch)],
        );
        let are_idle = Test::All(tried.iter().copied().map(Test::IsIdle).collect());
        let is_gone = self.interrupts(Branch::Lane(catch), site.stop(), Number::Literal(1));
        block![
            when(Test::PassIs(Pass::Wind).and(Test::IsSet(is_fresh)), block![age() => settle()]),
            when(!Test::PassIs(Pass::Release), block![age()]),
            when(!Test::IsIdle(catch), block![pass_on => settle()]),
            Vec::from_iter(tried.iter().copied().map(Step::PassOn)),
            when(!are_idle, Reply::Holds(state)),
            when(!is_wanted, Reply::Ends(End::Halted)),
            Step::SetVerdict(has_begun, Outcome::Failure),
            Step::SetFlag(is_fresh, Test::PassIs(Pass::Release)),
            Step::Call(self.tick_of(catch)),
            when(Test::PassIs(Pass::Halt), block![Step::PassWithin(catch) => settle()])
            => ends_if(is_gone)
        ]
    }
}

//! `Wait`, `Delay`, `Timeout`, `Cooldown` and `Service`.

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, find, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    self, Block, Branch, Case, Content, Exit, Flag, Instant, Number, Readiness, ReadyAt, Report,
    StateId, Step, StoredLength, Test, Timer, Usage, Wake,
};
use crate::tree::{Length, Op, Role, Status};

impl<'t> Lowerer<'t> {
    pub(super) fn wait(&mut self, site: &Site<'_>, length: Length) -> Lowered {
        let timer = self.timer(site);
        let (state, waiting) = self.sleep(site, timer, site.succeed());
        let enter = started(
            site,
            timer,
            length,
            false,
            branch(is_up(timer), site.succeed(), site.pause_in(state)),
        );
        self.restarting(site, Lowered::new(enter, vec![waiting]))
    }

    /// Even a delay of 0 lasts until the next tick.
    pub(super) fn delay(&mut self, site: &Site<'t>, length: Length) -> Lowered {
        let (timer, admit) = (self.timer(site), self.declare(site, "admit"));
        let (state, waiting) = self.sleep(site, timer, admit.into());
        let mut child = self.node(&site.child());
        self.define(admit, child.enter);
        child.cases.push(waiting);
        self.restarting(
            site,
            Lowered::new(started(site, timer, length, false, site.pause_in(state)), child.cases),
        )
    }

    /// A state that lasts until the timer is up.
    fn sleep(&mut self, site: &Site<'_>, timer: Timer, then: Block) -> (StateId, Case) {
        let state = self.state(site, "", Content::Pause { polls: false });
        self.need(site, &state.into(), Wake::At(timer));
        (
            state,
            Case::new(
                state,
                self.label(
                    site,
                    "resume",
                    branch(is_up(timer), block![Step::Leave => then], site.running()),
                ),
            ),
        )
    }

    /// A child that holds, or whose timeout `is_strict`, gets no tick after the deadline. Any other gets a last one.
    pub(super) fn timeout(&mut self, site: &Site<'t>, length: Length, is_strict: bool) -> Lowered {
        let timer = self.timer(site);
        let restart = block![start(site, timer, length, is_strict, NEXT.into(), NEXT.into())];
        // One that a patch puts around a running `Finally` must start where it is, or the clean-up is lost.
        let may_clean_up =
            site.rows().any(|row| matches!(self.tree.op(row), Op::Finally | Op::Use(_)));
        let (fresh, renew) = self.renewal(site, may_clean_up.then(|| restart.clone())).unzip();
        self.on_resume(site, block![fresh.clone(), restart.steps]);
        let is_gone = self.interrupts(Branch::Lane(site.lane), site.stop(), Number::Argument);
        let abort = self.function_of_number(
            site,
            "abort",
            site.output,
            branch(is_gone, site.fail(), site.running()),
        );
        let abort = |is_ticked: bool| Exit::JumpWith(abort, is_ticked.into());
        let timed_out = Report::TimedOut(site.row);

        let mut child = site.child().interruptible(true);
        if !is_strict {
            let settle = self.label(
                site,
                "settle",
                branch(is_up(timer), block![timed_out => abort(true)], site.running()),
            );
            child = child.on(Status::Running, settle);
        }
        let child = self.node(&child);
        // While a holder winds down, the deadline has no more to say.
        let spent = (!is_strict).then_some(Step::CancelTimer(timer));
        let is_over =
            if is_strict { is_up(timer) } else { Test::Holds(site.lane).and(is_up(timer)) };
        let resume = block![
            renew,
            when(site.is_waiting(), block![spent.clone() => abort(false)]),
            when(is_over, block![timed_out, spent => abort(false)])
            => child.resume()
        ];
        let resume = self.label(site, "resume", resume);
        self.need(site, &child.states, Wake::At(timer));
        Lowered::new(
            started(site, timer, length, is_strict, block![fresh => child.enter]),
            Case::all(&child.states, resume),
        )
    }

    pub(super) fn cooldown(&mut self, site: &Site<'t>, length: Length) -> Lowered {
        let ready_at = Timer(self.memory(site, Usage::ReadyAt));
        let is_computed = length == Length::Computed;
        let (evaluate, length) = self.kept_length(site, length);
        let (fresh, renew) =
            self.renewal(site, is_computed.then(|| block![evaluate.clone()])).unzip();
        self.on_resume(site, block![fresh.clone(), evaluate.clone()]);
        let cool = Step::StartTimer(ready_at, Instant::Now, length);
        let child = self.scoped(site, site.child(), None, |status| {
            Some(block![cool.clone() => site.finish(status)])
        });
        self.hook(site, site.rows(), Test::Reaches(site.row), vec![cool]);

        let cases = match renew {
            Some(renew) => Case::all(
                &child.states,
                self.label(site, "resume", block![renew => child.resume()]),
            ),
            None => child.cases,
        };
        let enter = branch(is_up(ready_at), block![fresh, evaluate => child.enter], site.fail());
        let readiness =
            Some(Readiness { is_ready: is_up(ready_at), ready_at: ReadyAt::Timer(ready_at) });
        Lowered { readiness, ..Lowered::new(enter, cases) }
    }

    pub(super) fn service(
        &mut self,
        site: &Site<'t>,
        every: Length,
        jitter: Option<Length>,
    ) -> Lowered {
        let timer = self.timer(site);
        let mut interval = operand(site, Role::Length, every, false);
        if let Some(jitter) = jitter {
            let jitter = operand(site, Role::Jitter, jitter, false);
            interval = machine::Length::Jittered(site.row, Box::new([interval, jitter]));
        }
        self.on_resume(site, block![Step::Reset(timer.0)]);

        let (look, serve) = (Step::NoteTime(site.row), Step::Perform(site.expr(Role::Work)));
        let schedule = Step::StartTimer(timer, Instant::Noted, interval);
        let child = self.node(&site.child());
        let serve_if_due =
            when(Test::IsUp(timer, Instant::Noted), block![serve.clone(), schedule.clone()]);
        let resume =
            self.label(site, "resume", block![look.clone(), serve_if_due => child.resume()]);
        self.need(site, &child.states, Wake::At(timer));
        Lowered::new(block![look, serve, schedule => child.enter], Case::all(&child.states, resume))
    }

    pub(super) fn timer(&mut self, site: &Site<'_>) -> Timer {
        Timer(self.local(site, Usage::Deadline))
    }

    /// Lets a load have `evaluate` run on the next tick. Gives a step for the entry, and one for later ticks.
    fn renewal(&mut self, site: &Site<'_>, evaluate: Option<Block>) -> Option<(Step, Step)> {
        let evaluate = evaluate.filter(|_| self.options.is_loaded)?;
        let is_stale = Flag(self.local(site, Usage::IsStale));
        let fresh = Step::Reset(is_stale.0);
        Some((fresh.clone(), when(Test::IsSet(is_stale), block![fresh, evaluate.steps])))
    }

    /// A duration that is used after entry: the step that evaluates it, and its value from then on.
    fn kept_length(&mut self, site: &Site<'_>, length: Length) -> (Option<Step>, machine::Length) {
        let value = operand(site, Role::Length, length, false);
        if length != Length::Computed && !self.options.is_saved {
            return (None, value);
        }
        let stored = StoredLength(self.local(site, Usage::Length));
        (Some(Step::StoreLength(stored, value)), machine::Length::Stored(stored))
    }
}

pub fn is_up(timer: Timer) -> Test {
    Test::IsUp(timer, Instant::Now)
}

fn operand(site: &Site<'_>, role: Role, length: Length, zero_is_endless: bool) -> machine::Length {
    match length {
        Length::Literal(length) => machine::Length::Literal(length),
        Length::Computed => machine::Length::Computed(site.expr(role)),
        Length::Key => machine::Length::Found { zero_is_endless },
    }
}

/// Starts the timer and goes on. The node fails if the length is a key with a fault.
fn started(
    site: &Site<'_>,
    timer: Timer,
    length: Length,
    zero_is_endless: bool,
    then: Block,
) -> Block {
    start(site, timer, length, zero_is_endless, then, site.fail())
}

pub fn start(
    site: &Site<'_>,
    timer: Timer,
    length: Length,
    zero_is_endless: bool,
    then: Block,
    faulty: Block,
) -> Block {
    let span = operand(site, Role::Length, length, zero_is_endless);
    let started = block![Step::StartTimer(timer, Instant::Now, span) => then];
    if length == Length::Key { find(site.expr(Role::Length), started, faulty) } else { started }
}

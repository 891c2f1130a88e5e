//! Sequences and fallbacks, which pass over a child that is skipped, and are skipped if all are.

use super::keys::is_true;
use super::lanes::Lanes;
use crate::lower::builder::Builder;
use crate::lower::dispatch::{Case, by_position};
use crate::lower::lane_functions::{open, reaches};
use crate::lower::site::{Lowered, Site};
use crate::plan::{
    Block, FunctionId, LocalId, Pattern, Status, Step, Trait, Type, Usage, Value, branch, runtime,
    select, set, values, variable,
};
use crate::syntax::Outcome;
use crate::syntax::xml::{Pace, Setting, Verdict};

/// What a chain notes if it can be skipped.
#[derive(Clone, Copy)]
struct Acted(Option<LocalId>);

impl Acted {
    fn set(self, has_acted: impl Into<Value>) -> Option<Step> {
        self.0.map(|acted| set(acted, has_acted))
    }

    fn finish(self, site: &Site<'_>, status: Verdict) -> Block {
        let Some(acted) = self.0 else { return site.finish(status) };
        branch(acted.into(), site.finish(status), site.finish(Status::Skipped))
    }
}

impl Builder<'_> {
    fn acted(&mut self, site: &Site<'_>, skips: bool) -> Acted {
        Acted(skips.then(|| self.local(site, Usage::HasActed, Type::BOOL, false.into())))
    }

    pub(super) fn reactive_chain(
        &mut self,
        site: &Site<'_>,
        onward: Verdict,
        skips: bool,
    ) -> Lowered {
        let acted = self.acted(site, skips);
        let outcome = if onward == Verdict::Success { Outcome::Success } else { Outcome::Failure };
        self.reactive_noting(
            site,
            outcome,
            [acted.set(false), acted.set(true)],
            acted.finish(site, onward),
        )
    }

    pub(super) fn paced_chain(
        &mut self,
        site: &Site<'_>,
        onward: Verdict,
        pace: Pace,
        skips: bool,
    ) -> Lowered {
        let (acted, count) = (self.acted(site, skips), site.node.children.len());
        if pace == Pace::Plain || count == 1 {
            return self.plain_chain(site, count, onward, acted, None);
        }
        // Saving follows a position that is memory through edits. An async chain has one only while it pauses.
        let remembers = pace == Pace::Memory;
        let next = self.memory(site, Usage::Next, Type::integer(count as u64), 0_u32.into());
        let entries: Vec<_> = site.children().map(|child| self.declare(&child, "enter")).collect();
        let position = if remembers {
            next.into()
        } else {
            runtime("replace", values![Value::Local(next).lent(), 0_u32])
        };
        let go_on = by_position(position, entries.iter().copied().map(Block::from).collect());
        let go_on = self.place(site, "go_on", go_on);
        let pause = self.pause_before(site, go_on);
        let finish =
            self.place(site, "finish", acted.finish(site, onward).after([Step::Reset(next)]));

        let mut cases = vec![pause.case];
        for (index, child) in site.children().enumerate() {
            let Some(&entry) = entries.get(index + 1) else {
                let last = self.link(child, onward, acted, finish);
                self.define(entries[index], last.enter);
                cases.extend(last.cases);
                break;
            };
            let advance = || set(next, index + 1);
            let pass =
                self.place(&child, "pass", Block::from(entry).after(remembers.then(advance)));
            let (lowered, after, is_fresh) =
                self.timing(site, child.on(Status::Skipped, pass), onward);
            let wait = pause.begin.clone().after([advance()]);
            self.define(after, branch(is_fresh, wait, pass).after(acted.set(true)));
            self.define(entries[index], lowered.enter);
            cases.extend(lowered.cases);
        }
        let enter = match remembers {
            true => Block::from(go_on).after(acted.set(Value::Local(next).infix("!=", 0_u32))),
            false => Block::from(entries[0]).after(acted.set(false)).after([Step::Reset(next)]),
        };
        Lowered::new(enter, cases)
    }

    /// The first `count` children. With `caught`, a failure goes there.
    fn plain_chain(
        &mut self,
        site: &Site<'_>,
        count: usize,
        onward: Verdict,
        acted: Acted,
        caught: Option<FunctionId>,
    ) -> Lowered {
        let entries: Vec<_> =
            site.children().take(count).map(|child| self.declare(&child, "enter")).collect();
        let finish = self.place(site, "finish", acted.finish(site, onward));
        let mut cases = Vec::new();
        for (index, child) in site.children().take(count).enumerate() {
            let child =
                caught.into_iter().fold(child, |child, caught| child.on(Status::Failure, caught));
            let lowered =
                self.link(child, onward, acted, entries.get(index + 1).copied().unwrap_or(finish));
            self.define(entries[index], lowered.enter);
            cases.extend(lowered.cases);
        }
        Lowered::new(
            Block::from(entries.first().copied().unwrap_or(finish)).after(acted.set(false)),
            cases,
        )
    }

    /// A child after which the chain goes on to `next`.
    fn link(
        &mut self,
        child: Site<'_>,
        onward: Verdict,
        acted: Acted,
        next: FunctionId,
    ) -> Lowered {
        let note = acted
            .set(true)
            .map(|note| self.place(&child, "acted", Block::from(next).after([note])));
        self.node(&child.on(onward, note.unwrap_or(next)).on(Status::Skipped, next))
    }

    pub(super) fn try_catch(
        &mut self,
        site: &Site<'_>,
        on_halt: &Setting<bool>,
        skips: bool,
    ) -> Lowered {
        let (acted, caught, last) =
            (self.acted(site, skips), self.declare(site, "catch"), site.node.children.len() - 1);
        let tried = self.plain_chain(site, last, Verdict::Success, acted, Some(caught));
        let catch = site.child(last);
        let is_wanted = match on_halt {
            Setting::Fixed(false) => {
                let failed = self.place(site, "fail", site.fail());
                let catch =
                    self.node(&catch.on(Status::Success, failed).on(Status::Skipped, failed));
                self.define(caught, catch.enter);
                return Lowered::new(tried.enter, [tried.cases, catch.cases].concat());
            }
            Setting::Fixed(true) => reaches(site.row),
            Setting::Key(method) => reaches(site.row).and(is_true(site, method)),
        };

        // A halt must come back from its tick of the catch, which therefore has a lane of its own.
        let lanes: Lanes = self.own_lanes(site, last);
        let lane = &lanes.lanes[0];
        let arms = [
            (Pattern::Status(Status::Running), site.running()),
            (Pattern::Any, lanes.finish(site, Status::Failure)),
        ];
        let resume = select(lane.call(lane.tick, Vec::new()), arms).after([open(lanes.variant)]);
        let resume = self.place(site, "resume", resume);
        self.define(caught, Block::from(resume).after([lanes.begin()]));
        self.conduct_lanes(&lanes, None);

        let halt = runtime("Stop::by_owner", values![Value::Runtime("Pass::Halt"), lane.root]);
        let once = [(lane.enter, Vec::new()), (lane.stop, vec![halt])];
        let once = once.map(|(step, arguments)| {
            step.call_on(variable("catch"), Value::Probe, arguments).into()
        });
        let idle = Step::Let(
            Pattern::Mutable("catch"),
            Value::Item(Type::Enum(lane.id), Trait::Plain("Lane"), "IDLE"),
        );
        self.hook(
            site.lane,
            site.row + 1..catch.row,
            is_wanted,
            [idle].into_iter().chain(once).collect(),
        );
        Lowered::new(tried.enter, [tried.cases, vec![Case::new(lanes.variant, resume)]].concat())
    }
}

//! `Sequence` and `Fallback`, and the decorators that only change a result. They have no code of
//! their own, only edges, unless a child binds names, watches its later siblings or can be skipped.

use std::mem;

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch, dispatch, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Case, Flag, FunctionId, Step, Test, Usage};
use crate::tree::{Outcome, Skips, Status};

/// Whether any child of a chain was not skipped. It is noted only if they can all be.
#[derive(Clone, Copy)]
pub struct Acted(Option<Flag>);

impl Acted {
    pub fn set(self, test: Test) -> Option<Step> {
        self.0.map(|flag| Step::SetFlag(flag, test))
    }

    pub fn finish(self, site: &Site<'_>, outcome: Outcome) -> Block {
        branch(
            self.0.map_or(Test::TRUE, Test::IsSet),
            site.finish(outcome),
            site.finish(Status::Skipped),
        )
    }
}

impl<'t> Lowerer<'t> {
    pub(super) fn acted(&mut self, site: &Site<'_>, skips: Skips) -> Acted {
        Acted((skips == Skips::All).then(|| Flag(self.progress(site, Usage::HasActed))))
    }

    pub(super) fn plain_chain(
        &mut self,
        site: &Site<'t>,
        onward: Outcome,
        skips: Skips,
    ) -> Lowered {
        let children = site.children();
        let is_watcher =
            |child: &Site<'_>| site.op().is_fallback() && self.tree.may_watch(child.row);
        if skips != Skips::All && children.first().is_some_and(|first| !is_watcher(first)) {
            self.enters_first_child(site);
        }
        self.chain(site, children, onward, skips, None)
    }

    /// Goes on to the next child after `onward` or a skip, and after the last to `ending` if there is one.
    pub(super) fn chain(
        &mut self,
        site: &Site<'t>,
        sites: Vec<Site<'t>>,
        onward: Outcome,
        skips: Skips,
        ending: Option<Block>,
    ) -> Lowered {
        let acted = self.acted(site, skips);
        let has_ending = ending.is_some()
            || skips != Skips::None
            || sites.iter().any(|child| child.op().is_let());
        let end = has_ending.then(|| self.declare(site, "finish"));
        let entries: Vec<_> = sites.iter().map(|child| self.declare(child, "enter")).collect();
        let (mut children, mut bound, mut listeners) = (Vec::new(), Vec::new(), Vec::new());
        // Where a child goes that ends the chain early, once there are bindings to drop.
        let mut broken_off = None;
        let mut is_watched = false;

        for (position, child) in sites.iter().enumerate() {
            let mut child = child.clone().interruptible(is_watched);
            if let Some(next) = entries.get(position + 1).copied().or(end) {
                child = self.link(child, onward, acted, next);
            }
            if let Some(broken_off) = broken_off {
                child = child.on(onward.opposite(), broken_off);
            }
            let mut lowered = self.node(&child);
            self.define(entries[position], mem::take(&mut lowered.enter));
            if let Some(listener) = lowered.listener.take().filter(|_| site.op().is_fallback()) {
                listeners.push(listener.clone());
                if lowered.watcher.is_none() && position + 1 < sites.len() {
                    lowered.watcher = Some(self.watch_through(&child, listener, entries[position]));
                }
            }

            let watching =
                lowered.watcher.iter().flat_map(|watcher| watcher.variables.iter().copied());
            for variable in watching.chain(lowered.binds.map(Into::into)) {
                self.machine.variables[variable].scope.end = site.rows().end;
            }
            if let Some(bindings) = lowered.binds {
                let outer = broken_off.map_or_else(|| site.finish(onward.opposite()), Block::from);
                broken_off =
                    Some(self.label(&child, "drop", block![Step::Reset(bindings.0) => outer]));
                bound.push(bindings);
            }
            is_watched |= lowered.watcher.is_some();
            children.push(lowered);
        }

        bound.reverse();
        for &bindings in &bound {
            self.drop_on_halt(site, self.machine.variables[bindings.0].scope.clone(), bindings);
        }
        if let Some(end) = end {
            let drops = Vec::from_iter(bound.iter().map(|bindings| Step::Reset(bindings.0)));
            self.define(end, block![drops => ending.unwrap_or_else(|| acted.finish(site, onward))]);
        }
        let first =
            entries.first().copied().or(end).map_or_else(|| site.finish(onward), Block::from);
        let enter = block![acted.set(Test::Always(false)) => first];
        let lowered = Lowered::new(enter, self.watched_cases(site, &sites, children));
        Lowered { listener: self.any_listener(site, listeners), ..lowered }
    }

    /// A child after which the chain goes on to `next`.
    pub(super) fn link(
        &mut self,
        child: Site<'t>,
        onward: Outcome,
        acted: Acted,
        next: FunctionId,
    ) -> Site<'t> {
        let noted =
            acted.set(Test::TRUE).map(|note| self.label(&child, "after", block![note => next]));
        child.on(onward, noted.unwrap_or(next)).on(Status::Skipped, next)
    }

    /// Each watcher's check comes before all that resumes a child after it.
    fn watched_cases(
        &mut self,
        site: &Site<'_>,
        sites: &[Site<'_>],
        mut children: Vec<Lowered>,
    ) -> Vec<Case> {
        let cases =
            |children: &[Lowered]| Vec::from_iter(children.iter().flat_map(|it| it.cases.clone()));
        let first = children.iter().position(|child| child.watcher.is_some());
        let Some((first, last)) = first.zip(children.last().map(|last| last.states.clone())) else {
            return cases(&children);
        };
        let (mut unwatched, watched) =
            (cases(&children[..=first]), children[first].states.later(&last));
        let (mut steps, mut from) = (Vec::new(), first + 1);
        for position in first..children.len() {
            let Some(watcher) = children[position].watcher.take() else { continue };
            let passed = &children[from..=position];
            let states = passed.first().map(|it| it.states.through(&children[position].states));
            if let Some(states) = states.filter(|states| !states.is_empty()) {
                steps.push(when(Test::IsAmong(states), dispatch(cases(passed))));
            }
            steps.extend(watcher.check);
            for wake in watcher.needs {
                self.need(&sites[position], &children[position].states.later(&last), wake);
            }
            from = position + 1;
        }
        let body = self.in_turn(site, steps, dispatch(cases(&children[from..])));
        unwatched.extend(Case::all(&watched, self.label(site, "watch", body)));
        unwatched
    }

    pub(super) fn map(&mut self, site: &Site<'t>, success: Outcome, failure: Outcome) -> Lowered {
        self.enters_first_child(site);
        let child = self.scoped(site, site.child(), None, |status| match status {
            Status::Success if success != Outcome::Success => Some(site.fail()),
            Status::Failure if failure != Outcome::Failure => Some(site.succeed()),
            _ => None,
        });
        Lowered::new(child.enter, child.cases)
    }
}

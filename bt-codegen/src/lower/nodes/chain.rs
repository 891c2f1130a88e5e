//! `Sequence` and `Fallback`, and the decorators that only change a result. They have no code of
//! their own, only edges, unless a child binds names or watches its later siblings.

use crate::lower::builder::Builder;
use crate::lower::dispatch::{Case, dispatch};
use crate::lower::site::{Lowered, Site};
use crate::plan::{Block, Step, Value, when};
use crate::syntax::{Op, Outcome};

impl Builder<'_> {
    /// Goes on to the next child after `onward`, and after the last to `ending` if there is one.
    pub(super) fn chain(
        &mut self,
        site: &Site<'_>,
        onward: Outcome,
        ending: Option<Block>,
    ) -> Lowered {
        let is_let =
            |child: &crate::syntax::Node| matches!(child.op, Op::Let { .. } | Op::LetRun { .. });
        let has_ending = ending.is_some() || site.node.node.children.iter().any(is_let);
        let end = has_ending.then(|| self.declare(site, "finish"));
        let entries: Vec<_> = site.children().map(|child| self.declare(&child, "enter")).collect();

        let (mut children, mut bound, mut broken_off) = (Vec::<Lowered>::new(), Vec::new(), None);
        let mut is_watched = false;
        for (index, child) in site.children().enumerate() {
            let next = entries.get(index + 1).copied().or(end).map(|next| (onward, next));
            let edges = next.into_iter().chain(broken_off.map(|place| (onward.opposite(), place)));
            let child = edges.fold(child.interruptible(is_watched), |child, (outcome, to)| {
                child.on(outcome, to)
            });
            let mut lowered = self.node(&child);
            self.define(entries[index], std::mem::take(&mut lowered.enter));

            let watching = lowered.watcher.iter().flat_map(|watcher| &watcher.locals);
            for &local in watching.chain(&lowered.binds) {
                self.plan.locals[local].scope.end = site.node.end;
            }
            if let Some(local) = lowered.binds {
                self.bring_into_scope(local);
                let outer = broken_off.map_or_else(|| site.finish(onward.opposite()), Block::from);
                broken_off = Some(self.place(&child, "drop", outer.after([Step::Reset(local)])));
                bound.push(local);
            }
            is_watched |= lowered.watcher.is_some();
            children.push(lowered);
        }

        bound.reverse();
        for &local in &bound {
            self.drop_on_halt(site, self.plan.locals[local].scope.clone(), local);
        }
        if let Some(end) = end {
            let ending = ending.unwrap_or_else(|| site.finish(onward));
            self.define(end, ending.after(bound.into_iter().map(Step::Reset)));
        }
        let enter =
            entries.first().copied().or(end).map_or_else(|| site.finish(onward), Block::from);
        Lowered::new(enter, self.watched_cases(site, children))
    }

    /// Each watcher's check comes before all that resumes a child after it.
    fn watched_cases(&mut self, site: &Site<'_>, mut children: Vec<Lowered>) -> Vec<Case> {
        let cases =
            |children: &[Lowered]| Vec::from_iter(children.iter().flat_map(|it| it.cases.clone()));
        let first = children.iter().position(|child| child.watcher.is_some());
        let Some((first, last)) = first.zip(children.last().map(|last| last.states.clone())) else {
            return cases(&children);
        };
        let after = |child: &Lowered| crate::plan::Variants {
            indices: child.states.indices.end..last.indices.end,
            ..last
        };
        let (mut unwatched, watched) = (cases(&children[..=first]), after(&children[first]));

        let (mut steps, mut from) = (Vec::new(), first + 1);
        for index in first..children.len() {
            let Some(watcher) = children[index].watcher.take() else { continue };
            let passed = &children[from..=index];
            let states = passed.first().map(|it| it.states.through(&children[index].states));
            if let Some(states) = states.filter(|states| !states.is_empty()) {
                steps.push(when(Value::Within(states), dispatch(cases(passed))));
            }
            steps.extend(watcher.check);
            self.need(&site.child(index), &after(&children[index]), watcher.need);
            from = index + 1;
        }
        let body = self.in_turn(site, steps, dispatch(cases(&children[from..])));
        unwatched.extend(Case::all(&watched, self.place(site, "watch", body)));
        unwatched
    }

    pub(super) fn map(&mut self, site: &Site<'_>, success: Outcome, failure: Outcome) -> Lowered {
        let mut child = site.child(0);
        for (from, to) in
            Outcome::BOTH.into_iter().zip([success, failure]).filter(|(from, to)| from != to)
        {
            let verb = format!("turn_{}", crate::plan::Status::from(from).name());
            child = child.on(from, self.place(site, &verb, site.finish(to)));
        }
        let child = self.node(&child);
        Lowered::new(child.enter, child.cases)
    }
}

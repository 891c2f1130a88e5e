//! Breadth first through the states of the whole tree.

use std::mem;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use indexmap::map::Entry;
use pleach_runtime::observe::Step;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::choices::Answers;
use super::explorer::Explorer;
use super::monitor::{BLANK, FOUND, Note};
use super::table::{Bound, Detail};
use crate::limits::Limit;
use crate::rule::Claim;
use crate::stage::StateId;

#[derive(Default)]
pub struct Path {
    pub steps: Vec<(Step, Answers)>,
    pub has_earlier_runs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    root: StateId,
    is_running: bool,
    note: Note,
    /// Whether this run has only been ticked.
    is_judged: bool,
}

impl State {
    fn must_finish(self) -> bool {
        self.is_judged && self.is_running
    }
}

/// Stands for any result, where a tick leads to the position of a state.
const RESULT: u32 = u32::MAX;

/// The state before, by its position, and the step from there.
type Origin = (u32, Step);

const STATE_BYTES: usize = size_of::<(State, Origin)>() + 2 * size_of::<usize>();

pub struct Search<'a> {
    explorer: &'a Explorer<'a>,
    /// In order of the ticks that it takes to get there.
    states: IndexMap<State, Origin, FxBuildHasher>,
}

impl<'a> Search<'a> {
    pub fn new(explorer: &'a Explorer<'a>) -> Self {
        let start = State { root: 0, is_running: false, note: BLANK, is_judged: true };
        Self { explorer, states: IndexMap::from_iter([(start, (0, Step::Tick))]) }
    }

    /// The position of the first state that the monitor has found, or that cannot finish.
    pub fn find(&mut self) -> Result<Option<usize>, Limit> {
        let found = self.explore()?;
        if self.explorer.setting.monitor.claim == Claim::CanFinish {
            self.stuck()
        } else {
            Ok(found)
        }
    }

    fn explore(&mut self) -> Result<Option<usize>, Limit> {
        let mut level = 0..1;
        while !level.is_empty() {
            // A halt is no tick, so what it leads to belongs to this level.
            for steps in [&[Step::Halt][..], &[Step::Tick, Step::WindDown]] {
                level.end = self.states.len();
                for &step in steps {
                    for from in level.clone() {
                        if let Some(found) = self.expand(from, step)? {
                            return Ok(Some(found));
                        }
                    }
                }
            }
            level = level.end..self.states.len();
        }
        Ok(None)
    }

    fn expand(&mut self, from: usize, step: Step) -> Result<Option<usize>, Limit> {
        let state = self.state(from);
        if step != Step::Tick && !state.is_running {
            return Ok(None);
        }
        each_successor(self.explorer, state, step, |next| match self.add(next, from, step) {
            position if next.note == FOUND => ControlFlow::Break(position),
            _ => ControlFlow::Continue(()),
        })
    }

    fn add(&mut self, state: State, from: usize, step: Step) -> usize {
        let entry = self.states.entry(state);
        let position = entry.index();
        if let Entry::Vacant(entry) = entry {
            entry.insert((from as u32, step));
            self.explorer.setting.budget.take(1, STATE_BYTES);
        }
        position
    }

    /// The first running state from which no ticks lead to a result.
    fn stuck(&mut self) -> Result<Option<usize>, Limit> {
        let reached = self.states.len();
        let mut ticks = self.ticks()?;
        ticks.sort_unstable();
        let (mut can_finish, mut pending) = (vec![false; self.states.len()], vec![RESULT]);
        while let Some(to) = pending.pop() {
            let later = &ticks[ticks.partition_point(|tick| tick.0 < to)..];
            for &(_, from) in later.iter().take_while(|tick| tick.0 == to) {
                if !mem::replace(&mut can_finish[from as usize], true) {
                    pending.push(from);
                }
            }
        }
        Ok((0..reached)
            .find(|&position| self.state(position).must_finish() && !can_finish[position]))
    }

    /// The ticks that each state can surely make, as `(to, from)`.
    fn ticks(&mut self) -> Result<Vec<(u32, u32)>, Limit> {
        let explorer = self.explorer;
        if explorer.setting.detail == Detail::Bounds {
            explorer.bound.set(Bound::Lower);
        }
        let (mut ticks, mut from) = (Vec::new(), 0);
        while from < self.states.len() {
            let (state, mut targets) = (self.state(from), FxHashSet::default());
            if state.must_finish() {
                // A state that can finish at once needs no other way to.
                let finishes = each_successor(explorer, state, Step::Tick, |next| {
                    targets.insert(next);
                    if next.must_finish() {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                })?;
                let count = ticks.len();
                match finishes {
                    Some(()) => ticks.push((RESULT, from as u32)),
                    None => ticks.extend(
                        targets
                            .into_iter()
                            .map(|to| (self.add(to, from, Step::Tick) as u32, from as u32)),
                    ),
                }
                explorer.setting.budget.take(0, size_of_val(&ticks[count..]));
            }
            from += 1;
        }
        Ok(ticks)
    }

    /// Finds the answers of each step again, which saves keeping them for every state.
    pub fn path(&self, mut position: usize) -> Result<Path, Limit> {
        let mut path = Path::default();
        while position > 0 {
            let (to, (from, step)) = (self.state(position), self.states[position]);
            position = from as usize;
            let from = self.state(position);
            let answers = each_successor(self.explorer, from, step, |next| {
                if next == to {
                    ControlFlow::Break(self.explorer.answers())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            path.steps.push((step, answers.expect("the search has taken this step before")));
            path.has_earlier_runs |= position > 0 && !from.is_running;
        }
        path.steps.reverse();
        Ok(path)
    }

    fn state(&self, position: usize) -> State {
        self.states.keys()[position]
    }
}

fn each_successor<B>(
    explorer: &Explorer<'_>,
    from: State,
    step: Step,
    mut visit: impl FnMut(State) -> ControlFlow<B>,
) -> Result<Option<B>, Limit> {
    let monitor = &explorer.setting.monitor;
    let is_judged = from.is_judged && step == Step::Tick;
    let take_step = || {
        let mut root = from.root;
        explorer.step(&mut root, step);
        root
    };
    explorer.each_way(take_step, |root, effect| {
        let is_running = explorer.is_running(root);
        let note = monitor.conclude(effect.on(from.note), is_running, is_judged);
        visit(State { root, is_running, note, is_judged: is_judged || !is_running })
    })
}

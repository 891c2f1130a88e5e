//! Breadth first through the states of the whole tree.

use std::mem;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use indexmap::map::Entry;
use pleach_runtime::observe::Step;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::cycles::{Edge, endless_cycle};
use super::explorer::Explorer;
use super::monitor::{A, B_ENTERED, BLANK, FOUND, Marks, Note};
use super::table::{Bound, Detail};
use crate::choices::Answers;
use crate::limits::Limit;
use crate::rule::Claim;
use crate::stage::Position;

/// What breaks a rule. States are known by their positions.
pub enum Finding {
    /// The monitor has found this state.
    State(usize),
    /// No ticks lead from this state to what the rule asks for.
    Stuck(usize),
    /// These ticks can repeat for ever without it.
    Cycle(Vec<Edge>),
}

#[derive(Default)]
pub struct Path {
    pub steps: Vec<(Step, Answers)>,
    pub has_earlier_runs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    root: Position,
    is_running: bool,
    note: Note,
    /// Those of `a` in this run, if the rule counts them.
    entries: u32,
    /// Whether this run has only been ticked.
    is_judged: bool,
}

impl State {
    /// Whether it has yet to get to what the rule asks for.
    fn is_in_debt(self, claim: Claim) -> bool {
        match claim {
            Claim::CanFinish => self.is_judged && self.is_running,
            Claim::FollowedBy { .. } => self.note & A != 0,
            _ => false,
        }
    }
}

/// Stands for what the rule asks for, where a tick leads to the position of a state.
const GOAL: u32 = u32::MAX;

/// The state before, by its position, and the step from there.
type Origin = (u32, Step);

/// In ticks.
const DEEPEST_DIVE: usize = 256;

const STATE_BYTES: usize = size_of::<(State, Origin)>() + 2 * size_of::<usize>();

pub struct Search<'a> {
    explorer: &'a Explorer<'a>,
    /// In order of the ticks that it takes to get there.
    states: IndexMap<State, Origin, FxBuildHasher>,
    /// The ticks that begin and end with `b` still to be entered, and do not enter it.
    delays: FxHashSet<Edge>,
    /// Those of all steps so far.
    pub marks: Marks,
    /// It stops once it has all of these.
    wanted: Marks,
}

impl<'a> Search<'a> {
    pub fn new(explorer: &'a Explorer<'a>) -> Self {
        let start = State {
            root: Position::default(),
            is_running: false,
            note: BLANK,
            entries: 0,
            is_judged: true,
        };
        let states = IndexMap::from_iter([(start, (0, Step::Tick))]);
        Self { explorer, states, delays: FxHashSet::default(), marks: 0, wanted: Marks::MAX }
    }

    /// The first thing to break the rule that tables of this detail can show.
    pub fn find(&mut self) -> Result<Option<Finding>, Limit> {
        if let Some(found) = self.explore()? {
            return Ok(Some(Finding::State(found)));
        }
        Ok(match self.explorer.setting.detail {
            Detail::Runs => endless_cycle(self.delays.drain().collect()).map(Finding::Cycle),
            Detail::States | Detail::Bounds => self.stuck()?.map(Finding::Stuck),
        })
    }

    /// Explores only until all these have been marked, and says whether they were.
    pub fn finds_marks(explorer: &'a Explorer<'a>, wanted: Marks) -> Result<bool, Limit> {
        let search = || Self { wanted, ..Self::new(explorer) };
        let found = || Ok(search().dive()? || search().explore()?.is_some());
        explorer.setting.budget.borrowing(found)
    }

    /// Follows the likeliest ticks. That gets to the end of a long mission, at the cost of one run.
    fn dive(&mut self) -> Result<bool, Limit> {
        let mut from = 0;
        for _ in 0..DEEPEST_DIVE {
            let next = self.states.len();
            if self.expand(from, Step::Tick)?.is_some() {
                return Ok(true);
            } else if next == self.states.len() {
                break;
            }
            from = next;
        }
        Ok(false)
    }

    pub fn has_debts(&self) -> bool {
        self.states.keys().any(|state| state.is_in_debt(self.explorer.setting.monitor.claim))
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
        let setting = self.explorer.setting;
        let may_delay = setting.detail == Detail::Runs
            && step == Step::Tick
            && state.is_in_debt(setting.monitor.claim);
        each_successor(self.explorer, state, step, |next, marks| {
            let to = self.add(next, from, step);
            self.marks |= marks;
            let edge = Edge { from: from as u32, to: to as u32, marks };
            if may_delay && marks & B_ENTERED == 0 && self.delays.insert(edge) {
                setting.budget.take(0, size_of::<Edge>());
            }
            let is_over = next.note == FOUND || self.marks & self.wanted == self.wanted;
            if is_over { ControlFlow::Break(to) } else { ControlFlow::Continue(()) }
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

    /// The first state in debt from which no ticks lead to what the rule asks for.
    fn stuck(&mut self) -> Result<Option<usize>, Limit> {
        let (reached, claim) = (self.states.len(), self.explorer.setting.monitor.claim);
        let mut ticks = self.ticks()?;
        ticks.sort_unstable();
        let (mut can_arrive, mut pending) = (vec![false; self.states.len()], vec![GOAL]);
        while let Some(to) = pending.pop() {
            let later = &ticks[ticks.partition_point(|tick| tick.0 < to)..];
            for &(_, from) in later.iter().take_while(|tick| tick.0 == to) {
                if !mem::replace(&mut can_arrive[from as usize], true) {
                    pending.push(from);
                }
            }
        }
        Ok((0..reached)
            .find(|&position| self.state(position).is_in_debt(claim) && !can_arrive[position]))
    }

    /// The ticks that each state can surely make, as `(to, from)`.
    fn ticks(&mut self) -> Result<Vec<(u32, u32)>, Limit> {
        let (explorer, claim) = (self.explorer, self.explorer.setting.monitor.claim);
        if explorer.setting.detail == Detail::Bounds {
            explorer.bound.set(Bound::Lower);
        }
        let (mut ticks, mut from) = (Vec::new(), 0);
        while from < self.states.len() {
            let (state, mut targets) = (self.state(from), FxHashSet::default());
            if state.is_in_debt(claim) {
                // A state that can get there at once needs no other way.
                let arrives = each_successor(explorer, state, Step::Tick, |next, marks| {
                    targets.insert(next);
                    let arrives = match claim {
                        Claim::CanFinish => !next.is_running,
                        _ => marks & B_ENTERED != 0,
                    };
                    if arrives { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })?;
                let count = ticks.len();
                match arrives {
                    Some(()) => ticks.push((GOAL, from as u32)),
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

    pub fn path(&self, finding: &Finding) -> Result<Path, Limit> {
        let (mut to, cycle) = match finding {
            Finding::State(position) | Finding::Stuck(position) => (*position, &[][..]),
            Finding::Cycle(cycle) => (cycle[0].from as usize, &cycle[..]),
        };
        let mut path = Path::default();
        while to > 0 {
            let (from, step) = self.states[to];
            path.steps.push((step, self.answers(from, step, to, None)?));
            to = from as usize;
            path.has_earlier_runs |= to > 0 && !self.state(to).is_running;
        }
        path.steps.reverse();
        for &Edge { from, to, marks } in cycle {
            path.steps
                .push((Step::Tick, self.answers(from, Step::Tick, to as usize, Some(marks))?));
        }
        Ok(path)
    }

    /// Finds the answers of a step again, which saves keeping them for every state.
    fn answers(
        &self,
        from: u32,
        step: Step,
        to: usize,
        wanted: Option<Marks>,
    ) -> Result<Answers, Limit> {
        let answers =
            each_successor(self.explorer, self.state(from as usize), step, |next, marks| {
                if next == self.state(to) && wanted.is_none_or(|wanted| wanted == marks) {
                    ControlFlow::Break(self.explorer.answers())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
        Ok(answers.expect("the search has taken this step before"))
    }

    fn state(&self, position: usize) -> State {
        self.states.keys()[position]
    }
}

fn each_successor<B>(
    explorer: &Explorer<'_>,
    from: State,
    step: Step,
    mut visit: impl FnMut(State, Marks) -> ControlFlow<B>,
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
        let entries = from.entries.saturating_add(effect.entries);
        let note = if monitor.allows(entries) { effect.on(from.note) } else { FOUND };
        let next = State {
            root,
            is_running,
            note: monitor.conclude(note, is_running, is_judged),
            entries: if is_running { entries } else { 0 },
            is_judged: is_judged || !is_running,
        };
        visit(next, effect.marks)
    })
}

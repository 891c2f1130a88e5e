//! Giving a tree the answers of a recorded run.
//!
//! A recording has what each leaf returned. It does not have what a guard saw, whether an action held,
//! or what a computed count was, and those may only show ticks later. So they are searched for, and the
//! tree does something else only if no such answers have its leaves do what was recorded. Where such an
//! answer stands in for what an edit has changed, or the search gives up, nothing is decided.

mod pairing;
mod recorded;
mod timing;
mod world;

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use pleach_observe::{Tick, Trace};
use pleach_runtime::shape::NodeId;
use rustc_hash::FxHashSet;

use self::pairing::pair;
use self::recorded::{Recorded, recorded};
use self::world::{Mode, Replayer, Shared};
use crate::choices::{Answers, Choices};
use crate::script::Script;
use crate::stage::Position;

/// How many steps may be tried without getting further.
const PATIENCE: usize = 20_000;
const PATIENCE_PER_TICK: usize = 16;
/// In finding where a recording begins, another answer is as unlikely as this many more ticks.
const DEPARTURE: usize = 8;

/// The first place at which a tree does something else than a recording of it shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The [number](pleach_observe::Tick::number) of that tick in the recording.
    pub tick: u64,
    /// What was recorded, and what the tree does instead.
    pub sentence: String,
}

impl Display for Divergence {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

/// A step that has been taken for the recorded `tick`.
struct Taken {
    tick: usize,
    from: Position,
    answers: Answers,
    /// The one for the tick before, by its position among them all.
    earlier: Option<usize>,
}

/// The ways to go on from a state that have not been tried.
struct Lead {
    tick: usize,
    from: Position,
    mode: Mode,
    cost: usize,
    choices: Choices,
    earlier: Option<usize>,
}

/// The steps that follow most of the recording. Only the last can differ from it.
struct Furthest {
    path: Vec<Taken>,
    /// How many ticks are as recorded.
    agreed: usize,
    /// Whether there were others left to try.
    has_given_up: bool,
}

struct Search<'a> {
    script: &'a Script,
    ticks: &'a [Recorded],
    shared: &'a Shared,
    /// The furthest comes first.
    leads: BTreeMap<(Reverse<usize>, Mode, usize, usize), Lead>,
    known: FxHashSet<(usize, Position)>,
    taken: Vec<Taken>,
    pushed: usize,
}

/// Leaves the script after the last tick, or after the first at which it does something else. An error
/// says why that is not decided.
pub fn replay(script: &mut Script, trace: &Trace) -> Result<Option<Divergence>, String> {
    if let Some(tree) = script.layout.mission().and_then(|it| it.opaque) {
        return Err(format!(
            "`{tree}` is a compiled tree, and a mission's model does not have its nodes"
        ));
    }
    let pairing = pair(&script.layout, trace.nodes())
        .ok_or("the tree was edited, and is too large to compare with the recorded one")?;
    let ticks = recorded(&script.layout, trace, &pairing.mates);
    // A clock that counts nanoseconds is a real one, which surely goes on during a tick.
    let is_clock_real =
        trace.ticks().iter().filter_map(Tick::time).any(|it| it.subsec_nanos() % 1000 != 0);
    let is_computed = script.layout.for_each_node(Cell::new(false));
    let shared = &Shared { pairing, is_clock_real, is_computed, any_may_hold: Cell::new(false) };
    let search = || {
        let (leads, known, taken) = Default::default();
        Search { script, ticks: &ticks, shared, leads, known, taken, pushed: 0 }.furthest()
    };

    let mut furthest = search();
    // A reactive node may leave a holder alone for many ticks before it stops it. That is rare, and has many ways.
    if furthest.agreed < ticks.len() {
        shared.any_may_hold.set(true);
        let second = search();
        shared.any_may_hold.set(second.agreed > furthest.agreed);
        if shared.any_may_hold.get() {
            furthest = second;
        }
    }
    let (Furthest { path, has_given_up, .. }, mut doubt) = (furthest, None);
    for Taken { tick, from, answers, .. } in path {
        let tick = &ticks[tick];
        script.now = tick.time.unwrap_or(script.now);
        script.events.get_mut().clear();
        let replayer = Replayer::new(script, tick, shared, Mode::Film, Choices::only(answers));
        let to = replayer.step(from);
        let divergence = replayer.divergence(trace);
        doubt = doubt.or_else(|| replayer.doubt());
        script.position = to;
        let Some(divergence) = divergence else { continue };

        // To go back through all earlier ticks is seldom possible, so an edit on the spot must do.
        let is_near_an_edit = |it: &(NodeId, _)| shared.pairing.is_near_an_edit[it.0.index()];
        let is_explained =
            !tick.follows_a_gap && script.events.borrow().iter().any(is_near_an_edit);
        if has_given_up && !is_explained {
            return Err(format!(
                "there are too many runs to try, and none so far gets past {divergence}"
            ));
        }
        return Ok(Some(divergence));
    }
    doubt.map_or(Ok(None), Err)
}

impl Search<'_> {
    fn furthest(mut self) -> Furthest {
        let allowance = PATIENCE + PATIENCE_PER_TICK * self.ticks.len();
        let (mut best, mut score, mut patience) = (None, None, allowance);
        self.arrive(0, self.script.position, (None, 0));
        while let Some((_, mut lead)) = self.leads.pop_first().filter(|_| patience > 0) {
            if !lead.choices.advance() {
                continue;
            }
            let Lead { tick, from, mode, cost, earlier, choices } = lead;
            let replayer =
                Replayer::new(self.script, &self.ticks[tick], self.shared, mode, choices);
            let to = replayer.step(from);
            let (matched, agrees, choices) = replayer.finish();
            let reached = Some((tick, agrees, matched));
            patience -= 1;
            if mode == Mode::CatchUp {
                self.arrive(tick, to, (earlier, cost + 1));
            } else if agrees || reached > score {
                let position = Some(self.taken.len());
                self.taken.push(Taken { tick, from, answers: choices.answers(), earlier });
                if reached > score {
                    (best, score, patience) = (position, reached, allowance);
                }
                match agrees {
                    true if tick + 1 == self.ticks.len() => break,
                    true => self.arrive(tick + 1, to, (position, 0)),
                    false => {}
                }
            }
            self.push(Lead { tick, from, mode, cost: cost + DEPARTURE, choices, earlier });
        }

        let mut is_on_path = vec![false; self.taken.len()];
        std::iter::successors(best, |&it| self.taken[it].earlier)
            .for_each(|it| is_on_path[it] = true);
        let path = self.taken.into_iter().zip(is_on_path).filter(|it| it.1).map(|it| it.0);
        let agreed = score.map_or(0, |(tick, agrees, _)| tick + usize::from(agrees));
        Furthest { path: path.collect(), agreed, has_given_up: patience == 0 }
    }

    fn arrive(&mut self, tick: usize, from: Position, (earlier, cost): (Option<usize>, usize)) {
        let Some(recorded) = self.ticks.get(tick).filter(|_| self.known.insert((tick, from)))
        else {
            return;
        };
        let catch_up = recorded.follows_a_gap.then_some(Mode::CatchUp);
        for mode in [Mode::Try].into_iter().chain(catch_up) {
            self.push(Lead { tick, from, mode, cost, choices: Choices::all(), earlier });
        }
    }

    fn push(&mut self, lead: Lead) {
        self.pushed += 1;
        self.leads.insert((Reverse(lead.tick), lead.mode, lead.cost, self.pushed), lead);
    }
}

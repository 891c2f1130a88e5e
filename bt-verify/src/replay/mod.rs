//! Giving a tree the answers of a recorded run.
//!
//! A recording has what each leaf returned. It does not have what a guard saw, whether an action held,
//! or what a computed count was, and those may only show ticks later. So they are searched for, and the
//! tree does something else only if no such answers have its leaves do what was recorded.

mod pairing;
mod recorded;
mod world;

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use pleach_observe::Trace;
use rustc_hash::FxHashSet;

use self::recorded::{Recorded, recorded};
use self::world::{Mode, Replayer};
use crate::choices::{Answers, Choices};
use crate::script::Script;
use crate::stage::Position;

/// How many steps may be tried without getting further.
const PATIENCE: usize = 20_000;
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

struct Search<'a> {
    script: &'a Script,
    ticks: &'a [Recorded],
    /// For each node, whether its duration is computed.
    is_computed: &'a [Cell<bool>],
    /// The furthest comes first.
    leads: BTreeMap<(Reverse<usize>, Mode, usize, usize), Lead>,
    known: FxHashSet<(usize, Position)>,
    taken: Vec<Taken>,
    pushed: usize,
}

/// Leaves the script after the last tick, or after the first at which it does something else.
pub fn replay(script: &mut Script, trace: &Trace) -> Option<Divergence> {
    let (ticks, is_computed) =
        (recorded(&script.layout, trace), script.layout.for_each_node(Cell::new(false)));
    let (leads, known) = Default::default();
    let search = Search {
        script,
        ticks: &ticks,
        is_computed: &is_computed,
        leads,
        known,
        taken: Vec::new(),
        pushed: 0,
    };
    let mut divergence = None;
    for Taken { tick, from, answers, .. } in search.furthest() {
        let tick = &ticks[tick];
        script.now = tick.time.unwrap_or(script.now);
        script.events.get_mut().clear();
        let replayer =
            Replayer::new(script, tick, &is_computed, Mode::Film, Choices::only(answers));
        let to = replayer.step(from);
        divergence = replayer.divergence(trace);
        script.position = to;
    }
    divergence
}

impl Search<'_> {
    /// The steps that follow most of the recording. Only the last can differ from it.
    fn furthest(mut self) -> Vec<Taken> {
        let (mut best, mut score, mut patience) = (None, None, PATIENCE);
        self.arrive(0, self.script.position, (None, 0));
        while let Some((_, mut lead)) = self.leads.pop_first().filter(|_| patience > 0) {
            if !lead.choices.advance() {
                continue;
            }
            let Lead { tick, from, mode, cost, earlier, choices } = lead;
            let replayer =
                Replayer::new(self.script, &self.ticks[tick], self.is_computed, mode, choices);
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
                    (best, score, patience) = (position, reached, PATIENCE);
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
        self.taken.into_iter().zip(is_on_path).filter(|it| it.1).map(|it| it.0).collect()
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

//! Runs of a real tree.

use fastrand::Rng;
use pleach::observe::{Event, Observer, Recorder, Step, Trace};
use pleach::shape::NodeId;

use crate::answers::{Answers, Entry, log};
use crate::compiled::{Compiled, Subject};
use crate::world::EPOCH;

/// The steps since the tree was new, over any number of results.
pub struct Run {
    pub tree: Box<dyn Compiled>,
    pub rounds: Vec<Round>,
}

#[derive(Clone)]
pub struct Round {
    pub step: Step,
    pub log: Vec<Entry>,
    /// The nodes that are running afterwards.
    pub active: Vec<NodeId>,
    /// The hash of the tree afterwards.
    pub state: u64,
}

struct Logger;

impl Observer for Logger {
    fn event(&mut self, node: NodeId, event: Event) {
        log(Entry::Heard(node, event));
    }
}

impl Run {
    pub fn new(subject: &Subject) -> Self {
        Self { tree: (subject.tree)(), rounds: Vec::new() }
    }

    pub fn by_chance(subject: &Subject, rng: &mut Rng) -> Self {
        let mut run = Self::new(subject);
        for _ in 0..rng.usize(8..24) {
            let step = match rng.u32(..12) {
                0 if run.is_running() => Step::Halt,
                1 | 2 if run.is_running() => Step::WindDown,
                _ => Step::Tick,
            };
            run.step(step, Answers::by_chance(rng));
        }
        run
    }

    pub fn step(&mut self, step: Step, answers: Answers) {
        let log = answers.give_to(|| self.tree.step(step, &mut Logger));
        let (active, state) = (self.tree.active_nodes(), self.tree.hashed());
        self.rounds.push(Round { step, log, active, state });
    }

    pub fn is_running(&self) -> bool {
        self.latest().next().is_some()
    }

    /// The rounds since the tree was last idle, the last first.
    pub fn latest(&self) -> impl Iterator<Item = &Round> {
        self.rounds.iter().rev().take_while(|round| !round.active.is_empty())
    }

    /// The rounds of each run of the root.
    pub fn of_root(&self) -> impl DoubleEndedIterator<Item = &[Round]> {
        self.rounds.split_inclusive(|round| round.active.is_empty())
    }

    /// Whether some of many ticks from here, by chance, gives a result.
    pub fn finishes(&self, rng: &mut Rng) -> bool {
        self.comes_to(rng, |round| round.active.is_empty())
    }

    /// Whether one of them `is_wanted`.
    pub fn comes_to(&self, rng: &mut Rng, is_wanted: impl Fn(&Round) -> bool) -> bool {
        let mut run = self.clone();
        let comes = (0..2000).any(|tick| {
            EPOCH.set(tick / 20 * 1000);
            run.step(Step::Tick, Answers::by_chance(rng));
            run.rounds.last().is_some_and(&is_wanted)
        });
        EPOCH.set(0);
        comes
    }

    pub fn trace(&self, subject: &Subject) -> Trace {
        let mut recorder = Recorder::new();
        for round in &self.rounds {
            recorder.begin(subject.shape, round.step);
            round.events().for_each(|(node, event)| recorder.event(node, event));
            recorder.end();
        }
        recorder.trace()
    }
}

impl Clone for Run {
    fn clone(&self) -> Self {
        Self { tree: self.tree.cloned(), rounds: self.rounds.clone() }
    }
}

impl Round {
    pub fn events(&self) -> impl Iterator<Item = (NodeId, Event)> {
        self.log.iter().filter_map(|entry| match *entry {
            Entry::Heard(node, event) => Some((node, event)),
            _ => None,
        })
    }
}

//! One run of a tree: the scripts, and what the program asks for in each round.

use std::time::Duration;

use fastrand::Rng;
use pleach::Status;

use super::world::Script;
use super::{Call, Ledger, World};
use crate::trees::Case;

/// Every reading of the clock is a multiple of this.
pub const TIME_GRAIN: Duration = Duration::from_millis(50);

const ROUNDS: usize = 40;

/// The draws at which `Random` turns from one child to the next, and jitter is at its limits.
const EDGES: [u32; 6] = [0, 0x5555_5555, 0x5555_5556, 0x7fff_ffff, 0x8000_0000, u32::MAX];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Tick,
    Halt,
    WindDown,
}

#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub step: Step,
    pub now: Duration,
    /// Whether the program changes the world before the step.
    pub changes: bool,
}

pub struct Play {
    /// The root's parameter.
    pub argument: u32,
    pub rounds: Vec<Round>,
    scripts: Vec<Script>,
    draws: Vec<u32>,
}

impl Play {
    pub fn generate(case: &Case, number: usize, rng: &mut Rng) -> Self {
        let alphabet = pick(rng, &["SFRH", "SSSFRRH", "SFFFRRH", "SFHHHH", "SFRRRRHH", "SSFRR"]);
        let truthfulness = pick(rng, &[0.3, 0.5, 0.7, 0.9]);
        let script = |rng: &mut Rng| Script {
            letters: list(rng, 9, |rng| pick(rng, alphabet.as_bytes())),
            truths: list(rng, 9, |rng| rng.f32() < truthfulness),
            numbers: list(rng, 9, |rng| rng.u32(..)),
            arms: list(rng, 9, |rng| rng.u32(..)),
        };
        let mut scripts = Vec::from_iter((0..case.size).map(|_| script(rng)));
        if let Some(onward) = case.onward {
            // Three stretches follow their scripts. The first moves along the tree from play to play.
            let first = number * 29 % 48 * case.size / 48;
            let lively = [first, rng.usize(first..case.size), case.size];
            let is_dull = |key: &usize| lively.iter().all(|middle| middle.abs_diff(*key) > 3);
            for key in (0..case.size).filter(is_dull) {
                let script = &mut scripts[key];
                (script.letters, script.truths) =
                    (vec![if onward { b'S' } else { b'F' }], vec![onward]);
            }
        }
        let draws = list(rng, 9, |rng| if rng.bool() { pick(rng, &EDGES) } else { rng.u32(..) });

        let (restlessness, steps_back) = (pick(rng, &[0.15, 0.5, 1.0]), rng.u32(..8) == 0);
        let mut now = TIME_GRAIN * pick(rng, &[0, 0, 20]);
        let rounds = (0..ROUNDS).map(|_| {
            let step = match rng.u32(..32) {
                0 => Step::Halt,
                1 | 2 => Step::WindDown,
                _ => Step::Tick,
            };
            let round = Round { step, now, changes: rng.f32() < restlessness };
            now += TIME_GRAIN * pick(rng, &[0, 1, 1, 2, 2, 2, 5]);
            if steps_back && rng.u32(..6) == 0 {
                now = now.saturating_sub(TIME_GRAIN * 8);
            }
            round
        });
        Self { rounds: rounds.collect(), argument: rng.u32(..4), scripts, draws }
    }

    pub fn world(&self) -> World {
        World::new(self.scripts.clone(), self.draws.clone())
    }
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn list<T>(rng: &mut Rng, most: usize, mut item: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(1..=most)).map(|_| item(rng)).collect()
}

/// All that the user's code sees of a round.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub calls: Vec<Call>,
    pub reads: Vec<usize>,
    pub drawn: usize,
    pub ledger: Ledger,
    /// A halt has none.
    pub status: Option<Status>,
}

/// A tree, compiled or interpreted.
pub trait Player {
    fn step(&mut self, step: Step, world: &mut World) -> Option<Status>;

    fn play(&mut self, round: Round, world: &mut World) -> Outcome {
        world.begin(round);
        let status = self.step(round.step, world);
        world.outcome(status)
    }
}

impl World {
    pub fn begin(&mut self, round: Round) {
        // What was dropped between rounds belonged to other trees.
        Ledger::take();
        self.now = round.now;
        if round.changes {
            self.change();
        }
    }

    pub fn outcome(&mut self, status: Option<Status>) -> Outcome {
        let mut reads = self.reads.take();
        reads.sort_unstable();
        Outcome {
            calls: self.calls.take(),
            reads,
            drawn: self.drawn,
            ledger: Ledger::take(),
            status,
        }
    }
}

//! Where the world's answers come from, and the log of a step.

use std::cell::RefCell;

use fastrand::Rng;
use pleach::observe::Event;
use pleach::shape::NodeId;

pub enum Answers {
    /// The answer at this position with this probability, and else any.
    Chance(Rng, usize, f32),
    /// These, and then each question's first.
    Given(Vec<usize>, Actions),
}

/// What the actions may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Actions {
    Any,
    NeverHolds,
}

/// Bare numbers are keys of nodes.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Asked { answer: usize, count: usize },
    Heard(NodeId, Event),
    Started(usize),
    Ticked(usize),
    Ended(usize),
    WasTrue(usize),
}

thread_local! {
    /// An action whose context is a binding has no world to ask.
    static STEP: RefCell<(Answers, Vec<Entry>)> =
        const { RefCell::new((Answers::Given(Vec::new(), Actions::Any), Vec::new())) };
}

impl Answers {
    /// Leans one way for a whole step, or few steps would get far down a sequence or a fallback.
    pub fn by_chance(rng: &mut Rng) -> Self {
        Self::Chance(rng.fork(), usize::from(rng.u32(..4) == 0), [0.0, 0.4, 0.8][rng.usize(..3)])
    }

    /// Answers the questions of `step`, and gives its log.
    pub fn give_to(self, step: impl FnOnce()) -> Vec<Entry> {
        STEP.set((self, Vec::new()));
        step();
        STEP.with_borrow_mut(|(_, log)| std::mem::take(log))
    }

    fn next(&mut self, count: usize) -> usize {
        match self {
            Self::Chance(rng, leaning, strength) => {
                if rng.f32() < *strength {
                    *leaning % count
                } else {
                    rng.usize(..count)
                }
            }
            Self::Given(answers, _) if answers.is_empty() => 0,
            Self::Given(answers, _) => answers.remove(0),
        }
    }
}

pub fn one_of<T: Copy>(options: &[T]) -> T {
    let (answer, count) = (STEP.with_borrow_mut(|step| step.0.next(options.len())), options.len());
    log(Entry::Asked { answer, count });
    options[answer]
}

pub fn may_hold() -> bool {
    STEP.with_borrow(|step| !matches!(step.0, Answers::Given(_, Actions::NeverHolds)))
}

pub fn log(entry: Entry) {
    STEP.with_borrow_mut(|step| step.1.push(entry));
}

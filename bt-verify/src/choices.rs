//! Going through all the ways in which the questions of one step can be answered.
//!
//! The step is run once for each way. A way is a few departures from the first answer, and those
//! with fewer come first, so a counterexample has no failure that it does not need.

/// The answer to each question of a step, in order. Any further ones get their first.
pub type Answers = Vec<u32>;

/// Another way, with one more departure after all of its own.
#[derive(Clone, Copy)]
struct Fork {
    from: u32,
    /// How many questions it settles.
    depth: u32,
    answer: u32,
}

pub struct Choices {
    forks: Vec<Fork>,
    /// The next fork to take.
    next: usize,
    answers: Answers,
    asked: usize,
}

impl Choices {
    pub fn all() -> Self {
        Self { forks: vec![Fork { from: 0, depth: 0, answer: 0 }], ..Self::only(Vec::new()) }
    }

    pub fn only(answers: Answers) -> Self {
        Self { forks: Vec::new(), next: 0, answers, asked: 0 }
    }

    /// Starts on the next way, if there is one.
    pub fn advance(&mut self) -> bool {
        let Some(mut fork) = self.forks.get(self.next).copied() else { return false };
        (self.next, self.asked) = (self.next + 1, 0);
        self.answers.clear();
        self.answers.resize(fork.depth as usize, 0);
        while fork.depth > 0 {
            self.answers[fork.depth as usize - 1] = fork.answer;
            fork = self.forks[fork.from as usize];
        }
        true
    }

    /// Whether this way leaves the next question open.
    pub fn is_open(&self) -> bool {
        self.asked >= self.answers.len() && !self.forks.is_empty()
    }

    /// Keeps the other answers to the next question for later.
    pub fn fork(&mut self, count: usize) {
        let (from, depth) = (self.next as u32 - 1, self.asked as u32 + 1);
        self.forks.extend((1..count as u32).map(|answer| Fork { from, depth, answer }));
    }

    pub fn answer(&mut self) -> usize {
        self.asked += 1;
        self.answers.get(self.asked - 1).map_or(0, |&answer| answer as usize)
    }

    pub fn answers(&self) -> Answers {
        self.answers.clone()
    }

    pub fn bytes(&self) -> usize {
        self.forks.len() * size_of::<Fork>()
    }
}

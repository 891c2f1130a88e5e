use super::Outcome;

/// The results that a node can give. Every answer errs towards "can".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Results {
    success: bool,
    failure: bool,
}

impl Results {
    pub const ANY: Self = Self { success: true, failure: true };
    pub const NONE: Self = Self { success: false, failure: false };

    pub fn only(outcome: Outcome) -> Self {
        Self::NONE.with(outcome)
    }

    pub fn has(self, outcome: Outcome) -> bool {
        if outcome == Outcome::Success { self.success } else { self.failure }
    }

    pub fn finishes(self) -> bool {
        self != Self::NONE
    }

    #[must_use]
    pub fn with(self, outcome: Outcome) -> Self {
        self.with_if(outcome, true)
    }

    #[must_use]
    pub fn with_if(self, outcome: Outcome, is_possible: bool) -> Self {
        self.set(outcome, self.has(outcome) || is_possible)
    }

    #[must_use]
    pub fn set(self, outcome: Outcome, is_possible: bool) -> Self {
        match outcome {
            Outcome::Success => Self { success: is_possible, ..self },
            Outcome::Failure => Self { failure: is_possible, ..self },
        }
    }

    /// What any of `all` can give.
    pub fn of_any(all: &[Self]) -> Self {
        let has = |outcome| all.iter().any(|results| results.has(outcome));
        Self { success: has(Outcome::Success), failure: has(Outcome::Failure) }
    }
}

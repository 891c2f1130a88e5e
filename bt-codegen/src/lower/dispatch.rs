//! Finding the code that resumes the present state.

use crate::plan::{Block, Pattern, Value, Variants, returning, select};

#[derive(Clone)]
pub struct Case {
    pub states: Variants,
    pub resume: Block,
}

impl Case {
    pub fn new(states: impl Into<Variants>, resume: impl Into<Block>) -> Self {
        Self { states: states.into(), resume: resume.into() }
    }

    /// One case for all of `states`, if there are any.
    pub fn all(states: &Variants, resume: impl Into<Block>) -> Vec<Self> {
        Vec::from_iter((!states.is_empty()).then(|| Self::new(states.clone(), resume)))
    }
}

/// A `match` on a state that is in one of `cases`. The widest is written `_`, so that nested
/// matches do not list a state once for each level.
pub fn dispatch(mut cases: Vec<Case>) -> Block {
    let Some(widest) = (0..cases.len()).max_by_key(|&case| cases[case].states.indices.len()) else {
        return returning(Value::Runtime("Lost::LOST"));
    };
    let otherwise = cases.remove(widest).resume;
    if cases.is_empty() {
        return otherwise;
    }
    let arms = cases.into_iter().map(|case| (Pattern::Among(case.states), case.resume));
    select(Value::State, arms.chain([(Pattern::Any, otherwise)]))
}

/// A `match` on one of the runtime's `Status`es.
pub fn by_status(status: Value, running: Block, success: Block, failure: Block) -> Block {
    let arms = [("Running", running), ("Success", success), ("Failure", failure)];
    select(status, arms.map(|(name, block)| (Pattern::unit(name), block)))
}

/// A `match` on a position, whose last arm takes all that are left.
pub fn by_position(position: Value, arms: Vec<Block>) -> Block {
    let last = arms.len().saturating_sub(1);
    let pattern = |index| if index == last { Pattern::Any } else { Pattern::Number(index) };
    select(position, arms.into_iter().enumerate().map(|(index, arm)| (pattern(index), arm)))
}

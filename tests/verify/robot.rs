//! What the trees are written against. No model calls any of it.

use std::time::Duration;

use pleach::observe::Trace;
use pleach::verify::{Model, Rule, Verdict};
use pleach::{Action, Children, Clock, Control, Produces, Rng, Status};

pub struct Robot {
    pub ok: bool,
    pub count: u32,
    pub goal: Option<u32>,
    pub time: Duration,
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        unreachable!("a model has its own clock")
    }
}

impl Rng for Robot {
    fn next_u32(&mut self) -> u32 {
        unreachable!("a model draws nothing")
    }
}

/// Not `Clone`, nor anything else: a model stores a stand-in.
pub struct Work;

impl<C> Action<C> for Work {
    fn tick(&mut self, _: &mut C) -> Status {
        unreachable!("a model runs no action")
    }
}

impl Produces<u32> for Work {
    fn take(&mut self) -> Option<u32> {
        unreachable!("a model runs no action")
    }
}

pub struct Mystery;

impl Mystery {
    pub fn new() -> Self {
        unreachable!("a model builds no `@` node")
    }
}

impl<C> Control<C> for Mystery {
    fn tick(&mut self, _: &mut C, _: &mut impl Children<C>) -> Status {
        unreachable!("a model builds no `@` node")
    }
}

/// The sentence and the run of a rule that must be broken, as the plain search finds too.
#[track_caller]
pub fn broken(model: &Model, rule: Rule) -> (String, Trace) {
    let [reduced, plain] =
        [model.clone(), model.clone().unreduced()].map(|model| match model.check(rule.clone()) {
            Verdict::Broken { sentence, trace, .. } => (sentence, trace),
            verdict => panic!("{rule}: {verdict}"),
        });
    assert_eq!(reduced.1.ticks().len(), plain.1.ticks().len());
    reduced
}

#[track_caller]
pub fn sentence(model: &Model, rule: Rule) -> String {
    broken(model, rule).0
}

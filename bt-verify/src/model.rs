use std::fmt::{self, Debug, Formatter};
use std::rc::Rc;

use pleach_observe::Trace;

use super::assumption::{Assumption, Freedom};
use super::check::{self, Inquiry};
use super::limits::Limits;
use super::rehearsal::Rehearsal;
use super::rule::Rule;
use super::script::Script;
use super::verdict::Verdict;
use crate::link::{Blueprint, Layout};

/// A tree's logic, without its context and its actions. `Name::model()` gives it.
///
/// # Panics
///
/// Each method that is given a node's name panics if the tree has no such node, or several. The
/// message lists the names that come nearest. For a loaded mission, rules and assumptions never do.
#[derive(Clone)]
#[must_use]
pub struct Model {
    layout: Rc<Layout>,
    freedoms: Vec<Freedom>,
    /// The keys that the program is assumed to set.
    given: Vec<usize>,
    limits: Limits,
    reduces: bool,
}

impl Model {
    #[track_caller]
    pub(super) fn new(blueprint: Blueprint) -> Self {
        let layout = Rc::new(Layout::new(blueprint));
        let freedoms = layout.for_each_node(Freedom::default());
        Self { layout, freedoms, given: Vec::new(), limits: Limits::default(), reduces: true }
    }

    /// An idle tree, to script and tick. Of the assumptions, it heeds only `like_sequence`,
    /// `like_fallback` and `program_sets`.
    pub fn rehearse(&self) -> Rehearsal {
        Rehearsal::new(Script::new(Rc::clone(&self.layout), &self.freedoms, &self.given))
    }

    /// Gives this tree the answers and the times of a recorded run, which may be of an earlier version.
    ///
    /// It stops after the first tick in which a leaf or the root does something else, and
    /// [`Rehearsal::divergence`] then says what. Otherwise it stops after the last. A recording may
    /// begin in mid-run and have gaps, as that of a flight recorder does. Where it cannot show what an
    /// edit does, the rehearsal has a [`doubt`](Rehearsal::doubt).
    ///
    /// # Panics
    ///
    /// If the recording has no ticks.
    #[track_caller]
    pub fn replay(&self, trace: &Trace) -> Rehearsal {
        assert!(!trace.ticks().is_empty(), "the recording has no ticks to replay");
        self.rehearse().replayed(trace)
    }

    /// Leaves the runs that go against `assumption` out of every check.
    ///
    /// # Panics
    ///
    /// If it does not fit that kind of node, or contradicts an earlier one.
    #[track_caller]
    pub fn assume(mut self, assumption: Assumption) -> Self {
        assumption.narrow(&self.layout, &mut self.freedoms, &mut self.given);
        self
    }

    /// Sets how much each check may take.
    pub fn within(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Tries every run of the tree, with every answer that its leaves, conditions, choices and
    /// clocks could give.
    #[track_caller]
    pub fn check(&self, rule: Rule) -> Verdict {
        check::decide(self.inquiry(), &rule)
    }

    /// [`check`](Self::check), for a test. It prints a verdict that holds with provisos.
    ///
    /// # Panics
    ///
    /// Unless the rule holds. The message says what went wrong, and shows the run.
    #[track_caller]
    pub fn assert(&self, rule: Rule) -> &Self {
        let verdict = check::decide(self.inquiry(), &rule);
        assert!(
            verdict.holds(),
            "in `{}`, the rule \"{rule}\" is {verdict}",
            self.layout.shape.name()
        );
        if matches!(&verdict, Verdict::Holds { provisos, .. } if !provisos.is_empty()) {
            eprintln!("in `{}`, the rule \"{rule}\" {verdict}", self.layout.shape.name());
        }
        self
    }

    /// Searches the states as they are, which is slow. The library's tests compare both ways.
    #[doc(hidden)]
    pub fn unreduced(self) -> Self {
        Self { reduces: false, ..self }
    }

    /// The first tick of a real tree's `trace` that the model cannot make, for the same tests.
    #[doc(hidden)]
    pub fn first_impossible_tick(&self, trace: &Trace) -> Result<Option<u64>, super::Limit> {
        check::first_impossible_tick(self.inquiry(), trace)
    }

    fn inquiry(&self) -> Inquiry<'_> {
        let Self { layout, freedoms, given, limits, reduces } = self;
        Inquiry {
            layout,
            freedoms,
            given,
            subject: None,
            limits: *limits,
            reduces: *reduces,
            tabulates_pipelines: true,
        }
    }
}

impl Debug for Model {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("shape", self.layout.shape)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

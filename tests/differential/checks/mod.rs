//! One property to a file, each tried on every tree in many plays.

mod agreement;
mod copies;
mod dead_branches;
mod holding;
mod lifecycle;
mod observing;
mod sleeping;
mod wide;

use std::any::Any;
use std::fmt::{Debug, Write};
use std::panic::{self, AssertUnwindSafe};

use fastrand::Rng;
use pleach::observe::{self, Event, Observer};
use pleach::shape::{NodeId, Shape};

use crate::compiled::{Compiled, Constructor, TREES};
use crate::interpreter::Interpreter;
use crate::stage::{Outcome, Play, Player, Round, World};
use crate::trees::{Case, Kind, Style};

const PLAYS: usize = 12;

/// One tree in one play.
struct Trial<'a> {
    seed: u64,
    case: &'a Case,
    play: &'a Play,
    construct: Constructor,
}

impl Trial<'_> {
    fn compiled(&self) -> (Box<dyn Compiled>, World) {
        ((self.construct)(self.play.argument), self.play.world())
    }

    fn interpreted(&self) -> (Interpreter<'_>, World) {
        (Interpreter::new(self.case, self.play.argument), self.play.world())
    }

    /// Whether the tree has a node of such a kind where an observer can see it.
    fn has(&self, is_sought: impl Fn(&Kind) -> bool) -> bool {
        Interpreter::new(self.case, 0).nodes().iter().any(|(node, _)| is_sought(&node.kind))
    }

    fn is_erratic(&self) -> bool {
        self.has(|kind| matches!(kind, Kind::Custom(Style::Erratic)))
    }

    /// Runs `check` on each round, up to the first fault.
    fn each_round(&self, mut check: impl FnMut(Round) -> Result<(), String>) -> Result<(), Fault> {
        self.play.rounds.iter().enumerate().try_for_each(|(index, &round)| {
            panic::catch_unwind(AssertUnwindSafe(|| check(round)))
                .unwrap_or_else(|payload| Err(format!("panicked: {}", message(&*payload))))
                .map_err(|what| Fault { round: index, what })
        })
    }

    fn describe(&self, fault: &Fault) -> String {
        let mut text =
            format!("seed {}, with n = {}\n{}", self.seed, self.play.argument, self.case);
        text += "by the rules:\n";
        let (mut tree, mut world) = self.interpreted();
        for &round in &self.play.rounds[..=fault.round] {
            let Outcome { calls, status, .. } = tree.play(round, &mut world);
            let _ =
                writeln!(text, "  {:?} at {:?}: {calls:?} -> {status:?}", round.step, round.now);
        }
        text + "in the last of these rounds, " + &fault.what
    }
}

struct Fault {
    round: usize,
    what: String,
}

/// Fails with the smallest tree at fault, in the play that shows it soonest.
fn for_all(property: impl FnMut(&Trial) -> Result<(), Fault>) {
    for_all_with(PLAYS, property);
}

fn for_all_with(plays: usize, mut property: impl FnMut(&Trial) -> Result<(), Fault>) {
    let mut failures = Vec::new();
    for &(seed, construct) in TREES {
        let (case, mut rng) = (Case::generate(seed), Rng::with_seed(!seed));
        let plays: Vec<_> =
            (0..plays).map(|number| Play::generate(&case, number, &mut rng)).collect();
        let soonest = (plays.iter().map(|play| Trial { seed, case: &case, play, construct }))
            .filter_map(|trial| Some((property(&trial).err()?, trial)))
            .min_by_key(|(fault, _)| fault.round);
        failures.extend(soonest.map(|(fault, trial)| (case.size, seed, trial.describe(&fault))));
    }
    failures.sort();
    if let Some((.., report)) = failures.first() {
        let seeds: Vec<_> = failures.iter().map(|(_, seed, _)| seed).collect();
        panic!("{report}\nseeds at fault, smallest tree first: {seeds:?}");
    }
}

/// For a check that passes over some of what it is given. Other seeds need not have as much.
#[track_caller]
fn assert_enough(what: &str, checked: usize, least: usize) {
    assert!(checked >= least || !cfg!(default_trees), "only {checked} {what}, and not {least}");
}

fn same<T: PartialEq + Debug>(what: &str, got: T, expected: T) -> Result<(), String> {
    require(got == expected, || format!("{what}\n  got      {got:?}\n  expected {expected:?}"))
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

fn message(payload: &dyn Any) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("with no message")
}

/// What an observer heard in one round.
#[derive(Default)]
struct Heard {
    begun: Vec<observe::Step>,
    events: Vec<(NodeId, Event)>,
    /// How many events there had been at each `end`.
    ended: Vec<usize>,
}

impl Heard {
    fn play(tree: &mut dyn Compiled, round: Round, world: &mut World) -> (Self, Outcome) {
        let mut heard = Self::default();
        world.begin(round);
        let status = tree.observe(round.step, world, &mut heard);
        (heard, world.outcome(status))
    }
}

impl Observer for Heard {
    fn begin(&mut self, _: &'static Shape, step: observe::Step) {
        self.begun.push(step);
    }

    fn event(&mut self, node: NodeId, event: Event) {
        self.events.push((node, event));
    }

    fn end(&mut self) {
        self.ended.push(self.events.len());
    }
}

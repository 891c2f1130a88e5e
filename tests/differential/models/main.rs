//! The random trees against their models, in both directions.
//!
//! Here the real trees run in a world that can give any answer to any question. Answers drawn by
//! chance give runs that the model must allow, and a search among them replays its counterexamples.
//! `PLEACH_SEED` and `PLEACH_TREES` choose other trees.

mod answers;
mod claims;
mod compiled;
mod replay;
mod run;
mod world;

use std::mem::discriminant;

use fastrand::Rng;
use pleach::observe::{Step, Trace};
use pleach::shape::{Kind, Node};
use pleach::verify::{Assumption, Limits, Model, Rule, Verdict};

use crate::answers::Actions;
use crate::claims::{Claim, Watched};
use crate::compiled::{SUBJECTS, Subject};
use crate::replay::replays;
use crate::run::Run;

const RUNS: usize = 24;
/// How many rules of each kind are tried on a tree: of those that its runs break last, and again of
/// those that they do not break.
const RULES: usize = 2;

/// Fails with the smallest tree at fault. A property says how many things it has checked.
#[track_caller]
fn for_all(least: usize, property: impl Fn(&Subject) -> Result<usize, String>) {
    let results = Vec::from_iter(SUBJECTS.iter().map(|subject| (subject, property(subject))));
    let faults = results.iter().filter_map(|(subject, it)| Some((subject, it.as_ref().err()?)));
    let seeds = Vec::from_iter(faults.clone().map(|(subject, _)| subject.seed));
    if let Some((subject, fault)) = faults.min_by_key(|(subject, _)| subject.source.len()) {
        panic!("seed {}\n{}{fault}\nseeds at fault: {seeds:?}", subject.seed, subject.source);
    }
    let checked: usize = results.iter().flat_map(|(_, count)| count).sum();
    println!("{checked} checked");
    assert!(checked >= least || !cfg!(default_trees), "only {checked} checked, and not {least}");
}

fn runs(subject: &Subject) -> Vec<Run> {
    let mut rng = Rng::with_seed(!subject.seed);
    (0..RUNS).map(|_| Run::by_chance(subject, &mut rng)).collect()
}

/// Rules that are hard to get right, each with the fewest ticks in which a run has broken it.
fn telling_claims(subject: &Subject) -> Vec<(Claim, Option<usize>)> {
    let (runs, mut telling) = (runs(subject), Vec::new());
    for claims in Claim::some_of_each_kind(subject) {
        let soonest = |claim: &Claim| runs.iter().filter_map(|run| claim.broken_in(run)).min();
        let mut judged = Vec::from_iter(claims.into_iter().map(|claim| (claim, soonest(&claim))));
        judged.sort_by_key(|&(_, ticks)| ticks);
        telling.extend(judged.iter().filter(|it| it.1.is_none()).take(RULES));
        telling.extend(judged.iter().rev().filter(|it| it.1.is_some()).take(RULES));
    }
    telling
}

/// A few of the trees are too large for a quick test, most of them without the reductions.
fn quick(model: Model) -> Model {
    model.within(Limits::default().bytes(1 << 18))
}

fn counterexample(verdict: &Verdict) -> Option<&Trace> {
    if let Verdict::Broken { trace, .. } = verdict { Some(trace) } else { None }
}

fn allows_each_run(subject: &Subject, model: &Model) -> Result<usize, String> {
    let mut allowed = 0;
    for trace in runs(subject).iter().take(RUNS / 3).map(|run| run.trace(subject)) {
        match model.first_impossible_tick(&trace) {
            Ok(None) => allowed += 1,
            Ok(Some(tick)) => {
                return Err(format!("the model has no tick {tick}:\n{}", trace.timeline()));
            }
            Err(_) => break,
        }
    }
    Ok(allowed)
}

#[test]
fn every_run_of_the_tree_is_a_run_of_the_model() {
    for_all(120, |subject| allows_each_run(subject, &quick((subject.model)())));
}

#[test]
fn a_recording_replays_on_the_model_of_its_tree() {
    for_all(120, |subject| {
        let model = (subject.model)();
        for trace in runs(subject).iter().take(RUNS / 3).map(|run| run.trace(subject)) {
            let mut end = trace.clone();
            end.retain(trace.ticks().len() as u64 / 2..);
            for (part, is_whole) in [(&trace, true), (&end, false)] {
                let run = model.replay(part);
                // It may take too long to find where the end begins.
                let fault = match run.doubt() {
                    Some(doubt) => is_whole.then(|| doubt.to_owned()),
                    None => run.divergence().map(ToString::to_string),
                };
                if let Some(fault) = fault {
                    let first = part.ticks()[0].number();
                    return Err(format!("from tick {first}, {fault}\n{}", trace.timeline()));
                }
            }
        }
        Ok(RUNS / 3)
    });
}

#[test]
fn a_rule_that_a_run_breaks_is_found_broken_at_least_as_soon() {
    for_all(170, |subject| {
        let (model, mut checked) = (quick((subject.model)()), 0);
        for (claim, ticks) in telling_claims(subject) {
            let Some(ticks) = ticks else { continue };
            match model.check(claim.rule()) {
                Verdict::Unknown { .. } => {}
                Verdict::Broken { trace, .. } if trace.ticks().len() <= ticks => checked += 1,
                verdict => {
                    return Err(format!("{ticks} ticks break \"{}\": {verdict}", claim.rule()));
                }
            }
        }
        Ok(checked)
    });
}

/// The runs that break a rule within their own ticks are the last test's.
#[test]
fn no_run_belies_a_rule_that_holds_or_is_vacuous() {
    for_all(100, |subject| {
        let (model, runs, mut checked) = (quick((subject.model)()), runs(subject), 0);
        let mut rng = Rng::with_seed(subject.seed);
        let goes_round =
            |claim: Claim| runs.iter().flat_map(Run::of_root).any(|it| claim.goes_round(it));
        let circling = Claim::some_of_each_kind(subject).into_iter().flatten();
        let circling = circling.filter(|&claim| goes_round(claim)).take(RULES);
        let unbroken = telling_claims(subject).into_iter().filter(|it| it.1.is_none());
        for claim in circling.chain(unbroken.map(|it| it.0)) {
            let enters = |node: Watched| {
                let mut rounds = runs.iter().flat_map(|run| &run.rounds);
                rounds.any(|round| round.log.iter().any(|&it| node.starts(it)))
            };
            let is_stuck = |run: &Run| {
                let b = claim.nodes()[1];
                run.of_root().next_back().is_some_and(|it| claim.is_owed(it))
                    && !run.comes_to(&mut rng, |round| round.log.iter().any(|&it| b.starts(it)))
            };
            let verdict = model.check(claim.rule());
            let is_belied = match verdict {
                Verdict::Holds { .. } => {
                    goes_round(claim) || !subject.has_unknowns && runs.iter().any(is_stuck)
                }
                Verdict::Vacuous { .. } => claim.nodes().into_iter().all(enters),
                _ => false,
            };
            if is_belied {
                return Err(format!("a run denies that \"{}\" {verdict}", claim.rule()));
            }
            checked += 1;
        }
        Ok(checked)
    });
}

fn replays_each_counterexample(subject: &Subject, actions: Actions) -> Result<usize, String> {
    let (model, mut replayed) = (quick((subject.model)()), 0);
    for (claim, _) in telling_claims(subject) {
        let verdict = model.check(claim.rule());
        let Some(trace) = counterexample(&verdict) else { continue };
        let breaks = |run: &Run| {
            let is_left_owing =
                run.is_running() && run.of_root().next_back().is_some_and(|it| claim.is_owed(it));
            is_left_owing || claim.broken_in(run) == Some(trace.ticks().len())
        };
        if !replays(subject, trace, actions, &breaks) {
            return Err(format!("no real run shows that \"{}\" is {verdict}", claim.rule()));
        }
        replayed += 1;
    }
    Ok(replayed)
}

#[test]
fn each_counterexample_replays_on_a_tree_without_unknowns() {
    for_all(140, |subject| match subject.has_unknowns {
        true => Ok(0),
        false => replays_each_counterexample(subject, Actions::Any),
    });
}

#[test]
fn a_node_is_reachable_if_a_run_enters_it() {
    for_all(110, |subject| {
        let (model, runs, mut checked) = (quick((subject.model)()), runs(subject), 0);
        for watched in Watched::all(subject).into_iter().step_by(3) {
            // Its first entry breaks this, which so gives the run that `reachable` has found.
            let (node, entry) = (watched.node, Claim::AtMost(0, watched));
            let is_entered = runs.iter().any(|run| entry.broken_in(run).is_some()) || {
                let verdict = model.check(entry.rule());
                counterexample(&verdict).is_some_and(|trace| {
                    subject.has_unknowns || replays(subject, trace, Actions::Any, &|_| true)
                })
            };
            match model.check(Rule::reachable(node.label())) {
                Verdict::Unknown { .. } => {}
                verdict if verdict.holds() == is_entered => checked += 1,
                verdict => return Err(format!("`{}` is reachable: {verdict}", node.label())),
            }
        }
        Ok(checked)
    });
}

#[test]
fn a_tree_without_unknowns_finishes_by_chance_if_and_only_if_it_can() {
    for_all(12, |subject| {
        let verdict = quick((subject.model)()).check(Rule::can_finish());
        let mut rng = Rng::with_seed(subject.seed);
        let agrees = match &verdict {
            _ if subject.has_unknowns => return Ok(0),
            Verdict::Holds { .. } => {
                let is_judged = |run: &Run| run.latest().all(|round| round.step == Step::Tick);
                runs(subject).into_iter().filter(is_judged).all(|run| run.finishes(&mut rng))
            }
            Verdict::Broken { trace, .. } => {
                let is_stuck = |run: &Run| !run.finishes(&mut rng.clone());
                replays(subject, trace, Actions::Any, &is_stuck)
            }
            _ => return Ok(0),
        };
        if agrees { Ok(1) } else { Err(format!("the runs deny that \"can finish\" {verdict}")) }
    });
}

#[test]
fn the_reductions_change_no_verdict_and_no_length() {
    for_all(160, |subject| {
        let (model, mut checked) = (quick((subject.model)()), 0);
        let rules = telling_claims(subject).into_iter().step_by(2).map(|(claim, _)| claim.rule());
        for rule in [Rule::can_finish()].into_iter().chain(rules) {
            let verdicts = [&model, &model.clone().unreduced()].map(|it| it.check(rule.clone()));
            if verdicts.iter().any(|verdict| matches!(verdict, Verdict::Unknown { .. })) {
                break;
            }
            let [reduced, plain] = &verdicts;
            // A run that repeats for ever need not be the shortest.
            let length = |verdict: &Verdict| match verdict {
                Verdict::Broken { sentence, .. } if sentence.contains("for ever") => None,
                verdict => counterexample(verdict).map(|trace| trace.ticks().len()),
            };
            if (discriminant(reduced), length(reduced)) != (discriminant(plain), length(plain)) {
                return Err(format!("\"{rule}\" {reduced}\nbut unreduced, it {plain}"));
            }
            checked += 1;
        }
        Ok(checked)
    });
}

#[test]
#[cfg_attr(not(default_trees), ignore = "other seeds need not show it")]
fn a_model_that_allows_too_little_is_caught() {
    assert!(SUBJECTS.iter().any(|subject| {
        let is_leaf = |node: &Node| node.kind() == Kind::Run;
        subject.named_nodes().into_iter().find(is_leaf).is_some_and(|leaf| {
            let narrow = (subject.model)().assume(Assumption::never_holds(leaf.label()));
            allows_each_run(subject, &quick(narrow)).is_err()
        })
    }));
}

#[test]
#[cfg_attr(not(default_trees), ignore = "other seeds need not show it")]
fn a_model_that_allows_too_much_is_caught() {
    let mut exact = SUBJECTS.iter().filter(|subject| !subject.has_unknowns);
    assert!(
        exact.any(|subject| replays_each_counterexample(subject, Actions::NeverHolds).is_err())
    );
}

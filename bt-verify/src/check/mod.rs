//! Deciding a rule.
//!
//! The search runs the model's own code, and takes each answer only when it is asked for. Five
//! things keep it small, and none changes a verdict:
//!
//! - Ways through one tick that have come to the same are followed once (`journal`).
//! - Each part is explored alone, the innermost first. States that its user and the rule cannot
//!   tell apart become one, and the user then steps through a table of those (`bisimulation`).
//! - A move is left out if another looks the same and allows all that it does (`simulation`).
//! - A first search knows the parts that the rule cannot see only by their postures (`coarse`).
//! - What guards have seen is followed only where the verdict hangs on it (`watches`).
//!
//! States are compared whole, and never by a hash alone.

mod answers;
mod bisimulation;
mod budget;
mod coarse;
mod cycles;
mod explorer;
mod follow;
mod inquiry;
mod journal;
mod monitor;
mod search;
mod sentence;
mod setting;
mod simulation;
mod steer;
mod table;
mod tabulate;
mod watches;

use pleach_observe::Trace;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::NodeId;

use self::budget::Budget;
use self::explorer::Explorer;
pub use self::follow::first_impossible_tick;
pub use self::inquiry::Inquiry;
use self::monitor::{A_ENTERED, A_SUCCEEDED, B_ENTERED, Marks, Monitor, mark_within};
use self::search::{Finding, Search};
use self::sentence::{key_provisos, sentence};
use self::setting::Setting;
use self::table::Detail;
use self::tabulate::tabulate;
use self::watches::Firing;
use super::assumption::Freedom;
use super::keys::{Plan, Wanted};
use super::limits::Limit;
use super::names::exists;
use super::rule::{Claim, Rule};
use super::verdict::Verdict;

/// What one search has come to.
#[derive(Default)]
struct Outcome {
    counterexample: Option<(Trace, String)>,
    /// All that was marked on the way.
    marks: Marks,
    /// Whether some state has yet to get to what the rule asks for.
    has_debts: bool,
    /// The counts that go round for ever in the counterexample, and so make it none.
    endless_counts: Vec<NodeId>,
    /// Whether it has found a run in which a guard fires that really would not.
    is_unreal: bool,
}

impl Outcome {
    fn of(search: &Search<'_>) -> Self {
        Self { marks: search.marks, has_debts: search.has_debts(), ..Self::default() }
    }
}

#[track_caller]
pub fn decide(inquiry: Inquiry<'_>, rule: &Rule) -> Verdict {
    let (monitor, budget) = (Monitor::new(inquiry.layout, rule), Budget::new(inquiry.limits));
    let outcome = match rule.claim {
        Claim::KeysAreSet => investigate_each_key(inquiry, rule, &budget),
        Claim::FollowedBy { always: true } => {
            let freedoms = &with_instant_work(inquiry, &monitor.b);
            investigate(Inquiry { freedoms, ..inquiry }, rule, monitor, &budget)
        }
        _ => investigate_each_use(inquiry, rule, monitor, &budget),
    };
    let effort = budget.effort();
    let Outcome { counterexample, marks, .. } = match outcome {
        Ok(outcome) => outcome,
        Err(limit) => return Verdict::Unknown { limit, effort },
    };
    let named = [(A_ENTERED, &rule.a), (B_ENTERED, &rule.b)].into_iter().zip(rule.names());
    let mut absent = named.filter(|((mark, name), _)| name.is_some() && marks & mark == 0);
    let [a, b] = rule.names();
    let absent = match (absent.next(), rule.claim) {
        (Some(((B_ENTERED, _), _)), Claim::FollowedBy { .. }) if marks & A_SUCCEEDED == 0 => {
            Some(format!("no run enters `{b}`, and `{a}` never succeeds"))
        }
        (_, Claim::KeysAreSet) if !inquiry.layout.keys.is_from_xml => {
            Some("the model follows no keys of this tree".to_owned())
        }
        (absent, _) => absent.map(|(_, name)| format!("no run enters `{name}`")),
    };
    let provisos = if rule.claim == Claim::KeysAreSet { key_provisos(inquiry) } else { Vec::new() };
    match (counterexample, absent, rule.claim) {
        (Some((trace, sentence)), ..) => Verdict::Broken { trace, sentence, effort },
        (None, None, _) => Verdict::Holds { provisos, effort },
        // A name that a mission does not know may be misspelt.
        (None, _, Claim::AtMost(0)) if rule.a.iter().all(|a| exists(inquiry.layout, a)) => {
            Verdict::Holds { provisos, effort }
        }
        (None, Some(sentence), Claim::Reachable) => {
            let trace = Trace::new(Some(inquiry.layout.shape), Vec::new());
            Verdict::Broken { trace, sentence, effort }
        }
        (None, Some(sentence), _) => Verdict::Vacuous { sentence, effort },
    }
}

/// Elsewhere a `do` may give any status, since it may be a placeholder for work yet to be written.
fn with_instant_work(inquiry: Inquiry<'_>, within: &[NodeId]) -> Vec<Freedom> {
    let (layout, mut freedoms) = (inquiry.layout, inquiry.freedoms.to_vec());
    let mut is_within = layout.for_each_node(false);
    within.iter().for_each(|&outer| mark_within(layout, outer, &mut is_within));
    for id in layout.ids().filter(|&id| is_within[id.index()] && layout.is_instant(id)) {
        freedoms[id.index()].make_instant();
    }
    freedoms
}

fn investigate_each_use(
    inquiry: Inquiry<'_>,
    rule: &Rule,
    monitor: Monitor,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let mut marks = 0;
    for monitor in monitor.divided(inquiry.layout) {
        let outcome = investigate(inquiry, rule, monitor, budget)?;
        if outcome.counterexample.is_some() {
            return Ok(outcome);
        }
        marks |= outcome.marks;
    }
    Ok(Outcome { marks, ..Outcome::default() })
}

/// One at a time, since the states of all together could be their product.
fn investigate_each_key(
    inquiry: Inquiry<'_>,
    rule: &Rule,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let plan = Plan::new(inquiry.layout, Wanted { given: inquiry.given, ..Wanted::default() });
    for key in (0..plan.keys.len()).filter(|&key| plan.keys[key].may_be_missed) {
        let monitor = Monitor::new(inquiry.layout, rule);
        let outcome =
            investigate(Inquiry { subject: Some(key), ..inquiry }, rule, monitor, budget)?;
        if outcome.counterexample.is_some() {
            return Ok(outcome);
        }
    }
    Ok(Outcome::default())
}

/// The table of a long pipeline can take minutes, where a short run breaks the rule. So that is looked for first.
fn investigate(
    inquiry: Inquiry<'_>,
    rule: &Rule,
    monitor: Monitor,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    const FIRST_STEPS: u64 = 16_384;

    let plan = Plan::new(inquiry.layout, Wanted { given: inquiry.given, ..Wanted::default() });
    let follows_pipelines = plan.touching.values().any(Option::is_some);
    let without_tables = Inquiry { tabulates_pipelines: false, ..inquiry };
    let first = || examine(without_tables, rule, monitor.clone(), budget);
    if follows_pipelines && let Some(outcome) = budget.trying(FIRST_STEPS, first) {
        return Ok(outcome);
    }
    examine(inquiry, rule, monitor, budget)
}

fn examine(
    inquiry: Inquiry<'_>,
    rule: &Rule,
    mut monitor: Monitor,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let has_watches = inquiry.reduces && inquiry.layout.parts[0].uses_watches(inquiry.layout);
    let quick = if has_watches { Firing::Eager } else { Firing::Exact };
    let (mut firing, mut outcome) = (quick, Outcome { has_debts: true, ..Outcome::default() });
    // To watch a count or a guard makes a search larger, so that is done only once one was misled.
    let mut is_misled = rule.claim != Claim::CanFinish;
    while is_misled {
        let setting = Setting::new(inquiry, &monitor, budget, (Detail::Runs, firing));
        outcome = search(&setting, rule)?;
        let entered = outcome.marks & (A_ENTERED | B_ENTERED);
        is_misled = firing == Firing::Eager
            && outcome.counterexample.is_none()
            && (outcome.is_unreal || !surely_enters(&setting, entered)?);
        if is_misled {
            firing = Firing::Exact;
        }
        outcome.endless_counts.iter().for_each(|&count| is_misled |= monitor.watch(count));
    }
    if outcome.counterexample.is_some() || !outcome.has_debts {
        return Ok(outcome);
    }
    let setting = |how| Setting::new(inquiry, &monitor, budget, how);
    if inquiry.reduces && is_never_stuck(&setting((Detail::Bounds, quick)))? {
        return Ok(outcome);
    }
    search(&setting((Detail::States, Firing::Exact)), rule)
}

/// An explorer with the tables of its parts, in place of any earlier one.
fn explorer<'a>(setting: &'a Setting<'a>) -> Result<Explorer<'a>, Limit> {
    setting.budget.give_back_all();
    let explorer = Explorer::new(setting);
    tabulate(&explorer)?;
    Ok(explorer)
}

/// Whether real runs enter the nodes that a search has entered in which guards were `eager`.
fn surely_enters(eager: &Setting<'_>, entered: Marks) -> Result<bool, Limit> {
    let mut parts = eager.layout.parts.iter().zip(&eager.tables);
    if entered == 0 {
        Ok(true)
    } else if parts.any(|(part, table)| table.get().is_some() && part.uses_watches(eager.layout)) {
        let never =
            Setting::new(**eager, eager.monitor, eager.budget, (Detail::Runs, Firing::Never));
        Search::finds_marks(&explorer(&never)?, entered)
    } else {
        // The tables would be the same.
        eager.firing.set(Firing::Never);
        Search::finds_marks(&Explorer::new(eager), entered)
    }
}

/// The quick way to know that each state can get where it must. It cannot show the opposite.
fn is_never_stuck(setting: &Setting<'_>) -> Result<bool, Limit> {
    let explorer = explorer(setting)?;
    Ok(coarse_proof(setting)?.is_some() || Search::new(&explorer).find()?.is_none())
}

/// What a search of the coarse moves comes to, if that finds nothing wrong. It may mark too much.
fn coarse_proof(setting: &Setting<'_>) -> Result<Option<Outcome>, Limit> {
    setting.budget.borrowing(|| {
        let Some(explorer) = Explorer::coarse(setting) else { return Ok(None) };
        let mut search = Search::new(&explorer);
        let is_proved = search.find()?.is_none() || setting.monitor.claim == Claim::Reachable;
        Ok(is_proved.then(|| Outcome::of(&search)))
    })
}

fn search(setting: &Setting<'_>, rule: &Rule) -> Result<Outcome, Limit> {
    let explorer = explorer(setting)?;
    if setting.detail == Detail::Runs
        && let Some(outcome) = coarse_proof(setting)?
        && Search::finds_marks(&explorer, outcome.marks & (A_ENTERED | B_ENTERED | A_SUCCEEDED))?
    {
        return Ok(outcome);
    }
    let mut search = Search::new(&explorer);
    let finding = search.find()?.filter(|_| rule.claim != Claim::Reachable);
    let mut outcome = Outcome::of(&search);
    let Some(finding) = finding else { return Ok(outcome) };

    setting.budget.without_limits(|| {
        let path = search.path(&finding)?;
        let Some(trace) = explorer.film(&path.steps) else {
            return Ok(Outcome { is_unreal: true, ..outcome });
        };
        if let Finding::Cycle(cycle) = &finding {
            outcome.endless_counts = endless_counts(setting, &trace, cycle.len());
        }
        let sentence = sentence(setting, rule, (&finding, &path), &trace);
        outcome.counterexample = Some((trace, sentence));
        Ok(outcome)
    })
}

/// Those that go round in the last `ticks` of a trace, and do not begin there.
fn endless_counts(setting: &Setting<'_>, trace: &Trace, ticks: usize) -> Vec<NodeId> {
    let mut is_entered = setting.layout.for_each_node(false);
    for &(node, event) in trace.ticks().iter().rev().take(ticks).flat_map(|tick| tick.events()) {
        is_entered[node.index()] |= event == Event::Entered;
    }
    let counts = setting.layout.parts.iter().flat_map(|part| part.counts());
    let counts = counts.chain(setting.retriers.borrow().clone());
    counts.filter(|count| is_entered[count.index() + 1] && !is_entered[count.index()]).collect()
}

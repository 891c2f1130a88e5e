//! Deciding a rule.
//!
//! The search runs the model's own code, and takes each answer only when it is asked for. Three
//! things keep it small, and none changes a verdict:
//!
//! - Ways through one tick that have come to the same are followed once (`journal`).
//! - Each part is explored alone, the innermost first. States that its user and the rule cannot
//!   tell apart become one, and the user then steps through a table of those (`bisimulation`).
//! - A move is left out if another looks the same and allows all that it does (`simulation`).
//!
//! States are compared whole, and never by a hash alone.

mod answers;
mod bisimulation;
mod budget;
mod choices;
mod explorer;
mod follow;
mod inquiry;
mod journal;
mod monitor;
mod search;
mod setting;
mod simulation;
mod steer;
mod table;
mod tabulate;

use pleach_observe::Trace;
use pleach_runtime::observe::Step;

use self::budget::Budget;
use self::explorer::Explorer;
pub use self::follow::first_impossible_tick;
pub use self::inquiry::Inquiry;
use self::monitor::Monitor;
use self::search::{Path, Search};
use self::setting::Setting;
use self::table::Detail;
use super::limits::Limit;
use super::rule::{Claim, Rule};
use super::verdict::Verdict;

#[track_caller]
pub fn decide(inquiry: Inquiry<'_>, rule: &Rule) -> Verdict {
    let (monitor, budget) = (Monitor::new(inquiry.layout, rule), Budget::new(inquiry.limits));
    let setting = |detail| Setting::new(inquiry, &monitor, &budget, detail);
    let found = if rule.claim != Claim::CanFinish {
        counterexample(&setting(Detail::Runs), rule)
    } else {
        surely_finishes(&setting(Detail::Bounds)).and_then(|is_sure| {
            budget.give_back_all();
            if is_sure { Ok(None) } else { counterexample(&setting(Detail::States), rule) }
        })
    };
    let effort = budget.effort();
    match found {
        Ok(None) => Verdict::Holds { effort },
        Ok(Some((trace, sentence))) => Verdict::Broken { trace, sentence, effort },
        Err(limit) => Verdict::Unknown { limit, effort },
    }
}

/// The quick way to know that a tree can finish. It cannot show the opposite.
fn surely_finishes(setting: &Setting<'_>) -> Result<bool, Limit> {
    if !setting.reduces {
        return Ok(false);
    }
    let explorer = Explorer::new(setting);
    tabulate::tabulate(&explorer)?;
    Ok(Search::new(&explorer).find()?.is_none())
}

fn counterexample(setting: &Setting<'_>, rule: &Rule) -> Result<Option<(Trace, String)>, Limit> {
    let explorer = Explorer::new(setting);
    tabulate::tabulate(&explorer)?;
    let mut search = Search::new(&explorer);
    let found = search.find()?;
    setting.budget.lift();
    let path = match (found, rule.claim) {
        (None, Claim::Reachable) => Path::default(),
        (None, _) | (Some(_), Claim::Reachable) => return Ok(None),
        (Some(last), _) => search.path(last)?,
    };
    let trace = explorer.film(&path.steps);
    let sentence = sentence(rule, &path, &trace);
    Ok(Some((trace, sentence)))
}

fn sentence(rule: &Rule, path: &Path, trace: &Trace) -> String {
    let [a, b] = rule.names();
    let tick = trace.ticks().len();
    let when = match path.steps.last() {
        Some((Step::Halt, _)) => format!("the halt after tick {tick}"),
        _ => format!("tick {tick}"),
    };
    let what = match rule.claim {
        Claim::Reachable => return format!("no run enters `{a}`"),
        Claim::OnlyAfter if path.has_earlier_runs => {
            format!("`{a}` was entered, and `{b}` has not succeeded in this run")
        }
        Claim::OnlyAfter => format!("`{a}` was entered, and `{b}` has never succeeded"),
        Claim::OnlyWhile => format!("`{a}` was ticked, and `{b}` had not been true in this tick"),
        Claim::NeverTogether => format!("`{a}` and `{b}` are both running"),
        Claim::FollowedBy => {
            format!("the root finished, and `{b}` has not been entered since `{a}` succeeded")
        }
        Claim::CanFinish => "from here on, no series of ticks gives the root a result".into(),
    };
    format!("{when}: {what}")
}

//! Whether a recorded run is one of the model's.

use std::ops::ControlFlow;

use pleach_observe::Trace;
use pleach_runtime::observe::Step;
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::explorer::{Explorer, Purpose};
use super::inquiry::Inquiry;
use super::monitor::Monitor;
use super::setting::Setting;
use super::table::Detail;
use super::tabulate::tabulate;
use super::watches::Firing;
use crate::limits::Limit;
use crate::rule::Rule;
use crate::stage::Position;

/// Keeps the set of states that the model can be in after the same events.
pub fn first_impossible_tick(inquiry: Inquiry<'_>, trace: &Trace) -> Result<Option<u64>, Limit> {
    let monitor = Monitor::new(inquiry.layout, &Rule::can_finish());
    let budget = Budget::new(inquiry.limits);
    let setting = Setting::new(
        Inquiry { reduces: false, ..inquiry },
        &monitor,
        &budget,
        (Detail::States, Firing::Exact),
    );
    let mut explorer = Explorer::new(&setting);
    tabulate(&explorer)?;

    let mut states = FxHashSet::from_iter([Position::default()]);
    for tick in trace.ticks() {
        let expected =
            Vec::from_iter(tick.events().iter().copied().filter(|it| Purpose::is_compared(it.1)));
        let count = expected.len();
        explorer.purpose = Purpose::Follow(expected);
        let mut next = FxHashSet::default();
        for from in states {
            // A trace does not say whether a halt followed the tick.
            for halts in [false, true] {
                let take_step = || {
                    let mut state = from;
                    explorer.step(&mut state, tick.step());
                    if halts {
                        explorer.step(&mut state, Step::Halt);
                    }
                    (state, explorer.way.borrow().matched)
                };
                explorer.each_way(take_step, |(state, matched), _| {
                    if matched == count {
                        next.insert(state);
                    }
                    ControlFlow::<()>::Continue(())
                })?;
            }
        }
        if next.is_empty() {
            return Ok(Some(tick.number()));
        }
        states = next;
    }
    Ok(None)
}

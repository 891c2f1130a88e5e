//! Who interrupts a holder.
//!
//! In a flat machine the holder's mark names any node above it. In a save it names only one of its own tree.
//! Otherwise it says "the owner", and the `SubTree` has the next mark.

use std::iter;

use pleach_interpreter::State;
use pleach_machine::machine::{Content, LaneId};
use pleach_machine::tree::{Op, Row};
use pleach_runtime::private::Mark;

use crate::Borrows;
use crate::mission::Plan;

/// The mark in a lane whose interrupter lies furthest out.
pub fn outermost(state: State<'_, &[u32]>, lane: LaneId) -> Mark {
    let Content::Lanes(lanes) = &state.of(lane).content else { return Mark(state.slot(lane).mark) };
    lanes
        .iter()
        .map(|&lane| Some(outermost(state, lane)))
        .fold(None, Mark::outer)
        .unwrap_or(Mark::NONE)
}

/// What a save has at `row`, for a `mark` at or below it.
pub fn nested<F: Borrows>(plan: &Plan<F>, row: Row, mark: Mark) -> Mark {
    match mark.row() {
        None => mark,
        Some(by) if by > row => Mark::NONE,
        Some(by) if plan.user(by) == plan.user(row) => {
            Mark::by(plan.own_row(by)).with_flags(mark.flags())
        }
        Some(_) => Mark::OWNER.with_flags(mark.flags() & Mark::PENDING),
    }
}

/// The mark of the holder at `row`. `saved` gives those that the save has.
pub fn flat<F: Borrows>(plan: &Plan<F>, row: Row, saved: impl Fn(Row) -> Mark) -> Mark {
    let machine = plan.program.machine();
    let upwards =
        |row| iter::successors(Some(row), |&it| (it > 0).then(|| machine.node(it).parent));
    // A control owns the lanes of its children.
    let users =
        upwards(row).skip(1).take_while(|&it| !matches!(plan.tree.op(it), Op::Custom { .. }));
    let users = users.filter(|&it| matches!(plan.tree.op(it), Op::InlinedUse { .. }));
    let own = saved(row);
    let named = iter::once(row).chain(users).filter(|_| own.is_set()).find_map(|at| {
        let by = saved(at).row()?;
        let by =
            upwards(at).find(|&it| plan.user(it) == plan.user(at) && plan.own_row(it) == by)?;
        Some(Mark::by(by).with_flags(saved(at).flags() & Mark::SUCCEEDED | own.flags()))
    });
    named.unwrap_or(if own.row().is_some() { Mark::OWNER } else { own })
}

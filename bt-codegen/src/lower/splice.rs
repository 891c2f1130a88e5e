//! Putting a place's code where the jump to it was, if that is its only use or the code is tiny.
//!
//! Nodes can then declare places freely, and the expansion has only those that a person would write.

use std::mem;

use super::uses::{callees, callees_first};
use crate::plan::{Block, Exit, FunctionId, Inlining, Part, PartMut, Plan, Step, Value};

/// In blocks and values. It keeps functions short, and their nesting shallow.
const LARGEST_SPLICED: usize = 120;
const LARGEST_COPIED: usize = 10;

pub fn splice(plan: &mut Plan<'_>) {
    let order = callees_first(plan);
    let mut calls = plan.functions.map(|_| 0_usize);
    for &function in &order {
        callees(&plan.functions[function].body).into_iter().for_each(|callee| calls[callee] += 1);
    }

    // Known only once a function is in its final form, which rules out circles.
    let mut fits = plan.functions.map(|_| false);
    for function in order {
        let mut body = mem::take(&mut plan.functions[function].body);
        body.walk_mut(&mut |part| {
            let PartMut::Block(block) = part else { return };
            if let Some(place) = jump(&block.exit).filter(|&place| fits[place]) {
                let Block { steps, exit } = plan.functions[place].body.clone();
                block.steps.extend(steps);
                block.exit = exit;
            }
            block.steps.dedup_by(merge_entries);
        });
        let is_straight = matches!(body.exit, Exit::Return(_));
        let size = size(&body);
        fits[function] = plan.functions[function].inlining == Inlining::Splice
            && ((calls[function] == 1 && size <= LARGEST_SPLICED)
                || (is_straight && size <= LARGEST_COPIED));
        plan.functions[function].body = body;
    }
}

fn jump(exit: &Exit) -> Option<FunctionId> {
    let Exit::Return(Value::Call(call)) = exit else { return None };
    (call.state == Value::State && call.probe == Value::Probe).then_some(call.function)
}

fn merge_entries(later: &mut Step, earlier: &mut Step) -> bool {
    match (earlier, later) {
        (Step::Enter(_, parent), Step::Enter(child, last)) if *child == *parent + 1 => {
            *parent = *last;
            true
        }
        _ => false,
    }
}

fn size(block: &Block) -> usize {
    let mut size = 0;
    block.walk(&mut |part| {
        size += if let Part::Block(block) = part { 1 + block.steps.len() } else { 1 }
    });
    size
}

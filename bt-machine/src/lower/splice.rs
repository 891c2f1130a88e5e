//! Putting a function's body where the jump to it was, if that is its only use or the body is tiny.
//!
//! The machine is then left with the functions that a person would write.

use std::mem;

use crate::machine::{Block, Exit, FunctionId, Inlining, Machine, Step};

/// In blocks and steps. It keeps functions short, and their nesting shallow.
const LARGEST_SPLICED: usize = 48;
const LARGEST_COPIED: usize = 3;

pub fn splice(machine: &mut Machine) {
    let order = machine.callees_first();
    let mut calls = machine.functions.map(|_| 0_usize);
    for &function in &order {
        machine.functions[function]
            .body
            .callees()
            .into_iter()
            .for_each(|callee| calls[callee] += 1);
    }
    // Known only once a function is in its final form, which rules out circles.
    let mut fits = machine.functions.map(|_| false);
    for function in order {
        let mut body = mem::take(&mut machine.functions[function].body);
        body.visit_mut(&mut |block| {
            if let Some(callee) = jump(block).filter(|&callee| fits[callee]) {
                let Block { steps, exit } = machine.functions[callee].body.clone();
                block.steps.extend(steps);
                block.exit = exit;
            }
        });
        let size = size(&body);
        let is_straight = matches!(body.exit, Exit::Return(_) | Exit::Jump(_) | Exit::JumpWith(..));
        let is_tiny = is_straight
            && size <= LARGEST_COPIED
            && !body.steps.iter().any(|it| matches!(it, Step::Start(..)));
        fits[function] = machine.functions[function].inlining == Inlining::Splice
            && ((calls[function] == 1 && size <= LARGEST_SPLICED) || is_tiny);
        machine.functions[function].body = body;
    }
}

fn jump(block: &Block) -> Option<FunctionId> {
    if let Exit::Jump(function) = block.exit { Some(function) } else { None }
}

fn size(block: &Block) -> usize {
    let mut size = 0;
    block.visit(&mut |block| size += 1 + block.steps.len());
    size
}

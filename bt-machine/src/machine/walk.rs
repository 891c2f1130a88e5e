//! Going through the blocks of a function, and the functions of a machine.

use std::{mem, ptr};

use super::{Block, Choice, Content, Exit, FunctionId, LaneId, Machine, Poll, Sight, Step, Test};

/// Gives the blocks directly within `$block` to `$visit`, by either kind of reference.
macro_rules! for_inner_blocks {
    ($block:expr, $visit:expr $(, $mut:tt)?) => {{
        for step in &$($mut)? $block.steps {
            if let Step::Nested(block) = step {
                $visit(block);
            }
        }
        match &$($mut)? $block.exit {
            Exit::If(_, blocks) | Exit::Find(_, blocks) | Exit::Rule(_, blocks) | Exit::Quorum(_, _, blocks) => {
                (&$($mut)? **blocks).into_iter().for_each($visit);
            }
            Exit::Poll(_, _, blocks) => (&$($mut)? **blocks).into_iter().for_each($visit),
            Exit::Select(_, blocks) | Exit::Arms(_, _, blocks) => blocks.into_iter().for_each($visit),
            Exit::Resume(cases) => cases.into_iter().map(|case| &$($mut)? case.resume).for_each($visit),
            Exit::Restore(restore) => (&$($mut)? restore.states).into_iter().map(|it| &$($mut)? it.1).for_each($visit),
            Exit::Next | Exit::Return(_) | Exit::Jump(_) | Exit::JumpWith(..) | Exit::Act { .. } => {}
        }
    }};
}

impl Block {
    /// Visits this block and all within it, inner ones first. Statuses that go on alike count once.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        let repeats = |block: &Self| match &self.exit {
            Exit::Poll(_, _, blocks) => {
                let position = blocks.iter().position(|it| ptr::eq(it, block));
                blocks[..position.unwrap_or(0)].contains(block)
            }
            _ => false,
        };
        for_inner_blocks!(self, |block: &Self| if !repeats(block) {
            block.visit(visit);
        });
        visit(self);
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        for_inner_blocks!(self, |block: &mut Self| block.visit_mut(visit), mut);
        visit(self);
    }

    /// The functions that it names, once for each time.
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        self.visit(&mut |block| {
            for step in &block.steps {
                match step {
                    Step::Call(function) => callees.push(*function),
                    Step::SetFlag(_, test) | Step::See(_, Sight::Admitted(test)) => {
                        test.add_callees(&mut callees)
                    }
                    _ => {}
                }
            }
            match &block.exit {
                Exit::Jump(function) | Exit::JumpWith(function, _) => callees.push(*function),
                Exit::Select(Choice::Call(function), _) => callees.push(*function),
                Exit::Rule(call, _) => callees.push(call.function),
                Exit::If(test, _) => test.add_callees(&mut callees),
                Exit::Poll(poll, ..) => poll.add_callees(&mut callees),
                _ => {}
            }
        });
        callees
    }
}

impl Test {
    fn add_callees(&self, callees: &mut Vec<FunctionId>) {
        match self {
            Self::Call(function) => callees.push(*function),
            Self::Not(test) | Self::Reported(_, test) | Self::Fires(_, test) => {
                test.add_callees(callees)
            }
            Self::All(tests) | Self::Any(tests) => {
                tests.iter().for_each(|test| test.add_callees(callees))
            }
            _ => {}
        }
    }
}

impl Poll {
    fn add_callees(&self, callees: &mut Vec<FunctionId>) {
        match self {
            Self::Call(function) => callees.push(*function),
            Self::Either { resume, enter, .. } => {
                callees.push(*resume);
                enter.add_callees(callees);
            }
            Self::Beside { enter, halt } => callees.extend([*enter, *halt]),
            Self::Rules(call, _) => callees.push(call.function),
            Self::Work(_) | Self::Content(_) | Self::Entry(_) | Self::Suspended(_) => {}
        }
    }
}

impl Machine {
    /// The functions that can be called. Each comes after those that it calls, but for circles.
    pub fn callees_first(&self) -> Vec<FunctionId> {
        let mut pending: Vec<_> = self.entries().into_iter().map(|entry| (entry, false)).collect();
        let (mut seen, mut order) = (self.functions.map(|_| false), Vec::new());
        // A sequence is as long a chain of calls as it has children, so this must not recurse.
        while let Some((function, is_expanded)) = pending.pop() {
            if is_expanded {
                order.push(function);
            } else if !mem::replace(&mut seen[function], true) {
                pending.push((function, true));
                pending.extend(
                    self.functions[function]
                        .body
                        .callees()
                        .into_iter()
                        .map(|callee| (callee, false)),
                );
            }
        }
        order
    }

    /// The functions that are called from outside the machine's own code.
    fn entries(&self) -> Vec<FunctionId> {
        let called = |lane: LaneId| {
            [Some(self.lanes[lane].tick), self.lanes[lane].restore].into_iter().flatten()
        };
        let mut entries = Vec::from_iter(called(LaneId::ROOT));
        for lane in self.lanes.values() {
            lane.listener.iter().for_each(|it| it.has_event.add_callees(&mut entries));
            for state in &lane.states {
                match state.content {
                    Content::Subtree(_) | Content::Control { .. } => {
                        entries.extend(state.content.lanes().iter().copied().flat_map(called));
                    }
                    Content::Holder { stop, .. } => entries.push(stop),
                    Content::Afresh => entries.extend(self.node(state.node).start_held),
                    _ => {}
                }
            }
        }
        entries
    }
}

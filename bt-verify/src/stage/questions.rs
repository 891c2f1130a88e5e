//! What a model asks in place of matching a pattern, reading its keys, or choosing.

use std::time::Duration;

use pleach_machine::tree::{Count, Expr, Hook, Op, Role, Row};

use super::stand_in::StandIn;

impl StandIn<'_> {
    /// Whether the child at `position` is the one to choose. They are looked at in order, so the first
    /// asks for all.
    pub(super) fn is_chosen(&mut self, row: Row, position: u16) -> bool {
        if position == 0 {
            let children = self.part.piece.tree.children(row).count();
            let choices = match self.part.piece.tree.op(row) {
                Op::Priority { otherwise: Some(position), .. } => position + 1,
                Op::Utility(utility) if utility.positives.contains(&true) => children,
                Op::Random { weights } if weights.iter().any(|it| *it != Count::Computed) => {
                    children
                }
                _ => children + 1,
            };
            self.arm = self.world.arm(self.part.node(row), choices);
        }
        self.arm == usize::from(position)
    }

    /// A branch whose score is written as positive is still there if the chosen one is ruled out.
    pub(super) fn score_of(&mut self, row: Row, position: u16) -> f32 {
        match self.part.piece.tree.op(row) {
            _ if self.is_chosen(row, position) => 1.0,
            Op::Utility(utility) if utility.positives.get(usize::from(position)) == Some(&true) => {
                0.5
            }
            _ => 0.0,
        }
    }

    /// `None` is a pattern that does not match, or a fault.
    pub(super) fn found(&self, Expr { node: row, role }: Expr, round: u32) -> Option<i64> {
        let (world, node, op) = (self.world, self.part.node(row), self.part.piece.tree.op(row));
        let children = || self.part.piece.tree.children(row).count();
        let arm = |choices| world.arm(node, choices) as i64;
        let hook = if let Role::Hook(hook) = role { Some(hook as u8) } else { None };
        let evaluate = |is_condition| world.keys().evaluate(world, node, hook, is_condition);
        let unless_faulty = |answer: &dyn Fn() -> i64| evaluate(false).map(|_| answer());
        let is_true = |known: Option<bool>| {
            known.map_or_else(|| world.is_true(node), |truth| world.settled(node, truth))
        };
        match role {
            Role::Pattern => match op {
                Op::Let(pattern) if pattern.is_irrefutable => Some(0),
                Op::For(_) => world.has_item(node, round).then_some(0),
                Op::Match { .. } => Some(arm(children())),
                Op::Guard(it) if it.restarts && it.pattern.is_some_and(|it| it.binds) => {
                    world.is_true(node).then(|| world.value(node).into())
                }
                _ => world.is_true(node).then_some(0),
            },
            // A leaf's faults are failures like any other.
            Role::Script if *op == (Op::Script { is_condition: true }) => {
                Some(is_true(evaluate(true)?.truth()).into())
            }
            Role::Presets => (!world.is_faulty(node)).then_some(1),
            Role::Parameters => {
                world.keys().note_parameters(node);
                (!world.is_faulty(node)).then_some(1)
            }
            // Whether the success was no skip.
            Role::Flag if matches!(op, Op::Custom { .. }) => {
                Some(self.was_skipped.map_or_else(|| world.is_true(node), |it| !it).into())
            }
            Role::Script => unless_faulty(&|| 1),
            Role::Hook(
                Hook::OnStart | Hook::OnHalted | Hook::OnSuccess | Hook::OnFailure | Hook::Post,
            ) => unless_faulty(&|| 1),
            // Their node counts as true while it lets its child run.
            Role::Hook(Hook::FailureIf | Hook::SuccessIf | Hook::SkipIf) => {
                Some((!is_true(evaluate(false)?.truth().map(|truth| !truth))).into())
            }
            Role::Hook(Hook::While | Hook::OnlyIf) | Role::Condition | Role::Flag => {
                Some(is_true(evaluate(false)?.truth()).into())
            }
            Role::Length => {
                let known = evaluate(false)?.number().map(u32::try_from).transpose().ok()?;
                let length = world.length(node, known.map(|it| Duration::from_millis(it.into())));
                Some(length.as_millis().min(u32::MAX.into()) as i64)
            }
            Role::Count => Some(match evaluate(false)?.number() {
                Some(negative @ ..0) => negative,
                known => {
                    i32::try_from(world.count(node, known.map(|it| it as u32))).unwrap_or(-1).into()
                }
            }),
            Role::Item if world.has_item(node, round) => unless_faulty(&|| 1),
            Role::Item => Some(0),
            Role::Case => Some(match evaluate(true)?.number() {
                Some(case) => world.settled_arm(node, case as usize) as i64,
                None => arm(children()),
            }),
            // Any threshold, counted from either end. The first is all.
            Role::Successes => unless_faulty(&|| {
                let range = children() as i64 + 1;
                match arm(2 * range as usize) {
                    back if back < range => -1 - back,
                    count => count - range,
                }
            }),
            // Any threshold. The first is 1.
            Role::Failures => {
                unless_faulty(&|| (arm(children() + 1) + 1) % (children() as i64 + 1))
            }
            Role::Work | Role::Build | Role::With | Role::Wake | Role::Jitter | Role::Margin => {
                unreachable!("a machine does not find a {role:?}")
            }
            Role::When(_) | Role::Score(_) | Role::Weight(_) => {
                unreachable!("a machine does not find a {role:?}")
            }
        }
    }
}

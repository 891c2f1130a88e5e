//! Nodes of the model as the `Op`s that all languages share, for the macro to compile or a program to load.

use std::mem;
use std::time::Duration;

use pleach_machine::tree::{
    self, Length, Op, Outcome, Role, Setting, Skips, Status, Thresholds, Tree,
};

use crate::caption::Caption;
use crate::model::{self, Hook, Kind, Node, Pace, Subtree, Verdict};
use crate::nav2;
use crate::operation::{self, Operation};

/// In this many milliseconds, BehaviorTree.CPP gives the clean-up of a `Finally` that is halted one tick.
const ONE_TICK: u32 = 10;

/// One `BehaviorTree`.
pub struct Ops<'a> {
    pub tree: Tree,
    /// By row.
    pub written: Vec<Written<'a>>,
    can_skip: bool,
}

/// What a row stands for in the file.
pub struct Written<'a> {
    pub node: &'a Node,
    /// That of the node, or of its scripts.
    pub caption: Caption,
    /// What its `Op` asks of the keys. `Presets` runs in the scope of the subtree.
    pub operations: Vec<(Role, &'a Operation)>,
}

/// Each of `trees` comes after all that it uses.
pub fn translate(trees: &[model::Tree]) -> Vec<Ops<'_>> {
    let mut all = Vec::new();
    for model::Tree { root, .. } in trees {
        let (tree, written, operations) = Default::default();
        let mut translator = Translator { earlier: &all, tree, written, operations };
        let can_skip = translator.scripted(root);
        all.push(Ops { tree: translator.tree, written: translator.written, can_skip });
    }
    all
}

struct Translator<'e, 'a> {
    earlier: &'e [Ops<'a>],
    tree: Tree,
    written: Vec<Written<'a>>,
    /// Those of the node whose `Op` is being made.
    operations: Vec<(Role, &'a Operation)>,
}

fn status(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Success => Status::Success,
        Verdict::Failure => Status::Failure,
        Verdict::Skipped => Status::Skipped,
        Verdict::Running => Status::Running,
    }
}

fn pace(pace: Pace) -> tree::Pace {
    match pace {
        Pace::Plain => tree::Pace::Plain,
        Pace::Async => tree::Pace::Async,
        Pace::Memory => tree::Pace::Memory,
        Pace::Reactive => tree::Pace::Interrupting,
    }
}

fn hook(hook: Hook) -> tree::Hook {
    match hook {
        Hook::FailureIf => tree::Hook::FailureIf,
        Hook::SuccessIf => tree::Hook::SuccessIf,
        Hook::SkipIf => tree::Hook::SkipIf,
        Hook::While => tree::Hook::While,
        Hook::OnlyIf => tree::Hook::OnlyIf,
        Hook::OnStart => tree::Hook::OnStart,
        Hook::OnHalted => tree::Hook::OnHalted,
        Hook::OnSuccess => tree::Hook::OnSuccess,
        Hook::OnFailure => tree::Hook::OnFailure,
        Hook::Post => tree::Hook::Post,
    }
}

fn outcome(verdict: Verdict) -> Outcome {
    if verdict == Verdict::Success { Outcome::Success } else { Outcome::Failure }
}

impl<'a> Translator<'_, 'a> {
    /// A node's scripts are a decorator around it. Gives whether the two can be skipped.
    fn scripted(&mut self, node: &'a Node) -> bool {
        let Some(caption) = Caption::of_scripts(node) else { return self.bare(node) };
        let hooks = Vec::from_iter(node.hooks.iter().map(|(name, _)| hook(*name)));
        let scripts = node.hooks.iter().map(|(name, script)| (Role::Hook(hook(*name)), script));
        let row = self.tree.open(Op::Scripted(hooks));
        self.written.push(Written { node, caption, operations: scripts.collect() });
        let skips = self.bare(node)
            || node
                .hooks
                .iter()
                .any(|(it, _)| matches!(it, Hook::SkipIf | Hook::While | Hook::OnlyIf));
        self.tree.close(row);
        self.tree.skips |= skips;
        skips
    }

    fn bare(&mut self, node: &'a Node) -> bool {
        // Its `Op` depends on its children.
        let row = self.tree.open(Op::FAULTY);
        self.written.push(Written { node, caption: Caption::of(node), operations: Vec::new() });
        let skipping = Vec::from_iter(node.children.iter().map(|child| self.scripted(child)));
        self.tree.close(row);
        self.tree.nodes[usize::from(row)].op = self.op(node, &skipping);
        self.written[usize::from(row)].operations = mem::take(&mut self.operations);
        let skips = self.can_skip(node, &skipping);
        self.tree.skips |= skips;
        skips
    }

    /// `children` says which of them can.
    fn can_skip(&self, node: &Node, children: &[bool]) -> bool {
        let (any, all) = (children.contains(&true), !children.contains(&false));
        match &node.kind {
            Kind::Chain { .. } | Kind::Parallel { .. } | Kind::ParallelAll { .. } => all,
            Kind::TryCatch { .. } => !children[..children.len() - 1].contains(&false),
            Kind::Finally { .. } => children.first() == Some(&true),
            Kind::IfThenElse | Kind::WhileDoElse | Kind::Switch(_) => any,
            Kind::Map { .. } | Kind::Counted { .. } | Kind::Timeout(_) | Kind::Delay(_) => any,
            Kind::RunOnce { then_skip } => {
                any || !matches!(then_skip, operation::Setting::Fixed(false))
            }
            Kind::Precondition { otherwise, .. } => any || *otherwise == Verdict::Skipped,
            Kind::Loop { if_empty, .. } => *if_empty == Verdict::Skipped,
            Kind::Subtree(subtree) => self.earlier[subtree.tree].can_skip,
            Kind::Own(_) if nav2::is_shipped(node) => nav2::can_skip(&node.id, children),
            Kind::Own(_) => any,
            Kind::KeepRunningUntilFailure
            | Kind::Always(_)
            | Kind::Test(_)
            | Kind::Sleep(_)
            | Kind::Faulty => false,
        }
    }

    /// Where `tree!` has a node that does the same, it is that.
    fn op(&mut self, node: &'a Node, skipping: &[bool]) -> Op {
        let skips = match self.can_skip(node, skipping) {
            true => Skips::All,
            false if skipping.contains(&true) => Skips::Some,
            false => Skips::None,
        };
        match node.kind {
            Kind::Chain { goes_on, pace: given } => {
                Op::Chain { onward: outcome(goes_on), pace: pace(given), skips }
            }
            Kind::Map { success, failure } => {
                Op::Map { success: outcome(success), failure: outcome(failure) }
            }
            Kind::Always(verdict) => Op::Constant(outcome(verdict)),
            Kind::Subtree(ref subtree) => self.subtree(subtree),
            Kind::Faulty => Op::FAULTY,
            Kind::Finally { halt_timeout: operation::Setting::Fixed(..=ONE_TICK) } => {
                Op::FallibleFinally { halt_timeout: None }
            }
            Kind::Finally { ref halt_timeout } => {
                Op::FallibleFinally { halt_timeout: Some(self.length(halt_timeout)) }
            }
            Kind::Parallel { ref successes, ref failures } => {
                let (successes, failures) = (
                    self.setting(Role::Successes, successes),
                    self.setting(Role::Failures, failures),
                );
                if let Some(thresholds) = thresholds(&successes, &failures, skipping.len())
                    .filter(|_| skips == Skips::None)
                {
                    return Op::Parallel(thresholds);
                }
                self.tree.skips = true;
                Op::Quorum { successes: Some(successes), failures }
            }
            Kind::ParallelAll { ref failures } => {
                self.tree.skips = true;
                Op::Quorum { successes: None, failures: self.setting(Role::Failures, failures) }
            }
            Kind::IfThenElse => Op::IfThenElse,
            Kind::WhileDoElse => Op::WhileDoElse,
            Kind::TryCatch { ref on_halt } => {
                Op::TryCatch { on_halt: self.setting(Role::Flag, on_halt), skips }
            }
            Kind::Switch(ref choice) => {
                self.give(Role::Case, choice);
                Op::Switch
            }
            Kind::Counted { repeats, ref count } => Op::CountedAtOnce {
                repeats: outcome(repeats),
                count: self.setting(Role::Count, count),
            },
            Kind::KeepRunningUntilFailure => Op::Loop(skips),
            Kind::RunOnce { ref then_skip } => {
                Op::Once { then_skip: self.setting(Role::Flag, then_skip) }
            }
            Kind::Timeout(operation::Setting::Fixed(0)) => {
                Op::Timeout { length: Length::Literal(Duration::MAX), is_strict: true }
            }
            Kind::Timeout(ref length) => {
                Op::Timeout { length: self.length(length), is_strict: true }
            }
            Kind::Delay(ref length) => Op::Delay(self.length(length)),
            Kind::Sleep(ref length) => Op::Wait(self.length(length)),
            Kind::Precondition { ref condition, otherwise } => {
                self.give(Role::Condition, condition);
                Op::Precondition { otherwise: status(otherwise) }
            }
            Kind::Loop { ref next, if_empty } => {
                self.give(Role::Item, next);
                Op::Queue { if_empty: status(if_empty) }
            }
            Kind::Test(ref test) => {
                self.give(Role::Script, test);
                Op::Script { is_condition: Caption::of(node).kind == "If" }
            }
            Kind::Own(_) if node.children.is_empty() => {
                Op::Run { pattern: None, has_with: false, has_ports: true }
            }
            Kind::Own(_) => Op::Custom { has_ports: true, can_skip: skips == Skips::All },
        }
    }

    fn subtree(&mut self, subtree: &'a Subtree) -> Op {
        let has_presets = matches!(&subtree.preset, Operation::Preset(ports) if !ports.is_empty());
        if has_presets {
            self.give(Role::Presets, &subtree.preset);
        }
        Op::Use(tree::Use { has_presets, ..tree::Use::default() })
    }

    fn give(&mut self, role: Role, operation: &'a Operation) {
        self.operations.push((role, operation));
    }

    fn setting<T: Copy>(&mut self, role: Role, setting: &'a operation::Setting<T>) -> Setting<T> {
        match setting {
            operation::Setting::Fixed(value) => Setting::Fixed(*value),
            operation::Setting::Key(input) => {
                self.give(role, input);
                Setting::Key
            }
        }
    }

    fn length(&mut self, length: &'a operation::Setting<u32>) -> Length {
        match self.setting(Role::Length, length) {
            Setting::Fixed(millis) => Length::Literal(Duration::from_millis(millis.into())),
            Setting::Key => Length::Key,
        }
    }
}

/// Those of `tree!`'s `Parallel`, if both are fixed and above 0.
fn thresholds(
    successes: &Setting<i32>,
    failures: &Setting<i32>,
    children: usize,
) -> Option<Thresholds> {
    let count = |setting: &Setting<i32>| match *setting {
        Setting::Fixed(count @ ..0) => (children + 1).checked_sub(count.unsigned_abs() as usize),
        Setting::Fixed(count) => Some(count as usize),
        Setting::Key => None,
    };
    let (successes, failures) =
        (count(successes).filter(|&it| it > 0)?, count(failures).filter(|&it| it > 0)?);
    Some(Thresholds {
        successes,
        failures: failures.min(children + 1 - successes),
        background: false,
    })
}

//! Nodes of the model as nodes of the syntax that all languages share.

use std::collections::BTreeMap;
use std::time::Duration;

use pleach_machine::tree::{self, Setting, Skips, Status};
use pleach_xml_reader::caption::Caption;
use pleach_xml_reader::keys;
use pleach_xml_reader::model::{Hook, Kind, Node, Pace, Subtree, Verdict};
use pleach_xml_reader::operation::{self, Operation};
use proc_macro2::TokenStream;

use super::access::{Uses, Writer};
use crate::parse::xml::leaf;
use crate::syntax::{
    self, Body, Code, Length, Op, Origin, Outcome, Role, Row, Text, Thresholds, Wiring,
};

/// Translates one tree, after all that it uses.
pub struct Translator<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub uses: Uses,
    /// What `nodes` maps to leaves of `tree!`.
    pub leaves: &'w BTreeMap<String, TokenStream>,
    /// For each earlier tree, how to use it, and whether it can be skipped.
    pub subtrees: &'w [(TokenStream, bool)],
    pub arguments: &'w [syntax::Expr],
    /// Whether some node of this tree needs the fourth result.
    pub skips: bool,
    pub next_row: Row,
}

/// A method of the tree's keys, by its name.
pub struct Method(pub String);

/// A node of the user's.
pub struct Bound {
    pub node: TokenStream,
    /// The runtime's type that binds it to its attributes.
    pub ty: TokenStream,
    /// Where a leaf is kept in the first use of its tree.
    pub first_slot: usize,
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
        Pace::Reactive => tree::Pace::Reactive,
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
    /// Also gives whether the node can be skipped.
    pub fn node(&mut self, node: &'a Node) -> (syntax::Node, bool) {
        // Its scripts are a decorator, which comes first.
        let row = self.next_row.saturating_add((!node.hooks.is_empty()).into());
        self.next_row = row.saturating_add(1);
        let (children, skipping): (Vec<_>, Vec<_>) =
            node.children.iter().map(|it| self.node(it)).unzip();
        self.uses.row = row;
        let span = self.writer.names.span;
        let mut text = self.text(node, Caption::of(node));
        let mut code = Code::default();
        let op = match self.leaves.get(&node.id).filter(|_| matches!(node.kind, Kind::Own(_))) {
            Some(tokens) => {
                let leaf = leaf(tokens);
                (text.kind, text.label) = (leaf.text.kind, text.label.or(leaf.text.label));
                code = leaf.code;
                leaf.op
            }
            None => self.op(node, &skipping, &mut code),
        };
        let skips = self.can_skip(node, &skipping);
        let bare = syntax::Node { op, code, children, span, text };
        let Some(text) = Caption::of_scripts(node).map(|it| self.text(node, it)) else {
            self.skips |= skips;
            return (bare, skips);
        };
        let skips = skips
            || node
                .hooks
                .iter()
                .any(|(hook, _)| matches!(hook, Hook::SkipIf | Hook::While | Hook::OnlyIf));
        self.skips |= skips;
        let mut code = Code::default();
        let hooks = node.hooks.iter().map(|(name, script)| {
            self.method(Role::Hook(hook(*name)), script, &mut code);
            hook(*name)
        });
        (
            syntax::Node {
                op: Op::Scripted(hooks.collect()),
                code,
                children: vec![bare],
                span,
                text,
            },
            skips,
        )
    }

    fn text(&self, node: &Node, Caption { kind, label, source, arguments }: Caption) -> Text {
        let (line, column) = self.writer.sources.line_and_column(node.place);
        let file = self.writer.sources.0[node.place.file].name.clone();
        let origin = Some(Origin { file, line: line as u32, column: column as u32 });
        Text { kind, label, source, arguments, origin, ..Text::default() }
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
            Kind::Subtree(subtree) => self.subtrees[subtree.tree].1,
            Kind::KeepRunningUntilFailure
            | Kind::Always(_)
            | Kind::Test(_)
            | Kind::Sleep(_)
            | Kind::Own(_)
            | Kind::Faulty => false,
        }
    }

    /// Where `tree!` has a node that does the same, it is that.
    fn op(&mut self, node: &'a Node, skipping: &[bool], code: &mut Code) -> Op {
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
            Kind::Subtree(ref subtree) => self.subtree(node, subtree, code),
            Kind::Faulty | Kind::Finally { .. } => Op::FAULTY,
            Kind::Parallel { ref successes, ref failures } => {
                let (successes, failures) = (
                    self.setting(Role::Successes, successes, code),
                    self.setting(Role::Failures, failures, code),
                );
                if let Some(thresholds) = thresholds(&successes, &failures, skipping.len())
                    .filter(|_| skips == Skips::None)
                {
                    return Op::Parallel(thresholds);
                }
                self.skips = true;
                Op::Quorum { successes: Some(successes), failures }
            }
            Kind::ParallelAll { ref failures } => {
                self.skips = true;
                Op::Quorum {
                    successes: None,
                    failures: self.setting(Role::Failures, failures, code),
                }
            }
            Kind::IfThenElse => Op::IfThenElse,
            Kind::WhileDoElse => Op::WhileDoElse,
            Kind::TryCatch { ref on_halt } => {
                Op::TryCatch { on_halt: self.setting(Role::Flag, on_halt, code), skips }
            }
            Kind::Switch(ref choice) => {
                self.method(Role::Case, choice, code);
                Op::Switch
            }
            Kind::Counted { repeats, ref count } => Op::CountedAtOnce {
                repeats: outcome(repeats),
                count: self.setting(Role::Count, count, code),
            },
            Kind::KeepRunningUntilFailure => Op::Loop(skips),
            Kind::RunOnce { ref then_skip } => {
                Op::Once { then_skip: self.setting(Role::Flag, then_skip, code) }
            }
            Kind::Timeout(operation::Setting::Fixed(0)) => {
                Op::Timeout { length: Length::Literal(Duration::MAX), is_strict: true }
            }
            Kind::Timeout(ref length) => {
                Op::Timeout { length: self.length(length, code), is_strict: true }
            }
            Kind::Delay(ref length) => Op::Delay(self.length(length, code)),
            Kind::Sleep(ref length) => Op::Wait(self.length(length, code)),
            Kind::Precondition { ref condition, otherwise } => {
                self.method(Role::Condition, condition, code);
                Op::Precondition { otherwise: status(otherwise) }
            }
            Kind::Loop { ref next, if_empty } => {
                self.method(Role::Item, next, code);
                Op::Queue { if_empty: status(if_empty) }
            }
            Kind::Test(ref test) => {
                self.method(Role::Script, test, code);
                Op::Script { is_condition: Caption::of(node).kind == "If" }
            }
            Kind::Own(ref ports) => {
                let Bound { node: own, ty, first_slot } = self.writer.bind(&self.uses, node, ports);
                (code.stored, code.wiring) =
                    (Some(ty), Some(Wiring { node: own, offset: first_slot }));
                if node.children.is_empty() {
                    Op::Run { pattern: None, has_with: false, has_ports: true }
                } else {
                    Op::Custom { has_ports: true }
                }
            }
        }
    }

    fn subtree(&mut self, node: &Node, subtree: &'a Subtree, code: &mut Code) -> Op {
        let first_use = self.writer.keys.scopes.first_instance(node.place);
        let inner = Uses::new(subtree.tree, first_use..first_use + self.uses.len());
        let has_presets = matches!(&subtree.preset, Operation::Preset(ports) if !ports.is_empty());
        if has_presets {
            code.read(Role::Presets, Body::Keys(self.writer.operation(&inner, &subtree.preset).0));
        }
        for (user, instance) in self.uses.scopes().zip(first_use..) {
            let scope = keys::Scope { tree: subtree.tree, instance };
            self.writer.store.users.insert(scope, (user, self.uses.row));
        }
        code.read(Role::Build, Body::New(self.arguments.to_vec()));
        (code.stored, code.wiring) = (
            Some(self.subtrees[subtree.tree].0.clone()),
            Some(Wiring { offset: first_use, ..Wiring::default() }),
        );
        Op::Use(tree::Use { has_presets, ..tree::Use::default() })
    }

    fn method(&mut self, role: Role, operation: &'a Operation, code: &mut Code) {
        code.read(role, Body::Keys(self.writer.operation(&self.uses, operation).0));
    }

    fn setting<T: Copy>(
        &mut self,
        role: Role,
        setting: &'a operation::Setting<T>,
        code: &mut Code,
    ) -> Setting<T> {
        match setting {
            operation::Setting::Fixed(value) => Setting::Fixed(*value),
            operation::Setting::Key(input) => {
                self.method(role, input, code);
                Setting::Key
            }
        }
    }

    fn length(&mut self, length: &'a operation::Setting<u32>, code: &mut Code) -> Length {
        match self.setting(Role::Length, length, code) {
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

//! Nodes of the model as nodes of the syntax that all languages share.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};

use super::access::{Uses, Writer};
use crate::parse::xml::leaf;
use crate::plan::Row;
use crate::syntax::xml::{Bound, Method, Op as Xml, Pace, Scope, Scripts, Setting, Verdict};
use crate::syntax::{self, Op, Outcome, Stored, Thresholds};
use crate::xml::keys;
use crate::xml::literal::{Literal, Plain};
use crate::xml::model::{Argument, Given, Hook, Kind, Node, Subtree};
use crate::xml::text::{self, described};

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

fn method(name: Ident) -> Method {
    Method(name.to_string())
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
        let (span, sources) = (self.writer.names.span, self.writer.sources);
        let mut text = described(node, sources);
        let op = match self.leaves.get(&node.id).filter(|_| matches!(node.kind, Kind::Own(_))) {
            Some(tokens) => {
                let leaf = leaf(tokens);
                (text.kind, text.label) = (leaf.text.kind, text.label.or(leaf.text.label));
                leaf.op
            }
            None => self.op(node, &skipping),
        };
        let skips = self.can_skip(node, &skipping);
        let bare = syntax::Node { op, children, span, text };
        let Some(text) = text::of_scripts(node, sources) else {
            self.skips |= skips;
            return (bare, skips);
        };
        let skips =
            skips || node.hooks.iter().any(|(hook, _)| matches!(hook, Hook::SkipIf | Hook::While));
        self.skips |= skips;
        (
            syntax::Node {
                op: Op::Xml(Xml::Scripted(self.scripts(node))),
                children: vec![bare],
                span,
                text,
            },
            skips,
        )
    }

    /// `children` says which of them can.
    fn can_skip(&self, node: &Node, children: &[bool]) -> bool {
        let (any, all) = (children.contains(&true), !children.contains(&false));
        match &node.kind {
            Kind::Chain { .. } | Kind::Parallel { .. } | Kind::ParallelAll { .. } => all,
            Kind::TryCatch { .. } => !children[..children.len() - 1].contains(&false),
            Kind::IfThenElse | Kind::WhileDoElse | Kind::Switch { .. } => any,
            Kind::Map { .. } | Kind::Counted { .. } | Kind::Timeout(_) | Kind::Delay(_) => any,
            Kind::RunOnce { then_skip } => any || then_skip.literal().is_none_or(is_true),
            Kind::Precondition { otherwise, .. } | Kind::UnlessUpdated { otherwise, .. } => {
                any || *otherwise == Verdict::Skipped
            }
            Kind::Loop { if_empty, .. } => *if_empty == Verdict::Skipped,
            Kind::Subtree(subtree) => self.subtrees[subtree.tree].1,
            Kind::KeepRunningUntilFailure
            | Kind::Always(_)
            | Kind::Script(_)
            | Kind::ScriptCondition(_)
            | Kind::Set { .. }
            | Kind::Unset(_)
            | Kind::Sleep(_)
            | Kind::WasUpdated(_)
            | Kind::Own(_)
            | Kind::Faulty => false,
        }
    }

    /// Where `tree!` has a node that does the same, it is that.
    fn op(&mut self, node: &'a Node, skipping: &[bool]) -> Op {
        let (is_plain, skips) = (!skipping.contains(&true), self.can_skip(node, skipping));
        let (writer, uses) = (&mut *self.writer, &self.uses);
        Op::Xml(match &node.kind {
            &Kind::Chain { goes_on, pace: Pace::Plain } if is_plain => {
                return Op::Chain(outcome(goes_on));
            }
            &Kind::Chain { goes_on, pace: Pace::Reactive } if is_plain => {
                return Op::Reactive(outcome(goes_on));
            }
            &Kind::Map { success, failure } => {
                return Op::Map { success: outcome(success), failure: outcome(failure) };
            }
            &Kind::Always(verdict) => return Op::Constant(outcome(verdict)),
            Kind::Subtree(subtree) => return self.subtree(node, subtree),
            Kind::Faulty => return Op::FAULTY,

            &Kind::Chain { goes_on, pace } => Xml::Chain { onward: goes_on, pace, skips },
            Kind::Parallel { successes, failures } => {
                let (successes, failures) =
                    (self.whole(successes, Plain::I32), self.whole(failures, Plain::I32));
                if let Some(thresholds) =
                    thresholds(&successes, &failures, skipping.len()).filter(|_| is_plain)
                {
                    return Op::Parallel(thresholds);
                }
                self.skips = true;
                Xml::Parallel { successes: Some(successes), failures }
            }
            Kind::ParallelAll { failures } => {
                self.skips = true;
                Xml::Parallel { successes: None, failures: self.whole(failures, Plain::I32) }
            }
            Kind::IfThenElse => Xml::IfThenElse,
            Kind::WhileDoElse => Xml::WhileDoElse,
            Kind::TryCatch { on_halt } => {
                Xml::TryCatch { on_halt: self.setting(on_halt, Plain::Bool, is_true), skips }
            }
            Kind::Switch { variable, cases } => {
                Xml::Switch(method(writer.switch(uses, variable, cases)))
            }

            Kind::Counted { repeats, count } => {
                Xml::Counted { repeats: *repeats, count: self.whole(count, Plain::I32) }
            }
            Kind::KeepRunningUntilFailure => Xml::KeepRunningUntilFailure,
            Kind::RunOnce { then_skip } => {
                Xml::RunOnce { then_skip: self.setting(then_skip, Plain::Bool, is_true) }
            }
            Kind::Timeout(length) => Xml::Timeout(self.whole(length, Plain::U32)),
            Kind::Delay(length) => Xml::Delay(self.whole(length, Plain::U32)),
            Kind::Sleep(length) => Xml::Sleep(self.whole(length, Plain::U32)),
            Kind::Precondition { condition, otherwise } => Xml::Precondition {
                condition: method(writer.script(uses, condition, true)),
                otherwise: *otherwise,
            },
            Kind::UnlessUpdated { entry, otherwise } => Xml::Precondition {
                condition: method(writer.is_updated(uses, entry)),
                otherwise: *otherwise,
            },
            Kind::Loop { item, queue, value, if_empty } => Xml::Loop {
                next: method(writer.next_item(uses, *item, queue, value.as_ref())),
                if_empty: *if_empty,
            },

            Kind::Script(script) => Xml::Test(method(writer.script(uses, script, false))),
            Kind::ScriptCondition(script) => Xml::Test(method(writer.script(uses, script, true))),
            Kind::Set { key, value } => Xml::Test(method(writer.set(uses, key, value))),
            Kind::Unset(key) => Xml::Test(method(writer.unset(uses, key))),
            Kind::WasUpdated(key) => Xml::Test(method(writer.is_updated(uses, key))),
            Kind::Own(ports) => {
                let bound: Bound = writer.bind(uses, node, ports);
                if node.children.is_empty() { Xml::Action(bound) } else { Xml::Control(bound) }
            }
        })
    }

    fn subtree(&mut self, node: &Node, subtree: &'a Subtree) -> Op {
        let presets =
            self.writer.presets(subtree.tree, node.place, self.uses.len(), &subtree.ports);
        let first_use = self.writer.keys.scopes.first_instance(node.place);
        for (user, instance) in self.uses.scopes().zip(first_use..) {
            let scope = keys::Scope { tree: subtree.tree, instance };
            self.writer.store.users.insert(scope, (user, self.uses.row));
        }
        let used = Stored {
            ty: self.subtrees[subtree.tree].0.clone(),
            source: self.arguments.to_vec(),
            with: None,
        };
        Op::Xml(Xml::Subtree(used, Scope { first_use, presets: presets.map(method) }))
    }

    fn scripts(&mut self, node: &'a Node) -> Scripts {
        let mut scripts = Scripts::default();
        for (hook, script) in &node.hooks {
            let script = method(self.writer.script(&self.uses, script, hook.is_condition()));
            match hook {
                Hook::FailureIf => scripts.on_entry.push((script, Verdict::Failure)),
                Hook::SuccessIf => scripts.on_entry.push((script, Verdict::Success)),
                Hook::SkipIf => scripts.on_entry.push((script, Verdict::Skipped)),
                Hook::While => scripts.watched = Some(script),
                Hook::OnHalted => scripts.on_halted = Some(script),
                Hook::OnSuccess => scripts.on_success = Some(script),
                Hook::OnFailure => scripts.on_failure = Some(script),
                Hook::Post => scripts.post = Some(script),
            }
        }
        scripts
    }

    /// A literal has been checked against `ty` when it was read.
    fn setting<T>(&mut self, given: &'a Given, ty: Plain, read: fn(&str) -> T) -> Setting<T> {
        match &given.argument {
            Argument::Literal(text) => Setting::Fixed(read(text)),
            Argument::Key(key) => {
                Setting::Key(method(self.writer.input(&self.uses, given, key, ty)))
            }
        }
    }

    fn whole<T: TryFrom<i128> + Default>(&mut self, given: &'a Given, ty: Plain) -> Setting<T> {
        self.setting(given, ty, |text| {
            Literal::of(text).whole().and_then(|it| it.try_into().ok()).unwrap_or_default()
        })
    }
}

fn is_true(text: &str) -> bool {
    Literal::of(text).truth() == Some(true)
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
        Setting::Key(_) => None,
    };
    let (successes, failures) =
        (count(successes).filter(|&it| it > 0)?, count(failures).filter(|&it| it > 0)?);
    Some(Thresholds {
        successes,
        failures: failures.min(children + 1 - successes),
        background: false,
    })
}

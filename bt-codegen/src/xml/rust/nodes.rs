//! Nodes of the model as nodes of the syntax that all languages share.

use std::collections::BTreeMap;

use pleach_xml_reader::caption::Caption;
use pleach_xml_reader::keys;
use pleach_xml_reader::model::{Hook, Kind, Node, Pace, Subtree, Verdict};
use pleach_xml_reader::operation::{self, Operation};
use proc_macro2::TokenStream;

use super::access::{Uses, Writer};
use crate::parse::xml::leaf;
use crate::plan::Row;
use crate::syntax::xml::{self, Bound, Method, Op as Xml, Scope, Scripts, Setting};
use crate::syntax::{self, Op, Origin, Outcome, Stored, Text, Thresholds};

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

impl From<Verdict> for xml::Verdict {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Success => Self::Success,
            Verdict::Failure => Self::Failure,
            Verdict::Skipped => Self::Skipped,
            Verdict::Running => Self::Running,
        }
    }
}

impl From<Pace> for xml::Pace {
    fn from(pace: Pace) -> Self {
        match pace {
            Pace::Plain => Self::Plain,
            Pace::Async => Self::Async,
            Pace::Memory => Self::Memory,
            Pace::Reactive => Self::Reactive,
        }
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
    fn op(&mut self, node: &'a Node, skipping: &[bool]) -> Op {
        let (is_plain, skips) = (!skipping.contains(&true), self.can_skip(node, skipping));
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
            Kind::Faulty | Kind::Finally { .. } => return Op::FAULTY,

            &Kind::Chain { goes_on, pace } => {
                Xml::Chain { onward: goes_on.into(), pace: pace.into(), skips }
            }
            Kind::Parallel { successes, failures } => {
                let (successes, failures) = (self.setting(successes), self.setting(failures));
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
                Xml::Parallel { successes: None, failures: self.setting(failures) }
            }
            Kind::IfThenElse => Xml::IfThenElse,
            Kind::WhileDoElse => Xml::WhileDoElse,
            Kind::TryCatch { on_halt } => Xml::TryCatch { on_halt: self.setting(on_halt), skips },
            Kind::Switch(choice) => Xml::Switch(self.method(choice)),

            Kind::Counted { repeats, count } => {
                Xml::Counted { repeats: (*repeats).into(), count: self.setting(count) }
            }
            Kind::KeepRunningUntilFailure => Xml::KeepRunningUntilFailure,
            Kind::RunOnce { then_skip } => Xml::RunOnce { then_skip: self.setting(then_skip) },
            Kind::Timeout(length) => Xml::Timeout(self.setting(length)),
            Kind::Delay(length) => Xml::Delay(self.setting(length)),
            Kind::Sleep(length) => Xml::Sleep(self.setting(length)),
            Kind::Precondition { condition, otherwise } => Xml::Precondition {
                condition: self.method(condition),
                otherwise: (*otherwise).into(),
            },
            Kind::Loop { next, if_empty } => {
                Xml::Loop { next: self.method(next), if_empty: (*if_empty).into() }
            }

            Kind::Test(test) => Xml::Test(self.method(test)),
            Kind::Own(ports) => {
                let bound: Bound = self.writer.bind(&self.uses, node, ports);
                if node.children.is_empty() { Xml::Action(bound) } else { Xml::Control(bound) }
            }
        })
    }

    fn subtree(&mut self, node: &Node, subtree: &'a Subtree) -> Op {
        let first_use = self.writer.keys.scopes.first_instance(node.place);
        let inner = Uses::new(subtree.tree, first_use..first_use + self.uses.len());
        let has_presets = matches!(&subtree.preset, Operation::Preset(ports) if !ports.is_empty());
        let presets = has_presets.then(|| self.writer.operation(&inner, &subtree.preset));
        for (user, instance) in self.uses.scopes().zip(first_use..) {
            let scope = keys::Scope { tree: subtree.tree, instance };
            self.writer.store.users.insert(scope, (user, self.uses.row));
        }
        let used = Stored {
            ty: self.subtrees[subtree.tree].0.clone(),
            source: self.arguments.to_vec(),
            with: None,
        };
        Op::Xml(Xml::Subtree(used, Scope { first_use, presets }))
    }

    fn scripts(&mut self, node: &'a Node) -> Scripts {
        let mut scripts = Scripts::default();
        let mut watched = None;
        for (hook, operation) in &node.hooks {
            if matches!(hook, Hook::OnlyIf | Hook::OnStart) {
                // `_while` comes before these, so it is asked here too.
                let lapsed = watched.take().map(|it| (it, xml::Verdict::Skipped));
                let refusal = if *hook == Hook::OnlyIf {
                    xml::Verdict::Skipped
                } else {
                    xml::Verdict::Failure
                };
                for (asked, verdict) in lapsed.into_iter().chain([(operation, refusal)]) {
                    scripts.on_entry.push((self.writer.negated(&self.uses, asked), verdict));
                }
                continue;
            }
            let script = self.method(operation);
            match hook {
                Hook::FailureIf => scripts.on_entry.push((script, xml::Verdict::Failure)),
                Hook::SuccessIf => scripts.on_entry.push((script, xml::Verdict::Success)),
                Hook::SkipIf => scripts.on_entry.push((script, xml::Verdict::Skipped)),
                Hook::While => (scripts.watched, watched) = (Some(script), Some(operation)),
                Hook::OnlyIf | Hook::OnStart => {}
                Hook::OnHalted => scripts.on_halted = Some(script),
                Hook::OnSuccess => scripts.on_success = Some(script),
                Hook::OnFailure => scripts.on_failure = Some(script),
                Hook::Post => scripts.post = Some(script),
            }
        }
        scripts
    }

    fn method(&mut self, operation: &'a Operation) -> Method {
        self.writer.operation(&self.uses, operation)
    }

    fn setting<T: Copy>(&mut self, setting: &'a operation::Setting<T>) -> Setting<T> {
        match setting {
            operation::Setting::Fixed(value) => Setting::Fixed(*value),
            operation::Setting::Key(input) => Setting::Key(self.method(input)),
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

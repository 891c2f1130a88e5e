//! Describing a tree for saving. Saved trees hold the hashes that are made here, so they never change.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::builder::Builder;
use super::numbered::Numbered;
use super::outline::{SEED, fnv, modes};
use super::scope::text;
use crate::plan::{Entry, Layout, Name, Row, SavedLocal, Settings, Usage};
use crate::syntax::xml::{self, Pace, Setting};
use crate::syntax::{Count, Length, Node, Op, Outcome, Text};
use crate::tokens::{is_punct, is_word, unwrapped};

impl Builder<'_> {
    /// Completes the outline of the nodes that were just lowered, if the tree is saved.
    pub fn lay_out(&mut self, root: &Numbered<'_>) {
        let Some(outline) = self.plan.outlines.last().filter(|_| self.is_saved()) else { return };
        let mut nodes = Vec::new();
        root.visit(0, &mut |numbered, _| nodes.push(numbered.node));
        let locals = self.saved_locals(&nodes, &outline.rows);

        let settings = (0..).zip(&nodes).zip(&outline.rows);
        let settings = settings.filter_map(|((row, node), entry)| {
            let facts = facts(node, entry);
            (facts != Settings::default()).then_some(Settings { row, ..facts })
        });
        let [identities, in_format_2] = [true, false].map(|is_whole| {
            let mut identities = String::new();
            identify(root, &outline.rows, &locals, is_whole, &mut identities);
            identities
        });
        let digest = fnv(SEED, in_format_2.bytes());
        let layout = Layout { digest, identities, settings: settings.collect(), locals };
        if let Some(outline) = self.plan.outlines.last_mut() {
            outline.layout = Some(layout);
        }
    }

    fn saved_locals(&self, nodes: &[&Node], rows: &[Entry<'_>]) -> Vec<SavedLocal> {
        let mut last_readers = BTreeMap::new();
        for expression in self.plan.expressions.values() {
            for name in &expression.names {
                if let Name::Binding(local, _) = name {
                    let last = last_readers.entry(*local).or_default();
                    *last = expression.row.max(*last);
                }
            }
        }
        let mut locals =
            Vec::from_iter(
                self.plan.locals.iter().map(|(id, local)| {
                    let (node, last_reader) =
                        (nodes[usize::from(local.scope.start)], last_readers.get(&id));
                    let is_let = matches!(node.op, Op::Let { .. } | Op::LetRun { .. });
                    SavedLocal {
                        local: Some((id, local.usage)),
                        scope: local.scope.clone(),
                        keeper: local.remembered_by,
                        most: match node.op {
                            Op::Counted { count: Count::Literal(most), .. } => most,
                            Op::Xml(xml::Op::Counted {
                                count: Setting::Fixed(most @ 1..), ..
                            }) => most.unsigned_abs(),
                            _ => u32::MAX,
                        },
                        literal: match (&node.op, local.usage) {
                            (Op::Cooldown(Length::Literal(it)), Usage::Length)
                            | (Op::Service { every: Length::Literal(it), .. }, Usage::Length)
                            | (
                                Op::Service { jitter: Some(Length::Literal(it)), .. },
                                Usage::Jitter,
                            ) => Some(*it),
                            _ => None,
                        },
                        names: local.bindings.iter().map(|binding| text(&binding.name)).collect(),
                        needed_until: if is_let && local.usage == Usage::Bound {
                            needed_until(local.scope.start, last_reader.copied(), nodes, rows)
                        } else {
                            local.scope.end
                        },
                    }
                }),
            );

        let keeper = |row: Row| {
            let verdicts = self.plan.locals.values().filter(|it| it.usage == Usage::Verdict);
            verdicts.into_iter().find(|it| it.scope.start == row).and_then(|it| it.remembered_by)
        };
        let parallels = (0..).zip(nodes).filter(|(_, node)| matches!(node.op, Op::Parallel(_)));
        locals.extend(parallels.map(|(row, _)| SavedLocal {
            local: None,
            scope: row..rows[usize::from(row)].end,
            keeper: keeper(row),
            most: u32::MAX,
            literal: None,
            names: Vec::new(),
            needed_until: rows[usize::from(row)].end,
        }));
        locals.sort_by_key(|local| local.scope.start);
        locals
    }
}

/// The end of the outermost node that can come back to the last reader of the `let` at `row`.
fn needed_until(row: Row, last_reader: Option<Row>, nodes: &[&Node], rows: &[Entry<'_>]) -> Row {
    let Some(reader) = last_reader.filter(|&reader| reader > row) else { return row };
    let upwards = std::iter::successors(Some(reader), |&it| Some(rows[usize::from(it)].parent));
    let again = upwards
        .take_while(|&it| it > row)
        .filter(|&it| !matches!(nodes[usize::from(it)].op, Op::Chain(Outcome::Success)));
    again.last().map_or(reader + 1, |it| rows[usize::from(it)].end)
}

fn facts(node: &Node, entry: &Entry<'_>) -> Settings {
    use xml::Op as Xml;

    let (order, positions) = match &node.op {
        Op::Parallel(it) if it.background => (Some("Unordered"), Some("Running")),
        Op::Parallel(_) | Op::Xml(Xml::Parallel { .. }) => (Some("Parallel"), None),
        Op::Use(_) | Op::Xml(Xml::Subtree(..)) => (Some("Unordered"), Some("Running")),
        Op::Finally => (None, Some("Running")),
        Op::Custom(_) | Op::Xml(Xml::Control(_)) => (None, Some("All")),
        Op::Match { .. } | Op::Priority { .. } | Op::Utility { .. } | Op::Random { .. } => {
            (Some("Unordered"), None)
        }
        Op::Xml(Xml::IfThenElse | Xml::WhileDoElse | Xml::Switch(_)) => (Some("Unordered"), None),
        _ => (None, None),
    };
    let (thresholds, counted) = match &node.op {
        Op::Parallel(it) => ([it.successes, it.failures], it.split(&node.children).0.len()),
        _ => ([0; 2], 0),
    };
    let flags = [
        ("delegates", positions.is_some() && !matches!(node.op, Op::Parallel(_) | Op::Finally)),
        ("interrupts", entry.interrupts),
        ("is_place", entry.is_place),
        (
            "remembers_child",
            matches!(
                node.op,
                Op::SequenceWithMemory | Op::Xml(Xml::Chain { pace: Pace::Memory, .. })
            ),
        ),
        ("decides", matches!(node.op, Op::Decide(_))),
    ];
    let is_subtree = matches!(node.op, Op::Xml(Xml::Subtree(..)));
    let constants =
        attributes(&node.text.arguments).filter(|(_, value)| is_subtree && !value.starts_with('{'));
    Settings {
        row: 0,
        order,
        positions,
        thresholds,
        counted,
        watches: node.op.check().map_or([false; 2], |check| [check.own, check.lower]),
        flags: flags.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)).collect(),
        constants: constants.map(|(name, _)| name.trim().to_owned()).collect(),
    }
}

/// Writes a node's kind, the texts that it has, each after its sign, and its children in brackets.
/// Unless it `is_whole`, it has only what format 2 had.
fn identify(
    numbered: &Numbered<'_>,
    rows: &[Entry<'_>],
    locals: &[SavedLocal],
    is_whole: bool,
    to: &mut String,
) {
    let (node, nests) = (numbered.node, rows[usize::from(numbered.row)].nests.is_some());
    // A parallel's thresholds follow its children by default, so they are no part of its kind.
    let [own, lower] = if node.op.check().is_some() { modes(node) } else { [0; 2] };
    digits(format!("{} {own} {lower}", node.text.kind).bytes(), 3, to);

    let is_leaf = node.children.is_empty() || nests;
    let first = locals.partition_point(|local| local.scope.start < numbered.row);
    let mut own = locals[first..].iter().take_while(|local| local.scope.start == numbered.row);
    let names = own.clone().filter(|it| it.is(&[Usage::Bound])).flat_map(|it| it.names.clone());
    let names = Vec::from_iter(BTreeSet::from_iter(names)).join(",");
    let [source, without_numbers, without_literals] =
        [Omit::Nothing, Omit::Numbers, Omit::Literals].map(|omit| spelling(&node.text, omit));
    let (arm, ty) = (
        node.text.arm.as_ref().map(|arm| arm.replace(' ', "")),
        stored_type(node).filter(|_| is_whole),
    );
    let is_tuned = is_whole && is_leaf;
    let texts = [
        (
            if is_leaf { '=' } else { ':' },
            5,
            Some(&source).filter(|&it| is_leaf || it != node.text.kind),
        ),
        ('#', 5, node.text.label.as_ref()),
        ('?', 5, arm.as_ref()),
        ('$', 5, Some(&names).filter(|names| is_leaf && !names.is_empty())),
        ('+', 3, Some(&without_numbers).filter(|&it| is_tuned && *it != source)),
        ('*', 3, Some(&without_literals).filter(|&it| is_tuned && *it != without_numbers)),
        ('&', 3, ty.as_ref()),
    ];
    for (sign, count, text) in texts {
        if let Some(text) = text {
            to.push(sign);
            digits(text.bytes(), count, to);
        }
    }

    let keeps =
        own.any(|it| it.is(&[Usage::Attempts, Usage::Round, Usage::Rounds, Usage::Deadline]));
    if is_whole && !is_leaf && !keeps && !node.op.has_lanes() {
        to.push('.');
    }
    if nests || !node.children.is_empty() {
        to.push_str(if nests { "(@" } else { "(" });
        numbered.children.iter().for_each(|child| identify(child, rows, locals, is_whole, to));
        to.push(')');
    }
}

/// The type of its action or `@` node as it is written, or the name of its element.
fn stored_type(node: &Node) -> Option<String> {
    let ty = match &node.op {
        Op::Run(action) | Op::LetRun { action, .. } => &action.ty,
        Op::Custom(control) => &control.ty,
        Op::Xml(xml::Op::Action(_) | xml::Op::Control(_)) => {
            return node.text.source.split(' ').next().map(str::to_owned);
        }
        _ => return None,
    };
    Some(spelling(&Text { tokens: ty.clone(), ..Text::default() }, Omit::Nothing))
}

#[derive(Clone, Copy, PartialEq)]
enum Omit {
    Nothing,
    /// Also those within strings.
    Numbers,
    Literals,
}

/// A node's whole source, less what formatting may change: spaces, and commas before a bracket.
fn spelling(text: &Text, omit: Omit) -> String {
    fn write(tokens: TokenStream, omit: Omit, to: &mut String) {
        let mut tokens = unwrapped(tokens);
        tokens.pop_if(|last| is_punct(last, ','));
        for token in tokens {
            let TokenTree::Group(group) = token else {
                let is_literal = matches!(token, TokenTree::Literal(_))
                    || is_word(&token, "true")
                    || is_word(&token, "false");
                // The 0 of `pair.0` is a name.
                let is_field = to.ends_with('.') && !to.ends_with("..");
                literal(
                    &token.to_string(),
                    if is_literal && !is_field { omit } else { Omit::Nothing },
                    to,
                );
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ['{', '}'],
                Delimiter::Bracket => ['[', ']'],
                Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
            };
            to.push(open);
            write(group.stream(), omit, to);
            to.push(close);
        }
    }

    let mut spelling = String::new();
    if !text.tokens.is_empty() {
        write(text.tokens.clone(), omit, &mut spelling);
    } else if omit == Omit::Nothing || attributes(&text.source).next().is_none() {
        spelling.clone_from(&text.source);
    } else {
        // An element of XML. A key, a script or the name of a subtree is more than a literal.
        for (name, value) in attributes(&text.source) {
            spelling += &format!("{name}=\"");
            match name.rsplit(' ').next() {
                _ if value.starts_with('{') => spelling += value,
                Some("ID") => spelling += value,
                Some("code") if omit == Omit::Literals => {
                    literal(value, Omit::Numbers, &mut spelling)
                }
                _ => literal(value, omit, &mut spelling),
            }
            spelling.push('"');
        }
    }
    spelling
}

/// Writes a literal, with a `%` for what is omitted.
fn literal(text: &str, omit: Omit, to: &mut String) {
    let is_number = text.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit());
    match omit {
        Omit::Nothing => to.push_str(text),
        Omit::Numbers if !is_number => text.chars().for_each(|letter| match letter {
            '0'..='9' | '.' if to.ends_with('%') => {}
            '0'..='9' => to.push('%'),
            _ => to.push(letter),
        }),
        Omit::Numbers | Omit::Literals => {
            to.truncate(to.trim_end_matches('-').len());
            to.push('%');
        }
    }
}

/// What stands before each `="` of an element's text, and the value that follows.
fn attributes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (name, after) = rest.split_once("=\"")?;
        let value;
        (value, rest) = after.split_once('"').unwrap_or((after, ""));
        Some((name, value))
    })
}

/// A hash, in the digits of base64url.
fn digits(text: impl Iterator<Item = u8>, count: u32, to: &mut String) {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    // The last bytes have not yet reached FNV's upper bits.
    let hash = fnv(SEED, text).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    to.extend(
        (1..=count).map(|place| char::from(DIGITS[(hash >> (64 - 6 * place)) as usize % 64])),
    );
}

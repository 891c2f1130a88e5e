//! Finding each recorded node in today's tree, with the matcher that loads a saved one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use std::{iter, ptr};

use pleach_machine::spelling::{Omit, digits, element, fnv};
use pleach_observe::{Trace, TracedNode};
use pleach_runtime::private::shape;
use pleach_runtime::shape::{Kind, NodeId};
use pleach_save::private::{self as save, Facts, Matches, Order, Outline};

use crate::link::Layout;

/// The kinds that keep a lane, a count or a deadline while a child runs.
const STATEFUL: [Kind; 13] = [
    Kind::Retry,
    Kind::Repeat,
    Kind::For,
    Kind::Timeout,
    Kind::Delay,
    Kind::Service,
    Kind::Uninterruptible,
    Kind::Custom,
    Kind::Parallel,
    Kind::Race,
    Kind::SimpleParallel,
    Kind::Finally,
    Kind::TryCatch,
];

pub struct Pairing {
    /// For each recorded node, the same in today's tree.
    pub mates: Vec<Option<NodeId>>,
    /// For each node of today, whether it is new or has another text. An `@` node's children count too.
    pub is_edited: Vec<bool>,
    /// Whether it is that, or has other children.
    pub is_near_an_edit: Vec<bool>,
    /// Whether it is from XML, and an edit has changed what it does with the keys.
    pub is_rewired: Vec<bool>,
}

/// `None` if the trees differ, and are too large to compare.
pub fn pair(layout: &Layout, old: &[TracedNode]) -> Option<Pairing> {
    let (then, now) = (outline(old), outline(Trace::new(Some(layout.shape), Vec::new()).nodes()));
    if then == now {
        let is_edited = layout.for_each_node(false);
        let mates = layout.ids().map(Some).collect();
        let (is_near_an_edit, is_rewired) = (is_edited.clone(), is_edited.clone());
        return Some(Pairing { mates, is_edited, is_near_an_edit, is_rewired });
    }
    let flat = flat(layout, now)?;
    let paired = Matches::with(flat, |matches| {
        matches.compare(Outline::Text(&then), iter::empty()).ok()?;
        let mates =
            (0..old.len() as u32).map(|it| Some(NodeId::new(matches.present(it)?.number())));
        let edits = layout.ids().filter_map(|id| {
            let node = flat.node(id.index() as u32)?;
            let record = matches.of(node);
            let is_regrouped = record.has_other_children && layout.kind(id) == Kind::Custom;
            let is_edited = matches.is_new(node) || record.is_retuned || is_regrouped;
            Some((is_edited, is_edited || record.has_other_children))
        });
        let (mates, (is_edited, is_near_an_edit)): (Vec<_>, (Vec<_>, _)) =
            (mates.collect(), edits.unzip());
        let is_rewired = rewired(layout, old, &mates, &is_edited);
        Some(Pairing { mates, is_edited, is_near_an_edit, is_rewired })
    });
    paired.flatten()
}

fn rewired(
    layout: &Layout,
    old: &[TracedNode],
    mates: &[Option<NodeId>],
    is_edited: &[bool],
) -> Vec<bool> {
    let mut is_rewired = layout.for_each_node(false);
    for (id, uses) in &layout.keys.by_node {
        is_rewired[id.index()] = is_edited[id.index()] && !uses.terms.is_empty();
    }
    for (node, mates) in old.iter().zip((0..).map(|index| &mates[index..])) {
        match *mates {
            _ if node.location.contains(".rs:") => {}
            // Any attribute of a `SubTree` is a key.
            [Some(id), ..] if layout.kind(id) == Kind::Use => {
                is_rewired[id.index()] |= is_edited[id.index()];
            }
            [Some(id), ..] => {
                is_rewired[id.index()] |= keyed(&node.source) != keyed(layout.node(id).source());
            }
            [None, Some(child), ..] => {
                is_rewired[child.index()] |= is_among(node, &[Kind::Scripts])
            }
            _ => {}
        }
    }
    is_rewired
}

/// The attributes of an element that name keys.
fn keyed(source: &str) -> BTreeSet<&str> {
    source.split_whitespace().filter(|word| word.contains("=\"{")).collect()
}

/// The tree as one without subtrees. The matcher wants it to last, so there is one for each shape.
fn flat(layout: &Layout, outline: String) -> Option<&'static save::Layout> {
    static LAYOUTS: Mutex<BTreeMap<usize, &save::Layout>> = Mutex::new(BTreeMap::new());

    let rows = 0..u16::try_from(layout.shape.node_count()).ok()?;
    let mut layouts = LAYOUTS.lock().unwrap_or_else(PoisonError::into_inner);
    Some(layouts.entry(ptr::from_ref(layout.shape).addr()).or_insert_with(|| {
        let numbers = layout.ids().flat_map(|id| {
            let (parent, end) =
                (layout.parent(id).unwrap_or(id), id.index() + layout.downward(id).count());
            [parent.index() as u32, end as u32, 0, 0, 0, 0, 0, 0, 0]
        });
        let kinds = Vec::from_iter(layout.ids().map(|id| layout.kind(id).row((0, 0), "")));
        let shape =
            shape(layout.shape.name(), "", kinds.leak(), Vec::from_iter(numbers).leak(), &[]);
        let facts = rows.zip(layout.ids()).filter_map(|(row, id)| {
            let order = match layout.kind(id) {
                Kind::Parallel | Kind::Race | Kind::SimpleParallel => Order::Parallel,
                Kind::Match | Kind::Priority | Kind::Utility | Kind::Random => Order::Unordered,
                Kind::Custom | Kind::Use => Order::Unordered,
                _ => return None,
            };
            Some(Facts { row, order, ..Facts::PLAIN })
        });
        Box::leak(Box::new(save::Layout {
            shape: Box::leak(Box::new(shape)),
            links: &[],
            digest: fnv(outline.bytes()),
            outline: outline.leak(),
            has_places: false,
            facts: Vec::from_iter(facts).leak(),
            locals: &[],
        }))
    }))
}

/// What a saved tree would say of these nodes, as far as a recording has it.
fn outline(nodes: &[TracedNode]) -> String {
    let (mut outline, mut open, has_children) = (String::new(), Vec::new(), has_children(nodes));
    for (index, node) in nodes.iter().enumerate() {
        while open.pop_if(|last| Some(*last) != node.parent).is_some() {
            outline.push(')');
        }
        identify(node, has_children[index], &mut outline);
        if has_children[index] {
            open.push(NodeId::new(index as u32));
            outline.push('(');
        }
    }
    outline + &")".repeat(open.len())
}

fn identify(node: &TracedNode, has_children: bool, to: &mut String) {
    let is_leaf = !has_children || is_among(node, &[Kind::Use, Kind::Rule]);
    let [source, without_numbers, without_literals] =
        [Omit::Nothing, Omit::Numbers, Omit::Literals].map(|omit| spelling(node, omit));
    let arm = node.arm.as_ref().map(|arm| arm.replace(' ', ""));
    let texts = [
        (if is_leaf { '=' } else { ':' }, 5, (is_leaf || source != node.kind).then_some(&source)),
        ('#', 5, (node.label != node.source).then_some(&node.label)),
        ('?', 5, arm.as_ref()),
        ('+', 3, (is_leaf && without_numbers != source).then_some(&without_numbers)),
        ('*', 3, (is_leaf && without_literals != without_numbers).then_some(&without_literals)),
    ];
    digits(node.kind.bytes(), 3, to);
    for (sign, count, text) in texts {
        if let Some(text) = text {
            to.push(sign);
            digits(text.bytes(), count, to);
        }
    }
    if !is_leaf && !is_among(node, &STATEFUL) {
        to.push('.');
    }
}

/// A node's source, less its spaces and what is to be omitted.
fn spelling(node: &TracedNode, omit: Omit) -> String {
    if !node.location.contains(".rs:") {
        return element(&node.source, omit);
    }
    let step = if omit == Omit::Literals { 2 } else { 1 };
    let (mut kept, mut is_in_number) = (String::new(), false);
    for letter in node.source.split('"').step_by(step).flat_map(str::chars) {
        let is_in_word = kept.ends_with(|last: char| last.is_alphanumeric() || last == '_');
        is_in_number = omit != Omit::Nothing && letter.is_ascii_digit() && !is_in_word
            || is_in_number && (letter.is_alphanumeric() || matches!(letter, '.' | '_'));
        kept.extend((!is_in_number).then_some(letter));
    }
    kept.split_whitespace().collect()
}

pub fn has_children(nodes: &[TracedNode]) -> Vec<bool> {
    let mut has_children = vec![false; nodes.len()];
    nodes.iter().filter_map(|it| it.parent).for_each(|it| has_children[it.index()] = true);
    has_children
}

pub fn is_among(node: &TracedNode, kinds: &[Kind]) -> bool {
    kinds.iter().any(|kind| kind.name() == node.kind)
}

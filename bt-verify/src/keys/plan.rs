//! Choosing the keys to follow.
//!
//! A part that touches one can seldom be explored alone, so a value is followed only if some node gives it
//! a constant and another decides by it.

use std::slice;

use pleach_runtime::shape::NodeId;
use pleach_xml::private::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{KEPT_STAGES, Known, Passage, Source, Term};
use super::types;
use crate::link::Layout;

/// What is asked for beside that.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// The keys that the test says the program sets.
    pub given: &'a [usize],
    /// The nodes of which it matters whether they start.
    pub starters: &'a [NodeId],
    /// The key of which the rule asks whether it is set when it is read.
    pub subject: Option<usize>,
    /// A rehearsal has no search to keep small, and so follows all that it can.
    pub is_rehearsal: bool,
}

pub struct Plan {
    pub keys: Vec<Planned>,
    /// The nodes that read or write a key which is followed. Each has the node within whose steps
    /// those keys live, if none of them outlasts a step.
    pub touching: FxHashMap<NodeId, Option<NodeId>>,
    /// Those, and the nodes that read a key which always has one value.
    pub informed: FxHashSet<NodeId>,
    /// The built-in nodes whose key only ever gets constants, each with the largest.
    pub bounds: FxHashMap<NodeId, u32>,
    /// Whether a node of the user's that succeeds is taken to have written its outputs.
    pub trusts_outputs: bool,
}

pub struct Planned {
    /// What is known at first, or always if it is not followed.
    pub initial: Known,
    /// What is known once a node has unset it.
    pub unset: Known,
    /// Its position among those that are followed.
    pub slot: Option<usize>,
    /// If not, it is only followed whether it is set.
    pub has_values: bool,
    /// Whether the program may write it between steps.
    pub is_shared: bool,
    /// Whether a node needs it, and it is not plain that it is set by then.
    pub may_be_missed: bool,
    /// Whether a node needs it, and only the program can set it.
    pub is_expected: bool,
    /// The first node of the user's that has it as an output.
    pub writer: Option<NodeId>,
    /// The nodes that may drop its tree's keys when they are forgotten.
    pub owners: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// By its value. It says whether the key is meant to be set.
    Decides(bool),
    Needs,
    /// As the port of a built-in node. It `Decides` too.
    Inputs,
    Sets,
    /// To this count. It `Sets` too.
    Bounds(u32),
    /// To something that is not known.
    Writes,
    /// At any time while its node runs.
    Scribbles,
    Unsets,
    /// Afresh in each of its steps, for its children alone. It `Sets` too.
    Tells,
}

/// Visits each key of a term. If it `decides`, its value matters.
fn accesses(term: &Term, decides: bool, to: &mut dyn FnMut(u32, Access)) {
    let (within, decides): (&[Term], _) = match *term {
        Term::Constant(_) | Term::Literal(_) => return,
        Term::Input(key) => {
            to(key, Access::Inputs);
            return to(key, Access::Decides(true));
        }
        Term::Key(key) => {
            return to(key, if decides { Access::Decides(true) } else { Access::Needs });
        }
        Term::Unset(key) => return to(key, Access::Unsets),
        Term::Switch(terms) => {
            let keys = terms
                .iter()
                .filter_map(|it| if let Term::Key(key) = it { Some(*key) } else { None });
            return keys.for_each(|key| to(key, Access::Decides(true)));
        }
        Term::UnlessKept(key, _, _, asked) => {
            to(key, Access::Decides(false));
            (slice::from_ref(asked), decides)
        }
        Term::Assign(key, value) => {
            let is_unknown = matches!(value, Term::Unknown(_) | Term::Constant(Known::Set));
            to(key, if is_unknown { Access::Writes } else { Access::Sets });
            let count = match *value {
                Term::Constant(Known::Number(number)) => number.try_into().ok(),
                Term::Literal(text) => text.parse().ok(),
                _ => None,
            };
            count.into_iter().for_each(|count| to(key, Access::Bounds(count)));
            (slice::from_ref(value), true)
        }
        Term::Unknown(terms) => (terms, false),
        Term::Not(term) => (slice::from_ref(term), decides),
        Term::Logic(_, terms) | Term::Block(terms) => (terms, decides),
        Term::Compare(terms, _) => (terms, decides),
        Term::Choose(terms) => (terms, decides),
    };
    within.iter().for_each(|term| accesses(term, decides, to));
}

/// For each key, all that nodes do with it.
fn all_accesses(
    layout: &Layout,
    is_starter: impl Fn(NodeId) -> bool,
) -> Vec<Vec<(NodeId, Access)>> {
    let mut all = vec![Vec::new(); layout.keys.all.len()];
    for (&node, uses) in &layout.keys.by_node {
        for (_, term) in &uses.terms {
            accesses(term, true, &mut |key, access| {
                all[uses.base + key as usize].push((node, access))
            });
        }
        for link in &uses.links {
            let access = match (link.port.direction, layout.is_exact(node)) {
                (Direction::Input, true) => Access::Decides(link.is_required()),
                (Direction::Input, false)
                    if is_starter(node) && matches!(link.passage, Passage::Narrow(_)) =>
                {
                    Access::Decides(link.is_required())
                }
                (Direction::Input, false) if link.is_required() => Access::Needs,
                (Direction::Input, false) => continue,
                (Direction::Output | Direction::InOut, true) => Access::Sets,
                (Direction::Output | Direction::InOut, false) => Access::Scribbles,
            };
            all[link.key].push((node, access));
            if link.port.direction == Direction::InOut {
                all[link.key].push((node, Access::Unsets));
            } else if access == Access::Sets && link.port.name == KEPT_STAGES {
                all[link.key].push((node, Access::Tells));
            }
        }
    }
    all
}

/// The largest value of a key that only gets counts which are written out.
fn bound(accesses: &[(NodeId, Access)], initial: Known) -> Option<u32> {
    let counts = accesses
        .iter()
        .filter_map(|it| if let Access::Bounds(count) = it.1 { Some(count) } else { None });
    let writes = accesses
        .iter()
        .filter(|it| matches!(it.1, Access::Sets | Access::Writes | Access::Scribbles));
    let first = if initial.is_set() { initial.number()?.try_into().ok()? } else { 0 };
    (counts.clone().count() == writes.count()).then(|| counts.fold(first, u32::max))
}

impl Plan {
    pub fn new(
        layout: &Layout,
        Wanted { given, starters, subject, is_rehearsal }: Wanted<'_>,
    ) -> Self {
        let (keys, touching, informed, bounds) = Default::default();
        let mut plan = Self { keys, touching, informed, bounds, trusts_outputs: subject.is_some() };
        let (mut slots, is_starter) = (0.., |node| is_rehearsal || starters.contains(&node));
        for (index, (accesses, &(key, root))) in
            all_accesses(layout, is_starter).iter().zip(&layout.keys.all).enumerate()
        {
            let has = |wanted: &[Access]| accesses.iter().any(|it| wanted.contains(&it.1));
            let changes = key.is_opaque
                || has(&[Access::Sets, Access::Writes, Access::Scribbles, Access::Unsets]);
            let is_given = given.contains(&index) || key.source == Source::Parameter;
            let is_shared = is_given || key.source == Source::Listed;
            // A root key that no node writes must be the program's, whether or not the test says so.
            let is_own = !key.is_root || has(&[Access::Sets, Access::Writes, Access::Scribbles]);
            let is_sure = is_rehearsal && is_own && !is_shared && !key.is_opaque;
            let unset = if is_sure { Known::Unset } else { Known::MaybeUnset };
            let mut initial = match key.source {
                Source::Preset(text) => types::read(key.class, text).known(),
                _ if is_given => Known::Set,
                // One that the tree writes too may be listed only for its type.
                Source::Listed if subject.is_some() && !changes => Known::Set,
                Source::Nobody | Source::Listed | Source::Parameter => unset,
            };
            let has_values = !key.is_opaque
                && !has(&[Access::Scribbles])
                && (has(&[Access::Sets]) || initial.is_value())
                && has(&[Access::Decides(true), Access::Decides(false)]);
            if let Some(most) = bound(accesses, initial).filter(|_| has_values && !is_shared) {
                let counting = accesses.iter().filter(|it| it.1 == Access::Inputs);
                plan.bounds.extend(counting.map(|it| (it.0, most)));
            }
            if !has_values && initial.is_value() {
                initial = Known::Set;
            }
            let needs =
                |it: &&(NodeId, Access)| matches!(it.1, Access::Needs | Access::Decides(true));
            let is_asked = subject == Some(index)
                || accesses
                    .iter()
                    .filter(needs)
                    .any(|it| is_starter(it.0) || layout.is_exact(it.0));
            // A key that nobody writes is still found to be set, once a node has started with it.
            let may_be_found_set = !initial.is_set() && (changes || subject.is_none());
            let varies = has(&[Access::Unsets]) || changes && has_values || may_be_found_set;
            let slot = (varies && (has_values || is_asked)).then(|| slots.next()).flatten();
            if varies && slot.is_none() {
                initial = Known::MaybeUnset;
            }

            let nodes = accesses.iter().map(|it| it.0);
            let teller = accesses.iter().find(|it| it.1 == Access::Tells).map(|it| it.0);
            // The root sets the parameters on each entry.
            let setter = (key.source == Source::Parameter).then_some(root);
            for node in nodes.clone().chain(setter).filter(|_| slot.is_some()) {
                plan.touching.entry(node).and_modify(|it| *it = teller.min(*it)).or_insert(teller);
            }
            plan.informed.extend(nodes.filter(|_| slot.is_some() || initial.is_value()));
            // A piece is known by the first of its siblings.
            let above = layout.upward(root).skip(1).filter_map(|it| layout.parent(it));
            let owners = above.flat_map(|it| layout.node(it).children()).map(|it| it.id());
            let owners = owners.filter(|&it| slot.is_some() && it < root).collect();
            let may_be_unset =
                !is_given && (changes || key.source == Source::Nobody) || has(&[Access::Unsets]);
            let is_needed = accesses.iter().any(|it| needs(&it));
            let may_be_missed = may_be_unset && is_needed;
            let is_expected =
                is_needed && !may_be_unset && !is_given && key.source == Source::Listed;
            let writers = accesses.iter().filter(|it| it.1 == Access::Scribbles).map(|it| it.0);
            let writer = writers.filter(|&it| !layout.keys.is_inout(it, index)).min();
            plan.keys.push(Planned {
                initial,
                unset,
                is_expected,
                writer,
                slot,
                has_values,
                is_shared,
                may_be_missed,
                owners,
            });
        }
        plan
    }
}

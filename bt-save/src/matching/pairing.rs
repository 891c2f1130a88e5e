//! Finding each saved node in the present tree. Surer signs are tried first.

use pleach_runtime::shape::Kind;

use super::nodes::{Item, NOBODY, Nodes};
use crate::layout::Order;

/// Each round can tell apart the like nodes of one more level of subtrees.
const MAX_ROUNDS: usize = 32;

/// What a node is known by, without a look at its surroundings.
pub(super) type Sign = fn(&Item) -> Option<[u32; 3]>;

const LABEL_AND_TEXT: Sign = |it| (it.label != 0).then_some([it.label, it.source, it.arm.into()]);
const LABEL: Sign = |it| (it.label != 0).then_some([it.label, 0, 0]);
const TEXT: Sign = |it| it.is_leaf.then_some([it.source, it.kind, 0]);
const OWN_TEXT: Sign = |it| (it.source != 0).then_some([it.source, it.kind, 0]);
const BUT_NUMBERS: Sign = |it| match it.without_numbers {
    0 => TEXT(it),
    text => Some([text.into(), it.kind, 1]),
};
/// Those of a leaf without a label. It may have gained one, but a leaf that has not comes first.
pub(super) const LEAF: [Sign; 4] = [
    |it| (it.is_leaf && it.label == 0).then_some([it.source, it.kind, it.arm.into()]),
    |it| TEXT(it).filter(|_| it.label == 0),
    TEXT,
    |it| (it.is_leaf && it.bindings != 0).then_some([it.bindings.into(), it.kind, 0]),
];
const RETUNED: [Sign; 2] = [
    |it| (it.without_numbers != 0).then_some([it.without_numbers.into(), it.kind, it.label]),
    |it| (it.without_literals != 0).then_some([it.without_literals.into(), it.kind, it.label]),
];

/// What two nodes must share, beside their nearest paired ancestor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    /// Nothing more.
    Ancestor,
    /// The paired node before them, and the text of the parents that are not paired.
    Path,
    /// The paired node before them.
    Before,
    /// The paired node after them.
    After,
    /// That ancestor is a parallel, whose children have no order.
    Parallel,
}

/// The ways of standing between the same neighbours.
const GAPS: [Context; 4] = [Context::Path, Context::Before, Context::After, Context::Parallel];

pub(super) struct Pairing<'a> {
    pub nodes: Nodes<'a>,
    /// Room to sort the nodes in: a key, with the node in its lowest 16 bits.
    pub keys: &'a mut [u64],
}

/// The saved or the present nodes that share a key, in order.
#[derive(Clone, Copy)]
pub(super) struct Group<'a>(&'a [u64]);

impl Group<'_> {
    pub fn nodes(self) -> impl ExactSizeIterator<Item = u16> {
        self.0.iter().map(|&key| key as u16)
    }
}

pub(super) fn key(words: impl IntoIterator<Item = u32>) -> u64 {
    words.into_iter().fold(1, |hash, word| {
        let mixed = (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    })
}

/// Never 0.
fn short_key(words: impl IntoIterator<Item = u32>) -> u32 {
    (key(words) >> 32) as u32 | 1
}

pub(super) fn pair_in_order(nodes: &mut Nodes<'_>, saved: Group<'_>, present: Group<'_>) {
    for (saved, present) in saved.nodes().zip(present.nodes()) {
        if nodes.may_pair(saved, present) {
            nodes.pair(saved, present);
        }
    }
}

pub(super) fn pair_if_unique(nodes: &mut Nodes<'_>, saved: Group<'_>, present: Group<'_>) {
    if saved.0.len() + present.0.len() == 2 {
        pair_in_order(nodes, saved, present);
    }
}

fn pair_if_as_many(nodes: &mut Nodes<'_>, saved: Group<'_>, present: Group<'_>) {
    if saved.0.len() == present.0.len() {
        pair_in_order(nodes, saved, present);
    }
}

/// Pairs for as long as both nodes directly follow a paired leaf, as a diff takes a common prefix.
fn pair_prefix(nodes: &mut Nodes<'_>, saved: Group<'_>, present: Group<'_>) {
    for (saved, present) in saved.nodes().zip(present.nodes()) {
        let follows = |root: u16, node: u16| {
            (root..node).rfind(|&it| nodes[it].is_leaf).is_none_or(|it| nodes[it].mate != NOBODY)
        };
        if !follows(0, saved) || !follows(nodes.split, present) {
            break;
        }
        nodes.pair(saved, present);
    }
}

impl Pairing<'_> {
    /// The saved nodes that are active must be marked so.
    pub fn run(&mut self) {
        self.group(|nodes, node| LABEL_AND_TEXT(&nodes[node]).map(key), pair_if_unique);
        self.pair_labels();
        let has_same_shape = self.nodes.has_same_shape();
        if has_same_shape {
            self.pair_by_position(|old, new| old.is_leaf && old.label != new.label);
        }
        self.pair_shifted();
        for sign in LEAF {
            self.group(|nodes, node| sign(&nodes[node]).map(key), pair_if_unique);
        }

        // After each pass that finds something, the surer ones have more to go by.
        let passes =
            [Self::pair_alike, Self::pair_changed_parents, Self::pair_retuned, Self::pair_repeated];
        for _ in 0..MAX_ROUNDS {
            let before = self.unpaired();
            if !passes.iter().any(|pass| {
                pass(self);
                self.unpaired() < before
            }) {
                break;
            }
        }

        if has_same_shape {
            self.pair_by_position(|old, new| old.is_leaf && BUT_NUMBERS(old) == BUT_NUMBERS(new));
            self.mark_lookalikes(BUT_NUMBERS);
            self.pair_by_position(|_, new| new.note == 0);
        }
        // These remember a time or an event, whatever has become of their child.
        self.group_in(Context::Ancestor, OWN_TEXT, |nodes, saved, present| {
            if present.nodes().all(|it| matches!(nodes[it].class, Some(Kind::Cooldown | Kind::On)))
            {
                pair_if_unique(nodes, saved, present);
            }
        });
        self.part_relabelled();
        self.find_moved();
        self.find_rivals();
    }

    fn unpaired(&self) -> usize {
        self.nodes.saved().filter(|&node| self.nodes[node].mate == NOBODY).count()
    }

    /// Calls `visit` for each key that unpaired nodes of both trees have.
    pub fn group(
        &mut self,
        key: impl Fn(&Nodes<'_>, u16) -> Option<u64>,
        mut visit: impl FnMut(&mut Nodes<'_>, Group<'_>, Group<'_>),
    ) {
        let mut count = 0;
        for node in self.nodes.all().filter(|&node| self.nodes[node].mate == NOBODY) {
            if let Some(key) = key(&self.nodes, node) {
                self.keys[count] = key & !0xffff | u64::from(node);
                count += 1;
            }
        }
        self.keys[..count].sort_unstable();
        for group in self.keys[..count].chunk_by(|a, b| a >> 16 == b >> 16) {
            let split = group.partition_point(|&key| (key as u16) < self.nodes.split);
            if split > 0 && split < group.len() {
                visit(&mut self.nodes, Group(&group[..split]), Group(&group[split..]));
            }
        }
    }

    /// The same for the nodes that share a sign and a context.
    fn group_in(
        &mut self,
        context: Context,
        sign: Sign,
        visit: impl FnMut(&mut Nodes<'_>, Group<'_>, Group<'_>),
    ) {
        self.note_context(context);
        let key = |nodes: &Nodes<'_>, node: u16| {
            let (item, note) = (&nodes[node], nodes[node].note);
            sign(item).filter(|_| note != 0).map(|[a, b, c]| key([a, b, c, note]))
        };
        self.group(key, visit);
    }

    /// Notes in each node a hash of its context, or 0 if it has none of that sort.
    pub fn note_context(&mut self, context: Context) {
        let nodes = &mut self.nodes;
        // Both nodes of a pair go by the number of the present one.
        let name = |nodes: &Nodes<'_>, node: u16| nodes[node].mate().map(|mate| mate.max(node));
        for node in nodes.all() {
            nodes[node].note = nodes[node].parent().map_or(0, |parent| {
                let Item { note, kind, source, .. } = nodes[parent];
                match name(nodes, parent) {
                    Some(it) if context == Context::Parallel => {
                        if nodes[it].order == Order::Parallel { it.into() } else { 0 }
                    }
                    Some(it) => it.into(),
                    None if context == Context::Path => short_key([note, kind, source]),
                    None => note,
                }
            });
        }
        if context == Context::Parallel {
            return;
        }
        for tree in [nodes.saved(), nodes.present()] {
            // The last paired node that was passed, and its ancestor.
            let mut last = None;
            for step in 0..tree.len() as u16 {
                let node =
                    if context == Context::After { tree.end - 1 - step } else { tree.start + step };
                let ancestor = nodes[node].note;
                let neighbour = last.filter(|&(_, its)| match context {
                    Context::Ancestor => false,
                    Context::After => its == ancestor,
                    _ => true,
                });
                nodes[node].note = short_key([ancestor, neighbour.map_or(0, |(it, _)| it)]);
                last = name(nodes, node).map(|it| (it.into(), ancestor)).or(last);
            }
        }
    }

    /// Notes 1 in the unpaired nodes of both trees that have a lookalike in the other.
    fn mark_lookalikes(&mut self, sign: Sign) {
        self.nodes.items.iter_mut().for_each(|item| item.note = 0);
        self.group(
            |nodes, node| sign(&nodes[node]).map(key),
            |nodes, saved, present| {
                saved.nodes().chain(present.nodes()).for_each(|node| nodes[node].note = 1);
            },
        );
    }

    /// A label is not followed if it was handed on to another step, as renumbering does. Then its old
    /// text stands elsewhere, and its new one is no retuning of that.
    fn pair_labels(&mut self) {
        self.mark_lookalikes(|it| TEXT(it).filter(|_| it.label != 0));
        self.group(
            |nodes, node| LABEL(&nodes[node]).map(key),
            |nodes, saved, present| {
                let is_handed_on = saved.nodes().zip(present.nodes()).any(|(old, new)| {
                    let (old, new) = (&nodes[old], &nodes[new]);
                    let is_retuned = RETUNED[1](old).is_some_and(|it| RETUNED[1](new) == Some(it));
                    old.note == 1 && old.source != new.source && !is_retuned
                });
                if is_handed_on {
                    // No later pass may follow it either.
                    saved.nodes().for_each(|node| nodes[node].label = !nodes[node].label);
                } else {
                    pair_if_unique(nodes, saved, present);
                }
            },
        );
    }

    fn pair_alike(&mut self) {
        self.pair_parents();
        for sign in [LABEL_AND_TEXT, LABEL].into_iter().chain(LEAF) {
            self.group_in(Context::Ancestor, sign, pair_if_unique);
            GAPS.into_iter().for_each(|gap| self.group_in(gap, sign, pair_if_as_many));
        }
    }

    fn pair_retuned(&mut self) {
        GAPS.into_iter().for_each(|gap| self.group_in(gap, RETUNED[0], pair_if_as_many));
        // A leaf that may have moved with its words is not taken for one with other words.
        self.find_moved();
        let sign: Sign = |it| RETUNED[1](it).filter(|_| it.lookalike == NOBODY);
        GAPS.into_iter().for_each(|gap| self.group_in(gap, sign, pair_if_as_many));
        let unpaired = self.nodes.items.iter_mut().filter(|item| item.mate == NOBODY);
        unpaired.for_each(|item| item.lookalike = NOBODY);
    }

    /// Pairs like leaves of which there are more or fewer than before.
    fn pair_repeated(&mut self) {
        self.group_in(Context::Path, LEAF[0], pair_prefix);
    }

    fn find_rivals(&mut self) {
        for gap in GAPS.into_iter().rev() {
            self.group_in(
                gap,
                |it| it.is_leaf.then_some([0; 3]),
                |nodes, saved, present| {
                    let rival = present.nodes().next().unwrap_or(NOBODY);
                    saved.nodes().for_each(|node| nodes[node].rival = rival);
                },
            );
        }
    }

    /// Notes in each node the sum of what `weigh` gives for its paired descendants.
    fn sum_descendants(&mut self, weigh: impl Fn(u16) -> u32) {
        let nodes = &mut self.nodes;
        nodes.items.iter_mut().for_each(|item| item.note = 0);
        for node in nodes.all().rev() {
            let Item { parent, note, .. } = nodes[node];
            if parent != NOBODY {
                let own = nodes[node].mate().map_or(0, |mate| weigh(mate.min(node)));
                nodes[parent].note = nodes[parent].note.wrapping_add(note).wrapping_add(own);
            }
        }
    }

    /// Pairs nodes of one kind that have the same paired descendants, the outermost first.
    fn pair_parents(&mut self) {
        self.sum_descendants(|saved| short_key([saved.into()]));
        for with_source in [1, 0] {
            let key = |nodes: &Nodes<'_>, node: u16| {
                let Item { note, kind, source, .. } = nodes[node];
                (note != 0).then(|| key([note, kind, source * with_source]))
            };
            self.group(key, pair_in_order);
        }
    }

    /// Pairs nodes that descendants have moved into or out of. One that is active follows what runs
    /// below it, and any other follows most of its descendants.
    fn pair_changed_parents(&mut self) {
        self.sum_descendants(|_| 1);
        let nodes = &mut self.nodes;
        for is_active in [true, false] {
            for node in nodes.saved() {
                let Item { mate, kind, source, note: count, .. } = nodes[node];
                if mate != NOBODY || count == 0 || nodes[node].is_active() != is_active {
                    continue;
                }
                let paired = nodes.branch(node).filter(|&it| nodes[it].mate != NOBODY);
                let lead = paired.clone().find(|&it| nodes[it].is_active());
                let lead = lead.or_else(|| paired.clone().nth(count as usize / 2));
                let found = lead.into_iter().flat_map(|lead| nodes.upwards(nodes[lead].mate));
                let found = found
                    .filter(|&it| nodes[it].mate == NOBODY && nodes[it].kind == kind)
                    .min_by_key(|&it| (nodes[it].source != source, nodes[it].note.abs_diff(count)));
                let Some(found) = found.filter(|&it| nodes.may_pair(node, it)) else { continue };
                let shared = paired.filter(|&it| nodes.branch(found).contains(&nodes[it].mate));
                if is_active || 2 * shared.count() >= count as usize {
                    nodes.pair(node, found);
                }
            }
        }
    }

    /// For two trees of one shape. A label may differ here, if the text does not. A control is not
    /// the same without any of its descendants.
    fn pair_by_position(&mut self, is_wanted: fn(&Item, &Item) -> bool) {
        let nodes = &mut self.nodes;
        for (saved, present) in nodes.saved().zip(nodes.present()).rev() {
            let (old, new) = (&nodes[saved], &nodes[present]);
            let is_same = (old.label == new.label || old.source == new.source)
                && (old.is_leaf || nodes.overlaps(saved, present));
            if old.mate == NOBODY && new.mate == NOBODY && is_same && is_wanted(old, new) {
                nodes.pair(saved, present);
            }
        }
    }

    /// Whether some present node that is unpaired may be this saved one.
    pub fn has_lookalike(&self, saved: u16) -> bool {
        let nodes = &self.nodes;
        let mut free =
            nodes.present().filter(|&it| nodes[it].mate == NOBODY && nodes.may_pair(saved, it));
        free.any(|node| {
            let is_shared =
                |sign: Sign| sign(&nodes[saved]).is_some_and(|it| sign(&nodes[node]) == Some(it));
            is_shared(LABEL)
                || is_shared(TEXT)
                || (node == nodes[saved].rival && is_shared(RETUNED[1]))
        })
    }
}

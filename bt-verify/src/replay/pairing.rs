//! Finding each recorded node in today's tree. Surer signs are tried first.

use pleach_observe::TracedNode;
use pleach_runtime::shape::NodeId;
use rustc_hash::FxHashMap;

/// What a node is known by. It has none of this sort if it gives `None`.
type Sign = fn(&TracedNode) -> Option<String>;

const SIGNS: [Sign; 5] = [
    |node| has_label(node).then(|| format!("{}: {}", node.label, node.source)),
    |node| has_label(node).then(|| node.label.clone()),
    |node| Some(format!("{:?} => {}", node.arm, node.source)),
    |node| Some(node.source.clone()),
    |node| Some(without_literals(&node.source)),
];

fn has_label(node: &TracedNode) -> bool {
    node.label != node.source
}

/// So that a node is still found after its numbers or its texts were tuned.
fn without_literals(source: &str) -> String {
    let (mut kept, mut is_in_number) = (String::new(), false);
    for letter in source.split('"').step_by(2).flat_map(str::chars) {
        let is_in_word = kept.ends_with(|last: char| last.is_alphanumeric() || last == '_');
        is_in_number = letter.is_ascii_digit() && !is_in_word
            || is_in_number && (letter.is_alphanumeric() || matches!(letter, '.' | '_'));
        kept.extend((!is_in_number).then_some(letter));
    }
    kept
}

pub fn has_children(nodes: &[TracedNode]) -> Vec<bool> {
    let mut has_children = vec![false; nodes.len()];
    nodes.iter().filter_map(|it| it.parent).for_each(|it| has_children[it.index()] = true);
    has_children
}

/// For each `old` node, the same among the `new` ones.
pub fn pair(old: &[TracedNode], new: &[TracedNode]) -> Vec<Option<NodeId>> {
    let mut pairing =
        Pairing { nodes: [old, new], mates: [old, new].map(|it| vec![None; it.len()]) };
    for sign in SIGNS {
        pairing.pair_by(|_, _, node| sign(node));
    }
    // Like nodes that have become more or fewer are told apart by the paired node before them.
    for sign in SIGNS {
        while pairing.pair_by(|pairing, (side, index), node| {
            let before = index.checked_sub(1).filter(|&it| pairing.mates[side][it].is_some())?;
            let before = if side == 0 { before } else { pairing.mates[side][before]? };
            Some(format!("{before} {}", sign(node)?))
        }) {}
    }
    // A node with children may have other arguments, as long as it is above the same ones.
    for index in (0..old.len()).rev() {
        let parents = pairing.mates[0][index].and_then(|it| old[index].parent.zip(new[it].parent));
        if let Some((one, other)) =
            parents.filter(|it| old[it.0.index()].kind == new[it.1.index()].kind)
        {
            pairing.join(one.index(), other.index());
        }
    }
    pairing.mates[0].iter().map(|mate| mate.map(|it| NodeId::new(it as u32))).collect()
}

struct Pairing<'a> {
    /// The old ones, and the new ones.
    nodes: [&'a [TracedNode]; 2],
    mates: [Vec<Option<usize>>; 2],
}

impl Pairing<'_> {
    /// Pairs, in order, the nodes with a key of which both trees have as many. Says whether there were any.
    fn pair_by(
        &mut self,
        key: impl Fn(&Self, (usize, usize), &TracedNode) -> Option<String>,
    ) -> bool {
        let mut groups = FxHashMap::<String, [Vec<usize>; 2]>::default();
        for (side, nodes) in self.nodes.into_iter().enumerate() {
            for (index, node) in
                nodes.iter().enumerate().filter(|it| self.mates[side][it.0].is_none())
            {
                if let Some(key) = key(self, (side, index), node) {
                    groups.entry(key).or_default()[side].push(index);
                }
            }
        }
        let groups = groups.into_values().filter(|[old, new]| old.len() == new.len());
        let pairs = groups.flat_map(|[old, new]| old.into_iter().zip(new));
        pairs.filter(|&(old, new)| self.join(old, new)).count() > 0
    }

    /// A node may gain a label, but one that has a label must keep it.
    fn join(&mut self, old: usize, new: usize) -> bool {
        let (one, other) = (&self.nodes[0][old], &self.nodes[1][new]);
        let are_free = self.mates[0][old].is_none() && self.mates[1][new].is_none();
        let fits = are_free && (!has_label(one) || one.label == other.label);
        if fits {
            (self.mates[0][old], self.mates[1][new]) = (Some(new), Some(old));
        }
        fits
    }
}

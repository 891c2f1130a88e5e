//! Leaves whose text says one thing, and whose place or label says another.
//!
//! Leaves that differ only in their numbers are a *family*. A patch can give one of them the numbers
//! of another, or move one and retune it. Such a leaf gets a `lookalike`, and a load is refused
//! wherever it matters which of the two is right.

use super::nodes::{Item, NOBODY, Nodes};
use super::pairing::{Context, Group, LEAF, Pairing, key, pair_if_unique, pair_in_order};

pub(super) fn family(item: &Item) -> Option<u64> {
    (item.without_numbers != 0).then(|| key([item.without_numbers.into(), item.kind]))
}

fn unlabelled_family(nodes: &Nodes<'_>, node: u16) -> Option<u64> {
    family(&nodes[node]).filter(|_| nodes[node].label == 0)
}

/// Whether a family is as large as it was, and a member has the numbers that another had. Steps that
/// have only changed places are not retuned, but waits may be.
fn is_shifted(nodes: &Nodes<'_>, saved: Group<'_>, present: Group<'_>) -> bool {
    let is_taken = |(old, new): (u16, u16)| {
        nodes[old].source != nodes[new].source && nodes[old].lookalike != NOBODY
    };
    saved.nodes().len() == present.nodes().len()
        && saved.nodes().zip(present.nodes()).any(is_taken)
        && (present.nodes().all(|it| nodes[it].is_inert())
            || saved.nodes().any(|it| nodes[it].lookalike == NOBODY))
}

/// The arms and the parents that lead to a node.
fn lineage(nodes: &Nodes<'_>, node: u16) -> u64 {
    key(nodes.upwards(node).flat_map(|it| {
        let Item { kind, source, arm, is_leaf, .. } = nodes[it];
        [kind, if is_leaf { 0 } else { source }, arm.into()]
    }))
}

/// The contexts must be noted. Nothing doubts a wait later, so it needs the very same parents.
fn stands_alike(nodes: &Nodes<'_>, old: u16, new: u16) -> bool {
    let is_under = |it: u16| lineage(nodes, it) == lineage(nodes, old);
    nodes[old].note == nodes[new].note
        && (is_under(new)
            || !(nodes[new].is_inert() || nodes[old].lookalike().is_some_and(is_under)))
}

impl Pairing<'_> {
    /// Pairs a family in order if it stands where it stood, though its texts would pair it otherwise.
    pub fn pair_shifted(&mut self) {
        self.group(
            |nodes, node| LEAF[1](&nodes[node]).map(key),
            |nodes, saved, present| {
                saved
                    .nodes()
                    .zip(present.nodes())
                    .for_each(|(old, new)| nodes[old].lookalike = new);
            },
        );
        self.nodes.items.iter_mut().for_each(|item| item.note = 0);
        self.group(unlabelled_family, |nodes, saved, present| {
            if is_shifted(nodes, saved, present) {
                saved.nodes().chain(present.nodes()).for_each(|it| nodes[it].note = 1);
            }
        });
        if self.nodes.items.iter().any(|item| item.note == 1) {
            // The other leaves are the neighbours to go by.
            for sign in LEAF {
                self.group(
                    |nodes, node| sign(&nodes[node]).filter(|_| nodes[node].note == 0).map(key),
                    pair_if_unique,
                );
            }
            self.note_context(Context::Before);
            self.group(unlabelled_family, |nodes, saved, present| {
                let mut pairs = saved.nodes().zip(present.nodes());
                if is_shifted(nodes, saved, present)
                    && pairs.all(|(old, new)| stands_alike(nodes, old, new))
                {
                    pair_in_order(nodes, saved, present);
                }
            });
        }
        let nodes = &mut self.nodes;
        for node in nodes.saved() {
            let is_retuned = |it: u16| {
                nodes[it].mate().is_some_and(|mate| nodes[mate].source != nodes[it].source)
            };
            let is_doubted = |it: u16| is_retuned(node) && is_retuned(it) && !nodes[it].is_inert();
            if !nodes[node].lookalike().is_some_and(is_doubted) {
                nodes[node].lookalike = NOBODY;
            }
        }
    }

    /// What was remembered under one label is not handed to another for the sake of a retuned leaf, or
    /// of a subtree that both use.
    pub fn part_relabelled(&mut self) {
        let nodes = &mut self.nodes;
        for node in nodes.saved() {
            let Item { label, kind, mate, is_leaf, end, .. } = nodes[node];
            let is_relabelled = mate == NOBODY || (!is_leaf && nodes[mate].label != label);
            if label == 0 || node + 1 == end || !is_relabelled {
                continue;
            }
            let own = if is_leaf { nodes.branch(node + 1) } else { nodes.branch(node) };
            let mut paired = own.clone().filter(|&it| it != node && nodes[it].mate != NOBODY);
            let is_other = |it: u16| {
                let other = &nodes[it];
                (other.kind == kind && other.label != 0 && (other.mate == NOBODY || it == mate))
                    && nodes.branch(it).any(|it| nodes[it].remembers_steps())
            };
            let is_unsure = |it: u16| {
                let item = &nodes[it];
                item.label == 0 && !(item.is_leaf && item.source == nodes[item.mate].source)
            };
            if paired
                .all(|it| (is_leaf || is_unsure(it)) && nodes.upwards(nodes[it].mate).any(is_other))
            {
                for it in own {
                    if let Some(mate) = nodes[it].mate() {
                        (nodes[it].mate, nodes[mate].mate) = (NOBODY, NOBODY);
                    }
                }
            }
        }
    }

    /// A leaf that was not found may be any new one of its family, unless a label says otherwise.
    pub fn find_moved(&mut self) {
        let may_have_moved = |nodes: &Nodes<'_>, node: u16| {
            let mut lost = nodes.upwards(node).take_while(|&it| nodes[it].mate == NOBODY);
            if node < nodes.split {
                lost.all(|it| nodes[it].label == 0)
            } else {
                !nodes[node].is_inert()
            }
        };
        self.group(
            |nodes, node| family(&nodes[node]).filter(|_| may_have_moved(nodes, node)),
            |nodes, saved, present| {
                let is_remembered =
                    |&it: &u16| nodes.upwards(it).any(|it| nodes[it].remembers_steps());
                let new = present.nodes().find(is_remembered).or(present.nodes().next());
                saved.nodes().for_each(|it| nodes[it].lookalike = new.unwrap_or(NOBODY));
            },
        );
    }
}

//! Finding each saved node in the present tree. Surer signs are tried first.

use super::nodes::{Item, NOBODY, Nodes, Standing};

/// Each round can tell apart the like nodes of one more level of subtrees.
const MAX_ROUNDS: usize = 32;

type Sign = fn(&Item) -> Option<[u32; 3]>;

/// What a node is known by, without a look at its surroundings.
const SIGNS: [Sign; 5] = [
    |it| (it.label != 0).then_some([it.label, it.source, it.arm.into()]),
    |it| (it.label != 0).then_some([it.label, 0, 0]),
    |it| it.is_leaf.then_some([it.source, it.kind, it.arm.into()]),
    |it| it.is_leaf.then_some([it.source, it.kind, 0]),
    |it| (it.is_leaf && it.bindings != 0).then_some([it.bindings.into(), it.kind, 0]),
];

pub(super) struct Pairing<'a> {
    pub nodes: Nodes<'a>,
    /// Room to sort the nodes in: a key, with the node in its lowest 16 bits.
    pub keys: &'a mut [u64],
}

/// The saved or the present nodes that share a key, in order.
#[derive(Clone, Copy)]
pub(super) struct Group<'a>(&'a [u64]);

impl Group<'_> {
    pub fn nodes(self) -> impl ExactSizeIterator<Item = u16> + Clone {
        self.0.iter().map(|&key| key as u16)
    }

    fn only(self) -> Option<u16> {
        self.nodes().next().filter(|_| self.0.len() == 1)
    }
}

fn mix(hash: u64, word: u32) -> u64 {
    let mixed = (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

pub(super) fn key(words: impl IntoIterator<Item = u32>) -> u64 {
    words.into_iter().fold(1, mix)
}

impl Pairing<'_> {
    /// The saved nodes that are active must be marked so.
    pub fn run(&mut self) {
        for sign in SIGNS {
            self.pair_unique(sign);
        }
        for _ in 0..MAX_ROUNDS {
            let before = self.unpaired();
            self.pair_parents();
            for sign in SIGNS {
                self.pair_within_parents(sign);
            }
            if self.unpaired() == before {
                break;
            }
        }
        self.pair_changed_parents();
        for sign in SIGNS {
            self.pair_within_parents(sign);
        }
        self.pair_parents();
        if self.nodes.has_same_shape() {
            self.pair_by_position();
        }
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

    fn pair_unique(&mut self, sign: Sign) {
        self.group(
            |nodes, node| sign(&nodes[node]).map(key),
            |nodes, saved, present| {
                if let (Some(saved), Some(present)) = (saved.only(), present.only()) {
                    nodes.pair(saved, present);
                }
            },
        );
    }

    /// Pairs like nodes that have the same paired ancestor. If there are several, there must be as
    /// many as before, each after the same paired node.
    fn pair_within_parents(&mut self, sign: Sign) {
        let nodes = &mut self.nodes;
        let name = |nodes: &Nodes<'_>, node: u16| nodes[node].mate().map(|mate| mate.min(node));
        let mut previous = NOBODY;
        for node in nodes.all() {
            let parent = nodes[node].parent;
            let ancestor = if parent == NOBODY {
                previous = NOBODY;
                NOBODY
            } else {
                name(nodes, parent).unwrap_or(nodes[parent].note as u16)
            };
            nodes[node].note = u32::from(previous) << 16 | u32::from(ancestor);
            previous = name(nodes, node).unwrap_or(previous);
        }
        self.group(
            |nodes, node| Some(mix(key(sign(&nodes[node])?), nodes[node].note & 0xffff)),
            |nodes, saved, present| {
                let pairs = saved.nodes().zip(present.nodes());
                let is_in_step = pairs.clone().all(|(a, b)| nodes[a].note == nodes[b].note);
                if saved.0.len() == present.0.len() && (saved.0.len() == 1 || is_in_step) {
                    pairs.for_each(|(saved, present)| nodes.pair(saved, present));
                }
            },
        );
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
        self.sum_descendants(|saved| (mix(1, saved.into()) >> 32) as u32 | 1);
        for with_source in [1, 0] {
            self.group(
                |nodes, node| {
                    let Item { note, kind, source, .. } = nodes[node];
                    (note != 0).then(|| key([note, kind, source * with_source]))
                },
                |nodes, saved, present| {
                    saved.nodes().zip(present.nodes()).for_each(|(a, b)| nodes.pair(a, b));
                },
            );
        }
    }

    /// Pairs nodes that descendants have moved into or out of. One that is active follows what runs
    /// below it, and any other follows most of its descendants.
    fn pair_changed_parents(&mut self) {
        self.sum_descendants(|_| 1);
        let nodes = &mut self.nodes;
        for is_active in [true, false] {
            for node in nodes.saved() {
                let Item { mate, kind, source, note: count, standing, .. } = nodes[node];
                if mate != NOBODY || count == 0 || (standing == Standing::Active) != is_active {
                    continue;
                }
                let paired = nodes.branch(node).filter(|&it| nodes[it].mate != NOBODY);
                let lead = paired.clone().find(|&it| nodes[it].standing == Standing::Active);
                let lead = lead.or_else(|| paired.clone().nth(count as usize / 2));
                let found = lead.into_iter().flat_map(|lead| nodes.upwards(nodes[lead].mate));
                let found = found
                    .filter(|&it| nodes[it].mate == NOBODY && nodes[it].kind == kind)
                    .min_by_key(|&it| (nodes[it].source != source, nodes[it].note.abs_diff(count)));
                let Some(found) = found else { continue };
                let shared = paired.filter(|&it| nodes.branch(found).contains(&nodes[it].mate));
                if is_active || 2 * shared.count() >= count as usize {
                    nodes.pair(node, found);
                }
            }
        }
    }

    fn pair_by_position(&mut self) {
        let split = self.nodes.split;
        let is_free = |nodes: &Nodes<'_>, saved: u16| {
            nodes[saved].mate == NOBODY && nodes[saved + split].mate == NOBODY
        };
        // Nodes that read as they did come first, so that they are no rivals of those that changed.
        for sign in &SIGNS[..4] {
            for saved in self.nodes.saved() {
                let [before, now] = [saved, saved + split].map(|node| sign(&self.nodes[node]));
                if is_free(&self.nodes, saved) && before.is_some() && before == now {
                    self.nodes.pair(saved, saved + split);
                }
            }
        }
        self.nodes.items.iter_mut().for_each(|item| item.note = 0);
        for sign in [SIGNS[1], SIGNS[3]] {
            self.group(
                |nodes, node| sign(&nodes[node]).map(key),
                |nodes, _, claimed| claimed.nodes().for_each(|node| nodes[node].note = 1),
            );
        }
        for saved in self.nodes.saved() {
            if is_free(&self.nodes, saved) && self.nodes[saved + split].note == 0 {
                self.nodes.pair(saved, saved + split);
            }
        }
    }

    /// Whether some present node that is unpaired reads like this saved one.
    pub fn has_lookalike(&self, saved: u16) -> bool {
        let free = self.nodes.present().filter(|&node| self.nodes[node].mate == NOBODY);
        free.into_iter().any(|node| {
            [SIGNS[1], SIGNS[3]].iter().any(|sign| {
                sign(&self.nodes[saved]).is_some_and(|it| sign(&self.nodes[node]) == Some(it))
            })
        })
    }
}

//! Knowing a node again in another run, when its tree may have been edited.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use pleach_observe::private::without_layout;
use pleach_runtime::shape::{Node, NodeId, Shape};

/// For each node, an identity: descriptions that fit no other node, hashed, and joined by dots.
///
/// The most exact comes first. A node of another run is the one that fits the first description
/// that any node fits.
pub(crate) struct Identities {
    pub(crate) of_nodes: Vec<String>,
    owners: HashMap<u64, Option<NodeId>>,
}

impl Identities {
    pub(crate) fn new(shape: &'static Shape) -> Self {
        let descriptions = describe(shape);
        let mut owners = HashMap::new();
        for (node, descriptions) in shape.nodes().zip(&descriptions) {
            for &description in descriptions {
                owners.entry(description).and_modify(|it| *it = None).or_insert(Some(node.id()));
            }
        }
        let identity = |descriptions: &[u64; 4]| {
            let own = descriptions.iter().filter(|it| owners[it].is_some());
            Vec::from_iter(own.map(|it| format!("{it:x}"))).join(".")
        };
        Self { of_nodes: descriptions.iter().map(identity).collect(), owners }
    }

    pub(crate) fn find(&self, identity: &str) -> Option<NodeId> {
        identity.split('.').find_map(|it| *self.owners.get(&u64::from_str_radix(it, 16).ok()?)?)
    }
}

/// A node is known by its whole path, by its label within what has a name above it, by its label
/// alone, or, if only its label has changed, by its source and its parent.
fn describe(shape: &'static Shape) -> Vec<[u64; 4]> {
    let parent_of = |node: Node| node.parent().map(|parent| parent.id().index());
    let arm_of = |node: Node| node.arm().map(without_layout);
    let among_siblings = |node: Node| (parent_of(node), arm_of(node), without_layout(node.label()));
    let mut twins = HashMap::<_, u32>::new();
    let ranks = Vec::from_iter(
        shape
            .nodes()
            .map(|node| *twins.entry(among_siblings(node)).and_modify(|it| *it += 1).or_insert(1)),
    );

    let (mut descriptions, mut scopes) = (Vec::<[u64; 4]>::new(), Vec::new());
    for (node, rank) in shape.nodes().zip(ranks) {
        let (label, source) = (&without_layout(node.label()), &without_layout(node.source()));
        let (above, scope) = parent_of(node).map_or((0, 0), |it| (descriptions[it][0], scopes[it]));
        // Once a twin is added or removed, nothing says which is which.
        let path = hash(("path", above, arm_of(node), label, rank, twins[&among_siblings(node)]));
        let scoped = hash(("scoped", scope, label));
        let has_name = label != source || node.kind().name() == "Use";
        scopes.push(if has_name { scoped } else { scope });
        descriptions.push([path, scoped, hash(("label", label)), hash(("source", above, source))]);
    }
    descriptions
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

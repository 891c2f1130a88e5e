//! Finding nodes by their labels.

use std::iter::successors;

use pleach_runtime::shape::{Kind, Node, NodeId, Role};

use crate::link::Layout;

/// The most names that a message lists.
const MOST_LISTED: usize = 5;

/// The node that `name` stands for. A word or a rule of a `logic!` tree stands for all its uses, and
/// so does a node after the name of its subtree.
///
/// # Panics
///
/// If there is no such node, or more than one.
#[track_caller]
pub fn find(layout: &Layout, name: &str) -> Vec<NodeId> {
    if let Some(all) = registered(layout, name).filter(|all| !all.is_empty()) {
        return all.to_vec();
    }
    let tree = layout.shape.name();
    let found = matches(layout, name);
    if found.is_empty() {
        if let Some(all) = in_each_use(layout, name) {
            return all;
        }
        panic!("`{tree}` has no node called {name:?}. The nearest are {}", nearest(layout, name));
    }
    if !is_one_node(layout, &found) {
        let places = found.iter().take(MOST_LISTED).map(|&id| {
            let location = layout.node(id).location();
            match unique_name(layout, id) {
                Some(name) => format!("\n  {name:?}, at {location}"),
                None => format!("\n  the one at {location}, once it has a label of its own"),
            }
        });
        let (count, places) = (found.len(), String::from_iter(places));
        let mut shared =
            layout.parts.iter().map(|it| format!("{}/{name}", it.blueprint.shape.name()));
        let shared = shared.find(|it| in_each_use(layout, it).is_some_and(|all| all == found));
        let all = shared.map(|it| format!("\nor all of them as {it:?}")).unwrap_or_default();
        panic!(
            "`{tree}` has {count} nodes called {name:?}. Name one as \"outer/inner\":{places}{all}"
        );
    }
    found
}

/// The same for a rule or an assumption. In a loaded mission it stands for all such nodes, however many.
#[track_caller]
pub fn find_each(layout: &Layout, name: &str) -> Vec<NodeId> {
    if layout.mission().is_none() {
        return find(layout, name);
    }
    if let Some((own, all)) = last_id(layout, name) {
        return all.iter().copied().filter(|&id| is_called(layout, (id, own), name)).collect();
    }
    let found = matches(layout, name);
    if found.is_empty() { in_each_use(layout, name).unwrap_or_default() } else { found }
}

/// No label can take a node out of these, or put one among them.
fn registered<'a>(layout: &'a Layout, id: &str) -> Option<&'a [NodeId]> {
    layout.mission()?.registered.get(id).map(Vec::as_slice)
}

/// The ID at the end of a path, and its nodes. An ID may itself have a slash.
fn last_id<'a>(layout: &'a Layout, path: &'a str) -> Option<(&'a str, &'a [NodeId])> {
    let mut ends = successors(Some(path), |end| Some(end.split_once('/')?.1));
    ends.find_map(|id| Some((id, registered(layout, id)?)))
}

pub fn exists(layout: &Layout, name: &str) -> bool {
    last_id(layout, name).is_some()
        || !matches(layout, name).is_empty()
        || in_each_use(layout, name).is_some()
}

/// The children of a `Priority` that have this condition.
pub fn arms(layout: &Layout, condition: &str) -> Vec<NodeId> {
    let bare = |text: &str| String::from_iter(text.split_whitespace());
    let is_meant = |&id: &NodeId| {
        layout.parent(id).is_some_and(|it| layout.kind(it) == Kind::Priority)
            && layout.node(id).arm().is_some_and(|arm| arm != "_" && bare(arm) == bare(condition))
    };
    layout.ids().filter(is_meant).collect()
}

/// For `"Subtree/inner"`, the one such node in each use of that subtree.
fn in_each_use(layout: &Layout, name: &str) -> Option<Vec<NodeId>> {
    let (subtree, inner) = name.split_once('/')?;
    let (roots, found) = (layout.roots_of(subtree), matches(layout, inner));
    let only_in = |&root: &NodeId| {
        let mut within = found.iter().copied().filter(|&id| layout.contains(root, id));
        within.next().filter(|_| within.next().is_none())
    };
    roots.iter().map(only_in).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

fn matches(layout: &Layout, name: &str) -> Vec<NodeId> {
    let exact = Vec::from_iter(layout.ids().filter(|&id| layout.node(id).label() == name));
    if !exact.is_empty() {
        return exact;
    }
    let called = |own: fn(Node) -> Option<&'static str>| {
        let is_meant = |&id: &NodeId| {
            own(layout.node(id)).is_some_and(|own| is_called(layout, (id, own), name))
        };
        Some(Vec::from_iter(layout.ids().filter(is_meant))).filter(|found| !found.is_empty())
    };
    called(|node| Some(node.label())).or_else(|| called(xml_id)).unwrap_or_default()
}

/// The ID of a node from XML that has no label. Its source is that and then its attributes.
fn xml_id(node: Node) -> Option<&'static str> {
    let is_from_xml = !node.location().file.ends_with(".rs");
    let (before, _) = node.source().split_once("=\"")?;
    let id = before.rsplit_once(' ')?.0;
    (is_from_xml && node.label() == node.source()).then_some(id)
}

/// Whether `name` is the node's `own`, after the labels of any of its ancestors.
fn is_called(layout: &Layout, (id, own): (NodeId, &str), name: &str) -> bool {
    let Some(mut outer) = name.strip_suffix(own) else { return false };
    for above in layout.upward(id).skip(1) {
        let last = outer.rsplit('/').nth(1);
        let has_id =
            |id: &&str| registered(layout, id).is_some_and(|all| all.binary_search(&above).is_ok());
        let ids = xml_id(layout.node(above)).into_iter().chain(last.filter(has_id));
        let mut names = [layout.node(above).label()].into_iter().chain(ids);
        let rest =
            outer.strip_suffix('/').and_then(|it| names.find_map(|name| it.strip_suffix(name)));
        outer = rest.filter(|rest| rest.is_empty() || rest.ends_with('/')).unwrap_or(outer);
    }
    outer.is_empty()
}

fn is_one_node(layout: &Layout, found: &[NodeId]) -> bool {
    let is_word = |&id: &NodeId| {
        let kind = layout.node(id).kind();
        kind == Kind::Rule || matches!(kind.role(), Role::Condition | Role::Action)
    };
    let in_one_tree = |first| found.iter().all(|&id| layout.contains(first, id));
    found.len() == 1
        || found.iter().all(is_word)
            && layout.rules_around(found[0]).is_some_and(|part| in_one_tree(part.first))
}

/// The shortest name that tells a node from the others of its label.
fn unique_name(layout: &Layout, id: NodeId) -> Option<String> {
    let label = |id| layout.node(id).label();
    let mut names = Vec::from_iter(
        layout.upward(id).skip(1).map(|above| format!("{}/{}", label(above), label(id))),
    );
    let mut path = vec![label(id)];
    for above in layout.upward(id).skip(1) {
        path.insert(0, label(above));
    }
    names.push(path.join("/"));
    names.into_iter().find(|name| matches(layout, name) == [id])
}

fn nearest(layout: &Layout, name: &str) -> String {
    let mut labels = Vec::from_iter(layout.ids().map(|id| layout.node(id).label()));
    labels.sort_unstable();
    labels.dedup();
    let inner = name.rsplit('/').next().unwrap_or(name);
    let likeness =
        |label: &str| strsim::jaro_winkler(label, name).max(strsim::jaro_winkler(label, inner));
    let mut ranked = Vec::from_iter(labels.into_iter().map(|label| (likeness(label), label)));
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let quoted = ranked.iter().take(MOST_LISTED).map(|(_, label)| format!("{label:?}"));
    Vec::from_iter(quoted).join(", ")
}

//! Picks the main tree, and finds those that it uses.

use std::collections::{BTreeMap, BTreeSet};

use super::document::Element;
use super::library::{Definition, Library};
use super::node;
use crate::limits::{MAX_EXPANDED_NODES, MAX_NODES, MAX_SUBTREE_NESTING};
use crate::model::{Kind, Node, Tree};
use crate::report::{Reports, listed, nearest};
use crate::source::{Place, Sources, brief};

/// `how` tells the user how to choose.
pub fn main_tree<'a>(
    library: &'a Library,
    chosen: Option<&str>,
    how: &str,
    reports: &mut Reports,
) -> Option<&'a Definition> {
    let named = chosen.map(|id| (id, None));
    let named = named.or(library.main.as_ref().map(|(id, place)| (id.as_str(), Some(*place))));
    let mut used = BTreeSet::new();
    library.trees.values().for_each(|tree| subtrees_of(&tree.element, &mut used));
    let unused: Vec<_> = library.trees.values().filter(|it| !used.contains(&*it.id)).collect();
    match (named, &unused[..]) {
        (Some((id, _)), _) if library.trees.contains_key(id) => return library.trees.get(id),
        (Some(_), [only]) if only.element.value("ID").is_none() => return Some(only),
        (Some((id, place)), _) => reports.error(place, missing(library, id)),
        (None, [only]) => return Some(only),
        (None, []) if library.trees.is_empty() => {
            let first_line = Place { file: 0, start: 0, end: 0 };
            reports.error(first_line, "there is no tree here; add a `<BehaviorTree>`");
        }
        // They are in a circle, which linking any of them will show.
        (None, []) => return library.trees.values().next(),
        (None, several @ [_, second, ..]) => {
            let ids = listed(several.iter().map(|tree| tree.id.as_str()));
            let fix = format!("choose one with {how}, or with `main_tree_to_execute` on `<root>`");
            reports
                .error(second.element.place, format!("{ids} could each be the main tree; {fix}"));
        }
    }
    None
}

pub fn subtrees_of<'a>(element: &'a Element, ids: &mut BTreeSet<&'a str>) {
    let is_subtree = element.name.starts_with("SubTree");
    ids.extend(element.value("ID").filter(|_| is_subtree));
    element.children.iter().for_each(|child| subtrees_of(child, ids));
}

fn missing(library: &Library, id: &str) -> String {
    let ids = library.trees.keys().map(String::as_str);
    let fix = match nearest(id, ids.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if library.has_ros_include => "`ros_pkg` is not searched, so give its file too".into(),
        None => format!("give or `<include>` its file (these have {})", listed(ids)),
    };
    format!("there is no tree `{}`; {fix}", brief(id))
}

/// Each tree after all that it uses, so `main` is the last.
pub fn link(
    library: &Library,
    main: &Definition,
    own: &BTreeSet<String>,
    sources: &Sources,
    reports: &mut Reports,
) -> Vec<Tree> {
    let (trees, sizes, open, linked) = Default::default();
    let mut linker = Linker { library, own, sources, reports, trees, sizes, open, linked };
    let last = linker.tree(main);
    if linker.sizes[last].nodes > MAX_EXPANDED_NODES {
        let limit = format!("a tree has at most {MAX_EXPANDED_NODES} nodes with its subtrees");
        linker.reports.error(main.element.place, format!("{limit}; make several trees of this"));
    }
    linker.trees
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    /// How many levels of subtrees there are below.
    levels: usize,
}

struct Linker<'a> {
    library: &'a Library,
    own: &'a BTreeSet<String>,
    sources: &'a Sources,
    reports: &'a mut Reports,
    trees: Vec<Tree>,
    sizes: Vec<Size>,
    /// The trees whose subtrees are being linked.
    open: Vec<&'a str>,
    linked: BTreeMap<&'a str, usize>,
}

impl<'a> Linker<'a> {
    fn tree(&mut self, definition: &'a Definition) -> usize {
        if let Some(&index) = self.linked.get(&*definition.id) {
            return index;
        }
        if let Some(earlier) = definition.replaces {
            let (id, earlier) = (brief(&definition.id), self.sources.position(earlier));
            let message = format!("this replaces the tree `{id}` at {earlier}; rename one");
            self.reports.warn(definition.element.place, message);
        }
        let mut tree = node::tree(definition, &self.library.palette, self.own, self.reports);
        if tree
            .root
            .descendants()
            .map(|node| 1 + usize::from(!node.hooks.is_empty()))
            .sum::<usize>()
            > MAX_NODES
        {
            let limit = format!(
                "one `<BehaviorTree>` has at most {MAX_NODES} nodes, and one with scripts counts twice"
            );
            self.reports.error(tree.place, format!("{limit}; move a part into a subtree"));
        }
        self.open.push(&definition.id);
        // Without recursion through the nodes, which would multiply the two limits of nesting.
        let (mut size, mut pending) = (Size::default(), vec![&mut tree.root]);
        while let Some(node) = pending.pop() {
            node.replaces_tree &= self.library.trees.contains_key(&node.id);
            let below = self.subtree(node).unwrap_or_else(|message| {
                self.reports.error(node.place, message);
                node.kind = Kind::Faulty;
                Size::default()
            });
            size.nodes = size.nodes.saturating_add(below.nodes).saturating_add(1);
            size.levels = size.levels.max(below.levels);
            pending.extend(node.children.iter_mut().rev());
        }
        self.open.pop();
        self.linked.insert(&definition.id, self.trees.len());
        self.trees.push(tree);
        self.sizes.push(size);
        self.trees.len() - 1
    }

    /// Links the node if it is a subtree, and gives the size of what it stands for.
    fn subtree(&mut self, node: &mut Node) -> Result<Size, String> {
        let Kind::Subtree(subtree) = &mut node.kind else { return Ok(Size::default()) };
        let Some(definition) = self.library.trees.get(&node.id) else {
            let is_wasted = self.reports.is_full();
            return Err(if is_wasted {
                "no such tree".into()
            } else {
                missing(self.library, &node.id)
            });
        };
        if let Some(first) = self.open.iter().position(|&id| id == node.id) {
            let circle: Vec<_> = self.open[first..].iter().map(|id| brief(id)).collect();
            let (circle, id) = (circle.join("` uses `"), brief(&node.id));
            return Err(format!("`{circle}` uses `{id}`, in a circle; to repeat, use `<Repeat>`"));
        }
        let too_deep =
            format!("subtrees nest at most {MAX_SUBTREE_NESTING} deep; write one in place");
        if self.open.len() > MAX_SUBTREE_NESTING {
            return Err(too_deep);
        }
        subtree.tree = self.tree(definition);
        let size = self.sizes[subtree.tree];
        if self.open.len() + size.levels > MAX_SUBTREE_NESTING {
            return Err(too_deep);
        }
        Ok(Size { levels: size.levels + 1, ..size })
    }
}

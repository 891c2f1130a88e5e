//! A whole model: its nodes, and a part for each piece in each place of use.

use std::iter;

use pleach_machine::tree::{Op, Row};
use pleach_runtime::shape::{Kind, Node, NodeId, Shape};

use super::blueprint::{Blueprint, Mission};
use super::part::{Part, PartId, parts};
use crate::exact::Maker;
use crate::keys::Keys;

const MOST_NODES: usize = 1 << 20;

pub struct Layout {
    pub shape: &'static Shape,
    nodes: Vec<Entry>,
    /// The first has the root.
    pub parts: Vec<Part>,
    pub keys: Keys,
}

struct Entry {
    node: Node,
    kind: Kind,
    /// Where it lies, unless it is in a `logic!` tree.
    place: Option<(PartId, Row)>,
    parent: Option<NodeId>,
    /// The id after that of its last descendant.
    end: usize,
    has_start: bool,
    is_exact: bool,
}

impl Layout {
    #[track_caller]
    pub fn new(blueprint: Blueprint) -> Self {
        let (shape, count) = (blueprint.shape, blueprint.shape.node_count());
        assert!(
            count <= MOST_NODES,
            "`{}` has {count} nodes with its subtrees, and a model can have {MOST_NODES}",
            shape.name()
        );
        let entry = |node: Node| Entry {
            node,
            kind: node.kind(),
            place: None,
            parent: node.parent().map(Node::id),
            end: 0,
            has_start: false,
            is_exact: false,
        };
        let mut nodes = Vec::from_iter(shape.nodes().map(entry));
        for index in (0..count).rev() {
            let end = nodes[index].end.max(index + 1);
            nodes[index].end = end;
            if let Some(parent) = nodes[index].parent {
                nodes[parent.index()].end = nodes[parent.index()].end.max(end);
            }
        }

        let mut layout = Self { shape, nodes, parts: Vec::new(), keys: Keys::default() };
        (layout.parts, layout.keys) = parts(&layout, blueprint);
        for id in layout.parts.iter().flat_map(Part::with_start) {
            layout.nodes[id.index()].has_start = true;
        }
        for id in layout.parts.iter().flat_map(Part::exact) {
            layout.nodes[id.index()].is_exact = true;
        }
        for (id, part) in layout.parts.iter().enumerate() {
            for row in part.written_rows() {
                layout.nodes[part.node(row).index()].place = Some((id, row));
            }
        }
        layout
    }

    pub fn mission(&self) -> Option<&Mission> {
        self.parts[0].blueprint.mission.as_ref()
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId::new)
    }

    /// A value for each node.
    pub fn for_each_node<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; self.nodes.len()]
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id.index()].node
    }

    pub fn kind(&self, id: NodeId) -> Kind {
        self.nodes[id.index()].kind
    }

    fn place(&self, id: NodeId) -> Option<(&Part, Row)> {
        self.nodes[id.index()].place.map(|(part, row)| (&self.parts[part], row))
    }

    /// `None` in a `logic!` tree.
    pub fn op(&self, id: NodeId) -> Option<&Op> {
        self.place(id).map(|(part, row)| part.piece.tree.op(row))
    }

    /// What builds it, if it is an exact `@` node.
    pub fn maker(&self, id: NodeId) -> Option<&Maker> {
        self.place(id).and_then(|(part, row)| part.makers[usize::from(row)].as_ref())
    }

    /// Whether it is an action that is a tree. That may tick its own nodes while it winds down.
    pub fn runs_a_tree(&self, id: NodeId) -> bool {
        self.place(id).is_some_and(|(part, row)| {
            part.blueprint.trees.contains(&part.piece.origins[usize::from(row)].row)
        })
    }

    /// Whether it is a `do` whose type cannot stand for `Running`.
    pub fn is_instant(&self, id: NodeId) -> bool {
        self.place(id).is_some_and(|(part, row)| {
            part.blueprint.instant.contains(&part.piece.origins[usize::from(row)].row)
        })
    }

    /// Whether it lies in a subtree that may have another clock than the root.
    pub fn has_own_clock(&self, id: NodeId) -> bool {
        self.upward(id).any(|it| {
            let user = self.parent(it).filter(|user| user.index() + 1 == it.index());
            matches!(user.and_then(|user| self.op(user)), Some(Op::Use(used)) if used.has_own_clock)
        })
    }

    /// The root of each use of the tree of this name.
    pub fn roots_of(&self, name: &str) -> Vec<NodeId> {
        let parts = self.parts.iter().filter(|part| part.blueprint.shape.name() == name);
        let mut roots = Vec::from_iter(parts.map(|part| NodeId::new(part.base)));
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// The node itself or, for a `use` or a `Child`, the one that it stands for.
    pub fn in_place(&self, id: NodeId) -> NodeId {
        match self.kind(id) {
            Kind::Use => self.in_place(NodeId::new(id.index() as u32 + 1)),
            _ => self.handed(id).map_or(id, |child| self.in_place(child)),
        }
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id.index()].parent
    }

    /// Whether it is an action or an `@` node, which can be reported as entered and yet not start.
    pub fn has_start(&self, id: NodeId) -> bool {
        self.nodes[id.index()].has_start
    }

    /// Whether it is an `@` node that runs as it is.
    pub fn is_exact(&self, id: NodeId) -> bool {
        self.nodes[id.index()].is_exact
    }

    /// The node itself, and those above it.
    pub fn upward(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&id| self.parent(id))
    }

    /// The node itself, and those below it.
    pub fn downward(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (id.index() as u32..self.nodes[id.index()].end as u32).map(NodeId::new)
    }

    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer.index()..self.nodes[outer.index()].end).contains(&inner.index())
    }

    pub fn is_leaf(&self, id: NodeId) -> bool {
        self.nodes[id.index()].end == id.index() + 1 && self.kind(id) != Kind::Child
    }

    /// Whether `inner` can run within a tick of `outer`: below it, or through a `Child` there.
    pub fn encloses(&self, outer: NodeId, inner: NodeId) -> bool {
        self.contains(outer, inner) || self.handed_within(outer).any(|it| self.encloses(it, inner))
    }

    /// The nodes outside `outer` that a `Child` at or below it stands for.
    pub fn handed_within(&self, outer: NodeId) -> impl Iterator<Item = NodeId> {
        let handed = self.downward(outer).filter_map(|id| self.handed(id));
        handed.filter(move |&child| !self.contains(outer, child))
    }

    /// The node that a `Child` stands for.
    fn handed(&self, id: NodeId) -> Option<NodeId> {
        let node = Some(self.node(id)).filter(|node| node.kind() == Kind::Child)?;
        let index = node.arguments().parse().unwrap_or(0);
        let is_root = |&id: &NodeId| {
            let is_first_below = |parent: NodeId| parent.index() + 1 == id.index();
            self.parent(id)
                .is_some_and(|it| is_first_below(it) && self.node(it).kind() == Kind::Use)
        };
        let user = self.parent(self.upward(id).find(is_root)?)?;
        self.node(user).children().nth(index + 1).map(Node::id)
    }

    /// The `logic!` tree that a node is written in, if it is.
    pub fn rules_around(&self, id: NodeId) -> Option<&Part> {
        self.parts.iter().find(|part| part.has_rules() && self.contains(part.first, id))
    }
}

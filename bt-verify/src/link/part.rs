//! Placing each piece where it is used.

use std::rc::Rc;
use std::time::Duration;

use pleach_interpreter::Program;
use pleach_machine::machine::{Content, Keeper, Usage};
use pleach_machine::tree::{Op, Row, Tree};
use pleach_machine::{Options, lower};
use pleach_runtime::private::offset;
use pleach_runtime::shape::{Kind, NodeId};
use rustc_hash::FxHashMap;

use super::blueprint::{Blueprint, Constant};
use super::cut::{Link, Piece, cut, remembering};
use super::layout::Layout;
use crate::exact::Maker;
use crate::keys::Keys;

/// A position among the parts of a model. Each comes after the one that uses it.
pub type PartId = usize;

pub struct Part {
    /// That of the tree that it was cut from.
    pub blueprint: Rc<Blueprint>,
    pub piece: Rc<Piece>,
    pub program: Rc<Program>,
    /// The id of the root of the tree that it was cut from.
    pub base: u32,
    /// For each row, how far its id lies after that of its tree's root, or of its rule's.
    pub offsets: Vec<u32>,
    /// For each row, the part that it uses.
    pub links: Vec<Option<PartId>>,
    /// For each row, what builds it if it is an exact `@` node.
    pub makers: Vec<Option<Maker>>,
    /// The first of its outermost nodes, which are siblings.
    pub first: NodeId,
    /// Whether its user can keep its place.
    pub is_kept: bool,
}

/// A part that is yet to be placed.
#[derive(Clone)]
struct Wanted {
    blueprint: Rc<Blueprint>,
    piece: usize,
    base: u32,
    is_kept: bool,
}

/// The first has the root. A tree is cut and lowered once, however often it is used.
pub fn parts(layout: &Layout, root: Blueprint) -> (Vec<Part>, Keys) {
    let (mut pieces, mut programs) = (FxHashMap::default(), FxHashMap::default());
    let mut wanted = vec![Wanted { blueprint: Rc::new(root), piece: 0, base: 0, is_kept: false }];
    let (mut parts, mut keys) = (Vec::new(), Keys::default());
    while let Some(Wanted { blueprint, piece, base, is_kept }) = wanted.get(parts.len()).cloned() {
        if let Some(table) = blueprint.keys.filter(|_| piece == 0) {
            keys.add(NodeId::new(base), table);
        }
        let of_tree = pieces.entry(blueprint.tree.as_ptr_range()).or_insert_with(|| {
            let tree = postcard::from_bytes(blueprint.tree).expect("the macro has written a tree");
            Vec::from_iter(
                cut(tree, blueprint.controls.iter().map(|it| it.0)).into_iter().map(Rc::new),
            )
        });
        let piece = Rc::clone(&of_tree[piece]);
        let program =
            Rc::clone(programs.entry((Rc::as_ptr(&piece), is_kept)).or_insert_with(|| {
                Rc::new(Program::new(lower(&piece.tree, Options { is_kept, ..Options::default() })))
            }));
        let offsets = match piece.tree.op(0).rule() {
            Some(first) => offsets_in_rules(&piece.tree, first),
            None => piece.origins.iter().map(|it| offset(blueprint.shape, it.row)).collect(),
        };
        let (first, links) = (NodeId::new(base + offsets[0]), Vec::new());
        let makers = Vec::from_iter(piece.origins.iter().map(|origin| {
            let found = blueprint.controls.binary_search_by_key(&origin.row, |it| it.0).ok();
            found.filter(|_| !origin.is_added).map(|found| Rc::clone(&blueprint.controls[found].1))
        }));
        let mut part = Part {
            blueprint: Rc::clone(&blueprint),
            piece,
            program,
            base,
            offsets,
            links,
            makers,
            first,
            is_kept,
        };

        for (origin, is_kept) in part.piece.origins.iter().zip(part.kept_subtrees(layout)) {
            part.links.push(origin.link.map(|_| wanted.len()));
            wanted.extend(origin.link.map(|link| match link {
                Link::Piece(piece) => Wanted { blueprint: blueprint.clone(), piece, base, is_kept },
                Link::Subtree(position) => {
                    let base = base + offset(blueprint.shape, origin.row) + 1;
                    Wanted {
                        blueprint: Rc::new(blueprint.subtrees[position]()),
                        piece: 0,
                        base,
                        is_kept,
                    }
                }
            }));
        }
        parts.push(part);
    }
    (parts, keys)
}

/// A rule's nodes count wherever it is called.
fn offsets_in_rules(tree: &Tree, first: Row) -> Vec<u32> {
    let (mut offsets, mut sizes) = (vec![0; tree.nodes.len()], vec![0; tree.nodes.len()]);
    for body in tree.callees_first(first) {
        for row in tree.rows(body) {
            offsets[usize::from(row)] = sizes[usize::from(body)];
            sizes[usize::from(body)] +=
                1 + tree.op(row).rule().map_or(0, |it| sizes[usize::from(it)]);
        }
    }
    offsets
}

impl Part {
    /// The node at a row that is in no rule.
    pub fn node(&self, row: Row) -> NodeId {
        NodeId::new(self.base + self.offsets[usize::from(row)])
    }

    fn constant(&self, row: Row) -> Option<Constant> {
        let (constants, origin) = (&self.blueprint.constants, self.piece.origins[usize::from(row)]);
        constants.binary_search_by_key(&origin.row, |it| it.0).ok().map(|found| constants[found].1)
    }

    /// The computed count at this row, if it names only constants.
    pub fn count(&self, row: Row) -> Option<u32> {
        if let Constant::Count(count) = self.constant(row)? { Some(count) } else { None }
    }

    /// The same for a duration.
    pub fn length(&self, row: Row) -> Option<Duration> {
        if let Constant::Length(length) = self.constant(row)? { Some(length) } else { None }
    }

    /// The rows that cutting has not added, unless it has rules.
    pub fn written_rows(&self) -> impl Iterator<Item = Row> {
        let rows = if self.has_rules() { 0 } else { self.piece.tree.next_row() };
        (0..rows).filter(|&row| !self.piece.origins[usize::from(row)].is_added)
    }

    pub fn takes_children(&self) -> bool {
        self.program.machine().children > 0
    }

    /// Whether an `On` may watch from its root.
    pub fn listens(&self) -> bool {
        self.piece.tree.may_watch(0)
    }

    /// Whether it is a `logic!` tree.
    pub fn has_rules(&self) -> bool {
        self.piece.tree.op(0).rule().is_some()
    }

    /// Its own nodes that keep something between runs.
    pub fn remembering(&self) -> impl Iterator<Item = NodeId> {
        remembering(self.program.machine()).map(|row| self.node(row)).chain(self.exact())
    }

    /// Its own `@` nodes that run as they are.
    pub fn exact(&self) -> impl Iterator<Item = NodeId> {
        (0..).zip(&self.makers).filter(|it| it.1.is_some()).map(|it| self.node(it.0))
    }

    /// Its own nodes that repeat their child a number of times.
    pub fn counts(&self) -> impl Iterator<Item = NodeId> {
        let variables = self.program.machine().variables.values();
        variables
            .filter(|it| matches!(it.usage, Usage::Attempts(_) | Usage::Rounds(_) | Usage::Round))
            .map(|it| self.node(it.node()))
    }

    /// Whether one of its guards, or one in a part that it uses, watches later siblings.
    pub fn uses_watches(&self, layout: &Layout) -> bool {
        self.program.machine().variables.values().any(|it| it.usage == Usage::Watch)
            || self.links.iter().flatten().any(|&link| layout.parts[link].uses_watches(layout))
    }

    /// Its own nodes, and the first below each part that it uses.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let rows = if self.has_rules() { 0 } else { self.piece.tree.next_row() };
        (0..rows).map(|row| self.node(row))
    }

    /// Its own actions and `@` nodes.
    pub fn with_start(&self) -> impl Iterator<Item = NodeId> {
        let tree = &self.piece.tree;
        let has_start = |&row: &Row| matches!(tree.op(row), Op::Run { .. } | Op::Custom { .. });
        (0..tree.next_row()).filter(has_start).map(|row| self.node(row))
    }

    /// Those that keep something until their parent has finished. What a `let` binds is not followed.
    pub fn lingering(&self) -> impl Iterator<Item = NodeId> {
        let machine = self.program.machine();
        let variables = machine.variables.values().filter(|it| !it.usage.is_bindings());
        variables
            .filter(|it| it.scope.end > machine.node(it.node()).end)
            .map(|it| self.node(it.node()))
    }

    /// For each row, whether it is a subtree whose place may be kept.
    fn kept_subtrees(&self, layout: &Layout) -> Vec<bool> {
        let machine = self.program.machine();
        let mut keepers = vec![None; machine.nodes.len()];
        for state in machine.lanes.values().flat_map(|lane| &lane.states) {
            if let Content::Subtree(subtree) = &state.content {
                keepers[usize::from(state.node)] = subtree.keeper;
            }
        }
        let mut kept = Vec::new();
        for keeper in keepers {
            kept.push(keeper.is_some_and(|keeper| match keeper {
                Keeper::Resumable(_) | Keeper::User => true,
                Keeper::Subtree(child) => {
                    let user = machine.node(child).parent;
                    let mut below = layout.downward(self.node(user));
                    kept[usize::from(user)]
                        || below.any(|id| layout.node(id).kind() == Kind::Resumable)
                }
            }));
        }
        kept
    }
}

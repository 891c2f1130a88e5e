//! Which node of the tree that loads a saved one is which, and whether it is safe to go on.

mod nodes;
mod order;
mod pairing;

use core::fmt;

use self::nodes::{Item, NOBODY, Nodes, Parser, Standing};
use self::pairing::Pairing;
use super::point::Point;
use super::refusal::Refusal;
use super::room::with_room;
use crate::layout::Layout;
use crate::node::Node;

/// The most nodes, with those of its subtrees, of a tree that can be edited between saving and loading.
const MAX_NODES: usize = 16_384;

/// What is known of one node of the present tree.
#[derive(Clone, Copy)]
pub(super) struct Record {
    saved: u16,
    /// The records are an index too: this is the node whose `saved` comes at this position in order.
    sorted: u16,
    /// The child at which a `SequenceWithMemory` begins, or a parallel's child that is new.
    pub begins: bool,
    /// Whether its source text has changed.
    pub is_reworded: bool,
    /// Whether any of its children has come, gone or moved.
    has_other_children: bool,
    /// Whether any of its children that remain is at another position.
    pub has_moved_children: bool,
    /// Whether its `watch` was loaded, and how many of the locals that it cannot do without.
    pub has_watch: bool,
    pub loaded: u8,
}

/// Why a node that was running cannot go on. Its name is yet to be read.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    Gone,
    Ambiguous,
    Changed,
    Moved,
    Rearranged,
}

impl Loss {
    pub fn of(self, name: impl fmt::Display) -> Refusal {
        let fate = match self {
            Self::Gone => "is gone",
            Self::Ambiguous => "cannot be told from others like it: give it a label of its own",
            Self::Changed => "is now another kind of node",
            Self::Moved => "now lies under other parents, which leaves its state incomplete",
            Self::Rearranged => "knows its children by position, and some have moved",
        };
        Refusal::new(format_args!("`{name}` was running, but {fate}"))
    }
}

pub(super) struct Matches<'a> {
    shape: &'static Layout,
    /// Empty in a tree that is too large to edit.
    records: &'a mut [Record],
    pub is_edited: bool,
    /// A saved node that forbids loading.
    pub lost: Option<(u32, Loss)>,
}

/// A tree that is too large to edit writes a hash in place of its outline.
pub(super) fn write_outline(shape: &Layout, to: &mut impl fmt::Write) -> fmt::Result {
    if shape.shape.node_count() > MAX_NODES {
        return write!(to, "!{:016x}", shape.digest);
    }
    shape.outline(&mut |piece| to.write_str(piece))
}

/// Takes text that is the start of its own, and keeps the rest.
struct Prefix<'a>(&'a str);

impl fmt::Write for Prefix<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.0 = self.0.strip_prefix(piece).ok_or(fmt::Error)?;
        Ok(())
    }
}

impl Matches<'_> {
    /// Lends `work` matches in which each node is itself.
    pub fn with<R>(shape: &'static Layout, work: impl FnOnce(&mut Matches<'_>) -> R) -> Option<R> {
        let blank = Record {
            saved: NOBODY,
            sorted: 0,
            begins: false,
            is_reworded: false,
            has_other_children: false,
            has_moved_children: false,
            has_watch: false,
            loaded: 0,
        };
        let count = Some(shape.shape.node_count()).filter(|&count| count <= MAX_NODES).unwrap_or(0);
        with_room(count, blank, |records| {
            work(&mut Matches { shape, records, is_edited: false, lost: None })
        })
    }

    /// Reads a saved tree's outline and points.
    pub fn read(&mut self, heading: &str) -> Result<(), Refusal> {
        let (outline, points) = heading.split_once(' ').unwrap_or((heading, ""));
        let mut rest = Prefix(outline);
        if write_outline(self.shape, &mut rest).is_ok() && rest.0.is_empty() {
            return Ok(());
        }
        let split = nodes::count(outline);
        if outline.starts_with('!') || self.records.is_empty() || split > MAX_NODES {
            let name = self.shape.shape.name();
            return Err(Refusal::new(format_args!(
                "`{name}` has changed, which a tree of more than {MAX_NODES} nodes may not"
            )));
        }
        self.is_edited = true;
        let count = split + self.records.len();
        let matched = with_room(count, Item::BLANK, |items| {
            with_room(count, 0, |keys| {
                self.compare(
                    outline,
                    points,
                    Pairing { nodes: Nodes { items, split: split as u16 }, keys },
                )
            })
        });
        matched.flatten().unwrap_or_else(|| Err(Refusal::impossible()))
    }

    fn compare(
        &mut self,
        outline: &str,
        points: &str,
        mut pairing: Pairing<'_>,
    ) -> Result<(), Refusal> {
        let Nodes { items, split } = &mut pairing.nodes;
        let (mut saved, mut present) = (Parser::new(0), Parser::new(*split));
        saved.read(outline, &mut items[..usize::from(*split)])?;
        self.shape.outline(&mut |piece| present.read(piece, items))?;
        saved.finish().and(present.finish())?;

        let points = points.split_terminator(' ').map(Point::parse);
        let nodes = &mut pairing.nodes;
        for (index, point) in points.clone().enumerate() {
            let (top, node) = point.ok_or_else(Refusal::impossible)?.ends();
            let split = u32::from(nodes.split);
            let is_sound = top <= node && node < split && node < nodes[top as u16].end.into();
            Refusal::unless(is_sound && index < 3 * split as usize)?;
            nodes.activate(top as u16, node as u16);
        }
        pairing.run();
        self.lost = order::check(&mut pairing, points.flatten(), self.shape, self.records)?;

        let nodes = &pairing.nodes;
        for (node, record) in nodes.present().zip(self.records.iter_mut()) {
            let mate = nodes[node].mate().filter(|&mate| nodes[mate].kind == nodes[node].kind);
            record.saved = mate.unwrap_or(NOBODY);
            record.is_reworded = mate.is_some_and(|mate| nodes[mate].source != nodes[node].source);
            let children = || nodes.children(node).map(|child| nodes[child].mate);
            record.has_other_children =
                mate.is_none_or(|mate| !nodes.children(mate).eq(children()));
            record.has_moved_children = mate.is_some_and(|mate| nodes.has_moved_children(mate));
        }
        let kept = nodes.saved().filter_map(|node| {
            nodes[node].mate().filter(|&mate| nodes[mate].kind == nodes[node].kind)
        });
        let mut kept = kept.map(|mate| mate - nodes.split);
        self.records.iter_mut().for_each(|record| record.sorted = kept.next().unwrap_or(NOBODY));
        Ok(())
    }

    /// What a saved node is now. `None` if it is gone.
    pub fn present(&self, saved: u32) -> Option<Node> {
        if !self.is_edited {
            return self.shape.node(saved);
        }
        let saved_of = |record: &Record| {
            self.records.get(usize::from(record.sorted)).map_or(u32::MAX, |it| it.saved.into())
        };
        let position = self
            .records
            .binary_search_by_key(&saved, saved_of)
            .ok()
            .filter(|_| saved != u32::MAX)?;
        self.shape.node(self.records[position].sorted.into())
    }

    pub fn record(&mut self, node: Node) -> Option<&mut Record> {
        self.records.get_mut(node.number() as usize)
    }

    pub fn is_new(&mut self, node: Node) -> bool {
        self.is_edited && self.record(node).is_some_and(|record| record.saved == NOBODY)
    }

    pub fn has_same_children(&mut self, node: Node) -> bool {
        !self.record(node).is_some_and(|record| record.has_other_children)
    }

    pub fn begins(&mut self, node: Node) -> bool {
        self.record(node).is_some_and(|record| record.begins)
    }
}

impl Nodes<'_> {
    /// Marks `node` and its ancestors as far as `top`.
    fn activate(&mut self, top: u16, mut node: u16) {
        while node != NOBODY && node >= top {
            self[node].standing = Standing::Active;
            node = self[node].parent;
        }
    }
}

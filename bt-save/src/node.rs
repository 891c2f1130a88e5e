//! A node of a tree that is saved, with the layout of the tree in which it is written.

use core::iter;
use core::ops::Range;

use pleach_runtime::private::offset;
use pleach_runtime::shape::{self, NodeId};

use crate::layout::{Facts, Keeper, Layout, Local};
use crate::purpose::Purpose;

#[derive(Clone, Copy)]
pub struct Node {
    outermost: &'static Layout,
    /// The tree or subtree in which the node is written.
    pub(crate) owner: &'static Layout,
    /// The number of the owner's root.
    pub(crate) base: u32,
    pub(crate) row: u16,
}

impl Layout {
    pub(crate) fn root(&'static self) -> Node {
        Node { outermost: self, owner: self, base: 0, row: 0 }
    }

    pub fn node(&'static self, number: u32) -> Option<Node> {
        let mut node = Some(self.root()).filter(|root| root.numbers().contains(&number))?;
        loop {
            node.row = node.owner.shape.row_at(number - node.base);
            if node.number() == number {
                return Some(node);
            }
            node = node.subtree_root()?;
        }
    }
}

impl Node {
    /// Its position in the outermost tree.
    pub fn number(self) -> u32 {
        self.base.saturating_add(offset(self.owner.shape, self.row))
    }

    /// The same node in the shape of the outermost tree.
    pub fn described(self) -> shape::Node {
        let shape = self.outermost.shape;
        shape.node(NodeId::new(self.number())).unwrap_or(shape.root())
    }

    pub(crate) fn label(self) -> &'static str {
        self.described().label()
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.upwards().nth(1).or_else(|| self.numbered(self.base.checked_sub(1)?))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        let at = move |row: u16| self.rows().contains(&row).then(|| self.at(row));
        let own = iter::successors(at(self.row + 1), move |child| at(child.rows().end));
        self.subtree_root().into_iter().chain(own)
    }

    pub(crate) fn subtree_root(self) -> Option<Self> {
        let links = self.owner.links;
        let link = &links[links.binary_search_by_key(&self.row, |link| link.row).ok()?];
        Some(Self { owner: link.layout(), base: self.number().saturating_add(1), row: 0, ..self })
    }

    /// The numbers of this node and its descendants.
    pub(crate) fn numbers(self) -> Range<u32> {
        self.span(self.rows())
    }

    pub(crate) fn span(self, rows: Range<u16>) -> Range<u32> {
        let shape = self.owner.shape;
        let end = if rows.end < shape.end(0) {
            offset(shape, rows.end)
        } else {
            shape.node_count() as u32
        };
        self.at(rows.start).number()..self.base.saturating_add(end)
    }

    pub(crate) fn rows(self) -> Range<u16> {
        self.row..self.owner.shape.end(self.row)
    }

    pub(crate) fn at(self, row: u16) -> Self {
        Self { row, ..self }
    }

    pub(crate) fn checked_at(self, row: u32) -> Option<Self> {
        u16::try_from(row).ok().filter(|&row| row < self.owner.shape.end(0)).map(|row| self.at(row))
    }

    pub(crate) fn numbered(self, number: u32) -> Option<Self> {
        self.outermost.node(number)
    }

    pub(crate) fn is_beside(self, other: Self) -> bool {
        self.base == other.base
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.numbers().contains(&other.number())
    }

    /// Its children, less the root of its subtree.
    pub(crate) fn own_children(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.is_beside(self))
    }

    /// This node, and then its ancestors as far as the root of its own tree.
    pub(crate) fn upwards(self) -> impl Iterator<Item = Self> {
        let parent =
            |node: &Self| (node.row > 0).then(|| node.at(node.owner.shape.parent(node.row)));
        iter::successors(Some(self), parent)
    }

    /// The same, as far as the root of the outermost tree.
    pub(crate) fn ancestry(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |node| node.parent())
    }

    pub(crate) fn facts(self) -> &'static Facts {
        let all = self.owner.facts;
        all.binary_search_by_key(&self.row, |it| it.row).map_or(&Facts::PLAIN, |index| &all[index])
    }

    /// The root of the nearest lane around it whose place is kept, and that place.
    pub(crate) fn lane_with_place(self) -> Option<(Self, &'static Local)> {
        self.upwards().find_map(|lane| Some((lane, lane.local(Purpose::Place)?.1)))
    }

    /// The node that keeps one of this node's locals, in this tree or in one that uses it.
    pub(crate) fn keeper(self, local: &Local) -> Option<Self> {
        match local.keeper {
            Keeper::Nobody => None,
            Keeper::Node(row) => Some(self.at(row)),
            Keeper::User => self.at(0).parent()?.place_keeper(),
        }
    }

    /// The node that keeps its place. An `@` node keeps none of its children's.
    pub(crate) fn place_keeper(self) -> Option<Self> {
        let (lane, place) = self.lane_with_place()?;
        let mut between = self.upwards().skip(1).take_while(|it| it.row >= lane.row);
        lane.keeper(place).filter(|_| !between.any(|it| it.facts().delegates))
    }

    /// Whether its keeper has nothing of it but its row, so that coming back to it is like entering it.
    pub(crate) fn keeps_no_progress(self) -> bool {
        let is_progress = |it: &Local| {
            it.purpose != Purpose::Place
                && ![Keeper::Nobody, Keeper::Node(self.row)].contains(&it.keeper)
        };
        self.children().next().is_none() || !self.locals().any(|(_, it)| is_progress(it))
    }

    /// This node and its descendants.
    pub(crate) fn branch(self) -> impl Iterator<Item = Self> {
        self.numbers().filter_map(move |number| self.numbered(number))
    }

    pub(crate) fn has_places(self) -> bool {
        self.outermost.has_places
    }

    /// Its own local for a `purpose`, and the position of that.
    pub(crate) fn local(self, purpose: Purpose) -> Option<(usize, &'static Local)> {
        self.locals().find(|(_, local)| local.purpose == purpose)
    }

    pub(crate) fn locals(self) -> impl Iterator<Item = (usize, &'static Local)> {
        let all = self.owner.locals;
        let first = all.partition_point(|local| local.scope.start < self.row);
        (first..).zip(&all[first..]).take_while(move |(_, local)| local.scope.start == self.row)
    }
}

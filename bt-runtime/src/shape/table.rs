//! How a [`Shape`] is stored. A tree lists only its own nodes, and links to the shapes of its
//! subtrees, so a subtree used many times is described once.

#![allow(missing_docs)]

use super::kind::Kind;

/// The nodes of a tree, with its subtrees nested in their places of use.
pub struct Shape {
    pub(super) name: &'static str,
    pub(super) file: &'static str,
    rows: &'static [Row],
    /// [`COLUMNS`] for each row. They lie apart so that a row takes one line of an expansion.
    numbers: &'static [u32],
    pub(crate) links: &'static [Link],
    pub(crate) len: u32,
}

/// One of a tree's own nodes. Rows are in depth-first order.
pub struct Row {
    kind: Kind,
    /// `arm => label: source`, with the arguments after it if they are no part of it.
    text: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Column {
    /// The root names itself.
    Parent,
    /// The row after this one's last descendant.
    End,
    /// How many links belong to earlier rows.
    LinksBefore,
    Line,
    Character,
    /// These are places in the text. The arm and the label each end where the next part starts.
    Label,
    Source,
    SourceEnd,
    Arguments,
    ArgumentsEnd,
}

const COLUMNS: usize = Column::ArgumentsEnd as usize + 1;

/// A subtree, nested under a row.
#[derive(Clone, Copy)]
pub struct Link {
    row: u16,
    pub(crate) shape: &'static Shape,
    /// The nodes of this subtree and of all earlier ones.
    nested: u32,
}

impl Kind {
    #[doc(hidden)]
    pub const fn row(self, text: &'static str) -> Row {
        Row { kind: self, text }
    }
}

/// The last argument is there for its type check: that the subtree takes the children it is handed.
pub const fn link(row: u16, shape: &'static Shape, (): ()) -> Link {
    Link { row, shape, nested: shape.len }
}

pub const fn links<const N: usize>(mut links: [Link; N]) -> [Link; N] {
    nest(&mut links);
    links
}

/// Turns each link's own node count into a running total.
pub const fn nest(links: &mut [Link]) {
    let mut index = 1;
    while index < links.len() {
        links[index].nested = links[index].nested.saturating_add(links[index - 1].nested);
        index += 1;
    }
}

pub const fn shape(
    name: &'static str,
    file: &'static str,
    rows: &'static [Row],
    numbers: &'static [u32],
    links: &'static [Link],
) -> Shape {
    let mut len = rows.len() as u32;
    let mut index = 0;
    while index < links.len() {
        let subtree = links[index].shape;
        len = len.saturating_add(subtree.len);
        index += 1;
    }
    Shape { name, file, rows, numbers, links, len }
}

/// The id of a row's node, were `shape` the outermost.
pub fn offset(shape: &Shape, row: u16) -> u32 {
    shape.offset(row)
}

impl Shape {
    #[inline]
    pub(super) fn number(&self, row: u16, column: Column) -> u32 {
        self.numbers[usize::from(row) * COLUMNS + column as usize]
    }

    pub(crate) fn has_row(&self, row: u16) -> bool {
        usize::from(row) < self.rows.len()
    }

    pub(crate) fn kind(&self, row: u16) -> Kind {
        self.rows[usize::from(row)].kind
    }

    #[inline]
    #[doc(hidden)]
    pub fn parent(&self, row: u16) -> u16 {
        self.number(row, Column::Parent) as u16
    }

    #[doc(hidden)]
    pub fn end(&self, row: u16) -> u16 {
        self.number(row, Column::End) as u16
    }

    /// The part of a row's text between two of its places.
    pub(super) fn text(&self, row: u16, from: Option<Column>, to: Column) -> &'static str {
        let place = |column| self.number(row, column) as usize;
        &self.rows[usize::from(row)].text[from.map_or(0, place)..place(to)]
    }

    /// The id of a row's node, were this shape the outermost.
    #[inline]
    pub(crate) fn offset(&self, row: u16) -> u32 {
        match self.number(row, Column::LinksBefore) as usize {
            0 => u32::from(row),
            links => self.links[links - 1].nested.saturating_add(u32::from(row)),
        }
    }

    /// The subtree under a `use` or a rule.
    #[inline]
    pub(crate) fn subtree(&self, row: u16) -> Option<&'static Self> {
        let link = self.links.get(self.number(row, Column::LinksBefore) as usize)?;
        (link.row == row).then_some(link.shape)
    }

    /// The row of the node at `offset`, or of the `use` whose subtree has that node.
    #[doc(hidden)]
    pub fn row_at(&self, offset: u32) -> u16 {
        let passed = self.links.partition_point(|link| self.offset(link.row) < offset);
        match self.links[..passed].last() {
            None => offset as u16,
            Some(link) => offset.saturating_sub(link.nested).max(u32::from(link.row)) as u16,
        }
    }
}

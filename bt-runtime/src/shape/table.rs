//! How a [`Shape`] is stored. A tree lists only its own nodes, and links to the shapes of its
//! subtrees, so a subtree used many times is described once.

#![allow(missing_docs)]

use super::kind::Kind;
use crate::private::FullStatus;

/// The nodes of a tree, with its subtrees nested in their places of use.
pub struct Shape {
    pub(super) name: &'static str,
    pub(super) file: &'static str,
    rows: &'static [Row],
    /// [`COLUMNS`] for each row. They lie apart so that a row takes one line of an expansion.
    numbers: &'static [u32],
    pub(crate) links: &'static [Link],
    pub(crate) len: u32,
    /// The rows of its machine, if that has subtrees inlined. Otherwise they are its own.
    inlined: &'static [Inlined],
}

/// A row of a machine that has subtrees inlined: the row of the `use` that it stands under, if any,
/// its own row in that subtree, and then its [`Flow`].
pub type Inlined = [u16; 4];

/// How reports go from a row of a machine to the one above it.
#[derive(Clone, Copy)]
pub struct Flow {
    pub parent: u16,
    /// A bit for each [`FullStatus`] that the parent passes on, and then one if the two are entered together.
    pub flags: u16,
}

impl Flow {
    #[inline]
    pub(crate) fn passes_on(self, status: FullStatus) -> bool {
        self.flags >> status as u16 & 1 != 0
    }

    #[inline]
    pub(crate) fn is_entered_with_parent(self) -> bool {
        self.flags >> 4 != 0
    }
}

/// One of a tree's own nodes. Rows are in depth-first order.
pub struct Row {
    kind: Kind,
    pub(super) line: u32,
    pub(super) column: u32,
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
    /// Those of its [`Flow`].
    Flags,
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
    pub const fn row(self, (line, column): (u32, u32), text: &'static str) -> Row {
        Row { kind: self, line, column, text }
    }
}

/// The line and the column at which it is written.
#[doc(hidden)]
#[macro_export]
macro_rules! __here {
    () => {
        (::core::line!(), ::core::column!())
    };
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
    Shape { name, file, rows, numbers, links, len, inlined: &[] }
}

/// The id of a row's node, were `shape` the outermost.
pub fn offset(shape: &Shape, row: u16) -> u32 {
    shape.offset(row)
}

impl Shape {
    #[doc(hidden)]
    #[must_use]
    pub const fn inlining(self, inlined: &'static [Inlined]) -> Self {
        Self { inlined, ..self }
    }

    /// For a row of the machine: the tree in which it is written, the id of that tree's root, and its row there.
    #[inline]
    pub(crate) fn locate(&'static self, row: u16) -> (&'static Self, u32, u16) {
        match self.inlined.get(usize::from(row)) {
            None => (self, 0, row),
            Some(&[u16::MAX, own, ..]) => (self, 0, own),
            Some(&[user, own, ..]) => self.locate_below(user, own),
        }
    }

    fn locate_below(&'static self, user: u16, own: u16) -> (&'static Self, u32, u16) {
        let (shape, base, row) = self.locate(user);
        (
            shape.subtree(row).unwrap_or(shape),
            base.saturating_add(shape.offset(row)).saturating_add(1),
            own,
        )
    }

    #[inline]
    pub(crate) fn flow(&self, row: u16) -> Flow {
        match self.inlined.get(usize::from(row)) {
            None => {
                Flow { parent: self.parent(row), flags: self.number(row, Column::Flags) as u16 }
            }
            Some(&[_, _, parent, flags]) => Flow { parent, flags },
        }
    }

    pub(super) fn row(&self, row: u16) -> &Row {
        &self.rows[usize::from(row)]
    }

    #[inline]
    pub(super) fn number(&self, row: u16, column: Column) -> u32 {
        self.numbers[usize::from(row) * COLUMNS + column as usize]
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

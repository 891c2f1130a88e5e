//! Turning what a part reports by its rows into events of the whole tree.

use std::cell::RefCell;
use std::fmt::Display;

use pleach_machine::tree::Row;
use pleach_runtime::observe::{Cause, Event, Observer};
use pleach_runtime::private::{Flow, Rows, SKIPPED, Watching};
use pleach_runtime::shape::NodeId;

use super::world::World;
use crate::link::{Layout, Part};

/// In an id, this says that cutting has added the node above the real one. Nobody hears of it.
const ADDED: u32 = 1 << 31;

pub type Reporter<'a> = Watching<'a, Listener<'a>, PartRows<'a>>;

pub fn reporter<'a>(
    layout: &Layout,
    part: &'a Part,
    to: &'a RefCell<Listener<'a>>,
) -> Reporter<'a> {
    Watching::of_rows(layout.shape, PartRows { part, base: part.base }, to)
}

#[derive(Clone, Copy)]
pub struct PartRows<'a> {
    part: &'a Part,
    /// The id of the root of the tree, or of the rule.
    base: u32,
}

impl Rows for PartRows<'_> {
    fn id(self, row: Row) -> NodeId {
        let added = if self.part.piece.origins[usize::from(row)].is_added { ADDED } else { 0 };
        NodeId::new((self.base + self.part.offsets[usize::from(row)]) | added)
    }

    fn flow(self, row: Row) -> Flow {
        self.part.program.flow(row)
    }

    fn subtree(self, row: Row) -> Self {
        Self { base: self.id(row).index() as u32 + 1, ..self }
    }
}

pub struct Listener<'a>(pub &'a dyn World);

fn real(id: NodeId) -> NodeId {
    NodeId::new(id.index() as u32 & !ADDED)
}

impl Observer for Listener<'_> {
    fn event(&mut self, id: NodeId, event: Event) {
        if id == real(id) {
            self.0.hear(id, event);
        }
    }

    fn value(&mut self, id: NodeId, name: &str, _: &dyn Display) {
        if id == real(id) && name == SKIPPED {
            self.0.skip(id);
        }
    }

    fn cause(&mut self, id: NodeId, cause: Cause) {
        let cause = match cause {
            Cause::Returned(by, status) => Cause::Returned(real(by), status),
            Cause::Chose(arm) => Cause::Chose(real(arm)),
            cause => cause,
        };
        self.0.cause(id, cause);
    }
}

//! What the model of a tree from XML asks in place of reading its keys. `None` fails the node.

use super::oracle::Oracle;
use crate::__private::offset;
use crate::shape::NodeId;

impl Oracle<'_> {
    fn unless_faulty<T>(&self, row: u16, answer: impl FnOnce() -> T) -> Option<T> {
        (!self.world.is_faulty(self.node(row))).then(answer)
    }

    fn children(&self, row: u16) -> usize {
        let shape = self.site.shape;
        shape.node(NodeId::new(offset(shape, row))).map_or(0, |node| node.children().count())
    }

    pub fn script(&self, row: u16) -> Option<bool> {
        self.unless_faulty(row, || true)
    }

    /// For a leaf, whose faults are failures like any other.
    pub fn flag(&self, row: u16) -> Option<bool> {
        Some(self.is_true(row))
    }

    pub fn condition(&self, row: u16) -> Option<bool> {
        self.unless_faulty(row, || self.is_true(row))
    }

    /// For `_skipIf` and its like. Their node counts as true while it lets its child run.
    pub fn objection(&self, row: u16) -> Option<bool> {
        self.unless_faulty(row, || !self.is_true(row))
    }

    pub fn millis(&self, row: u16) -> Option<u32> {
        self.unless_faulty(row, || self.length(row).as_millis().try_into().unwrap_or(u32::MAX))
    }

    pub fn cycles(&self, row: u16) -> Option<i32> {
        self.unless_faulty(row, || self.count(row, None).try_into().unwrap_or(-1))
    }

    pub fn next_item(&self, row: u16, round: u32) -> Option<bool> {
        self.unless_faulty(row, || self.world.has_item(self.node(row), round))
    }

    pub fn case(&self, row: u16) -> Option<usize> {
        Some(self.arm(row, self.children(row)))
    }

    /// Any threshold, counted from either end. The first is all.
    pub fn successes(&self, row: u16) -> Option<i32> {
        let range = self.children(row) as i32 + 1;
        self.unless_faulty(row, || match self.arm(row, 2 * range as usize) as i32 {
            back if back < range => -1 - back,
            count => count - range,
        })
    }

    /// Any threshold. The first is 1.
    pub fn failures(&self, row: u16) -> Option<i32> {
        let range = self.children(row) + 1;
        self.unless_faulty(row, || ((self.arm(row, range) + 1) % range) as i32)
    }
}

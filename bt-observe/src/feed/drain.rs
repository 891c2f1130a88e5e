use alloc::vec::Vec;
use core::mem;
use std::sync::mpsc::Receiver;

use pleach_runtime::shape::{Node, Shape};

use super::pipe::{Ending, Outlet};
use crate::Tick;
use crate::tape::Reader;
use crate::tape::word::RESTART;

/// The end at which another thread takes the ticks.
pub struct Drain {
    outlet: Outlet,
    shapes: Receiver<&'static Shape>,
    tree: Option<(&'static Shape, Reader)>,
    fresh: bool,
}

/// Ticks of one tree.
pub struct Batch {
    pub shape: &'static Shape,
    /// They begin a recording: they are the first, or the first of another tree.
    pub fresh: bool,
    /// Never empty. The first is the last of the batch before if a note or a halt has been added.
    pub ticks: Vec<Tick>,
}

impl Drain {
    pub(super) fn new(outlet: Outlet, shapes: Receiver<&'static Shape>) -> Self {
        Self { outlet, shapes, tree: None, fresh: false }
    }

    /// What has come since the last call. It does not wait for more.
    pub fn take(&mut self) -> Option<Batch> {
        let mut ticks = Vec::new();
        self.outlet.read(|word| {
            if let Some((_, reader)) = &mut self.tree {
                ticks.extend(if word == RESTART { reader.flush() } else { reader.read(word) });
            }
            if word == RESTART && ticks.is_empty() {
                self.tree = self.shapes.try_recv().ok().map(|shape| (shape, Reader::new(shape)));
                self.fresh = true;
            }
            word != RESTART || ticks.is_empty()
        });
        let (shape, reader) = self.tree.as_mut()?;
        ticks.extend(reader.flush());
        (!ticks.is_empty()).then(|| Batch { shape, fresh: mem::take(&mut self.fresh), ticks })
    }

    /// Whether a tick has begun since `take`, as far as the feed has shown its progress.
    pub fn is_behind(&self) -> bool {
        self.outlet.peek().len() > 0
    }

    /// Where the feed's thread is, if it has stood still in the middle of a tick since `take`.
    pub fn stuck_at(&self) -> Option<Node> {
        let words = self.outlet.peek();
        let (shape, mut reader) = self.tree.clone().filter(|_| words.len() > 0)?;
        words.take_while(|&word| word != RESTART).for_each(|word| drop(reader.read(word)));
        shape.node(reader.next_to_report())
    }

    /// Once there is one, what can be taken is all that there will be.
    pub fn ending(&self) -> Option<Ending> {
        self.outlet.ending()
    }
}

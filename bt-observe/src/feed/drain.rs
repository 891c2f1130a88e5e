use alloc::vec;
use alloc::vec::Vec;
use std::sync::mpsc::Receiver;

use pleach_runtime::shape::Shape;

use super::pipe::{Ending, Outlet};
use crate::Tick;
use crate::tape::Reader;
use crate::tape::word::{SWITCH, split};

/// The end at which another thread takes the ticks.
pub struct Drain {
    outlet: Outlet,
    shapes: Receiver<&'static Shape>,
    trees: Vec<(&'static Shape, Reader)>,
    /// The position of the tree that the next words are of.
    tree: usize,
}

/// Ticks of one tree.
pub struct Batch {
    pub shape: &'static Shape,
    /// The tree's position among all that the feed has been handed.
    pub tree: usize,
    /// Never empty. The first is the tree's last one again if a note or a halt has been added.
    pub ticks: Vec<Tick>,
}

impl Drain {
    pub(super) fn new(outlet: Outlet, shapes: Receiver<&'static Shape>) -> Self {
        Self { outlet, shapes, trees: Vec::new(), tree: 0 }
    }

    /// What has come since the last call. It does not wait for more.
    pub fn take(&mut self) -> Option<Batch> {
        let mut ticks = Vec::new();
        self.outlet.read(|word| {
            let (tag, tree) = split(word);
            if let Some((_, reader)) = self.trees.get_mut(self.tree) {
                ticks.extend(if tag == SWITCH { reader.flush() } else { reader.read(word) });
            }
            if tag == SWITCH && ticks.is_empty() {
                self.trees.extend(self.shapes.try_iter().map(|shape| (shape, Reader::new(shape))));
                self.tree = tree as usize;
            }
            tag != SWITCH || ticks.is_empty()
        });
        let (shape, reader) = self.trees.get_mut(self.tree)?;
        ticks.extend(reader.flush());
        (!ticks.is_empty()).then_some(Batch { shape, tree: self.tree, ticks })
    }

    /// Whether a tick has begun since `take`.
    pub fn is_behind(&self) -> bool {
        self.outlet.peek().len() > 0
    }

    /// The tick in the middle of which the feed's thread has stood since `take`, as far as it came.
    pub fn unfinished(&self) -> Option<Batch> {
        let words = Vec::from_iter(self.outlet.peek());
        let is_under_way = !words.is_empty() && self.outlet.is_drained();
        let (shape, mut reader) = self.trees.get(self.tree).filter(|_| is_under_way)?.clone();
        words.into_iter().for_each(|word| drop(reader.read(word)));
        Some(Batch { shape, tree: self.tree, ticks: vec![reader.into_stuck()] })
    }

    /// Once there is one, what can be taken is all that there will be.
    pub fn ending(&self) -> Option<Ending> {
        self.outlet.ending()
    }
}

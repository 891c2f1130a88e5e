use alloc::vec::Vec;
use core::mem;
use std::sync::mpsc::Receiver;

use super::pipe::Outlet;
use crate::observe::Tick;
use crate::observe::tape::Reader;
use crate::observe::tape::word::RESTART;
use crate::shape::Shape;

/// The end at which another thread takes the ticks.
pub(in crate::observe) struct Drain {
    outlet: Outlet,
    shapes: Receiver<&'static Shape>,
    tree: Option<(&'static Shape, Reader)>,
    fresh: bool,
}

/// Ticks of one tree.
pub(in crate::observe) struct Batch {
    pub(in crate::observe) shape: &'static Shape,
    /// They begin a recording: they are the first, or the first of another tree.
    pub(in crate::observe) fresh: bool,
    /// Never empty. The first is the last of the batch before if a note or a halt has been added.
    pub(in crate::observe) ticks: Vec<Tick>,
}

impl Drain {
    pub(super) fn new(outlet: Outlet, shapes: Receiver<&'static Shape>) -> Self {
        Self { outlet, shapes, tree: None, fresh: false }
    }

    /// What has come since the last call. It does not wait for more.
    pub(in crate::observe) fn take(&mut self) -> Option<Batch> {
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

    /// Whether the feed is gone, so that what can be taken now is all that there will be.
    pub(in crate::observe) fn is_closed(&self) -> bool {
        self.outlet.is_closed()
    }
}

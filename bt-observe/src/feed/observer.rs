use alloc::vec::Vec;
use core::fmt::Display;
use core::ptr;
use std::sync::mpsc::SyncSender;
use std::thread;

use pleach_runtime::observe::{Event, Observer, Step};
use pleach_runtime::shape::{NodeId, Shape};

use super::SHAPES;
use super::pipe::{Ending, Inlet};
use crate::forward_reports;
use crate::tape::Tape;
use crate::tape::word::{CRASH, Words};
use crate::trace::same_tree;

/// The ticking thread's end. It numbers the ticks of each tree from 1, and drops those that do not fit.
pub struct Feed {
    tape: Tape<Inlet>,
    shapes: SyncSender<&'static Shape>,
    /// All that it has been handed, with the last tick and its fate when each was left.
    trees: Vec<(&'static Shape, u64, Fate)>,
    /// How many of them the drain has been sent.
    sent: usize,
    /// The present one, and its position among them.
    shape: Option<&'static Shape>,
    tree: usize,
    /// The drain knows that it is the present one.
    announced: bool,
    last_tick: u64,
    dropped: u64,
    fate: Fate,
    /// If this is set between steps, the last one panicked.
    in_step: bool,
}

/// What has become of the latest tick.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Open,
    /// It is a halt with no tick to belong to, and counts only if it halts something.
    EarlyHalt,
    Published,
    /// It takes no more words: it was dropped or cut, or there is none.
    Closed,
}

impl Feed {
    pub(super) fn new(inlet: Inlet, shapes: SyncSender<&'static Shape>) -> Self {
        let (tape, fate) = (Tape(inlet), Fate::Closed);
        Self {
            tape,
            shapes,
            trees: Vec::with_capacity(SHAPES),
            sent: 0,
            shape: None,
            tree: 0,
            announced: false,
            last_tick: 0,
            dropped: 0,
            fate,
            in_step: false,
        }
    }

    pub fn annotate(&mut self, name: &dyn Display, value: &dyn Display) {
        self.tape.annotation(name, value);
        self.publish();
    }

    /// How many ticks did not fit.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// Tells the drain that no more will come, as dropping does.
    pub fn close(&mut self) {
        self.publish_crash();
        self.leave_tree();
        let last_ticks = self.trees.iter().map(|&(_, last_tick, _)| last_tick).collect();
        self.tape.0.close(Ending { last_ticks, panicked: thread::panicking() });
    }

    #[inline]
    fn publish_crash(&mut self) {
        if self.in_step {
            self.tape.0.push(CRASH);
            self.end();
        }
    }

    fn leave_tree(&mut self) {
        if let Some((_, last_tick, fate)) = self.trees.get_mut(self.tree) {
            (*last_tick, *fate) = (self.last_tick, self.fate);
        }
    }

    #[cold]
    fn follow(&mut self, shape: &'static Shape) {
        self.leave_tree();
        let known = || self.trees.iter().map(|&(known, ..)| known);
        let position = (known().position(|known| ptr::eq(known, shape)))
            .or_else(|| known().position(|known| same_tree(known, shape)));
        let tree = position.unwrap_or_else(|| {
            self.trees.push((shape, 0, Fate::Closed));
            self.trees.len() - 1
        });
        self.announced &= tree == self.tree;
        (_, self.last_tick, self.fate) = self.trees[tree];
        (self.shape, self.tree) = (Some(shape), tree);
    }

    #[cold]
    fn announce(&mut self) {
        while self.trees.get(self.sent).is_some_and(|it| self.shapes.try_send(it.0).is_ok()) {
            self.sent += 1;
        }
        self.announced = self.tree < self.sent && self.tape.0.has_room();
        if self.announced {
            self.tape.switch(self.tree);
            self.tape.0.publish();
        } else {
            self.tape.0.discard();
            self.fate = Fate::Closed;
        }
    }

    #[inline]
    fn publish(&mut self) {
        /// A tick's number and its step.
        const HEADING: usize = 2;

        let inlet = &mut self.tape.0;
        self.fate = match self.fate {
            Fate::EarlyHalt if inlet.unpublished() <= HEADING => {
                inlet.discard();
                self.last_tick = 0;
                Fate::Closed
            }
            Fate::Closed => {
                inlet.discard();
                Fate::Closed
            }
            _ if inlet.publish() => Fate::Published,
            Fate::Published => {
                inlet.publish_overflow();
                Fate::Closed
            }
            Fate::Open | Fate::EarlyHalt => {
                self.dropped += 1;
                Fate::Closed
            }
        };
    }
}

impl Observer for Feed {
    #[inline]
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        self.publish_crash();
        self.in_step = true;
        if !self.shape.is_some_and(|known| ptr::eq(known, shape)) {
            self.follow(shape);
        }
        if step == Step::Halt && self.last_tick > 0 {
            if !self.announced {
                self.tape.0.take_room();
                self.announce();
            }
            return;
        }
        self.tape.0.take_room();
        if !self.announced {
            self.announce();
        }
        self.last_tick += 1;
        self.fate = if step == Step::Halt { Fate::EarlyHalt } else { Fate::Open };
        self.tape.renumber(self.last_tick);
        self.tape.tick(step);
        self.tape.0.show_progress();
    }

    forward_reports!(tape);

    #[inline]
    fn event(&mut self, node: NodeId, event: Event) {
        self.tape.event(node, event);
        self.tape.0.show_progress();
    }

    #[inline]
    fn end(&mut self) {
        self.in_step = false;
        self.publish();
        self.tape.0.show_progress();
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.close();
    }
}

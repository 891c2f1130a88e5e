use core::fmt::Display;
use core::ptr;
use std::sync::mpsc::SyncSender;
use std::thread;

use pleach_runtime::observe::{Event, Observer, Step};
use pleach_runtime::shape::{NodeId, Shape};

use super::pipe::{Ending, Inlet};
use crate::forward_reports;
use crate::tape::Tape;
use crate::tape::word::{CRASH, RESTART, Words};
use crate::trace::same_tree;

/// The ticking thread's end. It numbers ticks as a `Recorder` does, and drops those that do not fit.
pub struct Feed {
    tape: Tape<Inlet>,
    shapes: SyncSender<&'static Shape>,
    shape: Option<&'static Shape>,
    /// The drain has been sent `shape`.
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
            shape: None,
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

    /// Lets the drain find out where the tick is, should it go no further.
    #[inline]
    pub fn show_progress(&self) {
        self.tape.0.show_progress();
    }

    /// Tells the drain that no more will come, as dropping does.
    pub fn close(&mut self) {
        self.publish_crash();
        self.tape.0.close(Ending { last_tick: self.last_tick, panicked: thread::panicking() });
    }

    #[inline]
    fn publish_crash(&mut self) {
        if self.in_step {
            self.tape.0.push(CRASH);
            self.end();
        }
    }

    #[cold]
    fn follow(&mut self, shape: &'static Shape) {
        if !self.shape.is_some_and(|known| same_tree(known, shape)) {
            (self.announced, self.last_tick) = (false, 0);
        }
        self.shape = Some(shape);
    }

    #[cold]
    fn announce(&mut self, shape: &'static Shape) {
        let inlet = &mut self.tape.0;
        self.announced = inlet.has_room() && self.shapes.try_send(shape).is_ok();
        if self.announced {
            inlet.push(RESTART);
            inlet.publish();
        } else {
            inlet.discard();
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
            return;
        }
        self.tape.0.take_room();
        if !self.announced {
            self.announce(shape);
        }
        self.last_tick += 1;
        self.fate = if step == Step::Halt { Fate::EarlyHalt } else { Fate::Open };
        self.tape.renumber(self.last_tick);
        self.tape.tick(step);
    }

    forward_reports!(tape);
    forward_reports! { tape: fn event(node: NodeId, event: Event); }

    #[inline]
    fn end(&mut self) {
        self.in_step = false;
        self.publish();
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.close();
    }
}

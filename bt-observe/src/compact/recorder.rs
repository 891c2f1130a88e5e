use core::fmt::{self, Debug, Display};
use core::time::Duration;
use core::{mem, ptr};

use pleach_runtime::observe::{Cause, Event, Observer, Step};
use pleach_runtime::shape::{Node, NodeId, Shape};

use super::frame::{CHECKSUM, Writer};
use super::*;
use crate::mark::{CauseKind, Mark};

/// One piece of the tree's description is repeated in so many ticks.
const TICKS_PER_REMINDER: u64 = 8;
/// So many of those pieces make one outline and the rest nodes.
const REMINDERS_PER_OUTLINE: usize = 4;
/// A short frame is less likely to be damaged.
const NODES_PER_OUTLINE: usize = 64;

/// An [`Observer`] for firmware, which writes each tick as a few bytes and needs no allocator.
///
/// `pleach show`, `pleach view` and `Trace::open` read those bytes without the firmware's source.
/// The recorder describes the tree before its first tick, and goes on repeating that a little at a
/// time, for a reader who comes late. A tick whose bytes are lost or damaged becomes a gap.
///
/// ```
/// use pleach::observe::{CompactRecorder, Trace};
/// use pleach::tree;
///
/// tree! {
///     tree Blink(is_lit: &mut bool) { "toggle": do *is_lit = !*is_lit }
/// }
///
/// let mut wire = Vec::new();
/// let mut recorder = CompactRecorder::new(|bytes| wire.extend(bytes));
/// Blink::new().tick_observed(&mut false, &mut recorder);
///
/// assert_eq!(Trace::read(&*wire)?.nodes()[0].label, "toggle");
/// # std::io::Result::Ok(())
/// ```
pub struct CompactRecorder<S> {
    writer: Writer<S>,
    shape: Option<&'static Shape>,
    tree_id: u16,
    last_tick: u64,
    /// How many frames have added to that tick.
    additions: u32,
    /// A step has begun, and its frame is unfinished.
    is_open: bool,
    /// A halt with no tick to belong to has halted nothing so far, and so does not count as a tick.
    is_empty_halt: bool,
}

impl<S: FnMut(&[u8])> CompactRecorder<S> {
    /// Writes to `sink`, such as an RTT channel or a serial port. That is called within a tick, so
    /// it should drop bytes sooner than wait.
    pub fn new(sink: S) -> Self {
        let writer = Writer::new(sink);
        Self {
            writer,
            shape: None,
            tree_id: 0,
            last_tick: 0,
            additions: 0,
            is_open: false,
            is_empty_halt: false,
        }
    }

    /// Attaches a note to the latest tick. Before the first tick it does nothing.
    ///
    /// A tick that a panic cut short is sent, as a crash, by the recorder's next call. So call this
    /// where you catch the panic.
    pub fn annotate(&mut self, name: impl Display, value: impl Display) {
        self.end_crash();
        if self.last_tick > 0 {
            self.open(MORE);
            self.other(ANNOTATION);
            self.writer.text(&name);
            self.writer.text(&value);
            self.end();
        }
    }

    /// Describes the whole tree again now, as when a reader has just connected.
    pub fn describe(&mut self) {
        let Some(shape) = self.shape else { return };
        self.end_crash();
        self.writer.separate();
        (0..shape.node_count()).step_by(NODES_PER_OUTLINE).for_each(|it| self.outline(shape, it));
        (0..shape.node_count()).for_each(|index| self.node(shape, index));
    }

    /// Where a leaf has panicked, what its tick has said so far is worth keeping.
    fn end_crash(&mut self) {
        if self.is_open {
            self.other(CRASH);
            self.end();
        }
    }

    fn follow(&mut self, shape: &'static Shape) {
        let tree_id = identify(shape);
        let is_known = self.shape.replace(shape).is_some() && tree_id == self.tree_id;
        if !is_known {
            (self.tree_id, self.last_tick, self.additions) = (tree_id, 0, 0);
            self.describe();
        }
    }

    fn remind(&mut self, shape: &'static Shape) {
        let reminder = (self.last_tick / TICKS_PER_REMINDER) as usize;
        let (round, count) = (reminder / REMINDERS_PER_OUTLINE, shape.node_count().max(1));
        if reminder.is_multiple_of(REMINDERS_PER_OUTLINE) {
            self.outline(shape, round % count.div_ceil(NODES_PER_OUTLINE) * NODES_PER_OUTLINE);
        } else {
            self.node(shape, (reminder - round - 1) % count);
        }
    }

    fn outline(&mut self, shape: &'static Shape, first: usize) {
        self.preface(OUTLINE, shape, first);
        self.writer.str(shape.name());
        let ids = (first..first + NODES_PER_OUTLINE).map(|index| NodeId::new(index as u32));
        ids.map_while(|id| shape.node(id)).for_each(|node| self.place(node));
        self.writer.finish(0);
    }

    fn node(&mut self, shape: &'static Shape, index: usize) {
        let Some(node) = shape.node(NodeId::new(index as u32)) else { return };
        let (source, location) = (node.source(), node.location());
        let label = if node.label() == source { "" } else { node.label() };
        self.preface(NODE, shape, index);
        self.place(node);
        for text in [node.kind().name(), source, label, node.arm().unwrap_or(""), location.file] {
            self.writer.str(text);
        }
        self.numbers(&[location.line.into(), location.column.into()]);
        self.writer.finish(0);
    }

    fn preface(&mut self, frame: u64, shape: &Shape, first: usize) {
        let count = shape.node_count() as u64;
        self.numbers(&[frame, VERSION, self.tree_id.into(), count, first as u64]);
    }

    fn place(&mut self, node: Node) {
        let back = node.parent().map_or(0, |parent| node.id().index() - parent.id().index());
        let role = ROLES.iter().position(|&role| role == node.kind().role()).unwrap_or(0);
        self.numbers(&[back as u64, role as u64]);
    }

    fn open(&mut self, frame: u64) {
        self.numbers(&[frame, self.last_tick]);
        self.is_open = true;
        if frame == MORE {
            self.additions = self.additions.saturating_add(1);
        } else if self.additions > 0 {
            self.other(ADDITIONS);
            self.writer.number(mem::take(&mut self.additions).into());
        }
    }

    fn item(&mut self, tag: u64, value: u64) {
        self.writer.number(value << TAG_BITS | tag);
    }

    fn other(&mut self, item: u64) {
        self.item(OTHER, item);
    }

    fn say(&mut self, item: u64, node: NodeId, text: &dyn Display) {
        self.other(item);
        self.writer.number(node.index() as u64);
        self.writer.text(text);
    }

    fn numbers(&mut self, numbers: &[u64]) {
        numbers.iter().for_each(|&number| self.writer.number(number));
    }
}

impl<S: FnMut(&[u8])> Observer for CompactRecorder<S> {
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        self.end_crash();
        if !self.shape.is_some_and(|known| ptr::eq(known, shape)) {
            self.follow(shape);
        }
        if step == Step::Halt && self.last_tick > 0 {
            return self.open(MORE);
        }
        self.last_tick += 1;
        self.is_empty_halt = step == Step::Halt;
        if self.last_tick.is_multiple_of(TICKS_PER_REMINDER) {
            self.remind(shape);
        }
        self.open(match step {
            Step::Halt => HALT,
            Step::WindDown => WIND_DOWN,
            _ => TICK,
        });
    }

    fn time(&mut self, now: Duration) {
        let rest = now.subsec_nanos();
        let unit = UNITS.iter().position(|&unit| rest.is_multiple_of(unit)).unwrap_or(0);
        self.other(TIME);
        self.numbers(&[now.as_secs(), u64::from(rest / UNITS[unit]) << 2 | unit as u64]);
    }

    fn event(&mut self, node: NodeId, event: Event) {
        let (mark, by) = Mark::of(event);
        if let Some(by) = by {
            self.item(BY, by.index() as u64);
        }
        self.item(mark as u64, node.index() as u64);
        self.is_empty_halt = false;
    }

    fn label(&mut self, node: NodeId, text: &dyn Display) {
        self.say(LABEL, node, text);
    }

    fn note(&mut self, node: NodeId, text: &dyn Display) {
        self.say(NOTE, node, text);
    }

    fn reason(&mut self, node: NodeId, text: &dyn Display) {
        self.say(REASON, node, text);
    }

    fn value(&mut self, node: NodeId, name: &str, value: &dyn Display) {
        self.other(VALUE);
        self.writer.number(node.index() as u64);
        self.writer.str(name);
        self.writer.text(value);
    }

    fn cause(&mut self, node: NodeId, cause: Cause) {
        let (kind, other) = CauseKind::of(cause);
        self.other(CAUSE);
        self.numbers(&[node.index() as u64, kind as u64, other.map_or(0, NodeId::index) as u64]);
    }

    fn end(&mut self) {
        self.is_open = false;
        if self.is_empty_halt {
            (self.is_empty_halt, self.last_tick) = (false, 0);
        }
        self.writer.finish(self.tree_id);
    }
}

impl<S> Debug for CompactRecorder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CompactRecorder")
            .field("shape", &self.shape)
            .field("last_tick", &self.last_tick)
            .finish_non_exhaustive()
    }
}

/// Tells this tree from the one that ran before the firmware was changed.
fn identify(shape: &'static Shape) -> u16 {
    let mut digest = CHECKSUM.digest();
    digest.update(shape.name().as_bytes());
    for node in shape.nodes() {
        let parent = node.parent().map_or(0, |parent| parent.id().index() as u32);
        digest.update(&parent.to_le_bytes());
        for text in [node.label(), node.source(), node.arm().unwrap_or("")] {
            digest.update(text.as_bytes());
        }
    }
    digest.finalize()
}

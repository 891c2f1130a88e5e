use core::fmt::{self, Debug, Display};
use core::ptr;

use pleach_runtime::observe::{Event, Observed, Observer, Step};
use pleach_runtime::shape::{NodeId, Shape};
use pleach_runtime::{Action, Tree};

use crate::Trace;
use crate::annotated::Annotated;
use crate::forward_reports;
use crate::tape::word::{CRASH, Words};
use crate::tape::{Ring, Tape, replay};
use crate::trace::{same_outline, same_tree};

/// An [`Observer`] that keeps what it hears, and gives it as a [`Trace`].
///
/// Ticks are numbered from 1. A `wind_down` is a tick, and a `halt` belongs to the tick before it.
/// A recorder follows one tree: handed to a tree of another type, it starts afresh.
///
/// `cargo bench --bench recording` gives the median time for an event, with the tick's own work. On
/// a shared 2-core Xeon at 2.0 GHz it was 0.4 ns unobserved, 8.0 ns with a full bounded recorder,
/// 8.5 ns with an unbounded one, and 10.3 ns with an observer that only pushes onto a `Vec`.
///
/// ```
/// use pleach::observe::Recorder;
/// use pleach::{Status, tree};
///
/// tree! {
///     tree Knock(knocks: &mut u32) {
///         Retry(5) { "answered?": do { *knocks += 1; *knocks == 3 } }
///     }
/// }
///
/// let (mut tree, mut knocks) = (Knock::new(), 0);
/// let mut recorder = Recorder::bounded(1000);
/// while tree.tick_observed(&mut knocks, &mut recorder) == Status::Running {
///     recorder.annotate("knocks", knocks);
/// }
///
/// let trace = recorder.trace();
/// let answered = trace.find("answered?").unwrap();
/// assert_eq!(trace.tick(2).unwrap().status(answered), Some(Status::Failure));
/// assert_eq!(trace.tick(3).unwrap().status(answered), Some(Status::Success));
/// ```
pub struct Recorder {
    shape: Option<&'static Shape>,
    tape: Tape<Ring>,
    most_ticks: usize,
    last_tick: u64,
    /// A halt has begun with no tick to belong to. It gets its own, if it halts anything.
    early_halt: bool,
    /// If this is set between steps, the last one panicked.
    in_step: bool,
}

impl Recorder {
    /// Keeps every tick, at 4 bytes for each event or character.
    pub const fn new() -> Self {
        Self::bounded(usize::MAX)
    }

    /// Keeps the last `ticks` ticks, and never allocates once it has that many.
    ///
    /// On filling, it takes room for twice what it holds or, if that is more, for each tick to
    /// enter, run and halt every node and have 256 characters of notes (up to 64 MiB). While ticks
    /// outgrow that room it keeps fewer of them.
    pub const fn bounded(ticks: usize) -> Self {
        let tape = Tape(Ring::new());
        Self {
            shape: None,
            tape,
            most_ticks: ticks,
            last_tick: 0,
            early_halt: false,
            in_step: false,
        }
    }

    /// Attaches a note, such as a value from the blackboard, to the latest tick.
    ///
    /// Before the first tick it does nothing. `format_args!("{pose:?}")` makes a value of anything
    /// `Debug`, without allocating.
    pub fn annotate(&mut self, name: impl Display, value: impl Display) {
        if self.last_tick > 0 {
            self.tape.annotation(&name, &value);
        }
    }

    /// Pairs `tree` with this recorder for a driver, as [`Observed`] does, and calls `after_tick`
    /// each time. That is the place to [`annotate`](Self::annotate) while the driver has both.
    pub fn record_with<C: ?Sized>(
        &mut self,
        tree: impl Tree<C>,
        after_tick: impl FnMut(&mut Self, &C),
    ) -> impl Action<C> {
        Annotated { observed: Observed::new(tree, self), after_tick }
    }

    /// A copy of what has been kept. Recording can go on.
    #[inline]
    pub fn trace(&self) -> Trace {
        let words = self.tape.0.iter().chain(self.in_step.then_some(CRASH));
        let read = |shape| replay(shape, words, self.most_ticks, self.last_tick);
        Trace::new(self.shape, self.shape.map(read).unwrap_or_default())
    }

    #[cold]
    fn follow(&mut self, shape: &'static Shape) {
        match self.shape.filter(|known| same_outline(known, shape)) {
            None => *self = Self::bounded(self.most_ticks),
            Some(known) if same_tree(known, shape) => {}
            Some(_) => self.annotate("recorder", "up to this tick, the tree had other source text"),
        }
        self.shape = Some(shape);
    }

    #[inline]
    fn open_tick(&mut self, step: Step) {
        self.last_tick += 1;
        if self.last_tick == self.most_ticks.max(1) as u64 {
            self.take_room();
        }
        self.tape.0.keep_from_here();
        self.tape.tick(step);
    }

    #[cold]
    fn take_room(&mut self) {
        /// A node can be halted, entered, run and halted again, and a halt names its cause.
        const WORDS_PER_NODE: usize = 6;
        const TEXT_PER_TICK: usize = 256;
        const LEAST: usize = 1 << 12;
        const MOST: usize = 1 << 24;

        let node_count = self.shape.map_or(0, Shape::node_count);
        let busy_tick = node_count.saturating_mul(WORDS_PER_NODE).saturating_add(TEXT_PER_TICK);
        let busy_run = busy_tick.saturating_mul(self.most_ticks).clamp(LEAST, MOST);
        self.tape.0.fix_size(busy_run.max(2 * self.tape.0.written()));
    }
}

impl Observer for Recorder {
    #[inline]
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        if self.in_step {
            self.tape.0.push(CRASH);
        }
        if !self.shape.is_some_and(|known| ptr::eq(known, shape)) {
            self.follow(shape);
        }
        self.in_step = true;
        if step != Step::Halt {
            self.open_tick(step);
        } else if self.last_tick == 0 {
            self.early_halt = true;
            self.open_tick(step);
        }
    }

    forward_reports!(tape);
    forward_reports! { tape: fn event(node: NodeId, event: Event); }

    #[inline]
    fn end(&mut self) {
        self.in_step = false;
        if self.early_halt {
            self.early_halt = false;
            if self.tape.0.written() == 1 {
                *self = Self { shape: self.shape, ..Self::bounded(self.most_ticks) };
            }
        }
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("shape", &self.shape)
            .field("last_tick", &self.last_tick)
            .finish_non_exhaustive()
    }
}

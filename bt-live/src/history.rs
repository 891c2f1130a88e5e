use pleach_observe::private::Data;
use pleach_observe::{Tick, Trace};
use pleach_runtime::shape::Shape;

use crate::identity::Identities;

/// The most memory that one tree's past takes, roughly.
const MOST_BYTES: usize = 16 << 20;

/// The recent ticks of one run, for a page that joins late or falls behind.
pub(crate) struct History {
    /// Tells this run from every other, also of an earlier process.
    pub(crate) run: String,
    /// The position of its tree, among those that the watcher has been handed.
    pub(crate) position: usize,
    pub(crate) identities: Identities,
    tree: Trace,
    ticks: Vec<Tick>,
    bytes: usize,
}

impl History {
    pub(crate) fn new(run: String, position: usize, shape: &'static Shape) -> Self {
        let (identities, tree) = (Identities::new(shape), Trace::new(Some(shape), Vec::new()));
        Self { run, position, identities, tree, ticks: Vec::new(), bytes: 0 }
    }

    pub(crate) fn label(&self, node: usize) -> Option<&str> {
        self.tree.nodes().get(node).map(|node| &*node.label)
    }

    /// A tick with the last one's number replaces it.
    pub(crate) fn push(&mut self, tick: Tick) {
        if let Some(replaced) = self.ticks.pop_if(|last| last.number() == tick.number()) {
            self.bytes -= replaced.size();
        }
        if self.bytes > MOST_BYTES {
            let oldest = self.ticks.drain(..self.ticks.len().div_ceil(4));
            self.bytes -= oldest.map(|tick| tick.size()).sum::<usize>();
        }
        self.bytes += tick.size();
        self.ticks.push(tick);
    }

    /// What a page lacks that has seen `run` up to the tick `last`, which may have grown since.
    pub(crate) fn since(&self, run: &str, last: u64) -> Data<'_> {
        let (nodes, last) = if run == self.run { (&[][..], last) } else { (self.tree.nodes(), 0) };
        let ticks = &self.ticks[self.ticks.partition_point(|tick| tick.number() < last)..];
        Data { name: self.tree.name(), nodes, ticks, dropped_until: None }
    }
}

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use pleach_runtime::Status;
use pleach_runtime::observe::{Cause, Event};
use pleach_runtime::shape::{Node, NodeId, Shape};

use super::suspects::{Outline, suspects};
use super::word::{self, STEPS, VALUE_BITS, split};
use crate::mark::{CauseKind, Mark};
use crate::tick::{Draft, Topic};
use crate::{Decision, Tick};

/// Reads at most `most` ticks, the last of which has the number `last`.
pub(crate) fn replay(
    shape: &'static Shape,
    words: impl Iterator<Item = u32> + Clone,
    most: usize,
    last: u64,
) -> Vec<Tick> {
    let held = words.clone().filter(|&word| split(word).0 == word::TICK).count();
    let mut reader = Reader { next_number: last + 1 - held as u64, ..Reader::new(shape) };
    let mut ticks = Vec::with_capacity(held.min(most));
    let is_wanted = |tick: &Tick| last - tick.number() < most as u64;
    // A ring's oldest tick has lost its beginning.
    let words = words.skip_while(|&word| split(word).0 != word::TICK);
    ticks.extend(words.filter_map(|word| reader.read(word)).filter(is_wanted));
    ticks.extend(reader.flush().filter(is_wanted));
    ticks
}

/// Turns words back into ticks.
#[derive(Clone)]
pub(crate) struct Reader {
    nodes: Vec<Outline>,
    /// What each node has decided in its present run, and the last tick to have listed that.
    decisions: Vec<Option<(Decision, u64)>>,
    /// For each node, its failures in this tick less its reasons.
    unexplained: BTreeMap<NodeId, i32>,
    /// The events of the tick before, if that was kept.
    earlier: Vec<(NodeId, Event)>,
    draft: Draft,
    next_number: u64,
    /// The draft has more than was last given out.
    changed: bool,
    pending: Pending,
}

/// What has been read and waits for a later word.
#[derive(Clone, Default)]
struct Pending {
    by: Option<NodeId>,
    high_bits: u64,
    text: String,
    name: String,
}

impl Reader {
    #[inline]
    pub(crate) fn new(shape: &'static Shape) -> Self {
        let outline =
            |it: Node| Outline { parent: it.parent().map(Node::id), kind: Some(it.kind()) };
        Self::of_nodes(shape.nodes().map(outline).collect())
    }

    pub(crate) fn of_nodes(nodes: Vec<Outline>) -> Self {
        Self {
            decisions: vec![None; nodes.len()],
            nodes,
            unexplained: BTreeMap::new(),
            earlier: Vec::new(),
            draft: Draft::default(),
            next_number: 1,
            changed: false,
            pending: Pending::default(),
        }
    }

    /// Where `word` opens a tick, gives the one before it, as [`flush`](Self::flush) would.
    #[inline]
    pub(crate) fn read(&mut self, word: u32) -> Option<Tick> {
        let (tag, value) = split(word);
        // Anyone can call an observer, with any id.
        let node = Some(NodeId::new(value)).filter(|node| node.index() < self.nodes.len());
        let pending = &mut self.pending;
        match tag {
            word::TICK => return self.open(value),
            word::CRASH => self.cut_short(false),
            word::BY => pending.by = node,
            word::CHAR => pending.text.extend(char::from_u32(value)),
            word::NAME => pending.name = mem::take(&mut pending.text),
            word::HIGH_BITS => pending.high_bits = pending.number(value),
            word::NUMBER => self.next_number = pending.number(value),
            word::CAUSE..word::OVERFLOW => {
                self.decide(CauseKind::ALL[(tag - word::CAUSE) as usize].cause(node));
            }
            _ => self.add(tag, value, node),
        }
        None
    }

    /// The open tick as it stands, unless it has been given out so already.
    pub(crate) fn flush(&mut self) -> Option<Tick> {
        mem::take(&mut self.changed).then(|| self.draft.snapshot())
    }

    #[inline]
    fn open(&mut self, step: u32) -> Option<Tick> {
        let finished = self.flush();
        self.unexplained.clear();
        mem::swap(&mut self.earlier, &mut self.draft.events);
        if self.next_number != self.draft.number + 1 {
            self.earlier.clear();
            self.decisions.fill(None);
        }
        self.draft.restart(self.next_number, STEPS[step as usize]);
        self.next_number += 1;
        self.changed = true;
        finished
    }

    #[inline]
    fn add(&mut self, tag: u32, value: u32, node: Option<NodeId>) {
        self.changed = true;
        let Self { draft, pending, .. } = self;
        let Pending { name, text, .. } = &*pending;
        match (tag, node) {
            (word::NANOSECONDS, _) => draft.time = draft.time.or(Some(pending.number(value))),
            (word::LABEL, Some(node)) => draft.say(Topic::Label, node, "", text),
            (word::NOTE, Some(node)) => draft.say(Topic::Note, node, "", text),
            (word::REASON, Some(node)) => {
                let unexplained = self.unexplained.entry(node).or_default();
                (0..*unexplained).for_each(|_| draft.say(Topic::Reason, node, "", ""));
                *unexplained = (*unexplained).min(0) - 1;
                draft.say(Topic::Reason, node, "", text);
            }
            (word::VALUE, Some(node)) => draft.say(Topic::Value, node, name, text),
            (word::ANNOTATION, _) => draft.annotate(name, text),
            (word::OVERFLOW, _) => draft.annotate("recorder", "the rest of this tick did not fit"),
            (mark, Some(node)) => self.add_event(node, Mark::ALL[mark as usize]),
            (_, None) => {}
        }
        self.pending.clear();
    }

    #[inline]
    fn add_event(&mut self, node: NodeId, mark: Mark) {
        let by = self.pending.by;
        self.draft.events.push((node, mark.event(by)));
        match mark {
            Mark::Entered => self.decisions[node.index()] = None,
            Mark::Failure => *self.unexplained.entry(node).or_default() += 1,
            _ => {}
        }
        // Holders may finish by themselves, so a node that waited for them stops none at the end.
        let has_waited = self.decisions[node.index()].is_some_and(|(_, listed)| listed > 0);
        let by =
            by.or((has_waited && matches!(mark, Mark::Success | Mark::Failure)).then_some(node));
        if let Some((decision, listed)) = by.and_then(|by| self.decisions[by.index()].as_mut())
            && mem::replace(listed, self.draft.number) != self.draft.number
        {
            self.draft.decide(*decision);
        }
    }

    /// The open tick, marked as one that goes no further.
    #[cfg(feature = "feed")]
    pub(crate) fn into_stuck(mut self) -> Tick {
        self.cut_short(true);
        self.draft.snapshot()
    }

    #[inline]
    fn cut_short(&mut self, is_stuck: bool) {
        self.changed = true;
        self.draft.cut_short(suspects(&self.nodes, &self.earlier, &self.draft.events), is_stuck);
    }

    #[inline]
    fn decide(&mut self, mut cause: Option<Cause>) {
        if let Some(Cause::Returned(child, status)) = &mut cause {
            *child = self.origin(*child, *status);
        }
        if let Some(by) = self.pending.by.take() {
            let tick = self.draft.number;
            self.decisions[by.index()] = cause.map(|cause| (Decision { by, cause, tick }, 0));
        }
    }

    /// The deepest node from which `child` has just passed `status` up.
    #[inline]
    fn origin(&self, child: NodeId, status: Status) -> NodeId {
        let returned = Event::Returned(status);
        let earlier = self.draft.events.iter().rev().skip_while(|&&it| it != (child, returned));
        let mut origin = child;
        for &(node, event) in earlier.skip(1) {
            if event != returned || self.nodes[node.index()].parent != Some(origin) {
                break;
            }
            origin = node;
        }
        origin
    }
}

impl Pending {
    fn number(&mut self, low_bits: u32) -> u64 {
        mem::take(&mut self.high_bits) << VALUE_BITS | u64::from(low_bits)
    }

    fn clear(&mut self) {
        (self.by, self.high_bits) = (None, 0);
        self.text.clear();
    }
}

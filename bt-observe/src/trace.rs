use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::{RangeBounds, RangeInclusive};
use core::time::Duration;

use pleach_runtime::observe::Event;
use pleach_runtime::shape::{Node, NodeId, Role, Shape};
use pleach_viewer::Page;

use crate::Tick;
use crate::draw::notation::{caption, symbol};
use crate::page::Data;
use crate::printable::display;
#[cfg(feature = "std")]
use crate::{Timeline, TreeView};

/// What a tree did, tick by tick, as a [`Recorder`](super::Recorder) heard it.
///
/// A trace has its own copy of the tree's nodes, so it can be read in a program without the tree.
/// With the feature `serde` it is saved and loaded as versioned JSON, through `serde_json`.
/// Loading refuses a file that is cut short, is not a trace, is from a later version of the format
/// or contradicts itself, and says which.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub(crate) name: String,
    /// Depth first. Every id in the trace is a position in here.
    pub(crate) nodes: Vec<TracedNode>,
    /// In rising order of number.
    pub(crate) ticks: Vec<Tick>,
    /// The number of the run's last tick, if that was dropped.
    pub(crate) dropped_until: Option<u64>,
}

/// A trace's copy of a [`Node`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TracedNode {
    /// The node above it. Only the root has none.
    pub parent: Option<NodeId>,
    /// The [name](pleach_runtime::shape::Kind::name) of its kind, which may be from a later release.
    pub kind: String,
    /// The part that it plays.
    pub role: Role,
    /// As [`Node::label`].
    pub label: String,
    /// As [`Node::source`].
    pub source: String,
    /// As [`Node::arm`].
    pub arm: Option<String>,
    /// Where it is written, as `file:line:column`.
    pub location: String,
}

impl Trace {
    #[doc(hidden)]
    #[inline]
    pub fn new(shape: Option<&'static Shape>, ticks: Vec<Tick>) -> Self {
        shape.map_or_else(Self::default, |shape| Self {
            name: shape.name().into(),
            nodes: shape.nodes().map(TracedNode::new).collect(),
            ticks,
            dropped_until: None,
        })
    }

    /// Grows the list by an eighth where `push` would double it, since it may fill much of memory.
    #[cfg(feature = "serde")]
    pub(crate) fn push(&mut self, tick: Tick) {
        if self.ticks.len() == self.ticks.capacity() {
            self.ticks.reserve_exact(self.ticks.len() / 8 + 16);
        }
        self.ticks.push(tick);
    }

    /// The name of the tree. Empty if the recorder has heard nothing.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tree's nodes, each at the [index](NodeId::index) of its id.
    pub fn nodes(&self) -> &[TracedNode] {
        &self.nodes
    }

    /// The first node with this label.
    pub fn find(&self, label: &str) -> Option<NodeId> {
        let index = self.nodes.iter().position(|node| node.label == label)?;
        Some(NodeId::new(index as u32))
    }

    /// The ticks that were kept, oldest first.
    pub fn ticks(&self) -> &[Tick] {
        &self.ticks
    }

    /// The tick with this [number](Tick::number), if it was kept.
    pub fn tick(&self, number: u64) -> Option<&Tick> {
        self.ticks.get(self.ticks.binary_search_by_key(&number, Tick::number).ok()?)
    }

    /// Keeps only the ticks with these numbers, such as `20..=30`.
    pub fn retain(&mut self, numbers: impl RangeBounds<u64>) {
        self.ticks.retain(|tick| numbers.contains(&tick.number()));
        self.dropped_until.take_if(|last| !numbers.contains(last));
    }

    /// The numbers missing after the first tick, where a recorder could not keep up and dropped
    /// them, or where its file is damaged.
    pub fn gaps(&self) -> impl Iterator<Item = RangeInclusive<u64>> {
        let between = |pair: &[Tick]| pair[0].number() + 1..=pair[1].number() - 1;
        self.ticks.windows(2).map(between).filter(|gap| !gap.is_empty()).chain(self.final_gap())
    }

    pub(crate) fn final_gap(&self) -> Option<RangeInclusive<u64>> {
        Some(self.last_number() + 1..=self.dropped_until?)
    }

    pub(crate) fn last_number(&self) -> u64 {
        self.ticks.last().map_or(0, Tick::number)
    }

    /// How long each node had run by the tick with this number, at the [index](NodeId::index) of
    /// its id: the time since the tick in which it was last entered.
    ///
    /// It is `None` for a node that the tick did not reach, for one whose entry is before a gap or
    /// was not kept, and where ticks have no [time](Tick::time).
    #[inline]
    pub fn durations_at(&self, number: u64) -> Vec<Option<Duration>> {
        let mut durations = vec![None; self.nodes.len()];
        let Some(last) = self.tick(number) else { return durations };
        let Some(now) = last.time() else { return durations };

        let mut sought = BTreeSet::from_iter(last.events().iter().map(|&(node, _)| node));
        let earlier = &self.ticks[..self.ticks.partition_point(|tick| tick.number() <= number)];
        for (tick, expected) in earlier.iter().rev().zip((1..=number).rev()) {
            if sought.is_empty() || tick.number() != expected {
                break;
            }
            for (node, event) in tick.events() {
                if *event == Event::Entered && sought.remove(node) {
                    durations[node.index()] = tick.time().map(|then| now.saturating_sub(then));
                }
            }
        }
        durations
    }

    /// For a terminal: the tree, with what each node did in the tick with this number.
    ///
    /// If there is no such tick, it says which there are.
    #[cfg(feature = "std")]
    pub fn tree_at(&self, tick: u64) -> TreeView<'_> {
        TreeView::new(self, tick)
    }

    /// For a terminal: a row for each node and a column for each tick.
    #[cfg(feature = "std")]
    pub fn timeline(&self) -> Timeline<'_> {
        Timeline::new(self)
    }

    /// For a browser: one page that holds the trace and its viewer, and needs no network.
    ///
    /// ```no_run
    /// # let trace = pleach::observe::Recorder::new().trace();
    /// std::fs::write("run.html", trace.html().to_string())?;
    /// # std::io::Result::Ok(())
    /// ```
    pub fn html(&self) -> impl Display + Copy {
        let &Self { ref name, ref nodes, ref ticks, dropped_until } = self;
        display(move |f| Page::holding(&Data { name, nodes, ticks, dropped_until }).fmt(f))
    }
}

impl TracedNode {
    #[inline]
    fn new(node: Node) -> Self {
        Self {
            parent: node.parent().map(Node::id),
            kind: node.kind().name().into(),
            role: node.kind().role(),
            label: node.label().into(),
            source: node.source().into(),
            arm: node.arm().map(Into::into),
            location: node.location().to_string(),
        }
    }

    pub(crate) fn symbol(&self) -> char {
        symbol(self.role, &self.kind)
    }

    pub(crate) fn caption(&self) -> &str {
        caption(&self.label, &self.source)
    }
}

/// Compares by content, since one constant can have several addresses.
#[inline]
pub(crate) fn same_tree(one: &'static Shape, other: &'static Shape) -> bool {
    let text = |node: Node| (node.source(), node.arm());
    same_outline(one, other) && one.nodes().map(text).eq(other.nodes().map(text))
}

/// Whether they differ at most in the text of some nodes, such as an attribute in XML.
#[inline]
pub(crate) fn same_outline(one: &'static Shape, other: &'static Shape) -> bool {
    let outline = |it: Node| (it.parent().map(Node::id), it.kind(), it.label(), it.location());
    one.name() == other.name() && one.nodes().map(outline).eq(other.nodes().map(outline))
}

/// A node's text without what a formatter changes: spaces, and commas before closing brackets.
#[doc(hidden)]
#[inline]
pub fn without_layout(text: &str) -> String {
    let mut bare = String::new();
    for letter in text.chars().filter(|letter| !letter.is_whitespace()) {
        if matches!(letter, ')' | ']' | '}' | '>') && bare.ends_with(',') {
            bare.pop();
        }
        bare.push(letter);
    }
    bare
}

//! Which node of a new tree is which of an old one, and whether it is safe to go on.
//!
//! This needs no values, and nothing of serde. `pairing` finds the nodes, and `judge` checks each
//! [`Point`] at which the old tree stood. The result is a [`Record`] for each node of the new tree.

mod doubts;
pub(crate) mod format_2;
mod judge;
mod memory;
mod nodes;
mod outline;
mod pairing;

use pleach_runtime::shape::Kind;

use self::nodes::{Item, NOBODY, Nodes};
pub use self::outline::Outline;
#[cfg(feature = "serde")]
pub use self::outline::write_outline;
use self::pairing::Pairing;
use crate::layout::Layout;
use crate::node::Node;
use crate::point::Point;
use crate::refusal::{Name, Refusal, RefusalKind};
use crate::room::with_room;

/// The most nodes, with those of its subtrees, of a tree that can be edited between saving and loading.
const MAX_NODES: usize = 16_384;

/// What is known of one node of the present tree. Each `[u16; 2]` is a range of saved nodes.
#[derive(Clone, Copy, Default)]
pub struct Record {
    saved: Option<u16>,
    /// The records are an index too: this is the node whose `saved` comes at this position in order.
    sorted: u16,
    /// Saved nodes in whose place it stands, or from which it has taken steps.
    replaces: [u16; 2],
    /// Whether steps have left it for another node that remembers them.
    has_lost_steps: bool,
    /// Whether what it remembers was about other steps than it has now.
    has_other_steps: bool,
    /// Whether it cannot go on, and the saved branch whose run is lost with that.
    restarts: bool,
    drops: [u16; 2],
    /// Whether it is a chain that has no step left after those that were done.
    pub is_passed: bool,
    /// Whether a child that it hands to its subtree was running.
    pub was_lending: bool,
    /// The child at which a `SequenceWithMemory` begins, or a parallel's child that is new.
    pub begins: bool,
    /// Whether its source text has changed.
    pub is_retuned: bool,
    /// Whether its type may have changed with that, since the save does not have it.
    pub may_be_retyped: bool,
    /// Whether any of its children has come, gone or moved.
    pub has_other_children: bool,
    /// Whether any of its children that remain is at another position.
    pub has_moved_children: bool,
    /// Whether its `watch` and its `has_acted` were loaded, and how many of the locals that it cannot do without.
    pub has_watch: bool,
    pub has_acted: bool,
    pub loaded: u8,
}

pub struct Matches<'a> {
    layout: &'static Layout,
    /// Empty in a tree that is too large to edit.
    records: &'a mut [Record],
    pub is_edited: bool,
    /// The first branch that cannot go on, and why.
    pub refusal: Option<(Node, Refusal)>,
    /// The saved node that the refusal is about, if that is gone and has yet to be named.
    unnamed: Option<u32>,
}

impl Matches<'_> {
    /// Calls `work` with every node matched to itself, as in a tree that has not changed.
    pub fn with<R>(layout: &'static Layout, work: impl FnOnce(&mut Matches<'_>) -> R) -> Option<R> {
        let count = Some(layout.shape.node_count()).filter(|&it| it <= MAX_NODES).unwrap_or(0);
        with_room(count, Record::default(), |records| {
            work(&mut Matches { layout, records, is_edited: false, refusal: None, unnamed: None })
        })
    }

    /// Matches the nodes of an `old` tree, which stood at these `points`. An error means that the two
    /// trees cannot be compared. A branch that cannot go on is left in `refusal`.
    pub fn compare(
        &mut self,
        old: Outline<'_>,
        points: impl Iterator<Item = Point> + Clone,
    ) -> Result<(), Refusal> {
        if old.describes(self.layout) {
            return Ok(());
        }
        let split = old.count();
        if self.is_too_large() || split > MAX_NODES {
            let name = self.layout.shape.name();
            return Err(Refusal::new(
                RefusalKind::OtherTree,
                format_args!(
                    "`{name}` has changed, which a tree of more than {MAX_NODES} nodes may not"
                ),
            ));
        }
        self.is_edited = true;
        let count = split + self.records.len();
        let compared = with_room(count, Item::BLANK, |items| {
            with_room(count, 0, |keys| {
                let mut pairing = Pairing { nodes: Nodes { items, split: split as u16 }, keys };
                self.prepare(old, points.clone(), &mut pairing.nodes)?;
                pairing.run();
                self.record(&pairing.nodes);
                judge::check(&mut pairing, points, self);
                Some(())
            })
        });
        Refusal::unless(compared == Some(Some(Some(()))))?;
        if let (Outline::Of(old), Some(saved)) = (old, self.unnamed) {
            old.node(saved).into_iter().for_each(|node| self.name(saved, node.label()));
        }
        Ok(())
    }

    fn prepare(
        &self,
        old: Outline<'_>,
        points: impl Iterator<Item = Point>,
        nodes: &mut Nodes<'_>,
    ) -> Option<()> {
        let split = nodes.split;
        old.parse(0, old.is_uncut(), &mut nodes.items[..usize::from(split)])?;
        Outline::Of(self.layout).parse(split, old.is_uncut(), nodes.items)?;
        for node in nodes.present() {
            let present = self.layout.node((node - split).into())?;
            nodes[node].order = present.facts().order;
            nodes[node].class = Some(present.described().kind());
        }
        for (index, point) in points.enumerate() {
            let (top, node) = point.ends();
            let is_sound =
                top <= node && node < split.into() && node < nodes[top as u16].end.into();
            (is_sound && index < 3 * usize::from(split)).then_some(())?;
            nodes.activate(top as u16, node as u16);
        }
        Some(())
    }

    fn record(&mut self, nodes: &Nodes<'_>) {
        for (node, record) in nodes.present().zip(self.records.iter_mut()) {
            record.saved = nodes.twin(node);
            let Some(saved) = record.saved else { continue };
            record.is_retuned = nodes[saved].source != nodes[node].source
                || nodes[saved].constants != nodes[node].constants;
            record.was_lending = nodes.children(saved).skip(1).any(|it| nodes[it].is_active());
            record.may_be_retyped = record.is_retuned && nodes[saved].ty != nodes[node].ty;
            record.has_other_children =
                !nodes.children(saved).eq(nodes.children(node).map(|child| nodes[child].mate));
            record.has_moved_children = nodes.has_moved_children(saved);
        }
        let mut twins = nodes.saved().filter_map(|node| Some(nodes.twin(node)? - nodes.split));
        self.records.iter_mut().for_each(|record| record.sorted = twins.next().unwrap_or(NOBODY));
        memory::note_doubts(nodes, self.records);
    }

    /// What a saved node is now. `None` if it is gone.
    pub fn present(&self, saved: u32) -> Option<Node> {
        if !self.is_edited {
            return self.layout.node(saved);
        }
        let saved_of = |record: &Record| {
            let record = self.records.get(usize::from(record.sorted));
            record.and_then(|it| it.saved).map_or(u64::MAX, u64::from)
        };
        let position = self.records.binary_search_by_key(&saved.into(), saved_of).ok()?;
        self.layout.node(self.records[position].sorted.into())
    }

    pub fn of(&self, node: Node) -> Record {
        self.records.get(node.number() as usize).copied().unwrap_or_default()
    }

    pub fn of_mut(&mut self, node: Node) -> Option<&mut Record> {
        self.records.get_mut(node.number() as usize)
    }

    pub fn is_too_large(&self) -> bool {
        self.records.is_empty()
    }

    pub fn is_new(&self, node: Node) -> bool {
        self.is_edited && self.of(node).saved.is_none()
    }

    fn find(&self, is_wanted: impl Fn(&Record) -> bool) -> Option<Node> {
        self.layout.node(self.records.iter().position(is_wanted)? as u32)
    }

    /// Whether its text has changed, or that of a `use` or a `let` from which it may have its arguments.
    pub fn has_other_arguments(&self, node: Node) -> bool {
        let gives = |it: Node| match it.described().kind() {
            Kind::Use => it.contains(node),
            Kind::Let => it.parent().is_some_and(|it| it.contains(node)),
            _ => false,
        };
        let mut earlier = (0..node.number()).filter_map(|it| self.layout.node(it));
        self.of(node).is_retuned
            || (self.is_edited
                && node.facts().reads_names
                && earlier.any(|it| self.of(it).is_retuned && gives(it)))
    }

    /// For a saved node that remembers steps as done. Refuses if they may run again, or others be skipped.
    pub fn check_remembered(&mut self, saved: u32) {
        let present = self.present(saved);
        let is_whole = !self.is_edited || present.is_some_and(|it| !self.of(it).has_lost_steps);
        if let Some(node) = present.filter(|&it| self.of(it).has_other_steps) {
            let name = Name::of(node.label());
            let refusal = Refusal::new(
                RefusalKind::Replaced,
                format_args!("`{name}` remembers steps as done, but may have others now"),
            );
            self.refuse(node, refusal);
        } else if let Some(heir) =
            (!is_whole).then(|| self.find(|it| has(it.replaces, saved))).flatten()
        {
            self.refuse(heir, replaced(heir));
        }
    }

    /// Notes that a `branch` cannot go on.
    pub fn refuse(&mut self, branch: Node, refusal: Refusal) {
        self.refusal.get_or_insert((branch, refusal));
        self.restart(branch);
        self.of_mut(branch).into_iter().for_each(|record| record.is_passed = false);
    }

    pub fn restart(&mut self, branch: Node) {
        self.of_mut(branch).into_iter().for_each(|record| record.restarts = true);
    }

    /// Completes the refusal, if it is about this saved node.
    pub fn name(&mut self, saved: u32, name: &str) {
        if let Some((_, refusal)) = self.refusal.as_mut().filter(|_| self.unnamed == Some(saved)) {
            (*refusal, self.unnamed) = (lost(refusal.kind(), name), None);
        }
    }

    /// The outermost branch that has `node` in it, and cannot go on.
    pub fn restarted(&self, node: Node) -> Option<Node> {
        self.refusal.as_ref()?;
        node.ancestry().filter(|&it| self.of(it).restarts).last()
    }

    /// The same for a saved node, which may be gone.
    pub fn dropped(&self, saved: u32) -> Option<Node> {
        self.refusal.as_ref()?;
        self.restarted(self.find(|it| has(it.drops, saved)).or_else(|| self.present(saved))?)
    }

    /// All the outermost branches that cannot go on.
    pub fn restarts(&self) -> impl Iterator<Item = Node> {
        let marked = (0..).zip(self.records.iter()).filter(|(_, record)| record.restarts);
        let nodes = marked.filter_map(|(number, _)| self.layout.node(number));
        nodes.filter(|node| node.parent().is_none_or(|parent| self.restarted(parent).is_none()))
    }
}

fn has([first, end]: [u16; 2], saved: u32) -> bool {
    (first.into()..end.into()).contains(&saved)
}

fn lost(kind: RefusalKind, name: &str) -> Refusal {
    let fate = match kind {
        RefusalKind::Ambiguous => "cannot be told from others like it: give it a label of its own",
        _ => "is gone",
    };
    Refusal::running(kind, name, fate)
}

fn replaced(heir: Node) -> Refusal {
    let name = Name::of(heir.label());
    Refusal::new(
        RefusalKind::Replaced,
        format_args!(
            "`{name}` may do again what was remembered as done: label the step, and keep that label"
        ),
    )
}

//! A rule as a small automaton over what its nodes do.

use pleach_runtime::shape::{Kind, NodeId};

use crate::link::Layout;
use crate::names::find;
use crate::rule::{Claim, Rule};

/// A count above this is not counted, unless the rule is about as many entries.
const MOST_COUNTED: u32 = 8;

/// What the rule has to keep in mind: a flag for each of its nodes, or else [`FOUND`].
pub type Note = u8;

pub const BLANK: Note = 0;
pub const A: Note = 1;
const B: Note = 2;
/// The rule is broken, or the node that was to be reached is.
pub const FOUND: Note = 4;

/// A bit for each thing that has happened, in whatever order.
pub type Marks = u32;

pub const A_ENTERED: Marks = 1;
pub const B_ENTERED: Marks = 2;
pub const A_SUCCEEDED: Marks = 4;
/// A count that is watched has two bits: that its child was entered, and above it, that it was.
const FIRST_ROUND: Marks = 8;
const ROUNDS: Marks = 0x2aaa_aaa8;

/// The bits that are missing for each count that has gone round to have begun again.
pub fn missing_restarts(marks: Marks) -> Marks {
    (marks & ROUNDS) << 1 & !marks
}

#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    Entered,
    Ticked,
    Succeeded,
    /// The condition of a `Guard` or a `While` is true.
    Admits,
    Runs,
    Stopped,
}

/// What some events do to each note. Any number of them come to one such, so a part's moves can be
/// labelled without knowing the note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    notes: [Note; FOUND as usize],
    pub marks: Marks,
    /// How often `a` was entered, if the rule counts that.
    pub entries: u32,
}

impl Effect {
    pub const NONE: Self = Self { notes: [BLANK, A, B, A | B], marks: 0, entries: 0 };
    pub const BREAKS: Self = Self { notes: [FOUND; FOUND as usize], ..Self::NONE };

    pub fn on(self, note: Note) -> Note {
        if note == FOUND { FOUND } else { self.notes[note as usize] }
    }

    fn of(change: impl Fn(Note) -> Note) -> Self {
        Self { notes: Self::NONE.notes.map(change), ..Self::NONE }
    }
}

pub struct Monitor {
    pub claim: Claim,
    pub a: Vec<NodeId>,
    pub b: Vec<NodeId>,
    /// The counts whose rounds are marked.
    pub counts: Vec<NodeId>,
    /// For each node, whether it is [`A`] and whether it is [`B`].
    roles: Vec<Note>,
    /// For each node, what its entry marks.
    marks: Vec<Marks>,
    /// A `While` succeeds when its condition is false.
    is_b_a_while: bool,
}

impl Monitor {
    #[track_caller]
    pub fn new(layout: &Layout, rule: &Rule) -> Self {
        let (mut a, mut b) = (Vec::new(), Vec::new());
        for (nodes, name) in [(&mut a, &rule.a), (&mut b, &rule.b)] {
            if let Some(name) = name {
                *nodes = find(layout, name);
            }
        }
        let (mut roles, mut marks) = (layout.for_each_node(BLANK), layout.for_each_node(0));
        for id in &a {
            roles[id.index()] |= A;
            marks[id.index()] |= A_ENTERED;
        }
        for &id in &b {
            // A node reports its tick when that is over, but it began before all within it.
            if rule.claim != Claim::OnlyWhile || !a.iter().any(|&a| layout.encloses(a, id)) {
                roles[id.index()] |= B;
            }
            marks[id.index()] |= B_ENTERED;
        }
        let is_b_a_while = b.iter().any(|&id| layout.node(id).kind() == Kind::While);
        Self { claim: rule.claim, a, b, counts: Vec::new(), roles, marks, is_b_a_while }
    }

    /// Marks the rounds of a count from now on. Says whether that is new, and there were bits left.
    pub fn watch(&mut self, count: NodeId) -> bool {
        if self.counts.contains(&count) || self.counts.len() == ROUNDS.count_ones() as usize {
            return false;
        }
        let round = FIRST_ROUND << (2 * self.counts.len());
        self.marks[count.index() + 1] |= round;
        self.marks[count.index()] |= round << 1;
        self.counts.push(count);
        true
    }

    /// The nodes whose events can have an effect.
    pub fn named(&self) -> impl Iterator<Item = NodeId> {
        let children = self.counts.iter().map(|count| NodeId::new(count.index() as u32 + 1));
        self.a.iter().chain(&self.b).chain(&self.counts).copied().chain(children)
    }

    pub fn is_named(&self, node: NodeId) -> bool {
        self.marks[node.index()] != 0
    }

    /// The largest count that is followed exactly.
    pub fn most_counted(&self) -> u32 {
        if let Claim::AtMost(most) = self.claim { most.max(MOST_COUNTED) } else { MOST_COUNTED }
    }

    pub fn effect(&self, node: NodeId, signal: Signal) -> Effect {
        let role = self.roles[node.index()];
        let (is_a, is_b) = (role & A != 0, role & B != 0);
        let mut effect = match (self.claim, signal) {
            (Claim::OnlyAfter, Signal::Entered) | (Claim::OnlyWhile, Signal::Ticked) if is_a => {
                Effect::of(|note| if note & B == 0 { FOUND } else { note })
            }
            (Claim::OnlyWhile, Signal::Succeeded) if self.is_b_a_while => Effect::NONE,
            (Claim::OnlyAfter | Claim::OnlyWhile, Signal::Succeeded)
            | (Claim::OnlyWhile, Signal::Admits)
                if is_b =>
            {
                Effect::of(|note| note | B)
            }
            (Claim::NeverTogether, Signal::Entered | Signal::Runs) => {
                Effect::of(|note| if note | role == A | B { FOUND } else { note | role })
            }
            (Claim::NeverTogether, Signal::Stopped) => Effect::of(|note| note & !role),
            (Claim::FollowedBy { .. }, Signal::Succeeded) if is_a => {
                Effect { marks: A_SUCCEEDED, ..Effect::of(|note| note | A) }
            }
            (Claim::FollowedBy { .. }, Signal::Entered) if is_b => Effect::of(|note| note & !A),
            (Claim::AtMost(_), Signal::Entered) if is_a => Effect { entries: 1, ..Effect::NONE },
            (Claim::Reachable, Signal::Entered) if is_a => Effect::BREAKS,
            _ => Effect::NONE,
        };
        if signal == Signal::Entered {
            effect.marks |= self.marks[node.index()];
        }
        effect
    }

    /// One effect after the other.
    pub fn join(&self, first: Effect, later: Effect) -> Effect {
        let [blank, a, b, both] = first.notes;
        Effect {
            notes: [later.on(blank), later.on(a), later.on(b), later.on(both)],
            marks: first.marks | later.marks,
            // More than too many makes no difference.
            entries: first.entries.saturating_add(later.entries).min(self.too_many()),
        }
    }

    /// Whether a run may enter `a` so often.
    pub fn allows(&self, entries: u32) -> bool {
        entries < self.too_many()
    }

    fn too_many(&self) -> u32 {
        if let Claim::AtMost(most) = self.claim { most.saturating_add(1) } else { u32::MAX }
    }

    /// The note once a step is over. A run `is_judged` while it has only been ticked.
    pub fn conclude(&self, note: Note, is_running: bool, is_judged: bool) -> Note {
        match self.claim {
            _ if note == FOUND => FOUND,
            Claim::FollowedBy { always: false } if !is_judged => BLANK,
            Claim::FollowedBy { .. } if !is_running && note == A => FOUND,
            Claim::OnlyWhile => BLANK,
            _ if is_running => note,
            _ => BLANK,
        }
    }
}

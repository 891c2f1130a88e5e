//! A rule as a small automaton over what its two nodes do.

use pleach_runtime::shape::NodeId;

use crate::link::Layout;
use crate::names::find;
use crate::rule::{Claim, Rule};

/// What the rule has to keep in mind: a flag for each of its nodes, or else [`FOUND`].
pub type Note = u8;

pub const BLANK: Note = 0;
const A: Note = 1;
const B: Note = 2;
/// The rule is broken, or the node that was to be reached is.
pub const FOUND: Note = 4;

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
pub struct Effect([Note; FOUND as usize]);

impl Effect {
    pub const NONE: Self = Self([BLANK, A, B, A | B]);

    pub fn on(self, note: Note) -> Note {
        self.0.get(usize::from(note)).copied().unwrap_or(FOUND)
    }

    pub fn then(self, later: Self) -> Self {
        Self(self.0.map(|note| later.on(note)))
    }

    fn of(change: impl Fn(Note) -> Note) -> Self {
        Self(Self::NONE.0.map(change))
    }
}

pub struct Monitor {
    pub claim: Claim,
    /// The nodes that the rule names.
    pub named: Vec<NodeId>,
    /// For each node, whether it is [`A`] and whether it is [`B`].
    roles: Vec<Note>,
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
        if rule.claim == Claim::OnlyWhile {
            // A node reports its tick when that is over, but it began before all within it.
            b.retain(|&b| !a.iter().any(|&a| layout.encloses(a, b)));
        }
        let mut roles = layout.for_each_node(BLANK);
        a.iter().for_each(|id| roles[id.index()] |= A);
        b.iter().for_each(|id| roles[id.index()] |= B);
        Self { claim: rule.claim, named: [a, b].concat(), roles }
    }

    pub fn is_named(&self, node: NodeId) -> bool {
        self.roles[node.index()] != BLANK
    }

    pub fn effect(&self, node: NodeId, signal: Signal) -> Effect {
        let role = self.roles[node.index()];
        let (is_a, is_b) = (role & A != 0, role & B != 0);
        let needs_b = Effect::of(|note| if note & B == 0 { FOUND } else { note });
        match (self.claim, signal) {
            (Claim::OnlyAfter, Signal::Entered) | (Claim::OnlyWhile, Signal::Ticked) if is_a => {
                needs_b
            }
            (Claim::OnlyAfter | Claim::OnlyWhile, Signal::Succeeded)
            | (Claim::OnlyWhile, Signal::Admits)
                if is_b =>
            {
                Effect::of(|note| note | B)
            }
            (Claim::NeverTogether, Signal::Runs) => Effect::of(|note| note | role),
            (Claim::NeverTogether, Signal::Stopped) => Effect::of(|note| note & !role),
            (Claim::FollowedBy, Signal::Succeeded) if is_a => Effect::of(|note| note | A),
            (Claim::FollowedBy, Signal::Entered) if is_b => Effect::of(|note| note & !A),
            (Claim::Reachable, Signal::Entered) if is_a => Effect::of(|_| FOUND),
            _ => Effect::NONE,
        }
    }

    /// The note once a step is over. A run `is_judged` while it has only been ticked.
    pub fn conclude(&self, note: Note, is_running: bool, is_judged: bool) -> Note {
        match self.claim {
            _ if note == FOUND => FOUND,
            Claim::NeverTogether if note == A | B => FOUND,
            Claim::FollowedBy if !is_judged => BLANK,
            Claim::FollowedBy if !is_running && note == A => FOUND,
            Claim::OnlyWhile => BLANK,
            _ if is_running => note,
            _ => BLANK,
        }
    }
}

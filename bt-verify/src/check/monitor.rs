//! A rule as a small automaton over what its nodes do.

use pleach_machine::tree::{Hook, Op};
use pleach_runtime::shape::{Kind, NodeId};

use crate::link::Layout;
use crate::names::{arms, exists, find_each};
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
    Failed,
    /// The node's own condition has this truth.
    Condition(bool),
    /// That under which a `Priority` chooses it has.
    Arm(bool),
    /// One of its preconditions stops it, whatever the others have said.
    Refuses,
    Runs,
    Halted,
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

#[derive(Clone)]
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
    /// For each node, whether a tick of it is one of `a`, if the rule is about those.
    is_within_a: Vec<bool>,
    /// What `b` has to signal before `a` may go on.
    permit: Signal,
}

/// Whether it has a condition under which its child runs. Then its result says nothing of that.
fn has_condition(layout: &Layout, id: NodeId) -> bool {
    let is_asked = |hook: &Hook| {
        matches!(
            hook,
            Hook::FailureIf | Hook::SuccessIf | Hook::SkipIf | Hook::While | Hook::OnlyIf
        )
    };
    match layout.op(id) {
        Some(Op::Scripted(hooks)) => hooks.iter().any(is_asked),
        _ => matches!(layout.kind(id), Kind::Guard | Kind::While | Kind::On),
    }
}

/// The `b` of `only_while`, and what it has to signal.
#[track_caller]
fn permitting(layout: &Layout, a: &[NodeId], name: &str) -> (Vec<NodeId>, Signal) {
    let is_known = |name| exists(layout, name) || !arms(layout, name).is_empty();
    let negated = name.strip_prefix('!').filter(|_| !is_known(name));
    let (name, truth) = (negated.unwrap_or(name), negated.is_none());
    if !exists(layout, name) && is_known(name) {
        return (arms(layout, name), Signal::Arm(truth));
    }
    // In place, the name would be that of the element, and not of its attributes.
    let in_place =
        |id| Some(layout.in_place(id)).filter(|&it| layout.kind(it) != Kind::Scripts).unwrap_or(id);
    let named = find_each(layout, name);
    let placed = Vec::from_iter(named.iter().copied().map(in_place));
    // Seen from outside, a subtree can fail though the condition at its root is true.
    let is_inside = || a.iter().all(|&a| named.iter().any(|&it| layout.encloses(it, a)));
    let shows_root =
        |(&id, &root): (&NodeId, &NodeId)| id == root || layout.kind(root) == Kind::While;
    if placed.iter().all(|&id| has_condition(layout, id))
        && (named.iter().zip(&placed).all(shows_root) || is_inside())
    {
        (placed, Signal::Condition(truth))
    } else {
        (named, if truth { Signal::Succeeded } else { Signal::Failed })
    }
}

/// Marks the nodes that can run within a tick of `outer`.
pub fn mark_within(layout: &Layout, outer: NodeId, marked: &mut [bool]) {
    layout.downward(outer).for_each(|id| marked[id.index()] = true);
    layout.handed_within(outer).for_each(|child| mark_within(layout, child, marked));
}

impl Monitor {
    #[track_caller]
    pub fn new(layout: &Layout, rule: &Rule) -> Self {
        let a = if let Some(name) = &rule.a { find_each(layout, name) } else { Vec::new() };
        let (b, permit) = match &rule.b {
            Some(name) if rule.claim == Claim::OnlyWhile => permitting(layout, &a, name),
            Some(name) => (find_each(layout, name), Signal::Succeeded),
            None => (Vec::new(), Signal::Succeeded),
        };
        Self::of_nodes(layout, rule.claim, [a, b], permit)
    }

    fn of_nodes(layout: &Layout, claim: Claim, [a, b]: [Vec<NodeId>; 2], permit: Signal) -> Self {
        let (mut roles, mut marks) = (layout.for_each_node(BLANK), layout.for_each_node(0));
        let mut is_within_a = layout.for_each_node(false);
        for &id in &a {
            roles[id.index()] |= A;
            marks[id.index()] |= A_ENTERED;
            if claim == Claim::OnlyWhile {
                mark_within(layout, id, &mut is_within_a);
            }
        }
        for &id in &b {
            // A node reports its tick when that is over, but it began before all within it.
            let asker = layout.parent(id).filter(|_| matches!(permit, Signal::Arm(_)));
            if !is_within_a[asker.unwrap_or(id).index()] {
                roles[id.index()] |= B;
            }
            marks[id.index()] |= B_ENTERED;
        }
        Self { claim, a, b, counts: Vec::new(), roles, marks, is_within_a, permit }
    }

    /// Monitors that together decide the rule. A note has one flag for whether a name's node runs, so
    /// the uses of a subtree, which may run side by side, are taken one at a time.
    pub fn divided(self, layout: &Layout) -> Vec<Self> {
        let is_simple = matches!([self.a.len(), self.b.len()], [1, 1] | [0, _] | [_, 0]);
        if self.claim != Claim::NeverTogether || is_simple {
            return vec![self];
        }
        let uses = |nodes: &[NodeId]| {
            let tree = |&id: &NodeId| layout.rules_around(id).map_or(id, |part| part.first);
            Vec::from_iter(nodes.chunk_by(|one, next| tree(one) == tree(next)).map(<[_]>::to_vec))
        };
        let (a, b) = (uses(&self.a), uses(&self.b));
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| [a.clone(), b.clone()]));
        // A name beside itself means two of its uses.
        let pairs = pairs.filter(|[one, other]| one != other || a.len() + b.len() == 2);
        pairs.map(|pair| Self::of_nodes(layout, self.claim, pair, self.permit)).collect()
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

    pub fn is_within_a(&self, node: NodeId) -> bool {
        self.is_within_a[node.index()]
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
            (Claim::OnlyAfter | Claim::OnlyWhile, _) if is_b && signal == self.permit => {
                Effect::of(|note| note | B)
            }
            (Claim::OnlyWhile, Signal::Refuses)
                if is_b && self.permit == Signal::Condition(true) =>
            {
                Effect::of(|note| note & !B)
            }
            (Claim::NeverTogether, Signal::Entered | Signal::Runs) => {
                Effect::of(|note| if note | role == A | B { FOUND } else { note | role })
            }
            (Claim::NeverTogether, Signal::Stopped) => Effect::of(|note| note & !role),
            // `A` says that `b` is owed, and `B` that it has been entered for that and has to finish.
            (Claim::FollowedBy { always }, Signal::Entered) if is_b => {
                Effect::of(|note| if always && note & A != 0 { B } else { note & !A })
            }
            (Claim::FollowedBy { always: true }, Signal::Halted) if is_b => {
                Effect::of(|note| if note & B == 0 { note } else { FOUND })
            }
            (Claim::FollowedBy { always }, Signal::Succeeded | Signal::Failed) => {
                // Of several uses, another may still be running.
                let finished = if always && is_b && self.b.len() == 1 { B } else { BLANK };
                let (owed, marks) =
                    if is_a && signal == Signal::Succeeded { (A, A_SUCCEEDED) } else { (BLANK, 0) };
                Effect { marks, ..Effect::of(|note| note & !finished | owed) }
            }
            (Claim::AtMost(_), Signal::Entered) if is_a => Effect { entries: 1, ..Effect::NONE },
            (Claim::Reachable, Signal::Entered) if is_a => Effect::BREAKS,
            _ => Effect::NONE,
        };
        if signal == Signal::Entered {
            effect.marks |= self.marks[node.index()];
        } else if is_b && matches!((signal, self.permit), (Signal::Arm(_), Signal::Arm(_))) {
            effect.marks |= B_ENTERED;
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
            Claim::FollowedBy { .. } if !is_running && note & A != 0 => FOUND,
            Claim::OnlyWhile => BLANK,
            _ if is_running => note,
            _ => BLANK,
        }
    }
}

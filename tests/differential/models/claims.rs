//! The rules once more, as plain monitors of a real run.
//!
//! An action is watched by the calls of its `start` and its `end`. Other nodes have only their events.

use fastrand::Rng;
use pleach::Status;
use pleach::observe::{Event, Step};
use pleach::shape::{Kind, Node};
use pleach::verify::Rule;

use crate::answers::Entry;
use crate::compiled::Subject;
use crate::run::{Round, Run};

const PAIRS: usize = 24;
const CONDITIONS: [Kind; 3] = [Kind::Guard, Kind::While, Kind::On];

#[derive(Clone, Copy)]
pub enum Claim {
    OnlyAfter(Watched, Watched),
    OnlyWhile(Watched, Watched),
    NeverTogether(Watched, Watched),
    FollowedBy(Watched, Watched),
    AlwaysFollowedBy(Watched, Watched),
    AtMost(u32, Watched),
}

#[derive(Clone, Copy)]
pub struct Watched {
    pub node: Node,
    /// The log has the calls of actions by their keys, which a tree that is run could repeat.
    is_logged: bool,
}

impl Watched {
    pub fn all(subject: &Subject) -> Vec<Self> {
        let runs_a_tree = subject.shape.nodes().any(is_run_tree);
        let watched =
            |node: Node| Self { node, is_logged: !runs_a_tree && !node.source().contains("Tend") };
        subject.named_nodes().into_iter().map(watched).collect()
    }

    /// A word of `logic!` has it after its letters.
    fn key(self) -> usize {
        let digits = self.node.label().trim_matches(|it: char| !it.is_ascii_digit());
        digits.parse().expect("labels are keys")
    }

    fn has_calls(self) -> bool {
        self.is_logged && self.node.source().contains("run Leaf")
    }

    pub fn starts(self, entry: Entry) -> bool {
        match self.has_calls() {
            true => entry == Entry::Started(self.key()),
            false => entry == Entry::Heard(self.node.id(), Event::Entered),
        }
    }

    fn ends(self, entry: Entry) -> bool {
        match entry {
            _ if self.has_calls() => entry == Entry::Ended(self.key()),
            Entry::Heard(node, Event::Halted { .. }) => node == self.node.id(),
            Entry::Heard(node, Event::Returned(it)) => {
                node == self.node.id() && it != Status::Running
            }
            _ => false,
        }
    }

    fn finishes(self, entry: Entry) -> bool {
        self.succeeds(entry)
            || entry == Entry::Heard(self.node.id(), Event::Returned(Status::Failure))
    }

    fn is_halted(self, entry: Entry) -> bool {
        matches!(entry, Entry::Heard(node, Event::Halted { .. }) if node == self.node.id())
    }

    fn succeeds(self, entry: Entry) -> bool {
        entry == Entry::Heard(self.node.id(), Event::Returned(Status::Success))
    }
}

impl Claim {
    pub fn some_of_each_kind(subject: &Subject) -> [Vec<Self>; 6] {
        let nodes = Watched::all(subject);
        let mut pairs =
            Vec::from_iter(nodes.iter().flat_map(|&a| nodes.iter().map(move |&b| (a, b))));
        pairs.retain(|(a, b)| a.node.id() != b.node.id());
        Rng::with_seed(subject.seed).shuffle(&mut pairs);

        let kinds: [fn(Watched, Watched) -> Self; 6] = [
            Self::OnlyAfter,
            Self::OnlyWhile,
            Self::NeverTogether,
            Self::FollowedBy,
            Self::AlwaysFollowedBy,
            |a, b| Self::AtMost(1 + b.node.id().index() as u32 % 3, a),
        ];
        kinds.map(|claim| {
            let claims = pairs.iter().map(|&(a, b)| claim(a, b));
            let can_judge = |claim: &Self| match *claim {
                Self::OnlyWhile(a, b) => {
                    a.is_logged
                        && matches!(a.node.kind(), Kind::Run | Kind::Do)
                        && !may_stand_for_a_condition(b.node)
                }
                Self::NeverTogether(a, b) => !is_in_rules(a.node) && !is_in_rules(b.node),
                _ => true,
            };
            claims.filter(can_judge).take(PAIRS).collect()
        })
    }

    pub fn rule(self) -> Rule {
        let name = |watched: Watched| watched.node.label();
        match self {
            Self::OnlyAfter(a, b) => Rule::only_after(name(a), name(b)),
            Self::OnlyWhile(a, b) => Rule::only_while(name(a), name(b)),
            Self::NeverTogether(a, b) => Rule::never_together(name(a), name(b)),
            Self::FollowedBy(a, b) => Rule::followed_by(name(a), name(b)),
            Self::AlwaysFollowedBy(a, b) => Rule::always_followed_by(name(a), name(b)),
            Self::AtMost(most, a) => Rule::at_most(most, name(a)),
        }
    }

    pub fn nodes(self) -> [Watched; 2] {
        match self {
            Self::OnlyAfter(a, b) | Self::OnlyWhile(a, b) | Self::NeverTogether(a, b) => [a, b],
            Self::FollowedBy(a, b) | Self::AlwaysFollowedBy(a, b) => [a, b],
            Self::AtMost(_, a) => [a, a],
        }
    }

    /// In how many ticks, if at all.
    pub fn broken_in(self, run: &Run) -> Option<usize> {
        let mut start = 0;
        for rounds in run.of_root() {
            if let Some(last) = self.broken_at(rounds) {
                let taken = &run.rounds[..=start + last];
                return Some(taken.iter().filter(|round| round.step != Step::Halt).count());
            }
            start += rounds.len();
        }
        None
    }

    /// Whether these rounds of one run of the root end with `b` still to follow.
    pub fn is_owed(self, rounds: &[Round]) -> bool {
        let (a, b) = match self {
            Self::FollowedBy(..) if rounds.iter().any(|it| it.step != Step::Tick) => return false,
            Self::FollowedBy(a, b) | Self::AlwaysFollowedBy(a, b) => (a, b),
            _ => return false,
        };
        let log = rounds.iter().flat_map(|round| &round.log);
        log.rev().take_while(|&&it| !b.starts(it)).any(|&it| a.succeeds(it))
    }

    /// Whether the tree comes back to a state, with `a` succeeding on the way and `b` not entered.
    pub fn goes_round(self, rounds: &[Round]) -> bool {
        let [a, b] = self.nodes();
        let has = |rounds: &[Round], is_it: &dyn Fn(Entry) -> bool| {
            rounds.iter().flat_map(|round| &round.log).any(|&it| is_it(it))
        };
        (0..rounds.len()).filter(|&last| self.is_owed(&rounds[..=last])).any(|last| {
            (0..last).filter(|&first| rounds[first].state == rounds[last].state).any(|first| {
                let between = &rounds[first + 1..=last];
                has(between, &|it| a.succeeds(it)) && !has(between, &|it| b.starts(it))
            })
        })
    }

    /// The round that breaks it, among those of one run of the root.
    fn broken_at(self, rounds: &[Round]) -> Option<usize> {
        let log = rounds.iter().enumerate();
        let mut log = log.flat_map(|(index, round)| round.log.iter().map(move |&it| (index, it)));
        let found = match self {
            Self::OnlyAfter(a, b) => {
                log.take_while(|it| !b.succeeds(it.1)).find(|it| a.starts(it.1))
            }
            Self::OnlyWhile(a, b) => {
                let is_true = |entry| match b.node.kind() {
                    kind if CONDITIONS.contains(&kind) => entry == Entry::WasTrue(b.key()),
                    _ => b.succeeds(entry),
                };
                return rounds.iter().position(|round| {
                    let mut before = round.log.iter().take_while(|&&it| !is_true(it));
                    before.any(|&it| it == Entry::Ticked(a.key()))
                });
            }
            Self::NeverTogether(a, b) => {
                let mut running = [false; 2];
                log.find(|&(_, entry)| {
                    for (is_running, node) in running.iter_mut().zip([a, b]) {
                        *is_running = *is_running && !node.ends(entry) || node.starts(entry);
                    }
                    running == [true; 2]
                })
            }
            Self::FollowedBy(a, b) | Self::AlwaysFollowedBy(a, b) => {
                let (mut is_owed, mut is_following) = (false, false);
                let cut_short = log.find(|&(_, entry)| {
                    is_following |= b.starts(entry) && std::mem::take(&mut is_owed);
                    is_following &= !b.finishes(entry);
                    is_owed |= a.succeeds(entry);
                    is_following && b.is_halted(entry)
                });
                let is_over = rounds.last()?.active.is_empty();
                let cut_short = cut_short.filter(|_| matches!(self, Self::AlwaysFollowedBy(..)));
                let left_owing = (is_over && self.is_owed(rounds)).then_some(rounds.len() - 1);
                return cut_short.map(|(index, _)| index).or(left_owing);
            }
            Self::AtMost(most, a) => log.filter(|it| a.starts(it.1)).nth(most as usize),
        };
        found.map(|(index, _)| index)
    }
}

/// The log knows a condition by the label of its own node.
fn may_stand_for_a_condition(node: Node) -> bool {
    let root = node.children().next().filter(|_| node.kind() == Kind::Use);
    node.kind() == Kind::Child
        || root.is_some_and(|root| {
            CONDITIONS.contains(&root.kind()) || may_stand_for_a_condition(root)
        })
}

fn is_run_tree(node: Node) -> bool {
    node.kind() == Kind::Run && node.source().contains("Sub")
}

/// The words of a `logic!` tree are plain calls, which have no start and no end.
fn is_in_rules(node: Node) -> bool {
    std::iter::successors(node.parent(), |it| it.parent()).any(|it| it.kind() == Kind::Rule)
}

//! The rules about two nodes once more, as judges of a real run.

use fastrand::Rng;
use pleach::Status;
use pleach::observe::{Event, Step};
use pleach::shape::{Kind, Node};
use pleach::verify::Rule;

use crate::answers::Entry;
use crate::compiled::Subject;
use crate::run::{Round, Run};

const PAIRS: usize = 24;

#[derive(Clone, Copy)]
pub enum Claim {
    OnlyAfter(Node, Node),
    OnlyWhile(Node, Node),
    NeverTogether(Node, Node),
    FollowedBy(Node, Node),
}

impl Claim {
    pub fn some_of_each_kind(subject: &Subject) -> [Vec<Self>; 4] {
        let nodes = subject.named_nodes();
        let mut pairs =
            Vec::from_iter(nodes.iter().flat_map(|&a| nodes.iter().map(move |&b| (a, b))));
        pairs.retain(|(a, b)| a.id() != b.id());
        Rng::with_seed(subject.seed).shuffle(&mut pairs);

        // The log has the ticks of actions by their keys, which a tree that is run could repeat.
        let runs_a_tree = subject.shape.nodes().any(is_run_tree);
        let is_logged = |node: Node| {
            matches!(node.kind(), Kind::Run | Kind::Do) && !node.source().contains("Tend")
        };
        [Self::OnlyAfter, Self::OnlyWhile, Self::NeverTogether, Self::FollowedBy].map(|claim| {
            let claims = pairs.iter().map(|&(a, b)| claim(a, b));
            let can_judge = |claim: &Self| match *claim {
                Self::OnlyWhile(a, _) => is_logged(a) && !runs_a_tree,
                _ => true,
            };
            claims.filter(can_judge).take(PAIRS).collect()
        })
    }

    pub fn rule(self) -> Rule {
        match self {
            Self::OnlyAfter(a, b) => Rule::only_after(a.label(), b.label()),
            Self::OnlyWhile(a, b) => Rule::only_while(a.label(), b.label()),
            Self::NeverTogether(a, b) => Rule::never_together(a.label(), b.label()),
            Self::FollowedBy(a, b) => Rule::followed_by(a.label(), b.label()),
        }
    }

    /// In how many ticks, if at all.
    pub fn broken_in(self, run: &Run) -> Option<usize> {
        let mut start = 0;
        for rounds in run.rounds.split_inclusive(|round| round.active.is_empty()) {
            if let Some(last) = self.broken_at(rounds) {
                let taken = &run.rounds[..=start + last];
                return Some(taken.iter().filter(|round| round.step != Step::Halt).count());
            }
            start += rounds.len();
        }
        None
    }

    /// The round that breaks it, among those of one run of the root.
    fn broken_at(self, rounds: &[Round]) -> Option<usize> {
        let entered = |node: Node| Entry::Heard(node.id(), Event::Entered);
        let succeeded = |node: Node| Entry::Heard(node.id(), Event::Returned(Status::Success));
        let log = rounds.iter().enumerate();
        let log = log.flat_map(|(index, round)| round.log.iter().map(move |&it| (index, it)));
        match self {
            Self::OnlyAfter(a, b) => {
                let mut before = log.take_while(|it| it.1 != succeeded(b));
                before.find(|it| it.1 == entered(a)).map(|it| it.0)
            }
            Self::OnlyWhile(a, b) => {
                let ticked = Entry::Ticked(key(a));
                let has_condition = matches!(b.kind(), Kind::Guard | Kind::While);
                let admits = has_condition.then(|| Entry::WasTrue(key(b)));
                rounds.iter().position(|round| {
                    let is_early = |&&it: &&Entry| it != succeeded(b) && Some(it) != admits;
                    round.log.iter().take_while(is_early).any(|&it| it == ticked)
                })
            }
            Self::NeverTogether(a, b) => rounds
                .iter()
                .position(|round| round.active.contains(&a.id()) && round.active.contains(&b.id())),
            Self::FollowedBy(a, b) => {
                let is_judged = rounds.iter().all(|round| round.step == Step::Tick)
                    && rounds.last()?.active.is_empty();
                let is_owed =
                    log.rev().take_while(|it| it.1 != entered(b)).any(|it| it.1 == succeeded(a));
                (is_judged && is_owed).then_some(rounds.len() - 1)
            }
        }
    }
}

fn is_run_tree(node: Node) -> bool {
    node.kind() == Kind::Run && node.source().contains("Sub")
}

/// A word of `logic!` has it after its letters.
fn key(node: Node) -> usize {
    node.label().trim_matches(|it: char| !it.is_ascii_digit()).parse().expect("labels are keys")
}

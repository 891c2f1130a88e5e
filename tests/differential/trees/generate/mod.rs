//! Grows a case from a seed.

mod logic;
mod wide;

use fastrand::Rng;
pub use wide::WIDE_SEEDS;

use super::{Case, Count, Kind, Link, Node, Pace, Style, Time, Tree};

/// Few, so that they repeat, and some clash once they are turned into names.
const LABELS: [&str; 6] = ["go", "Go", "go on", "idle", "2 é?", "self"];

type Recipe = fn(&mut Grower) -> Kind;

/// Each kind of parent, with the least and the most children that it gets.
const PARENTS: [(Recipe, usize, usize); 27] = [
    (|_| Kind::Sequence, 1, 4),
    (|_| Kind::Sequence, 2, 3),
    (|_| Kind::Fallback, 1, 4),
    (|_| Kind::Fallback, 2, 4),
    (|_| Kind::Fallback, 2, 3),
    (|_| Kind::ReactiveSequence, 1, 4),
    (|_| Kind::ReactiveFallback, 1, 4),
    (|_| Kind::Parallel { success: None, failure: None }, 1, 4),
    (|_| Kind::Race, 1, 3),
    (|_| Kind::SimpleParallel, 2, 2),
    (|_| Kind::Match, 1, 3),
    (|_| Kind::Random { weights: None }, 1, 3),
    (|_| Kind::Loop, 1, 3),
    (|g| Kind::Custom(g.pick(&[Style::Alternate, Style::InOrder, Style::Any])), 1, 3),
    (|_| Kind::Custom(Style::Erratic), 0, 3),
    (|_| Kind::Invert, 1, 1),
    (|g| g.pick(&[Kind::ForceSuccess, Kind::ForceFailure]), 1, 1),
    (|g| Kind::Retry(g.count()), 1, 1),
    (|g| Kind::Repeat(g.count()), 1, 1),
    (|_| Kind::Forever, 1, 1),
    (|g| g.while_loop(), 1, 1),
    (|g| Kind::Timeout(g.time()), 1, 1),
    (|g| Kind::Cooldown(g.time()), 1, 1),
    (|_| Kind::Once, 1, 1),
    (|g| g.service(), 1, 1),
    (|g| g.guard(false), 1, 1),
    (|g| g.guard(false), 1, 1),
];

impl Case {
    pub fn generate(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        // A few kinds to a case meet each other far more often than all kinds would.
        let palette = (0..rng.usize(3..12)).map(|_| PARENTS[rng.usize(..PARENTS.len())]).collect();
        // Serde for two formats takes longer to build than all the rest of a tree.
        let saves =
            cfg!(feature = "serde") && seed.is_multiple_of(3) && !WIDE_SEEDS.contains(&seed);
        let onward = WIDE_SEEDS.contains(&seed).then_some(seed == WIDE_SEEDS[1]);
        let case = Self { trees: Vec::new(), size: 0, saves, onward };
        let mut grower = Grower { rng, palette, case };
        if let Some(onward) = onward {
            let root = if onward { grower.wide_reactive() } else { grower.wide_fallback() };
            grower.case.trees.push(Tree { root, borrows: false, rules: Vec::new() });
            return grower.case;
        }
        for _ in 0..grower.pick(&[0, 0, 1, 1, 2]) {
            grower.tree(7, true);
        }
        grower.tree(22, false);
        grower.case
    }
}

struct Grower {
    rng: Rng,
    palette: Vec<(Recipe, usize, usize)>,
    case: Case,
}

impl Grower {
    fn tree(&mut self, most: usize, is_subtree: bool) {
        let budget = self.rng.usize(if is_subtree { 1 } else { 3 }..=most);
        let (root, rules) = match self.rng.u32(..16) {
            0 => self.rules(budget.min(8)),
            1..4 if is_subtree => self.rules(budget),
            // A watching guard looks for a cooldown at the root of a subtree.
            4..8 if is_subtree => (self.cooldown(budget), Vec::new()),
            _ => (self.node(budget), Vec::new()),
        };
        let borrows = is_subtree && self.one_in(3);
        self.case.trees.push(Tree { root, borrows, rules });
    }

    /// A node with about `budget` nodes in it.
    fn node(&mut self, budget: usize) -> Node {
        if budget <= 1 {
            let kind = self.leaf();
            return self.finish(kind, Vec::new());
        }
        let (recipe, least, most) = self.palette[self.rng.usize(..self.palette.len())];
        let mut kind = recipe(self);
        let len = self.rng.usize(least..=most);
        let mut shares = vec![1; len];
        for _ in (len + 1..budget).filter(|_| len > 0) {
            shares[self.rng.usize(..len)] += 1;
        }

        let mut children = Vec::new();
        for (index, share) in shares.into_iter().enumerate() {
            let may_watch = matches!(kind, Kind::Fallback) && index + 1 < len;
            let watches = may_watch && self.rng.bool();
            children.push(if watches { self.watcher(share) } else { self.node(share) });
        }

        match (&mut kind, children.last_mut()) {
            (Kind::Parallel { success, failure }, _) => {
                *success = self.rng.bool().then(|| self.rng.usize(1..=len));
                *failure = self.rng.bool().then(|| self.rng.usize(1..=len));
            }
            (Kind::Random { weights }, _) if self.rng.bool() => {
                *weights = Some((0..len).map(|_| self.rng.u32(1..5)).collect());
            }
            (Kind::Match, Some(Node { kind: Kind::Subtree { argument, .. }, .. })) => {
                *argument = Count::Bound;
            }
            _ => {}
        }
        self.finish(kind, children)
    }

    fn leaf(&mut self) -> Kind {
        if !self.case.trees.is_empty() && self.one_in(3) {
            let tree = self.rng.usize(..self.case.trees.len());
            let link = self.pick(&[Link::Use, Link::Use, Link::Use, Link::Run, Link::Boxed]);
            return Kind::Subtree { tree, link, argument: self.count() };
        }
        match self.rng.u32(..20) {
            0..3 => Kind::If,
            3..5 => Kind::Do,
            5 => Kind::Stir,
            6..8 => Kind::Wait(self.time()),
            8 => self.pick(&[Kind::Success, Kind::Failure, Kind::Running]),
            _ => Kind::Run {
                pace: self.pick(&[Pace::Ticks, Pace::Ticks, Pace::Clock, Pace::Changes]),
                with: self.one_in(5),
            },
        }
    }

    fn watcher(&mut self, budget: usize) -> Node {
        let child = if self.one_in(3) { self.cooldown(budget) } else { self.node(budget) };
        let kind = self.guard(true);
        self.finish(kind, vec![child])
    }

    fn cooldown(&mut self, budget: usize) -> Node {
        let (kind, child) = (Kind::Cooldown(self.time()), self.node(budget));
        self.finish(kind, vec![child])
    }

    fn guard(&mut self, watches_lower: bool) -> Kind {
        let watches_self = !self.one_in(if watches_lower { 2 } else { 5 });
        let sleeps = (watches_self || watches_lower) && !self.one_in(3);
        Kind::Guard { watches_self, watches_lower, sleeps }
    }

    fn while_loop(&mut self) -> Kind {
        let watches = !self.one_in(3);
        Kind::While { watches, sleeps: watches && self.rng.bool() }
    }

    fn service(&mut self) -> Kind {
        let every = self.time();
        let jitter = self.rng.bool().then(|| match every {
            Time::Millis(most) => Time::Millis(50 * self.rng.u64(0..=most / 50)),
            _ => Time::Slack,
        });
        Kind::Service { every, jitter }
    }

    fn count(&mut self) -> Count {
        let literal = Count::Literal(self.rng.u32(1..4));
        self.pick(&[literal, literal, Count::Computed, Count::Parameter])
    }

    fn time(&mut self) -> Time {
        let literal = Time::Millis(100 * self.rng.u64(..5));
        self.pick(&[literal, literal, Time::Computed])
    }

    fn finish(&mut self, kind: Kind, children: Vec<Node>) -> Node {
        let label = self.one_in(6).then(|| self.pick(&LABELS));
        self.case.size += 1;
        Node { key: self.case.size - 1, label, kind, children }
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }
}

//! Grows a case from a seed.

mod listeners;
mod logic;
mod recipes;
mod subtrees;
mod wide;

use std::mem;

use fastrand::Rng;
use recipes::{ADVANCED, BASIC, Recipe};
pub use wide::WIDE_SEEDS;

use super::{Binding, Case, Count, Kind, Mode, Node, Tree, Weights};

/// Few, so that they repeat, and some clash once they are turned into names.
const LABELS: [&str; 6] = ["go", "Go", "go on", "idle", "2 é?", "self"];

impl Case {
    pub fn generate(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let onward = WIDE_SEEDS.contains(&seed).then_some(seed == WIDE_SEEDS[1]);
        let has_listeners = seed % 48 >= 44 && onward.is_none();
        let is_advanced = (seed % 2 == 1 && onward.is_none()) || has_listeners;
        // A few kinds to a case meet each other far more often than all kinds would.
        let recipe = |index: usize| match index % 2 {
            0 if is_advanced => ADVANCED[rng.usize(..ADVANCED.len())],
            _ => BASIC[rng.usize(..BASIC.len())],
        };
        let palette = (0..3 + seed as usize % 9).map(recipe).collect();
        // Serde for two formats takes longer to build than all the rest of a tree.
        let saves = cfg!(feature = "serde") && seed.is_multiple_of(4) && onward.is_none();
        let case = Self { trees: Vec::new(), size: 0, saves, shares_a_call: seed % 4 != 3, onward };
        let scope = vec![Binding::PARAMETER];
        let mut grower = Grower {
            rng,
            palette,
            is_advanced,
            has_listeners,
            case,
            scope,
            borrows: false,
            to_hand: 0,
            depth: 0,
        };

        if let Some(onward) = onward {
            let root = if onward { grower.wide_reactive() } else { grower.wide_fallback() };
            let parameter = Binding::PARAMETER;
            grower.case.trees.push(Tree {
                root,
                parameter,
                borrows: false,
                rules: Vec::new(),
                takes: 0,
            });
            return grower.case;
        }
        for _ in 0..if has_listeners { 2 } else { grower.pick(&[0, 0, 1, 1, 2]) } {
            grower.tree(7, true);
        }
        grower.tree(22, false);
        grower.case
    }
}

pub struct Grower {
    rng: Rng,
    palette: Vec<Recipe>,
    /// Whether it may have bindings, `Child` and the kinds in `ADVANCED`.
    is_advanced: bool,
    /// Whether it is about `On`s that watch through a `use` or a `Child`, which chance seldom makes.
    /// In such a case, each `Child` hands over a value.
    has_listeners: bool,
    case: Case,
    /// Inner bindings last.
    scope: Vec<Binding>,
    /// Whether the tree that is growing has a `View` for its context.
    borrows: bool,
    /// How many more `Child` leaves it may get.
    to_hand: usize,
    /// Inside how many `use`s the node that is growing is written.
    depth: usize,
}

impl Grower {
    fn tree(&mut self, most: usize, is_subtree: bool) {
        let budget = self.rng.usize(if is_subtree { 1 } else { 3 }..=most);
        self.to_hand = if is_subtree && self.is_advanced && !self.one_in(3) { 2 } else { 0 };
        self.borrows = is_subtree && self.to_hand == 0 && self.one_in(3);
        let (mut root, rules) = match self.rng.u32(..16) {
            _ if self.has_listeners => (self.listening_root(budget), Vec::new()),
            0 => self.rules(budget.min(8)),
            1..4 if is_subtree && self.to_hand == 0 => self.rules(budget),
            12.. if is_subtree => {
                self.scope[0].mode = Mode::Ref;
                (self.node(budget), Vec::new())
            }
            // A watching guard looks for a cooldown at the root of a subtree.
            4..8 if is_subtree => (self.cooldown(budget), Vec::new()),
            _ => (self.node(budget), Vec::new()),
        };
        let takes = self.number_children(&mut root);
        let parameter = mem::replace(&mut self.scope[0], Binding::PARAMETER);
        self.case.trees.push(Tree { root, parameter, borrows: self.borrows, rules, takes });
    }

    /// A node with about `budget` nodes in it.
    fn node(&mut self, budget: usize) -> Node {
        let node = self.bare_node(budget);
        // It matters only under a node that stops it, so it is needed more often than a palette has it.
        if !self.is_advanced || self.case.size % 9 != 4 {
            return node;
        }
        self.case.size += 1;
        let (key, kind) = (self.case.size - 1, Kind::Uninterruptible);
        Node { key, label: None, kind, reads: None, children: vec![node] }
    }

    fn bare_node(&mut self, budget: usize) -> Node {
        if budget <= 1 {
            return self.leaf();
        }
        let (recipe, least, most) = self.palette[self.rng.usize(..self.palette.len())];
        let mut kind = recipe(self);
        let len = self.rng.usize(least..=most);
        let mut shares = vec![1; len];
        for _ in (len + 1..budget).filter(|_| len > 0) {
            shares[self.rng.usize(..len)] += 1;
        }

        let (outer, mut children) = (self.scope.len(), Vec::new());
        self.scope.extend(kind.binding().filter(|&binding| binding != Binding::UNTYPED));
        for (index, share) in shares.into_iter().enumerate() {
            let may_bind = matches!(kind, Kind::Sequence | Kind::SequenceWithMemory | Kind::Loop);
            if may_bind && self.is_advanced && self.rng.bool() {
                children.push(self.binder());
            }
            let may_watch = matches!(kind, Kind::Fallback) && index + 1 < len;
            children.push(match kind {
                _ if may_watch && self.rng.bool() => self.watcher(share),
                Kind::Utility { .. } if self.one_in(3) => self.cooldown(share),
                _ => self.node(share),
            });
        }
        self.scope.truncate(outer);

        match (&mut kind, children.last_mut()) {
            (Kind::Parallel { success, failure }, _) => {
                *success = self.rng.bool().then(|| self.rng.usize(1..=len));
                *failure = self.rng.bool().then(|| self.rng.usize(1..=len));
            }
            (Kind::Random(weights @ Weights::Equal), _) if self.rng.bool() => {
                *weights = Weights::Literal((0..len).map(|_| self.rng.u32(1..5)).collect());
            }
            (
                Kind::Match { binding: None, .. },
                Some(Node { kind: Kind::Subtree { argument, .. }, .. }),
            ) => *argument = Count::Named(Binding::UNTYPED),
            _ => {}
        }
        self.finish(kind, children)
    }

    fn leaf(&mut self) -> Node {
        if self.to_hand > 0 && self.rng.bool() {
            return self.child_leaf();
        }
        self.subtree().unwrap_or_else(|| {
            let kind = self.plain_leaf();
            self.finish(kind, Vec::new())
        })
    }

    /// A `let`, whose binding stays in scope.
    fn binder(&mut self) -> Node {
        let kind = self.let_leaf();
        let node = self.finish(kind, Vec::new());
        if let Kind::Let { binding, .. } = node.kind {
            self.scope.push(binding);
        }
        node
    }

    fn watcher(&mut self, budget: usize) -> Node {
        let kind =
            if self.is_advanced && !self.one_in(3) { self.on(true) } else { self.guard(true) };
        self.watching(kind, budget)
    }

    fn child_leaf(&mut self) -> Node {
        self.to_hand -= 1;
        let value = self.has_listeners.then(|| self.count());
        self.finish(Kind::Child(0, value), Vec::new())
    }

    fn watching(&mut self, kind: Kind, budget: usize) -> Node {
        let outer = self.scope.len();
        self.scope.extend(kind.binding());
        let child = if self.one_in(3) { self.cooldown(budget) } else { self.node(budget) };
        self.scope.truncate(outer);
        self.finish(kind, vec![child])
    }

    fn cooldown(&mut self, budget: usize) -> Node {
        let (kind, child) = (Kind::Cooldown(self.time()), self.node(budget));
        self.finish(kind, vec![child])
    }

    fn finish(&mut self, kind: Kind, mut children: Vec<Node>) -> Node {
        if let (Kind::Cooldown(_), [Node { kind: Kind::On { .. }, .. }]) = (&kind, &children[..]) {
            children = vec![self.finish(Kind::Sequence, children)];
        }
        let label = self.one_in(6).then(|| self.pick(&LABELS));
        let reads = Some(self.visible()).filter(|&it| it != Binding::PARAMETER || self.one_in(8));
        self.case.size += 1;
        Node { key: self.case.size - 1, label, kind, reads, children }
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }
}

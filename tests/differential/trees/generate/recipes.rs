//! Each kind of node, with its arguments.

use super::Grower;
use crate::trees::{Binding, Count, Guard, Kind, Mode, Pace, Run, Style, Time, Weights, With};

/// A kind of parent, with the least and the most children that it gets.
pub type Recipe = (fn(&mut Grower) -> Kind, usize, usize);

/// Those that format 1 can save.
pub const BASIC: [Recipe; 27] = [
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
    (|_| Kind::Match { binding: None, watches: false, sleeps: false }, 1, 3),
    (|_| Kind::Random(Weights::Equal), 1, 3),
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

pub const ADVANCED: [Recipe; 21] = [
    (|_| Kind::Fallback, 2, 4),
    (|_| Kind::Fallback, 2, 3),
    (|g| g.on(false), 1, 1),
    (|_| Kind::Sequence, 1, 3),
    (|g| g.guard(false), 1, 1),
    (|g| g.typed_match(), 1, 3),
    (|g| g.typed_match(), 2, 3),
    (|g| Kind::WhileLet(g.binding(true)), 1, 1),
    (|g| Kind::For(g.binding(true)), 1, 1),
    (|g| Kind::Priority { otherwise: g.rng.bool(), sleeps: g.rng.bool() }, 2, 4),
    (|g| g.utility(), 1, 3),
    (|g| g.utility(), 2, 3),
    (|_| Kind::Random(Weights::Computed), 1, 3),
    (|_| Kind::Resumable, 1, 1),
    (|_| Kind::Resumable, 1, 1),
    (|_| Kind::SequenceWithMemory, 1, 3),
    (|g| Kind::Forget { always: g.one_in(3) }, 1, 1),
    (|_| Kind::Finally, 2, 2),
    (|_| Kind::Finally, 2, 2),
    (|_| Kind::Uninterruptible, 1, 1),
    (|_| Kind::Uninterruptible, 1, 1),
];

impl Grower {
    /// One that is neither a subtree, a `Child` nor a `let`.
    pub(super) fn plain_leaf(&mut self) -> Kind {
        match (self.rng.u32(..20), self.visible()) {
            (0..3, _) => Kind::If,
            (3..5, _) => Kind::Do,
            (5, _) => Kind::Stir,
            (6..8, _) => Kind::Wait(self.time()),
            (8, _) => self.pick(&[Kind::Success, Kind::Failure, Kind::Running]),
            (9, _) if self.is_advanced => Kind::Yield,
            (10..15, binding @ Binding { mode: Mode::RefMut, .. }) => Kind::Tend(binding),
            _ => Kind::Run(self.run()),
        }
    }

    pub(super) fn let_leaf(&mut self) -> Kind {
        Kind::Let { run: self.rng.bool().then(|| self.run()), binding: self.binding(true) }
    }

    fn run(&mut self) -> Run {
        let pace = self.pick(&[Pace::Ticks, Pace::Ticks, Pace::Clock, Pace::Changes]);
        let with = match (self.rng.u32(..5), self.visible()) {
            (0, _) => With::View,
            (1 | 2, binding) if binding != Binding::PARAMETER => With::Binding(binding),
            _ => With::Nothing,
        };
        Run { pace, with }
    }

    pub(super) fn guard(&mut self, watches_lower: bool) -> Kind {
        let watches_self = !self.one_in(if watches_lower { 2 } else { 5 });
        let sleeps = (watches_self || watches_lower) && !self.one_in(3);
        let binding = (self.is_advanced && !self.one_in(3)).then(|| self.binding(!sleeps));
        let restarts = binding.is_some() && watches_self && self.rng.bool();
        Kind::Guard(Guard { watches_self, watches_lower, sleeps, binding, restarts })
    }

    pub(super) fn on(&mut self, watches: bool) -> Kind {
        Kind::On { binding: self.binding(true), sleeps: watches && self.rng.bool() }
    }

    fn typed_match(&mut self) -> Kind {
        let watches = !self.one_in(3);
        let sleeps = watches && self.rng.bool();
        let binding = (!watches || !self.one_in(4)).then(|| self.binding(!sleeps));
        Kind::Match { binding, watches, sleeps }
    }

    fn utility(&mut self) -> Kind {
        let watches = !self.one_in(4);
        let margin = self.pick(&[None, Some(0.25), Some(0.5)]).filter(|_| watches);
        Kind::Utility {
            margin,
            tries_next: self.rng.bool(),
            watches,
            sleeps: watches && self.rng.bool(),
        }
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

    /// A node that sleeps must bind nothing that changes, since each tick would undo the change.
    fn binding(&mut self, may_change: bool) -> Binding {
        let mode = self.pick(&[Mode::Copy, Mode::Ref, Mode::RefMut][..2 + usize::from(may_change)]);
        // So few that they shadow each other, and the parameter.
        Binding { name: self.pick(&["x", "x", "y", "y", "n"]), mode }
    }

    /// A binding in scope, or the parameter. The innermost is the likeliest.
    pub(super) fn visible(&mut self) -> Binding {
        let len = self.scope.len();
        let name = self.scope[self.rng.usize(..len).max(self.rng.usize(..len))].name;
        *self.scope.iter().rfind(|binding| binding.name == name).expect("it is among them")
    }

    pub(super) fn count(&mut self) -> Count {
        let (literal, named) = (Count::Literal(self.rng.u32(1..4)), Count::Named(self.visible()));
        self.pick(&[literal, literal, Count::Computed, named])
    }

    pub(super) fn time(&mut self) -> Time {
        let literal = Time::Millis(100 * self.rng.u64(..5));
        self.pick(&[literal, literal, Time::Computed])
    }
}

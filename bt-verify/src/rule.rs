use std::fmt::{self, Display, Formatter};

use pleach_observe::private::Printable;

/// Something that is to be true of every run of a tree, from idle to its result.
///
/// Nodes are named by label, or as `"outer/inner"` where a label occurs twice. With the name of a
/// subtree in front, a label stands for that node in all uses of the subtree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub(super) claim: Claim,
    pub(super) a: Option<String>,
    pub(super) b: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    OnlyAfter,
    OnlyWhile,
    NeverTogether,
    /// One that is to hold `always` also judges the runs that the program stops, and a halt of `b`.
    FollowedBy {
        always: bool,
    },
    AtMost(u32),
    Reachable,
    CanFinish,
    KeysAreSet,
}

impl Rule {
    /// `a` is entered only if `b` has succeeded before, in the same run.
    pub fn only_after(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self { claim: Claim::OnlyAfter, a: Some(a.into()), b: Some(b.into()) }
    }

    /// `a`, and each node in it, is ticked only after `b` has succeeded in the same tick.
    ///
    /// If `b` is a `Guard`, a `While`, an `On` or a precondition, or a `use` of one, its condition
    /// must have been true instead. `b` may also be the text of a condition of a `Priority`. With a `!`
    /// in front, `b` must have failed or been false.
    ///
    /// An action's `wind_down` is no tick, unless the action is a tree or a box.
    pub fn only_while(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self { claim: Claim::OnlyWhile, a: Some(a.into()), b: Some(b.into()) }
    }

    /// Neither is entered while the other has started and not ended, even within a tick.
    pub fn never_together(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self { claim: Claim::NeverTogether, a: Some(a.into()), b: Some(b.into()) }
    }

    /// Once `a` has succeeded, `b` is entered. It is broken by a run that finishes first, that comes
    /// to a state from which `b` cannot be entered, or that goes round for ever with `a` succeeding
    /// and `b` never entered. A count always ends.
    ///
    /// A run that the program halts or winds down is not judged.
    pub fn followed_by(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self { claim: Claim::FollowedBy { always: false }, a: Some(a.into()), b: Some(b.into()) }
    }

    /// [`followed_by`](Self::followed_by), on every way out: also where the program halts the tree
    /// or winds it down. `b` must then get to its result, which may be a failure, without being halted.
    ///
    /// A halt may come after any tick, so `b` has to finish in one. A `do` that yields no `Status`
    /// does. Of an action, say so with [`Assumption::instant`](super::Assumption::instant).
    pub fn always_followed_by(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self { claim: Claim::FollowedBy { always: true }, a: Some(a.into()), b: Some(b.into()) }
    }

    /// No run enters `a` more than `n` times.
    pub fn at_most(n: u32, a: impl Into<String>) -> Self {
        Self { claim: Claim::AtMost(n), a: Some(a.into()), b: None }
    }

    /// In some run, `a` is entered. Where none does, the verdict's trace has no ticks.
    pub fn reachable(a: impl Into<String>) -> Self {
        Self { claim: Claim::Reachable, a: Some(a.into()), b: None }
    }

    /// From every state, some series of ticks gives the root a result.
    ///
    /// A run that the program halts or winds down is not judged.
    pub fn can_finish() -> Self {
        Self { claim: Claim::CanFinish, a: None, b: None }
    }

    /// In a tree from XML, no node reads a key that may be unset.
    ///
    /// The program is taken to set the tree's parameters, the keys that the macro lists and no node
    /// writes, and those of [`Assumption::program_sets`](super::Assumption::program_sets). A node of
    /// yours is taken to write its outputs if it succeeds. The verdict lists what it so relies on.
    pub fn keys_are_set() -> Self {
        Self { claim: Claim::KeysAreSet, a: None, b: None }
    }

    /// Both names, to print.
    pub(super) fn names(&self) -> [impl Display; 2] {
        [&self.a, &self.b].map(|name| Printable(name.as_deref().unwrap_or_default()))
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [a, b] = self.names();
        match self.claim {
            Claim::OnlyAfter => write!(f, "`{a}` only after `{b}`"),
            Claim::OnlyWhile => write!(f, "`{a}` only while `{b}`"),
            Claim::NeverTogether => write!(f, "`{a}` never together with `{b}`"),
            Claim::FollowedBy { always: false } => write!(f, "`{a}` is followed by `{b}`"),
            Claim::FollowedBy { always: true } => write!(f, "`{a}` is always followed by `{b}`"),
            Claim::AtMost(1) => write!(f, "`{a}` at most once"),
            Claim::AtMost(most) => write!(f, "`{a}` at most {most} times"),
            Claim::Reachable => write!(f, "`{a}` is reachable"),
            Claim::KeysAreSet => f.write_str("keys are set"),
            Claim::CanFinish => f.write_str("the tree can finish"),
        }
    }
}

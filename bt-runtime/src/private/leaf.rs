//! The tree's side of a `run` leaf: what it does around the user's [`Action`].

use core::fmt;

use super::keep::{Keep, Suspended};
use super::mark::{Mark, StoredMark};
use super::probe::Probe;
use super::stop::Stop;
use crate::{Action, End, Pass, Status, Wake};

/// What the state of a `run` leaf holds. Where no place is kept, that is the action and no more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Run<A, K> {
    Live(A),
    Suspended(Suspended<K>),
}

impl<A, K: Keep> Run<A, K> {
    /// Whether the action is to be built again before it is ticked.
    #[inline]
    pub fn is_unstarted(&self) -> bool {
        #[cold]
        #[inline]
        fn is_halted(suspended: Suspended<impl Keep>) -> bool {
            suspended.status() == Status::Running
        }
        matches!(*self, Self::Suspended(suspended) if is_halted(suspended))
    }

    #[inline]
    pub fn live(&mut self) -> Option<&mut A> {
        if let Self::Live(action) = self { Some(action) } else { None }
    }
}

impl<A: fmt::Debug, K: fmt::Debug> fmt::Debug for Run<A, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Live(action) => action.fmt(f),
            Self::Suspended(suspended) => suspended.fmt(f),
        }
    }
}

/// What `run` accepts: any [`Action`].
// Generated code reaches an `Action` only through this trait, so a missing one is reported once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `Action` for the context `{C}`",
    label = "`run` needs an `Action<{C}>`",
    note = "write `impl Action<{C}> for {Self}`, or hand it the part that it works on with `run .. with context.part`"
)]
pub trait Leaf<C: ?Sized>: Sized {
    #[doc(hidden)]
    fn start<K>(action: Self, cx: &mut C) -> Run<Self, K>;
    #[doc(hidden)]
    fn tick<K: Keep>(run: &mut Run<Self, K>, cx: &mut C, probe: impl Probe, row: u16) -> Status;
    /// One pass of a stop. Says how the leaf ends, or marks it.
    #[doc(hidden)]
    fn stop<K>(
        run: &mut Run<Self, K>,
        mark: &mut impl StoredMark,
        cx: &mut C,
        stop: Stop,
        probe: impl Probe,
        row: u16,
    ) -> Option<End>;
    #[doc(hidden)]
    fn end<K>(run: Run<Self, K>, cx: &mut C, how: End);
    #[doc(hidden)]
    fn holder<K>(run: &Run<Self, K>, mark: &impl StoredMark) -> Option<Mark>;
    #[doc(hidden)]
    fn wake<K>(run: &Run<Self, K>) -> Wake;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, A: Action<C>> Leaf<C> for A {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start<K>(mut action: Self, cx: &mut C) -> Run<Self, K> {
        Action::start(&mut action, cx);
        Run::Live(action)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick<K: Keep>(run: &mut Run<Self, K>, cx: &mut C, probe: impl Probe, row: u16) -> Status {
        match run {
            Run::Live(action) => tick_action(action, cx, probe, row),
            Run::Suspended(suspended) => suspended.status(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stop<K>(
        run: &mut Run<Self, K>,
        mark: &mut impl StoredMark,
        cx: &mut C,
        stop: Stop,
        probe: impl Probe,
        row: u16,
    ) -> Option<End> {
        let Run::Live(action) = run else { return Some(End::Halted) };
        stop.mark(mark, pass_action(action, cx, stop.pass, probe, row))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end<K>(run: Run<Self, K>, cx: &mut C, how: End) {
        if let Run::Live(mut action) = run {
            Action::end(&mut action, cx, how);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holder<K>(run: &Run<Self, K>, mark: &impl StoredMark) -> Option<Mark> {
        mark.if_holding(matches!(run, Run::Live(action) if action.holds()))
    }

    #[inline]
    fn wake<K>(run: &Run<Self, K>) -> Wake {
        if let Run::Live(action) = run { Action::wake(action) } else { Wake::POLL }
    }
}

/// A tick as a tree makes it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tick_action<C: ?Sized>(
    action: &mut impl Action<C>,
    cx: &mut C,
    probe: impl Probe,
    row: u16,
) -> Status {
    let status = action.tick(cx);
    probe.describe(row, |description| action.describe(description));
    status
}

/// The same for a pass of a stop. The one that winds the action down is its tick.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pass_action<C: ?Sized>(
    action: &mut impl Action<C>,
    cx: &mut C,
    pass: Pass,
    probe: impl Probe,
    row: u16,
) -> Option<End> {
    let how = action.interrupt_pass(cx, pass);
    if probe.is_observed() && pass == Pass::Wind {
        probe.describe(row, |description| action.describe(description));
    }
    how
}

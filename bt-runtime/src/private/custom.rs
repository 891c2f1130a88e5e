//! The tree's side of an `@` node: what it does around the user's [`Control`].

use super::children::View;
use super::lanes::Lanes;
use super::probe::Probe;
use super::progress::{ChildSet, Progress, Set};
use crate::{Control, End, Pass, Status, Wake};

/// Whether time passes for an `@` node in a step with this `pass`.
#[inline(always)]
pub fn is_a_tick(pass: Option<Pass>) -> bool {
    matches!(pass, None | Some(Pass::Wind))
}

/// The status of a tick in which an `@` node ends as `how` says.
#[inline(always)]
pub fn status_of(how: Option<End>) -> Status {
    how.map_or(Status::Running, |how| Status::from(how == End::Success))
}

/// What an `@` node must be: any [`Control`].
// Generated code reaches a `Control` only through this trait, so a missing one is reported once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Control` for the context `{C}`",
    label = "an `@` node needs a `Control<{C}>`",
    note = "write `impl Control<{C}> for {Self}`"
)]
pub trait ControlNode<C: ?Sized>: Sized {
    /// Builds the node if `kept` has none, and else lets it read its arguments again.
    #[doc(hidden)]
    fn prepare(kept: &mut Option<Self>, new: impl FnOnce() -> Self);

    /// Starts the node that `kept` has, and hands it over for the run.
    #[doc(hidden)]
    fn start(kept: &mut Option<Self>, cx: &mut C) -> Option<Self>;

    /// Ends the node, and keeps it for its next run.
    #[doc(hidden)]
    fn end(self, kept: &mut Option<Self>, cx: &mut C, how: End);

    #[doc(hidden)]
    fn describe(&self, probe: impl Probe, row: u16);

    #[doc(hidden)]
    fn holds<const N: usize, const W: usize>(&self, progress: &Progress<N, W>) -> bool;

    #[doc(hidden)]
    fn wake<const N: usize, const W: usize>(
        &self,
        progress: &Progress<N, W>,
        idle: [bool; N],
        interrupted: bool,
    ) -> Wake;

    /// One tick, or one `pass` of a stop. Says how the node ends, if it is time, and which children have
    /// had this tick. By its end no child is running.
    #[doc(hidden)]
    fn step<const N: usize, const W: usize>(
        &mut self,
        pass: Option<Pass>,
        progress: &mut Progress<N, W>,
        lanes: impl Lanes<C>,
        cx: &mut C,
        probe: impl Probe,
        row: u16,
    ) -> (Option<End>, Set<N, W>);
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Control<C>> ControlNode<C> for T {
    #[inline]
    fn prepare(kept: &mut Option<Self>, new: impl FnOnce() -> Self) {
        match kept {
            Some(control) => Control::renew(control, new),
            None => *kept = Some(new()),
        }
    }

    #[inline]
    fn start(kept: &mut Option<Self>, cx: &mut C) -> Option<Self> {
        Control::start(kept.as_mut()?, cx);
        kept.take()
    }

    #[inline]
    fn end(self, kept: &mut Option<Self>, cx: &mut C, how: End) {
        Control::end(kept.insert(self), cx, how);
    }

    #[inline]
    fn describe(&self, probe: impl Probe, row: u16) {
        probe.describe(row, |description| Control::describe(self, description));
    }

    #[inline]
    fn holds<const N: usize, const W: usize>(&self, progress: &Progress<N, W>) -> bool {
        progress.succeeded.is_none() && Control::holds(self)
    }

    #[inline]
    fn wake<const N: usize, const W: usize>(
        &self,
        progress: &Progress<N, W>,
        idle: [bool; N],
        interrupted: bool,
    ) -> Wake {
        if progress.succeeded.is_some() {
            return Wake::NEVER;
        }
        let ticked = |index| progress.ticked.has(index);
        control_wake(
            Control::wake(self),
            Control::holds(self),
            interrupted,
            ticked,
            idle.into_iter(),
        )
    }

    #[inline(always)]
    fn step<const N: usize, const W: usize>(
        &mut self,
        pass: Option<Pass>,
        progress: &mut Progress<N, W>,
        lanes: impl Lanes<C>,
        cx: &mut C,
        probe: impl Probe,
        row: u16,
    ) -> (Option<End>, Set<N, W>) {
        const {
            let fits = *T::CHILDREN.start() <= N && N <= *T::CHILDREN.end();
            assert!(fits, "an `@` node has a number of children that its `CHILDREN` rules out");
        }
        let mut ticked = progress.ticked;
        let seen = (&mut ticked, &mut progress.succeeded);
        let Stepped { how, has_holder } =
            step_control(self, pass, seen, [Set::EMPTY; 2], lanes, cx, (probe, row));
        // Nothing else reads it later. For most nodes this is known to be false, and the set is never made.
        if has_holder || Control::wake(self).is_none() {
            progress.ticked = ticked;
        }
        (how, ticked)
    }
}

/// When an `@` node that has no result yet needs a tick. It has said `own`.
#[inline]
pub fn control_wake(
    own: Option<Wake>,
    holds: bool,
    interrupted: bool,
    ticked: impl Fn(usize) -> bool,
    idle: impl ExactSizeIterator<Item = bool> + Clone,
) -> Wake {
    // Whether the last tick did more than resume the children that still run.
    let is_restless = ticked(idle.len())
        || idle.clone().all(|idle| idle)
        || idle.enumerate().any(|(index, idle)| idle == ticked(index));
    own.unwrap_or(if holds || (!interrupted && is_restless) { Wake::POLL } else { Wake::NEVER })
}

pub struct Stepped {
    /// How the node ends, if it is time.
    pub how: Option<End>,
    /// Whether a child holds.
    has_holder: bool,
}

/// [`ControlNode::step`] for any number of children. It works in two sets, which must be empty.
#[inline(always)]
pub fn step_control<C: ?Sized, S: ChildSet>(
    control: &mut impl Control<C>,
    pass: Option<Pass>,
    (ticked, succeeded): (&mut S, &mut Option<bool>),
    [wound, skipped]: [S; 2],
    lanes: impl Lanes<C>,
    cx: &mut C,
    (probe, row): (impl Probe, u16),
) -> Stepped {
    if is_a_tick(pass) {
        ticked.clear();
    }
    let own = probe.by(row);
    let result = |status: Status| status.end().map(|how| how == End::Success);

    let has_holder = if let Some(pass) = pass {
        let mut children =
            View::<_, _, _, true> { lanes, ticked, wound, skipped, own, interrupter: probe };
        match pass {
            Pass::Halt | Pass::Release => children.stop_all(pass, cx),
            Pass::Wind if succeeded.is_none() => {
                *succeeded = result(Control::wind_down(control, cx, &mut children));
            }
            Pass::Wind | Pass::Wait => {}
        }
        match pass {
            Pass::Halt => return Stepped { how: Some(End::Halted), has_holder: false },
            Pass::Release => children.holds_any(),
            Pass::Wind | Pass::Wait => children.wind_all(cx),
        }
    } else {
        let mut children =
            View::<_, _, _, false> { lanes, ticked, wound, skipped, own, interrupter: own };
        // A result waits only for a holder, so where none can be, this test folds away.
        if succeeded.is_none() || !children.holds_any() {
            let Some(result) = result(Control::tick(control, cx, &mut children)) else {
                return Stepped {
                    how: None,
                    has_holder: children.lanes.notes_holders() && children.holds_any(),
                };
            };
            *succeeded = Some(result);
        }
        children.stop_all(Pass::Release, cx);
        children.wind_all(cx)
    };
    let how = match *succeeded {
        _ if has_holder => None,
        Some(succeeded) => Status::from(succeeded).end(),
        None => (!Control::holds(control)).then_some(End::Halted),
    };
    Stepped { how, has_holder }
}

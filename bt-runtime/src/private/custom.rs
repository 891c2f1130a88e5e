//! The tree's side of an `@` node: what it does around the user's [`Control`].

use super::children::View;
use super::handed::Handed;
use super::probe::Probe;
use super::progress::{Progress, Set};
use crate::{Control, End, Pass, Status, Wake};

/// Whether time passes for an `@` node in a step with this `pass`.
#[inline(always)]
pub fn is_a_tick(pass: Option<Pass>) -> bool {
    matches!(pass, None | Some(Pass::Wind))
}

/// What an `@` node must be: any [`Control`].
// Generated code reaches a `Control` only through this trait, so a missing one is reported once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Control` for the context `{C}`",
    label = "an `@` node needs a `Control<{C}>`",
    note = "write `impl Control<{C}> for {Self}`"
)]
pub trait ControlNode<C: ?Sized>: Sized {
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

    /// One tick, or one `pass` of a stop. Says how the node ends, if it is time. By then no child is
    /// running.
    #[doc(hidden)]
    fn step<const N: usize, const W: usize>(
        &mut self,
        pass: Option<Pass>,
        progress: &mut Progress<N, W>,
        lanes: impl Handed<C>,
        cx: &mut C,
        probe: impl Probe,
        row: u16,
    ) -> Option<End>;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Control<C>> ControlNode<C> for T {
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
        let is_restless = Control::holds(self) || (!interrupted && progress.is_restless(idle));
        Control::wake(self).unwrap_or(if is_restless { Wake::POLL } else { Wake::NEVER })
    }

    #[inline(always)]
    fn step<const N: usize, const W: usize>(
        &mut self,
        pass: Option<Pass>,
        progress: &mut Progress<N, W>,
        lanes: impl Handed<C>,
        cx: &mut C,
        probe: impl Probe,
        row: u16,
    ) -> Option<End> {
        const {
            let fits = *T::CHILDREN.start() <= N && N <= *T::CHILDREN.end();
            assert!(fits, "an `@` node has a number of children that its `CHILDREN` rules out");
        }
        let Progress { ticked, succeeded } = progress;
        if is_a_tick(pass) {
            *ticked = Set::EMPTY;
        }
        let (own, interrupted) = (probe.by(row).stopper(), pass.is_some());
        let interrupter = if interrupted { probe.stopper() } else { own };
        let mut children =
            View::<_, N, W> { lanes, ticked, wound: Set::EMPTY, own, interrupter, interrupted };
        let result = |status: Status| status.end().map(|how| how == End::Success);

        match pass {
            None => {
                // A result waits only for a holder, so where none can be, this test folds away.
                if succeeded.is_none() || !children.any(|lane| lane.holds) {
                    *succeeded = Some(result(Control::tick(self, cx, &mut children))?);
                }
                (0..N).for_each(|index| children.stop(index, Pass::Release, own, cx));
            }
            Some(pass @ (Pass::Halt | Pass::Release)) => {
                (0..N).for_each(|index| children.stop(index, pass, interrupter, cx));
                if pass == Pass::Halt {
                    return Some(End::Halted);
                }
            }
            Some(Pass::Wind) if succeeded.is_none() => {
                *succeeded = result(Control::wind_down(self, cx, &mut children));
            }
            Some(Pass::Wind | Pass::Wait) => {}
        }
        if pass != Some(Pass::Release) {
            (0..N).for_each(|index| children.wind(index, cx));
        }
        match *succeeded {
            _ if children.any(|lane| lane.holds) => None,
            Some(succeeded) => Status::from(succeeded).end(),
            None => (!Control::holds(self)).then_some(End::Halted),
        }
    }
}

//! A bound [`Control`]. Its children need the keys while it is called, so generated code moves the
//! values of its ports before and after.

use core::marker::PhantomData;
use core::ops::RangeInclusive;

use super::bound::Bound;
use super::exchange::Exchange;
use super::fault::Fault;
use super::holder::Transient;
use super::wiring::Wiring;
use crate::node::XmlNode;
use pleach_runtime::observe::Description;
use pleach_runtime::private::Probe;
use pleach_runtime::{Children, Control, End, Status, Wake};

type BoundControl<N, const ID: usize, const KEYS: usize> = Bound<Transient<N>, ID, KEYS>;

/// Builds or refills the control, ready for its `start`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn prepare<N: XmlNode, const ID: usize, const KEYS: usize>(
    kept: &mut Option<BoundControl<N, ID, KEYS>>,
    keys: &mut impl Wiring<N, ID>,
    at: usize,
) -> Result<(), Fault> {
    let control = match kept {
        Some(control) => control.refill(keys, at).map(|()| control)?,
        None => kept.insert(Bound::new(keys, at, |_, inputs| N::build(inputs))?),
    };
    control.before_call(keys, at);
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn ended<N: XmlNode, const ID: usize, const KEYS: usize>(
    kept: &mut Option<BoundControl<N, ID, KEYS>>,
    keys: &mut impl Wiring<N, ID>,
    at: usize,
    probe: impl Probe,
    row: u16,
) {
    if let Some(control) = kept {
        control.forget_writes();
        control.after_call(keys, at);
        control.show_outputs(keys, at, probe, row);
    }
}

/// Whether the `Success` with which the control has just ended was one, and no skip.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn has_acted<N: XmlNode, const ID: usize, const KEYS: usize>(
    kept: &mut Option<BoundControl<N, ID, KEYS>>,
) -> bool {
    !kept.as_mut().is_some_and(|control| control.holder.0.take_skipped())
}

impl<N: XmlNode, const ID: usize, const KEYS: usize> BoundControl<N, ID, KEYS> {
    /// What `start` has put out is still in the node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn before_step(
        &mut self,
        keys: &mut impl Wiring<N, ID>,
        at: usize,
    ) -> Exchange<N, ID, KEYS> {
        self.after_call(keys, at);
        self.before_tick(keys, at);
        Exchange { at, seen: self.seen, unfit: 0, node: PhantomData }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn after_step(
        &mut self,
        keys: &mut impl Wiring<N, ID>,
        Exchange { at, seen, unfit, .. }: Exchange<N, ID, KEYS>,
        how: Option<End>,
    ) -> Option<End> {
        (self.seen, self.unfit) = (seen, self.unfit.max(unfit));
        if (self.after_call(keys, at) && unfit == 0) || how != Some(End::Success) {
            how
        } else {
            Some(End::Failure)
        }
    }
}

#[diagnostic::do_not_recommend]
impl<C, N, const ID: usize, const KEYS: usize> Control<C> for BoundControl<N, ID, KEYS>
where
    C: ?Sized,
    N: XmlNode + Control<C>,
{
    const CHILDREN: RangeInclusive<usize> = N::CHILDREN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(&mut self, cx: &mut C) {
        self.holder.0.start(cx);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        if self.is_unfit() { Status::Failure } else { self.holder.0.tick(cx, children) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(&mut self, cx: &mut C, how: End) {
        self.holder.0.end(cx, how);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds(&self) -> bool {
        self.holder.0.holds()
    }

    #[inline]
    fn wind_down(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.holder.0.wind_down(cx, children)
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        if self.is_unfit() { Some(Wake::POLL) } else { self.holder.0.wake() }
    }

    #[inline]
    fn describe(&self, description: &mut Description<'_>) {
        self.holder.0.describe(description);
        self.holder.0.describe_ports(description);
        self.describe_fault(description);
    }
}

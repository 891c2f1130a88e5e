//! `Children::exchange`: moving the values of a control's ports while it is being called.

use core::any::Any;
use core::marker::PhantomData;

use pleach_runtime::private::{Activity, Command, FullStatus, Lanes};

use super::bound::port_at_fault;
use super::wiring::{Phase, Wiring};
use crate::node::XmlNode;

/// What a `Bound` has beside its node, for the length of one step. The control has the node meanwhile.
pub struct Exchange<N, const ID: usize, const KEYS: usize> {
    pub(super) at: usize,
    pub(super) seen: [u32; KEYS],
    pub(super) unfit: u8,
    pub(super) node: PhantomData<fn(&mut N)>,
}

impl<N: XmlNode + 'static, const ID: usize, const KEYS: usize> Exchange<N, ID, KEYS> {
    /// Whether a value has not fitted.
    pub fn is_unfit(&self) -> bool {
        self.unfit != 0
    }

    /// Does nothing unless `node` is an `N`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(&mut self, keys: &mut impl Wiring<N, ID>, node: &mut dyn Any) {
        let Some(node) = node.downcast_mut::<N>() else { return };
        let wired = keys
            .wire(self.at, &mut Phase::HandOver(node, &mut self.seen))
            .and_then(|()| keys.wire(self.at, &mut Phase::Renew(node, &mut self.seen)));
        if let Err(fault) = wired {
            self.unfit = port_at_fault::<N>(fault);
        }
    }

    /// As the runtime's `lend`, with `keys` both for the children and for their parent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend<'a, C: ?Sized, L, K: Wiring<N, ID>>(
        &'a mut self,
        keys: &'a mut K,
        lanes: L,
        activity: impl Fn(&L, usize) -> Activity,
        command: impl FnMut(&mut L, usize, Command, &mut C, &mut K) -> FullStatus,
    ) -> impl Lanes<C> {
        Lent { exchange: self, keys, lanes, activity, command }
    }
}

struct Lent<'a, E, K, L, A, O> {
    exchange: &'a mut E,
    keys: &'a mut K,
    lanes: L,
    activity: A,
    command: O,
}

impl<C: ?Sized, N, K, L, A, O, const ID: usize, const KEYS: usize> Lanes<C>
    for Lent<'_, Exchange<N, ID, KEYS>, K, L, A, O>
where
    N: XmlNode + 'static,
    K: Wiring<N, ID>,
    A: Fn(&L, usize) -> Activity,
    O: FnMut(&mut L, usize, Command, &mut C, &mut K) -> FullStatus,
{
    #[inline(always)]
    fn activity(&self, index: usize) -> Activity {
        (self.activity)(&self.lanes, index)
    }

    /// After a value that did not fit, no child is to go on with the one before.
    #[inline(always)]
    fn command(&mut self, index: usize, command: Command, cx: &mut C) -> FullStatus {
        if self.exchange.unfit != 0 && matches!(command, Command::Tick) {
            return FullStatus::Failure;
        }
        (self.command)(&mut self.lanes, index, command, cx, self.keys)
    }

    #[inline(always)]
    fn exchange(&mut self, node: &mut dyn Any) {
        self.exchange.run(self.keys, node);
    }
}

//! Handing the keys from tree to tree.
//!
//! Each `BehaviorTree` becomes a hidden tree, whose context is a [`Keyed`]. The public struct has
//! the keys and the hidden root.

use pleach_runtime::private::{Call, FullStatus, Keep, Probe, Subtree, SubtreeFor};

pub struct Keyed<'a, C: ?Sized, K> {
    pub cx: &'a mut C,
    pub keys: &'a mut K,
    /// Which use of the tree this is.
    pub at: usize,
}

impl<'a, C: ?Sized, K> Keyed<'a, C, K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn root(cx: &'a mut C, keys: &'a mut K) -> Self {
        Self { cx, keys, at: 0 }
    }
}

/// A trait, so that generated code can name the tree and leave the rest to inference.
pub trait CallKeyed: Subtree {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn call<'a, C: ?Sized, K, R: Keep>(
        call: Call<'_, Self, R>,
        memory: &mut Self::Memory<R>,
        cx: &'a mut C,
        probe: impl Probe,
        keys: &'a mut K,
        at: usize,
    ) -> FullStatus
    where
        Self: SubtreeFor<Keyed<'a, C, K>>,
    {
        SubtreeFor::call(call, memory, &mut Keyed { cx, keys, at }, probe, &mut ())
    }

    /// Answers a `use` of the public tree `P`, of which this is the root.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn call_for<'a, P, C: ?Sized, K, R: Keep>(
        call: Call<'_, P, R>,
        (memory, keys): &'a mut (Self::Memory<R>, K),
        cx: &'a mut C,
        probe: impl Probe,
    ) -> FullStatus
    where
        P: Subtree<State<R> = Self::State<R>, Locals<R> = Self::Locals<R>>,
        Self: SubtreeFor<Keyed<'a, C, K>>,
    {
        let call = match call {
            Call::Tick(state, locals) => Call::Tick(state, locals),
            Call::Enter(state, locals) => Call::Enter(state, locals),
            Call::Stop(state, locals, stop) => Call::Stop(state, locals, stop),
            Call::Restore(state, locals) => Call::Restore(state, locals),
            Call::IsReady => Call::IsReady,
            Call::Look(locals) => Call::Look(locals),
        };
        <Self as CallKeyed>::call::<C, K, R>(call, memory, cx, probe, keys, 0).status().into()
    }
}

impl<T: Subtree> CallKeyed for T {}

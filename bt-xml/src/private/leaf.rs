//! The calls of an [`Action`], with its ports filled before each and emptied after it.

use super::bound::Bound;
use super::fault::Fault;
use super::holder::Holder;
use super::wiring::Wiring;
use crate::node::XmlNode;
use pleach_runtime::observe::Description;
use pleach_runtime::private::{Probe, pass_action, tick_action};
use pleach_runtime::{Action, End, Pass, Status, Wake};

/// A [`Bound`] leaf with the keys that it is wired to, and the number of its tree's use.
pub struct Wire<'a, B, K>(pub &'a mut B, pub &'a mut K, pub usize);

/// What an element without children must be: any [`Action`].
// Generated code reaches an `Action` only through this trait, so a missing one is reported once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `Action` for the context `{C}`",
    label = "an element without children needs an `Action<{C}>`",
    note = "write `impl Action<{C}> for {Self}`"
)]
pub trait Leaf<C: ?Sized>: Sized {
    fn start(leaf: impl Ports<Self>, cx: &mut C);
    fn tick(leaf: impl Ports<Self>, cx: &mut C, probe: impl Probe, row: u16) -> Status;
    fn end(leaf: impl Ports<Self>, cx: &mut C, how: End, slot: usize);
    fn interrupt_pass(
        leaf: impl Ports<Self>,
        cx: &mut C,
        pass: Pass,
        probe: impl Probe,
        row: u16,
    ) -> Option<End>;
    fn holds(node: Option<&Self>) -> bool;
    fn wake(node: Option<&Self>) -> Wake;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, N: Action<C>> Leaf<C> for N {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(mut leaf: impl Ports<Self>, cx: &mut C) {
        leaf.call(|node| Action::start(node, cx));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick(mut leaf: impl Ports<Self>, cx: &mut C, probe: impl Probe, row: u16) -> Status {
        let status = leaf.tick(|node| tick_action(node, cx, probe, row));
        probe.describe(row, |description| leaf.describe(description, status.is_none()));
        status.unwrap_or(Status::Failure)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(mut leaf: impl Ports<Self>, cx: &mut C, how: End, slot: usize) {
        leaf.forget_writes();
        leaf.call(|node| Action::end(node, cx, how));
        leaf.keep(slot);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn interrupt_pass(
        mut leaf: impl Ports<Self>,
        cx: &mut C,
        pass: Pass,
        probe: impl Probe,
        row: u16,
    ) -> Option<End> {
        let call = |node: &mut Self| pass_action(node, cx, pass, probe, row);
        // A node that holds cannot be failed, so it winds down with the inputs that it has.
        if pass == Pass::Wind {
            leaf.tick(|_| ());
        }
        leaf.call(call).unwrap_or(Some(End::Halted))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds(node: Option<&Self>) -> bool {
        node.is_some_and(Action::holds)
    }

    #[inline]
    fn wake(node: Option<&Self>) -> Wake {
        node.map_or(Wake::POLL, Action::wake)
    }
}

/// A [`Wire`] without its generics.
pub trait Ports<N> {
    /// A call that cannot fail the node. A value that does not fit fails the next tick.
    fn call<R>(&mut self, call: impl FnOnce(&mut N) -> R) -> Option<R>;
    /// `None` if a value does not fit.
    fn tick<R>(&mut self, tick: impl FnOnce(&mut N) -> R) -> Option<R>;
    fn forget_writes(&mut self);
    fn keep(&mut self, slot: usize);
    fn describe(&mut self, description: &mut Description<'_>, is_unfit: bool);
}

impl<N, H, K, const ID: usize, const KEYS: usize> Ports<N> for Wire<'_, Bound<H, ID, KEYS>, K>
where
    N: XmlNode<Holder = H>,
    H: Holder<Node = N>,
    K: Wiring<N, ID>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn call<R>(&mut self, call: impl FnOnce(&mut N) -> R) -> Option<R> {
        let Self(bound, keys, at) = self;
        bound.before_call(*keys, *at);
        let reply = bound.holder.node_mut().map(call);
        bound.after_call(*keys, *at);
        reply
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick<R>(&mut self, tick: impl FnOnce(&mut N) -> R) -> Option<R> {
        let Self(bound, keys, at) = self;
        let reply =
            if bound.before_tick(*keys, *at) { bound.holder.node_mut().map(tick) } else { None };
        if bound.after_call(*keys, *at) { reply } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn forget_writes(&mut self) {
        self.0.forget_writes();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keep(&mut self, slot: usize) {
        if let Some(kept) = self.1.kept(slot) {
            self.0.holder.keep(kept);
        }
    }

    #[inline]
    fn describe(&mut self, description: &mut Description<'_>, is_unfit: bool) {
        let Self(bound, keys, at) = self;
        bound.node().into_iter().for_each(|node| node.describe_ports(description));
        bound.describe_outputs(*keys, *at, description);
        if is_unfit {
            bound.describe_fault(description);
        }
    }
}

impl<N, H, const ID: usize, const KEYS: usize> Bound<H, ID, KEYS>
where
    N: XmlNode<Holder = H>,
    H: Holder<Node = N>,
{
    /// `slot` is where the leaf is kept between runs, if it asks to be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf<K: Wiring<N, ID>>(keys: &mut K, at: usize, slot: usize) -> Result<Self, Fault> {
        Self::new(keys, at, |keys, inputs| {
            let Some(kept) = keys.kept(slot).and_then(H::kept) else { return N::build(inputs) };
            let Some(mut node) = kept.take() else { return N::build(inputs) };
            match node.refill(inputs) {
                Ok(()) => Ok(node),
                Err(fault) => {
                    *kept = Some(node);
                    Err(fault)
                }
            }
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn node(&self) -> Option<&N> {
        self.holder.node()
    }
}

//! A user's node, bound to the attributes of its element.

use core::fmt::{self, Debug, Formatter};

use super::fault::Fault;
use super::holder::Holder;
use super::wiring::{Phase, Wiring};
use crate::node::XmlNode;
use pleach_runtime::observe::Description;
use pleach_runtime::private::Probe;

/// `KEYS` attributes name keys, and `ID` picks the [`Wiring`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bound<H, const ID: usize, const KEYS: usize> {
    pub(super) holder: H,
    /// The count of each key's writes when its input was last filled.
    pub(super) seen: [u32; KEYS],
    /// One more than the index of the port whose value fails the node.
    pub(super) unfit: u8,
}

impl<N: XmlNode, H: Holder<Node = N>, const ID: usize, const KEYS: usize> Bound<H, ID, KEYS> {
    /// Gathers the inputs, of which `node` makes the node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new<K: Wiring<N, ID>>(
        keys: &mut K,
        at: usize,
        node: impl FnOnce(&mut K, N::Inputs) -> Result<N, Fault>,
    ) -> Result<Self, Fault> {
        let (mut inputs, mut seen) = (N::NO_INPUTS, [0; KEYS]);
        keys.wire(at, &mut Phase::Entry(&mut inputs, &mut seen))?;
        Ok(Self { holder: H::new(node(keys, inputs)?), seen, unfit: 0 })
    }

    /// For a tree that is loaded while the program runs, which saves these by itself.
    pub fn from_parts(node: N, seen: [u32; KEYS], unfit: u8) -> Self {
        Self { holder: H::new(node), seen, unfit }
    }

    pub fn parts(&self) -> (Option<&N>, u8) {
        (self.holder.node(), self.unfit)
    }

    pub fn node_mut(&mut self) -> Option<&mut N> {
        self.holder.node_mut()
    }

    /// For another run of a node that stays where it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn refill(&mut self, keys: &mut impl Wiring<N, ID>, at: usize) -> Result<(), Fault> {
        let mut inputs = N::NO_INPUTS;
        keys.wire(at, &mut Phase::Entry(&mut inputs, &mut self.seen))?;
        self.unfit = 0;
        self.holder.node_mut().map_or(Ok(()), |node| node.refill(inputs))
    }

    /// Like the next two, says whether every value fitted. One that did not stays where it was.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn before_tick(&mut self, keys: &mut impl Wiring<N, ID>, at: usize) -> bool {
        let wire = |node| keys.wire(at, &mut Phase::BeforeTick(node, &mut self.seen));
        let wired = self.holder.node_mut().map(wire);
        self.note(wired)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn before_call(&mut self, keys: &mut impl Wiring<N, ID>, at: usize) -> bool {
        let wired = self.holder.node_mut().map(|node| keys.wire(at, &mut Phase::BeforeCall(node)));
        self.note(wired)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn after_call(&mut self, keys: &mut impl Wiring<N, ID>, at: usize) -> bool {
        let wired = self
            .holder
            .node_mut()
            .map(|node| keys.wire(at, &mut Phase::AfterCall(node, &mut self.seen)));
        self.note(wired)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, wired: Option<Result<(), Fault>>) -> bool {
        let Some(Err(fault)) = wired else { return true };
        self.unfit = port_at_fault::<N>(fault);
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_unfit(&self) -> bool {
        KEYS > 0 && self.unfit != 0
    }

    /// Shows what the node has written to keys in this run.
    pub fn describe_outputs(
        &self,
        keys: &mut impl Wiring<N, ID>,
        at: usize,
        description: &mut Description<'_>,
    ) {
        // Describing has no faults.
        let _ = keys.wire(at, &mut Phase::Describe(description, &self.seen));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn show_outputs(
        &self,
        keys: &mut impl Wiring<N, ID>,
        at: usize,
        probe: impl Probe,
        row: u16,
    ) {
        probe.describe(row, |description| self.describe_outputs(keys, at, description));
    }

    /// For the end of a run, of which only what it writes itself is yet to be shown.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn forget_writes(&mut self) {
        self.seen = [0; KEYS];
    }

    #[inline]
    pub(super) fn describe_fault(&self, description: &mut Description<'_>) {
        if let Some(port) = self.unfit.checked_sub(1).and_then(|it| N::PORTS.get(usize::from(it))) {
            description.reason(Fault::Unfit(port.name));
        }
    }
}

#[inline]
pub(super) fn port_at_fault<N: XmlNode>(fault: Fault) -> u8 {
    let index = N::PORTS.iter().position(|port| fault == Fault::Unfit(port.name));
    index.and_then(|index| u8::try_from(index + 1).ok()).unwrap_or(u8::MAX)
}

impl<H: Holder<Node: XmlNode>, const ID: usize, const KEYS: usize> Debug for Bound<H, ID, KEYS> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.holder.node().map_or(Ok(()), |node| node.debug(f))
    }
}

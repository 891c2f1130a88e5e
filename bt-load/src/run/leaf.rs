//! An element without children, as one of the user's actions.

use std::any::Any;
use std::mem;

use erased_serde::Deserializer;
use pleach_machine::tree::Row;
use pleach_runtime::private::{Blind, Probe};
use pleach_runtime::{Action, End, Pass, Status, Wake};
use pleach_xml::XmlNode;
use pleach_xml::private::{Fault, Holder, Kept, Leaf, Phase, Wire, Wiring};

use super::keys::Keys;
use super::values::{Portion, Saved, decode, load_bound, save_bound, save_node};
use super::wires::{Bound, Reloaded, Wires};
use super::{Eye, Part};
use crate::Borrows;
use crate::ports::Derived;

pub struct LeafPart<N: XmlNode + 'static> {
    running: Option<Bound<N::Holder>>,
    kept: Kept<N>,
    wires: Wires<N>,
}

impl<N: XmlNode + 'static> LeafPart<N> {
    pub fn new(wires: Wires<N>) -> Self {
        Self { running: None, kept: <N::Holder as Holder>::NOTHING_KEPT, wires }
    }

    fn node(&self) -> Option<&N> {
        self.running.as_ref()?.node()
    }

    /// Out of line, it leaves most ticks no registers to save.
    #[inline(never)]
    fn wired_tick<F: Borrows>(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        probe: impl Probe,
        row: Row,
    ) -> Status
    where
        N: Derived + for<'a> Action<F::For<'a>>,
    {
        let Some(bound) = &mut self.running else { return Status::Failure };
        <N as Leaf<F::For<'_>>>::tick(
            Wire(bound, &mut self.wires.to(keys, None), 0),
            cx,
            probe,
            row,
        )
    }
}

impl<F: Borrows, N: Derived + for<'a> Action<F::For<'a>>> Part<F> for LeafPart<N> {
    fn start(&mut self, keys: &mut Keys, cx: &mut F::For<'_>) -> Result<(), Fault> {
        let keys = &mut self.wires.to(keys, Some(&mut self.kept));
        let bound = self.running.insert(Bound::leaf(keys, 0, 0)?);
        <N as Leaf<F::For<'_>>>::start(Wire(bound, keys, 0), cx);
        Ok(())
    }

    fn tick(&mut self, keys: &mut Keys, cx: &mut F::For<'_>) -> Status {
        let node = self.running.as_mut().and_then(Bound::node_mut);
        let Some(node) = node.filter(|_| self.wires.is_current(keys)) else {
            return self.wired_tick::<F>(keys, cx, Blind, 0);
        };
        let status = node.tick(cx);
        let phase = &mut Phase::AfterCall(node, &mut []);
        self.wires.to(keys, None).wire(0, phase).map_or(Status::Failure, |()| status)
    }

    fn tick_observed(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        eye: &Eye<'_>,
        row: Row,
    ) -> Status {
        self.wired_tick::<F>(keys, cx, *eye, row)
    }

    fn pass(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        pass: Pass,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) -> Option<End> {
        let Some(bound) = &mut self.running else { return Some(End::Halted) };
        let keys = &mut self.wires.to(keys, None);
        let wire = Wire(bound, keys, 0);
        let Some(&eye) = eye.filter(|_| pass == Pass::Wind) else {
            return <N as Leaf<F::For<'_>>>::interrupt_pass(wire, cx, pass, Blind, row);
        };
        let how = <N as Leaf<F::For<'_>>>::interrupt_pass(wire, cx, pass, eye, row);
        bound.show_outputs(keys, 0, eye, row);
        how
    }

    fn end(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        how: End,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) {
        if let Some(bound) = &mut self.running.take() {
            self.wires.forget_writes();
            let keys = &mut self.wires.to(keys, Some(&mut self.kept));
            <N as Leaf<F::For<'_>>>::end(Wire(bound, keys, 0), cx, how, 0);
            eye.into_iter().for_each(|&eye| bound.show_outputs(keys, 0, eye, row));
        }
    }

    fn holds(&self) -> bool {
        <N as Leaf<F::For<'_>>>::holds(self.node())
    }

    fn wake(&self) -> Option<Wake> {
        Some(<N as Leaf<F::For<'_>>>::wake(self.node()))
    }

    fn as_any(&mut self) -> &mut dyn Any {
        self
    }

    fn can_be_saved(&self) -> bool {
        N::CODEC.is_some()
    }

    fn remembers(&self) -> bool {
        size_of::<Kept<N>>() > 0
    }

    fn refill(&mut self, keys: &Keys) {
        if let Some(node) = self.running.as_mut().and_then(Bound::node_mut) {
            self.wires.refill_all(node, keys);
        }
    }

    fn save(&self, portion: Portion) -> Option<Saved<'_>> {
        match portion {
            Portion::Run => save_bound(self.running.as_ref()?, &self.wires),
            Portion::Memory => {
                save_node::<N>((&self.kept as &dyn Any).downcast_ref::<Option<N>>()?.as_ref()?)
            }
        }
    }

    fn load(
        &mut self,
        portion: Portion,
        from: &mut dyn Deserializer<'_>,
    ) -> erased_serde::Result<()> {
        match (portion, N::Holder::kept(&mut self.kept)) {
            (Portion::Run, _) => self.running = Some(load_bound(from, &mut self.wires)?),
            (Portion::Memory, Some(kept)) => *kept = Some(decode(N::CODEC, from)?),
            (Portion::Memory, None) => {}
        }
        Ok(())
    }

    fn adopt(&mut self, portion: Portion, old: &mut dyn Any, reloaded: &Reloaded<'_>) -> bool {
        let Some(old) = old.downcast_mut::<Self>() else { return false };
        if portion == Portion::Memory {
            mem::swap(&mut self.kept, &mut old.kept);
            return false;
        }
        self.running = old.running.take();
        let node = self.running.as_mut().and_then(Bound::node_mut);
        node.is_some_and(|node| self.wires.adopt(&old.wires, node, reloaded))
    }
}

//! An element without children, as one of the user's actions.

use std::any::Any;
use std::mem;
use std::sync::Arc;

use pleach_machine::tree::Row;
use pleach_runtime::private::Blind;
use pleach_runtime::{Action, End, Pass, Status, Wake};
use pleach_xml::private::{Fault, Holder, Kept, Leaf, Wire};

use super::keys::Keys;
use super::wires::{Bound, Wires};
use super::{Eye, Maker, Part};
use crate::Loadable;

pub struct LeafPart<N: Loadable> {
    running: Option<Bound<N::Holder>>,
    kept: Kept<N>,
    wires: Wires<N>,
}

impl<N: Loadable> LeafPart<N> {
    pub fn maker<C: ?Sized>(wires: Wires<N>) -> Maker<C>
    where
        N: Action<C>,
    {
        Arc::new(move || {
            Box::new(Self {
                running: None,
                kept: <N::Holder as Holder>::NOTHING_KEPT,
                wires: wires.clone(),
            })
        })
    }

    fn node(&self) -> Option<&N> {
        self.running.as_ref()?.node()
    }
}

impl<C: ?Sized, N: Loadable + Action<C>> Part<C> for LeafPart<N> {
    fn start(&mut self, keys: &mut Keys, cx: &mut C) -> Result<(), Fault> {
        let keys = &mut self.wires.to(keys, Some(&mut self.kept));
        let bound = self.running.insert(Bound::leaf(keys, 0, 0)?);
        <N as Leaf<C>>::start(Wire(bound, keys, 0), cx);
        Ok(())
    }

    fn tick(&mut self, keys: &mut Keys, cx: &mut C, eye: Option<&Eye<'_>>, row: Row) -> Status {
        let Some(bound) = &mut self.running else { return Status::Failure };
        match eye {
            None => {
                <N as Leaf<C>>::tick(Wire(bound, &mut self.wires.to(keys, None), 0), cx, Blind, row)
            }
            Some(&eye) => observed_tick(bound, &mut self.wires, keys, cx, eye, row),
        }
    }

    fn pass(
        &mut self,
        keys: &mut Keys,
        cx: &mut C,
        pass: Pass,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) -> Option<End> {
        let Some(bound) = &mut self.running else { return Some(End::Halted) };
        let keys = &mut self.wires.to(keys, None);
        let how = <N as Leaf<C>>::interrupt_pass(Wire(bound, keys, 0), cx, pass);
        if let Some(&eye) = eye.filter(|_| pass == Pass::Wind) {
            bound.show_outputs(keys, 0, eye, row);
        }
        how
    }

    fn end(&mut self, keys: &mut Keys, cx: &mut C, how: End, eye: Option<&Eye<'_>>, row: Row) {
        if let Some(bound) = &mut self.running.take() {
            let keys = &mut self.wires.to(keys, Some(&mut self.kept));
            <N as Leaf<C>>::end(Wire(bound, keys, 0), cx, how, 0);
            eye.into_iter().for_each(|&eye| bound.show_outputs(keys, 0, eye, row));
        }
    }

    fn holds(&self) -> bool {
        <N as Leaf<C>>::holds(self.node())
    }

    fn wake(&self) -> Option<Wake> {
        Some(<N as Leaf<C>>::wake(self.node()))
    }

    fn as_any(&mut self) -> &mut dyn Any {
        self
    }

    fn adopt(&mut self, old: &mut dyn Any, _: bool, _: bool) {
        let Some(old) = old.downcast_mut::<Self>() else { return };
        self.running = old.running.take();
        mem::swap(&mut self.kept, &mut old.kept);
        self.wires.adopt(&mut old.wires);
    }
}

/// Out of line, it leaves a plain tick no registers to save.
#[inline(never)]
fn observed_tick<C: ?Sized, N: Loadable + Action<C>>(
    bound: &mut Bound<N::Holder>,
    wires: &mut Wires<N>,
    keys: &mut Keys,
    cx: &mut C,
    eye: Eye<'_>,
    row: Row,
) -> Status {
    <N as Leaf<C>>::tick(Wire(bound, &mut wires.to(keys, None), 0), cx, eye, row)
}

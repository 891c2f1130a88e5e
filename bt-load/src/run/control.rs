//! An element with children, as one of the user's controls.

use std::any::Any;
use std::mem;

use erased_serde::Deserializer;
use pleach_interpreter::Lent;
use pleach_machine::tree::Row;
use pleach_runtime::private::{Blind, OnPanic, Probe, is_a_tick};
use pleach_runtime::{Control, End, Pass, Wake};
use pleach_xml::XmlNode;
use pleach_xml::private::{Exchange, Fault, Phase, Transient, Wiring, ended, has_acted, prepare};

use super::keys::Keys;
use super::values::{Portion, Saved, load_bound, save_bound};
use super::wires::{Bound, Reloaded, Wires};
use super::{Eye, Part, Stage, Stepper};
use crate::Borrows;
use crate::ports::Derived;

pub struct ControlPart<N: XmlNode + 'static> {
    /// From its first run on.
    control: Option<Bound<Transient<N>>>,
    /// Stands in for the control while that is being called.
    exchange: Option<Exchange<N, 0, 1>>,
    /// Whether it is dropped after this run, since a reload has changed its attributes.
    is_stale: bool,
    wires: Wires<N>,
}

impl<N: XmlNode + 'static> ControlPart<N> {
    pub fn new(wires: Wires<N>) -> Self {
        Self { control: None, exchange: None, is_stale: false, wires }
    }

    fn within<'s, F: Borrows>(
        stage: &'s mut Stage<'_, '_, '_, F>,
        row: Row,
    ) -> Option<(&'s mut Self, &'s mut Keys)> {
        Some((stage.parts[usize::from(row)].as_mut()?.as_any().downcast_mut()?, stage.keys))
    }

    /// The control is out of its part while it is called, since its children need all the parts.
    fn step<'c, F: Borrows>(
        mut children: Lent<'_, Stage<'_, '_, 'c, F>, impl Probe>,
        pass: Option<Pass>,
        cx: &mut F::For<'c>,
    ) -> Option<Option<End>>
    where
        N: Derived + for<'a> Control<F::For<'a>>,
    {
        let (part, keys) = Self::within(children.host, children.row)?;
        part.exchange = Some(part.control.as_mut()?.before_step(&mut part.wires.to(keys, None), 0));
        let mut control = part.control.take();
        let mut guard = OnPanic::new((&mut children, &mut control), |(children, control)| {
            if let Some((part, _)) = Self::within(children.host, children.row) {
                part.control = control.take();
            }
        });
        let (lent, called) = &mut guard.lent;
        let how = lent.step(called.as_mut()?, pass, cx);
        guard.disarm();
        let (part, keys) = Self::within(children.host, children.row)?;
        let (control, keys) = (part.control.insert(control?), &mut part.wires.to(keys, None));
        let how = control.after_step(keys, part.exchange.take()?, how);
        if is_a_tick(pass) {
            children.probe.describe(children.row, |description| {
                Control::<F::For<'c>>::describe(control, description)
            });
            control.show_outputs(keys, 0, children.probe, children.row);
        }
        Some(how)
    }
}

impl<F: Borrows, N: Derived + for<'a> Control<F::For<'a>>> Part<F> for ControlPart<N> {
    fn start(&mut self, keys: &mut Keys, cx: &mut F::For<'_>) -> Result<(), Fault> {
        prepare(&mut self.control, &mut self.wires.to(keys, None), 0)?;
        self.control.iter_mut().for_each(|control| control.start(cx));
        Ok(())
    }

    fn stepper(&self) -> Option<Stepper<F>> {
        Some(Stepper {
            plain: |children, pass, cx| {
                Self::step(children, pass, cx).unwrap_or(Some(End::Failure))
            },
            observed: |children, pass, cx| {
                Self::step(children, pass, cx).unwrap_or(Some(End::Failure))
            },
        })
    }

    fn exchange(&mut self, keys: &mut Keys, node: &mut dyn Any) -> bool {
        self.exchange.as_mut().is_none_or(|exchange| {
            exchange.run(&mut self.wires.to(keys, None), node);
            !exchange.is_unfit()
        })
    }

    fn has_acted(&mut self) -> bool {
        has_acted(&mut self.control)
    }

    fn end(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        how: End,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) {
        self.wires.forget_writes();
        let keys = &mut self.wires.to(keys, None);
        if let Some(control) = &mut self.control {
            control.before_call(keys, 0);
            control.end(cx, how);
        }
        match eye {
            None => ended(&mut self.control, keys, 0, Blind, row),
            Some(&eye) => ended(&mut self.control, keys, 0, eye, row),
        }
        if mem::take(&mut self.is_stale) {
            self.control = None;
        }
    }

    fn holds(&self) -> bool {
        self.control.as_ref().is_some_and(Control::<F::For<'_>>::holds)
    }

    fn wake(&self) -> Option<Wake> {
        Control::<F::For<'_>>::wake(self.control.as_ref()?)
    }

    fn forget(&mut self) {
        (self.control, self.is_stale) = (None, false);
    }

    fn as_any(&mut self) -> &mut dyn Any {
        self
    }

    fn written(&mut self, keys: &mut Keys) -> Option<(Box<dyn Any>, bool)> {
        let mut inputs = N::NO_INPUTS;
        self.wires.to(keys, None).wire(0, &mut Phase::Entry(&mut inputs, &mut [0])).ok()?;
        Some((Box::new(N::build(inputs).ok()?), !self.wires.seen.is_empty()))
    }

    fn can_be_saved(&self) -> bool {
        N::CODEC.is_some()
    }

    fn remembers(&self) -> bool {
        self.control.is_some()
    }

    fn is_stale(&self) -> bool {
        self.is_stale
    }

    fn set_stale(&mut self, is_stale: bool) {
        self.is_stale = is_stale;
    }

    fn refill(&mut self, keys: &Keys) {
        if let Some(node) = self.control.as_mut().and_then(Bound::node_mut) {
            self.wires.refill_all(node, keys);
        }
    }

    fn save(&self, _: Portion) -> Option<Saved<'_>> {
        save_bound(self.control.as_ref()?, &self.wires)
    }

    fn load(&mut self, _: Portion, from: &mut dyn Deserializer<'_>) -> erased_serde::Result<()> {
        load_bound(from, &mut self.wires).map(|control| self.control = Some(control))
    }

    fn adopt(&mut self, _: Portion, old: &mut dyn Any, reloaded: &Reloaded<'_>) -> bool {
        let Some(old) = old.downcast_mut::<Self>() else { return false };
        self.control = old.control.take();
        let node = self.control.as_mut().and_then(Bound::node_mut);
        node.is_some_and(|node| self.wires.adopt(&old.wires, node, reloaded))
    }
}

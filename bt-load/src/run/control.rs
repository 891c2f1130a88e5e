//! An element with children, as one of the user's controls.

use std::any::Any;
use std::mem;
use std::sync::Arc;

use pleach_interpreter::Lent;
use pleach_machine::tree::Row;
use pleach_runtime::private::{Blind, Probe, is_a_tick};
use pleach_runtime::{Control, End, Pass, Wake};
use pleach_xml::private::{Exchange, Fault, Transient, ended, has_acted, prepare};

use super::keys::Keys;
use super::wires::{Bound, Wires};
use super::{Eye, Maker, Part, Stage, Stepper};
use crate::Loadable;

pub struct ControlPart<N: Loadable> {
    /// From its first run on.
    control: Option<Bound<Transient<N>>>,
    /// Stands in for the control while that is being called.
    exchange: Option<Exchange<N, 0, 1>>,
    /// Whether it is dropped after this run, since a reload has changed its attributes.
    is_stale: bool,
    wires: Wires<N>,
}

impl<N: Loadable> ControlPart<N> {
    pub fn maker<C: ?Sized>(wires: Wires<N>) -> Maker<C>
    where
        N: Control<C>,
    {
        Arc::new(move || {
            Box::new(Self { control: None, exchange: None, is_stale: false, wires: wires.clone() })
        })
    }

    fn within<'s, C: ?Sized>(
        stage: &'s mut Stage<'_, '_, C>,
        row: Row,
    ) -> Option<(&'s mut Self, &'s mut Keys)> {
        Some((stage.parts[usize::from(row)].as_mut()?.as_any().downcast_mut()?, stage.keys))
    }

    /// Gives `None` only if an earlier step has panicked.
    fn step<C: ?Sized>(
        mut children: Lent<'_, Stage<'_, '_, C>, impl Probe>,
        pass: Option<Pass>,
        cx: &mut C,
    ) -> Option<Option<End>>
    where
        N: Control<C>,
    {
        let (part, keys) = Self::within(children.host, children.row)?;
        let mut control = part.control.take()?;
        part.exchange = Some(control.before_step(&mut part.wires.to(keys, None), 0));
        let how = children.step(&mut control, pass, cx);
        let (part, keys) = Self::within(children.host, children.row)?;
        let (control, keys) = (part.control.insert(control), &mut part.wires.to(keys, None));
        let how = control.after_step(keys, part.exchange.take()?, how);
        if is_a_tick(pass) {
            children.probe.describe(children.row, |description| control.describe(description));
            control.show_outputs(keys, 0, children.probe, children.row);
        }
        Some(how)
    }
}

impl<C: ?Sized, N: Loadable + Control<C>> Part<C> for ControlPart<N> {
    fn start(&mut self, keys: &mut Keys, cx: &mut C) -> Result<(), Fault> {
        prepare(&mut self.control, &mut self.wires.to(keys, None), 0)?;
        self.control.iter_mut().for_each(|control| control.start(cx));
        Ok(())
    }

    fn stepper(&self) -> Option<Stepper<C>> {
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

    fn end(&mut self, keys: &mut Keys, cx: &mut C, how: End, eye: Option<&Eye<'_>>, row: Row) {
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
        self.control.as_ref().is_some_and(Control::holds)
    }

    fn wake(&self) -> Option<Wake> {
        self.control.as_ref()?.wake()
    }

    fn forget(&mut self) {
        self.control = None;
    }

    fn as_any(&mut self) -> &mut dyn Any {
        self
    }

    fn adopt(&mut self, old: &mut dyn Any, is_retuned: bool, is_running: bool) {
        let Some(old) = old.downcast_mut::<Self>().filter(|_| is_running || !is_retuned) else {
            return;
        };
        (self.control, self.is_stale) = (old.control.take(), is_retuned || old.is_stale);
        self.wires.adopt(&mut old.wires);
    }
}

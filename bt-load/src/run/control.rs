//! An element with children, as one of the user's controls.

use std::any::Any;
use std::mem;
use std::sync::Arc;

use pleach_interpreter::Lent;
use pleach_runtime::private::{Blind, Probe, is_a_tick};
use pleach_runtime::{Control, End, Pass, Wake};
use pleach_xml::private::{Fault, Transient, ended, prepare};

use super::keys::Keys;
use super::wires::{Bound, Wires};
use super::{Eye, Maker, Part, Stage};
use crate::Loadable;

pub struct ControlPart<N: Loadable> {
    /// From its first run on.
    control: Option<Bound<Transient<N>>>,
    /// Whether it is dropped after this run, since a reload has changed its attributes.
    is_stale: bool,
    wires: Wires<N>,
}

impl<N: Loadable> ControlPart<N> {
    pub fn maker<C: ?Sized>(wires: Wires<N>) -> Maker<C>
    where
        N: Control<C>,
    {
        Arc::new(move || Box::new(Self { control: None, is_stale: false, wires: wires.clone() }))
    }

    fn probed_step<C: ?Sized>(
        &mut self,
        mut children: Lent<'_, Stage<'_, '_, C>, impl Probe>,
        pass: Option<Pass>,
        cx: &mut C,
    ) -> Option<End>
    where
        N: Control<C>,
    {
        let Some(control) = &mut self.control else { return Some(End::Failure) };
        control.before_step(&mut self.wires.to(children.host.keys, None), 0);
        let how = children.step(control, pass, cx);
        let how = control.after_step(&mut self.wires.to(children.host.keys, None), 0, how);
        if is_a_tick(pass) {
            children.probe.describe(children.row, |description| control.describe(description));
        }
        how
    }
}

impl<C: ?Sized, N: Loadable + Control<C>> Part<C> for ControlPart<N> {
    fn start(&mut self, keys: &mut Keys, cx: &mut C) -> Result<(), Fault> {
        prepare(&mut self.control, &mut self.wires.to(keys, None), 0)?;
        self.control.iter_mut().for_each(|control| control.start(cx));
        Ok(())
    }

    fn step(&mut self, children: Lent<'_, Stage<'_, '_, C>, Blind>, pass: Option<Pass>, cx: &mut C) -> Option<End> {
        self.probed_step(children, pass, cx)
    }

    fn step_observed<'e>(
        &mut self,
        children: Lent<'_, Stage<'_, 'e, C>, Eye<'e>>,
        pass: Option<Pass>,
        cx: &mut C,
    ) -> Option<End> {
        self.probed_step(children, pass, cx)
    }

    fn end(&mut self, keys: &mut Keys, cx: &mut C, how: End) {
        let keys = &mut self.wires.to(keys, None);
        if let Some(control) = &mut self.control {
            control.before_call(keys, 0);
            control.end(cx, how);
        }
        ended(&mut self.control, keys, 0);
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
        let Some(old) = old.downcast_mut::<Self>().filter(|_| is_running || !is_retuned) else { return };
        (self.control, self.is_stale) = (old.control.take(), is_retuned || old.is_stale);
        self.wires.adopt(&mut old.wires);
    }
}

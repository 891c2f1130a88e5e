//! An element that stands for a compiled tree, as a `use` of that.

use std::any::Any;
use std::mem;
use std::sync::Arc;

use pleach_interpreter::Posture;
use pleach_runtime::Wake;
use pleach_runtime::private::{
    Blind, Call, Command, Deadline, FullStatus, Lane, LocalsOf, Mark, MemoryOf, New, Probe,
    StateOf, Stop, Subtree, SubtreeFor, TakesChildren, Unkept,
};
use pleach_xml::private::Fault;

use super::keys::Keys;
use super::{Eye, Maker, Part};

/// A compiled tree for the context `C` that has no parameters and no `Child`, and whose nodes are `Send`.
pub trait Usable<C: ?Sized>:
    SubtreeFor<C, State<Unkept>: Send, Locals<Unkept>: Send, Memory<Unkept>: Send>
    + TakesChildren<0>
    + Default
    + 'static
{
}

impl<C: ?Sized, T> Usable<C> for T where
    T: SubtreeFor<C, State<Unkept>: Send, Locals<Unkept>: Send, Memory<Unkept>: Send>
        + TakesChildren<0>
        + Default
        + 'static
{
}

pub struct SubtreePart<T: Subtree> {
    state: StateOf<T, Unkept>,
    locals: LocalsOf<T, Unkept>,
    memory: MemoryOf<T, Unkept>,
}

impl<T: Subtree> SubtreePart<T> {
    pub fn maker<C: ?Sized>() -> Maker<C>
    where
        T: Usable<C>,
    {
        Arc::new(|| {
            Box::new(Self {
                state: Lane::IDLE,
                locals: T::default().into_locals(),
                memory: New::NEW,
            })
        })
    }

    fn probed_call<C: ?Sized>(
        &mut self,
        command: Command,
        cx: &mut C,
        mut probe: impl Probe,
    ) -> FullStatus
    where
        T: Usable<C>,
    {
        let Self { state, locals, memory } = self;
        let call = match command {
            Command::Tick => Call::Tick(state, locals),
            Command::Stop { pass, by, .. } => {
                probe = probe.by_stopper(by);
                Call::Stop(state, locals, Stop::by_owner(pass, 0, false))
            }
            Command::IsReady => Call::IsReady,
            // Nothing in XML keeps a place or watches for events.
            Command::Restore | Command::Forget | Command::Look => return FullStatus::Failure,
        };
        T::call::<Unkept>(call, memory, cx, probe, &mut ())
    }
}

impl<C: ?Sized, T: Usable<C>> Part<C> for SubtreePart<T> {
    fn start(&mut self, _: &mut Keys, _: &mut C) -> Result<(), Fault> {
        (self.state, self.locals) = (Lane::IDLE, T::default().into_locals());
        Ok(())
    }

    fn call(&mut self, command: Command, cx: &mut C, eye: Option<Eye<'_>>) -> FullStatus {
        match eye {
            None => self.probed_call(command, cx, Blind),
            Some(eye) => self.probed_call(command, cx, eye),
        }
    }

    fn posture(&self) -> Posture {
        let holder = self.state.holder().map(Mark::outside);
        Posture { is_running: !self.state.is_idle(), is_parked: false, holder }
    }

    fn wake(&self) -> Option<Wake> {
        Some(T::needs::<Unkept>(&self.state, &self.locals, &self.memory, &[]))
    }

    fn ready_at(&self) -> Option<Deadline> {
        T::outlook::<Unkept>(&self.memory, &[]).ready_at
    }

    fn report(&self, eye: Eye<'_>) {
        self.state.report(eye);
    }

    fn forget(&mut self) {
        self.memory = New::NEW;
    }

    fn as_any(&mut self) -> &mut dyn Any {
        self
    }

    fn adopt(&mut self, old: &mut dyn Any, _: bool, _: bool) {
        old.downcast_mut().into_iter().for_each(|old| mem::swap(self, old));
    }
}

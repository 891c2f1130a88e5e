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
use pleach_save::private::{AnyLoader, AnySaver, DeserializeTree, Node, SerializeTree};
use pleach_xml::private::Fault;

use super::keys::Keys;
use super::values::Portion;
use super::wires::Reloaded;
use super::{Eye, Maker, Part};
use crate::Borrows;
use crate::mode::Admits;

/// A compiled tree that has no parameters and no `Child`. Unless the mode is [`Local`](crate::Local),
/// its nodes must be `Send`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree that this registry can take",
    note = "it can have no parameter and no `Child`; to give it ports, make it a field of a node that derives `XmlNode`"
)]
pub trait Usable<F: Borrows, M>: for<'a> SubtreeFor<F::For<'a>> + Subtree + 'static {
    #[doc(hidden)]
    fn maker(saving: Option<Saving<Self>>) -> Maker<F>;
}

#[diagnostic::do_not_recommend]
impl<F: Borrows, M: Admits<SubtreePart<T>>, T> Usable<F, M> for T
where
    T: for<'a> SubtreeFor<F::For<'a>> + Subtree + TakesChildren<0> + Default + 'static,
{
    fn maker(saving: Option<Saving<Self>>) -> Maker<F> {
        let (boxed, saving) = (M::boxed::<F>, saving.map(Arc::new));
        Arc::new(move || {
            let (locals, saving) = (T::default().into_locals(), saving.clone());
            boxed(SubtreePart { state: Lane::IDLE, locals, memory: New::NEW, saving })
        })
    }
}

pub struct SubtreePart<T: Subtree> {
    state: StateOf<T, Unkept>,
    locals: LocalsOf<T, Unkept>,
    memory: MemoryOf<T, Unkept>,
    saving: Option<Arc<Saving<T>>>,
}

/// The walks over a tree that derives `Serialize` and `Deserialize`.
pub struct Saving<T: Subtree> {
    save: fn(&SubtreePart<T>, &mut AnySaver<'_, '_>, Node, Option<Mark>),
    load: fn(&mut SubtreePart<T>, &mut AnyLoader<'_, '_, '_>, Node, bool),
}

impl<T: SerializeTree + for<'de> DeserializeTree<'de>> Saving<T> {
    pub(crate) fn new() -> Self {
        Self {
            save: |it, saver, user, mark| {
                saver.compiled::<T>(user, mark, &it.state, &it.locals, &it.memory)
            },
            load: |it, loader, user, is_running| {
                let locals = is_running.then_some(&mut it.locals);
                loader.compiled::<T>(user, &mut it.state, locals, &mut it.memory);
            },
        }
    }
}

impl<T: Subtree> SubtreePart<T> {
    fn probed_call<F: Borrows>(
        &mut self,
        command: Command,
        cx: &mut F::For<'_>,
        mut probe: impl Probe,
    ) -> FullStatus
    where
        T: for<'a> SubtreeFor<F::For<'a>>,
    {
        let Self { state, locals, memory, .. } = self;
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

impl<F: Borrows, T> Part<F> for SubtreePart<T>
where
    T: for<'a> SubtreeFor<F::For<'a>> + Subtree + Default + 'static,
{
    fn start(&mut self, _: &mut Keys, _: &mut F::For<'_>) -> Result<(), Fault> {
        (self.state, self.locals) = (Lane::IDLE, T::default().into_locals());
        Ok(())
    }

    fn call(&mut self, command: Command, cx: &mut F::For<'_>, eye: Option<Eye<'_>>) -> FullStatus {
        match eye {
            None => self.probed_call::<F>(command, cx, Blind),
            Some(eye) => self.probed_call::<F>(command, cx, eye),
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

    fn can_be_saved(&self) -> bool {
        self.saving.is_some()
    }

    fn remembers(&self) -> bool {
        size_of_val(&self.memory) > 0
    }

    fn save_nodes(&self, saver: &mut AnySaver<'_, '_>, user: Node, mark: Option<Mark>) {
        self.saving.iter().for_each(|saving| (saving.save)(self, saver, user, mark));
    }

    fn load_nodes(&mut self, loader: &mut AnyLoader<'_, '_, '_>, user: Node, is_running: bool) {
        if let Some(load) = self.saving.as_ref().map(|saving| saving.load) {
            load(self, loader, user, is_running);
        }
    }

    fn adopt(&mut self, portion: Portion, old: &mut dyn Any, _: &Reloaded<'_>) -> bool {
        let Some(old) = old.downcast_mut::<Self>() else { return false };
        match portion {
            Portion::Run => {
                mem::swap(&mut self.state, &mut old.state);
                mem::swap(&mut self.locals, &mut old.locals);
            }
            Portion::Memory => mem::swap(&mut self.memory, &mut old.memory),
        }
        false
    }
}

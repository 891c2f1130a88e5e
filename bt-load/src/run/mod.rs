//! What the interpreter leaves to its host: the user's nodes, and the keys.

mod control;
mod host;
pub mod job;
pub mod keys;
mod leaf;
mod local;
mod memory;
pub mod script;
mod subtree;
pub mod values;
pub mod wires;

use std::any::Any;
use std::sync::Arc;

use erased_serde::Deserializer;
use pleach_interpreter::{Lent, Posture};
use pleach_machine::tree::Row;
use pleach_runtime::observe::Observer;
use pleach_runtime::private::{Blind, Command, Deadline, FullStatus, Mark, Watching};
use pleach_runtime::{End, Pass, Status, Wake};
use pleach_save::private::{AnyLoader, AnySaver, Node};
use pleach_xml::private::Fault;

pub use self::control::ControlPart;
pub use self::host::Stage;
use self::keys::Keys;
pub use self::leaf::LeafPart;
pub use self::memory::Memory;
pub use self::subtree::{Saving, Usable};
use self::values::{Portion, Saved};
use self::wires::Reloaded;
use crate::Borrows;

/// The probe of every observed step, which a trait object can name.
pub type Eye<'e> = Watching<'e, &'e mut dyn Observer>;

/// Makes the part of one row, for a new tree.
pub type Maker<F> = Arc<dyn Fn() -> BoxedPart<F> + Send + Sync>;

pub type BoxedPart<F> = Box<dyn Part<F> + Send>;

/// The step of one type of control, plain and observed.
pub struct Stepper<F: Borrows> {
    plain: PlainStep<F>,
    observed: ObservedStep<F>,
}

type PlainStep<F> = for<'c> fn(
    Lent<'_, Stage<'_, '_, 'c, F>, Blind>,
    Option<Pass>,
    &mut <F as Borrows>::For<'c>,
) -> Option<End>;
type ObservedStep<F> = for<'e, 'c> fn(
    Lent<'_, Stage<'_, 'e, 'c, F>, Eye<'e>>,
    Option<Pass>,
    &mut <F as Borrows>::For<'c>,
) -> Option<End>;

/// By row.
pub type Parts<F> = Box<[Option<BoxedPart<F>>]>;

pub const IDLE: Posture = Posture { is_running: false, is_parked: false, holder: None };

/// The room for a leaf, a control or a compiled subtree, with the calls of `Host` that are about one.
/// The machine makes only those that suit its kind.
#[allow(unused_variables)]
pub trait Part<F: Borrows> {
    fn start(&mut self, keys: &mut Keys, cx: &mut F::For<'_>) -> Result<(), Fault>;

    fn wake(&self) -> Option<Wake>;

    fn end(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        how: End,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) {
    }

    fn holds(&self) -> bool {
        false
    }

    fn forget(&mut self) {}

    fn tick(&mut self, keys: &mut Keys, cx: &mut F::For<'_>) -> Status {
        Status::Failure
    }

    fn tick_observed(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        eye: &Eye<'_>,
        row: Row,
    ) -> Status {
        Status::Failure
    }

    fn pass(
        &mut self,
        keys: &mut Keys,
        cx: &mut F::For<'_>,
        pass: Pass,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) -> Option<End> {
        Some(End::Halted)
    }

    /// A control's children need the host, so it cannot be borrowed from that while it is called.
    fn stepper(&self) -> Option<Stepper<F>> {
        None
    }

    /// Says whether all values have fitted.
    fn exchange(&mut self, keys: &mut Keys, node: &mut dyn Any) -> bool {
        true
    }

    /// Whether the success with which a control has just ended was no skip.
    fn has_acted(&mut self) -> bool {
        true
    }

    /// The `eye` is the subtree's own.
    fn call(&mut self, command: Command, cx: &mut F::For<'_>, eye: Option<Eye<'_>>) -> FullStatus {
        FullStatus::Failure
    }

    fn posture(&self) -> Posture {
        IDLE
    }

    fn ready_at(&self) -> Option<Deadline> {
        None
    }

    fn report(&self, eye: Eye<'_>) {}

    fn as_any(&mut self) -> &mut dyn Any;

    /// A control as its element writes it, for a model, and whether a port of it names a key.
    fn written(&mut self, keys: &mut Keys) -> Option<(Box<dyn Any>, bool)> {
        None
    }

    fn can_be_saved(&self) -> bool;

    /// Whether it may have anything between runs.
    fn remembers(&self) -> bool;

    /// Whether a control is dropped after this run, since its attributes have changed.
    fn is_stale(&self) -> bool {
        false
    }

    fn set_stale(&mut self, is_stale: bool) {}

    /// For a leaf or a control that was saved with other attributes.
    fn refill(&mut self, keys: &Keys) {}

    /// These two are for a leaf or a control.
    fn save(&self, portion: Portion) -> Option<Saved<'_>> {
        None
    }

    fn load(
        &mut self,
        portion: Portion,
        from: &mut dyn Deserializer<'_>,
    ) -> erased_serde::Result<()> {
        Ok(())
    }

    /// These two are for a compiled tree, whose nodes lie under the `user`. It has a `mark` if it runs.
    fn save_nodes(&self, saver: &mut AnySaver<'_, '_>, user: Node, mark: Option<Mark>) {}

    fn load_nodes(&mut self, loader: &mut AnyLoader<'_, '_, '_>, user: Node, is_running: bool) {}

    /// Takes a portion of the `old` part, which is of its type. Says whether an input has been edited.
    fn adopt(&mut self, portion: Portion, old: &mut dyn Any, reloaded: &Reloaded<'_>) -> bool;
}

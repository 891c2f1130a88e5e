//! What the interpreter leaves to its host: the user's nodes, and the keys.

mod control;
mod host;
pub mod job;
pub mod keys;
mod leaf;
pub mod script;
mod subtree;
pub mod wires;

use std::any::Any;
use std::sync::Arc;

use pleach_interpreter::{Lent, Posture};
use pleach_machine::tree::Row;
use pleach_runtime::observe::Observer;
use pleach_runtime::private::{Blind, Command, Deadline, FullStatus, Watching};
use pleach_runtime::{End, Pass, Status, Wake};
use pleach_xml::private::Fault;

pub use self::control::ControlPart;
pub use self::host::Stage;
use self::keys::Keys;
pub use self::leaf::LeafPart;
pub use self::subtree::{SubtreePart, Usable};

/// The probe of every observed step, which a trait object can name.
pub type Eye<'e> = Watching<'e, &'e mut dyn Observer>;

/// Makes the part of one row, for a new tree.
pub type Maker<C> = Arc<dyn Fn() -> Box<dyn Part<C>> + Send + Sync>;

/// The step of one type of control, plain and observed.
pub struct Stepper<C: ?Sized> {
    plain: PlainStep<C>,
    observed: ObservedStep<C>,
}

type PlainStep<C> = fn(Lent<'_, Stage<'_, '_, C>, Blind>, Option<Pass>, &mut C) -> Option<End>;
type ObservedStep<C> =
    for<'e> fn(Lent<'_, Stage<'_, 'e, C>, Eye<'e>>, Option<Pass>, &mut C) -> Option<End>;

/// By row.
pub type Parts<C> = Box<[Option<Box<dyn Part<C>>>]>;

pub const IDLE: Posture = Posture { is_running: false, is_parked: false, holder: None };

/// The room for a leaf, a control or a compiled subtree, with the calls of `Host` that are about one.
/// The machine makes only those that suit its kind.
#[allow(unused_variables)]
pub trait Part<C: ?Sized>: Send {
    fn start(&mut self, keys: &mut Keys, cx: &mut C) -> Result<(), Fault>;

    fn wake(&self) -> Option<Wake>;

    fn end(&mut self, keys: &mut Keys, cx: &mut C, how: End, eye: Option<&Eye<'_>>, row: Row) {}

    fn holds(&self) -> bool {
        false
    }

    fn forget(&mut self) {}

    fn tick(&mut self, keys: &mut Keys, cx: &mut C, eye: Option<&Eye<'_>>, row: Row) -> Status {
        Status::Failure
    }

    fn pass(
        &mut self,
        keys: &mut Keys,
        cx: &mut C,
        pass: Pass,
        eye: Option<&Eye<'_>>,
        row: Row,
    ) -> Option<End> {
        Some(End::Halted)
    }

    /// A control's children need the host, so it cannot be borrowed from that while it is called.
    fn stepper(&self) -> Option<Stepper<C>> {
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
    fn call(&mut self, command: Command, cx: &mut C, eye: Option<Eye<'_>>) -> FullStatus {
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

    /// Takes the run and the memory of the `old` part, if that is of its type. One that `is_retuned` has
    /// other attributes.
    fn adopt(&mut self, old: &mut dyn Any, is_retuned: bool, is_running: bool);
}

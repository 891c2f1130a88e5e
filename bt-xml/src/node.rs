use core::fmt::{self, Formatter};

use super::private::Codec;
use super::private::fault::Fault;
use super::private::holder::Holder;
use super::private::port::Port;
use super::private::wiring::{Phase, Wiring};
use pleach_runtime::observe::Description;

/// An [`Action`](pleach_runtime::Action) or a [`Control`](pleach_runtime::Control) that XML can name. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a node that XML can name",
    label = "a file names this type",
    note = "put `#[derive(XmlNode)]` on it, or map the name to a leaf: `nodes {{ Name => run .. }}`"
)]
pub trait XmlNode: Sized {
    /// For each port, what the file gives it, if anything.
    #[doc(hidden)]
    type Inputs;
    #[doc(hidden)]
    type Holder: Holder<Node = Self>;

    #[doc(hidden)]
    type Indices;
    #[doc(hidden)]
    const PORTS: &'static [Port];
    #[doc(hidden)]
    const NO_INPUTS: Self::Inputs;
    #[doc(hidden)]
    const IS_CONDITION: bool;
    #[doc(hidden)]
    const CODEC: Option<Codec<Self>>;

    #[doc(hidden)]
    fn build(inputs: Self::Inputs) -> Result<Self, Fault>;

    /// Prepares a node that was kept for another run.
    #[doc(hidden)]
    fn refill(&mut self, inputs: Self::Inputs) -> Result<(), Fault>;

    /// Whether the port with this name cannot read its own default.
    #[doc(hidden)]
    #[must_use]
    fn refuses_default(_port: &str) -> bool {
        false
    }

    /// Calls `phase` for each port whose default names a key, unless the file gives it something else.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wire_defaults<K: Wiring<Self, ID>, const ID: usize>(
        _: &mut K,
        _at: usize,
        _: &mut Phase<'_, '_, Self>,
    ) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether the `Success` with which a control has just ended stands for a skip. It is asked once.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_skipped(&mut self) -> bool {
        false
    }

    /// Shows the values that are in its ports.
    #[doc(hidden)]
    fn describe_ports(&self, description: &mut Description<'_>);

    /// Its `Debug`, or its name if it has none.
    #[doc(hidden)]
    fn debug(&self, f: &mut Formatter<'_>) -> fmt::Result;
}

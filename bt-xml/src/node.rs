use core::fmt::{self, Formatter};

use super::private::fault::Fault;
use super::private::holder::Holder;
use super::private::port::Port;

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
    const PORTS: &'static [Port];
    #[doc(hidden)]
    const NO_INPUTS: Self::Inputs;

    #[doc(hidden)]
    fn build(inputs: Self::Inputs) -> Result<Self, Fault>;

    /// Prepares a node that was kept for another run.
    #[doc(hidden)]
    fn refill(&mut self, inputs: Self::Inputs) -> Result<(), Fault>;

    /// Its `Debug`, or its name if it has none.
    #[doc(hidden)]
    fn debug(&self, f: &mut Formatter<'_>) -> fmt::Result;
}

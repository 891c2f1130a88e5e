//! `@` nodes that a model runs as they are.

mod bench;
mod children;
mod choice;
mod instance;

use std::hash::Hash;

use pleach_runtime::Control;

pub use self::bench::Bench;
pub use self::choice::{
    AsAction, AsExact, AsShipped, AsTree, AsUnknown, Candidate, Maker, exact, from_literals,
    shipped,
};
pub use self::instance::Instance;

/// An `@` node that rehearsals and checks run as it is. Any other may do anything in a check.
///
/// A model has no context, so the node must work with `()`, and the tree must give it arguments that
/// name no context, parameter, binding or key. A check meets each state that the node can be in, so a field
/// that grows without end leaves rules undecided.
///
/// ```
/// use pleach::verify::Rule;
/// use pleach::{Children, Control, Status, tree};
///
/// /// Ticks its last child, and leaves the others alone.
/// #[derive(Clone, PartialEq, Hash)]
/// struct Last;
/// # impl Last { fn new() -> Self { Self } }
///
/// impl<C> Control<C> for Last {
///     fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
///         children.tick(children.len() - 1, cx)
///     }
/// }
///
/// impl pleach::verify::Exact for Last {}
///
/// tree! {
///     #[derive(Model)]
///     tree Idle(_robot: &mut ()) { @Last { "first": Success, "second": Success } }
/// }
///
/// Idle::model().assert(Rule::at_most(0, "first"));
/// ```
pub trait Exact: Control<()> + Clone + PartialEq + Hash + 'static {}

/// One of pleach's own `@` nodes, which may also ask for the time, for chance and for its arguments.
pub trait Shipped: for<'a> Control<Bench<'a>> + Clone + PartialEq + Hash + 'static {
    /// Whether its `start` only clears what the last run has left. A model then calls that after `end`
    /// too, and so has fewer states.
    const START_CLEARS: bool = true;

    /// The node as the tree builds it. It is `written` unless its arguments are computed.
    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self;

    /// Fills its inputs, before its `start`.
    fn fill(&mut self, _: &Bench<'_>) {}

    /// Fills them again, before a tick.
    fn update(&mut self, _: &Bench<'_>) {}

    /// Whether it retries its first child after its second, a number of times that is not known.
    fn has_open_retries(&self) -> bool {
        false
    }

    /// Whether the success with which it has ended stands for a skip. It is asked once.
    fn was_skipped(&mut self) -> bool {
        false
    }

    /// Takes its outputs, after a call.
    fn drain(&mut self, _: &Bench<'_>) {}
}

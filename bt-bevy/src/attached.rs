use std::fmt;
use std::ops::Deref;

/// A tree in its component. It dereferences to the tree, so that you can ask what runs.
///
/// It cannot be saved by itself, because its timers are set on a clock that the component keeps.
///
/// ```compile_fail,E0277
/// # use pleach_bevy::{Agent, Behavior};
/// # pleach::tree! {
/// #     #[derive(Serialize, Deserialize)]
/// #     tree Nap(agent: &mut Agent<'_>) { Wait(2s) }
/// # }
/// let behavior = Behavior::new(Nap::new());
/// ron::to_string(behavior.tree::<Nap>().unwrap()); // save `&behavior`
/// ```
pub struct Attached<T>(pub(crate) T);

impl<T> Deref for Attached<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Attached<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Nothing has it. It is there for its message.
#[cfg(feature = "serde")]
#[diagnostic::on_unimplemented(
    message = "the tree `{Self}` cannot be saved without its component",
    label = "this has neither the tree's clock nor its generator",
    note = "save the whole `Behavior` or `ParallelBehavior`, and give the tree a name with `register_behavior`"
)]
pub trait SavedAlone: serde::Serialize {}

#[cfg(feature = "serde")]
#[doc(hidden)]
impl<T: SavedAlone> serde::Serialize for Attached<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

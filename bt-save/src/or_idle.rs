use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::loader::DeserializeTree;
use super::read::load_or_refuse;
use super::refusal::Refusal;

/// A tree that loads as a new, idle one if it is refused, so that the rest of a save file still loads.
///
/// It is saved exactly as the tree is, so either loads what the other saved. The tree must be
/// `Default`, as one without parameters is.
///
/// What the format itself cannot read is still an error: a file that is cut short, and a tree that a
/// compact format has in version 1, which gives no way to find its end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OrIdle<T> {
    /// The tree, which `Deref` and `DerefMut` reach too.
    pub tree: T,
    refusal: Option<Refusal>,
}

impl<T> OrIdle<T> {
    /// Wraps a tree that was not refused.
    pub const fn new(tree: T) -> Self {
        Self { tree, refusal: None }
    }

    /// Why the saved tree was not loaded, or `None` if it was.
    pub const fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }
}

impl<T> From<T> for OrIdle<T> {
    fn from(tree: T) -> Self {
        Self::new(tree)
    }
}

impl<T> Deref for OrIdle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.tree
    }
}

impl<T> DerefMut for OrIdle<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.tree
    }
}

impl<T: Serialize> Serialize for OrIdle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tree.serialize(serializer)
    }
}

impl<'de, T: DeserializeTree<'de> + Default> Deserialize<'de> for OrIdle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match load_or_refuse(deserializer)? {
            Ok(tree) => Self::new(tree),
            Err(refusal) => Self { tree: T::default(), refusal: Some(refusal) },
        })
    }
}

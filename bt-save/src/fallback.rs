//! Trees that load although their save is refused.

use core::iter;
use core::ops::{Deref, DerefMut};

use serde::de::value::MapDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::loader::DeserializeTree;
use crate::named::{Form, Source};
use crate::read::{Policy, load, raise, required};
use crate::refusal::Refusal;
use crate::restart::Restart;
use crate::store::Compiled;
use pleach_runtime::shape::Node;

/// A tree that loads as a new, idle one if it is refused, so that the rest of a save file still loads.
///
/// It is saved exactly as the tree is, so either loads what the other saved. The tree must be
/// `Default`, as one without parameters is. [`OrRestart`] loses less.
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
    /// Why the saved tree was not loaded, or `None` if it was.
    pub const fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }
}

impl<'de, T: DeserializeTree<'de> + Default> Deserialize<'de> for OrIdle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut draft = load(Compiled::new(), deserializer, Policy::Report)?;
        let refusal = draft.refusal.take();
        let tree = if refusal.is_some() { T::default() } else { required(draft.store.finish())? };
        Ok(Self { tree, refusal })
    }
}

/// A tree that enters afresh the smallest branch which cannot go on, and keeps all that is outside it.
///
/// It is saved exactly as the tree is, so either loads what the other saved. Loading calls nothing:
/// the actions that ran in the branch get no `end`, and the next tick enters it. If the running step of
/// a sequence is gone, the branch is the step after those that were done.
///
/// If the save is damaged or from a later release, the whole tree starts as new. That is an error only
/// if the tree has parameters which did not load, or if the format itself cannot go on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OrRestart<T> {
    /// The tree, which `Deref` and `DerefMut` reach too.
    pub tree: T,
    pub(crate) restart: Option<Restart>,
}

impl<T> OrRestart<T> {
    /// The branch that starts afresh, or `None` if the whole tree goes on. Of several, the first found.
    pub fn branch(&self) -> Option<Node> {
        self.restart.as_ref().map(|restart| restart.branch)
    }

    /// Why that branch could not go on.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.restart.as_ref().map(|restart| &restart.refusal)
    }

    /// All the branches that start afresh, up to 16 of them, beginning with [`branch`](Self::branch).
    pub fn branches(&self) -> impl Iterator<Item = Node> {
        self.restart.iter().flat_map(Restart::branches)
    }

    /// How many branches start afresh. Each child of a `Parallel` may have one.
    pub fn branch_count(&self) -> usize {
        self.restart.as_ref().map_or(0, |restart| restart.count)
    }
}

impl<'de, T: DeserializeTree<'de>> Deserialize<'de> for OrRestart<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut draft = load(Compiled::<T>::new(), deserializer, Policy::Restart)?;
        let Some(refusal) = draft.refusal.take() else {
            return Ok(Self {
                restart: draft.restart.take(),
                tree: required(draft.store.finish())?,
            });
        };
        let values = MapDeserializer::<_, Refusal>::new(iter::empty::<((), ())>());
        let tree = draft.store.into_new().or_else(|| {
            <T as DeserializeTree<'de>>::from_parameters(Source { values, form: Form::Named }).ok()
        });
        let tree = tree.ok_or_else(|| raise(refusal.clone()))?;
        Ok(Self { tree, restart: Some(Restart::of(T::LAYOUT.shape.root(), refusal)) })
    }
}

macro_rules! wrappers {
    ($($wrapper:ident { $why:ident })*) => {$(
        impl<T> $wrapper<T> {
            /// Wraps a tree that was not refused.
            pub const fn new(tree: T) -> Self {
                Self { tree, $why: None }
            }
        }

        impl<T> From<T> for $wrapper<T> {
            fn from(tree: T) -> Self {
                Self::new(tree)
            }
        }

        impl<T> Deref for $wrapper<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.tree
            }
        }

        impl<T> DerefMut for $wrapper<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.tree
            }
        }

        impl<T: Serialize> Serialize for $wrapper<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.tree.serialize(serializer)
            }
        }
    )*};
}

wrappers!(OrIdle { refusal } OrRestart { restart });

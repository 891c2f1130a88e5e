//! How the parts of a plan refer to each other.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A node's position in its tree or rule, counted depth first.
pub type Row = u16;

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    )*};
}

ids!(EnumId ExpressionId FunctionId LocalId SlotId StoredId);

impl EnumId {
    /// The state of the whole tree.
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariantId {
    pub of: EnumId,
    pub index: usize,
}

/// Neighbouring variants of one enum. The states at and below a node are such.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variants {
    pub of: EnumId,
    pub indices: Range<usize>,
}

impl Variants {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = VariantId> {
        self.indices.clone().map(|index| VariantId { of: self.of, index })
    }

    /// These, those of `last`, and all between.
    pub fn through(&self, last: &Self) -> Self {
        Self { of: self.of, indices: self.indices.start..last.indices.end }
    }
}

impl From<VariantId> for Variants {
    fn from(VariantId { of, index }: VariantId) -> Self {
        Self { of, indices: index..index + 1 }
    }
}

/// A list that is indexed by its own type of id.
#[derive(Clone)]
pub struct Table<T, Id>(Vec<T>, PhantomData<Id>);

impl<T, Id: From<usize>> Table<T, Id> {
    pub fn push(&mut self, item: T) -> Id {
        self.0.push(item);
        Id::from(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<T, Id> {
        (0..self.0.len()).map(Id::from)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.ids().zip(&self.0)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    /// A table with the same ids.
    pub fn map<U>(&self, map: impl FnMut(&T) -> U) -> Table<U, Id> {
        Table(self.0.iter().map(map).collect(), PhantomData)
    }
}

impl<T, Id> Default for Table<T, Id> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T, Id: Into<usize>> Index<Id> for Table<T, Id> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.0[id.into()]
    }
}

impl<T, Id: Into<usize>> IndexMut<Id> for Table<T, Id> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id.into()]
    }
}

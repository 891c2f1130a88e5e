//! How the parts of a machine refer to each other.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> Self {
                id.0 as Self
            }
        }
    )*};
}

ids!(FunctionId LaneId VariableId);

impl LaneId {
    pub const ROOT: Self = Self(0);

    pub fn idle(self) -> StateId {
        StateId { lane: self, index: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId {
    pub lane: LaneId,
    pub index: usize,
}

/// Neighbouring states of one lane. The states at and below a node are such.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct States {
    pub lane: LaneId,
    pub indices: Range<usize>,
}

impl States {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = StateId> + Clone + use<> {
        let lane = self.lane;
        self.indices.clone().map(move |index| StateId { lane, index })
    }

    /// These, those of `last`, and all between.
    #[must_use]
    pub fn through(&self, last: &Self) -> Self {
        Self { lane: self.lane, indices: self.indices.start..last.indices.end }
    }

    /// Those after these, through `last`.
    #[must_use]
    pub fn later(&self, last: &Self) -> Self {
        Self { lane: self.lane, indices: self.indices.end..last.indices.end }
    }
}

impl From<StateId> for States {
    fn from(StateId { lane, index }: StateId) -> Self {
        Self { lane, indices: index..index + 1 }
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

    /// How many items there are.
    pub fn count(&self) -> usize {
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

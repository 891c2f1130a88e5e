//! A tree that derives a trait needs it of all the parts of each subtree. These traits say so in one
//! bound.

use core::cell::Cell;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};
use core::ops::Range;

use super::keep::{Keep, Room};
use super::lane::Lane;
use super::probe::Probe;
use super::subtree::{Parked, Subtree};

macro_rules! tree_traits {
    ($($name:ident: $derived:ident $(+ $more:path)?;)*) => {$(
        pub trait $name<K: Keep>: Subtree<State<K>: $derived, Locals<K>: $derived, Memory<K>: $derived> $(+ $more)? {}
    )*};
}

tree_traits! {
    CloneTree: Clone;
    CopyTree: Copy + CloneTree<K>;
    DebugTree: Debug + Scoped;
    PartialEqTree: PartialEq + Scoped;
    EqTree: Eq + PartialEqTree<K>;
    HashTree: Hash + Scoped;
}

/// Counts and deadlines share slots, and what finished nodes left there is no part of a tree's value.
/// So `Locals` compares parameters and bindings alone, and this gives the rest.
pub trait Scoped: Subtree {
    /// Each local that is in use, with its name.
    fn scoped<K: Keep>(state: &Self::State<K>, locals: &Self::Locals<K>) -> impl Fields;
}

pub trait Fields: PartialEq + Hash {
    fn debug(&self, fields: &mut fmt::DebugStruct<'_, '_>);
}

impl Fields for () {
    fn debug(&self, _: &mut fmt::DebugStruct<'_, '_>) {}
}

impl<A: Fields, B: Fields> Fields for (A, B) {
    fn debug(&self, fields: &mut fmt::DebugStruct<'_, '_>) {
        self.0.debug(fields);
        self.1.debug(fields);
    }
}

impl<T: PartialEq + Hash + Debug, const N: usize> Fields for [Option<(&str, T)>; N] {
    fn debug(&self, fields: &mut fmt::DebugStruct<'_, '_>) {
        for (name, value) in self.iter().flatten() {
            fields.field(name, value);
        }
    }
}

/// Whether some node with a row in `rows` is one at which a tick stopped.
pub fn is_within(state: &impl Lane, rows: Range<u16>) -> bool {
    let found = Cell::new(false);
    state.report(Search { from: rows.start, to: rows.end, found: &found });
    found.get()
}

/// Whether one of the `places` is at such a node.
pub fn is_kept_within<K: Keep>(places: &[Option<K>], rows: Range<u16>) -> bool {
    places.iter().flatten().any(|place| rows.contains(&place.place().node))
}

#[derive(Clone, Copy)]
struct Search<'a> {
    from: u16,
    to: u16,
    found: &'a Cell<bool>,
}

impl Probe for Search<'_> {
    fn subtree(self, _: u16) -> Self {
        Self { to: 0, ..self }
    }

    fn still_running(self, row: u16, _: u16) {
        if (self.from..self.to).contains(&row) {
            self.found.set(true);
        }
    }
}

/// One run of the tree `T`, to compare, hash or print.
pub struct RunOf<'a, T: Subtree, K: Keep>(pub &'a T::State<K>, pub &'a T::Locals<K>);

impl<T: PartialEqTree<K>, K: Keep> PartialEq for RunOf<'_, T, K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
            && self.1 == other.1
            && T::scoped(self.0, self.1) == T::scoped(other.0, other.1)
    }
}

impl<T: HashTree<K>, K: Keep> Hash for RunOf<'_, T, K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0, self.1, T::scoped(self.0, self.1)).hash(hasher);
    }
}

impl<T: DebugTree<K>, K: Keep> RunOf<'_, T, K> {
    /// Leaves out the parts that the tree does not have.
    pub fn debug(&self, memory: Option<&T::Memory<K>>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(T::OUTLINE.name());
        fields.field("state", self.0);
        if size_of::<T::Locals<K>>() > 0 {
            fields.field("locals", self.1);
        }
        T::scoped(self.0, self.1).debug(&mut fields);
        if let Some(memory) = memory.filter(|_| size_of::<T::Memory<K>>() > 0) {
            fields.field("memory", memory);
        }
        fields.finish()
    }
}

impl<T: DebugTree<K>, K: Keep> Debug for RunOf<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.debug(None, f)
    }
}

impl<T: Subtree, K: Keep> Parked<T, K> {
    fn run<'a>(&'a self, idle: &'a T::State<K>) -> Option<RunOf<'a, T, K>> {
        self.0.get().map(|locals| RunOf(idle, locals))
    }
}

impl<T: CloneTree<K>, K: Keep> Clone for Parked<T, K> {
    fn clone(&self) -> Self {
        Self(Room::with(self.0.get().cloned()))
    }
}

impl<T: CopyTree<K>, K: Keep> Copy for Parked<T, K> where K::Room<T::Locals<K>>: Copy {}

impl<T: PartialEqTree<K>, K: Keep> PartialEq for Parked<T, K> {
    fn eq(&self, other: &Self) -> bool {
        self.run(&Lane::IDLE) == other.run(&Lane::IDLE)
    }
}

impl<T: HashTree<K>, K: Keep> Hash for Parked<T, K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.run(&Lane::IDLE).hash(hasher);
    }
}

impl<T: DebugTree<K>, K: Keep> Debug for Parked<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.run(&Lane::IDLE).fmt(f)
    }
}

/// A value and its `Debug::fmt`, by whose path a missing impl is reported on the user's type.
pub struct Debugged<'a, T>(pub &'a T, pub fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T> Debug for Debugged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

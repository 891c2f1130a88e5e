//! A tree that derives a trait needs it of all the parts of each subtree. These traits say so in one
//! bound.

use core::cell::Cell;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};
use core::ops::Range;

use super::lane::Lane;
use super::probe::Probe;
use super::subtree::Subtree;
use crate::Status;

macro_rules! tree_traits {
    ($($name:ident: $derived:ident $(+ $more:ident)?;)*) => {$(
        pub trait $name: Subtree<State: $derived, Locals: $derived, Memory: $derived> $(+ $more)? {}
    )*};
}

tree_traits! {
    CloneTree: Clone;
    CopyTree: Copy;
    DebugTree: Debug + Scoped;
    PartialEqTree: PartialEq + Scoped;
    EqTree: Eq;
    HashTree: Hash + Scoped;
}

/// Counts and deadlines share slots, and what finished nodes left there is no part of a tree's value.
/// So `Locals` compares parameters and bindings alone, and this gives the rest.
pub trait Scoped: Subtree {
    /// Each local of the run, as [`in_scope`] gives it.
    fn scoped(state: &Self::State, locals: &Self::Locals) -> impl Fields;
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

/// A local with its name, if some node of its `scope` is active.
pub fn in_scope<T>(
    state: &impl Lane,
    scope: Range<u16>,
    name: &'static str,
    value: T,
) -> Option<(&'static str, T)> {
    is_within(state, scope).then_some((name, value))
}

/// Whether some node with a row in `rows` is one at which a tick stopped.
pub fn is_within(state: &impl Lane, rows: Range<u16>) -> bool {
    let found = Cell::new(false);
    state.report(Search { from: rows.start, to: rows.end, found: &found });
    found.get()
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

    fn leave(self, row: u16, _: u16, _: Status) {
        if (self.from..self.to).contains(&row) {
            self.found.set(true);
        }
    }
}

/// One run of the tree `T`, to compare, hash or print.
pub struct Run<'a, T: Subtree>(pub &'a T::State, pub &'a T::Locals);

impl<T: PartialEqTree> Run<'_, T> {
    pub fn equals<'a>(ours: Run<'a, T>, theirs: Run<'a, T>) -> bool {
        ours.0 == theirs.0
            && ours.1 == theirs.1
            && T::scoped(ours.0, ours.1) == T::scoped(theirs.0, theirs.1)
    }
}

impl<T: HashTree> Hash for Run<'_, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0, self.1, T::scoped(self.0, self.1)).hash(hasher);
    }
}

impl<T: DebugTree> Run<'_, T> {
    /// Leaves out the parts that the tree does not have.
    pub fn debug(&self, memory: Option<&T::Memory>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(T::OUTLINE.name());
        fields.field("state", self.0);
        if size_of::<T::Locals>() > 0 {
            fields.field("locals", self.1);
        }
        T::scoped(self.0, self.1).debug(&mut fields);
        if let Some(memory) = memory.filter(|_| size_of::<T::Memory>() > 0) {
            fields.field("memory", memory);
        }
        fields.finish()
    }
}

impl<T: DebugTree> Debug for Run<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.debug(None, f)
    }
}

/// A value and its `Debug::fmt`, by whose path a missing impl is reported on the user's type.
pub struct Debugged<'a, T>(pub &'a T, pub fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T> Debug for Debugged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

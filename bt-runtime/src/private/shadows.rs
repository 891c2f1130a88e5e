//! The names of generated code's variables, as functions.
//!
//! A variable cannot have the name of a `const` or a `static` that is in scope, whatever its hygiene.
//! Importing these hides any of the user's, and a variable may hide a function.

pub use super::lane::Lane as _;

macro_rules! shadows {
    ($($name:ident)*) => {$(
        pub fn $name() {}
    )*};
}

shadows! {
    action before bound branch built call children control cx derives f fields found fresh hasher holds
    how index lanes lent locals mark memory node now observer order other outcome pass place probe
    progress same_clock scores state status stop stopped stopper subtree subtree_locals succeeded ticked
    ticks value wake weights
}

//! The names of generated code's variables, as functions.
//!
//! A variable cannot have the name of a `const` or a `static` that is in scope, whatever its hygiene.
//! Importing these hides any of the user's, and a variable may hide a function.

pub use core::convert::{From as _, Into as _};

pub use super::count::Count as _;
pub use super::keep::Keep as _;
pub use super::lane::Lane as _;
pub use super::mark::StoredMark as _;
pub use super::stop::Ending as _;

macro_rules! shadows {
    ($($name:ident)*) => {$(
        pub fn $name() {}
    )*};
}

shadows! {
    action argument before bound built by call children command control cx f fields found fresh guard hasher holds how
    index instance keeps keys lanes lent locals mark memory node now observer other pass place places probe progress
    quorum result ruling same_clock scores state status stop subtree subtree_locals successes suspended t ticked value wake weights
}

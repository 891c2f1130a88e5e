//! What is wrong only in view of other nodes, rules or trees.

mod bindings;
mod cycles;
mod dead;
mod events;
mod guards;
mod handed;
mod headers;
mod nesting;
mod values;

pub use self::dead::dead_branches;
pub use self::events::DEAF_BEHIND_VALUES;
#[cfg(feature = "xml")]
pub use self::headers::header;
use crate::errors::Errors;
use crate::syntax::Tree;

/// Reports each mistake, and repairs it so that later stages meet only sound trees.
pub fn check(trees: &mut Vec<Tree>, errors: &mut Errors) {
    headers::check(trees, errors);
    for tree in &mut *trees {
        nesting::check(&mut tree.root, 0, errors);
        guards::check(&mut tree.root, errors);
        handed::check(&mut tree.root, errors);
        bindings::check(&mut tree.root, errors);
        values::check(tree, errors);
        cycles::check_rules(&mut tree.rules, errors);
    }
    cycles::check_trees(trees, errors);
    events::check(trees, errors);
}

//! Each parallel nests one type in another, and rustc follows nested types only so far.

use crate::errors::Errors;
use crate::syntax::Node;

const MAX_NESTED_STATES: usize = 48;

pub fn check(node: &mut Node, above: usize, errors: &mut Errors) {
    let depth = above + usize::from(node.op.has_lanes() && !node.children.is_empty());
    if depth > MAX_NESTED_STATES {
        let limit = format!(
            "parallels, `Finally`s, `Uninterruptible`s, `@` nodes and `use`s with children nest at most {MAX_NESTED_STATES} levels deep"
        );
        errors.at(node.span, format!("{limit}; put a part behind `run .. as Box<dyn Action<_>>`"));
        node.give_up();
    }
    for child in &mut node.children {
        check(child, depth, errors);
    }
}

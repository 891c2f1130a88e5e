//! Which subtrees take the places of their `use`s. Only those of the same macro call can.
//!
//! A subtree that is inlined is compiled once more, so there is a budget. Any other `use` costs a few
//! instructions a tick.

use std::collections::BTreeMap;

use pleach_machine::{Inlined, inline};

use super::{Numbered, options};
use crate::syntax::{MAX_DEPTH, Op, Row};
use crate::tokens::words;

/// A tree takes in all the subtrees that it can or none, and has no more nodes than this with them.
const MOST_IN_A_TREE: usize = MAX_DEPTH;
const MOST_ADDED_IN_A_CALL: usize = 512;
/// Each lane nests one type in another.
const MOST_NESTED_LANES: usize = 32;

pub fn inline_all(trees: &[Numbered<'_>], is_wanted: bool) -> Vec<Inlined> {
    let mut by_name = BTreeMap::new();
    for (index, tree) in trees.iter().enumerate().filter(|_| is_wanted) {
        // Under different `cfg`s, one name may serve twice.
        by_name
            .entry(tree.syntax.header.name.to_string())
            .and_modify(|it| *it = None)
            .or_insert(Some(index));
    }
    let subtree_at = |user: &Numbered<'_>, row: Row| {
        let index = (*by_name.get(&user.nodes[usize::from(row)].local_subtree()?)?)?;
        can_inline(user, row, &trees[index]).then_some((row, index))
    };
    let uses = trees.iter().map(|user| {
        BTreeMap::from_iter((0..user.tree.next_row()).filter_map(|row| subtree_at(user, row)))
    });
    let uses: Vec<_> = uses.collect();

    // The trees that a program ticks are those that no other uses, so they have the first claim.
    let mut is_used = vec![false; trees.len()];
    uses.iter().flat_map(BTreeMap::values).for_each(|&subtree| is_used[subtree] = true);
    let mut order = Vec::from_iter(0..trees.len());
    order.sort_by_key(|&index| is_used[index]);

    let (plain, mut budget) =
        (Vec::from_iter(trees.iter().map(|it| &it.tree)), MOST_ADDED_IN_A_CALL);
    let mut all = BTreeMap::new();
    for root in order {
        let room = MOST_IN_A_TREE.saturating_sub(trees[root].nodes.len()).min(budget);
        let mut added = 0;
        let inlined = inline(&plain, root, |user, row| {
            let &subtree =
                uses[user].get(&row).filter(|&&it| !hides_a_name(&trees[root], &trees[it]))?;
            added += trees[subtree].nodes.len();
            (added <= room)
                .then_some((subtree, !trees[subtree].syntax.header.parameters.is_empty()))
        });
        let fits = added == 0 || (added <= room && nested_lanes(&inlined, 0) <= MOST_NESTED_LANES);
        budget -= if fits { added } else { 0 };
        all.insert(root, if fits { inlined } else { inline(&plain, root, |_, _| None) });
    }
    all.into_values().collect()
}

fn can_inline(user: &Numbered<'_>, row: Row, subtree: &Numbered<'_>) -> bool {
    let (outer, inner, node) =
        (&user.syntax.header, &subtree.syntax.header, user.nodes[usize::from(row)]);
    let is_plain = inner.generics.params.is_empty()
        && subtree.bodies.is_empty()
        && subtree.syntax.keyed.is_some() == node.code.wiring.is_some();
    let attributes = inner.attributes.on_all.to_string();
    let mut children = Vec::from_iter(
        subtree
            .nodes
            .iter()
            .filter_map(|it| if let Op::Child(at) = it.op { Some(at) } else { None }),
    );
    children.sort_unstable();
    // Saves name a node by the tree in which it is written.
    is_plain
        && !options(outer).is_saved
        && node.code.part().is_none()
        && (inner.parameters.is_empty() || !node.op.may_watch())
        && subtree.values().is_empty()
        && node.children.iter().all(|child| child.op != Op::Inputs)
        && children.into_iter().eq(0..node.children.len())
        && outer.context.ty.to_string() == inner.context.ty.to_string()
        && (attributes.is_empty() || attributes == outer.attributes.on_all.to_string())
}

/// Whether one of the user's generics has the name of something that the subtree's types mean.
fn hides_a_name(user: &Numbered<'_>, subtree: &Numbered<'_>) -> bool {
    let (generics, header) = (&user.syntax.header.generics, &subtree.syntax.header);
    let mut names = generics
        .type_params()
        .map(|it| &it.ident)
        .chain(generics.const_params().map(|it| &it.ident));
    names.any(|name| *name == header.name || words(subtree.types()).contains(&name.to_string()))
}

fn nested_lanes(inlined: &Inlined, row: Row) -> usize {
    let below = inlined.tree.children(row).map(|child| nested_lanes(inlined, child)).max();
    below.map_or(0, |below| below + usize::from(inlined.tree.op(row).has_lanes()))
}

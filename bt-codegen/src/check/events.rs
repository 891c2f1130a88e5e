//! Which `On`s can watch, which `use`s may lead to one, and whether one would lose another's events.

use std::collections::BTreeMap;
use std::mem;

use pleach_machine::tree::{Order, Outcome};
use proc_macro2::{TokenStream, TokenTree};

use crate::errors::Errors;
use crate::syntax::{Body, Header, Node, Op, Role, Tree};
use crate::tokens::{contains, is_capitalised, is_word, starts_with_pair, words};

/// Methods that remove what they give.
const TAKING: [&str; 7] = ["pop", "pop_front", "pop_back", "dequeue", "take", "next", "try_recv"];

/// Trees must not contain themselves.
pub fn check(trees: &mut [Tree], errors: &mut Errors) {
    let roots = local_roots(trees);
    for tree in trees.iter_mut().filter(|tree| tree.keyed.is_none()) {
        let header = &tree.header;
        let root_of = |user: &Node| roots.get(&used_name(user, header)?);
        let place = |node: &mut Node, can_watch: bool, errors: &mut Errors| {
            let watches = can_watch && root_of(node).is_none_or(Op::may_watch);
            if let Op::Use(used) = &mut node.op {
                used.watches = watches;
            } else if !can_watch {
                look_only_on_entry(node, errors);
            }
        };
        place(&mut tree.root, true, errors);
        tree.root.visit_mut(&mut |parent| {
            let watchers = match &parent.op {
                Op::Use(_) => parent.children.len(),
                op if op.is_fallback() => parent.children.len().saturating_sub(1),
                _ => 0,
            };
            if let (Op::Inputs, [child]) = (&parent.op, &mut parent.children[..])
                && matches!(root_of(child).unwrap_or(&child.op), Op::On(_))
            {
                refuse_inputs(child, errors);
            }
            check_losses(parent, errors);
            for (position, child) in parent.children.iter_mut().enumerate() {
                place(child, position < watchers, errors);
            }
        });
    }
}

/// The node that each tree of this call begins with, seen through `use`, where that is known.
fn local_roots(trees: &[Tree]) -> BTreeMap<String, Op> {
    // Under different `cfg`s, one name may serve twice.
    let mut by_name = BTreeMap::new();
    for tree in trees {
        by_name
            .entry(tree.header.name.to_string())
            .and_modify(|it| *it = None)
            .or_insert(Some(tree));
    }
    let root_of = |name: &String| {
        let mut tree = by_name[name]?;
        while let Op::Use(_) = tree.root.op {
            tree = (*by_name.get(&used_name(&tree.root, &tree.header)?)?)?;
        }
        Some(tree.root.op.clone())
    };
    by_name.keys().filter_map(|name| Some((name.clone(), root_of(name)?))).collect()
}

/// The name by which a `use` could mean a tree of this call.
fn used_name(user: &Node, header: &Header) -> Option<String> {
    user.local_subtree().filter(|name| header.generics.type_params().all(|it| it.ident != name))
}

fn look_only_on_entry(node: &mut Node, errors: &mut Errors) {
    if let Op::On(check) = &mut node.op
        && mem::take(&mut check.lower)
        && let Some(wake) = node.code.watching_span
    {
        let message = "this `On` looks only on entry: remove `wake`, \
            or put it in a `Fallback`, before what it should interrupt";
        errors.at(wake, message);
    }
}

fn refuse_inputs(on: &mut Node, errors: &mut Errors) {
    let message = "an `On` cannot watch from here, since the values come only on entry: \
        write it above the `Child` that hands them over, or put this in a `Sequence` to look only on entry";
    errors.at(on.span, message);
    on.code.watching_span = None;
}

/// An `On` drops what it takes and does not match, so a later one with the same call never sees that.
fn check_losses(parent: &Node, errors: &mut Errors) {
    if !matches!(
        parent.op.order(),
        Order::InTurn(Outcome::Failure) | Order::Reactive(Outcome::Failure)
    ) {
        return;
    }
    let mut first_takers = BTreeMap::new();
    for (node, call) in parent.children.iter().filter_map(|it| Some((it, taking_call(it)?))) {
        let first = *first_takers.entry(call.to_string()).or_insert(node);
        if wants_what_is_dropped(first, node) {
            let message = "an earlier `On` takes these events with the same call, and drops those that it \
                does not match: write `On(PATTERN in queue)` for each, which leaves the others in the queue";
            errors.over(call, message);
        }
    }
}

fn taking_call(node: &Node) -> Option<&TokenStream> {
    let (Op::On(_), Some(Body::Find(call))) = (&node.op, node.code.body(Role::Pattern)) else {
        return None;
    };
    let is_taking = |token: &TokenTree| TAKING.iter().any(|method| is_word(token, method));
    contains(&call.tokens, &is_taking).then_some(&call.tokens)
}

/// Whether the two patterns differ, and are sure to be of one type, of which the first matches only some.
fn wants_what_is_dropped(first: &Node, later: &Node) -> bool {
    let ([first], [later]) = (&first.code.patterns[..], &later.code.patterns[..]) else {
        return false;
    };
    let named = words([&later.tokens].into_iter().chain(later.typed.iter().map(|it| &it.ty)));
    let has_literal = |tokens| contains(tokens, &|token| matches!(token, TokenTree::Literal(_)));
    let is_alike = words([&first.tokens]) == words([&later.tokens]);
    first.tokens.to_string() != later.tokens.to_string()
        && (enum_in(&first.tokens).is_some_and(|name| named.contains(&name))
            || (is_alike && has_literal(&first.tokens)))
}

/// `Order`, of `Some(Order::Rest)`.
fn enum_in(pattern: &TokenStream) -> Option<String> {
    let tokens = Vec::from_iter(pattern.clone());
    tokens.iter().enumerate().find_map(|(at, token)| match token {
        TokenTree::Group(group) => enum_in(&group.stream()),
        TokenTree::Ident(name) if is_capitalised(name) && name != "Option" && name != "Result" => {
            starts_with_pair(&tokens[at + 1..], [':', ':']).then(|| name.to_string())
        }
        _ => None,
    })
}

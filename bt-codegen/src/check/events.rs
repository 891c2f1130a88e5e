//! Which `On`s can watch, which `use`s may lead to one, and whether one would lose another's events.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use pleach_machine::tree::{Order, Outcome, Use};
use proc_macro2::{TokenStream, TokenTree};

use crate::errors::Errors;
use crate::syntax::{Body, Header, Node, Op, Role, Tree};
use crate::tokens::{contains, is_capitalised, is_word, starts_with_pair, words};

/// Methods that remove what they give.
const TAKING: [&str; 7] = ["pop", "pop_front", "pop_back", "dequeue", "take", "next", "try_recv"];

pub const DEAF_BEHIND_VALUES: &str = "an `On` cannot watch from here, since the values come only on \
    entry: write it above the `Child` that hands them over, or put this in a `Sequence` to look only on entry";

/// What a look for events finds, at a node or at the root of a tree.
#[derive(Default)]
struct Reach {
    /// Also for a subtree that is not of this call.
    may_have_on: bool,
    /// The positions of the children that it asks.
    children: BTreeSet<usize>,
}

/// For each tree of this call whose name serves only once.
type Reaches = BTreeMap<String, Reach>;

/// Trees must not contain themselves.
pub fn check(trees: &mut [Tree], errors: &mut Errors) {
    let reaches = reaches(trees);
    for tree in trees.iter_mut().filter(|tree| tree.keyed.is_none()) {
        place(&mut tree.root, true, (&tree.header, &reaches), errors);
    }
}

fn place(node: &mut Node, can_watch: bool, scope: (&Header, &Reaches), errors: &mut Errors) {
    if let Op::Use(used) = node.op {
        let reach = Reach::of(node, scope);
        let watches = can_watch && (reach.may_have_on || !reach.children.is_empty());
        node.op = Op::Use(Use { watches, ..used });
    } else if !can_watch {
        look_only_on_entry(node, errors);
    }
    if let (Op::Inputs, [child]) = (&node.op, &mut node.children[..]) {
        refuse_inputs(child, errors);
    }
    if let (Op::Cooldown(_), [on], true) = (&node.op, &mut node.children[..], can_watch)
        && matches!(on.op, Op::On(_))
    {
        let message = "an `On` cannot watch from inside a `Cooldown`: \
            write `On(..) { Cooldown(..) { .. } }`, which takes no event until the cooldown is over";
        errors.at(on.span, message);
        on.code.watching_span = None;
    }
    check_losses(node, errors);
    let watchers = match &node.op {
        Op::Use(_) => node.children.len(),
        op if op.is_fallback() => node.children.len().saturating_sub(usize::from(!can_watch)),
        _ => 0,
    };
    for (position, child) in node.children.iter_mut().enumerate() {
        place(child, position < watchers, scope, errors);
    }
}

impl Reach {
    fn of(node: &Node, scope: (&Header, &Reaches)) -> Self {
        let mut reach = Self::default();
        reach.add(node, scope);
        reach
    }

    fn add(&mut self, node: &Node, scope @ (header, reaches): (&Header, &Reaches)) {
        match node.op {
            Op::On(_) => self.may_have_on = true,
            Op::Child(position) => _ = self.children.insert(position),
            Op::Use(_) => {
                let Some(inner) = used_name(node, header).and_then(|it| reaches.get(&it)) else {
                    return self.may_have_on = true;
                };
                self.may_have_on |= inner.may_have_on;
                let asked = inner.children.iter().filter_map(|&at| node.children.get(at));
                asked.for_each(|child| self.add(child, scope));
            }
            _ if node.op.is_fallback() => node.children.iter().for_each(|it| self.add(it, scope)),
            _ => {}
        }
    }
}

/// Does not recurse from tree to tree, since a chain of them may be long.
fn reaches(trees: &[Tree]) -> Reaches {
    // Under different `cfg`s, one name may serve twice.
    let mut waiting = BTreeMap::new();
    for tree in trees {
        let name = tree.header.name.to_string();
        waiting.entry(name).and_modify(|it| *it = None).or_insert(Some(tree));
    }
    let (mut reaches, mut pending) = (Reaches::new(), Vec::new());
    pending.extend(waiting.keys().map(|name| (name.clone(), None::<&Tree>)));
    while let Some((name, expanded)) = pending.pop() {
        if let Some(tree) = expanded {
            let reach = match tree.keyed {
                None => Reach::of(&tree.root, (&tree.header, &reaches)),
                Some(_) => Reach::default(),
            };
            reaches.insert(name, reach);
        } else if let Some(tree) = waiting.remove(&name).flatten() {
            pending.push((name, Some(tree)));
            let mut nodes = vec![&tree.root];
            while let Some(node) = nodes.pop() {
                pending.extend(used_name(node, &tree.header).map(|name| (name, None)));
                nodes.extend(&node.children);
            }
        }
    }
    reaches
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
        let message = "this `On` looks only on entry: put it directly in a `Fallback`, \
            before what it should interrupt, or remove `wake`";
        errors.at(wake, message);
    }
}

/// For a `use`, whose subtree may be of another call, the tree's shape has the same check.
fn refuse_inputs(node: &mut Node, errors: &mut Errors) {
    match node.children.last_mut() {
        Some(last) if node.op.is_fallback() => refuse_inputs(last, errors),
        _ if matches!(node.op, Op::On(_)) => {
            errors.at(node.span, DEAF_BEHIND_VALUES);
            node.code.watching_span = None;
        }
        _ => {}
    }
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

//! A pattern's bindings last only until the arm's leaf is built.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};

use crate::errors::Errors;
use crate::syntax::{Count, Expr, Length, Node, Op};
use crate::tokens::{is_capitalised, is_punct, is_word, starts_with_pair, unwrapped};

pub fn check(root: &mut Node, errors: &mut Errors) {
    visit(root, &mut Vec::new(), false, errors);
}

/// `bound` holds the names of each arm above `node`, and `is_arm` says that it is the last arm's own.
fn visit(node: &mut Node, bound: &mut Vec<BTreeSet<String>>, is_arm: bool, errors: &mut Errors) {
    for (expression, builds) in expressions(&mut node.op) {
        let (hidden, visible) = bound.split_at(bound.len() - usize::from(is_arm && builds));
        let is_hidden = |name: &str| {
            let binds = |arm: &BTreeSet<String>| arm.contains(name);
            hidden.iter().any(binds) && !visible.iter().any(binds)
        };
        if !hidden.is_empty()
            && let Some(name) = free_variable(&expression.tokens, &is_hidden)
        {
            let message = format!(
                "`{name}` is gone once its arm is entered; only an arm that is a `run` or `use` can \
                 be built from it. Make the arm a subtree: `=> use Subtree({name})`"
            );
            errors.at(name.span(), message);
            *expression = Expr::faulty();
        }
    }
    for (index, child) in node.children.iter_mut().enumerate() {
        let Op::Match { patterns, .. } = &node.op else {
            visit(child, bound, false, errors);
            continue;
        };
        let mut names = BTreeSet::new();
        collect_bindings(&patterns[index], &mut names);
        bound.push(names);
        visit(child, bound, true, errors);
        bound.pop();
    }
}

/// Each expression of a node, and whether it builds a `run` or a `use`.
fn expressions(op: &mut Op) -> Vec<(&mut Expr, bool)> {
    fn computed(length: &mut Length) -> Option<&mut Expr> {
        if let Length::Computed(expression) = length { Some(expression) } else { None }
    }

    let (building, others): (Vec<_>, Vec<_>) = match op {
        Op::Run(run) => (vec![&mut run.source], run.with.iter_mut().collect()),
        Op::Use(used) => (used.source.iter_mut().collect(), used.with.iter_mut().collect()),
        Op::Custom(custom) => (vec![], custom.source.iter_mut().collect()),
        Op::Condition(only)
        | Op::Do(only)
        | Op::Match { scrutinee: only, .. }
        | Op::Counted { count: Count::Computed(only), .. } => (vec![], vec![only]),
        Op::Wait(length) | Op::Timeout(length) | Op::Cooldown(length) => {
            (vec![], computed(length).into_iter().collect())
        }
        Op::While(check) | Op::Guard(check) => {
            (vec![], check.wake.iter_mut().chain([&mut check.condition]).collect())
        }
        Op::Service { work, every, jitter } => {
            (vec![], jitter.iter_mut().chain([every]).filter_map(computed).chain([work]).collect())
        }
        _ => return Vec::new(),
    };
    let building = building.into_iter().map(|expression| (expression, true));
    building.chain(others.into_iter().map(|expression| (expression, false))).collect()
}

fn collect_bindings(pattern: &TokenStream, names: &mut BTreeSet<String>) {
    let tokens = unwrapped(pattern.clone());
    for (at, token) in tokens.iter().enumerate().take_while(|(_, token)| !is_word(token, "if")) {
        match token {
            TokenTree::Group(group) => collect_bindings(&group.stream(), names),
            TokenTree::Ident(name) if is_variable(&tokens, at) => {
                let name = name.to_string();
                if !["_", "ref", "mut", "true", "false"].contains(&name.as_str()) {
                    names.insert(name);
                }
            }
            _ => {}
        }
    }
}

/// The first use of a `wanted` name. An expression that could bind names itself is left to rustc.
fn free_variable(expression: &TokenStream, wanted: &impl Fn(&str) -> bool) -> Option<Ident> {
    let tokens = unwrapped(expression.clone());
    let is_binder = |at: usize| {
        let is_or = starts_with_pair(&tokens[at..], ['|', '|'])
            || (at > 0 && is_punct(&tokens[at - 1], '|'));
        (is_punct(&tokens[at], '|') && !is_or)
            || ["let", "for", "match", "matches"].iter().any(|word| is_word(&tokens[at], word))
    };
    (0..tokens.len()).take_while(|&at| !is_binder(at)).find_map(|at| match &tokens[at] {
        TokenTree::Group(group) => free_variable(&group.stream(), wanted),
        TokenTree::Ident(name) if is_variable(&tokens, at) && wanted(&name.to_string()) => {
            Some(name.clone())
        }
        _ => None,
    })
}

/// Whether the word at `at` is no field, function, macro or part of a path.
fn is_variable(tokens: &[TokenTree], at: usize) -> bool {
    let (before, after) = (&tokens[..at], &tokens[at + 1..]);
    let is_member = match before {
        [.., first, second] if is_punct(first, '.') && is_punct(second, '.') => false,
        [.., first, second] if is_punct(first, ':') && is_punct(second, ':') => true,
        [.., last] => is_punct(last, '.') || is_punct(last, '\''),
        [] => false,
    };
    let is_head = after.first().is_some_and(|next| {
        crate::tokens::is_group(next, proc_macro2::Delimiter::Parenthesis)
            || is_punct(next, ':')
            || (is_punct(next, '!') && !starts_with_pair(after, ['!', '=']))
            || (is_punct(next, '=') && !starts_with_pair(after, ['=', '=']))
    });
    !is_member && !is_head && matches!(&tokens[at], TokenTree::Ident(name) if !is_capitalised(name))
}

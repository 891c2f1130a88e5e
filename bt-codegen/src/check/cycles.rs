//! Neither a tree nor a rule can contain itself.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenTree;

use crate::errors::Errors;
use crate::syntax::{MAX_DEPTH, Node, Op, Rule, Tree};
use crate::tokens::{is_punct, is_word};

pub fn check_rules(rules: &mut [Rule], errors: &mut Errors) {
    let names: Vec<_> = rules.iter().map(|rule| rule.name.clone()).collect();
    let called =
        |node: &Node| if let Op::Rule(index) = node.op { Some(index.into()) } else { None };
    let mut bodies: Vec<_> = rules.iter_mut().map(|rule| &mut rule.body).collect();
    cut_cycles(&mut bodies, &names, called, errors, |fault| match fault {
        Fault::Circle(path) => {
            format!("rules refer to each other in a circle: {path}; an action is written `[Word]`")
        }
        Fault::TooDeep => format!("rules are nested more than {MAX_DEPTH} levels deep here"),
    });
}

/// Sees only the trees of one macro call. rustc reports a circle that runs through several.
pub fn check_trees(trees: &mut [Tree], errors: &mut Errors) {
    let names: Vec<_> = trees.iter().map(|tree| tree.header.name.to_string()).collect();
    let indices: BTreeMap<_, _> = names.iter().zip(0..).collect();
    let used = |node: &Node| indices.get(&node.local_subtree()?).copied();
    let mut roots: Vec<_> = trees.iter_mut().map(|tree| &mut tree.root).collect();
    cut_cycles(&mut roots, &names, used, errors, |fault| match fault {
        Fault::Circle(path) => format!(
            "a tree cannot contain itself: {path}; to go round again, use `Loop`, `Retry` or `While`"
        ),
        Fault::TooDeep => format!("subtrees are nested more than {MAX_DEPTH} levels deep here"),
    });
}

impl Node {
    /// `Name`, from a `use` of `Name`, `self::Name` or `Name::<T>`.
    pub fn local_subtree(&self) -> Option<String> {
        let ty = self.code.stored.clone().filter(|_| matches!(self.op, Op::Use(_)))?;
        let path = ty.into_iter().take_while(|token| !is_punct(token, '<'));
        let mut segments =
            path.filter(|token| matches!(token, TokenTree::Ident(_)) && !is_word(token, "self"));
        segments.next().filter(|_| segments.next().is_none()).map(|name| name.to_string())
    }
}

enum Fault {
    Circle(String),
    TooDeep,
}

/// Replaces each reference that closes a circle, or that makes too long a chain.
fn cut_cycles(
    roots: &mut [&mut Node],
    names: &[String],
    target: impl Fn(&Node) -> Option<usize>,
    errors: &mut Errors,
    message: impl Fn(Fault) -> String,
) {
    let edges = roots.iter_mut().map(|root| {
        let mut targets = BTreeSet::new();
        root.visit_mut(&mut |node| targets.extend(target(node)));
        targets
    });
    let edges: Vec<_> = edges.collect();
    let heights = vec![None; edges.len()];
    let mut search =
        Search { edges: &edges, names, heights, path: Vec::new(), cuts: BTreeMap::new() };
    for start in 0..edges.len() {
        search.height(start);
    }

    let mut too_deep_reported = false;
    for (from, root) in roots.iter_mut().enumerate() {
        root.visit_mut(&mut |node| {
            let Some(cut) = target(node).and_then(|to| search.cuts.get_mut(&(from, to))) else {
                return;
            };
            node.give_up();
            match cut.take() {
                Some(Fault::TooDeep) if std::mem::replace(&mut too_deep_reported, true) => {}
                Some(fault) => errors.at(node.span, message(fault)),
                None => {}
            }
        });
    }
}

struct Search<'a> {
    edges: &'a [BTreeSet<usize>],
    names: &'a [String],
    heights: Vec<Option<usize>>,
    path: Vec<usize>,
    /// A fault is taken out when it is reported.
    cuts: BTreeMap<(usize, usize), Option<Fault>>,
}

impl Search<'_> {
    /// The length of the longest chain of references from `from`.
    fn height(&mut self, from: usize) -> usize {
        if let Some(height) = self.heights[from] {
            return height;
        }
        self.path.push(from);
        let mut height = 0;
        for &to in &self.edges[from] {
            let fault = if let Some(start) = self.path.iter().position(|&open| open == to) {
                let circle = self.path[start..].iter().chain([&to]);
                let names: Vec<_> =
                    circle.map(|&index| format!("`{}`", self.names[index])).collect();
                Fault::Circle(names.join(" -> "))
            } else if self.path.len() > MAX_DEPTH || self.height(to) >= MAX_DEPTH {
                Fault::TooDeep
            } else {
                height = height.max(self.height(to) + 1);
                continue;
            };
            self.cuts.insert((from, to), Some(fault));
        }
        self.path.pop();
        *self.heights[from].insert(height)
    }
}

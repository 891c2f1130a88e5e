//! A tree's nodes by their rows.

use std::collections::BTreeMap;

use pleach_machine::tree;
use proc_macro2::TokenStream;

use crate::syntax::{Node, Op, Row, Tree};

pub struct Numbered<'t> {
    pub syntax: &'t Tree,
    /// The root and its descendants, and then the bodies of any rules.
    pub nodes: Vec<&'t Node>,
    /// The same without the user's Rust.
    pub tree: tree::Tree,
    /// By row. A root names itself.
    pub parents: Vec<Row>,
    /// The row of each rule's body.
    pub bodies: Vec<Row>,
}

impl<'t> Numbered<'t> {
    pub fn new(syntax: &'t Tree) -> Self {
        let (skips, sets_parameters) = syntax
            .keyed
            .as_ref()
            .map_or((false, false), |it| (it.skips, it.sets_parameters.is_some()));
        let tree = tree::Tree { nodes: Vec::new(), skips, sets_parameters };
        let mut numbered =
            Self { syntax, nodes: Vec::new(), tree, parents: Vec::new(), bodies: Vec::new() };
        numbered.add(&syntax.root);
        numbered.bodies = syntax.rules.iter().map(|rule| numbered.add(&rule.body)).collect();
        for node in &mut numbered.tree.nodes {
            if let Op::Logic(rule) | Op::Rule(rule) = &mut node.op {
                *rule = numbered.bodies[usize::from(*rule)];
            }
        }
        numbered
    }

    fn add(&mut self, node: &'t Node) -> Row {
        let row = self.tree.open(node.op.clone());
        self.nodes.push(node);
        self.parents.push(row);
        for child in &node.children {
            let child = self.add(child);
            self.parents[usize::from(child)] = row;
        }
        self.tree.close(row);
        row
    }

    /// Whether the node is made from names that its arm does not store.
    pub fn is_built_by_arm(&self, row: Row) -> bool {
        let parent = self.parents[usize::from(row)];
        let Op::Match { arms, .. } = self.tree.op(parent) else { return false };
        self.tree.children(parent).zip(arms).any(|(child, arm)| child == row && arm.builds)
    }

    /// The type of what each child is handed, by its position. Most are handed nothing.
    pub fn values(&self) -> BTreeMap<usize, TokenStream> {
        let handed = self.nodes.iter().rev().filter_map(|node| match node.op {
            Op::Child(position) => Some((position, node.code.values()?)),
            _ => None,
        });
        handed.collect()
    }

    /// Each type that the user has written for what the tree is handed or stores.
    pub fn types(&self) -> impl Iterator<Item = &'t TokenStream> {
        let (header, codes) = (&self.syntax.header, self.nodes.iter().map(|node| &node.code));
        let stored = codes
            .clone()
            .flat_map(|code| code.stored.iter().chain(code.wiring.iter().map(|it| &it.node)));
        let bound = codes
            .flat_map(|code| &code.patterns)
            .flat_map(|pattern| &pattern.typed)
            .map(|it| &it.ty);
        header
            .parameters
            .iter()
            .chain([&header.context])
            .map(|it| &it.ty)
            .chain(stored)
            .chain(bound)
    }

    /// The root of the rule that has this row, or else of the tree. Reports count their rows from there.
    pub fn root_of(&self, row: Row) -> Row {
        self.bodies[..self.bodies.partition_point(|&body| body <= row)].last().copied().unwrap_or(0)
    }
}

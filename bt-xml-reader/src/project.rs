//! A main tree with all that it uses.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::model::{Node, Tree};
use super::read::{self, Files, Palette};
use super::report::{Report, Reports};
use super::script::{Expr, Form, find_constants};
use super::source::Sources;

/// What the macro or the command asks for.
#[derive(Clone, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub main: Option<String>,
    /// How to give `main`, for a message.
    pub main_syntax: &'static str,
    /// The IDs that the user has given a meaning.
    pub nodes: BTreeSet<String>,
    /// The names that the user has declared as keys.
    pub keys: BTreeSet<String>,
    /// Files that are read only for their `TreeNodesModel`.
    pub models: Vec<PathBuf>,
    /// Whether to warn of mistakes in the trees that the main one does not use.
    pub checks_unused: bool,
    /// Whether the user has named a release of Nav2 whose `RoundRobin` always wraps around.
    pub always_wraps: bool,
}

#[derive(Default)]
pub struct Project {
    pub sources: Sources,
    /// Each after all that it uses, so the main one is the last. Empty if there is no telling which that is.
    pub trees: Vec<Tree>,
    pub palette: Palette,
}

impl Project {
    pub fn load(request: &Request, files: &dyn Files, reports: &mut Reports) -> Self {
        let mut sources = Sources::default();
        let mut library = read::load(&request.paths, files, &mut sources, reports);
        let models = read::load(&request.models, files, &mut sources, reports).palette;
        library.palette.nodes.extend(models.nodes);
        let mut trees = Vec::new();
        if !reports.has_errors()
            && let Some(main) =
                read::main_tree(&library, request.main.as_deref(), request.main_syntax, reports)
        {
            trees = read::link(&library, main, &request.nodes, &sources, reports);
        }
        if request.checks_unused && !trees.is_empty() {
            let used: BTreeSet<_> = trees.iter().map(|tree| &tree.id).collect();
            for unused in library.trees.values().filter(|tree| !used.contains(&tree.id)) {
                let mut found = Reports::default();
                read::tree(unused, &library.palette, &request.nodes, &mut found);
                for Report { place, message, .. } in found.iter() {
                    reports.warn(place.unwrap_or(unused.element.place), message);
                }
            }
        }
        find_constants(&mut trees, &request.keys);
        Self { sources, trees, palette: library.palette }
    }

    /// The names that scripts take for constants.
    pub fn constants(&self) -> BTreeSet<&str> {
        let constants = self.expressions().filter_map(|expr| match &expr.form {
            Form::Constant(name) => Some(name.as_str()),
            _ => None,
        });
        constants.collect()
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let scripts = self.nodes().flat_map(Node::scripts);
        scripts.flat_map(|(script, _)| &script.statements).flat_map(Expr::descendants)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.trees.iter().flat_map(|tree| tree.root.descendants())
    }
}

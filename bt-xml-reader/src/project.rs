//! A main tree with all that it uses.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::keys::{Role, mentions};
use super::model::{Node, Tree};
use super::names::is_identifier;
use super::read::{self, Files, Palette};
use super::report::Reports;
use super::script::Form;
use super::source::Sources;

/// What the macro or the command asks for.
#[derive(Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub main: Option<String>,
    /// How to give `main`, for a message.
    pub main_syntax: &'static str,
    /// The IDs that the user has given a meaning.
    pub nodes: BTreeSet<String>,
    /// The names that the user has declared as keys.
    pub keys: BTreeSet<String>,
    /// Whether to look for mistakes in the trees that the main one does not use.
    pub checks_unused: bool,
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
        let library = read::load(&request.paths, files, &mut sources, reports);
        let mut trees = Vec::new();
        if !reports.has_errors()
            && let Some(main) =
                read::main_tree(&library, request.main.as_deref(), request.main_syntax, reports)
        {
            trees = read::link(&library, main, &request.nodes, &sources, reports);
        }
        if request.checks_unused {
            let used: BTreeSet<_> = trees.iter().map(|tree| &tree.id).collect();
            for unused in library.trees.values().filter(|tree| !used.contains(&tree.id)) {
                read::tree(unused, &library.palette, &request.nodes, reports);
            }
        }
        find_constants(&mut trees, &request.keys);
        Self { sources, trees, palette: library.palette }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.trees.iter().flat_map(|tree| tree.root.descendants())
    }
}

/// A name in capitals is a constant if scripts read it, and nothing else in any tree names it.
fn find_constants(trees: &mut [Tree], declared: &BTreeSet<String>) {
    let mut keys = declared.clone();
    for tree in &*trees {
        let named = mentions(tree).into_iter().filter(|it| !matches!(it.role, Role::Read { .. }));
        keys.extend(named.map(|mention| mention.key.trim_start_matches('@').to_owned()));
        for given in tree.root.descendants().filter_map(Node::subtree).flat_map(|it| &it.ports) {
            keys.extend([given.port.as_str()].into_iter().chain(given.key()).map(str::to_owned));
        }
    }
    let is_constant = |name: &str| {
        let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        is_capitals && !keys.contains(name) && is_identifier(name)
    };
    for tree in trees {
        tree.root.visit_mut(&mut |node| {
            for statement in node.scripts_mut().flat_map(|script| &mut script.statements) {
                statement.visit_mut(&mut |expr| match &expr.form {
                    Form::Key(name) if is_constant(name) => {
                        expr.form = Form::Constant(name.clone())
                    }
                    _ => {}
                });
            }
        });
    }
}

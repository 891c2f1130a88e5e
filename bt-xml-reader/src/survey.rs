//! The files as the command `pleach` sees them: without the Rust types.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::keys::Keys;
use super::lints;
use super::project::{Project, Request};
use super::read::{DeclaredPort, Direction, Files};
use super::report::{Reports, Severity};

pub struct Survey {
    pub project: Project,
    reports: Reports,
}

impl Survey {
    /// Reads what the main tree needs.
    pub fn read(paths: &[PathBuf], main: Option<&str>, files: &dyn Files) -> Self {
        Self::new(paths, main, files, false)
    }

    /// Also reads the other trees, and takes a node that could well be a misspelt one for that.
    pub fn check(paths: &[PathBuf], main: Option<&str>, files: &dyn Files) -> Self {
        Self::new(paths, main, files, true)
    }

    fn new(paths: &[PathBuf], main: Option<&str>, files: &dyn Files, is_strict: bool) -> Self {
        let request = Request {
            paths: paths.to_vec(),
            main: main.map(str::to_owned),
            main_syntax: "`--main ID`",
            checks_unused: is_strict,
            ..Request::default()
        };
        let mut reports = Reports::default();
        let project = Project::load(&request, files, &mut reports);
        lints::doubts(&project, &mut reports);
        if !reports.has_errors() {
            one_sided_keys(&project, &mut reports);
        }
        misspellings(&project, is_strict, &mut reports);
        Self { project, reports }
    }

    pub fn reports(&self) -> impl Iterator<Item = (Severity, String)> {
        self.reports.iter().map(|report| (report.severity, report.render(&self.project.sources)))
    }

    pub fn has_errors(&self) -> bool {
        self.reports.has_errors()
    }
}

/// Takes the direction of a port from `TreeNodesModel`, for want of anything better.
fn one_sided_keys(project: &Project, reports: &mut Reports) {
    let Some(keys) = Keys::new(&project.trees, &[], &[], reports) else { return };
    for key in lints::one_sided_keys(project, &keys) {
        let fits = |port: &DeclaredPort| match port.direction {
            Direction::Output => key.is_written,
            Direction::Input => !key.is_written && port.default.is_none(),
            Direction::InOut => false,
        };
        if key.ports.iter().all(|(node, port)| project.palette.port(node, port).is_some_and(fits)) {
            reports.warn(key.place, key.message);
        }
    }
}

fn misspellings(project: &Project, is_strict: bool, reports: &mut Reports) {
    let mut doubted = BTreeSet::new();
    for node in project.nodes().filter(|node| !project.palette.nodes.contains_key(&node.id)) {
        let Some(builtin) = lints::resembled(node).filter(|it| lints::is_used_as(node, it)) else {
            continue;
        };
        let message = format!(
            "`{}` is not built in; did you mean `{}`? If it is yours, list it in `<TreeNodesModel>`",
            node.id, builtin.name
        );
        // Teams do register `inverter` beside `Inverter`.
        if is_strict && !node.id.eq_ignore_ascii_case(builtin.name) {
            reports.error(node.place, message);
        } else if doubted.insert(&node.id) {
            reports.warn(node.place, message);
        }
    }
}

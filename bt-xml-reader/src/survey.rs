//! The files as the command `pleach` sees them: without the Rust types.

use std::collections::BTreeSet;

use super::keys::Keys;
use super::lints::PortKind;
use super::project::{Project, Request};
use super::read::{DeclaredPort, Direction, Files};
use super::report::{Reports, Severity};
use super::{lints, nav2};

pub struct Survey {
    pub project: Project,
    reports: Reports,
}

/// How much a survey looks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Rigour {
    /// What keeps the main tree from being read.
    Reading,
    /// Also slips, and as warnings what goes against a `TreeNodesModel`.
    Checking,
    /// The same, with those as errors.
    Strict,
}

impl Survey {
    pub fn new(request: &Request, files: &dyn Files, rigour: Rigour) -> Self {
        let request = Request { main_syntax: "`--main ID`", ..request.clone() };
        let mut reports = Reports::default();
        let project = Project::load(&request, files, &mut reports);
        lints::doubts(&project, &mut reports);
        let declared = Vec::from_iter(request.keys.iter().map(|key| (key.clone(), "_".to_owned())));
        let keys = (!reports.has_errors())
            .then(|| Keys::new(&project.trees, &declared, &[], &mut reports))
            .flatten();
        if let Some(keys) = &keys {
            doubtful_keys(&project, keys, &request.keys, rigour, &mut reports);
        }
        misspellings(&project, rigour != Rigour::Reading, &mut reports);
        if rigour != Rigour::Reading {
            let severity =
                if rigour == Rigour::Strict { Severity::Error } else { Severity::Warning };
            let clashes = keys.iter().flat_map(|keys| lints::clashing_ports(&project, keys));
            for (place, message) in lints::against_model(&project).into_iter().chain(clashes) {
                reports.add(severity, Some(place), message);
            }
            // A model without the port is that of a release which always wraps.
            let model = project.palette.nodes.get("RoundRobin");
            if !request.always_wraps && model.is_none_or(|it| it.ports.contains_key("wrap_around"))
            {
                for node in project.nodes().filter(|node| nav2::is_in_doubt(node)) {
                    reports.warn(node.place, nav2::ROUND_ROBIN_DOUBT);
                }
            }
        }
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
fn doubtful_keys(
    project: &Project,
    keys: &Keys<'_>,
    allowed: &BTreeSet<String>,
    rigour: Rigour,
    reports: &mut Reports,
) {
    lints::indirect_keys(project, keys, reports);
    for key in lints::one_sided_keys(project, keys, allowed, |key| format!("add `--key {key}`")) {
        let is_slip = key.severity == Severity::Error;
        let fits = |port: &DeclaredPort| match key.kind {
            PortKind::Output => port.direction == Direction::Output,
            PortKind::Input => port.direction == Direction::Input,
            PortKind::RequiredInput => port.direction == Direction::Input && port.default.is_none(),
        };
        let ports = key.ports.iter().map(|(node, port)| project.palette.port(node, port).map(fits));
        if ports.clone().all(|fits| fits == Some(true)) {
            let severity = if rigour == Rigour::Reading { Severity::Warning } else { key.severity };
            reports.add(severity, Some(key.place), key.message);
        } else if is_slip && !ports.clone().any(|fits| fits == Some(false)) {
            reports.warn(key.place, format!("unless a port writes it, {}", key.message));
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

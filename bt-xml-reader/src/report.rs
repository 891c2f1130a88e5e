//! Mistakes in the files, and doubts about them.

use std::collections::BTreeSet;

use super::source::{Place, Sources, printable};

/// More than this are not kept: a file that has so many is not what the user meant to give.
pub const MAX_REPORTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    pub severity: Severity,
    pub place: Option<Place>,
    pub message: String,
}

/// Errors first, each kind in the order of the files, and none twice.
#[derive(Default)]
pub struct Reports(BTreeSet<Report>);

impl Reports {
    pub fn error(&mut self, place: impl Into<Option<Place>>, message: impl Into<String>) {
        self.add(Severity::Error, place.into(), message.into());
    }

    pub fn warn(&mut self, place: Place, message: impl Into<String>) {
        self.add(Severity::Warning, Some(place), message.into());
    }

    pub fn add(&mut self, severity: Severity, place: Option<Place>, message: String) {
        self.0.insert(Report { severity, place, message });
        if self.0.len() > MAX_REPORTS {
            self.0.pop_last();
        }
    }

    pub fn has_errors(&self) -> bool {
        self.0.first().is_some_and(|report| report.severity == Severity::Error)
    }

    /// Whether looking for the fix of one more error would be wasted.
    pub fn is_full(&self) -> bool {
        self.0.len() == MAX_REPORTS
            && self.0.last().is_some_and(|report| report.severity == Severity::Error)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Report> {
        self.0.iter()
    }
}

impl Report {
    pub fn render(&self, sources: &Sources) -> String {
        let message = printable(&self.message);
        match self.place {
            Some(at) => format!("{}: {message}\n{}", sources.position(at), sources.excerpt(at)),
            None => message,
        }
    }
}

/// The name among `known` for which `name` could be a slip.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let reach = if name.len() > 7 { 2 } else { 1 };
    let close = known.into_iter().filter(|known| known.len().abs_diff(name.len()) <= reach);
    close
        .filter(|known| known.len() <= 100)
        .map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known))
        .filter(|&(distance, _)| distance <= reach)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, known)| known)
}

/// `a`, `b` and `c`, each in backticks.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match &names[..] {
        [] => "none".to_owned(),
        [only] => only.clone(),
        _ if names.len() > 8 => format!("{} and {} more", names[..8].join(", "), names.len() - 8),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

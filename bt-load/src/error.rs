//! What can be wrong with a file, and with a key that the program sets.

use std::error::Error;
use std::fmt::{self, Debug, Display, Formatter};

use pleach_xml_reader::report::{Reports, Severity};
use pleach_xml_reader::source::{Sources, printable};
use serde::Serialize;

/// An error or a warning. It prints as `file:line:column: message`, with the line of the file below.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Empty if it is in no file, as when a file cannot be read.
    pub file: String,
    /// Counted from 1, or 0 if it is in no file.
    pub line: usize,
    /// Counted from 1, in characters, or 0 if it is in no file.
    pub column: usize,
    /// How many characters are at fault.
    pub length: usize,
    /// What is wrong, and after a `;` how to mend it.
    pub message: String,
    #[serde(skip)]
    rendered: String,
}

impl Mistake {
    pub(crate) fn all(severity: Severity, reports: &Reports, sources: &Sources) -> Vec<Self> {
        let mistakes = reports.iter().filter(|it| it.severity == severity).map(|report| {
            let (line, column) = report.place.map_or((0, 0), |it| sources.line_and_column(it));
            let file = report.place.map(|it| sources.0[it.file].name.clone()).unwrap_or_default();
            let (message, rendered) = (printable(&report.message), report.render(sources));
            let text = report.place.and_then(|it| sources.0[it.file].text.get(it.start..it.end));
            let length = text.map_or(0, |it| it.chars().count());
            Self { file, line, column, length, message, rendered }
        });
        mistakes.collect()
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// Why a mission was not loaded. It prints all its mistakes.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct LoadError(pub(crate) Vec<Mistake>);

impl LoadError {
    /// The first 100, in the order of the files.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.0
    }
}

impl Display for LoadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut gaps = std::iter::once("").chain(std::iter::repeat("\n\n"));
        self.0.iter().zip(&mut gaps).try_for_each(|(mistake, gap)| write!(f, "{gap}{mistake}"))
    }
}

/// As `Display`, since this is what `main` and `unwrap` print.
impl Debug for LoadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Error for LoadError {}

/// Why a key was not set or read: the tree has none of that name, or the value does not fit the type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyError(pub(crate) String);

impl Display for KeyError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for KeyError {}

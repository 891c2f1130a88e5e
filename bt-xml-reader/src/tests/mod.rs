//! The front end, on files in memory.

mod forms;
mod mistakes;
mod precedence;

use std::path::PathBuf;

use crate::project::Request;
use crate::survey::{Rigour, Survey};

/// A file of format 4 with one tree.
fn file(body: &str) -> String {
    format!(
        "<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"Main\">\n{body}\n</BehaviorTree>\n</root>"
    )
}

/// The first file is the given one.
fn survey<const N: usize>(files: [(&str, &[u8]); N]) -> Survey {
    let paths = vec![PathBuf::from(files[0].0)];
    let request = Request { paths, checks_unused: true, ..Request::default() };
    Survey::new(&request, &files, Rigour::Checking)
}

fn reports(text: &str) -> Vec<String> {
    let survey = survey([("a.xml", text.as_bytes())]);
    survey.reports().map(|(severity, text)| format!("{severity:?} {text}")).collect()
}

mod files;
mod layouts;
mod random;

use std::path::Path;
use std::sync::LazyLock;

use crate::file::{self, Formatted, Judge};
use crate::rustfmt::Rustfmt;

/// With the project's own settings, which are 100 columns wide.
static RUSTFMT: LazyLock<Rustfmt> =
    LazyLock::new(|| Rustfmt::in_folder(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap());

/// Lets a test have nodes that the compiler does not know.
const LENIENT: Judge = |_, _, _| Ok(());

fn format(text: &str, judge: Judge) -> Formatted {
    file::format(text, &RUSTFMT, judge).unwrap()
}

/// The formatted text, which must have no faults and must not change again.
#[track_caller]
fn steady(text: &str, judge: Judge) -> String {
    let once = format(text, judge);
    let faults = Vec::from_iter(once.faults.iter().map(|it| (&it.message, &text[it.offset..])));
    assert!(faults.is_empty(), "{:.600}", format!("{faults:?}"));
    assert_same(&format(&once.text, judge).text, &once.text);
    once.text
}

#[track_caller]
fn assert_same(found: &str, expected: &str) {
    let diff = similar::TextDiff::from_lines(expected, found);
    assert!(found == expected, "\n{}", diff.unified_diff().context_radius(8));
}

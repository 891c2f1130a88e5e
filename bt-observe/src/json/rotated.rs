//! The names of the files over which a stream is spread.

use alloc::format;
use core::ops::Range;
use std::path::{Path, PathBuf};

/// How many names in a row may have no file. One is missing for a moment when it is renamed, and for
/// longer when it is deleted.
pub(crate) const MOST_MISSING: usize = 32;

/// What `run.jsonl` is called after it has been rotated `age` times: `run.1.jsonl`, and so on.
pub(crate) fn rotated(path: &Path, age: usize) -> PathBuf {
    if age == 0 {
        return path.into();
    }
    let mut name = path.file_stem().unwrap_or_default().to_os_string();
    name.push(format!(".{age}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

/// What the next file is called until it takes the place of `path`.
pub(crate) fn staged(path: &Path) -> PathBuf {
    with_suffix(path, ".new")
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_os_string();
    name.push(suffix);
    name.into()
}

/// The files that may be of the same recording as `path`, itself among them, newest first.
///
/// A rotation moves files in this direction, so one who opens them in turn may meet a file twice,
/// but misses none.
pub(crate) fn relatives(path: &Path) -> impl Iterator<Item = PathBuf> {
    let scan = |newest: PathBuf, ages: Range<usize>| {
        let names = ages.map(move |age| rotated(&newest, age));
        let present = names.scan(0, |missing, name| {
            *missing = if name.is_file() { 0 } else { *missing + 1 };
            (*missing <= MOST_MISSING).then(|| (*missing == 0).then_some(name))
        });
        present.flatten()
    };
    // `run.2.jsonl` may be an older file of `run.jsonl`, or the name that the program chose.
    let (newest, age) = unrotated(path).unwrap_or((path.into(), 0));
    let own = if age == 0 { 0..0 } else { 1..usize::MAX };
    scan(newest.clone(), 0..age).chain(scan(newest, age..usize::MAX)).chain(scan(path.into(), own))
}

/// The reverse of [`rotated`].
fn unrotated(path: &Path) -> Option<(PathBuf, usize)> {
    let name = path.file_name()?.to_str()?;
    name.rsplit('.').take(2).find_map(|part| {
        let (age, (front, back)) = (part.parse().ok()?, name.rsplit_once(&format!(".{part}"))?);
        let newest = path.with_file_name(format!("{front}{back}"));
        (rotated(&newest, age) == path).then_some((newest, age))
    })
}

//! The trees that a list of files is there for, when nobody has chosen one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::files::Files;
use super::library::{GivenFile, is_project, load};
use crate::report::Reports;
use crate::source::Sources;

/// What `xml_tree!` would be given.
pub struct Mission {
    pub paths: Vec<PathBuf>,
    pub main: Option<String>,
}

/// Each tree that a file names as its main one, and each of a file that names none and that no other
/// file needs. Files often call their trees the same, so a mission has only the files that it needs.
pub fn missions(paths: &[PathBuf], files: &dyn Files) -> Vec<Mission> {
    let mut reports = Reports::default();
    let given = load(paths, files, &mut Sources::default(), &mut reports).given;
    let roots = roots(&given);
    if reports.has_errors() || is_project(paths) || roots.is_empty() {
        return vec![Mission { paths: paths.to_vec(), main: None }];
    } else if let [(file, id)] = roots[..] {
        let first_main = given.iter().find_map(|file| file.main.as_deref());
        let is_plain = first_main == Some(id) || (first_main.is_none() && file.main.is_none());
        return vec![Mission { paths: paths.to_vec(), main: (!is_plain).then(|| id.to_owned()) }];
    }
    let mission = |(file, id): (&GivenFile, &str)| Mission {
        paths: needed(file, &given),
        main: (file.main.as_deref() != Some(id) || needed(file, &given).len() > 1)
            .then(|| id.to_owned()),
    };
    roots.into_iter().map(mission).collect()
}

fn roots(given: &[GivenFile]) -> Vec<(&GivenFile, &str)> {
    let borrowed = BTreeSet::from_iter(given.iter().flat_map(lacking));
    let any_names_main = given.iter().any(|file| file.main.is_some());
    let mut roots = Vec::new();
    for file in given {
        let is_library = file.trees.iter().any(|id| borrowed.contains(id));
        let unused =
            file.trees.iter().filter(|&id| !file.subtrees.contains(id) && !borrowed.contains(id));
        match &file.main {
            Some(main) if borrowed.contains(main) => {}
            Some(main) => roots.push((file, main.as_str())),
            None if is_library && any_names_main => {}
            None => roots.extend(unused.map(|id| (file, id.as_str()))),
        }
    }
    roots
}

/// The trees that a file names and does not have.
fn lacking(file: &GivenFile) -> impl Iterator<Item = &String> {
    let own = BTreeSet::from_iter(&file.trees);
    file.subtrees.iter().filter(move |id| !own.contains(id))
}

/// `file` is the last, so that its trees replace any others.
fn needed(file: &GivenFile, given: &[GivenFile]) -> Vec<PathBuf> {
    let (mut needed, mut next) = (vec![file], 0);
    while let Some(user) = needed.get(next) {
        for id in lacking(user).chain(&user.main) {
            if !needed.iter().any(|file| file.trees.contains(id)) {
                needed.extend(given.iter().rfind(|file| file.trees.contains(id)));
            }
        }
        next += 1;
    }
    let has_no_trees = |other: &&GivenFile| other.trees.is_empty() && other.main.is_none();
    let all = given.iter().filter(has_no_trees).chain(needed.into_iter().rev());
    all.map(|file| file.path.clone()).collect()
}

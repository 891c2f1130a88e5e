//! Every tree of the given files, and of those that they include.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::document::{self, Element};
use super::files::Files;
use super::link::subtrees_of;
use super::palette::Palette;
use crate::limits::{MAX_FILES, MAX_NESTING};
use crate::report::{Reports, nearest};
use crate::source::{Place, Sources, brief};

/// Formats 3 and 4 differ in what a subtree's attribute means when it has no braces.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Three,
    Four,
    Unstated,
}

pub struct Definition {
    pub id: String,
    pub element: Element,
    pub format: Format,
    /// An earlier tree with the same ID.
    pub replaces: Option<Place>,
}

pub struct GivenFile {
    pub path: PathBuf,
    /// Its `main_tree_to_execute`.
    pub main: Option<String>,
    /// The IDs of its trees, and of the subtrees that those use.
    pub trees: Vec<String>,
    pub subtrees: BTreeSet<String>,
}

#[derive(Default)]
pub struct Library {
    pub trees: BTreeMap<String, Definition>,
    pub palette: Palette,
    /// The first `main_tree_to_execute` of a given file.
    pub main: Option<(String, Place)>,
    /// In the order in which they were given.
    pub given: Vec<GivenFile>,
    /// Whether an include was passed over, since only ROS can find its file.
    pub has_ros_include: bool,
}

pub fn load(
    paths: &[PathBuf],
    files: &dyn Files,
    sources: &mut Sources,
    reports: &mut Reports,
) -> Library {
    let mut loader = Loader {
        files,
        paths,
        sources,
        reports,
        library: Library::default(),
        open: Vec::new(),
        mains: BTreeMap::new(),
        contents: BTreeMap::new(),
    };
    for path in paths {
        if let Some(file) = loader.file(path, None) {
            let main = loader.mains.remove(&file);
            let (trees, subtrees) = loader.contents.remove(&file).unwrap_or_default();
            let id = main.as_ref().map(|(id, _)| id.clone());
            loader.library.given.push(GivenFile { path: path.clone(), main: id, trees, subtrees });
            loader.library.main = loader.library.main.take().or(main);
        }
    }
    // A project file names no tree itself, but one of its files may.
    if loader.library.main.is_none() && loader.mains.len() == 1 && is_project(paths) {
        loader.library.main = loader.mains.into_values().next();
    }
    loader.library
}

pub fn is_project(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| path.extension().is_some_and(|extension| extension == "btproj"))
}

struct Loader<'a> {
    files: &'a dyn Files,
    paths: &'a [PathBuf],
    sources: &'a mut Sources,
    reports: &'a mut Reports,
    library: Library,
    /// The files whose includes are being followed.
    open: Vec<usize>,
    mains: BTreeMap<usize, (String, Place)>,
    contents: BTreeMap<usize, (Vec<String>, BTreeSet<String>)>,
}

impl Loader<'_> {
    /// Reads a file, unless it has been read, and gives its number.
    fn file(&mut self, path: &Path, include: Option<Place>) -> Option<usize> {
        let name = path.display().to_string();
        let unreadable = |error: std::io::Error| {
            let base = if include.is_some() { "this file" } else { self.files.base() };
            format!("cannot read `{name}`: {error}; a relative path starts at {base}")
        };
        let read = self.files.identify(path).and_then(|identity| {
            match self.sources.0.iter().position(|source| source.identity == identity) {
                Some(known) => Ok(Err(known)),
                None => Ok(Ok((self.files.read(&identity)?, identity))),
            }
        });
        let message = match read {
            Err(error) => unreadable(error),
            Ok(Err(known)) if self.open.contains(&known) => {
                format!("`{name}` includes this file in turn; remove one of the includes")
            }
            Ok(Err(known)) => return Some(known),
            Ok(Ok(_)) if self.sources.0.len() == MAX_FILES || self.open.len() == MAX_NESTING => {
                format!("a tree has at most {MAX_FILES} files, and includes {MAX_NESTING} deep")
            }
            Ok(Ok((bytes, identity))) => {
                let file = self.sources.add(name, identity, &bytes);
                match document::parse(&self.sources.0[file].text, file) {
                    Ok(root) => self.root(root, path),
                    Err((place, message)) => self.reports.error(place, message),
                }
                return Some(file);
            }
        };
        self.reports.error(include, message);
        None
    }

    fn root(&mut self, root: Element, path: &Path) {
        if root.name != "root" {
            let fix = "put it in `<root BTCPP_format=\"4\">`";
            return self.reports.error(root.place, format!("a file begins with `<root>`; {fix}"));
        }
        let is_version = |text: &str, major: &str| text.split('.').next() == Some(major);
        let format = match root.value("BTCPP_format").map(str::trim) {
            Some(text) if is_version(text, "4") => Format::Four,
            Some(text) if is_version(text, "3") => Format::Three,
            None => guess_format(&root),
            Some(other) => {
                let message = format!("there is no format `{}`; write 4, or 3", brief(other));
                return self.reports.error(root.place, message);
            }
        };
        if let Some(main) = root.attribute("main_tree_to_execute").filter(|it| !it.value.is_empty())
        {
            self.mains.insert(root.place.file, (main.value.clone(), main.place));
        }
        // Includes come first, so that a file's own trees replace theirs.
        let (includes, others): (Vec<_>, _) =
            root.children.into_iter().partition(|child| child.name == "include");
        self.open.push(root.place.file);
        includes.iter().for_each(|include| self.include(include, path));
        self.open.pop();
        for element in others {
            match element.name.as_str() {
                "BehaviorTree" => self.tree(element, format, path),
                "TreeNodesModel" => self.library.palette.add(&element),
                other => {
                    if let Some(meant) = nearest(other, ["BehaviorTree", "include"]) {
                        let message = format!("`<{other}>` is unknown; did you mean `<{meant}>`?");
                        self.reports.error(element.place, message);
                    }
                }
            }
        }
    }

    fn include(&mut self, include: &Element, from: &Path) {
        match include.value("path").map(|path| path.replace('\\', "/")) {
            _ if !self.files.allows_includes() => {
                let message = "a text cannot include a file; write that file's trees into it";
                self.reports.error(include.place, message);
            }
            None => self.reports.error(include.place, "say which file: add `path=\"..\"`"),
            Some(path) if include.value("ros_pkg").is_some() && Path::new(&path).is_relative() => {
                self.library.has_ros_include = true;
            }
            Some(path) => {
                let beside = from.parent().unwrap_or(from).join(&path);
                let given =
                    self.files.identify(&beside).err().and_then(|_| self.given(&path, from));
                let folders =
                    Path::new(&path).components().filter(|it| matches!(it, Component::Normal(_)));
                let folders = PathBuf::from_iter(folders);
                let is_elsewhere =
                    |it: &&PathBuf| self.files.identify(it).is_ok_and(|it| !it.ends_with(&folders));
                if let Some(other) = given.as_ref().filter(is_elsewhere) {
                    let message = format!(
                        "there is no such file, so `{}` is taken for it; correct the path",
                        other.display()
                    );
                    self.reports.warn(include.place, message);
                }
                self.file(&given.unwrap_or(beside), Some(include.place));
            }
        }
    }

    /// The given file whose path has the longest end in common with `include`, unless that is a tie.
    /// BehaviorTree.CPP may start an include at the working directory, which only the robot knows.
    fn given(&self, include: &str, from: &Path) -> Option<PathBuf> {
        let mut found =
            Vec::from_iter(self.paths.iter().filter(|&path| path != from).filter_map(|path| {
                let identity = self.files.identify(path).ok()?;
                let pairs = identity.components().rev().zip(Path::new(include).components().rev());
                let common = pairs.take_while(|(a, b)| a == b && matches!(a, Component::Normal(_)));
                Some((common.count(), path))
            }));
        found.sort();
        found.dedup();
        match found[..] {
            [.., (second, _), (best, _)] if second == best => None,
            [.., (1.., path)] => Some(path.clone()),
            _ => None,
        }
    }

    fn tree(&mut self, element: Element, format: Format, path: &Path) {
        let id = element.value("ID").map(str::to_owned).unwrap_or_else(|| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let is_taken = self.library.trees.contains_key(&stem);
            if is_taken { format!("{stem}_{}", self.library.trees.len()) } else { stem }
        });
        let (trees, subtrees) = self.contents.entry(element.place.file).or_default();
        let mut used = BTreeSet::new();
        subtrees_of(&element, &mut used);
        trees.push(id.clone());
        subtrees.extend(used.into_iter().map(str::to_owned));
        let replaces = self.library.trees.get(&id).map(|earlier| earlier.element.place);
        self.library.trees.insert(id.clone(), Definition { id, element, format, replaces });
    }
}

/// Goes by the first thing that only one of the formats has.
fn guess_format(root: &Element) -> Format {
    fn telling(element: &Element) -> Option<Format> {
        let by_name = match element.name.as_str() {
            "SubTreePlus" | "SequenceStar" | "FallbackStar" => Some(Format::Three),
            "SequenceWithMemory" | "Script" | "ScriptCondition" | "Precondition" => {
                Some(Format::Four)
            }
            _ => None,
        };
        let mut by_attribute =
            element.attributes.iter().filter_map(|attribute| match attribute.name.as_str() {
                "__shared_blackboard" | "success_threshold" => Some(Format::Three),
                "_autoremap" | "success_count" | "_skipIf" => Some(Format::Four),
                _ if element.name == "SubTree" && attribute.value.starts_with('{') => {
                    Some(Format::Four)
                }
                _ => None,
            });
        by_name.or(by_attribute.next()).or_else(|| element.children.iter().find_map(telling))
    }

    telling(root).unwrap_or(Format::Unstated)
}

//! From files to a mission. All that `xml_tree!` leaves to rustc is checked here.

mod keys;
mod literals;
mod nodes;
mod operations;
mod scripts;
pub mod shape;
mod size;
mod typing;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, panic, thread};

use pleach_interpreter::Program;
use pleach_machine::tree::{Op, Role, Row, Tree};
use pleach_machine::{Inlined, Options, inline, lower};
use pleach_xml_reader::keys::{Keys, Scope};
use pleach_xml_reader::limits::MAX_FILE_BYTES;
use pleach_xml_reader::lints;
use pleach_xml_reader::ops::{self, Ops};
use pleach_xml_reader::project::{Project, Request};
use pleach_xml_reader::read::Files;
use pleach_xml_reader::report::{Reports, Severity};
use pleach_xml_reader::source::{Place, brief};

use self::typing::Typed;
use crate::Borrows;
use crate::catalog::{Catalog, Meaning};
use crate::mission::{Access, KeyPlan, Node, Own, Plan};
use crate::{LoadError, Mistake, intern};

const GUARD_WORDS: [&str; 8] =
    ["if", "unless", "when", "while", "until", "skip", "guard", "condition"];

/// XML that is in no file, and that can reach none.
pub struct Text<'a>(pub &'a str);

impl Text<'_> {
    pub const NAME: &'static str = "text";
}

impl Files for Text<'_> {
    fn identify(&self, _: &Path) -> io::Result<PathBuf> {
        Ok(PathBuf::new())
    }

    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        if self.0.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
        }
        // The mark overrules a declaration of the encoding that the text once had.
        Ok(["\u{feff}", self.0.trim_start_matches('\u{feff}')].concat().into_bytes())
    }

    fn base(&self) -> &'static str {
        "no folder"
    }

    fn allows_includes(&self) -> bool {
        false
    }
}

/// What a mission's text leads to is kept for good, so none is made until all of it is known to be sound.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Check,
    Build,
}

struct Linker<'a, F: Borrows> {
    catalog: &'a Catalog<F>,
    project: &'a Project,
    keys: &'a Keys<'a>,
    reports: &'a mut Reports,
    pass: Pass,
    /// By slot.
    types: Vec<Typed>,
    /// The use of a tree, and the row of the machine, that are being linked.
    scope: Scope,
    row: Row,
    seen_keys: Vec<(Row, &'static str)>,
    /// By slot.
    uses: Vec<Vec<(Row, Access)>>,
    /// By tree, the keys that a port's default can name there.
    defaults: BTreeMap<usize, BTreeSet<&'a str>>,
    /// The IDs that were reported as unknown.
    unknown: BTreeSet<&'a str>,
}

pub fn load<F: Borrows>(
    catalog: &Catalog<F>,
    paths: Vec<PathBuf>,
    main: Option<&str>,
    files: &dyn Files,
) -> Result<Arc<Plan<F>>, LoadError> {
    let request = Request {
        paths,
        main: main.map(str::to_owned),
        main_syntax: "its ID to `load_files`",
        nodes: catalog.ids().map(str::to_owned).collect(),
        keys: catalog.keys.keys().cloned().collect(),
        ..Request::default()
    };
    let mut reports = Reports::default();
    let project = Project::load(&request, files, &mut reports);
    lints::doubts(&project, &mut reports);
    refuse_unknown_guards(&project, &mut reports);
    refuse_hidden_trees(catalog, &project, &mut reports);
    let Some(plan) = link(catalog, &project, &request.keys, &mut reports) else {
        return Err(LoadError(Mistake::all(Severity::Error, &reports, &project.sources)));
    };
    #[cfg(feature = "verify")]
    let plan = Plan { proof: plan.proof.with(project.trees), ..plan };
    Ok(Arc::new(plan))
}

/// A build prints its warnings, but a mission may run with nobody having read them.
fn refuse_unknown_guards(project: &Project, reports: &mut Reports) {
    let is_guard = |place: &Place| {
        let text = project.sources.0[place.file].text.get(place.start..place.end).unwrap_or("");
        let name = text.split_once('=').and_then(|it| it.0.strip_prefix('_')).unwrap_or("");
        let name = name.trim_end().to_lowercase();
        name.chars().all(|it| it.is_alphabetic() || it == '_')
            && GUARD_WORDS.iter().any(|word| name.starts_with(word) || name.ends_with(word))
    };
    let warnings = reports.iter().filter(|it| it.severity == Severity::Warning);
    let ignored = warnings.filter(|it| it.message.contains("would be ignored"));
    let guards = ignored.filter_map(|it| Some((it.place.filter(is_guard)?, it.message.clone())));
    Vec::from_iter(guards).into_iter().for_each(|(place, message)| reports.error(place, message));
}

/// A build takes the file's tree before a type of the same name, unless `nodes` has that. A registry does not say which.
fn refuse_hidden_trees<F: Borrows>(catalog: &Catalog<F>, project: &Project, reports: &mut Reports) {
    for node in project.nodes().filter(|node| node.replaces_tree) {
        if let Some(Meaning::Node(_)) = catalog.nodes.get(&*node.id) {
            let id = brief(&node.id);
            let fix = format!("rename the tree, or write `<{id}/>` for the node");
            reports
                .error(node.place, format!("`{id}` is both a tree and a registered node; {fix}"));
        }
    }
}

fn link<F: Borrows>(
    catalog: &Catalog<F>,
    project: &Project,
    declared_names: &BTreeSet<String>,
    reports: &mut Reports,
) -> Option<Plan<F>> {
    // A node that could not be read may be the one that writes a key.
    let is_whole = !reports.has_errors();
    let depth = size::check(project, reports)?;
    let declared =
        Vec::from_iter(catalog.keys.iter().map(|(name, (ty, _))| (name.clone(), (*ty).to_owned())));
    let keys = Keys::new(&project.trees, &declared, &[], reports)?;
    let mut trees = ops::translate(&project.trees);
    trees.iter_mut().for_each(|tree| nodes::choose_leaves(catalog, tree));
    let inlined =
        inline(&Vec::from_iter(trees.iter().map(|it| &it.tree)), trees.len() - 1, |tree, row| {
            Some((trees[tree].written[usize::from(row)].node.subtree()?.tree, false))
        });

    let (types, scope) = (typing::of_keys(catalog, &keys), keys.scopes.root);
    let (seen_keys, defaults, unknown) = Default::default();
    let mut linker = Linker {
        catalog,
        project,
        keys: &keys,
        reports,
        pass: Pass::Check,
        types,
        scope,
        row: 0,
        seen_keys,
        uses: vec![Vec::new(); keys.types.len()],
        defaults,
        unknown,
    };
    let scopes = scopes(&keys, &trees, &inlined);
    linker.rows(&trees, &inlined, &scopes);
    if is_whole {
        linker.doubts(declared_names);
    }
    if linker.reports.has_errors() {
        return None;
    }
    (linker.pass, linker.seen_keys) = (Pass::Build, Vec::new());
    let nodes = linker.rows(&trees, &inlined, &scopes);
    let Linker { types, seen_keys, uses, .. } = linker;
    if reports.has_errors() {
        return None;
    }

    let program = program(&inlined.tree, depth)
        .map_err(|error| {
            reports.error(None, format!("cannot start a thread for so deep a tree: {error}"))
        })
        .ok()?;
    let definitions = shape::definitions(catalog, project, trees);
    let users = BTreeMap::from_iter(
        scopes.iter().zip(&inlined.instances).map(|(&scope, it)| (scope, it.user)),
    );
    let slots = keys.scopes.slots.iter().zip(types).zip(uses);
    let plans = slots.map(|((slot, Typed { ty, name, .. }), uses)| KeyPlan {
        name: intern::text(slot.name),
        user: users[&slot.scope],
        ty,
        type_name: name,
        uses,
    });
    let files = project.sources.0.iter().map(|it| it.identity.clone());
    Some(Plan {
        shape: shape::of_mission(&definitions, &inlined, &program),
        tree: inlined.tree,
        program,
        definitions,
        nodes,
        keys: plans.collect(),
        roots: roots(&keys, declared_names),
        seen_keys,
        maps: Default::default(),
        #[cfg(feature = "verify")]
        proof: crate::model::Sources::new(catalog, declared.clone()),
        clock: catalog.clock,
        files: files.filter(|it| !it.as_os_str().is_empty()).collect(),
        #[cfg(feature = "watch")]
        digest: pleach_machine::spelling::fnv(
            project.sources.0.iter().flat_map(|it| it.text.bytes()),
        ),
        warnings: Mistake::all(Severity::Warning, reports, &project.sources),
    })
}

/// Lowering takes about 10 kB of stack a level in a debug build, which the caller's thread may not have.
fn program(tree: &Tree, depth: usize) -> io::Result<Program> {
    // A reload may add a child to a parallel that runs.
    let options = Options { is_loaded: true, is_mission: true, ..Options::default() };
    let lowered = || Program::new(lower(tree, options));
    if depth <= 48 {
        return Ok(lowered());
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, lowered)?;
        Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}

/// What the reader calls each instance.
fn scopes(keys: &Keys<'_>, trees: &[Ops<'_>], inlined: &Inlined) -> Vec<Scope> {
    let mut scopes = Vec::<Scope>::new();
    for instance in &inlined.instances {
        scopes.push(instance.user.map_or(keys.scopes.root, |user| {
            let origin = inlined.origins[usize::from(user)];
            let user = scopes[origin.instance];
            let place = trees[user.tree].written[usize::from(origin.row)].node.place;
            Scope {
                tree: instance.tree,
                instance: keys.scopes.first_instance(place) + user.instance,
            }
        }));
    }
    scopes
}

/// A key that the registry declares by the name of its field in a compiled tree has both names.
fn roots(keys: &Keys<'_>, declared: &BTreeSet<String>) -> BTreeMap<String, usize> {
    let fields = keys.fields.iter().filter(|(_, field)| declared.contains(*field));
    let names = keys.fields.keys().map(|&slot| (keys.scopes.slots[slot].name.to_owned(), slot));
    fields.map(|(&slot, field)| (field.clone(), slot)).chain(names).collect()
}

impl<'a, F: Borrows> Linker<'a, F> {
    fn rows(&mut self, trees: &[Ops<'a>], inlined: &Inlined, scopes: &[Scope]) -> Vec<Node<F>> {
        let mut nodes = Vec::new();
        for (row, origin) in (0..).zip(&inlined.origins) {
            if self.reports.is_full() {
                break;
            }
            let scope = scopes[origin.instance];
            let written = &trees[scope.tree].written[usize::from(origin.row)];
            let tasks = written.operations.iter().filter_map(|&(role, operation)| {
                // The root of a subtree has the next row.
                let inner = || scopes[inlined.origins[usize::from(row) + 1].instance];
                // What a node's scripts remember is saved as the node's.
                self.row = row + Row::from(matches!(role, Role::Hook(_)));
                self.scope = if role == Role::Presets { inner() } else { scope };
                Some((role, self.task(operation)?))
            });
            let tasks = tasks.collect();
            (self.scope, self.row) = (scope, row);
            let op = inlined.tree.op(row);
            let own = if matches!(op, Op::Scripted(_)) { None } else { self.own(written.node, op) };
            nodes.push(Node {
                tasks,
                own: own.unwrap_or(Own::Nothing),
                origin: (scope.tree, origin.row),
                user: inlined.instances[origin.instance].user,
                id: self.text(&written.node.id),
            });
        }
        nodes
    }
}

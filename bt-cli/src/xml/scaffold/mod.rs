//! A module of Rust to start from. Text from the files gets into it only as names, literals and comments of one line.

mod merge;
mod nodes;
mod types;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use pleach_xml_reader::cpp::{are_one_type, short_name};
use pleach_xml_reader::keys::{Basis, Keys, Type};
use pleach_xml_reader::lints::resembled;
use pleach_xml_reader::literal::{Plain, is_name};
use pleach_xml_reader::model::{Given, Kind};
use pleach_xml_reader::names::{Namespace, is_identifier, raw, snake_case, upper_camel_case};
use pleach_xml_reader::nav2;
use pleach_xml_reader::operation::Operation;
use pleach_xml_reader::project::Project;
use pleach_xml_reader::read::{Builtin, Category, Direction, Mission};
use pleach_xml_reader::report::Reports;
use pleach_xml_reader::script::Form;

use self::nodes::{PortSketch, Sketch, sketches};
use self::types::{PortType, Shared};

/// What the module itself names.
const RESERVED: [&str; 17] = [
    "Action", "Children", "Clock", "Control", "Default", "Duration", "Err", "None", "Ok", "Option",
    "Robot", "Some", "Status", "String", "Vec", "XmlNode", "C",
];

const CONTEXT: &str = "\
/// What the nodes work on.
#[derive(Default)]
pub struct Robot {
    pub now: Duration,
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.now
    }
}
";

const ACTION: &str = "\
    fn tick(&mut self, _robot: &mut Robot) -> Status {
        Status::Success
    }";

const CONTROL: &str = "\
    fn tick(&mut self, _robot: &mut Robot, _children: &mut impl Children<Robot>) -> Status {
        todo!(\"decide which children to tick\")
    }";

/// What goes into one `xml_tree!`.
struct Outline {
    mission: Mission,
    id: String,
    keys: Vec<String>,
    /// The IDs of the user's nodes.
    nodes: BTreeSet<String>,
}

/// `listed` are the keys that the user has named, and `release` is that of Nav2.
pub fn scaffold(
    missions: Vec<(Mission, Project)>,
    listed: &[String],
    release: Option<&str>,
) -> Result<String> {
    let (mut outlines, mut projects) = (Vec::new(), Vec::new());
    for (mission, project) in missions {
        let id = project.trees.last().context("there is no tree")?.id.clone();
        let own = project.nodes().filter(|node| matches!(node.kind, Kind::Own(_)));
        let nodes = own.map(|node| node.id.clone()).collect();
        outlines.push(Outline { mission, id, keys: root_keys(&keys_of(&project)?, listed), nodes });
        projects.push(project);
    }
    let project = merge::merged(projects.into_iter());
    let keys = keys_of(&project)?;
    let shared = Shared::new(&keys, &project.palette);
    let shipped = shipped(&project);
    let sketches = sketches(&project, &shared, &shipped);
    let constants = constants(&project, &keys, &shared);
    let mut names = Namespace::default();
    for name in RESERVED.iter().chain(&constants).chain(&shipped) {
        names.claim((*name).to_owned());
    }
    let type_names = BTreeMap::from_iter(sketches.keys().map(|&id| {
        let is_type_name =
            is_identifier(id) && id.starts_with(char::is_uppercase) && !id.contains('_');
        (id, names.claim(if is_type_name { id.to_owned() } else { upper_camel_case(id) }))
    }));
    let aliases = aliases(sketches.values(), &mut names);

    let mut items = vec![
        imports(sketches.values(), &nav2_imports(&project, &shipped, release)),
        CONTEXT.to_owned(),
    ];
    let numbered = constants.iter().enumerate().map(|(value, name)| {
        let allow = if name.contains(char::is_lowercase) {
            "#[allow(non_upper_case_globals)]\n"
        } else {
            ""
        };
        format!("{allow}pub const {name}: i64 = {value};\n")
    });
    items.extend(commented("The scripts' constants, which need their real values.", numbered));
    let lines = BTreeSet::from_iter(aliases.values())
        .into_iter()
        .map(|name| format!("pub type {name} = String;\n"));
    items.extend(commented("The model's types, which need their real definitions.", lines));
    items.extend(sketches.iter().map(|(id, sketch)| node(&type_names[id], sketch, &aliases)));

    let suspects: BTreeSet<_> =
        project.nodes().filter(|it| resembled(it).is_some()).map(|it| &*it.id).collect();
    for outline in &outlines {
        let mapped = outline.nodes.iter().filter_map(|id| {
            let name = type_names.get(id.as_str())?;
            (name != id || suspects.contains(&**id) || Builtin::named(id).is_some())
                .then(|| format!("{id:?} => {name}"))
        });
        // Files often call their trees the same, and then their own names say more.
        let is_unique = outlines.iter().filter(|other| other.id == outline.id).count() == 1;
        let stem = outline
            .mission
            .paths
            .last()
            .and_then(|path| path.file_stem()?.to_str())
            .filter(|_| !is_unique);
        let name = names.claim(upper_camel_case(stem.unwrap_or(&outline.id)));
        items.push(tree(&name, outline, &Vec::from_iter(mapped)));
    }
    Ok(items.join("\n"))
}

fn keys_of(project: &Project) -> Result<Keys<'_>> {
    Keys::new(&project.trees, &[], &[], &mut Reports::default())
        .context("the files name keys too often; give fewer at a time")
}

fn commented(comment: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    Some(String::from_iter(lines))
        .filter(|it| !it.is_empty())
        .map(|lines| format!("// {comment}\n{lines}"))
}

fn tree(name: &str, Outline { mission, keys, .. }: &Outline, mapped: &[String]) -> String {
    let paths =
        Vec::from_iter(mission.paths.iter().map(|path| format!("{:?}", path.to_string_lossy())));
    let paths =
        if let [only] = &paths[..] { only.clone() } else { format!("[{}]", paths.join(", ")) };
    let main = mission.main.as_ref().map(|id| format!("        main = {id:?},\n"));
    let options = main.unwrap_or_default() + &section("keys", keys) + &section("nodes", mapped);
    let options = if options.is_empty() { ";".to_owned() } else { format!(" {{\n{options}    }}") };
    format!("xml_tree! {{\n    pub tree {name}(robot: &mut Robot) from {paths}{options}\n}}\n")
}

/// The nodes of Nav2's that are used as pleach has them, wherever they stand.
fn shipped(project: &Project) -> BTreeSet<&str> {
    let (fitting, others): (Vec<_>, Vec<_>) =
        project.nodes().partition(|node| nav2::is_shipped(node));
    let others = BTreeSet::from_iter(
        others.iter().filter(|it| matches!(it.kind, Kind::Own(_))).map(|it| &it.id),
    );
    fitting
        .into_iter()
        .filter(|node| !others.contains(&node.id))
        .map(|node| node.id.as_str())
        .collect()
}

fn nav2_imports(project: &Project, shipped: &BTreeSet<&str>, release: Option<&str>) -> String {
    let model = project.palette.nodes.get("RoundRobin");
    let has_port = project.nodes().any(|node| node.id == "RoundRobin" && !node.ports().is_empty());
    let by_model =
        model.filter(|it| !it.ports.contains_key("wrap_around") && !has_port).map(|_| "jazzy");
    let module = release.or(by_model).map(|release| format!("::{release}")).unwrap_or_default();
    match &Vec::from_iter(shipped.iter().copied())[..] {
        [] => String::new(),
        [only] => format!("use pleach::xml::nav2{module}::{only};\n"),
        several => format!("use pleach::xml::nav2{module}::{{{}}};\n", several.join(", ")),
    }
}

/// A name for each type that only the model knows.
fn aliases<'a>(
    sketches: impl Iterator<Item = &'a Sketch<'a>>,
    names: &mut Namespace,
) -> BTreeMap<&'a str, String> {
    let named = sketches.flat_map(|sketch| &sketch.ports).filter_map(|port| match &port.ty {
        PortType::Named(written) => Some(written.as_str()),
        _ => None,
    });
    // A spelling with a package comes first, since it tells more types apart.
    let spellings = BTreeSet::from_iter(named.map(|it| (Reverse(it.matches("::").count()), it)));
    let (mut aliases, mut types) = (BTreeMap::new(), BTreeMap::<_, Vec<(_, String)>>::new());
    for (_, written) in spellings {
        let namesakes = types.entry(short_name(written)).or_default();
        let known = namesakes.iter().position(|&(other, _)| are_one_type(written, other));
        let position = known.unwrap_or_else(|| {
            namesakes.push((written, names.claim(short_name(written))));
            namesakes.len() - 1
        });
        aliases.insert(written, namesakes[position].1.clone());
    }
    aliases
}

fn imports<'a>(sketches: impl Iterator<Item = &'a Sketch<'a>> + Clone, nav2: &str) -> String {
    let has_actions = sketches.clone().any(|sketch| sketch.is_action);
    let has_controls = sketches.clone().any(|sketch| sketch.is_control);
    let (xml, traits) = match (has_actions, has_controls) {
        (false, false) => ("xml_tree", "Clock"),
        (true, false) => ("{XmlNode, xml_tree}", "{Action, Clock, Status}"),
        (false, true) => ("{XmlNode, xml_tree}", "{Children, Clock, Control, Status}"),
        (true, true) => ("{XmlNode, xml_tree}", "{Action, Children, Clock, Control, Status}"),
    };
    format!("use core::time::Duration;\n\n{nav2}use pleach::xml::{xml};\nuse pleach::{traits};\n")
}

/// Those of scripts, and the cases of a `Switch` on what may be a number.
fn constants<'a>(project: &'a Project, keys: &Keys<'a>, shared: &Shared<'a>) -> BTreeSet<&'a str> {
    let named = project.expressions().filter_map(|expr| match &expr.form {
        Form::Constant(name) | Form::Name(name) => Some(name.as_str()),
        _ => None,
    });
    let mut constants = BTreeSet::from_iter(named);
    for (index, tree) in project.trees.iter().enumerate() {
        for node in tree.root.descendants() {
            let Kind::Switch(Operation::Switch { variable, cases, ty: None }) = &node.kind else {
                continue;
            };
            let mut slots = keys
                .scopes
                .uses_of(index)
                .filter_map(|scope| keys.scopes.find(scope, variable.key()?));
            if slots.any(|slot| shared.may_be_number(keys, slot)) {
                constants
                    .extend(cases.iter().filter_map(Given::literal).filter(|text| is_name(text)));
            }
        }
    }
    constants
}

/// Those that only scripts read, and those that the user has `listed`.
fn root_keys(keys: &Keys<'_>, listed: &[String]) -> Vec<String> {
    let numbers = types::needed_numbers(keys);
    let entries = keys.fields.iter().filter_map(|(&slot, field)| {
        let (typing, is_listed) =
            (&keys.types[slot], listed.iter().any(|it| it == keys.scopes.slots[slot].name));
        let ty = match (typing.basis, &keys.table[typing.ty]) {
            (Basis::Guess(_), _) if numbers[slot] => Plain::F64,
            (Basis::Guess(_), &Type::Plain(guess)) => guess,
            (_, &Type::Plain(plain)) if is_listed => plain,
            _ if is_listed && numbers[slot] => Plain::F64,
            _ if is_listed => Plain::String,
            _ => return None,
        };
        // A name in capitals must be listed as it is written, or it would be taken for a constant.
        let name = keys.scopes.slots[slot].name;
        Some(format!(
            "{}: {}",
            if is_listed && is_identifier(name) { name.to_owned() } else { raw(field) },
            ty.name()
        ))
    });
    entries.collect()
}

fn section(name: &str, entries: &[String]) -> String {
    let lines = String::from_iter(entries.iter().map(|entry| format!("            {entry},\n")));
    if entries.is_empty() { lines } else { format!("        {name} {{\n{lines}        }},\n") }
}

fn node(name: &str, sketch: &Sketch<'_>, aliases: &BTreeMap<&str, String>) -> String {
    let mut fields = Namespace::default();
    let ports =
        String::from_iter(sketch.ports.iter().map(|port| field(port, &mut fields, aliases)));
    let body = if ports.is_empty() { ";".to_owned() } else { format!(" {{\n{ports}}}") };
    let condition =
        if sketch.category == Some(Category::Condition) { "#[xml(condition)]\n" } else { "" };
    let mut text = format!("#[derive(XmlNode)]\n{condition}pub struct {name}{body}\n");
    if sketch.is_action {
        text += &format!("\nimpl Action<Robot> for {name} {{\n    {ACTION}\n}}\n");
    }
    if sketch.is_control {
        text += &format!("\nimpl Control<Robot> for {name} {{\n    {CONTROL}\n}}\n");
    }
    text
}

fn field(
    port: &PortSketch<'_>,
    fields: &mut Namespace,
    aliases: &BTreeMap<&str, String>,
) -> String {
    let field = fields.claim(snake_case(port.name));
    let name = (field != port.name).then(|| format!("name = {:?}", port.name));
    let default = port.default.map(|text| format!("default = {text:?}"));
    let parser = match port.ty {
        PortType::Time(Some(unit)) => Some(format!("parse = pleach::xml::{unit}")),
        _ => None,
    };
    let options = Vec::from_iter(name.into_iter().chain(default).chain(parser)).join(", ");
    let options = if options.is_empty() { options } else { format!("({options})") };
    let (attribute, doubt) = match port.direction {
        Some(Direction::Input) => ("input", ""),
        Some(Direction::Output) => ("output", ""),
        Some(Direction::InOut) => ("inout", ""),
        None => ("inout", " // The files do not say whether this is an input or an output."),
    };
    let is_plain = port.is_required || port.default.is_some() && port.default_key.is_none();
    let ty = match &port.ty {
        PortType::Scalar(scalar) => scalar.name.to_owned(),
        PortType::List(item) => format!("Vec<{}>", item.name),
        PortType::Time(_) => "Duration".to_owned(),
        PortType::Named(written) => aliases[written.as_str()].clone(),
    };
    let ty = if is_plain { ty } else { format!("Option<{ty}>") };
    let unused = port.default_key.as_ref().filter(|_| port.default.is_none());
    let unused = unused.map(|key| format!("In the model, its default is the key `{key}`."));
    let remarks = [port.description, unused.as_deref().unwrap_or_default()].map(remark).concat();
    format!("{remarks}    #[{attribute}{options}]{doubt}\n    pub {}: {ty},\n", raw(&field))
}

/// No doc comment, in which rustdoc would take the model's text for markup.
fn remark(text: &str) -> String {
    let is_seen = |letter: &char| letter.escape_debug().len() == 1 || "\"'\\".contains(*letter);
    let text = String::from_iter(text.chars().filter(is_seen));
    if text.is_empty() { text } else { format!("    // {text}\n") }
}

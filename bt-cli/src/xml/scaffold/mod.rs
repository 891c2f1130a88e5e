//! A module of Rust to start from. Text from the files gets into it only as names and literals.

mod nodes;
mod types;

use std::collections::BTreeSet;

use pleach_xml_reader::keys::{Basis, Keys, Type};
use pleach_xml_reader::lints::resembled;
use pleach_xml_reader::literal::Plain;
use pleach_xml_reader::model::Node;
use pleach_xml_reader::names::{Namespace, is_identifier, raw, snake_case, upper_camel_case};
use pleach_xml_reader::project::Project;
use pleach_xml_reader::read::{Builtin, Direction};
use pleach_xml_reader::script::{Expr, Form};

use self::nodes::{PortSketch, Sketch, sketches};
use self::types::Shared;
use super::Files;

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
    fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
        children.tick(0, robot)
    }";

pub fn scaffold(request: &Files, project: &Project, keys: &Keys<'_>) -> String {
    let shared = Shared::new(keys);
    let sketches = sketches(project, &shared);
    let constants = constants(project);
    let mut names = Namespace::default();
    for name in RESERVED.iter().chain(&constants) {
        names.claim((*name).to_owned());
    }
    let main = project.trees.last().map_or("", |tree| &tree.id);

    let mut items = vec![imports(sketches.values()), CONTEXT.to_owned()];
    if !constants.is_empty() {
        let numbered = constants.iter().enumerate();
        let lines = numbered.map(|(value, name)| format!("pub const {name}: i64 = {value};\n"));
        items.push(format!(
            "// The scripts' constants, which need their real values.\n{}",
            String::from_iter(lines)
        ));
    }
    let suspects: BTreeSet<_> =
        project.nodes().filter(|it| resembled(it).is_some()).map(|it| &*it.id).collect();
    let mut mapped = Vec::new();
    for (&id, sketch) in &sketches {
        let is_type_name =
            is_identifier(id) && id.starts_with(char::is_uppercase) && !id.contains('_');
        let name = names.claim(if is_type_name { id.to_owned() } else { upper_camel_case(id) });
        items.push(node(&name, sketch));
        if name != id || suspects.contains(id) || Builtin::named(id).is_some() {
            mapped.push(format!("{id:?} => {name}"));
        }
    }
    let name = names.claim(upper_camel_case(main));
    let paths: Vec<_> =
        request.paths.iter().map(|path| format!("{:?}", path.to_string_lossy())).collect();
    let paths =
        if let [only] = &paths[..] { only.clone() } else { format!("[{}]", paths.join(", ")) };
    let main = request.main.as_ref().map(|id| format!("        main = {id:?},\n"));
    let options = main.unwrap_or_default()
        + &section("keys", &guessed_keys(keys, &shared))
        + &section("nodes", &mapped);
    let options = if options.is_empty() { ";".to_owned() } else { format!(" {{\n{options}    }}") };
    items.push(format!(
        "xml_tree! {{\n    pub tree {name}(robot: &mut Robot) from {paths}{options}\n}}\n"
    ));
    items.join("\n")
}

fn imports<'a>(sketches: impl Iterator<Item = &'a Sketch<'a>> + Clone) -> String {
    let has_actions = sketches.clone().any(|sketch| sketch.is_action);
    let has_controls = sketches.clone().any(|sketch| sketch.is_control);
    let (xml, traits) = match (has_actions, has_controls) {
        (false, false) => ("xml_tree", "Clock"),
        (true, false) => ("{XmlNode, xml_tree}", "{Action, Clock, Status}"),
        (false, true) => ("{XmlNode, xml_tree}", "{Children, Clock, Control, Status}"),
        (true, true) => ("{XmlNode, xml_tree}", "{Action, Children, Clock, Control, Status}"),
    };
    format!("use core::time::Duration;\n\nuse pleach::xml::{xml};\nuse pleach::{traits};\n")
}

fn constants(project: &Project) -> BTreeSet<&str> {
    let scripts = project.nodes().flat_map(Node::scripts);
    let mut pending: Vec<&Expr> = scripts.flat_map(|(script, _)| &script.statements).collect();
    let mut constants = BTreeSet::new();
    while let Some(expr) = pending.pop() {
        pending.extend(expr.operands());
        if let Form::Constant(name) = &expr.form {
            constants.insert(name.as_str());
        }
    }
    constants
}

/// The root keys that only scripts read.
fn guessed_keys(keys: &Keys<'_>, shared: &Shared<'_>) -> Vec<String> {
    let guessed = keys.fields.iter().filter_map(|(&slot, field)| {
        let typing = &keys.types[slot];
        let (Basis::Guess(_), &Type::Plain(guess)) = (typing.basis, &typing.ty) else {
            return None;
        };
        let ty = if shared.needs_number(slot) { Plain::F64 } else { guess };
        Some(format!("{}: {}", raw(field), ty.name()))
    });
    guessed.collect()
}

fn section(name: &str, entries: &[String]) -> String {
    let lines = String::from_iter(entries.iter().map(|entry| format!("            {entry},\n")));
    if entries.is_empty() { lines } else { format!("        {name} {{\n{lines}        }},\n") }
}

fn node(name: &str, sketch: &Sketch<'_>) -> String {
    let mut fields = Namespace::default();
    let ports = String::from_iter(sketch.ports.iter().map(|port| field(port, &mut fields)));
    let body = if ports.is_empty() { ";".to_owned() } else { format!(" {{\n{ports}}}") };
    let mut text = format!("#[derive(XmlNode)]\npub struct {name}{body}\n");
    if sketch.is_action {
        text += &format!("\nimpl Action<Robot> for {name} {{\n    {ACTION}\n}}\n");
    }
    if sketch.is_control {
        text += &format!("\nimpl Control<Robot> for {name} {{\n    {CONTROL}\n}}\n");
    }
    text
}

fn field(port: &PortSketch<'_>, fields: &mut Namespace) -> String {
    let field = fields.claim(snake_case(port.name));
    let name = (field != port.name).then(|| format!("name = {:?}", port.name));
    let default = port.default.map(|text| format!("default = {text:?}"));
    let options = Vec::from_iter(name.into_iter().chain(default)).join(", ");
    let options = if options.is_empty() { options } else { format!("({options})") };
    let (attribute, doubt) = match port.direction {
        Some(Direction::Input) => ("input", ""),
        Some(Direction::Output) => ("output", ""),
        Some(Direction::InOut) => ("inout", ""),
        None => ("inout", " // The files do not say whether this is an input or an output."),
    };
    let is_plain = port.is_required || port.default.is_some();
    let ty = if is_plain { port.ty.to_string() } else { format!("Option<{}>", port.ty) };
    format!("    #[{attribute}{options}]{doubt}\n    pub {}: {ty},\n", raw(&field))
}

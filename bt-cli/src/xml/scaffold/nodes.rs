//! What the files let us tell of the user's nodes.

use std::collections::{BTreeMap, BTreeSet};

use pleach_xml_reader::cpp::Scalar;
use pleach_xml_reader::keys::{Role, mentions};
use pleach_xml_reader::literal::Plain;
use pleach_xml_reader::model::{Given, Kind};
use pleach_xml_reader::project::Project;
use pleach_xml_reader::read::{Category, DeclaredPort, Direction};

use super::types::{PortType, Shared};

#[derive(Default)]
pub struct Sketch<'a> {
    pub category: Option<Category>,
    pub is_action: bool,
    pub is_control: bool,
    pub ports: Vec<PortSketch<'a>>,
}

pub struct PortSketch<'a> {
    pub name: &'a str,
    /// `None` where only keys are given, so that it could be either.
    pub direction: Option<Direction>,
    pub ty: PortType,
    pub is_required: bool,
    pub default: Option<&'a str>,
    /// The key that the model's default names. It is the `default` only where that is sure to compile.
    pub default_key: Option<String>,
    pub description: &'a str,
}

/// Leaves out the IDs that are `shipped`.
pub fn sketches<'a>(
    project: &'a Project,
    shared: &Shared<'a>,
    shipped: &BTreeSet<&str>,
) -> BTreeMap<&'a str, Sketch<'a>> {
    let mut sketches = BTreeMap::<_, Sketch<'_>>::new();
    let mut uses = BTreeMap::<_, (usize, BTreeMap<&str, Vec<&Given>>)>::new();
    for node in project.nodes().filter(|node| !shipped.contains(&*node.id)) {
        let Kind::Own(ports) = &node.kind else { continue };
        let sketch = sketches.entry(node.id.as_str()).or_default();
        sketch.is_action |= node.children.is_empty();
        sketch.is_control |= !node.children.is_empty();
        let (count, givens) = uses.entry(node.id.as_str()).or_default();
        *count += 1;
        ports
            .iter()
            .filter(|given| !given.is_internal())
            .for_each(|given| givens.entry(&given.port).or_default().push(given));
    }
    for ((id, sketch), (count, mut givens)) in sketches.iter_mut().zip(uses.into_values()) {
        let model = project.palette.nodes.get(*id);
        sketch.category = model.and_then(|it| it.category);
        for declared in model.into_iter().flat_map(|it| it.ports.keys()) {
            if declared != "name" && declared != "ID" && !declared.starts_with('_') {
                givens.entry(declared).or_default();
            }
        }
        let ports = givens.into_iter().map(|(name, givens)| {
            let declared = project.palette.port(id, name);
            port(name, &givens, count, declared, shared.port_type(id, name, &givens, declared))
        });
        sketch.ports = ports.collect();
    }
    part_truths_from_numbers(&mut sketches, shared);
    take_default_keys(&mut sketches, project);
    sketches
}

/// A default can name a key if each tree that leaves the port out has that key, on ports of the same type.
fn take_default_keys<'a>(sketches: &mut BTreeMap<&'a str, Sketch<'a>>, project: &'a Project) {
    let port_of = |id: &str, name: &str| sketches.get(id)?.ports.iter().find(|it| it.name == name);
    let mut refused = BTreeSet::new();
    for tree in &project.trees {
        let mut types = BTreeMap::<_, Vec<_>>::new();
        for mention in mentions(tree) {
            let port = match mention.role {
                Role::Port { node, port } => port_of(node, port),
                _ => None,
            };
            types.entry(mention.key).or_default().push(port.map(|it| &it.ty));
        }
        for node in tree.root.descendants() {
            for port in sketches.get(&*node.id).into_iter().flat_map(|it| &it.ports) {
                let Some(key) = &port.default_key else { continue };
                let types = types.get(&**key).map_or(&[][..], Vec::as_slice);
                let fits = types.contains(&Some(&port.ty))
                    && types.iter().flatten().all(|&ty| *ty == port.ty);
                if !fits && node.ports().iter().all(|given| given.port != port.name) {
                    refused.insert((node.id.as_str(), port.name));
                }
            }
        }
    }
    for (id, sketch) in sketches {
        let open = sketch.ports.iter_mut().filter(|port| !refused.contains(&(*id, port.name)));
        for port in open.filter(|port| port.default_key.is_some()) {
            port.default = project.palette.port(id, port.name).and_then(|it| it.default.as_deref());
        }
    }
}

/// A truth and a number cannot share a key, but text can share one with either.
fn part_truths_from_numbers<'a>(sketches: &mut BTreeMap<&'a str, Sketch<'a>>, shared: &Shared<'a>) {
    let ports =
        sketches.iter_mut().flat_map(|(id, it)| it.ports.iter_mut().map(move |port| (id, port)));
    let mut scalars = Vec::new();
    for (id, port) in ports {
        if let (Some(group), PortType::Scalar(scalar)) = (shared.group(id, port.name), &mut port.ty)
        {
            scalars.push((group, scalar));
        }
    }
    let built_in = |wanted: fn(Plain) -> bool| -> BTreeSet<_> {
        shared
            .built_in
            .iter()
            .filter(|(_, plain)| wanted(*plain))
            .map(|&(group, _)| group)
            .collect()
    };
    let (truths, mut numbers) =
        (built_in(|plain| plain == Plain::Bool), built_in(Plain::is_number));
    numbers.extend(scalars.iter().filter(|(_, it)| it.plain.is_number()).map(|(group, _)| group));
    for (group, scalar) in scalars {
        if (scalar.plain == Plain::Bool && numbers.contains(&group))
            || (scalar.plain.is_number() && truths.contains(&group))
        {
            *scalar = Scalar::of(Plain::String);
        }
    }
}

fn port<'a>(
    name: &'a str,
    givens: &[&Given],
    uses: usize,
    declared: Option<&'a DeclaredPort>,
    ty: PortType,
) -> PortSketch<'a> {
    let is_filled = |given: &&&Given| given.literal() != Some("");
    let has_literal = givens.iter().filter(is_filled).any(|given| given.key().is_none());
    let direction = match declared.map(|declared| declared.direction) {
        Some(Direction::Output) | None if has_literal => Some(Direction::Input),
        direction => direction,
    };
    let is_input = direction == Some(Direction::Input);
    let is_text =
        matches!(ty, PortType::Named(_) | PortType::Scalar(Scalar { plain: Plain::String, .. }));
    let default = declared.and_then(|declared| {
        let text = declared.default.as_deref()?;
        // Nav2's model writes text as C++ does.
        let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = unquoted.filter(|_| is_text).unwrap_or(text);
        let is_literal = Given::new(name, text, declared.place).key().is_none();
        (is_input && is_literal && ty.reads(text)).then_some(text)
    });
    let filled = givens.iter().filter(|given| is_text || is_filled(given)).count();
    let default_key = declared.and_then(|declared| {
        Given::new(name, declared.default.as_deref()?, declared.place).key().map(str::to_owned)
    });
    let (is_required, description) =
        (is_input && filled == uses, declared.map_or("", |it| &it.description));
    PortSketch { name, direction, ty, is_required, default, default_key, description }
}

//! Holds the user's nodes against a `TreeNodesModel`, for want of their Rust types.

use crate::cpp::PortType;
use crate::keys::{Keys, Role};
use crate::literal::is_name;
use crate::model::{Given, Kind, Node};
use crate::nav2;
use crate::project::Project;
use crate::read::{Category, DeclaredNode, Direction};
use crate::report::{MAX_REPORTS, listed, nearest};
use crate::source::{Place, brief};

/// Finds nothing if no model lists any node.
pub fn against_model(project: &Project) -> Vec<(Place, String)> {
    let nodes = &project.palette.nodes;
    let own = project.nodes().filter(|node| matches!(node.kind, Kind::Own(_)) && !nodes.is_empty());
    let findings = own.flat_map(|node| match nodes.get(&node.id) {
        Some(declared) => {
            let ports = node.ports().iter().filter(|given| !given.is_internal());
            let ports = ports.filter_map(|given| Some((given.place, port(node, given, declared)?)));
            children(node, declared)
                .map(|message| (node.place, message))
                .into_iter()
                .chain(ports)
                .collect()
        }
        None if nav2::ports(&node.id).is_some() => against_nav2(node),
        None => {
            let fix = nearest(&node.id, nodes.keys().map(String::as_str))
                .map_or("add it there".to_owned(), |meant| format!("did you mean `{meant}`?"));
            vec![(
                node.place,
                format!("`{}` is not in the `TreeNodesModel`; {fix}", brief(&node.id)),
            )]
        }
    });
    findings.take(MAX_REPORTS).collect()
}

fn against_nav2(node: &Node) -> Vec<(Place, String)> {
    let known = nav2::ports(&node.id).unwrap_or_default();
    let strays = node.ports().iter().filter(|it| !it.is_internal() && !known.contains(&&*it.port));
    let strays = strays.map(|given| {
        let (id, name) = (&node.id, brief(&given.port));
        (given.place, format!("`{id}` has no port `{name}`; {}", fix(given, known.iter().copied())))
    });
    strays.chain(children_in_nav2(node).map(|message| (node.place, message))).collect()
}

/// A model can say no more than that a node is a control.
fn children_in_nav2(node: &Node) -> Option<String> {
    let count = node.children.len();
    let wanted = match nav2::children(&node.id) {
        Some(wanted) if wanted == count => return None,
        Some(1) => "one child".to_owned(),
        Some(wanted) => format!("{wanted} children"),
        None if count == 0 && nav2::ports(&node.id).is_some() => "at least one child".to_owned(),
        None => return None,
    };
    Some(format!("Nav2's `{}` takes {wanted}, and this has {count}", node.id))
}

fn fix<'a>(stray: &Given, ports: impl Iterator<Item = &'a str> + Clone) -> String {
    nearest(&stray.port, ports.clone())
        .map_or(format!("it has {}", listed(ports)), |meant| format!("did you mean `{meant}`?"))
}

/// The ports that share a key with an earlier one, whose type is another and does not convert.
pub fn clashing_ports(project: &Project, keys: &Keys<'_>) -> Vec<(Place, String)> {
    let clashes = keys.scopes.slots.iter().filter_map(|slot| {
        let mut typed = slot.mentions.iter().filter_map(|(_, mention)| {
            let Role::Port { node, port } = mention.role else { return None };
            let written = project.palette.port(node, port)?.ty.as_deref()?;
            Some((mention.place, written, PortType::parse(written)?))
        });
        let (origin, first, ty) = typed.next()?;
        let (place, second, _) = typed.find(|(.., other)| other.clashes_with(&ty))?;
        let (key, origin) = (brief(slot.name), project.sources.position(origin));
        let (first, second) = (brief(first), brief(second));
        let clash =
            format!("the key `{key}` is `{first}`, from {origin}, but this port is `{second}`");
        Some((place, format!("{clash}; give them one type, or use two keys")))
    });
    clashes.take(MAX_REPORTS).collect()
}

fn children(node: &Node, declared: &DeclaredNode) -> Option<String> {
    let (category, count) = (declared.category?, node.children.len());
    let wanted = match category {
        Category::Action | Category::Condition if count > 0 => "no children",
        Category::Decorator if count != 1 => "one child",
        Category::Control if count == 0 => "at least one child",
        Category::Control => return children_in_nav2(node),
        _ => return None,
    };
    Some(format!(
        "`{}` is listed as `<{category:?}>`, which takes {wanted}, and has {count}",
        brief(&node.id)
    ))
}

fn port(node: &Node, given: &Given, declared: &DeclaredNode) -> Option<String> {
    let (id, name) = (brief(&node.id), brief(&given.port));
    let Some(port) = declared.ports.get(&given.port) else {
        let fix = fix(given, declared.ports.keys().map(String::as_str));
        return Some(format!("`{id}` has no port `{name}` in the `TreeNodesModel`; {fix}"));
    };
    let text = given.literal().filter(|text| !text.is_empty())?;
    if port.direction == Direction::Output {
        return Some(format!(
            "`{name}` is an output, so it takes a key; put the key's name in braces"
        ));
    }
    let written = port.ty.as_deref()?;
    // A name may be that of a constant.
    (!PortType::parse(written)?.reads(text) && !is_name(text)).then(|| {
        format!(
            "`{name}` cannot be `{}`; write a value of its type, `{}`",
            brief(text),
            brief(written)
        )
    })
}

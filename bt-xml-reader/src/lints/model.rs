//! Holds the user's nodes against a `TreeNodesModel`, for want of their Rust types.

use crate::cpp::PortType;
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
        None if nav2::is_shipped(node) => Vec::new(),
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

fn children(node: &Node, declared: &DeclaredNode) -> Option<String> {
    let (category, count) = (declared.category?, node.children.len());
    let wanted = match category {
        Category::Action | Category::Condition if count > 0 => "no children",
        Category::Decorator if count != 1 => "one child",
        Category::Control if count == 0 => "at least one child",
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
        let names = declared.ports.keys().map(String::as_str);
        let fix = nearest(&given.port, names.clone())
            .map_or(format!("it has {}", listed(names)), |meant| {
                format!("did you mean `{meant}`?")
            });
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

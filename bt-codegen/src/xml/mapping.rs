//! Whether each of the user's nodes has a meaning in Rust, as far as a macro can tell.

use std::collections::{BTreeMap, BTreeSet};

use pleach_xml_reader::lints::{is_used_as, resembled};
use pleach_xml_reader::model::Kind;
use pleach_xml_reader::names::{is_identifier, upper_camel_case};
use pleach_xml_reader::project::Project;
use pleach_xml_reader::report::Reports;
use pleach_xml_reader::source::brief;

use crate::parse::xml::Meaning;

pub fn check(project: &Project, nodes: &[(String, Meaning)], reports: &mut Reports) {
    let meanings = BTreeMap::from_iter(nodes.iter().map(|(id, meaning)| (id, meaning)));
    let mut reported = BTreeSet::new();
    for node in project.nodes() {
        let Kind::Own(ports) = &node.kind else { continue };
        let (id, fix) = (brief(&node.id), || {
            format!("`nodes {{ {:?} => {} }}`", brief(&node.id), upper_camel_case(&brief(&node.id)))
        });
        let as_type = "map it to a type with `#[derive(XmlNode)]`";
        let slip = || {
            resembled(node)
                .filter(|it| is_used_as(node, it) && !project.palette.nodes.contains_key(&node.id))
        };
        let (place, message) =
            match (meanings.get(&node.id), ports.iter().find(|it| it.literal() != Some(""))) {
                (Some(Meaning::Leaf(_)), _) if !node.children.is_empty() => (
                    node.place,
                    format!("`{id}` has children, and `nodes` makes it a leaf; {as_type}"),
                ),
                (Some(Meaning::Leaf(_)), Some(given)) => {
                    let port = brief(&given.port);
                    (
                        given.place,
                        format!(
                            "`{id}` has no port `{port}`, since `nodes` makes it a leaf; {as_type}"
                        ),
                    )
                }
                (Some(_), _) => continue,
                (None, _) if !is_identifier(&node.id) => (
                    node.place,
                    format!(
                        "`{id}` cannot be the name of a type; give it one in the macro: {}",
                        fix()
                    ),
                ),
                (None, _) => {
                    let Some(meant) = slip() else { continue };
                    let doubt = format!("`{id}` is not built in; did you mean `{}`?", meant.name);
                    (node.place, format!("{doubt} If it is yours, say so in the macro: {}", fix()))
                }
            };
        if reported.insert(message.clone()) {
            reports.error(place, message);
        }
    }
}

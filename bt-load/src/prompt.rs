//! What a `TreeNodesModel` has no place for, and whoever writes a mission has to know.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use pleach_xml::private::Sort;
use pleach_xml_reader::read::Builtin;

use crate::Borrows;
use crate::catalog::{Catalog, Meaning};
use crate::types::short;

impl<F: Borrows> Catalog<F> {
    #[doc(hidden)]
    pub fn prompt(&self) -> String {
        let nodes = Vec::from_iter(self.nodes.iter().filter_map(|(id, meaning)| match meaning {
            Meaning::Node(node) => Some((id, node)),
            Meaning::Condition(_) | Meaning::Work(_) | Meaning::Tree(..) => None,
        }));
        let controls = nodes
            .iter()
            .filter_map(|(id, it)| Some(format!("{id}{}", children(it.children.as_ref()?))));
        let builtins = Builtin::all().map(|it| {
            let ports = String::from_iter(it.ports.iter().map(|port| format!(" {port}=\"..\"")));
            format!("{}{ports}{}", it.name, children(&it.children))
        });
        let ports = nodes.iter().flat_map(|(_, it)| it.ports.iter().zip(&it.types));
        let types = ports.map(|(port, it)| (port.ty.to_owned(), it.ty.id));
        let types = types.chain(self.keys.values().map(|(name, ty)| (short(name), ty.id)));
        let enums = BTreeMap::from_iter(types)
            .into_iter()
            .filter_map(|(name, id)| Some(format!("{name}: {}", self.variants_of(id)?.join(", "))));
        let keys = self.keys.iter().map(|(name, (ty, _))| format!("{{{name}}}: {}", short(ty)));
        let constants = self
            .constants
            .iter()
            .map(|(name, it)| format!("{name}: {}", short((**it).type_name())));
        [
            format!("Write a behaviour tree in BehaviorTree.CPP's XML, format 4, with these nodes:\n\n{}", self.tree_nodes_model()),
            section("Of those, these have children", controls),
            section("These are built in", builtins),
            section("These types have a fixed set of values", enums),
            section("The program has these keys", keys),
            section("These constants can be named", constants),
        ]
        .concat()
    }

    fn variants_of(&self, id: TypeId) -> Option<&'static [&'static str]> {
        if let Sort::Variants(names) = self.known(id)?.class.scalar()? { Some(names) } else { None }
    }
}

fn children(allowed: &RangeInclusive<usize>) -> String {
    match ((*allowed.start()).max(1), *allowed.end()) {
        (_, 0) => String::new(),
        (1, 1) => " (1 child)".to_owned(),
        (least, most) if least == most => format!(" ({least} children)"),
        (least, usize::MAX) => format!(" ({least} or more children)"),
        (least, most) => format!(" ({least} to {most} children)"),
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines = String::from_iter(lines.map(|line| format!("- {line}\n")));
    if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
}

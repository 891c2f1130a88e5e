//! What `TreeNodesModel` says of nodes and subtrees. It is often stale, so it only fills gaps.

use std::collections::BTreeMap;

use super::document::Element;
use crate::source::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Input,
    Output,
    InOut,
}

pub struct DeclaredPort {
    pub direction: Direction,
    /// In C++.
    pub ty: Option<String>,
    pub default: Option<String>,
    pub description: String,
    pub place: Place,
}

pub type DeclaredPorts = BTreeMap<String, DeclaredPort>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Category {
    Action,
    Condition,
    Decorator,
    Control,
}

#[derive(Default)]
pub struct DeclaredNode {
    /// `None` for a tag of an editor's own.
    pub category: Option<Category>,
    pub ports: DeclaredPorts,
}

#[derive(Default)]
pub struct Palette {
    pub nodes: BTreeMap<String, DeclaredNode>,
    pub subtrees: BTreeMap<String, DeclaredPorts>,
}

impl Palette {
    pub fn add(&mut self, model: &Element) {
        for entry in &model.children {
            let Some(id) = entry.value("ID") else { continue };
            let ports = entry.children.iter().filter_map(port);
            if entry.name.starts_with("SubTree") {
                self.subtrees.entry(id.to_owned()).or_default().extend(ports);
                continue;
            }
            let node = self.nodes.entry(id.to_owned()).or_default();
            node.ports.extend(ports);
            node.category = match entry.name.as_str() {
                "Action" => Some(Category::Action),
                "Condition" => Some(Category::Condition),
                "Decorator" => Some(Category::Decorator),
                "Control" => Some(Category::Control),
                _ => None,
            };
        }
    }

    pub fn port(&self, node: &str, port: &str) -> Option<&DeclaredPort> {
        self.nodes.get(node)?.ports.get(port)
    }
}

fn port(element: &Element) -> Option<(String, DeclaredPort)> {
    let direction = match element.name.as_str() {
        "input_port" => Direction::Input,
        "output_port" => Direction::Output,
        "inout_port" | "bidirectional_port" => Direction::InOut,
        _ => return None,
    };
    let [ty, default] = ["type", "default"].map(|name| element.value(name).map(str::to_owned));
    let place = element.attribute("default").map_or(element.place, |default| default.place);
    let port = DeclaredPort { direction, ty, default, description: element.prose(), place };
    Some((element.value("name")?.to_owned(), port))
}

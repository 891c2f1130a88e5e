//! What Nav2's nodes need beyond their ports.
//!
//! `PipelineSequence` and `NonblockingSequence` tick a child that has succeeded again without a reset.
//! Such a *kept stage* is not asked its preconditions, and a `RateController` or a `SingleTrigger`
//! behaves differently as one. The parent tells its stages through a key that no file can name, with a
//! bit for each. A type of the user's by such a name lacks the ports, so the key stays unset.

use crate::model::{Argument, Given, KeyName, Kind, Node};
use crate::operation::Operation;

/// The nodes of `pleach::xml::nav2`, with their ports.
pub const NODES: [(&str, &[&str]); 7] = [
    ("NonblockingSequence", &[]),
    ("PersistentSequence", &["current_child_idx"]),
    ("PipelineSequence", &[]),
    ("RateController", &["hz"]),
    ("RecoveryNode", &["number_of_retries"]),
    ("RoundRobin", &["wrap_around"]),
    ("SingleTrigger", &[]),
];

pub fn ports(id: &str) -> Option<&'static [&'static str]> {
    NODES.iter().find(|(name, _)| *name == id).map(|&(_, ports)| ports)
}

/// How many children the node of this name takes, unless any number will do.
pub fn children(id: &str) -> Option<usize> {
    match id {
        "RateController" | "SingleTrigger" => Some(1),
        "RecoveryNode" => Some(2),
        _ => None,
    }
}

pub const ROUND_ROBIN_DOUBT: &str = "this `RoundRobin` means two things: in Humble, Jazzy and Kilted it \
    wraps around, and in later releases of Nav2 it fails after its last child, even if that succeeded; \
    add `wrap_around=\"true\"` or `\"false\"`, or use that of your release, such as `nav2::jazzy::RoundRobin`, which for the command is `--nav2 jazzy`";

/// Whether the node has a port and children as the one of its name in `pleach::xml::nav2` does.
pub fn is_shipped(node: &Node) -> bool {
    let Some(ports) = ports(&node.id) else { return false };
    let is_known = |given: &Given| given.is_internal() || ports.contains(&given.port.as_str());
    matches!(node.kind, Kind::Own(_))
        && !node.children.is_empty()
        && node.ports().iter().all(is_known)
}

/// Whether the node of this name passes a skip on, and can get one. `children` says which can be skipped.
pub fn can_skip(id: &str, children: &[bool]) -> bool {
    match id {
        "PipelineSequence" | "RoundRobin" => !children.contains(&false),
        "RateController" | "RecoveryNode" | "SingleTrigger" => children.first() == Some(&true),
        _ => false,
    }
}

/// Whether it is a `RoundRobin` whose meaning depends on the release.
pub fn is_in_doubt(node: &Node) -> bool {
    let is_blank = |given: &Given| given.literal() == Some("");
    node.id == "RoundRobin" && is_shipped(node) && node.ports().iter().all(is_blank)
}

/// Adds the internal ports to the nodes of one tree.
pub fn connect(root: &mut Node) {
    let mut parents = 0;
    root.visit_mut(&mut |node| match node.id.as_str() {
        "PipelineSequence" | "NonblockingSequence" if is_shipped(node) => {
            parents += 1;
            connect_stages(node, format!(" stages {parents}"));
        }
        "PersistentSequence" if is_shipped(node) => {
            if let Some(key) = node.ports().iter().find_map(Given::key).map(str::to_owned) {
                give(node, "next child", Argument::Key(key));
            }
        }
        _ => {}
    });
}

fn connect_stages(parent: &mut Node, name: String) {
    let key = KeyName { name, place: parent.place };
    for (stage, child) in (0..u64::BITS).zip(&mut parent.children) {
        let hooks = std::mem::take(&mut child.hooks).into_iter().map(|(hook, asked)| {
            let Some(reply) = hook.lets_pass() else { return (hook, asked) };
            (hook, Operation::UnlessKept { key: key.clone(), stage, reply, asked: Box::new(asked) })
        });
        child.hooks = hooks.collect();
        if matches!(child.id.as_str(), "RateController" | "SingleTrigger") && is_shipped(child) {
            give(child, "kept stages", Argument::Key(key.name.clone()));
            give(child, "own stage", Argument::Literal(stage.to_string()));
        }
    }
    give(parent, "kept stages", Argument::Key(key.name));
}

fn give(node: &mut Node, port: &str, argument: Argument) {
    if let Kind::Own(ports) = &mut node.kind {
        ports.push(Given { port: port.to_owned(), argument, place: node.place });
    }
}

//! What is allowed, but hardly meant.

use std::collections::{BTreeMap, BTreeSet};

use super::keys::{Keys, Role};
use super::model::{Kind, Node};
use super::project::Project;
use super::read::Builtin;
use super::report::{Reports, nearest};
use super::script::{Comparison, Form};
use super::source::{Place, brief};

/// A key of a subtree that nothing reads, provided that these ports are all outputs.
pub struct Unread<'a> {
    pub place: Place,
    pub message: String,
    /// Nodes with their ports.
    pub ports: BTreeSet<(&'a str, &'a str)>,
}

pub fn idle_statements(project: &Project, reports: &mut Reports) {
    for (script, is_condition) in project.nodes().flat_map(Node::scripts) {
        let statements = &script.statements[..script.statements.len() - usize::from(is_condition)];
        for statement in statements.iter().filter(|statement| !statement.assigns()) {
            let message = match &statement.form {
                Form::Compare(signs, _) if signs == &[Comparison::Equal] => {
                    "this only compares, so it does nothing; to assign, write `=` for `==`"
                }
                _ => "this assigns to no key, so it does nothing; to assign, write `key := value`",
            };
            reports.warn(statement.place, message);
        }
    }
}

/// Warns of a subtree's keys that are never set, and gives those that may never be read.
pub fn one_sided_keys<'a>(
    project: &Project,
    keys: &Keys<'a>,
    reports: &mut Reports,
) -> Vec<Unread<'a>> {
    let mut unread = BTreeMap::new();
    for slot in keys.scopes.slots.iter().filter(|slot| slot.scope != keys.scopes.root) {
        let Some(&(_, first)) = slot.mentions.first() else { continue };
        let ports = slot.roles().filter_map(|role| match role {
            Role::Port { node, port } => Some((node, port)),
            _ => None,
        });
        let ports: BTreeSet<_> = ports.collect();
        let (is_read, is_written) = (slot.roles().any(Role::reads), slot.roles().any(Role::writes));
        let message = |fault: &str| {
            let (key, tree) = (brief(slot.name), brief(&project.trees[slot.scope.tree].id));
            format!(
                "`{key}` is {fault} inside `{tree}`; to share it, add `{key}=\"{{{key}}}\"` to the `<SubTree>`"
            )
        };
        if is_read && !is_written && ports.is_empty() && slot.constant.is_none() {
            reports.warn(first.place, message("read and never written"));
        } else if !is_read && (is_written || !ports.is_empty()) && !slot.name.starts_with('_') {
            unread.entry(first.place).or_insert_with(|| {
                let message = message("written and never read") + ", or else begin it with `_`";
                Unread { place: first.place, message, ports }
            });
        }
    }
    unread.into_values().collect()
}

/// The built-in node for which the ID of one of the user's could be a slip.
pub fn resembled(node: &Node) -> Option<&'static Builtin> {
    if !matches!(node.kind, Kind::Own(_)) || Builtin::named(&node.id).is_some() {
        return None;
    }
    let names = Builtin::all().map(|builtin| builtin.name);
    let meant = nearest(&node.id, names.chain(["RetryUntilSuccesful", "SequenceStar"]))?;
    // `Repeater` is a word of its own.
    Builtin::named(meant).filter(|_| node.id.strip_prefix(meant).is_none_or(|more| more.len() < 2))
}

/// Whether the node also has the children and the ports of the one that it resembles.
pub fn is_used_as(node: &Node, builtin: &Builtin) -> bool {
    let Kind::Own(ports) = &node.kind else { return false };
    builtin.children.contains(&node.children.len())
        && ports.iter().all(|given| builtin.ports.contains(&given.port.as_str()))
        && (!ports.is_empty() || builtin.ports.is_empty() || !node.children.is_empty())
}

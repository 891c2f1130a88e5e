//! What is allowed, but hardly meant.

mod keys;
mod model;
mod slips;

use std::collections::BTreeSet;

pub use self::keys::{OneSided, PortKind, indirect_keys, one_sided_keys};
pub use self::model::{against_model, clashing_ports};
use super::keys::mentions;
use super::literal::Literal;
use super::model::{Given, Kind, Node, Sharing, Tree};
use super::operation::Operation;
use super::project::Project;
use super::read::Builtin;
use super::report::{MAX_REPORTS, Reports, nearest};
use super::script::{Comparison, Form};
use super::source::brief;

/// Those that need no knowledge of the user's nodes.
pub fn doubts(project: &Project, reports: &mut Reports) {
    idle_statements(project, reports);
    assigning_conditions(project, reports);
    misspelt_remappings(project, reports);
    equal_cases(project, reports);
    unbraced_variables(project, reports);
}

fn unbraced_variables(project: &Project, reports: &mut Reports) {
    for node in project.nodes() {
        let Kind::Switch(Operation::Switch { variable, cases, .. }) = &node.kind else { continue };
        let is_never_met = |text: &&str| {
            text.starts_with(char::is_lowercase)
                && cases.iter().all(|case| case.literal().is_some_and(|case| case != *text))
        };
        if let Some(text) = variable.literal().filter(is_never_met).map(brief) {
            let message = format!(
                "`{text}` is text here, so no case is ever taken; for the key, write `{{{text}}}`"
            );
            reports.warn(variable.place, message);
        }
    }
}

/// As in BehaviorTree.CPP, the text `1.10` takes the case `1.1`.
fn equal_cases(project: &Project, reports: &mut Reports) {
    for node in project.nodes() {
        let Kind::Switch(Operation::Switch { cases, .. }) = &node.kind else { continue };
        let number = |case: &Given| {
            let number = case.literal().filter(|it| it.trim() == *it).map(Literal::of)?;
            number.is_number().then(|| number.whole().map_or(number, Literal::Whole))
        };
        for (position, case) in cases.iter().enumerate().filter(|(_, it)| number(it).is_some()) {
            let is_twin =
                |it: &&Given| number(it) == number(case) && it.literal() != case.literal();
            if let Some(Given { port, .. }) = cases[..position].iter().find(is_twin) {
                let message =
                    format!("this case is never taken, since `{port}` is the same number");
                reports
                    .warn(case.place, format!("{message}; to compare text, put a letter in both"));
            }
        }
    }
}

fn idle_statements(project: &Project, reports: &mut Reports) {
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

fn assigning_conditions(project: &Project, reports: &mut Reports) {
    let conditions =
        project.nodes().flat_map(Node::scripts).filter(|&(_, is_condition)| is_condition);
    for last in conditions.filter_map(|(script, _)| script.statements.last()) {
        if matches!(last.form, Form::Assign { is_plain: true, .. }) {
            reports.warn(last.place, "this condition assigns to its key; to compare, write `==`");
        }
    }
}

/// A stale attribute of a `SubTree` is common and does no harm, so only a likely slip is reported.
fn misspelt_remappings(project: &Project, reports: &mut Reports) {
    let named = Vec::from_iter(project.trees.iter().map(named_keys));
    let ports = project.nodes().filter_map(Node::subtree).flat_map(|subtree| {
        let keys = named[subtree.tree].iter();
        keys.flat_map(move |keys| subtree.ports.iter().map(move |given| (subtree, given, keys)))
    });
    let unused = ports.filter(|(_, given, keys)| !keys.contains(given.port.as_str()));
    for (subtree, given, keys) in unused.take(MAX_REPORTS) {
        if let Some(meant) = nearest(&given.port, keys.iter().copied()) {
            let (tree, port) = (brief(&project.trees[subtree.tree].id), brief(&given.port));
            reports.warn(
                given.place,
                format!("`{tree}` has no key `{port}`; did you mean `{meant}`?"),
            );
        }
    }
}

/// All keys of a tree, unless it shares them with a subtree, which may have more.
fn named_keys(tree: &Tree) -> Option<BTreeSet<&str>> {
    let mut keys = BTreeSet::from_iter(mentions(tree).into_iter().map(|mention| mention.key));
    for subtree in tree.root.descendants().filter_map(Node::subtree) {
        if subtree.sharing != Sharing::None {
            return None;
        }
        keys.extend(subtree.ports.iter().filter_map(Given::key));
    }
    Some(keys)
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

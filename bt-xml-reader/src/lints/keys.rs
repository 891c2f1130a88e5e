//! Keys that are hardly meant as they are written.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::slips::{Spellings, has_other_letter};
use crate::keys::{Keys, Role, Scope, Slot};
use crate::model::{Kind, Node, is_internal_key};
use crate::operation::Operation;
use crate::project::Project;
use crate::report::{MAX_REPORTS, Reports, Severity};
use crate::source::{Place, brief};

/// A key that is only written or only read, provided that its ports are all of one kind, and that no
/// port has it as its default.
pub struct OneSided<'a> {
    pub key: &'a str,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// Nodes with their ports.
    pub ports: BTreeSet<(&'a str, &'a str)>,
    pub kind: PortKind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PortKind {
    Output,
    Input,
    /// An input that is not optional, and has no default.
    RequiredInput,
}

/// A warning for such a key of a subtree, and a report of one that looks like another misspelt.
/// `allowed` are the names that the user has listed, and `how` says how to list one.
pub fn one_sided_keys<'a>(
    project: &'a Project,
    keys: &Keys<'a>,
    allowed: &BTreeSet<String>,
    how: impl Fn(&str) -> String,
) -> Vec<OneSided<'a>> {
    let mut found = misspelt(project, keys, allowed, how);
    let mut reported = BTreeSet::from_iter(found.iter().map(|it| (it.place, it.kind)));
    for slot in keys.scopes.slots.iter().filter(|slot| !is_internal_key(slot.name)) {
        let Some(((user, _), (_, first))) = keys.scopes.user(slot.scope).zip(slot.mentions.first())
        else {
            continue;
        };
        let ports = ports(slot);
        let (is_read, is_written) = (slot.roles().any(Role::reads), slot.roles().any(Role::writes));
        let mut add = |kind: PortKind, fault: &str, more: &str| {
            if reported.insert((first.place, kind)) {
                let (key, tree) = (brief(slot.name), brief(&project.trees[slot.scope.tree].id));
                let fix =
                    format!("to share it, add `{key}=\"{{{key}}}\"` to the `<SubTree>`{more}");
                found.push(OneSided {
                    key: slot.name,
                    severity: Severity::Warning,
                    place: first.place,
                    message: format!("`{key}` is {fault} inside `{tree}`; {fix}"),
                    ports: ports.clone(),
                    kind,
                });
            }
        };
        if !is_written && (is_read || !ports.is_empty()) && slot.constant.is_none() {
            // An optional input may be left unset on purpose, but hardly beside a key of its name.
            let has_namesake = keys.scopes.find(user, slot.name).is_some();
            let kind = if has_namesake { PortKind::Input } else { PortKind::RequiredInput };
            add(kind, "read and never written", "");
        }
        if !is_read && (is_written || !ports.is_empty()) && !slot.name.starts_with('_') {
            add(PortKind::Output, "written and never read", ", or else begin it with `_`");
        }
    }
    found
}

fn ports<'a>(slot: &Slot<'a>) -> BTreeSet<(&'a str, &'a str)> {
    let ports = slot.roles().filter_map(|role| match role {
        Role::Port { node, port } => Some((node, port)),
        _ => None,
    });
    ports.collect()
}

/// What alone is done with a key. So it may be a slip, if its ports are of the right kind.
#[derive(Clone, Copy, PartialEq)]
enum Only {
    Read,
    AssignedPlainly,
    Written,
}

impl Only {
    fn all_of(slot: &Slot<'_>) -> impl Iterator<Item = Self> + use<> {
        let is_plain = |role| matches!(role, Role::Assigned { is_plain: true, .. });
        let (is_read, is_written) = (slot.roles().any(Role::reads), slot.roles().any(Role::writes));
        let is_assigned_plainly = is_written && slot.roles().all(is_plain);
        let is_only_written = !is_read && !is_assigned_plainly && !slot.name.starts_with('_');
        let doubts = [
            (Self::Read, !is_written),
            (Self::AssignedPlainly, is_assigned_plainly),
            (Self::Written, is_only_written),
        ];
        doubts.into_iter().filter_map(|(doubt, is_so)| is_so.then_some(doubt))
    }

    /// The program may read a key that the files only write, so that is no error.
    fn report(self) -> (Severity, PortKind, &'static str) {
        match self {
            Self::Read => (Severity::Error, PortKind::Input, "is only read"),
            Self::AssignedPlainly => {
                (Severity::Error, PortKind::Input, "is only assigned with `=`")
            }
            Self::Written => (Severity::Warning, PortKind::Output, "is only written"),
        }
    }
}

fn misspelt<'a>(
    project: &'a Project,
    keys: &Keys<'a>,
    allowed: &BTreeSet<String>,
    how: impl Fn(&str) -> String,
) -> Vec<OneSided<'a>> {
    let (scopes, slots) = (&keys.scopes, &keys.scopes.slots);
    let doubts = Vec::from_iter(slots.iter().enumerate().map(|(index, slot)| {
        let is_set = keys.declared.contains(&index) || slot.constant.is_some();
        Vec::from_iter(Only::all_of(slot).filter(|_| !is_set && !allowed.contains(slot.name)))
    }));
    let is_wrong = |slot: usize| doubts[slot].iter().any(|&doubt| doubt != Only::Written);
    let has_ports = Vec::from_iter(slots.iter().map(|slot| !ports(slot).is_empty()));
    // Of two that are both in doubt, the one that is named more often, or first, is meant.
    let standing = |slot: usize| (slots[slot].mentions.len(), Reverse(slot));
    let subtrees = project.nodes().filter_map(Node::subtree);
    let given = BTreeSet::from_iter(
        subtrees.flat_map(|it| it.ports.iter().map(|given| (it.tree, given.port.as_str()))),
    );
    let mut near = Near::new(keys, &given);
    let (mut found, mut reported) = (Vec::new(), BTreeSet::new());
    for (index, slot) in slots.iter().enumerate() {
        for &doubt in &doubts[index] {
            let is_meant = |other: usize| match doubt {
                _ if other == index => false,
                // One that nothing writes is reported itself.
                Only::Written => {
                    !is_wrong(other) && !doubts[other].contains(&doubt)
                        || has_ports[other] && slots[other].mentions.len() > slot.mentions.len()
                }
                _ => !is_wrong(other) || has_ports[other] || standing(other) > standing(index),
            };
            let mut meant = |(scope, name): (Scope, &'a str)| {
                let ports = scopes.user(scope).map_or(&[][..], |(_, subtree)| &subtree.ports);
                let near = near.names(scope.tree, name).iter();
                // Keys that are only written are common, and so are words such as `code` and `mode`.
                let near = near.filter(|it| doubt != Only::Written || !has_other_letter(name, it));
                let near = near.filter_map(|&near| {
                    match scopes.find(scope, near) {
                        // Another use of the subtree may give it.
                        Some(_)
                            if given.contains(&(scope.tree, name))
                                && doubt == Only::Read
                                && slot.scope == scope =>
                        {
                            None
                        }
                        Some(other) => is_meant(other).then(|| (is_wrong(other), near)),
                        // The `SubTree` gives it, and nothing in the subtree takes it.
                        None => (doubt == Only::Read && ports.iter().any(|it| it.port == near))
                            .then_some((false, near)),
                    }
                });
                let (_, near) = near.min()?;
                Some((name, near, scopes.find(scope, near).is_none()))
            };
            // It may be misspelt in a subtree that was meant to share it with its user.
            let slip = slot.mentions.iter().find_map(|&(scope, mention)| {
                let names = [(scope, mention.key), (slot.scope, slot.name)];
                Some((mention.place, names.into_iter().find_map(&mut meant)?))
            });
            let (severity, kind, what) = doubt.report();
            let Some((place, (key, meant, is_given))) =
                slip.filter(|it| reported.insert((it.0, kind)))
            else {
                continue;
            };
            let (key, meant, listing) = (brief(key), brief(meant), how(&brief(slot.name)));
            let fix = match is_given {
                true => format!("its `<SubTree>` gives `{meant}`, so spell the two alike."),
                false => format!("did you mean `{meant}`?"),
            };
            let message = format!("`{key}` {what}; {fix} If it is a key of its own, {listing}");
            let ports = ports(slot);
            found.push(OneSided { key: slot.name, severity, place, message, ports, kind });
        }
        if found.len() >= 2 * MAX_REPORTS {
            break;
        }
    }
    found
}

/// The names in each tree that are a slip from another, found once for all its uses.
struct Near<'a> {
    spellings: BTreeMap<usize, Spellings<'a>>,
    found: BTreeMap<(usize, &'a str), BTreeSet<&'a str>>,
}

impl<'a> Near<'a> {
    /// `given` are the attributes of each tree's `SubTree`s.
    fn new(keys: &Keys<'a>, given: &BTreeSet<(usize, &'a str)>) -> Self {
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for slot in &keys.scopes.slots {
            let mentioned = slot.mentions.iter().map(|&(scope, mention)| (scope, mention.key));
            for (scope, name) in mentioned.chain([(slot.scope, slot.name)]) {
                names.entry(scope.tree).or_default().insert(name);
            }
        }
        given.iter().for_each(|&(tree, name)| _ = names.entry(tree).or_default().insert(name));
        let spellings = names.into_iter().map(|(tree, names)| (tree, Spellings::new(names)));
        Self { spellings: spellings.collect(), found: BTreeMap::new() }
    }

    fn names(&mut self, tree: usize, name: &'a str) -> &BTreeSet<&'a str> {
        self.found.entry((tree, name)).or_insert_with(|| self.spellings[&tree].near(name))
    }
}

/// In BehaviorTree.CPP 4.10, `output_key="{k}"` writes the key whose name `k` holds. Here it writes `k`.
pub fn indirect_keys(project: &Project, keys: &Keys<'_>, reports: &mut Reports) {
    let is_braced =
        |place: Place| project.sources.0[place.file].text[place.start..place.end].contains('{');
    for (index, tree) in project.trees.iter().enumerate() {
        for node in tree.root.descendants() {
            let Kind::Test(Operation::Set { key, .. }) = &node.kind else { continue };
            let named = |scope: Scope| {
                let slot = &keys.scopes.slots[keys.scopes.find(scope, &key.name)?];
                let texts = slot.mentions.iter().filter_map(|(_, mention)| match mention.role {
                    Role::Constant(text) if !is_braced(mention.place) => Some(text),
                    Role::Assigned { value, .. } => value.text(),
                    _ => None,
                });
                let mut texts = texts.chain(slot.constant.and_then(|given| given.literal()));
                texts.find(|&text| text != key.name && keys.scopes.find(scope, text).is_some())
            };
            if let Some(other) =
                keys.scopes.uses_of(index).filter(|_| is_braced(key.place)).find_map(named)
            {
                let (name, other) = (brief(&key.name), brief(other));
                let message = format!(
                    "this writes `{name}` here, and in BehaviorTree.CPP 4.10 the key that `{name}` names, \
                     `{other}`; write the key that you mean without braces"
                );
                reports.error(key.place, message);
            }
        }
    }
}

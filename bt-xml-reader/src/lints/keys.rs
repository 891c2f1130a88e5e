//! Keys that are hardly meant as they are written.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use crate::keys::{Keys, Role, Scope, Slot};
use crate::model::{Kind, is_internal_key};
use crate::operation::Operation;
use crate::project::Project;
use crate::report::{MAX_REPORTS, Reports, Severity};
use crate::source::{Place, brief};

/// Shorter names differ by one letter on purpose, and nobody types longer ones.
const TYPED_LENGTHS: std::ops::RangeInclusive<usize> = 3..=64;

/// A key that is only written or only read, provided that its ports all go one way, and that no
/// port has it as its default.
pub struct OneSided<'a> {
    pub key: &'a str,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// Nodes with their ports.
    pub ports: BTreeSet<(&'a str, &'a str)>,
    /// Whether they must be outputs, or else inputs. For a warning, those must be required ones.
    pub is_written: bool,
}

/// A warning for such a key of a subtree, and an error for one that looks like another misspelt.
/// `allowed` are the names that the user has listed, and `how` says how to list one.
pub fn one_sided_keys<'a>(
    project: &Project,
    keys: &Keys<'a>,
    allowed: &BTreeSet<String>,
    how: impl Fn(&str) -> String,
) -> Vec<OneSided<'a>> {
    let mut found = misspelt(keys, allowed, how);
    let mut reported = BTreeSet::new();
    for slot in keys.scopes.slots.iter().filter(|slot| slot.scope != keys.scopes.root) {
        let Some(&(_, first)) = slot.mentions.first().filter(|_| !is_internal_key(slot.name))
        else {
            continue;
        };
        let ports = ports(slot);
        let (is_read, is_written) = (slot.roles().any(Role::reads), slot.roles().any(Role::writes));
        let mut add = |is_written: bool, fault: &str, more: &str| {
            if reported.insert((first.place, is_written)) {
                let (key, tree) = (brief(slot.name), brief(&project.trees[slot.scope.tree].id));
                let fix =
                    format!("to share it, add `{key}=\"{{{key}}}\"` to the `<SubTree>`{more}");
                found.push(OneSided {
                    key: slot.name,
                    severity: Severity::Warning,
                    place: first.place,
                    message: format!("`{key}` is {fault} inside `{tree}`; {fix}"),
                    ports: ports.clone(),
                    is_written,
                });
            }
        };
        if !is_written && (is_read || !ports.is_empty()) && slot.constant.is_none() {
            add(false, "read and never written", "");
        }
        if !is_read && (is_written || !ports.is_empty()) && !slot.name.starts_with('_') {
            add(true, "written and never read", ", or else begin it with `_`");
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

fn misspelt<'a>(
    keys: &Keys<'a>,
    allowed: &BTreeSet<String>,
    how: impl Fn(&str) -> String,
) -> Vec<OneSided<'a>> {
    let slots = &keys.scopes.slots;
    let fault = |index: usize| {
        let slot = &slots[index];
        if keys.declared.contains(&index) || allowed.contains(slot.name) || slot.constant.is_some()
        {
            None
        } else if !slot.roles().any(Role::writes) {
            Some("is only read")
        } else {
            let is_plain = |role| matches!(role, Role::Assigned { is_plain: true, .. });
            slot.roles().all(is_plain).then_some("is only assigned with `=`")
        }
    };
    let spellings = Spellings::new(keys);
    let (mut found, mut reported) = (Vec::new(), BTreeSet::new());
    for (index, slot) in slots.iter().enumerate() {
        let Some(what) = fault(index).filter(|_| found.len() < MAX_REPORTS) else { continue };
        // Of two that are surely both in doubt, the one that is named more often, or first, is meant.
        let standing = |index: usize| (slots[index].mentions.len(), std::cmp::Reverse(index));
        let is_meant = |other: usize| {
            let may_be_sound = fault(other).is_none() || !ports(&slots[other]).is_empty();
            other != index && (may_be_sound || standing(other) > standing(index))
        };
        // It may be misspelt in a subtree that was meant to share it with its user.
        let slips = slot.mentions.iter().find_map(|&(scope, mention)| {
            let meant = |(scope, name)| {
                let near = spellings
                    .near(scope, name)
                    .filter_map(|it| Some((it, keys.scopes.find(scope, it)?)));
                let near = near.filter(|&(_, other)| is_meant(other));
                near.min_by_key(|&(_, other)| fault(other).is_some()).map(|(name, _)| name)
            };
            Some((
                mention,
                [(scope, mention.key), (slot.scope, slot.name)]
                    .into_iter()
                    .find_map(|it| Some((it.1, meant(it)?)))?,
            ))
        });
        if let Some((mention, (key, meant))) =
            slips.filter(|(mention, _)| reported.insert(mention.place))
        {
            let (key, meant, listing) = (brief(key), brief(meant), how(&brief(slot.name)));
            found.push(OneSided {
                key: slot.name,
                severity: Severity::Error,
                place: mention.place,
                message: format!(
                    "`{key}` {what}; did you mean `{meant}`? If it is a key of its own, {listing}"
                ),
                ports: ports(slot),
                is_written: false,
            });
        }
    }
    found
}

/// The names of each tree's keys, under each way to leave out at most one letter. Two names that are
/// a slip apart have one of those in common.
struct Spellings<'a>(BTreeMap<(usize, String), Vec<&'a str>>);

impl<'a> Spellings<'a> {
    fn new(keys: &Keys<'a>) -> Self {
        let mut names = BTreeSet::new();
        for slot in &keys.scopes.slots {
            names.insert((slot.scope.tree, slot.name));
            names.extend(slot.mentions.iter().map(|(scope, mention)| (scope.tree, mention.key)));
        }
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        for (tree, name) in names {
            shortened(name)
                .into_iter()
                .for_each(|it| spellings.entry((tree, it)).or_default().push(name));
        }
        Self(spellings)
    }

    fn near(&self, scope: Scope, name: &str) -> impl Iterator<Item = &'a str> {
        let lists = shortened(name).into_iter().filter_map(move |it| self.0.get(&(scope.tree, it)));
        let candidates = lists.flat_map(|names| names.iter().take(MAX_REPORTS));
        candidates.copied().filter(move |other| is_slip(name, other))
    }
}

fn shortened(name: &str) -> BTreeSet<String> {
    let name = name.trim_start_matches('@').to_lowercase();
    if !TYPED_LENGTHS.contains(&name.len()) || is_internal_key(&name) {
        return BTreeSet::new();
    }
    let without =
        |(at, letter): (usize, char)| [&name[..at], &name[at + letter.len_utf8()..]].concat();
    name.char_indices().map(without).chain([name.clone()]).collect()
}

/// Whether one letter is missing, wrong, or swapped with the next, or only the case differs, as in `maxSpeed`. A digit, a
/// plural, a leading `_` and a word of one letter, as in `goal_x`, are there on purpose.
fn is_slip(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim_start_matches(['@', '_']));
    let words = |name: &str| {
        let name = name.replace(|letter: char| letter.is_ascii_digit(), "_").to_snake_case();
        let words = name.split('_').filter(|word| word.chars().count() > 1);
        Vec::from_iter(words.map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()))
    };
    let digits =
        |name: &str| name.matches(|letter: char| letter.is_ascii_digit()).collect::<String>();
    let [lower_a, lower_b] = [a, b].map(str::to_lowercase);
    match strsim::osa_distance(&lower_a, &lower_b) {
        0 => a != b,
        _ if a.to_snake_case() == b.to_snake_case() => true,
        1 => a.len().max(b.len()) > 3 && digits(a) == digits(b) && words(a) != words(b),
        _ => false,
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

//! An element as a node.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::builtin::Builtin;
use super::document::{Attribute, Element};
use super::library::{Definition, Format};
use super::palette::Palette;
use super::ports::{Ports, Taken, parse_script};
use super::remapping::Remapping;
use crate::model::{Given, Hook, Kind, Node, Tree, Verdict};
use crate::nav2;
use crate::operation::Operation;
use crate::report::{Reports, nearest};
use crate::source::brief;

/// `own` has the IDs that the user has given a meaning, which replaces any other.
pub fn tree(
    definition: &Definition,
    palette: &Palette,
    own: &BTreeSet<String>,
    reports: &mut Reports,
) -> Tree {
    let Definition { id, element, format, .. } = definition;
    let remapping = Remapping::new(definition, palette);
    let mut reader = Reader { format: *format, palette, remapping, own, reports };
    reader.refuse_text(element);
    for Attribute { name, place, .. } in
        element.attributes.iter().filter(|it| hook_named(&it.name).is_some())
    {
        let fix = "put it on the tree's top node, or on the `<SubTree>`";
        reader.reports.warn(*place, format!("`{name}` would be ignored here; {fix}"));
    }
    let mut root = match &element.children[..] {
        [root] => reader.node(root),
        [] => {
            reader.reports.error(element.place, "this tree is empty; put a node in it");
            blank(element, id)
        }
        [_, second, ..] => {
            let message = "a tree has one node at its top; put these in a `<Sequence>`";
            reader.reports.error(second.place, message);
            blank(element, id)
        }
    };
    nav2::connect(&mut root);
    Tree { id: id.clone(), root, place: element.place }
}

fn blank(element: &Element, id: &str) -> Node {
    Node {
        id: id.to_owned(),
        name: element.value("name").map(str::to_owned),
        arguments: String::new(),
        scripts: String::new(),
        kind: Kind::Faulty,
        replaces_tree: false,
        children: Vec::new(),
        hooks: Vec::new(),
        place: element.place,
    }
}

struct Reader<'a> {
    format: Format,
    palette: &'a Palette,
    remapping: Remapping<'a>,
    own: &'a BTreeSet<String>,
    reports: &'a mut Reports,
}

impl Reader<'_> {
    fn node(&mut self, element: &Element) -> Node {
        let children = match element.name.as_str() {
            "Action" | "Condition" | "SubTree" | "SubTreePlus" => Some(0..=0),
            "Decorator" => Some(1..=1),
            "Control" => Some(1..=usize::MAX),
            _ => None,
        };
        let id = if children.is_some() { element.value("ID") } else { Some(element.name.as_str()) };
        let mut node = blank(element, id.unwrap_or_default());
        let written = Vec::from_iter(element.attributes.iter().filter(|it| is_port(&it.name)));
        let read = Vec::from_iter(written.iter().map(|it| without_dollar(it, self.format)));
        let ports = Vec::from_iter(read.iter().map(|it| &**it));
        self.refuse_text(element);

        let kind = match id {
            Some(id) => self.kind(element, id, children, &ports),
            None => Err((element.place, "say which node this is: add `ID=\"..\"`".to_owned())),
        };
        match kind {
            Ok(kind) => node.kind = kind,
            Err((place, message)) => self.reports.error(place, message),
        }
        node.replaces_tree = is_subtree(element) && matches!(node.kind, Kind::Own(_));
        node.hooks = element.attributes.iter().filter_map(|it| self.hook(it)).collect();
        node.hooks.sort_by_key(|&(hook, _)| hook);
        node.arguments = shown(written.into_iter());
        node.scripts = shown(element.attributes.iter().filter(|it| hook_named(&it.name).is_some()));
        node.children = element.children.iter().map(|child| self.node(child)).collect();
        if let Kind::Switch(Operation::Switch { ty: Some(_), .. }) = node.kind {
            let ports = Ports { node: &node.id, place: element.place, attributes: &ports };
            node.children.push(mismatch(element, ports.on_mismatch().unwrap_or(Verdict::Failure)));
        }
        node
    }

    /// It is most often a node that has lost its `<`.
    fn refuse_text(&mut self, element: &Element) {
        if let Some(place) = element.text {
            let fix = "if it is a node, begin it with `<`, and else put it in `<!-- -->`";
            self.reports.error(place, format!("this text among the nodes would be ignored; {fix}"));
        }
    }

    /// `children` is what the tag allows, where the tag is not the ID.
    fn kind(
        &mut self,
        element: &Element,
        id: &str,
        children: Option<RangeInclusive<usize>>,
        attributes: &[&Attribute],
    ) -> Taken<Kind> {
        let is_subtree = is_subtree(element);
        let is_own = self.own.contains(id);
        if let Some(builtin) = Builtin::named(id).filter(|_| !is_own && !is_subtree) {
            let ports = Ports { node: builtin.name, place: element.place, attributes };
            let fits = ports.only(builtin.ports);
            let is_slip =
                |it: &&Attribute| nearest(&it.name, builtin.ports.iter().copied()).is_some();
            let is_unlike = fits.is_err()
                || (attributes.is_empty()
                    && (builtin.read)(&ports, element.children.len()).is_err());
            let is_listed = self.palette.nodes.contains_key(id);
            let is_namesake = self.format != Format::Four
                && builtin.is_new()
                && ((is_unlike && !attributes.iter().any(is_slip))
                    || (is_listed && (is_unlike || self.format == Format::Three)));
            if !is_namesake {
                fits?;
                count_children(element, id, &builtin.children)?;
                return (builtin.read)(&ports, element.children.len());
            }
        }
        count_children(element, id, &children.unwrap_or(0..=usize::MAX))?;
        if is_subtree && !is_own {
            return self
                .remapping
                .subtree(element, id, attributes, self.reports)
                .map(Kind::Subtree);
        }
        Ok(Kind::Own(
            attributes.iter().map(|it| Given::new(&it.name, &it.value, it.place)).collect(),
        ))
    }

    /// Passes over an editor's attribute, but not over one that could be meant to do something.
    fn hook(&mut self, attribute: &Attribute) -> Option<(Hook, Operation)> {
        const SHARING: [&str; 3] = ["_autoremap", "__autoremap", "__shared_blackboard"];

        const EDITORS: [&str; 7] = [
            "_collapsed",
            "_description",
            "_external",
            "_favorite",
            "_fullpath",
            "_hardcoded",
            "_uid",
        ];

        let name = attribute.name.as_str();
        if let Some(hook) = hook_named(name) {
            if attribute.value.trim().is_empty() {
                return None;
            }
            let operation =
                if hook.is_condition() { Operation::Condition } else { Operation::Script };
            let script = parse_script(attribute).map(operation);
            return Some((hook, script.map_err(|(at, why)| self.reports.error(at, why)).ok()?));
        }
        let is_editors = EDITORS.iter().any(|known| known.eq_ignore_ascii_case(name));
        if name.starts_with('_') && !SHARING.contains(&name) && !is_editors {
            let hooks = Hook::ALL.map(|(_, name)| name);
            let ignored = format!("`{}` would be ignored", brief(name));
            match nearest(name, hooks.into_iter().chain(SHARING)) {
                Some(meant) => self
                    .reports
                    .error(attribute.place, format!("{ignored}; did you mean `{meant}`?")),
                None => {
                    let fix = format!("remove it, or write one of {}", hooks.join(", "));
                    self.reports.warn(attribute.place, format!("{ignored}; {fix}"));
                }
            }
        }
        None
    }
}

fn is_subtree(element: &Element) -> bool {
    matches!(element.name.as_str(), "SubTree" | "SubTreePlus")
}

/// An attribute with a namespace is an editor's.
fn is_port(name: &str) -> bool {
    !name.starts_with('_') && !name.contains(':') && !matches!(name, "ID" | "name" | "xmlns")
}

/// Format 3 also wrote `${key}`.
fn without_dollar(attribute: &Attribute, format: Format) -> Cow<'_, Attribute> {
    let text = attribute.value.trim();
    if format == Format::Four || !text.starts_with("${") || !text.ends_with('}') {
        return Cow::Borrowed(attribute);
    }
    let mut braced = attribute.clone();
    braced.value = braced.value.replacen('$', " ", 1);
    Cow::Owned(braced)
}

/// What `BlackboardCheckInt` and its like do while their values differ.
fn mismatch(element: &Element, verdict: Verdict) -> Node {
    let node = |id, kind, children| Node { name: None, kind, children, ..blank(element, id) };
    match verdict {
        Verdict::Success => node("AlwaysSuccess", Kind::Always(verdict), Vec::new()),
        Verdict::Running => {
            let child = mismatch(element, Verdict::Success);
            node("KeepRunningUntilFailure", Kind::KeepRunningUntilFailure, vec![child])
        }
        _ => node("AlwaysFailure", Kind::Always(Verdict::Failure), Vec::new()),
    }
}

/// On one line.
fn shown<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> String {
    let filled = attributes.filter(|it| !it.value.is_empty());
    let text = Vec::from_iter(filled.map(|it| format!("{}=\"{}\"", it.name, it.value))).join(" ");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn hook_named(name: &str) -> Option<Hook> {
    Hook::ALL.into_iter().find(|&(_, known)| known == name).map(|(hook, _)| hook)
}

fn count_children(element: &Element, id: &str, allowed: &RangeInclusive<usize>) -> Taken<()> {
    let count = element.children.len();
    if allowed.contains(&count) {
        return Ok(());
    }
    let wanted = match (*allowed.start(), *allowed.end()) {
        (0, 0) => "no children".to_owned(),
        (1, 1) => "one child".to_owned(),
        (1, usize::MAX) => "at least one child".to_owned(),
        (least, usize::MAX) => format!("at least {least} children"),
        (least, most) if least == most => format!("{least} children"),
        (least, most) => format!("{least} or {most} children"),
    };
    let fix = match *allowed.end() {
        0 => "end it with `/>`, and move them out",
        most if count > most => "put those that belong together in a `<Sequence>`",
        _ => "add what is missing, or remove the node",
    };
    Err((element.place, format!("`{}` takes {wanted}, and has {count}; {fix}", brief(id))))
}

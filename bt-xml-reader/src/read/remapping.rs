//! What the attributes of a `SubTree` mean, which depends on the format.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Attribute, Element};
use super::library::{Definition, Format};
use super::palette::Palette;
use super::ports::Taken;
use crate::literal::Literal;
use crate::model::{Argument, Given, Hook, Sharing, Subtree};
use crate::operation::Operation;
use crate::report::Reports;
use crate::source::brief;

pub struct Remapping<'a> {
    format: Format,
    palette: &'a Palette,
    /// In a file of no known format: the keys that the tree names beyond doubt.
    keys: BTreeSet<String>,
    /// And the subtrees and ports to which it hands each word.
    receivers: BTreeMap<&'a str, BTreeSet<(Option<&'a str>, &'a str)>>,
}

impl<'a> Remapping<'a> {
    pub fn new(tree: &'a Definition, palette: &'a Palette) -> Self {
        let (mut keys, mut receivers) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
        let mut pending =
            Vec::from_iter((tree.format == Format::Unstated).then_some(&tree.element));
        while let Some(element) = pending.pop() {
            pending.extend(&element.children);
            for Attribute { name, value, place, .. } in &element.attributes {
                match Given::new(name, value.trim_start_matches('$'), *place).argument {
                    Argument::Key(key) => keys.extend([key]),
                    Argument::Literal(key) if name == "output_key" => keys.extend([key]),
                    _ if element.name == "SubTree" && name != "ID" && name != "name" => {
                        let receiver = (element.value("ID"), name.as_str());
                        receivers.entry(value.as_str()).or_default().insert(receiver);
                    }
                    Argument::Literal(_) => {}
                }
            }
        }
        Self { format: tree.format, palette, keys, receivers }
    }

    pub fn subtree(
        &self,
        element: &Element,
        id: &str,
        attributes: &[&Attribute],
        reports: &mut Reports,
    ) -> Taken<Subtree> {
        let sharing = if flag(element, "__shared_blackboard")? {
            Sharing::All
        } else if flag(element, "_autoremap")? || flag(element, "__autoremap")? {
            Sharing::Public
        } else {
            Sharing::None
        };
        let is_plain = element.name == "SubTree";
        let mut ports = Vec::new();
        for Attribute { name, value, place, .. } in attributes {
            let mut options = Hook::ALL.map(|(_, option)| option).into_iter().chain(["_autoremap"]);
            if options.any(|option| option.strip_prefix('_') == Some(name)) {
                let message =
                    format!("this only sets a key named `{name}`; did you mean `_{name}`?");
                reports.warn(*place, message);
            }
            let mut given = Given::new(name, value, *place);
            if is_plain && given.key().is_none() && self.is_key(&given, value, reports) {
                given.argument = Argument::Key(value.clone());
            }
            ports.push(given);
        }
        if sharing == Sharing::None {
            for (port, declared) in self.palette.subtrees.get(id).into_iter().flatten() {
                if let (Some(default), None) = (&declared.default, element.attribute(port)) {
                    ports.push(Given::new(port, default, declared.place));
                }
            }
        }
        ports.sort_by(|a, b| a.port.cmp(&b.port));
        let preset =
            Operation::Preset(ports.iter().filter(|it| it.key().is_none()).cloned().collect());
        Ok(Subtree { tree: 0, ports, sharing, preset })
    }

    /// Whether a value without braces names a key.
    fn is_key(&self, given: &Given, word: &str, reports: &mut Reports) -> bool {
        let is_name = Literal::of(word) == Literal::Text
            && word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        match self.format {
            Format::Three => is_name,
            Format::Unstated if is_name && self.keys.contains(word) => true,
            Format::Unstated if is_name => {
                let links = self.receivers.get(word).is_some_and(|ports| ports.len() > 1);
                let is_key = links || word == given.port;
                let message = format!(
                    "`{}` is a key in format 3 and text in format 4, and is taken as {}; \
                     say which with `BTCPP_format` on `<root>`",
                    brief(word),
                    if is_key { "a key" } else { "text" },
                );
                reports.warn(given.place, message);
                is_key
            }
            Format::Unstated | Format::Four => false,
        }
    }
}

fn flag(element: &Element, name: &str) -> Taken<bool> {
    let Some(flag) = element.attribute(name).filter(|it| !it.value.is_empty()) else {
        return Ok(false);
    };
    let refusal = format!("`{name}` cannot be `{}`; write `true` or `false`", brief(&flag.value));
    Literal::of(&flag.value).truth().ok_or((flag.place, refusal))
}

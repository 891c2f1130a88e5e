//! The user's nodes, and the attributes of their elements.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use pleach_machine::tree::{Op, Use};
use pleach_xml::private::{Direction, Port, key_defaults};
use pleach_xml_reader::keys::mentions;
use pleach_xml_reader::lints::resembled;
use pleach_xml_reader::model::{self, Given, Kind, Node};
use pleach_xml_reader::nav2::{ROUND_ROBIN_DOUBT, is_in_doubt};
use pleach_xml_reader::ops::Ops;
use pleach_xml_reader::report::{listed, nearest};
use pleach_xml_reader::source::{Place, brief};

use super::literals::advice;
use super::{Linker, Pass};
use crate::Borrows;
use crate::catalog::{Catalog, Meaning, NodeType};
use crate::mission::{Access, Own};
use crate::ports::PortType;
use crate::run::keys::KeyRef;
use crate::run::wires::Argument;
use crate::types::Type;

/// What other libraries call the built-in nodes.
const SYNONYMS: [(&str, &str); 8] = [
    ("Selector", "Fallback"),
    ("ReactiveSelector", "ReactiveFallback"),
    ("Wait", "Sleep"),
    ("Retry", "RetryUntilSuccessful"),
    ("Not", "Inverter"),
    ("If", "IfThenElse"),
    ("Success", "AlwaysSuccess"),
    ("Failure", "AlwaysFailure"),
];

/// The reader takes each of the user's leaves for an action with ports.
pub fn choose_leaves<F: Borrows>(catalog: &Catalog<F>, ops: &mut Ops<'_>) {
    for (node, written) in ops.tree.nodes.iter_mut().zip(&mut ops.written) {
        (node.op, written.caption.kind) = match (&node.op, catalog.nodes.get(&*written.node.id)) {
            (Op::Run { .. }, Some(Meaning::Condition(_))) => (Op::Condition, "If"),
            (Op::Run { .. }, Some(Meaning::Work(_))) => (Op::Do, "Do"),
            (Op::Run { .. }, Some(Meaning::Tree(..))) => (Op::Use(Use::default()), "Use"),
            _ => continue,
        };
    }
}

impl<'a, F: Borrows> Linker<'a, F> {
    pub(super) fn own(&mut self, node: &'a Node, op: &Op) -> Option<Own<F>> {
        self.check_clock(node, op);
        let Kind::Own(given) = &node.kind else { return None };
        let Some(meaning) = self.catalog.nodes.get(&*node.id) else {
            self.report_unknown(node);
            return None;
        };
        let own = match meaning {
            Meaning::Node(ty) => return Some(self.bind(node, given, ty)),
            Meaning::Condition(test) => Own::Condition(test.clone()),
            Meaning::Work(work) => Own::Work(work.clone()),
            Meaning::Tree(_, maker) => Own::Part(maker.clone()),
        };
        self.check_children(node, None);
        for given in given.iter().filter(|it| it.literal() != Some("")) {
            self.report_port(node, given, &[]);
        }
        Some(own)
    }

    fn check_clock(&mut self, node: &Node, op: &Op) {
        let is_timed = matches!(
            op,
            Op::Timeout { .. }
                | Op::Delay(_)
                | Op::Wait(_)
                | Op::FallibleFinally { halt_timeout: Some(_) }
        );
        if is_timed && self.catalog.clock.is_none() {
            let fix = "remove it, or make the context a `Clock` and use `Registry::new`";
            self.reports.error(
                node.place,
                format!("`{}` needs the time, and the registry has no clock; {fix}", node.id),
            );
        }
    }

    /// Once for each ID.
    fn report_unknown(&mut self, node: &'a Node) {
        if self.unknown.insert(&node.id) {
            let synonym = SYNONYMS.iter().find(|it| it.0 == node.id).map(|it| it.1);
            let meant = nearest(&node.id, self.catalog.ids());
            let fix = match meant.or(resembled(node).map(|it| it.name)).or(synonym) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => {
                    let nodes = self.catalog.nodes.iter();
                    let alike = nodes.filter(|it| it.1.is_leaf() == node.children.is_empty());
                    let alike = listed(alike.map(|it| *it.0));
                    format!("use another, or register it (of its kind the registry has {alike})")
                }
            };
            self.reports
                .error(node.place, format!("there is no node `{}`; {fix}", brief(&node.id)));
        }
    }

    fn report_port(&mut self, node: &Node, given: &Given, ports: &[Port]) {
        let names = ports.iter().filter(|port| !port.is_internal()).map(|port| port.name);
        let fix = match nearest(&given.port, names.clone()) {
            _ if given.is_internal() => return,
            Some(meant) => format!("did you mean `{meant}`?"),
            None if names.clone().next().is_none() => "it has none, so remove this".to_owned(),
            None => format!("it has {}", listed(names)),
        };
        self.reports.error(
            given.place,
            format!("`{}` has no port `{}`; {fix}", brief(&node.id), brief(&given.port)),
        );
    }

    /// `allowed` is `None` for a leaf.
    fn check_children(&mut self, node: &Node, allowed: Option<&RangeInclusive<usize>>) {
        let (id, count) = (brief(&node.id), node.children.len());
        let takes = |bound: &str, limit: usize, fix: &str| {
            let bound = if allowed.is_some_and(|it| it.start() == it.end()) { "" } else { bound };
            let children = if limit == 1 { "child" } else { "children" };
            format!("`{id}` takes {bound}{limit} {children}, and has {count}; {fix}")
        };
        let message = match allowed.map(|it| ((*it.start()).max(1), *it.end())) {
            None if count > 0 => {
                format!("`{id}` is a leaf, and has children; put them beside it in a `<Sequence>`")
            }
            Some((least, _)) if count < least => takes("at least ", least, "add what is missing"),
            Some((_, most)) if count > most => {
                takes("at most ", most, "put those that belong together in a `<Sequence>`")
            }
            _ => return,
        };
        self.reports.error(node.place, message);
    }

    fn bind(&mut self, node: &'a Node, attributes: &'a [Given], ty: &'a NodeType<F>) -> Own<F> {
        self.check_children(node, ty.children.as_ref());
        if is_in_doubt(node) && self.catalog.port(&node.id, "wrap_around").is_some() {
            self.reports.warn(node.place, ROUND_ROBIN_DOUBT);
        }
        let (mut arguments, mut is_misspelt) = (Vec::new(), false);
        let mut keyed = 0;
        for given in attributes {
            let stamp = keyed;
            keyed += usize::from(given.key().is_some());
            match ty.ports.iter().position(|port| port.name == given.port) {
                Some(at) => arguments.extend(
                    self.argument(given, &ty.ports[at], &ty.types[at], stamp)
                        .map(|it| (at, self.known(&ty.types[at]), it)),
                ),
                None => {
                    self.report_port(node, given, ty.ports);
                    is_misspelt |= !given.is_internal();
                }
            }
        }
        for (at, (port, own)) in ty.ports.iter().zip(&ty.types).enumerate() {
            let given = attributes.iter().find(|it| it.port == port.name);
            if given.is_some_and(|it| it.literal() != Some("")) {
                continue;
            }
            let stamp = keyed + key_defaults(ty.ports, at);
            arguments.extend(
                self.default(port, own, node.place)
                    .map(|it| (at, self.known(own), Argument::Key(it, stamp))),
            );
            // An empty attribute is an absent one, unless the port is text.
            let is_given =
                given.is_some() && own.parsed.as_ref().unwrap_or(self.known(own)).class.is_text();
            if !(is_given || port.is_optional || port.default.is_some() || is_misspelt) {
                let (id, Port { name, ty, .. }) = (brief(&node.id), port);
                let fix = format!("give it a value, or write `{name}=\"{{key}}\"`");
                self.reports
                    .error(node.place, format!("`{id}` needs the input `{name}`, a `{ty}`; {fix}"));
            }
        }
        for (at, _, argument) in arguments.iter().filter(|_| self.pass == Pass::Build) {
            let (Argument::Key(key, _), port) = (argument, &ty.ports[*at]) else { continue };
            let accesses: &[Access] = match port.direction {
                Direction::Input => &[Access::Reads],
                Direction::Output => &[Access::Writes],
                Direction::InOut => &[Access::Reads, Access::Writes],
            };
            self.uses[key.slot].extend(accesses.iter().map(|&access| (self.row, access)));
        }
        match self.pass {
            Pass::Check => Own::Nothing,
            Pass::Build => Own::Part((ty.bind)(arguments, keyed)),
        }
    }

    /// The derive of a generic node sees little of a port's type.
    fn known(&self, port: &'a PortType) -> &'a Type {
        self.catalog.known(port.ty.id).unwrap_or(&port.ty)
    }

    fn argument(
        &mut self,
        given: &'a Given,
        port: &Port,
        own: &'a PortType,
        stamp: usize,
    ) -> Option<Argument> {
        let Port { name, ty: type_name, direction, .. } = *port;
        match &given.argument {
            model::Argument::Literal(text) => {
                let ty = own.parsed.as_ref().unwrap_or(self.known(own));
                let message = match direction {
                    _ if text.is_empty() || self.pass == Pass::Build => None,
                    Direction::Output => Some(format!(
                        "`{name}` is an output, so it takes a key; put the key's name in braces"
                    )),
                    _ if self.catalog.check(text, |literal| ty.reads(literal)) => None,
                    _ if self.keys.scopes.find(self.scope, text).is_some() => {
                        let key = brief(text);
                        Some(format!("`{name}` cannot be `{key}`; for that key, write `{{{key}}}`"))
                    }
                    _ => Some(format!("`{name}` cannot be {}", advice(text, ty.class, type_name))),
                };
                message.into_iter().for_each(|message| self.reports.error(given.place, message));
                Some(Argument::Literal(self.literal(text, ty.class)))
            }
            model::Argument::Key(key) => {
                let key = self.key(key, given.place)?;
                let (converts, copies) =
                    (self.ty(key).converts(self.known(own)), self.ty(key).copies(self.known(own)));
                self.require(key, converts, || format!("the port `{name}` is `{type_name}`"));
                if converts && !copies && direction == Direction::Input {
                    let fix = format!("derive that, or make `{name}` an `#[inout]`");
                    let message = format!(
                        "an input is a clone of its key, and `{type_name}` is not `Clone`; {fix}"
                    );
                    self.reports.error(given.place, message);
                }
                Some(Argument::Key(key.key, stamp))
            }
        }
    }

    /// The key that a port's default names. Nothing could read an output whose key does not exist.
    fn default(&mut self, port: &Port, own: &'a PortType, place: Place) -> Option<KeyRef> {
        let (Port { name, ty, .. }, wanted) = (port, port.default_key?.name);
        let key = self.key(wanted, place).filter(|_| self.can_default_to(wanted));
        let fault = match key {
            None if port.direction == Direction::Output => return None,
            None => format!(
                "which this tree does not name; declare it with `key`, or write `{name}=\"{{{wanted}}}\"`"
            ),
            Some(key) if self.ty(key).converts(self.known(own)) => return Some(key.key),
            Some(key) => format!("which is `{}`; give them one type", self.type_name(key)),
        };
        self.reports.error(
            place,
            format!("the port `{name}`, a `{ty}`, has the key `{wanted}` as its default, {fault}"),
        );
        None
    }

    /// Whether the tree or its users name the key, or the registry declares it, and each use has it.
    fn can_default_to(&mut self, name: &str) -> bool {
        let (tree, keys, scopes) = (self.scope.tree, self.keys, &self.keys.scopes);
        let names = self.defaults.entry(tree).or_insert_with(|| {
            let mut names = BTreeSet::from_iter(
                mentions(&self.project.trees[tree]).into_iter().map(|it| it.key),
            );
            names.extend(keys.declared.iter().map(|&slot| scopes.slots[slot].name));
            let users = scopes.uses_of(tree).filter_map(|scope| scopes.user(scope));
            names.extend(
                users.flat_map(|(_, subtree)| &subtree.ports).map(|given| given.port.as_str()),
            );
            names.retain(|name| {
                scopes.uses_of(tree).all(|scope| scopes.find(scope, name).is_some())
            });
            names
        });
        names.contains(name)
    }
}

//! The checks that need the Rust types. Each runs in a constant, and stops at its first finding.

use core::ops::RangeInclusive;

use super::conversion::Conversion;
use super::literal::{Class, Literal};
use super::message::{Message, distance, same};
use super::port::{Direction, NO_PORT, Port, find_port};

/// `file:line:column: `, and the line itself after a line break.
pub struct Site(pub &'static str, pub &'static str);

/// What a file gives a port.
pub enum Given {
    Key,
    Literal(Literal, Class),
}

/// A port with its argument.
pub struct Attribute(pub &'static str, pub Given, pub Site);

#[track_caller]
pub const fn check_node(id: &str, ports: &[Port], attributes: &[Attribute], site: Site) {
    let mut rest = attributes;
    while let [Attribute(name, given, site), later @ ..] = rest {
        match (find_port(ports, name), given) {
            (NO_PORT, _) => {
                let message = Message::new(&[site.0, "`", id, "` has no port `", name, "`; "]);
                suggest(message, name, ports).and(&[site.1]).refuse()
            }
            (index, Given::Literal(literal, class)) if !literal.is_empty() => {
                if matches!(ports[index].direction, Direction::Output) {
                    let fix = "` is an output, so it takes a key; put the key's name in braces";
                    Message::new(&[site.0, "`", name, fix, site.1]).refuse()
                }
                check_literal(name, literal, *class, site);
            }
            _ => {}
        }
        rest = later;
    }
    let mut rest = ports;
    while let [port, later @ ..] = rest {
        if !port.is_optional && port.default.is_none() && !is_given(port, attributes) {
            Message::new(&[site.0, "`", id, "` needs the input `", port.name, "`, a `", port.ty])
                .and(&["`; give it a value, or write `", port.name, "=\"{key}\"`", site.1])
                .refuse()
        }
        rest = later;
    }
}

/// An empty attribute is an absent one, unless the port is text.
const fn is_given(port: &Port, mut attributes: &[Attribute]) -> bool {
    while let [Attribute(name, given, _), later @ ..] = attributes {
        if same(name, port.name) {
            return match given {
                Given::Literal(literal, class) => !literal.is_empty() || class.is_text(),
                Given::Key => true,
            };
        }
        attributes = later;
    }
    false
}

const fn suggest(mut message: Message, name: &str, ports: &[Port]) -> Message {
    let (mut nearest, mut least, mut index) = (None, 2 + name.len() / 4, 0);
    while index < ports.len() {
        let distance = distance(name, ports[index].name);
        if distance <= least {
            (nearest, least) = (Some(ports[index].name), distance);
        }
        index += 1;
    }
    if let Some(meant) = nearest {
        return message.and(&["did you mean `", meant, "`?"]);
    } else if ports.is_empty() {
        return message.and(&["it has none, so remove this, or give the struct an `#[input]`"]);
    }
    index = 0;
    while index < ports.len() {
        message =
            message.and(&[if index == 0 { "it has `" } else { ", `" }, ports[index].name, "`"]);
        index += 1;
    }
    message
}

/// `name` is that of a port or a key.
#[track_caller]
pub const fn check_literal(name: &str, literal: &Literal, class: Class, site: &Site) {
    if !class.reads(literal) {
        let message = Message::new(&[site.0, "`", name, "` cannot be "]);
        advise(message, literal, class).and(&[site.1]).refuse()
    }
}

const fn advise(message: Message, literal: &Literal, class: Class) -> Message {
    let list = if class.is_list { "a list with `;` between its items, each " } else { "" };
    let text = if literal.text().len() > 200 { "…" } else { literal.text() };
    message.and(&["`", text, "`; write ", list, class.advice])
}

/// A key, its type, and where it has that from.
pub struct Typed {
    pub key: &'static str,
    /// Empty for that of a port that does not exist, which is reported elsewhere.
    pub ty: &'static str,
    pub origin: &'static str,
}

impl Typed {
    const fn but(&self, site: &Site) -> Message {
        Message::new(&[
            site.0,
            "the key `",
            self.key,
            "` is `",
            self.ty,
            "`, ",
            self.origin,
            ", but ",
        ])
    }
}

/// `need` has the pieces of a clause.
#[track_caller]
pub const fn check_type(key: Typed, fits: bool, need: &[&str], site: Site) {
    if !fits && !key.ty.is_empty() {
        let fix = "; give them one type, or use two keys";
        key.but(&site).and(&["here "]).and(need).and(&[fix, site.1]).refuse()
    }
}

#[track_caller]
pub const fn check_constant(key: Typed, literal: &Literal, class: Class, site: Site) {
    if !literal.is_empty() && !class.reads(literal) {
        advise(key.but(&site).and(&["that cannot be "]), literal, class).and(&[site.1]).refuse()
    }
}

/// The port at `index` names the key.
#[track_caller]
pub const fn check_link<A, B>(
    key: Typed,
    ports: &[Port],
    index: usize,
    inward: &Conversion<A, B>,
    site: Site,
) {
    if index == NO_PORT || key.ty.is_empty() {
        return;
    }
    let Port { name, ty, direction, .. } = ports[index];
    if !inward.converts {
        check_type(key, false, &["the port `", name, "` is `", ty, "`"], site);
    } else if !inward.copies && matches!(direction, Direction::Input) {
        Message::new(&[site.0, "an input is a clone of its key, and `", ty, "` is not `Clone`; "])
            .and(&["derive that, or make `", name, "` an `#[inout]`", site.1])
            .refuse()
    }
}

#[track_caller]
pub const fn check_children(
    id: &str,
    allowed: Option<RangeInclusive<usize>>,
    count: usize,
    site: Site,
) {
    let Some(allowed) = allowed else { return };
    let (bound, limit, fix) = if count < *allowed.start() {
        ("at least ", *allowed.start(), "; add what is missing")
    } else if count > *allowed.end() {
        ("at most ", *allowed.end(), "; put those that belong together in a `<Sequence>`")
    } else {
        return;
    };
    let bound = if *allowed.start() == *allowed.end() { "" } else { bound };
    let message = Message::new(&[site.0, "`", id, "` takes ", bound]).and_number(limit);
    let message = message.and(&[if limit == 1 { " child" } else { " children" }, ", and has "]);
    message.and_number(count).and(&[fix, site.1]).refuse()
}

pub const fn type_of(ports: &[Port], index: usize) -> &'static str {
    if index == NO_PORT { "" } else { ports[index].ty }
}

pub const fn is_output(ports: &[Port], index: usize) -> bool {
    index != NO_PORT && matches!(ports[index].direction, Direction::Output)
}

pub const fn is_required_input(ports: &[Port], index: usize) -> bool {
    index != NO_PORT
        && matches!(
            ports[index],
            Port { direction: Direction::Input, is_optional: false, default: None, .. }
        )
}

//! The checks that need the Rust types. Each runs in a constant, and stops at its first finding.

use core::ops::RangeInclusive;

use const_panic::{FmtArg, PanicVal};

use super::conversion::Conversion;
use super::defaults::{NamedKey, find_key, is_among};
use super::family::Family;
use super::literal::{Class, Literal};
use super::names::{distance, same};
use super::port::{Direction, NO_PORT, Port, find_port};

/// `file:line:column: `, and the line itself after a line break.
pub struct Site(pub &'static str, pub &'static str);

/// Fails the constant, with a message of these texts and then of those lists of parts.
macro_rules! refuse {
    ($site:expr, $($text:expr),* $(; $($parts:expr),*)?) => {
        const_panic::concat_panic(&[&texts([$site.0, $($text),*]), $($(&$parts,)*)? &texts([$site.1])])
    };
}

const fn texts<const N: usize>(texts: [&str; N]) -> [PanicVal<'_>; N] {
    let (mut parts, mut index) = ([PanicVal::EMPTY; N], 0);
    while index < N {
        (parts[index], index) = (PanicVal::write_str(texts[index]), index + 1);
    }
    parts
}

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
                refuse!(site, "`", id, "` has no port `", name, "`; "; texts(suggest(name, ports)))
            }
            (index, Given::Literal(literal, class)) if !literal.is_empty() => {
                if matches!(ports[index].direction, Direction::Output) {
                    refuse!(
                        site,
                        "`",
                        name,
                        "` is an output, so it takes a key; put the key's name in braces"
                    )
                }
                check_literal(name, literal, *class, site);
            }
            _ => {}
        }
        rest = later;
    }
    let mut rest = ports;
    while let [port @ Port { name, ty, .. }, later @ ..] = rest {
        if !port.is_optional && port.default.is_none() && !is_given(port, attributes) {
            let fix = texts(["`; give it a value, or write `", name, "=\"{key}\"`"]);
            refuse!(site, "`", id, "` needs the input `", name, "`, a `", ty; fix)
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

/// The nearest port, or else the first 20.
const fn suggest(name: &str, mut ports: &[Port]) -> [&'static str; 60] {
    let (mut parts, mut len) = ([""; 60], 0);
    let (mut nearest, mut least) = (None, 2 + name.len() / 4);
    parts[0] = "it has none, so remove this, or give the struct an `#[input]`";
    while let [port, later @ ..] = ports {
        if distance(name, port.name) <= least {
            (nearest, least) = (Some(port.name), distance(name, port.name));
        }
        if len < parts.len() && !port.is_internal() {
            parts[len] = if len == 0 { "it has `" } else { ", `" };
            (parts[len + 1], parts[len + 2], len) = (port.name, "`", len + 3);
        }
        ports = later;
    }
    if let Some(meant) = nearest {
        parts = [""; 60];
        (parts[0], parts[1], parts[2]) = ("did you mean `", meant, "`?");
    }
    parts
}

/// For the ports that are not `given`, and whose default names one of `keys`. Nothing could read an
/// output whose key does not exist.
///
/// `alike` says for the first few of them with a type of the user's whether the key has that type.
#[track_caller]
pub const fn check_defaults(
    mut ports: &[Port],
    given: &[&str],
    keys: &[NamedKey],
    mut alike: &[bool],
    site: Site,
) {
    while let [Port { name, default_key, direction, .. }, later @ ..] = ports {
        let is_own =
            matches!(default_key, Some(NamedKey { family: Family::Own | Family::Variant, .. }));
        let is_alike = match alike {
            _ if !is_own => Some(false),
            [first, others @ ..] => {
                alike = others;
                Some(*first)
            }
            [] => None,
        };
        if let (Some(wanted), false) = (default_key, is_among(name, given)) {
            let port = texts([
                "the port `",
                name,
                "`, a `",
                wanted.ty,
                "`, has the key `",
                wanted.name,
                "` as its default",
            ]);
            match keys.split_at(find_key(keys, wanted.name)).1 {
                [] if matches!(direction, Direction::Output) => {}
                [] => {
                    refuse!(site, ""; port, texts([", which this tree does not name; list it in `keys`, or write `", name, "=\"{", wanted.name, "}\"`"]))
                }
                [key, ..] if key.family.converts(wanted.family) => {}
                [_, ..] if matches!(is_alike, Some(true)) => {}
                [_, ..] if is_alike.is_none() => {
                    refuse!(site, ""; port, texts([", but its node has too many such ports to check; write `", name, "=\"{", wanted.name, "}\"`"]))
                }
                [key, ..] => {
                    refuse!(site, ""; port, texts([", which is `", key.ty, "`; give them one type"]))
                }
            }
        }
        ports = later;
    }
}

/// `name` is that of a port or a key.
#[track_caller]
pub const fn check_literal(name: &str, literal: &Literal, class: Class, site: &Site) {
    if !class.reads(literal) {
        refuse!(site, "`", name, "` cannot be "; advice(literal, class))
    }
}

const fn advice(literal: &Literal, class: Class) -> [PanicVal<'static>; 6] {
    let list = if class.is_list { "a list with `;` between its items, each " } else { "" };
    let text = if literal.text().len() > 200 { "…" } else { literal.text() };
    let may_be_constant = matches!(literal, Literal::Name(..)) && class.family.is_number();
    let constant =
        if may_be_constant { ", or give the module a constant of that name" } else { "" };
    texts(["`", text, "`; write ", list, class.advice, constant])
}

/// A key, its type, and where it has that from.
pub struct Typed {
    pub key: &'static str,
    /// Empty for that of a port that does not exist, which is reported elsewhere.
    pub ty: &'static str,
    pub origin: &'static str,
}

impl Typed {
    const fn but(&self) -> [PanicVal<'static>; 7] {
        texts(["the key `", self.key, "` is `", self.ty, "`, ", self.origin, ", but "])
    }
}

/// `need` has the pieces of a clause.
#[track_caller]
pub const fn check_type<const N: usize>(key: Typed, fits: bool, need: [&str; N], site: Site) {
    if !fits && !key.ty.is_empty() {
        refuse!(site, ""; key.but(), texts(["here "]), texts(need), texts(["; give them one type, or use two keys"]))
    }
}

#[track_caller]
pub const fn check_constant(key: Typed, literal: &Literal, class: Class, site: Site) {
    if !class.reads(literal) {
        refuse!(site, ""; key.but(), texts(["that cannot be "]), advice(literal, class))
    }
}

/// An empty attribute of a `SubTree` leaves its key unset.
#[track_caller]
pub const fn check_preset(key: Typed, literal: &Literal, class: Class, site: Site) {
    if !literal.is_empty() {
        check_constant(key, literal, class, site);
    }
}

/// The key is compared with `case`.
#[track_caller]
pub const fn check_case(key: Typed, case: &Literal, class: Class, site: Site) {
    if class.rules_out(case) {
        check_constant(key, case, class, site);
    }
}

/// A script has `name` without quotes beside the key.
#[track_caller]
pub const fn check_name(key: Typed, name: &Literal, class: Class, site: Site) {
    if !name.is_constant() && matches!(class.family, Family::Text | Family::Own) {
        let fix = "` is no key, constant or variant; put text in quotes, or list a key in `keys`";
        refuse!(site, ""; key.but(), texts(["`", name.text(), fix]))
    }
    check_constant(key, name, class, site);
}

/// A script compares the key with another, `name`, that nothing sets.
#[track_caller]
pub const fn check_no_variant(key: Typed, name: &Literal, class: Class, site: Site) {
    if class.has_variant(name.text()) {
        let fix = "` is read as a key here; put a variant in quotes, or list a key in `keys`";
        refuse!(site, ""; key.but(), texts(["`", name.text(), fix]))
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
        check_type(key, false, ["the port `", name, "` is `", ty, "`"], site);
    } else if !inward.copies && matches!(direction, Direction::Input) {
        let fix = texts(["derive that, or make `", name, "` an `#[inout]`"]);
        refuse!(site, "an input is a clone of its key, and `", ty, "` is not `Clone`; "; fix)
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
    let children = texts([if limit == 1 { " child" } else { " children" }, ", and has "]);
    let [limit, count] = [
        PanicVal::from_usize(limit, FmtArg::DISPLAY),
        PanicVal::from_usize(count, FmtArg::DISPLAY),
    ];
    refuse!(site, "`", id, "` takes ", bound; [limit], children, [count], texts([fix]))
}

/// For a mistake that the macro has found, if the ports are as it supposes.
#[track_caller]
pub const fn refuse_if(is_so: bool, message: &str) {
    assert!(!is_so, "{}", message);
}

/// The same for a constant in a type. It gives `true`.
#[track_caller]
pub const fn require(is_so: bool, message: &str) -> bool {
    refuse_if(!is_so, message);
    is_so
}

pub const fn type_of(ports: &[Port], index: usize) -> &'static str {
    if index == NO_PORT { "" } else { ports[index].ty }
}

pub const fn is_output(ports: &[Port], index: usize) -> bool {
    index != NO_PORT && matches!(ports[index].direction, Direction::Output)
}

pub const fn is_input(ports: &[Port], index: usize) -> bool {
    index != NO_PORT && matches!(ports[index].direction, Direction::Input)
}

pub const fn is_required_input(ports: &[Port], index: usize) -> bool {
    is_input(ports, index) && !ports[index].is_optional && ports[index].default.is_none()
}

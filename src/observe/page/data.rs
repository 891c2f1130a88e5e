//! The trace as `trace.js` reads it. It always travels with its reader, so it needs no version.
//!
//! It is JSON, written here because the page does not need the feature `serde`.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter, Write};
use core::iter;

use crate::observe::mark::Mark;
use crate::observe::{Event, Step, Tick, Trace, TracedNode};
use crate::printable::{Printable, map_chars};
use crate::shape::NodeId;

pub(super) fn write(f: &mut Formatter<'_>, trace: &Trace) -> fmt::Result {
    let first = trace.ticks.first().map_or(1, Tick::number);
    write!(f, r#"{{"name":{},"first":{first},"nodes":"#, Quoted(&trace.name))?;
    list(f, &trace.nodes, node)?;

    f.write_str(r#","ticks":"#)?;
    let mut previous = None;
    list(f, &trace.ticks, |f, current| tick(f, current, previous.replace(current)))?;
    f.write_char('}')
}

fn list<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_char('[')?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_char(',')?;
        }
        write(f, item)?;
    }
    f.write_char(']')
}

fn node(f: &mut Formatter<'_>, node: &TracedNode) -> fmt::Result {
    write!(f, r#"{{"symbol":{}"#, Quoted(node.symbol()))?;
    if let Some(parent) = node.parent {
        write!(f, r#","parent":{}"#, parent.index())?;
    }
    let texts = [
        ("kind", node.kind.as_str()),
        ("label", node.caption()),
        ("source", &node.source),
        ("location", &node.location),
    ];
    for (key, text) in texts.into_iter().chain(node.arm.as_deref().map(|arm| ("arm", arm))) {
        write!(f, r#","{key}":{}"#, Quoted(text))?;
    }
    f.write_char('}')
}

/// `[events, labels, node notes, notes, winding down]`, where all but the first may be left out.
/// The events are `null` where they repeat, and a note is its name and then each of its lines.
fn tick(f: &mut Formatter<'_>, tick: &Tick, previous: Option<&Tick>) -> fmt::Result {
    if previous.is_some_and(|previous| previous.events() == tick.events()) {
        f.write_str("[null")?;
    } else {
        write!(f, "[\"{}\"", pack(tick.events()))?;
    }

    let winding_down = tick.step() == Step::WindDown;
    let (labels, notes) = (Vec::from_iter(tick.labels()), Vec::from_iter(tick.notes()));
    if winding_down || labels.len() + notes.len() + tick.annotations().len() > 0 {
        for texts in [labels, notes] {
            f.write_char(',')?;
            list(f, texts, |f, (node, text)| write!(f, "[{},{}]", node.index(), Quoted(text)))?;
        }
        f.write_char(',')?;
        list(f, tick.annotations(), |f, (name, value)| {
            list(f, iter::once(name).chain(value.lines()), |f, line| Quoted(line).fmt(f))
        })?;
        write!(f, ",{winding_down}")?;
    }
    f.write_char(']')
}

/// Events at little over a character each: a mark, and the distance from the node before.
fn pack(events: &[(NodeId, Event)]) -> String {
    let mut packed = String::with_capacity(events.len());
    let mut before = 0;
    for &(node, event) in events {
        let (node, (mark, by)) = (node.index() as u64, Mark::of(event));
        let distance = if node >= before { 2 * (node - before) } else { 2 * (before - node) - 1 };
        push_number(&mut packed, distance * Mark::ALL.len() as u64 + mark as u64);
        if mark.has_cause() {
            push_number(&mut packed, by.map_or(0, |by| by.index() as u64 + 1));
        }
        before = node;
    }
    packed
}

/// In base 31, lowest digit first: from `=` while more digits follow, and from `]` for the last.
/// Neither range has a character that JSON or HTML would need escaped.
fn push_number(packed: &mut String, mut number: u64) {
    const BASE: u64 = 31;

    while number >= BASE {
        packed.push((b'=' + (number % BASE) as u8).into());
        number /= BASE;
    }
    packed.push((b']' + number as u8).into());
}

/// A JSON string that cannot end the `<script>` around it.
struct Quoted<T>(T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        map_chars(Printable(&self.0), |c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '<' => f.write_str("\\u003c"),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}

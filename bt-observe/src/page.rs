//! The trace as `trace.js` reads it. It always travels with its reader, so it needs no version.

use alloc::string::String;
use core::fmt::{self, Display, Formatter, Write};
use core::iter;

use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::NodeId;

use crate::mark::{CauseKind, Mark};
use crate::printable::{Printable, display, map_chars};
use crate::tick::Topic;
use crate::{Decision, Tick, TracedNode};

/// A trace, or a part of one.
pub struct Data<'a> {
    pub name: &'a str,
    pub nodes: &'a [TracedNode],
    pub ticks: &'a [Tick],
    pub dropped_until: Option<u64>,
}

impl Display for Data<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"name":{},"nodes":"#, quoted(self.name))?;
        list(f, self.nodes, node)?;

        f.write_str(r#","ticks":"#)?;
        let mut previous = None;
        list(f, self.ticks, |f, current| tick(f, current, previous.replace(current)))?;

        // The first number and the length of each stretch without a gap. An empty one ends a final gap.
        f.write_str(r#","stretches":"#)?;
        let stretches = self.ticks.chunk_by(|one, next| next.number() - one.number() == 1);
        let stretches = stretches.map(|ticks| (ticks[0].number(), ticks.len()));
        let end = self.dropped_until.map(|last| (last + 1, 0));
        list(f, stretches.chain(end), |f, (first, length)| write!(f, "[{first},{length}]"))?;

        f.write_str(r#","times":"#)?;
        let timed = self.ticks.iter().rposition(|tick| tick.time().is_some());
        list(f, &self.ticks[..timed.map_or(0, |last| last + 1)], |f, tick| match tick.time() {
            Some(time) => time.as_micros().fmt(f),
            None => f.write_str("null"),
        })?;
        f.write_char('}')
    }
}

#[inline]
fn node(f: &mut Formatter<'_>, node: &TracedNode) -> fmt::Result {
    write!(f, r#"{{"symbol":{}"#, quoted(node.symbol()))?;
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
        write!(f, r#","{key}":{}"#, quoted(text))?;
    }
    f.write_char('}')
}

/// `[events, labels, node notes, notes, winding down, reasons, values, decisions, crash]`, of which
/// the last four or eight may be left out. Events and values are `0` where they repeat. A note is
/// its name and then each of its lines. A tick that repeats in all of these is `0`.
#[inline]
fn tick(f: &mut Formatter<'_>, tick: &Tick, previous: Option<&Tick>) -> fmt::Result {
    if previous.is_some_and(|previous| previous.says_the_same_as(tick)) {
        return f.write_char('0');
    }
    if previous.is_some_and(|previous| previous.events() == tick.events()) {
        f.write_str("[0")?;
    } else {
        write!(f, "[\"{}\"", pack(tick.events()))?;
    }

    let winding_down = tick.step() == Step::WindDown;
    if winding_down || tick.details().next().is_some() {
        texts(f, tick.labels())?;
        texts(f, tick.notes())?;
        f.write_char(',')?;
        list(f, tick.annotations(), |f, (name, value)| {
            list(f, iter::once(name).chain(value.lines()), |f, line| quoted(line).fmt(f))
        })?;
        write!(f, ",{winding_down}")?;
    }

    let has_values = tick.values().next().is_some();
    if tick.details().any(|it| !matches!(it.topic, Topic::Label | Topic::Note | Topic::Annotation))
    {
        texts(f, tick.texts(Topic::Reason))?;
        f.write_char(',')?;
        if has_values && previous.is_some_and(|previous| previous.values().eq(tick.values())) {
            f.write_char('0')?;
        } else {
            list(f, tick.values(), |f, (node, name, value)| {
                write!(f, "[{},{},{}]", node.index(), quoted(name), quoted(value))
            })?;
        }
        f.write_char(',')?;
        list(f, tick.decisions(), decision)?;
        texts(f, tick.texts(Topic::Crash))?;
    }
    f.write_char(']')
}

fn texts<'a>(f: &mut Formatter<'_>, texts: impl Iterator<Item = (NodeId, &'a str)>) -> fmt::Result {
    f.write_char(',')?;
    list(f, texts, |f, (node, text)| write!(f, "[{},{}]", node.index(), quoted(text)))
}

fn decision(f: &mut Formatter<'_>, Decision { by, cause, tick }: Decision) -> fmt::Result {
    let (kind, node) = CauseKind::of(cause);
    write!(f, "[{},{tick},{}", by.index(), kind as u8)?;
    node.map_or(Ok(()), |node| write!(f, ",{}", node.index()))?;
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
        if mark.is_stop() {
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

/// A JSON string that cannot end the `<script>` around it.
fn quoted(text: impl Display + Copy) -> impl Display {
    display(move |f| {
        f.write_char('"')?;
        map_chars(Printable(text), |c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '<' => f.write_str("\\u003c"),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    })
}

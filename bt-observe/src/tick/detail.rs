//! All that a tick has beside its events, packed in one string.
//!
//! A long trace has millions of short texts. With an allocation each they would take several times
//! the room that they do in a file.

use alloc::string::String;

use pleach_runtime::observe::Cause;
use pleach_runtime::shape::NodeId;

use crate::mark::CauseKind;

/// A node's decision to stop its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Decision {
    /// The node that stops them.
    pub by: NodeId,
    /// Why. A result is put down to the deepest node from which it was passed up.
    pub cause: Cause,
    /// The number of the tick in which it decided. Children that hold are stopped in a later one.
    pub tick: u64,
}

/// Marks a tick that had not ended, though nothing had panicked.
pub(super) const STUCK: &str = "stuck";

/// What a [`Detail`] tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Label,
    Note,
    /// A node's reasons pair off with its failures, in order. An empty one only keeps them in step.
    Reason,
    Value,
    Annotation,
    /// Its text is more numbers.
    Decision,
    /// The node that was next to report, and then the other suspects. Its text is empty or [`STUCK`].
    Crash,
}

impl Topic {
    pub(super) const ALL: [Self; 7] = {
        use Topic::*;
        [Label, Note, Reason, Value, Annotation, Decision, Crash]
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail<'a> {
    pub(crate) topic: Topic,
    pub(crate) node: NodeId,
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
}

impl<'a> Detail<'a> {
    pub(super) fn pack(self, packed: &mut String) {
        let Self { topic, node, name, text } = self;
        push_numbers(
            packed,
            [topic as usize, node.index(), name.len(), text.len()].map(|it| it as u64),
        );
        packed.extend([name, text]);
    }

    pub(super) fn unpack(packed: &mut &'a str) -> Option<Self> {
        let [topic, node, name, text] = take_numbers(packed)?.map(|it| it as usize);
        let (name, rest) = packed.split_at(name);
        let (text, rest) = rest.split_at(text);
        *packed = rest;
        Some(Self { topic: Topic::ALL[topic], node: NodeId::new(node as u32), name, text })
    }
}

impl Decision {
    pub(super) fn pack(self) -> String {
        let ((kind, node), mut text) = (CauseKind::of(self.cause), String::new());
        push_numbers(&mut text, [kind as u64, node.map_or(0, NodeId::index) as u64, self.tick]);
        text
    }

    pub(super) fn unpack((by, mut text): (NodeId, &str)) -> Option<Self> {
        let [kind, node, tick] = take_numbers(&mut text)?;
        let cause = CauseKind::ALL[kind as usize].cause(Some(NodeId::new(node as u32)))?;
        Some(Self { by, cause, tick })
    }
}

/// Digits are below this, and have it added while more follow. That keeps them ASCII.
const BASE: u8 = 64;

fn push_numbers<const N: usize>(packed: &mut String, numbers: [u64; N]) {
    for mut number in numbers {
        while number >= BASE.into() {
            packed.push((number as u8 % BASE + BASE).into());
            number /= u64::from(BASE);
        }
        packed.push((number as u8).into());
    }
}

fn take_numbers<const N: usize>(packed: &mut &str) -> Option<[u64; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        let digits;
        (digits, *packed) = packed.split_at(packed.bytes().position(|digit| digit < BASE)? + 1);
        *number = digits.bytes().rfold(0, |high, it| high * u64::from(BASE) + u64::from(it % BASE));
    }
    Some(numbers)
}

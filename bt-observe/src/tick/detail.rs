//! All that a tick has beside its events, packed in one string.
//!
//! A long trace has millions of short texts. With an allocation each they would take several times
//! the room that they do in a file.

use alloc::string::String;

use pleach_runtime::Status;
use pleach_runtime::observe::Cause;
use pleach_runtime::shape::NodeId;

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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Detail<'a> {
    Label(NodeId, &'a str),
    Note(NodeId, &'a str),
    Reason(NodeId, &'a str),
    Value(NodeId, &'a str, &'a str),
    Annotation(&'a str, &'a str),
    Decision(Decision),
}

pub(super) const KINDS: usize = 6;

impl Detail<'_> {
    /// Appends it to the string for its kind.
    pub(super) fn pack(self, by_kind: &mut [String; KINDS]) {
        let id = |node: NodeId| node.index() as u64;
        let (kind, numbers, texts): (usize, &[u64], &[&str]) = match self {
            Self::Label(node, text) => (0, &[id(node)], &[text]),
            Self::Note(node, text) => (1, &[id(node)], &[text]),
            Self::Reason(node, text) => (2, &[id(node)], &[text]),
            Self::Value(node, name, text) => (3, &[id(node)], &[name, text]),
            Self::Annotation(name, text) => (4, &[], &[name, text]),
            Self::Decision(Decision { by, cause, tick }) => {
                let (cause, node) = match cause {
                    Cause::Returned(node, Status::Success) => (0, id(node)),
                    Cause::Returned(node, Status::Failure) => (1, id(node)),
                    Cause::Returned(node, Status::Running) => (2, id(node)),
                    Cause::Chose(node) => (3, id(node)),
                    Cause::Timeout => (4, 0),
                    _ => (5, 0),
                };
                (5, &[id(by), node, cause, tick], &[])
            }
        };
        let packed = &mut by_kind[kind];
        push_number(packed, kind as u64);
        numbers.iter().for_each(|&number| push_number(packed, number));
        for text in texts {
            push_number(packed, text.len() as u64);
            packed.push_str(text);
        }
    }
}

/// Digits are below this, and have it added while more follow. That keeps them ASCII.
const BASE: u8 = 64;

fn push_number(packed: &mut String, mut number: u64) {
    while number >= BASE.into() {
        packed.push((number as u8 % BASE + BASE).into());
        number /= u64::from(BASE);
    }
    packed.push((number as u8).into());
}

/// What is left to unpack.
#[derive(Clone)]
pub(super) struct Details<'a>(pub(super) &'a str);

impl<'a> Details<'a> {
    fn number(&mut self) -> Option<u64> {
        let length = self.0.bytes().position(|digit| digit < BASE)? + 1;
        let digits = self.split_off(length)?.bytes().rev();
        Some(digits.fold(0, |high, digit| high * u64::from(BASE) + u64::from(digit % BASE)))
    }

    fn node(&mut self) -> Option<NodeId> {
        Some(NodeId::new(self.number()? as u32))
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        self.split_off(length as usize)
    }

    fn split_off(&mut self, length: usize) -> Option<&'a str> {
        let front;
        (front, self.0) = self.0.split_at_checked(length)?;
        Some(front)
    }

    fn decision(&mut self) -> Option<Decision> {
        let (by, node) = (self.node()?, self.node()?);
        let cause = match self.number()? {
            0 => Cause::Returned(node, Status::Success),
            1 => Cause::Returned(node, Status::Failure),
            2 => Cause::Returned(node, Status::Running),
            3 => Cause::Chose(node),
            4 => Cause::Timeout,
            _ => Cause::Condition,
        };
        Some(Decision { by, cause, tick: self.number()? })
    }
}

impl<'a> Iterator for Details<'a> {
    type Item = Detail<'a>;

    fn next(&mut self) -> Option<Detail<'a>> {
        Some(match self.number()? {
            0 => Detail::Label(self.node()?, self.text()?),
            1 => Detail::Note(self.node()?, self.text()?),
            2 => Detail::Reason(self.node()?, self.text()?),
            3 => Detail::Value(self.node()?, self.text()?, self.text()?),
            4 => Detail::Annotation(self.text()?, self.text()?),
            _ => Detail::Decision(self.decision()?),
        })
    }
}

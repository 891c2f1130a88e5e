//! Moves values between a node's ports and what the file gives them.

use pleach_runtime::observe::Description;

use super::conversion::Convert;
use super::defaults::{NamedKey, Visitor};
use super::fault::Fault;
use super::holder::Holder;
use super::keys::parse;
use super::link::{Link, Typed};
use super::literal::{Literal, Reader};
use super::lookup::Format;
use super::port::{Direction, HasPort, Port};
use crate::key::Key;
use crate::node::XmlNode;

pub type Kept<N> = <<N as XmlNode>::Holder as Holder>::Kept;

/// The attributes of one element, implemented by a tree's keys. Elements that are alike share an `ID`.
pub trait Wiring<N: XmlNode, const ID: usize> {
    /// The ports that the attributes give something, and how many attributes name keys.
    const GIVEN: &'static [&'static str];
    const KEYED: usize;
    /// The keys that a port's default can name.
    const KEYS: &'static [NamedKey];

    /// Hands over the key at `index` of `KEYS`.
    fn visit(&mut self, at: usize, index: usize, visitor: impl Visitor) -> Result<(), Fault>;

    /// Calls `phase` for each attribute. `at` is the number of the subtree's use.
    fn wire(&mut self, at: usize, phase: &mut Phase<'_, '_, N>) -> Result<(), Fault>;

    fn kept(&mut self, _slot: usize) -> Option<&mut Kept<N>> {
        None
    }
}

/// With an input goes the count of its key's writes when it was last filled, and with any other port
/// whether it has written its key in this run.
pub enum Phase<'a, 'd, N: XmlNode> {
    Entry(&'a mut N::Inputs, &'a mut [u32]),
    BeforeTick(&'a mut N, &'a mut [u32]),
    BeforeCall(&'a mut N),
    AfterCall(&'a mut N, &'a mut [u32]),
    /// The two halves of an exchange. In the first, an inout that is empty comes back.
    HandOver(&'a mut N, &'a mut [u32]),
    Renew(&'a mut N, &'a mut [u32]),
    Describe(&'a mut Description<'d>, &'a [u32]),
}

impl<N: XmlNode> Phase<'_, '_, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn literal<const INDEX: usize>(
        &mut self,
        literal: &Literal,
        reader: Reader<N::Value>,
    ) -> Result<(), Fault>
    where
        N: HasPort<INDEX, Staged = <N as XmlNode>::Inputs>,
    {
        if let (Self::Entry(inputs, _), Some(port)) = (self, const { port_of::<N>(INDEX) })
            && (!literal.is_empty() || reader.class.is_text())
        {
            N::stage(inputs, Some(parse(literal, port.name, reader)?));
        }
        Ok(())
    }

    /// `stamp` is the attribute's position among those that name keys.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key<const INDEX: usize, T>(
        &mut self,
        stamp: usize,
        key: &mut Key<T>,
        name: &'static str,
        (inward, outward): (impl Convert<T, N::Value>, impl Convert<N::Value, T>),
        shows: Option<Format<T>>,
    ) -> Result<(), Fault>
    where
        N: HasPort<INDEX, Staged = <N as XmlNode>::Inputs>,
    {
        self.link::<INDEX>(stamp, Typed { key, inward, outward, shows }, name)
    }

    /// The same for a key whose type is not known here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn link<const INDEX: usize>(
        &mut self,
        stamp: usize,
        mut key: impl Link<N::Value>,
        name: &'static str,
    ) -> Result<(), Fault>
    where
        N: HasPort<INDEX, Staged = <N as XmlNode>::Inputs>,
    {
        let Some(port) = (const { port_of::<N>(INDEX) }) else { return Ok(()) };
        let unfit = Fault::Unfit(port.name);
        match (self, port.direction) {
            (Self::Entry(inputs, seen), Direction::Input) => {
                seen[stamp] = key.writes();
                match key.is_set() {
                    true => N::stage(inputs, Some(key.copy().ok_or(unfit)?)),
                    false if port.is_optional => N::stage(inputs, None),
                    false => return Err(Fault::Unset(name)),
                }
            }
            (Self::BeforeTick(node, seen) | Self::Renew(node, seen), Direction::Input)
                if seen[stamp] != key.writes() =>
            {
                if key.is_set() {
                    node.put(key.copy().ok_or(unfit)?);
                }
                seen[stamp] = key.writes();
            }
            (Self::BeforeTick(node, _) | Self::BeforeCall(node), Direction::InOut) => {
                if let (Some(field), true) = (node.field(), key.is_set()) {
                    *field = Some(key.take().ok_or(unfit)?);
                }
            }
            (Self::HandOver(node, seen), Direction::InOut) => match node.field() {
                Some(field @ Some(_)) => {
                    key.give(field).ok_or(unfit)?;
                    seen[stamp] = 1;
                }
                Some(field) if key.is_set() => {
                    *field = Some(key.take().ok_or(unfit)?);
                }
                _ => {}
            },
            (
                Self::AfterCall(node, seen) | Self::HandOver(node, seen),
                Direction::Output | Direction::InOut,
            ) => {
                if let Some(field @ Some(_)) = node.field() {
                    key.give(field).ok_or(unfit)?;
                    seen[stamp] = 1;
                }
            }
            (Self::Entry(_, seen), Direction::Output | Direction::InOut) => seen[stamp] = 0,
            (Self::Describe(description, seen), Direction::Output | Direction::InOut)
                if seen[stamp] != 0 =>
            {
                key.show(description, port.name, name);
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) const fn port_of<N: XmlNode>(index: usize) -> Option<&'static Port> {
    if index < N::PORTS.len() { Some(&N::PORTS[index]) } else { None }
}

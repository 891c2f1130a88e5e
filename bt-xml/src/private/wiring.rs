//! Moves values between a node's ports and what the file gives them.

use super::conversion::Conversion;
use super::fault::Fault;
use super::holder::Holder;
use super::keys::{copy, parse};
use super::literal::{Literal, Reader};
use super::port::{Direction, HasPort, Port};
use crate::key::Key;
use crate::node::XmlNode;

pub type Kept<N> = <<N as XmlNode>::Holder as Holder>::Kept;

/// The attributes of one element, implemented by a tree's keys. Elements that are alike share an `ID`.
pub trait Wiring<N: XmlNode, const ID: usize> {
    /// Calls `phase` for each attribute. `at` is the number of the subtree's use.
    fn wire(&mut self, at: usize, phase: &mut Phase<'_, N>) -> Result<(), Fault>;

    fn kept(&mut self, _slot: usize) -> Option<&mut Kept<N>> {
        None
    }
}

/// With an input goes the count of its key's writes when it was last filled.
pub enum Phase<'a, N: XmlNode> {
    Entry(&'a mut N::Inputs, &'a mut [u32]),
    BeforeTick(&'a mut N, &'a mut [u32]),
    BeforeCall(&'a mut N),
    AfterCall(&'a mut N),
}

impl<N: XmlNode> Phase<'_, N> {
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
        (inward, outward): (Conversion<T, N::Value>, Conversion<N::Value, T>),
    ) -> Result<(), Fault>
    where
        N: HasPort<INDEX, Staged = <N as XmlNode>::Inputs>,
    {
        let Some(port) = (const { port_of::<N>(INDEX) }) else { return Ok(()) };
        let unfit = Fault::Unfit(port.name);
        match (self, port.direction) {
            (Self::Entry(inputs, seen), Direction::Input) => {
                seen[stamp] = key.writes;
                match key.get() {
                    Some(value) => N::stage(inputs, Some(copy(value, port.name, inward)?)),
                    None if port.is_optional => N::stage(inputs, None),
                    None => return Err(Fault::Unset(name)),
                }
            }
            (Self::BeforeTick(node, seen), Direction::Input) if seen[stamp] != key.writes => {
                if let Some(value) = key.get() {
                    node.put(copy(value, port.name, inward)?);
                }
                seen[stamp] = key.writes;
            }
            (Self::BeforeTick(node, _) | Self::BeforeCall(node), Direction::InOut) => {
                if let (Some(field), Some(_)) = (node.field(), key.get()) {
                    *field = Some((inward.take)(&mut key.value).ok_or(unfit)?);
                }
            }
            (Self::AfterCall(node), Direction::Output | Direction::InOut) => {
                if let Some(field @ Some(_)) = node.field() {
                    key.set((outward.take)(field).ok_or(unfit)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

const fn port_of<N: XmlNode>(index: usize) -> Option<&'static Port> {
    if index < N::PORTS.len() { Some(&N::PORTS[index]) } else { None }
}

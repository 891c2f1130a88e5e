//! The attributes of one element, as the `Wiring` that a compiled tree has in code.

use std::mem;
use std::sync::Arc;

use pleach_xml::XmlNode;
use pleach_xml::private::{Fault, Kept, Literal, NamedKey, Phase, Visitor, Wiring, key_defaults};

use super::keys::{KeyRef, Keys};
use crate::ports::{FromKey, FromLiteral};

/// `Bound` has room for a fixed number of counts. `Wires` keeps them in its stead, and notes in the one
/// that it has whether that was cleared.
pub type Bound<H> = pleach_xml::private::Bound<H, 0, 1>;

pub enum Argument {
    Literal(Literal),
    /// With the position of its count among those that a compiled tree has for the node, and saves.
    Key(KeyRef, usize),
}

enum Wire<N: XmlNode> {
    Literal(FromLiteral<N>, Literal),
    Key { link: FromKey<N>, key: KeyRef, port: usize, stamp: usize },
}

pub struct Wires<N: XmlNode> {
    wires: Arc<[Wire<N>]>,
    /// What `Phase` notes of each key.
    pub seen: Box<[u32]>,
}

impl<N: XmlNode> Wires<N> {
    pub fn new(
        ports: &[(FromLiteral<N>, FromKey<N>)],
        arguments: Vec<(usize, Argument)>,
        keyed: usize,
    ) -> Self {
        let seen = vec![0; keyed + key_defaults(N::PORTS, N::PORTS.len())].into();
        let wires = arguments.into_iter().map(|(port, argument)| match argument {
            Argument::Literal(literal) => Wire::Literal(ports[port].0, literal),
            Argument::Key(key, stamp) => Wire::Key { link: ports[port].1, key, port, stamp },
        });
        Self { wires: wires.collect(), seen }
    }

    #[inline]
    pub fn to<'a>(&'a mut self, keys: &'a mut Keys, kept: Option<&'a mut Kept<N>>) -> Wired<'a, N> {
        Wired { wires: self, keys, kept }
    }

    /// An input whose key is another than before is filled again.
    pub fn adopt(&mut self, old: &Self) {
        let named = |wire: &Wire<N>| match *wire {
            Wire::Key { key, port, stamp, .. } => Some(((port, key.name), stamp)),
            Wire::Literal(..) => None,
        };
        for (name, stamp) in self.wires.iter().filter_map(named) {
            let before = old.wires.iter().filter_map(named).find(|it| it.0 == name);
            self.seen[stamp] = before.map_or(0, |(_, stamp)| old.seen[stamp]);
        }
    }
}

impl<N: XmlNode> Clone for Wires<N> {
    fn clone(&self) -> Self {
        Self { wires: Arc::clone(&self.wires), seen: self.seen.clone() }
    }
}

pub struct Wired<'a, N: XmlNode> {
    wires: &'a mut Wires<N>,
    keys: &'a mut Keys,
    kept: Option<&'a mut Kept<N>>,
}

impl<N: XmlNode> Wired<'_, N> {
    fn follow(&mut self, phase: &mut Phase<'_, '_, N>) -> Result<(), Fault> {
        let Wires { wires, seen } = self.wires;
        if let Phase::AfterCall(_, [is_current]) | Phase::Entry(_, [is_current]) = phase
            && mem::replace(is_current, 1) == 0
        {
            seen.fill(0);
        }
        let phase = &mut match phase {
            Phase::Entry(inputs, _) => Phase::Entry(&mut **inputs, seen),
            Phase::BeforeTick(node, _) => Phase::BeforeTick(&mut **node, seen),
            Phase::BeforeCall(node) => Phase::BeforeCall(&mut **node),
            Phase::AfterCall(node, _) => Phase::AfterCall(&mut **node, seen),
            Phase::HandOver(node, _) => Phase::HandOver(&mut **node, seen),
            Phase::Renew(node, _) => Phase::Renew(&mut **node, seen),
            Phase::Describe(description, _) => Phase::Describe(description, seen),
        };
        let is_entry = matches!(phase, Phase::Entry(..));
        wires.iter().try_for_each(|wire| match wire {
            Wire::Literal(stage, literal) if is_entry => stage(phase, literal),
            Wire::Literal(..) => Ok(()),
            Wire::Key { link, key, stamp, .. } => {
                link(phase, *stamp, &mut self.keys[*key], key.name)
            }
        })
    }
}

/// Defaults that name keys are among the wires already.
impl<N: XmlNode> Wiring<N, 0> for Wired<'_, N> {
    const GIVEN: &'static [&'static str] = &[];
    const KEYED: usize = 0;
    const KEYS: &'static [NamedKey] = &[];

    fn visit(&mut self, _: usize, _: usize, _: impl Visitor) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn wire(&mut self, _: usize, phase: &mut Phase<'_, '_, N>) -> Result<(), Fault> {
        if N::PORTS.is_empty() { Ok(()) } else { self.follow(phase) }
    }

    #[inline]
    fn kept(&mut self, _: usize) -> Option<&mut Kept<N>> {
        self.kept.as_deref_mut()
    }
}

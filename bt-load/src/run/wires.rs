//! The attributes of one element, as the `Wiring` that a compiled tree has in code.

use std::sync::Arc;

use pleach_xml::XmlNode;
use pleach_xml::private::{
    Direction, Fault, Kept, Literal, Meaning, NamedKey, Phase, Value, Visitor, Wiring, key_defaults,
};

use super::keys::{KeyRef, Keys};
use crate::ports::BoxedPort;

/// `Wires` has the counts of writes, since their number is not known here. A `Bound` that had room for none
/// would take it that every value fits.
pub type Bound<H> = pleach_xml::private::Bound<H, 0, 1>;

pub enum Argument {
    Literal(Literal),
    /// With the position of its count among those that a compiled tree has for the node, and saves.
    Key(KeyRef, usize),
}

struct Wire<N: XmlNode, T> {
    port: BoxedPort<N>,
    /// The port's position.
    index: usize,
    direction: Direction,
    given: T,
}

/// By port, what gives it its default.
type Resets<N> = Arc<[fn(&mut N)]>;

struct Attributes<N: XmlNode> {
    literals: Box<[Wire<N, Literal>]>,
    keys: Box<[Wire<N, (KeyRef, usize)>]>,
    resets: Resets<N>,
}

pub struct Wires<N: XmlNode> {
    attributes: Arc<Attributes<N>>,
    /// What `Phase` notes of each key.
    pub seen: Box<[u32]>,
}

/// The keys of a tree that has been reloaded.
pub struct Reloaded<'a> {
    pub keys: &'a Keys,
    /// By slot, the one that each had before, unless it is new or a constant that was edited.
    pub origins: &'a [Option<usize>],
}

impl<N: XmlNode> Wires<N> {
    pub fn new(
        arguments: impl Iterator<Item = (BoxedPort<N>, usize, Argument)>,
        keyed: usize,
        resets: Resets<N>,
    ) -> Self {
        let (mut literals, mut keys) = (Vec::new(), Vec::new());
        for (port, index, argument) in arguments {
            let direction = N::PORTS[index].direction;
            match argument {
                Argument::Literal(given) => literals.push(Wire { port, index, direction, given }),
                Argument::Key(key, stamp) => {
                    keys.push(Wire { port, index, direction, given: (key, stamp) })
                }
            }
        }
        Self {
            attributes: Arc::new(Attributes {
                literals: literals.into(),
                keys: keys.into(),
                resets,
            }),
            seen: vec![0; keyed + key_defaults(N::PORTS, N::PORTS.len())].into(),
        }
    }

    #[inline]
    pub fn to<'a>(&'a mut self, keys: &'a mut Keys, kept: Option<&'a mut Kept<N>>) -> Wired<'a, N> {
        Wired { wires: self, keys, kept }
    }

    /// For the end of a run, of which only what it writes itself is yet to be shown.
    #[inline]
    pub fn forget_writes(&mut self) {
        self.seen.iter_mut().for_each(|seen| *seen = 0);
    }

    /// Takes over a `node` that had the `old` wires. Each input that has been edited is filled again, and no
    /// other is, since the node may have worked on it. Says whether there was one.
    pub fn adopt(&mut self, old: &Self, node: &mut N, reloaded: &Reloaded<'_>) -> bool {
        let mut is_edited = false;
        for index in 0..N::PORTS.len() {
            let (before, now) = (&*old.attributes, &*self.attributes);
            let is_same = match (before.key(index), now.key(index)) {
                (
                    Some(&Wire { given: (was, seen), .. }),
                    Some(&Wire { given: (key, stamp), .. }),
                ) => {
                    self.seen[stamp] = old.seen[seen];
                    let is_unwritten = reloaded.keys[key].count() == 0 && old.seen[seen] == 0;
                    reloaded.origins[key.slot] == Some(was.slot) || is_unwritten
                }
                (None, None) => before.spelling(index) == now.spelling(index),
                (Some(_), None) | (None, Some(_)) => false,
            };
            if !is_same {
                is_edited |= self.refill(index, node, reloaded.keys);
            }
        }
        is_edited
    }

    /// For a `node` from a save, which says only that some of its attributes have been edited.
    pub fn refill_all(&mut self, node: &mut N, keys: &Keys) {
        (0..N::PORTS.len()).for_each(|index| _ = self.refill(index, node, keys));
    }

    /// Says whether the port is an input.
    fn refill(&mut self, index: usize, node: &mut N, keys: &Keys) -> bool {
        let is_input = N::PORTS[index].direction == Direction::Input;
        match (self.attributes.key(index), self.attributes.literal(index)) {
            (Some(&Wire { given: (_, stamp), .. }), _) if !is_input => self.seen[stamp] = 0,
            (Some(wire @ &Wire { given: (key, stamp), .. }), _) => {
                // As if the key had just been written.
                self.seen[stamp] = keys[key].count().wrapping_sub(1);
                if keys[key].get().is_none() {
                    wire.port.restage(node, None);
                }
            }
            (None, Some(wire)) => wire.port.restage(node, Some(&wire.given)),
            (None, None) => self.attributes.resets[index](node),
        }
        is_input
    }
}

impl<N: XmlNode> Attributes<N> {
    fn key(&self, index: usize) -> Option<&Wire<N, (KeyRef, usize)>> {
        self.keys.iter().find(|it| it.index == index)
    }

    fn literal(&self, index: usize) -> Option<&Wire<N, Literal>> {
        self.literals.iter().find(|it| it.index == index)
    }

    /// With the constant that it names, to which another registry may give another value.
    fn spelling(&self, index: usize) -> Option<(&'static str, Option<&'static Value<'static>>)> {
        self.literal(index).map(|wire| match wire.given {
            Literal::Name(text, _, Meaning::Loaded(value)) => (text, value),
            literal => (literal.text(), None),
        })
    }
}

impl<N: XmlNode> Clone for Wires<N> {
    fn clone(&self) -> Self {
        Self { attributes: Arc::clone(&self.attributes), seen: self.seen.clone() }
    }
}

pub struct Wired<'a, N: XmlNode> {
    wires: &'a mut Wires<N>,
    keys: &'a mut Keys,
    kept: Option<&'a mut Kept<N>>,
}

const fn has_port<N: XmlNode>(direction: Direction) -> bool {
    let mut ports = N::PORTS;
    while let [port, others @ ..] = ports {
        if port.direction as u8 == direction as u8 {
            return true;
        }
        ports = others;
    }
    false
}

/// Defaults that name keys are among the wires already.
impl<N: XmlNode> Wiring<N, 0> for Wired<'_, N> {
    const GIVEN: &'static [&'static str] = &[];
    const KEYED: usize = 0;
    const KEYS: &'static [NamedKey] = &[];

    fn visit(&mut self, _: usize, _: usize, _: impl Visitor) -> Result<(), Fault> {
        Ok(())
    }

    /// Inlined, the phase is known, and a node pays only for the kinds of port that it has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wire(&mut self, _: usize, phase: &mut Phase<'_, '_, N>) -> Result<(), Fault> {
        let Wires { attributes, seen } = self.wires;
        let has_inouts = const { has_port::<N>(Direction::InOut) };
        let has_outputs = const { has_port::<N>(Direction::Output) };
        match phase {
            _ if N::PORTS.is_empty() => return Ok(()),
            Phase::BeforeCall(_) if !has_inouts => return Ok(()),
            Phase::AfterCall(..) if !has_inouts && !has_outputs => return Ok(()),
            Phase::Entry(inputs, _) => {
                attributes.literals.iter().try_for_each(|it| it.port.stage(inputs, &it.given))?
            }
            _ => {}
        }
        for wire @ &Wire { given: (key, stamp), .. } in &attributes.keys {
            let phase = &mut match (&mut *phase, wire.direction) {
                (Phase::BeforeTick(..), Direction::Output)
                | (Phase::BeforeCall(_), Direction::Input | Direction::Output)
                | (Phase::AfterCall(..), Direction::Input) => continue,
                (Phase::BeforeTick(..), Direction::Input)
                    if seen[stamp] == self.keys[key].count() =>
                {
                    continue;
                }
                (Phase::Entry(inputs, _), _) => Phase::Entry(&mut **inputs, seen),
                (Phase::BeforeTick(node, _), _) => Phase::BeforeTick(&mut **node, seen),
                (Phase::BeforeCall(node), _) => Phase::BeforeCall(&mut **node),
                (Phase::AfterCall(node, _), _) => Phase::AfterCall(&mut **node, seen),
                (Phase::HandOver(node, _), _) => Phase::HandOver(&mut **node, seen),
                (Phase::Renew(node, _), _) => Phase::Renew(&mut **node, seen),
                (Phase::Describe(description, _), _) => Phase::Describe(description, seen),
            };
            wire.port.link(phase, stamp, &mut self.keys[key], key.name)?;
        }
        Ok(())
    }

    #[inline]
    fn kept(&mut self, _: usize) -> Option<&mut Kept<N>> {
        self.kept.as_deref_mut()
    }
}

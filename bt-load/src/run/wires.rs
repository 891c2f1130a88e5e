//! The attributes of one element, as the `Wiring` that a compiled tree has in code.

use std::sync::Arc;

use pleach_xml::XmlNode;
use pleach_xml::private::{
    Direction, Fault, Kept, Literal, Meaning, NamedKey, Phase, Value, Visitor, Wiring, key_defaults,
};

use super::keys::{KeyRef, Keys};
use crate::ports::{BoxedPort, Derived, Outputs};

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
    /// That of the `Wires`, unless it depends on the keys. An inout is never current.
    current_until: Option<u64>,
}

pub struct Wires<N: XmlNode> {
    attributes: Arc<Attributes<N>>,
    /// What `Phase` notes of each key.
    pub seen: Box<[u32]>,
    /// The last epoch of the keys in which a tick needs nothing from them.
    current_until: u64,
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
        let has = |direction| keys.iter().any(|it| it.direction == direction);
        let current_until = match (has(Direction::InOut), has(Direction::Input)) {
            (true, _) => Some(0),
            (false, true) => None,
            (false, false) => Some(u64::MAX),
        };
        Self {
            attributes: Arc::new(Attributes {
                literals: literals.into(),
                keys: keys.into(),
                resets,
                current_until,
            }),
            seen: vec![0; keyed + key_defaults(N::PORTS, N::PORTS.len())].into(),
            current_until: 0,
        }
    }

    #[inline]
    pub fn to<'a>(&'a mut self, keys: &'a mut Keys, kept: Option<&'a mut Kept<N>>) -> Wired<'a, N> {
        Wired { wires: self, keys, kept }
    }

    #[inline]
    pub fn is_current(&self, keys: &Keys) -> bool {
        N::PORTS.is_empty() || keys.epoch <= self.current_until
    }

    /// For the end of a run, of which only what it writes itself is yet to be shown.
    #[inline]
    pub fn forget_writes(&mut self) {
        if const { has_port::<N>(Direction::Output) || has_port::<N>(Direction::InOut) } {
            self.seen.fill(0);
        }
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
        Self { attributes: Arc::clone(&self.attributes), seen: self.seen.clone(), current_until: 0 }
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

impl<N: XmlNode> Wired<'_, N> {
    #[inline(never)]
    fn follow(&mut self, phase: &mut Phase<'_, '_, N>) -> Result<(), Fault> {
        let Wires { attributes, seen, current_until } = self.wires;
        let phase = &mut match phase {
            Phase::Entry(inputs, _) => Phase::Entry(&mut **inputs, seen),
            Phase::BeforeTick(node, _) => Phase::BeforeTick(&mut **node, seen),
            Phase::BeforeCall(node) => Phase::BeforeCall(&mut **node),
            Phase::AfterCall(node, _) => Phase::AfterCall(&mut **node, seen),
            Phase::HandOver(node, _) => Phase::HandOver(&mut **node, seen),
            Phase::Renew(node, _) => Phase::Renew(&mut **node, seen),
            Phase::Describe(description, _) => Phase::Describe(description, seen),
        };
        for wire @ &Wire { given: (key, stamp), .. } in &attributes.keys {
            let key_of_wire = match (&*phase, wire.direction) {
                (Phase::BeforeTick(..) | Phase::BeforeCall(_), Direction::Output)
                | (Phase::BeforeCall(_) | Phase::AfterCall(..), Direction::Input) => continue,
                (Phase::BeforeTick(_, seen), Direction::Input)
                    if seen[stamp] == self.keys[key].count() =>
                {
                    continue;
                }
                // These write no key, so they leave the epoch alone.
                (Phase::Entry(..) | Phase::Describe(..), _) | (_, Direction::Input) => {
                    &mut *self.keys.cells[key.slot]
                }
                _ => &mut self.keys[key],
            };
            wire.port.link(phase, stamp, key_of_wire, key.name)?;
        }
        if matches!(phase, Phase::Entry(..) | Phase::BeforeTick(..)) {
            *current_until = attributes.current_until.unwrap_or(self.keys.epoch);
        }
        Ok(())
    }
}

/// Defaults that name keys are among the wires already.
impl<N: Derived> Wiring<N, 0> for Wired<'_, N> {
    const GIVEN: &'static [&'static str] = &[];
    const KEYED: usize = 0;
    const KEYS: &'static [NamedKey] = &[];

    fn visit(&mut self, _: usize, _: usize, _: impl Visitor) -> Result<(), Fault> {
        Ok(())
    }

    /// Inlined, the phase is known, and most of them have nothing to do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wire(&mut self, _: usize, phase: &mut Phase<'_, '_, N>) -> Result<(), Fault> {
        let is_needed = match phase {
            _ if N::PORTS.is_empty() => false,
            Phase::Entry(inputs, _) => {
                let Attributes { literals, keys, .. } = &*self.wires.attributes;
                literals.iter().try_for_each(|it| it.port.stage(inputs, &it.given))?;
                self.wires.current_until = if keys.is_empty() { u64::MAX } else { 0 };
                !keys.is_empty()
            }
            Phase::BeforeTick(..) => !self.wires.is_current(self.keys),
            Phase::BeforeCall(_) => const { has_port::<N>(Direction::InOut) },
            Phase::AfterCall(node, _) => N::Indices::any_filled(node),
            Phase::HandOver(..) | Phase::Renew(..) | Phase::Describe(..) => true,
        };
        if is_needed { self.follow(phase) } else { Ok(()) }
    }

    #[inline]
    fn kept(&mut self, _: usize) -> Option<&mut Kept<N>> {
        self.kept.as_deref_mut()
    }
}

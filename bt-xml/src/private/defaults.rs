//! Ports whose default names a key.
//!
//! The derive knows the name and `xml_tree!` the keys, and neither sees the other. So the key is found
//! in a constant, and is cast to the port's type at run time, which the optimiser folds away.

use core::any::Any;

use super::conversion::{Conversion, Convert};
use super::family::Family;
use super::fault::Fault;
use super::lookup::{Format, FromValue, ToValue};
use super::names::same;
use super::port::{HasPort, NO_PORT, Port};
use super::wiring::{Phase, Wiring, port_of};
use crate::key::Key;
use crate::node::XmlNode;

/// A key, with what a constant can know of its type.
#[derive(Clone, Copy)]
pub struct NamedKey {
    pub name: &'static str,
    pub family: Family,
    pub ty: &'static str,
}

/// What the values of a type can do, where the other type is not known.
pub struct Abilities<T> {
    pub same: Conversion<T, T>,
    pub reads: Option<ToValue<T>>,
    pub writes: Option<FromValue<T>>,
    pub shows: Option<Format<T>>,
}

pub trait Visitor {
    fn visit<T: 'static>(self, key: &mut Key<T>, abilities: Abilities<T>) -> Result<(), Fault>;
}

/// Calls `phase` for the port at `INDEX`, if it is left to a default that names a key.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn wire_default<N, K, const ID: usize, const INDEX: usize>(
    keys: &mut K,
    at: usize,
    phase: &mut Phase<'_, '_, N>,
) -> Result<(), Fault>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value: 'static>,
    K: Wiring<N, ID>,
{
    let index = const {
        match port_of::<N>(INDEX) {
            Some(Port { name, default_key: Some(key), .. }) if !is_among(name, K::GIVEN) => {
                find_key(K::KEYS, key.name)
            }
            _ => NO_PORT,
        }
    };
    let Some(key) = K::KEYS.get(index) else { return Ok(()) };
    let stamp = const { K::KEYED + key_defaults(N::PORTS, INDEX) };
    keys.visit(at, index, Defaulted::<N, INDEX> { phase, stamp, name: key.name })
}

struct Defaulted<'a, 'p, 'd, N: XmlNode, const INDEX: usize> {
    phase: &'a mut Phase<'p, 'd, N>,
    stamp: usize,
    name: &'static str,
}

impl<N, const INDEX: usize> Visitor for Defaulted<'_, '_, '_, N, INDEX>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value: 'static>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<T: 'static>(self, key: &mut Key<T>, keys: Abilities<T>) -> Result<(), Fault> {
        let (Self { phase, stamp, name }, Some(ports)) = (self, N::ABILITIES) else {
            return Ok(());
        };
        match (key as &mut dyn Any).downcast_mut::<Key<N::Value>>() {
            Some(key) => {
                phase.key::<INDEX, _>(stamp, key, name, (ports.same, ports.same), ports.shows)
            }
            None => {
                let ways = (ByValue(keys.reads, ports.writes), ByValue(ports.reads, keys.writes));
                phase.key::<INDEX, _>(stamp, key, name, ways, keys.shows)
            }
        }
    }
}

struct ByValue<A, B>(Option<ToValue<A>>, Option<FromValue<B>>);

impl<A, B> Convert<A, B> for ByValue<A, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy(&self, value: &A) -> Option<B> {
        self.1?(self.0?(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&self, value: &mut Option<A>) -> Option<B> {
        self.copy(value.as_ref()?).inspect(|_| *value = None)
    }
}

/// How many of the ports before `end` have a default that names a key.
pub const fn key_defaults(ports: &[Port], end: usize) -> usize {
    let (mut count, mut index) = (0, 0);
    while index < ports.len() && index < end {
        (count, index) = (count + ports[index].default_key.is_some() as usize, index + 1);
    }
    count
}

/// The index of the `nth` port whose default names a key, of those with a type of the user's.
pub const fn own_default(ports: &[Port], mut nth: usize) -> usize {
    let mut index = 0;
    while index < ports.len() {
        if let Some(NamedKey { family: Family::Own | Family::Variant, .. }) =
            ports[index].default_key
        {
            if nth == 0 {
                return index;
            }
            nth -= 1;
        }
        index += 1;
    }
    NO_PORT
}

/// The position among `keys` of the one that this port's default names, or their number.
pub const fn own_default_key(ports: &[Port], nth: usize, keys: &[NamedKey]) -> usize {
    match own_default(ports, nth) {
        NO_PORT => keys.len(),
        index => match ports[index].default_key {
            Some(key) => find_key(keys, key.name),
            None => keys.len(),
        },
    }
}

/// Whether a port's default names `key`.
pub const fn is_a_default(key: &str, mut ports: &[Port]) -> bool {
    while let [port, others @ ..] = ports {
        if matches!(port.default_key, Some(default) if same(default.name, key)) {
            return true;
        }
        ports = others;
    }
    false
}

pub(super) const fn find_key(keys: &[NamedKey], name: &str) -> usize {
    let mut index = 0;
    while index < keys.len() && !same(keys[index].name, name) {
        index += 1;
    }
    index
}

pub(super) const fn is_among(name: &str, names: &[&str]) -> bool {
    matches!(names, [first, others @ ..] if same(first, name) || is_among(name, others))
}

#[doc(hidden)]
#[macro_export]
macro_rules! __xml_abilities {
    ($ty:ty) => {
        $crate::private::Abilities::<$ty> {
            same: $crate::__xml_conversion!($ty, $ty),
            reads: $crate::__xml_lookup!(Reads: $ty),
            writes: $crate::__xml_lookup!(Writes: $ty),
            shows: $crate::__xml_shows!($ty),
        }
    };
}

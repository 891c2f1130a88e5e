//! The user's values in a save, in the form that a compiled tree gives them.

use erased_serde::{Deserializer, Error, Result, Serialize};
use pleach_save::Afresh;
use pleach_save::private::is_afresh;
use pleach_xml::XmlNode;
use pleach_xml::private::{Codec, Holder};
use serde::Deserialize;
use serde::de::Error as _;

use super::wires::{Bound, Wires};

pub type Saved<'a> = Box<dyn Serialize + 'a>;

/// What a node has while it runs, and what it has between runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Portion {
    Run,
    Memory,
}

pub fn decode<T>(codec: Option<Codec<T>>, from: &mut dyn Deserializer<'_>) -> Result<T> {
    let name = || crate::types::short(std::any::type_name::<T>());
    let missing = || Error::custom(format_args!("`{}` is not known to have `Deserialize`", name()));
    (codec.ok_or_else(missing)?.load)(from)
}

pub fn save_node<N: XmlNode>(node: &N) -> Option<Saved<'_>> {
    Some((N::CODEC?.save)(node))
}

pub fn save_bound<'a, N: XmlNode + 'a>(
    bound: &'a Bound<impl Holder<Node = N>>,
    wires: &'a Wires<N>,
) -> Option<Saved<'a>> {
    let (node, unfit) = bound.parts();
    let node = save_node(node?)?;
    Some(if is_afresh(&node) { Box::new(Afresh) } else { Box::new((node, &wires.seen[..], unfit)) })
}

pub fn load_bound<N: XmlNode, H: Holder<Node = N>>(
    from: &mut dyn Deserializer<'_>,
    wires: &mut Wires<N>,
) -> Result<Bound<H>> {
    let (Decoded(node), seen, unfit): (Decoded<N>, Box<[u32]>, u8) =
        erased_serde::deserialize(from)?;
    // If its attributes have changed, its inputs are filled again.
    if seen.len() == wires.seen.len() {
        wires.seen = seen;
    }
    Ok(Bound::from_parts(node, [1], unfit))
}

struct Decoded<N>(N);

impl<'de, N: XmlNode> Deserialize<'de> for Decoded<N> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        decode(N::CODEC, &mut <dyn Deserializer<'de>>::erase(from))
            .map(Self)
            .map_err(D::Error::custom)
    }
}

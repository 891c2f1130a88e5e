//! The ports of a node's type, reached by their positions.

use std::any::Any;

use pleach_runtime::observe::Description;
use pleach_xml::XmlNode;
use pleach_xml::private::{Abilities, At, Fault, HasPort, Holder, Link, Literal, Phase, Traits};

use crate::run::keys::{AnyKey, Cell};
use crate::types::{Data, Type};

/// A node that derives `XmlNode` and is `Send`, and whose ports have types that are `Send` and `Sync`.
pub trait Loadable:
    XmlNode<Holder: Holder<Kept: Send> + Send, Indices: Indices<Self>> + Send + 'static
{
}

impl<N> Loadable for N where
    N: XmlNode<Holder: Holder<Kept: Send> + Send, Indices: Indices<N>> + Send + 'static
{
}

pub struct PortType {
    pub ty: Type,
    /// The same with the port's `parse = ..`.
    pub parsed: Option<Type>,
}

pub type FromLiteral<N> = fn(&mut Phase<'_, '_, N>, &Literal) -> Result<(), Fault>;
pub type FromKey<N> =
    fn(&mut Phase<'_, '_, N>, usize, &mut dyn AnyKey, &'static str) -> Result<(), Fault>;

/// The ports of `N`, in the order of its `PORTS`.
pub struct Ports<N: XmlNode> {
    pub types: Vec<PortType>,
    pub wirings: Vec<(FromLiteral<N>, FromKey<N>)>,
}

impl<N: Loadable> Ports<N> {
    pub fn new() -> Self {
        let mut ports = Self { types: Vec::new(), wirings: Vec::new() };
        N::Indices::add_to(&mut ports);
        ports
    }
}

pub trait Indices<N: XmlNode> {
    fn add_to(_: &mut Ports<N>) {}
}

impl<N: XmlNode> Indices<N> for () {}

impl<N: XmlNode, A: Indices<N>, B: Indices<N>> Indices<N> for (A, B) {
    fn add_to(ports: &mut Ports<N>) {
        A::add_to(ports);
        B::add_to(ports);
    }
}

impl<N, const INDEX: usize> Indices<N> for At<INDEX>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value: Data>,
{
    fn add_to(ports: &mut Ports<N>) {
        // A group has indices to spare.
        let Some(traits) = N::TRAITS else { return };
        let parsed =
            N::PARSER.zip(N::TRAITS).map(|(reader, it)| Type::new(Traits { reader, ..it }));
        ports.types.push(PortType { ty: Type::new(traits), parsed });
        ports.wirings.push((from_literal::<N, INDEX>, from_key::<N, INDEX>));
    }
}

fn from_literal<N, const INDEX: usize>(
    phase: &mut Phase<'_, '_, N>,
    literal: &Literal,
) -> Result<(), Fault>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs>,
{
    let reader = N::PARSER.or(N::TRAITS.map(|it| it.reader));
    reader.map_or(Ok(()), |reader| phase.literal::<INDEX>(literal, reader))
}

fn from_key<N, const INDEX: usize>(
    phase: &mut Phase<'_, '_, N>,
    stamp: usize,
    key: &mut dyn AnyKey,
    name: &'static str,
) -> Result<(), Fault>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value: Data>,
{
    let Some(Traits { abilities: port, .. }) = N::TRAITS else { return Ok(()) };
    match (key as &mut dyn Any).downcast_mut::<Cell<N::Value>>() {
        Some(Cell { key, traits }) => {
            let Abilities { same, shows, .. } = traits.abilities;
            phase.key::<INDEX, _>(stamp, key, name, (same, same), shows)
        }
        None => phase.link::<INDEX>(stamp, Converted { key, port }, name),
    }
}

/// A key of another type than its port, where both are scalars.
struct Converted<'a, V> {
    key: &'a mut dyn AnyKey,
    port: Abilities<V>,
}

impl<V> Link<V> for Converted<'_, V> {
    fn writes(&self) -> u32 {
        self.key.count()
    }

    fn is_set(&self) -> bool {
        self.key.get().is_some()
    }

    fn copy(&self) -> Option<V> {
        self.port.writes?(self.key.value()?)
    }

    fn take(&mut self) -> Option<V> {
        self.copy().inspect(|_| self.key.unset())
    }

    fn give(&mut self, field: &mut Option<V>) -> Option<()> {
        self.key.set_value(self.port.reads?(field.as_ref()?)).inspect(|()| *field = None)
    }

    fn show(&self, description: &mut Description<'_>, port: &str, name: &str) {
        self.key.show(description, Some(port), name);
    }
}

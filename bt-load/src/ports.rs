//! The ports of a node's type, reached by their positions.

use std::sync::Arc;

use pleach_runtime::observe::Description;
use pleach_runtime::{Action, Control};
use pleach_xml::XmlNode;
use pleach_xml::private::{Abilities, At, Fault, HasPort, Link, Literal, Phase, Traits};

use crate::mode::Admits;
use crate::run::keys::{AnyKey, Cell};
use crate::run::wires::Wires;
use crate::run::{ControlPart, LeafPart, Maker};
use crate::types::Type;
use crate::{Borrows, Standard, Storable};

/// A node that derives `XmlNode`. Unless the mode is [`Local`](crate::Local), it must be `Send`, and the
/// types of its ports `Send` and `Sync`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a node that this registry can take",
    note = "it must derive `XmlNode`; if it is not `Send`, first call `local()` on the registry"
)]
pub trait Loadable<M = Standard>: XmlNode + 'static {
    #[doc(hidden)]
    fn ports() -> Ports<Self>;

    #[doc(hidden)]
    fn leaf<F: Borrows>(wires: Wires<Self>) -> Maker<F>
    where
        Self: for<'a> Action<F::For<'a>>;

    #[doc(hidden)]
    fn control<F: Borrows>(wires: Wires<Self>) -> Maker<F>
    where
        Self: for<'a> Control<F::For<'a>>;
}

#[diagnostic::do_not_recommend]
impl<N, M> Loadable<M> for N
where
    N: XmlNode<Indices: Indices<N, M>> + 'static,
    M: Admits<LeafPart<N>> + Admits<ControlPart<N>>,
{
    fn ports() -> Ports<Self> {
        let mut ports = Ports { types: Vec::new(), wirings: Vec::new() };
        N::Indices::add_to(&mut ports);
        ports
    }

    fn leaf<F: Borrows>(wires: Wires<Self>) -> Maker<F>
    where
        Self: for<'a> Action<F::For<'a>>,
    {
        let boxed = <M as Admits<LeafPart<N>>>::boxed::<F>;
        Arc::new(move || boxed(LeafPart::new(wires.clone())))
    }

    fn control<F: Borrows>(wires: Wires<Self>) -> Maker<F>
    where
        Self: for<'a> Control<F::For<'a>>,
    {
        let boxed = <M as Admits<ControlPart<N>>>::boxed::<F>;
        Arc::new(move || boxed(ControlPart::new(wires.clone())))
    }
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

pub trait Indices<N: XmlNode, M> {
    fn add_to(_: &mut Ports<N>) {}
}

impl<N: XmlNode, M> Indices<N, M> for () {}

impl<N: XmlNode, M, A: Indices<N, M>, B: Indices<N, M>> Indices<N, M> for (A, B) {
    fn add_to(ports: &mut Ports<N>) {
        A::add_to(ports);
        B::add_to(ports);
    }
}

impl<N, M, const INDEX: usize> Indices<N, M> for At<INDEX>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value: Storable<M>>,
{
    fn add_to(ports: &mut Ports<N>) {
        // A group has indices to spare.
        let Some(traits) = N::TRAITS else { return };
        let parsed =
            N::PARSER.zip(N::TRAITS).map(|(reader, it)| Type::new::<_, M>(Traits { reader, ..it }));
        ports.types.push(PortType { ty: Type::new::<_, M>(traits), parsed });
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
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value: 'static>,
{
    let Some(Traits { abilities: port, .. }) = N::TRAITS else { return Ok(()) };
    match key.cell_mut::<N::Value>() {
        Some(Cell { key, traits, .. }) => {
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

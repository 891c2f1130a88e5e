//! The ports of a node's type, reached by their positions.

use std::sync::Arc;

use pleach_runtime::observe::Description;
use pleach_runtime::{Action, Control};
use pleach_xml::XmlNode;
use pleach_xml::private::{Abilities, At, Fault, HasPort, Link, Literal, Phase, Reader, Traits};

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
        let mut ports = Ports { types: Vec::new(), makers: Vec::new(), resets: Vec::new() };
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

/// One port of `N`, with all that the registry knows of its type.
pub trait AnyPort<N: XmlNode>: Send + Sync {
    fn stage(&self, inputs: &mut N::Inputs, literal: &Literal) -> Result<(), Fault>;
    /// `None` stands for a key that is not set. An input that must have a value then keeps the one that it has.
    fn restage(&self, node: &mut N, literal: Option<&Literal>);
    fn link(
        &self,
        phase: &mut Phase<'_, '_, N>,
        stamp: usize,
        key: &mut dyn AnyKey,
        name: &'static str,
    ) -> Result<(), Fault>;
}

pub type BoxedPort<N> = Box<dyn AnyPort<N>>;
type PortMaker<N> = fn(&Type) -> Option<BoxedPort<N>>;

/// The ports of `N`, in the order of its `PORTS`.
pub struct Ports<N: XmlNode> {
    pub types: Vec<PortType>,
    pub makers: Vec<PortMaker<N>>,
    /// Each gives an input its default, if it has one.
    pub resets: Vec<fn(&mut N)>,
}

pub trait Outputs<N> {
    /// Whether an output or an inout has a value in it.
    fn any_filled(node: &mut N) -> bool;
}

impl<N> Outputs<N> for () {
    #[inline]
    fn any_filled(_: &mut N) -> bool {
        false
    }
}

impl<N, A: Outputs<N>, B: Outputs<N>> Outputs<N> for (A, B) {
    #[inline]
    fn any_filled(node: &mut N) -> bool {
        A::any_filled(node) || B::any_filled(node)
    }
}

impl<N: HasPort<INDEX>, const INDEX: usize> Outputs<N> for At<INDEX> {
    #[inline]
    fn any_filled(node: &mut N) -> bool {
        node.field().is_some_and(|field| field.is_some())
    }
}

/// Any node that derives `XmlNode`.
pub trait Derived: XmlNode<Indices: Outputs<Self>> + 'static {}

impl<N: XmlNode<Indices: Outputs<N>> + 'static> Derived for N {}

pub trait Indices<N: XmlNode, M>: Outputs<N> {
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
        ports.resets.push(|node| _ = node.restage(None));
        ports.makers.push(|ty| {
            let traits = Arc::clone(ty.traits::<N::Value>()?);
            Some(Box::new(PortAt::<_, INDEX> {
                reader: N::PARSER.unwrap_or(traits.reader),
                traits,
            }))
        });
    }
}

struct PortAt<V, const INDEX: usize> {
    reader: Reader<V>,
    traits: Arc<Traits<V>>,
}

impl<N, V: 'static, const INDEX: usize> AnyPort<N> for PortAt<V, INDEX>
where
    N: XmlNode + HasPort<INDEX, Staged = <N as XmlNode>::Inputs, Value = V>,
{
    fn stage(&self, inputs: &mut N::Inputs, literal: &Literal) -> Result<(), Fault> {
        Phase::<N>::Entry(inputs, &mut []).literal::<INDEX>(literal, self.reader)
    }

    fn restage(&self, node: &mut N, literal: Option<&Literal>) {
        let is_absent = literal.is_some_and(|it| it.is_empty() && !self.reader.class.is_text());
        _ = node.restage((!is_absent).then(|| literal.and_then(self.reader.read)));
    }

    fn link(
        &self,
        phase: &mut Phase<'_, '_, N>,
        stamp: usize,
        key: &mut dyn AnyKey,
        name: &'static str,
    ) -> Result<(), Fault> {
        let port = &self.traits.abilities;
        match key.cell_mut::<V>() {
            Some(Cell { key, traits }) => phase.key::<INDEX, _>(
                stamp,
                key,
                name,
                (port.same, port.same),
                traits.abilities.shows,
            ),
            None => phase.link::<INDEX>(stamp, Converted { key, port }, name),
        }
    }
}

/// A key of another type than its port, where both are scalars.
struct Converted<'a, V> {
    key: &'a mut dyn AnyKey,
    port: &'a Abilities<V>,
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

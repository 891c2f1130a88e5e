//! What the names in a file stand for.

#![allow(missing_docs, reason = "`Registry` in `pleach` has the docs")]

use std::any::{Any, TypeId, type_name};
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pleach_runtime::shape::Shape;
use pleach_runtime::{Action, Control, IntoStatus, Status};
use pleach_xml::private::{Entry, NodesModel, Port, Scalar, category};
use pleach_xml_reader::read::Disk;

use crate::link::{self, Text};
use crate::ports::{Loadable, PortType, Ports};
use crate::run::keys::AnyKey;
use crate::run::wires::{Argument, Wires};
use crate::run::{ControlPart, LeafPart, Maker, SubtreePart, Usable};
use crate::types::{Data, Type, type_of};
use crate::{LoadError, Mission, intern};

pub struct Catalog<C: ?Sized> {
    pub(crate) clock: Option<fn(&C) -> Duration>,
    pub(crate) nodes: BTreeMap<&'static str, Meaning<C>>,
    /// The type of each, by its full name.
    pub(crate) keys: BTreeMap<String, (&'static str, Type)>,
    pub(crate) constants: BTreeMap<String, Arc<dyn Constant>>,
    /// A generic function cannot find out what its type can do, but a derive can.
    types: HashMap<TypeId, Type>,
}

pub type Condition<C> = Arc<dyn Fn(&C) -> bool + Send + Sync>;
/// Also gives the type of its error, which is all that a generic function can tell of that.
pub type Work<C> = Arc<dyn Fn(&mut C) -> (Status, Option<&'static str>) + Send + Sync>;

pub enum Meaning<C: ?Sized> {
    Node(Arc<NodeType<C>>),
    Condition(Condition<C>),
    Work(Work<C>),
    Tree(&'static Shape, Maker<C>),
}

pub struct NodeType<C: ?Sized> {
    pub ports: &'static [Port],
    pub types: Vec<PortType>,
    /// `None` for a leaf.
    pub children: Option<RangeInclusive<usize>>,
    pub category: &'static str,
    pub bind: Binder<C>,
}

/// Takes what one element gives its ports, each with its position.
type Binder<C> = Box<dyn Fn(Vec<(usize, Argument)>) -> Maker<C> + Send + Sync>;

pub trait Constant: Data {
    fn type_name(&self) -> &'static str;
    fn is_value_of(&self, key: &dyn AnyKey) -> bool;
    /// The key must have its type.
    fn set(&self, key: &mut dyn AnyKey) -> Option<()>;
}

impl<T: Data + Clone + PartialEq> Constant for T {
    fn type_name(&self) -> &'static str {
        type_name::<T>()
    }

    fn is_value_of(&self, key: &dyn AnyKey) -> bool {
        key.get().and_then(<dyn Any>::downcast_ref) == Some(self)
    }

    fn set(&self, key: &mut dyn AnyKey) -> Option<()> {
        key.typed_mut().map(|key| key.set(self.clone()))
    }
}

impl<C: ?Sized + 'static> Catalog<C> {
    pub fn new(clock: Option<fn(&C) -> Duration>) -> Self {
        let (nodes, keys, constants, types) = Default::default();
        Self { clock, nodes, keys, constants, types }
    }

    pub fn action<N: Loadable + Action<C>>(&mut self, id: &str) {
        let category = if N::IS_CONDITION { "Condition" } else { "Action" };
        self.node::<N>(id, None, category, LeafPart::maker);
    }

    pub fn control<N: Loadable + Control<C>>(&mut self, id: &str) {
        self.node::<N>(id, Some(N::CHILDREN), category(Some(N::CHILDREN), 0), ControlPart::maker);
    }

    fn node<N: Loadable>(
        &mut self,
        id: &str,
        children: Option<RangeInclusive<usize>>,
        category: &'static str,
        maker: fn(Wires<N>) -> Maker<C>,
    ) {
        let Ports { types, wirings } = Ports::<N>::new();
        for PortType { ty, .. } in &types {
            self.types.entry(ty.id).or_insert_with(|| ty.clone());
        }
        let bind = Box::new(move |arguments| maker(Wires::new(&wirings, arguments)));
        self.add(
            id,
            Meaning::Node(Arc::new(NodeType { ports: N::PORTS, types, children, category, bind })),
        );
    }

    pub fn condition(&mut self, id: &str, test: Condition<C>) {
        self.add(id, Meaning::Condition(test));
    }

    pub fn work<R: IntoStatus>(
        &mut self,
        id: &str,
        work: impl Fn(&mut C) -> R + Send + Sync + 'static,
    ) {
        let explained = move |cx: &mut C| {
            let result = work(cx);
            let error = result.__error_type();
            (result.into_status(), error)
        };
        self.add(id, Meaning::Work(Arc::new(explained)));
    }

    pub fn tree<T: Usable<C>>(&mut self, id: &str) {
        self.add(id, Meaning::Tree(T::OUTLINE, SubtreePart::<T>::maker()));
    }

    fn add(&mut self, id: &str, meaning: Meaning<C>) {
        self.nodes.insert(intern::text(id), meaning);
    }

    pub fn key<T: Data>(&mut self, name: &str) {
        self.keys.insert(name.to_owned(), (type_name::<T>(), type_of!(T)));
    }

    pub fn constant(&mut self, name: &str, value: impl Data + Clone + PartialEq) {
        self.constants.insert(name.to_owned(), Arc::new(value));
    }

    pub fn variants<T: Data + Scalar + Clone + PartialEq + std::fmt::Debug>(&mut self) {
        self.types.entry(TypeId::of::<T>()).or_insert_with(|| type_of!(T));
    }

    /// The most that is known of a type.
    pub(crate) fn known(&self, id: TypeId) -> Option<&Type> {
        Type::standard(id).or_else(|| self.types.get(&id))
    }

    pub fn load(&self, paths: Vec<PathBuf>, main: Option<&str>) -> Result<Mission<C>, LoadError> {
        link::load(self, paths, main, &Disk::Current)
    }

    pub fn load_text(&self, text: &str) -> Result<Mission<C>, LoadError> {
        link::load(self, vec![Text::NAME.into()], None, &Text(text))
    }

    pub fn tree_nodes_model(&self) -> String {
        let entries = self.nodes.iter().map(|(&id, meaning)| match meaning {
            Meaning::Node(node) => Entry { category: node.category, id, ports: node.ports },
            Meaning::Condition(_) => Entry { category: "Condition", id, ports: &[] },
            Meaning::Work(_) | Meaning::Tree(..) => Entry { category: "Action", id, ports: &[] },
        });
        NodesModel(&Vec::from_iter(entries)).to_string()
    }

    pub fn ids(&self) -> impl Iterator<Item = &'static str> {
        self.nodes.keys().copied()
    }
}

impl<C: ?Sized> Clone for Catalog<C> {
    fn clone(&self) -> Self {
        let Self { clock, nodes, keys, constants, types } = self;
        let (keys, constants, types) = (keys.clone(), constants.clone(), types.clone());
        Self { clock: *clock, nodes: nodes.clone(), keys, constants, types }
    }
}

impl<C: ?Sized> Clone for Meaning<C> {
    fn clone(&self) -> Self {
        match self {
            Self::Node(node) => Self::Node(node.clone()),
            Self::Condition(test) => Self::Condition(test.clone()),
            Self::Work(work) => Self::Work(work.clone()),
            Self::Tree(shape, maker) => Self::Tree(shape, maker.clone()),
        }
    }
}

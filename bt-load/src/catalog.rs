//! What the names in a file stand for.

#![allow(missing_docs, reason = "`Registry` in `pleach` has the docs")]

use std::any::{TypeId, type_name};
use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use pleach_runtime::shape::Shape;
use pleach_runtime::{Action, Control, IntoStatus};
use pleach_save::private::{DeserializeTree, Layout, SerializeTree};
use pleach_xml::private::{
    AnyConstant as Constant, Entry, NodesModel, Port, Scalar, Traits, Worked, category, traits,
};
use pleach_xml_reader::read::Disk;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Borrows;
use crate::link::{self, Text};
use crate::mission::Plan;
use crate::ports::{Loadable, PortType, Ports};
use crate::run::wires::{Argument, Wires};
use crate::run::{Maker, Saving, Usable};
use crate::types::Type;
use crate::{LoadError, Storable, intern};

pub struct Catalog<F: Borrows> {
    pub(crate) clock: Option<fn(&F::For<'_>) -> Duration>,
    pub(crate) nodes: BTreeMap<&'static str, Meaning<F>>,
    /// The type of each, by its full name.
    pub(crate) keys: BTreeMap<String, (&'static str, Type)>,
    pub(crate) constants: BTreeMap<String, Arc<dyn Constant>>,
    /// The controls that a model runs as they are.
    #[cfg(feature = "verify")]
    pub(crate) modellers: BTreeMap<TypeId, crate::model::Modeller>,
    /// A generic function cannot find out what its type can do, but a derive can.
    types: HashMap<TypeId, Type>,
}

pub type Condition<F> = Arc<dyn Fn(&<F as Borrows>::For<'_>) -> bool + Send + Sync>;
type Worker<F> = Arc<dyn Fn(&mut <F as Borrows>::For<'_>) -> Worked + Send + Sync>;

pub struct Work<F: Borrows> {
    pub call: Worker<F>,
    /// Whether it cannot give `Running`.
    pub is_instant: bool,
}

impl<F: Borrows> Clone for Work<F> {
    fn clone(&self) -> Self {
        Self { call: Arc::clone(&self.call), ..*self }
    }
}

pub enum Meaning<F: Borrows> {
    Node(Arc<NodeType<F>>),
    Condition(Condition<F>),
    Work(Work<F>),
    Tree(Compiled, Maker<F>),
}

/// A compiled tree. It has its layout if it can be saved.
#[derive(Clone, Copy)]
pub struct Compiled {
    pub shape: &'static Shape,
    pub layout: Option<&'static Layout>,
}

pub struct NodeType<F: Borrows> {
    #[cfg_attr(not(feature = "verify"), allow(dead_code))]
    pub id: TypeId,
    pub ports: &'static [Port],
    #[cfg_attr(not(feature = "verify"), allow(dead_code))]
    pub refuses_default: fn(&str) -> bool,
    pub types: Vec<PortType>,
    /// `None` for a leaf.
    pub children: Option<RangeInclusive<usize>>,
    pub category: &'static str,
    pub bind: Binder<F>,
}

/// Takes what one element gives its ports, each with the port's position and type, and how many attributes
/// name keys.
type Binder<F> = Box<dyn Fn(Vec<(usize, &Type, Argument)>, usize) -> Maker<F> + Send + Sync>;

impl<F: Borrows> Catalog<F> {
    pub fn new(clock: Option<fn(&F::For<'_>) -> Duration>) -> Self {
        let (nodes, keys, constants, types) = Default::default();
        Self {
            clock,
            nodes,
            keys,
            constants,
            types,
            #[cfg(feature = "verify")]
            modellers: BTreeMap::new(),
        }
    }

    pub fn action<M, N: Loadable<M> + for<'a> Action<F::For<'a>>>(&mut self, id: &str) {
        let category = if N::IS_CONDITION { "Condition" } else { "Action" };
        self.node::<M, N>(id, None, category, N::leaf);
    }

    pub fn control<M, N: Loadable<M> + for<'a> Control<F::For<'a>>>(&mut self, id: &str) {
        self.node::<M, N>(id, Some(N::CHILDREN), category(Some(N::CHILDREN), 0), N::control);
    }

    fn node<M, N: Loadable<M>>(
        &mut self,
        id: &str,
        children: Option<RangeInclusive<usize>>,
        category: &'static str,
        maker: fn(Wires<N>) -> Maker<F>,
    ) {
        let Ports { types, makers, resets } = N::ports();
        let resets = Arc::from(resets);
        self.learn(types.iter().map(|it| it.ty.clone()));
        let bind: Binder<F> = Box::new(move |arguments, keyed| {
            let wires =
                arguments.into_iter().filter_map(|(at, ty, it)| Some((makers[at](ty)?, at, it)));
            maker(Wires::new(wires, keyed, Arc::clone(&resets)))
        });
        self.add(
            id,
            Meaning::Node(Arc::new(NodeType {
                id: TypeId::of::<N>(),
                ports: N::PORTS,
                refuses_default: N::refuses_default,
                types,
                children,
                category,
                bind,
            })),
        );
    }

    pub fn condition(&mut self, id: &str, test: Condition<F>) {
        self.add(id, Meaning::Condition(test));
    }

    pub fn work<R: IntoStatus>(
        &mut self,
        id: &str,
        work: impl Fn(&mut F::For<'_>) -> R + Send + Sync + 'static,
    ) {
        let call: Worker<F> = Arc::new(move |cx| {
            let result = work(cx);
            let error = result.__error_type();
            (result.into_status(), error)
        });
        self.add(id, Meaning::Work(Work { call, is_instant: R::__is_instant() }));
    }

    pub fn tree<T: Usable<F, M>, M>(&mut self, id: &str) {
        let tree = Compiled { shape: T::OUTLINE, layout: None };
        self.add(id, Meaning::Tree(tree, T::maker(None)));
    }

    pub fn saved_tree<T, M>(&mut self, id: &str)
    where
        T: Usable<F, M> + SerializeTree + for<'de> DeserializeTree<'de>,
    {
        let tree = Compiled { shape: T::OUTLINE, layout: Some(T::LAYOUT) };
        self.add(id, Meaning::Tree(tree, T::maker(Some(Saving::new()))));
    }

    pub(crate) fn add(&mut self, id: &str, meaning: Meaning<F>) {
        self.nodes.insert(intern::text(id), meaning);
    }

    pub fn key<T: Storable<M>, M>(&mut self, name: &str) {
        self.key_with::<T, M>(name, traits!(T));
    }

    pub(crate) fn key_with<T: Storable<M>, M>(&mut self, name: &str, traits: Option<Traits<T>>) {
        self.keys
            .extend(traits.map(|it| (name.to_owned(), (type_name::<T>(), Type::new::<T, M>(it)))));
    }

    pub fn saved_type<T: Storable<M> + Serialize + DeserializeOwned, M>(&mut self) {
        self.learn(traits!(T).map(Type::new::<T, M>));
    }

    pub fn constant(&mut self, name: &str, value: impl Constant) {
        self.constants.insert(name.to_owned(), Arc::new(value));
    }

    pub fn variants<T: Storable<M> + Scalar + Clone + PartialEq + Debug, M>(&mut self) {
        self.learn(traits!(T).map(Type::new::<T, M>));
    }

    pub fn parsed_type<T: Storable<M> + FromStr + Clone, M>(&mut self) {
        self.learn(traits!(T).map(Type::new::<T, M>));
    }

    /// Adds to what is known of each type.
    pub(crate) fn learn(&mut self, types: impl IntoIterator<Item = Type>) {
        for ty in types {
            let joined = self.types.get(&ty.id).and_then(|known| known.any.joined(&ty));
            self.types.insert(ty.id, joined.unwrap_or(ty));
        }
    }

    /// The most that is known of a type.
    pub(crate) fn known(&self, id: TypeId) -> Option<&Type> {
        Type::standard(id).or_else(|| self.types.get(&id))
    }

    pub fn load(&self, paths: Vec<PathBuf>, main: Option<&str>) -> Result<Arc<Plan<F>>, LoadError> {
        link::load(self, paths, main, &Disk::Current)
    }

    pub fn load_text(&self, text: &str) -> Result<Arc<Plan<F>>, LoadError> {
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

    pub fn has(&self, id: &str) -> bool {
        self.nodes.contains_key(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &'static str> {
        self.nodes.keys().copied()
    }
}

impl<F: Borrows> Clone for Catalog<F> {
    fn clone(&self) -> Self {
        Self {
            clock: self.clock,
            nodes: self.nodes.clone(),
            keys: self.keys.clone(),
            constants: self.constants.clone(),
            #[cfg(feature = "verify")]
            modellers: self.modellers.clone(),
            types: self.types.clone(),
        }
    }
}

impl<F: Borrows> Meaning<F> {
    pub fn is_leaf(&self) -> bool {
        !matches!(self, Self::Node(node) if node.children.is_some())
    }
}

impl<F: Borrows> Clone for Meaning<F> {
    fn clone(&self) -> Self {
        match self {
            Self::Node(node) => Self::Node(node.clone()),
            Self::Condition(test) => Self::Condition(test.clone()),
            Self::Work(work) => Self::Work(work.clone()),
            Self::Tree(tree, maker) => Self::Tree(*tree, maker.clone()),
        }
    }
}

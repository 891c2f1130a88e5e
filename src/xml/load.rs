//! Trees from XML that are loaded while the program runs. The manual's page `docs/loading.md` has
//! the whole story.

use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::path::Path;
use std::str::FromStr;
use std::string::String;
use std::sync::Arc;
use std::time::Duration;

pub use pleach_load::{
    Borrowing, Borrows, Cx, KeyError, LoadError, Loadable, LoadedTree, Local, Mission, Mistake,
    Mode, Refusal, RefusalKind, Standard, Storable, Usable,
};
use pleach_load::{Catalog, Registrar};
#[cfg(feature = "watch")]
pub use pleach_load::{WatchError, Watcher};
use pleach_save::private::{DeserializeTree, SerializeTree};
use pleach_xml::private::{Registers, Scalar};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::nav2;
use crate::{Action, Clock, Control, IntoStatus};

/// What the names in a file stand for: nodes, keys and constants, for the context `C`.
///
/// Registering a name again replaces what it stood for.
///
/// ```
/// # use std::time::Duration;
/// # use pleach::Status;
/// # use pleach::xml::load::Registry;
/// let mut nodes = Registry::<Duration>::new();
/// nodes.condition("IsLate", |now| now.as_secs() > 60);
///
/// let mission = nodes.load_text("<root><BehaviorTree><IsLate/></BehaviorTree></root>")?;
/// assert_eq!(mission.tree().tick(&mut Duration::ZERO), Status::Failure);
/// # Ok::<(), pleach::xml::load::LoadError>(())
/// ```
pub struct Registry<C: ?Sized, M: Mode<C> = Standard>(Catalog<M::Family>);

impl<C: ?Sized + 'static> Registry<C> {
    /// A registry that has only the built-in nodes.
    pub fn new() -> Self
    where
        C: Clock,
    {
        Self(catalog::<<Standard as Mode<C>>::Family>(Some(|cx| C::now(cx))))
    }

    /// The same for a context that is no [`Clock`]. A file with a timed node is then refused.
    pub fn without_clock() -> Self {
        Self(catalog(None))
    }

    /// A registry that has what the `xml_tree!` `T` has. See [`include`](Self::include).
    pub fn of<T: Registers<Registrar<<Standard as Mode<C>>::Family, Standard>>>() -> Self
    where
        C: Clock,
    {
        let mut registry = Self::new();
        registry.include::<T>();
        registry
    }
}

impl<C: Borrows> Registry<C> {
    /// A registry for a context that has a lifetime. Its trees are actions for each lifetime.
    ///
    /// ```
    /// # use std::time::Duration;
    /// use pleach::xml::load::{Borrows, Registry};
    ///
    /// struct Agent<'a> { health: &'a mut u32 }
    /// # impl pleach::Clock for Agent<'_> { fn now(&self) -> Duration { Duration::ZERO } }
    ///
    /// impl Borrows for Agent<'static> { type For<'a> = Agent<'a>; }
    ///
    /// let mut nodes = Registry::<Agent<'static>>::borrowing();
    /// nodes.work("Heal", |agent| *agent.health += 1);
    /// let mission = nodes.load_text("<root><BehaviorTree><Heal/></BehaviorTree></root>")?;
    /// let mut health = 0;
    /// mission.tree().tick(&mut Agent { health: &mut health });
    /// assert_eq!(health, 1);
    /// # Ok::<(), pleach::xml::load::LoadError>(())
    /// ```
    pub fn borrowing() -> Registry<C, Borrowing>
    where
        for<'a> C::For<'a>: Clock,
    {
        Registry(catalog::<C>(Some(|cx| cx.now())))
    }
}

impl<C: ?Sized + 'static, M: Mode<C>> Registry<C, M> {
    /// Lets it take nodes and keys that are not `Send`. Its trees are then not `Send` either.
    pub fn local(self) -> Registry<C, Local<M>> {
        Registry(self.0)
    }

    /// Adds the nodes and the constants that the files of the `xml_tree!` `T` name, and the keys that
    /// it declares.
    ///
    /// Of the leaves of `tree!` in its `nodes`, it adds each `if`, `do` and `use` that needs no parameter,
    /// argument or `with`. Loading reports any other as missing.
    pub fn include<T: Registers<Registrar<M::Family, M>>>(&mut self) -> &mut Self {
        let mut registrar = Registrar(self.0.clone(), PhantomData);
        T::register(&mut registrar);
        self.0 = registrar.0;
        self
    }

    /// Adds the nodes of [`nav2`], but for those whose names are taken, as by `nav2::jazzy::RoundRobin`.
    pub fn nav2(&mut self) -> &mut Self
    where
        for<'a> Cx<'a, C, M>: Clock,
    {
        self.shipped::<nav2::NonblockingSequence>("NonblockingSequence")
            .shipped::<nav2::PersistentSequence>("PersistentSequence")
            .shipped::<nav2::PipelineSequence>("PipelineSequence")
            .shipped::<nav2::RateController>("RateController")
            .shipped::<nav2::RecoveryNode>("RecoveryNode")
            .shipped::<nav2::RoundRobin>("RoundRobin")
            .shipped::<nav2::SingleTrigger>("SingleTrigger")
    }

    /// What is `Send` suits every mode.
    fn shipped<N: Loadable + for<'a> Control<Cx<'a, C, M>>>(&mut self, id: &str) -> &mut Self {
        if !self.0.has(id) {
            self.0.control::<Standard, N>(id);
        }
        self
    }

    /// Adds a leaf that derives `XmlNode`.
    pub fn action<N: Loadable<M> + for<'a> Action<Cx<'a, C, M>>>(&mut self, id: &str) -> &mut Self {
        self.0.action::<M, N>(id);
        self
    }

    /// Adds a control or a decorator that derives `XmlNode`.
    pub fn control<N: Loadable<M> + for<'a> Control<Cx<'a, C, M>>>(
        &mut self,
        id: &str,
    ) -> &mut Self {
        self.0.control::<M, N>(id);
        self
    }

    /// The same for one that a model is to run as it is.
    #[cfg(feature = "verify")]
    pub fn exact_control<N>(&mut self, id: &str) -> &mut Self
    where
        N: Loadable<M> + for<'a> Control<Cx<'a, C, M>> + crate::verify::Exact,
    {
        self.0.control::<M, N>(id);
        self.0.exact::<N>();
        self
    }

    /// Adds a leaf without ports that is like an `if` of `tree!`.
    pub fn condition(
        &mut self,
        id: &str,
        test: impl Fn(&Cx<'_, C, M>) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.condition(id, Arc::new(test));
        self
    }

    /// Adds a leaf without ports that is like a `do` of `tree!`.
    pub fn work<R: IntoStatus>(
        &mut self,
        id: &str,
        work: impl Fn(&mut Cx<'_, C, M>) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.work(id, work);
        self
    }

    /// Adds a compiled tree as a leaf, which is like a `use` of it.
    pub fn tree<T: Usable<M::Family, M>>(&mut self, id: &str) -> &mut Self {
        self.0.tree::<T, M>(id);
        self
    }

    /// The same for one that derives `Serialize` and `Deserialize`, so that a mission with it can be saved.
    pub fn saved_tree<T>(&mut self, id: &str) -> &mut Self
    where
        T: Usable<M::Family, M> + SerializeTree + for<'de> DeserializeTree<'de>,
    {
        self.0.saved_tree::<T, M>(id);
        self
    }

    /// Lets keys of this type be saved. One that is the type of a port needs no such call.
    pub fn saved_type<T: Storable<M> + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        self.0.saved_type::<T, M>();
        self
    }

    /// Lets files write literals of this type. One that is the type of a port needs no such call, unless
    /// the node is generic over it.
    pub fn parsed_type<T: Storable<M> + FromStr + Clone>(&mut self) -> &mut Self {
        self.0.parsed_type::<T, M>();
        self
    }

    /// Declares a key of the root. Every mission has it, with this type.
    pub fn key<T: Storable<M>>(&mut self, name: &str) -> &mut Self {
        self.0.key::<T, M>(name);
        self
    }

    /// Gives a value to a name such as `RED`, for scripts and literals.
    pub fn constant(
        &mut self,
        name: &str,
        value: impl Clone + PartialEq + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.constant(name, value);
        self
    }

    /// Lets files name the variants of an enum that derives `XmlEnum`. One that is the type of a port
    /// needs no such call.
    pub fn variants<T: Scalar + Clone + PartialEq + Debug + Storable<M>>(&mut self) -> &mut Self {
        self.0.variants::<T, M>();
        self
    }

    /// Reads and checks a file or a Groot2 project, with all that it includes.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Mission<C, M>, LoadError> {
        self.load_files([path], None)
    }

    /// The same for several files. `main` is the ID of the tree at the root, if they do not say.
    pub fn load_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        main: Option<&str>,
    ) -> Result<Mission<C, M>, LoadError> {
        let paths = paths.into_iter().map(|path| path.as_ref().to_path_buf()).collect();
        self.0.load(paths, main).map(Mission::__new)
    }

    /// Checks XML that is in no file. It reads none, so an `<include>` is an error.
    pub fn load_text(&self, text: &str) -> Result<Mission<C, M>, LoadError> {
        self.0.load_text(text).map(Mission::__new)
    }

    /// Loads a file or a Groot2 project, and again whenever it or one that it includes is saved.
    #[cfg(feature = "watch")]
    #[allow(clippy::result_large_err, reason = "it may be the refusal of saving")]
    pub fn watch(&self, path: impl AsRef<Path>) -> Result<Watcher<C, M>, WatchError> {
        self.watch_files([path], None, |_| Ok(()))
    }

    /// The same for what [`load_files`](Self::load_files) takes, with a `check` that each mission must pass before
    /// it may run. That can read its warnings and prove rules. After the first, it is called on the watcher's thread.
    #[cfg(feature = "watch")]
    #[allow(clippy::result_large_err, reason = "it may be the refusal of saving")]
    pub fn watch_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        main: Option<&str>,
        check: impl FnMut(
            &Mission<C, M>,
        ) -> Result<(), std::boxed::Box<dyn std::error::Error + Send + Sync>>
        + Send
        + 'static,
    ) -> Result<Watcher<C, M>, WatchError> {
        let paths = paths.into_iter().map(|path| path.as_ref().to_path_buf()).collect();
        Watcher::new(self.0.clone(), paths, main.map(String::from), check)
    }

    /// An XML file with the `TreeNodesModel` of its nodes, for Groot2 or `pleach check --model`.
    pub fn tree_nodes_model(&self) -> String {
        self.0.tree_nodes_model()
    }

    /// The same for a language model, with the built-in nodes, the keys, the constants and the variants.
    pub fn prompt(&self) -> String {
        self.0.prompt()
    }
}

impl<C: ?Sized + Clock + 'static> Default for Registry<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: ?Sized, M: Mode<C>> Clone for Registry<C, M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: ?Sized, M: Mode<C>> Debug for Registry<C, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.ids()).finish()
    }
}

/// Its models know Nav2's nodes, under whatever names they are registered.
fn catalog<F: Borrows>(clock: Option<fn(&F::For<'_>) -> Duration>) -> Catalog<F> {
    let catalog = Catalog::new(clock);
    #[cfg(feature = "verify")]
    let catalog = catalog
        .with_shipped::<nav2::NonblockingSequence>()
        .with_shipped::<nav2::PersistentSequence>()
        .with_shipped::<nav2::PipelineSequence>()
        .with_shipped::<nav2::RateController>()
        .with_shipped::<nav2::RecoveryNode>()
        .with_shipped::<nav2::RoundRobin>()
        .with_shipped::<nav2::jazzy::RoundRobin>()
        .with_shipped::<nav2::SingleTrigger>();
    catalog
}

//! Trees from XML that are loaded while the program runs. The manual's page `docs/loading.md` has
//! the whole story.

use std::fmt::{self, Debug, Formatter};
use std::path::Path;
use std::string::String;
use std::sync::Arc;

use pleach_load::Catalog;
pub use pleach_load::{
    KeyError, LoadError, Loadable, LoadedTree, Mission, Mistake, Refusal, RefusalKind, Usable,
};
#[cfg(feature = "watch")]
pub use pleach_load::{WatchError, Watcher};
use pleach_xml::private::Scalar;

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
pub struct Registry<C: ?Sized>(Catalog<C>);

impl<C: ?Sized + Clock + 'static> Registry<C> {
    /// A registry that has only the built-in nodes.
    pub fn new() -> Self {
        Self(Catalog::new(Some(C::now)))
    }

    /// Adds the nodes of [`nav2`]. Register `nav2::jazzy::RoundRobin` afterwards for that of an older release.
    pub fn nav2(&mut self) -> &mut Self {
        self.control::<nav2::NonblockingSequence>("NonblockingSequence")
            .control::<nav2::PersistentSequence>("PersistentSequence")
            .control::<nav2::PipelineSequence>("PipelineSequence")
            .control::<nav2::RateController>("RateController")
            .control::<nav2::RecoveryNode>("RecoveryNode")
            .control::<nav2::RoundRobin>("RoundRobin")
            .control::<nav2::SingleTrigger>("SingleTrigger")
    }
}

impl<C: ?Sized + 'static> Registry<C> {
    /// The same for a context that is no [`Clock`]. A file with a timed node is then refused.
    pub fn without_clock() -> Self {
        Self(Catalog::new(None))
    }

    /// Adds a leaf that derives `XmlNode`.
    pub fn action<N: Loadable + Action<C>>(&mut self, id: &str) -> &mut Self {
        self.0.action::<N>(id);
        self
    }

    /// Adds a control or a decorator that derives `XmlNode`.
    pub fn control<N: Loadable + Control<C>>(&mut self, id: &str) -> &mut Self {
        self.0.control::<N>(id);
        self
    }

    /// Adds a leaf without ports that is like an `if` of `tree!`.
    pub fn condition(
        &mut self,
        id: &str,
        test: impl Fn(&C) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.condition(id, Arc::new(test));
        self
    }

    /// Adds a leaf without ports that is like a `do` of `tree!`.
    pub fn work<R: IntoStatus>(
        &mut self,
        id: &str,
        work: impl Fn(&mut C) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.work(id, work);
        self
    }

    /// Adds a compiled tree as a leaf, which is like a `use` of it.
    pub fn tree<T: Usable<C>>(&mut self, id: &str) -> &mut Self {
        self.0.tree::<T>(id);
        self
    }

    /// Declares a key of the root. Every mission has it, with this type.
    pub fn key<T: Send + Sync + 'static>(&mut self, name: &str) -> &mut Self {
        self.0.key::<T>(name);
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
    pub fn variants<T: Scalar + Clone + PartialEq + Debug + Send + Sync + 'static>(
        &mut self,
    ) -> &mut Self {
        self.0.variants::<T>();
        self
    }

    /// Reads and checks a file or a Groot2 project, with all that it includes.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Mission<C>, LoadError> {
        self.load_files([path], None)
    }

    /// The same for several files. `main` is the ID of the tree at the root, if they do not say.
    pub fn load_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        main: Option<&str>,
    ) -> Result<Mission<C>, LoadError> {
        self.0.load(paths.into_iter().map(|path| path.as_ref().to_path_buf()).collect(), main)
    }

    /// Checks XML that is in no file. It reads none, so an `<include>` is an error.
    pub fn load_text(&self, text: &str) -> Result<Mission<C>, LoadError> {
        self.0.load_text(text)
    }

    /// Loads a file or a Groot2 project, and again whenever it or one that it includes is saved.
    #[cfg(feature = "watch")]
    #[allow(clippy::result_large_err, reason = "it may be the refusal of saving")]
    pub fn watch(&self, path: impl AsRef<Path>) -> Result<Watcher<C>, WatchError> {
        Watcher::new(self.0.clone(), path.as_ref())
    }

    /// An XML file with the `TreeNodesModel` of its nodes, for Groot2, `pleach check --model` or a prompt.
    pub fn tree_nodes_model(&self) -> String {
        self.0.tree_nodes_model()
    }
}

impl<C: ?Sized + Clock + 'static> Default for Registry<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: ?Sized> Clone for Registry<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: ?Sized + 'static> Debug for Registry<C> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.ids()).finish()
    }
}

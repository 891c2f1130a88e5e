use std::fmt;
use std::sync::Arc;

use pleach::Blackboard;
use ros2_client::NodeName;

use crate::clock::RosClock;
use crate::dds::{Address, Endpoint, Opening, Spinner, resolve};
use crate::{Error, Options};

/// A node on a ROS 2 network. Its clones are the same node.
///
/// It has a thread of its own, so it needs no executor and no spinning. It can be a tree's whole
/// context, or be part of one that implements [`HasNode`].
///
/// It stays until its last clone, client, server, publisher and subscription have been dropped. That
/// drop waits up to about 5 s for cancels, results and messages to be delivered.
#[derive(Clone)]
pub struct Node {
    spinner: Arc<Spinner>,
    pub(crate) clock: Arc<RosClock>,
}

impl Node {
    /// Joins the network that [ROS 2's variables](Options::from_env) choose. `name` may have a
    /// namespace, as in `/robot1/mission`.
    pub fn new(name: &str) -> Result<Self, Error> {
        Self::with_options(name, &Options::from_env()?)
    }

    /// As [`new`](Self::new), with other options.
    pub fn with_options(name: &str, options: &Options) -> Result<Self, Error> {
        let (namespace, base) = name.rsplit_once('/').unwrap_or(("", name));
        let namespace = format!("/{}", namespace.strip_prefix('/').unwrap_or(namespace));
        let name = NodeName::new(&namespace, base).map_err(|_| {
            Error(format!("`{name}` is not a name for a node: use letters, digits and `_`"))
        })?;
        let spinner = Spinner::start(name, options)?;
        let clock = RosClock::new(&spinner.hub, options.use_sim_time)?;
        Ok(Self { spinner: Arc::new(spinner), clock })
    }

    /// The endpoint of this type and name, which `open` makes the first time. `folder` is the middle
    /// of `interface`.
    pub(crate) fn endpoint<E: Endpoint>(
        &self,
        name: &str,
        (interface, folder): (&'static str, &'static str),
        open: impl FnOnce(&Address, Opening<'_>) -> Result<E, Error>,
    ) -> Result<Arc<E>, Error> {
        let hub = &self.spinner.hub;
        let name = resolve(name, &hub.name)?;
        hub.endpoint(&name, |opening| open(&Address::new(&name, interface, folder)?, opening))
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.spinner.hub.name.fully_qualified_name()).finish()
    }
}

/// A context in which ROS leaves find their node. A [`Blackboard`] around one is one too.
#[diagnostic::on_unimplemented(
    message = "a ROS leaf cannot find a node in `{Self}`",
    note = "keep a `pleach_ros::Node` in it, and write `impl HasNode for {Self}`"
)]
pub trait HasNode {
    /// The node.
    fn node(&self) -> &Node;
}

impl HasNode for Node {
    fn node(&self) -> &Node {
        self
    }
}

impl<T: HasNode> HasNode for Blackboard<T> {
    fn node(&self) -> &Node {
        self.data.node()
    }
}

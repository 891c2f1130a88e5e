use bevy_app::{App, First, Plugin};
use bevy_ecs::prelude::*;
use bevy_time::TimeSystems;
use pleach::Tree;
use pleach::observe::live::Server;

use super::audience::{Audience, attend};
use super::kind::Kind;
use crate::{Agent, OwnData};

/// Lists agents in the live view, by their `Name` and entity, and shows the one that a page picks.
///
/// The others are ticked by the same code as without this plugin.
///
/// ```no_run
/// # use bevy_app::prelude::*;
/// use pleach::observe::live::Server;
/// use pleach_bevy::{Agent, LivePlugin};
///
/// pleach::tree! {
///     tree Troll(agent: &mut Agent<'_>) { Forever { Wait(2s) } }
/// }
///
/// App::new().add_plugins(LivePlugin::new(Server::start()?).watch::<Troll>());
/// # std::io::Result::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct LivePlugin {
    server: Server,
    kinds: Vec<Kind>,
    may_pause: bool,
}

impl LivePlugin {
    /// Shows agents on `server`, once their types of tree have been named.
    pub fn new(server: Server) -> Self {
        Self { server, kinds: Vec::new(), may_pause: false }
    }

    /// Lists each agent that has a `T` in its [`Behavior`](crate::Behavior).
    #[must_use]
    pub fn watch<T: for<'a> Tree<Agent<'a>> + Send + Sync + 'static>(mut self) -> Self {
        self.kinds.push(Kind::serial::<T>());
        self
    }

    /// Lists each agent that has a [`ParallelBehavior<T, D>`](crate::ParallelBehavior).
    #[must_use]
    pub fn watch_parallel<T, D>(mut self) -> Self
    where
        T: for<'a> Tree<Agent<'a, D>> + Send + Sync + 'static,
        D: OwnData,
    {
        self.kinds.push(Kind::parallel::<T, D>());
        self
    }

    /// Lets a page pause, step and set breakpoints. A pause stops `Time<Virtual>` and all trees.
    #[must_use]
    pub fn pausable(self) -> Self {
        Self { may_pause: true, ..self }
    }
}

impl Plugin for LivePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Audience::new(self.server.crowd(), self.kinds.clone(), self.may_pause))
            .add_systems(First, attend.before(TimeSystems));
    }
}

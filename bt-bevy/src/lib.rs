//! [pleach]'s compiled behaviour trees as Bevy components.
//!
//! Add the [`BehaviorPlugin`], and put a tree on an entity in a [`Behavior`]. Its leaves reach the
//! game through an [`Agent`], or hand their work to ordinary systems with a [`Task`].
//!
//! ```
//! # use bevy_app::prelude::*;
//! # use bevy_ecs::prelude::*;
//! # use bevy_time::TimePlugin;
//! use pleach::tree;
//! use pleach_bevy::{Agent, Behavior, BehaviorPlugin, Report, Task};
//!
//! #[derive(Component)]
//! struct Hunger(u32);
//!
//! #[derive(Component)]
//! struct Eating;
//!
//! tree! {
//!     tree Villager(agent: &mut Agent<'_>) {
//!         Loop { run Task::new(Eating), Wait(60s) }
//!     }
//! }
//!
//! fn eat(mut eaters: Query<(&mut Hunger, &Report<Eating>)>) {
//!     for (mut hunger, report) in &mut eaters {
//!         hunger.0 = hunger.0.saturating_sub(1);
//!         if hunger.0 == 0 {
//!             report.succeed();
//!         }
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, BehaviorPlugin::default())).add_systems(Update, eat);
//! app.world_mut().spawn((Hunger(3), Behavior::new(Villager::new())));
//! app.update();
//! ```
//!
//! For crowds, a [`ParallelBehavior`] sees only its own entity, and is ticked on all cores.
//! [`BehaviorAppExt`] brings events to trees, and registers what is to be saved.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `serde` | `Serialize`, `Deserialize` and `MapEntities` for both components |
//! | `reflect` | The same, and `Reflect`, so that scenes save them |
//! | `live` | A plugin that shows agents in a browser |
//! | `load` | `Agent` as the context of a mission that is loaded at run time |

#![forbid(unsafe_code)]

mod agent;
mod app;
mod chance;
mod events;
mod finished;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "load")]
mod load;
mod parallel;
mod plugin;
mod round;
mod run;
#[cfg(feature = "serde")]
mod save;
mod scope;
mod serial;
mod state;
#[cfg(feature = "live")]
mod tap;
mod task;
mod timeline;

pub use agent::Agent;
pub use app::BehaviorAppExt;
pub use chance::Chance;
pub use events::{Events, Overflow};
pub use finished::Finished;
#[cfg(feature = "live")]
pub use live::LivePlugin;
pub use parallel::{OwnData, ParallelBehavior};
pub use plugin::{BehaviorPlugin, BehaviorSystems};
pub use scope::Scope;
pub use serial::{Behavior, WholeWorld};
pub use task::{Report, Task};

#[cfg(all(doctest, feature = "live", feature = "reflect"))]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

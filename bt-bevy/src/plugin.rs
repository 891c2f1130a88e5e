use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

use crate::round::Round;
use crate::{parallel, serial};

/// Ticks every [`Behavior`](crate::Behavior) and [`ParallelBehavior`](crate::ParallelBehavior)
/// that is due, once in each run of a schedule: `Update` by default.
///
/// It needs Bevy's `TimePlugin`, which `DefaultPlugins` and `MinimalPlugins` both have.
///
/// ```
/// # use bevy_app::prelude::*;
/// # use pleach_bevy::BehaviorPlugin;
/// App::new().add_plugins(BehaviorPlugin::new(FixedUpdate).with_seed(7));
/// ```
#[derive(Clone, Debug)]
pub struct BehaviorPlugin {
    schedule: InternedScheduleLabel,
    seed: u64,
}

/// The set in which trees are ticked. Order your systems against it, or give it a run condition.
///
/// ```
/// # use bevy_app::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use pleach_bevy::BehaviorSystems;
/// # fn look() {}
/// # fn walk() {}
/// App::new().add_systems(Update, (look.before(BehaviorSystems), walk.after(BehaviorSystems)));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BehaviorSystems;

impl BehaviorPlugin {
    /// Ticks trees in `schedule`, by the `Time` that systems see there.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), seed: 0 }
    }

    /// Seeds `Random` and jitter. The default is 0: no entropy is read.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Default for BehaviorPlugin {
    fn default() -> Self {
        Self::new(Update)
    }
}

impl Plugin for BehaviorPlugin {
    fn build(&self, app: &mut App) {
        let systems = (read_time, serial::tick_all, parallel::tick_all);
        app.insert_resource(Round::new(self.seed))
            .add_systems(self.schedule, systems.chain().in_set(BehaviorSystems));
        #[cfg(feature = "live")]
        app.configure_sets(self.schedule, BehaviorSystems.run_if(crate::live::is_playing));
    }
}

fn read_time(time: Option<Res<Time>>, mut round: ResMut<Round>) -> Result {
    round.time =
        *time.ok_or("`BehaviorPlugin` needs `Time`: add Bevy's `TimePlugin` to the app")?;
    Ok(())
}

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

use crate::events::{Post, collect_messages};
use crate::round::Round;
use crate::{Chance, parallel, serial};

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
    queue_capacity: usize,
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
        Self { schedule: schedule.intern(), seed: 0, queue_capacity: Post::DEFAULT_CAPACITY }
    }

    /// Seeds `Random` and jitter. The default is 0: no entropy is read.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many events of one type a tree's queue holds, which is at least 1. The default is
    /// 64. A full queue drops its oldest, and reports an [`Overflow`](crate::Overflow).
    #[must_use]
    pub fn with_queue_capacity(self, capacity: usize) -> Self {
        Self { queue_capacity: capacity.max(1), ..self }
    }
}

impl Default for BehaviorPlugin {
    fn default() -> Self {
        Self::new(Update)
    }
}

impl Plugin for BehaviorPlugin {
    fn build(&self, app: &mut App) {
        let mut round = app.world_mut().get_resource_or_init::<Round>();
        round.seed = self.seed;
        round.post.set_capacity(self.queue_capacity);
        let systems = (read_time, collect_messages, serial::tick_all, parallel::tick_all);
        app.insert_resource(Chance(self.seed))
            .add_systems(self.schedule, systems.chain().in_set(BehaviorSystems));
        #[cfg(feature = "live")]
        app.configure_sets(self.schedule, BehaviorSystems.run_if(crate::live::is_playing));
    }
}

fn read_time(time: Option<Res<Time>>, mut round: ResMut<Round>) -> Result {
    let time = time.ok_or("`BehaviorPlugin` needs `Time`: add Bevy's `TimePlugin` to the app")?;
    round.set_time(*time);
    Ok(())
}

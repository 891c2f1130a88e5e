//! Components, events, and the systems that carry out the trees' tasks.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use pleach_bevy::{BehaviorAppExt, BehaviorSystems, Report};
use serde::{Deserialize, Serialize};

// Places, in metres along the street.
pub const BARRACKS: f32 = 0.0;
pub const PASTURE: f32 = 30.0;
pub const FOREST: f32 = 60.0;

#[derive(Component, Serialize, Deserialize)]
pub struct Position(pub f32);

#[derive(Component, Serialize, Deserialize)]
pub struct Wool(pub u32);

#[derive(Component, Serialize, Deserialize)]
pub struct WalkTo(pub f32);

/// A swing of a sword or the drawing of a bow, which hits when its animation ends.
#[derive(Component, Serialize, Deserialize)]
pub struct Attack {
    pub target: Entity,
    pub seconds_left: f32,
}

/// Everyone hears it, and knows whose it is.
#[derive(Message, Clone, Serialize, Deserialize)]
pub struct Howl(pub Entity);

#[derive(EntityEvent, Clone, Copy, Serialize, Deserialize)]
pub struct Hit {
    pub entity: Entity,
    pub by: Entity,
}

#[derive(Resource, Default)]
pub struct Chronicle(pub Vec<String>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Chronicle>()
        .deliver_message::<Howl>()
        .deliver_event::<Hit>()
        .add_systems(Update, (walk, attack).after(BehaviorSystems));
}

fn walk(mut walkers: Query<(&WalkTo, &Report<WalkTo>, &mut Position)>, time: Res<Time>) {
    let stride = 2.0 * time.delta_secs();
    for (goal, report, mut position) in &mut walkers {
        let way = goal.0 - position.0;
        position.0 += way.clamp(-stride, stride);
        if way.abs() <= stride {
            report.succeed();
        }
    }
}

fn attack(
    mut attackers: Query<(Entity, &mut Attack, &Report<Attack>)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (by, mut attack, report) in &mut attackers {
        attack.seconds_left -= time.delta_secs();
        if attack.seconds_left <= 0.0 {
            commands.trigger(Hit { entity: attack.target, by });
            report.succeed();
        }
    }
}

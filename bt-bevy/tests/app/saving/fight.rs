//! A fight with all that a save must keep: timers, chance, tasks, events and entities.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use pleach::{Clock, Rng, tree};
use pleach_bevy::{
    Agent, Behavior, BehaviorAppExt, BehaviorSystems, ParallelBehavior, Report, Task,
};
use serde::{Deserialize, Serialize};

use crate::stage::*;

/// Names a fighter, whatever entity it has.
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy)]
#[reflect(Component)]
pub struct Number(pub u32);

/// Its system counts it down, so a save has more than the task began with.
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy)]
#[reflect(Component)]
pub struct Swing {
    #[entities]
    pub at: Entity,
    frames: u32,
}

#[derive(EntityEvent, Serialize, Deserialize, Clone)]
struct Hit {
    entity: Entity,
    by: Entity,
}

#[derive(Message, Serialize, Deserialize, Clone)]
struct Cry(Entity);

#[derive(Resource)]
struct Chronicle(Log);

pub type TowerBehavior = ParallelBehavior<Tower, ()>;

tree! {
    #[derive(Serialize, Deserialize)]
    pub tree Fighter(agent: &mut Agent<'_>, rival: Entity) {
        Forever {
            Fallback {
                Cooldown(1700ms) {
                    Sequence {
                        let hit: Entity = attacker(agent).unwrap_or(rival),
                        Wait(300ms),
                        do tell(agent, "turns on", hit),
                        let frames: u32 = 1 + agent.next_u32() % 6,
                        Timeout(200ms) { run Task::new(Swing { at: hit, frames }).holding() },
                    }
                },
                Sequence {
                    Random { 1 => Wait(200ms), 1 => Wait(500ms) },
                    do agent.events().next().map(|Cry(by)| tell(agent, "hears", by)),
                },
            }
        }
    }

    #[derive(Serialize, Deserialize)]
    pub tree Tower(tower: &mut Agent<'_, ()>, targets: [Entity; 2]) {
        Loop {
            let target: Entity = tower.events().next().map_or(targets[0], |Cry(by)| by),
            Random { 1 => Wait(400ms), 1 => Wait(900ms) },
            let frames: u32 = 1 + tower.next_u32() % 4,
            run Task::new(Swing { at: target, frames }),
            run Task::new(Swing { at: targets[1], frames: 2 }),
        }
    }

    /// Draws from a generator that does not exist when the fight is saved.
    #[derive(Serialize, Deserialize)]
    pub tree Herald(agent: &mut Agent<'_>, first: Entity) {
        Sequence {
            Wait(5s),
            do { agent.commands().spawn((Number(9), Behavior::new(Fighter::new(first)))); },
            Running,
        }
    }
}

fn attacker(agent: &mut Agent<'_>) -> Option<Entity> {
    agent.events().next().map(|hit: Hit| hit.by)
}

fn tell(agent: &Agent<'_>, deed: &str, other: Entity) {
    let [own, other] = [agent.entity(), other].map(|it| agent.get_on::<Number>(it).unwrap().0);
    let now = agent.now();
    agent.resource::<Chronicle>().0.say(format!("{own} {deed} {other} at {now:?}"));
}

fn strike(
    mut swings: Query<(Entity, &Number, &mut Swing, &Report<Swing>)>,
    numbers: Query<&Number>,
    chronicle: Res<Chronicle>,
    mut commands: Commands,
) {
    let swings = swings.iter_mut().sort_by_key::<&Number, _>(|number| number.0);
    for (by, number, mut swing, report) in swings {
        swing.frames -= 1;
        if swing.frames == 0 {
            chronicle.0.say(format!("{} hits {}", number.0, numbers.get(swing.at).unwrap().0));
            commands.trigger(Hit { entity: swing.at, by });
            if number.0 == 1 {
                commands.write_message(Cry(swing.at));
            }
            report.succeed();
        }
    }
}

/// An app after its first frame, in which no time passes.
pub fn arena() -> Stage {
    let mut stage = Stage::new();
    stage
        .app
        .insert_resource(Chronicle(stage.log))
        .add_systems(Update, strike.after(BehaviorSystems))
        .deliver_event::<Hit>()
        .deliver_message::<Cry>()
        .register_type::<Number>()
        .register_type::<Swing>()
        .register_behavior::<Fighter>("fighter")
        .register_behavior::<Herald>("herald")
        .register_parallel_behavior::<Tower, ()>("tower")
        .register_task::<Swing>("swing")
        .register_event::<Hit>("hit")
        .register_event::<Cry>("cry");
    stage.run(1);
    stage
}

pub fn begin(stage: &mut Stage) {
    let [first, second] = [1, 2].map(|number| stage.spawn(Number(number)));
    stage.edit(first).insert(Behavior::new(Fighter::new(second)));
    stage.edit(second).insert(Behavior::new(Fighter::new(first)));
    stage.spawn((Number(3), TowerBehavior::new(Tower::new([first, second]))));
    stage.spawn((Number(4), Behavior::new(Herald::new(first))));
}

pub fn fighters(stage: &mut Stage) -> Vec<Entity> {
    let world = stage.world();
    world.query_filtered::<Entity, With<Number>>().iter(world).collect()
}

/// What happens in each frame. The order of agents within one is Bevy's own affair.
pub fn watch(stage: &mut Stage, frames: u32) -> Vec<Vec<String>> {
    let frame = |_| {
        let mut lines = stage.run(1);
        lines.sort();
        lines
    };
    (0..frames).map(frame).collect()
}

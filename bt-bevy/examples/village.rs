//! A night in a village, without a window: `cargo run -p pleach-bevy --example village`.
//!
//! Guards patrol the street, and go to bed when they are tired. When a wolf comes for the sheep,
//! the bell wakes them all.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use pleach::{Wake, tree};
use pleach_bevy::{
    Agent, Behavior, BehaviorPlugin, BehaviorSystems, Finished, ParallelBehavior, Report, Task,
};

// Places, in metres along the street.
const BARRACKS: f32 = 0.0;
const PASTURE: f32 = 30.0;
const FOREST: f32 = 60.0;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Stamina(f32);

/// On the tower while the bell rings.
#[derive(Component)]
struct Ringing;

#[derive(Component)]
struct WalkTo(f32);

#[derive(Component)]
struct Asleep;

#[derive(Component)]
struct Wool(u32);

#[derive(Resource, Default)]
struct Chronicle(Vec<String>);

#[derive(QueryData)]
#[query_data(mutable)]
struct Fleece {
    wool: &'static mut Wool,
}

tree! {
    tree Watchman(agent: &mut Agent<'_>, tower: Entity, gate: f32) {
        Forever {
            Fallback {
                "answer the bell": Guard(
                    agent.get_on::<Ringing>(tower).is_some(),
                    abort = both,
                    wake = Wake::ON_CHANGE,
                ) {
                    Sequence {
                        do tell(agent, "hears the bell"),
                        run Task::new(WalkTo(PASTURE)),
                        do tell(agent, "stands by the sheep"),
                        Running,
                    }
                },
                "sleep": Sequence {
                    if agent.get::<Stamina>().is_some_and(|stamina| stamina.0 <= 0.0),
                    run Task::new(WalkTo(BARRACKS)),
                    do tell(agent, "goes to bed"),
                    run Task::new(Asleep),
                    do tell(agent, "gets up"),
                },
                "patrol": Sequence {
                    run Task::new(WalkTo(gate)),
                    Wait(2s),
                    run Task::new(WalkTo(BARRACKS)),
                },
            }
        }
    }

    tree Wolf(agent: &mut Agent<'_>, tower: Entity) {
        Sequence {
            Wait(30s),
            run Task::new(WalkTo(PASTURE)),
            do tell(agent, "is seen among the sheep"),
            do {
                agent.commands().entity(tower).insert(Ringing);
            },
            Wait(20s),
            do tell(agent, "runs off"),
            do {
                agent.commands().entity(tower).remove::<Ringing>();
            },
            run Task::new(WalkTo(FOREST)),
        }
    }

    /// Needs nothing but its own entity, so the flock is ticked in parallel.
    tree Sheep(sheep: &mut Agent<'_, Fleece>) {
        Loop {
            Random {
                3 => Wait(5s),
                1 => Wait(20s),
            },
            do sheep.wool.0 += 1,
        }
    }
}

fn tell(agent: &mut Agent<'_>, deed: &str) {
    let name = agent.get::<Name>().map_or("someone", Name::as_str);
    let line = format!("{:5.1}s  {name} {deed}", agent.time().elapsed_secs());
    agent.resource_mut::<Chronicle>().0.push(line);
}

fn walk(
    mut walkers: Query<(&WalkTo, &Report<WalkTo>, &mut Position, Option<&mut Stamina>)>,
    time: Res<Time>,
) {
    let stride = 2.0 * time.delta_secs();
    for (goal, report, mut position, stamina) in &mut walkers {
        let way = goal.0 - position.0;
        position.0 += way.clamp(-stride, stride);
        if let Some(mut stamina) = stamina {
            stamina.0 -= stride;
        }
        if way.abs() <= stride {
            report.succeed();
        }
    }
}

fn sleep(mut sleepers: Query<(&Report<Asleep>, &mut Stamina)>, time: Res<Time>) {
    for (report, mut stamina) in &mut sleepers {
        stamina.0 += 3.0 * time.delta_secs();
        if stamina.0 >= 100.0 {
            report.succeed();
        }
    }
}

fn populate(mut commands: Commands) {
    let tower = commands.spawn(Name::new("the tower")).id();
    for (name, gate, stamina) in [("the east guard", 20.0, 90.0), ("the west guard", -10.0, 30.0)] {
        let behavior = Behavior::new(Watchman::new(tower, gate));
        commands.spawn((Name::new(name), Position(BARRACKS), Stamina(stamina), behavior));
    }
    commands
        .spawn((Name::new("a wolf"), Position(FOREST), Behavior::new(Wolf::new(tower))))
        .observe(|finished: On<Finished>, mut commands: Commands| {
            commands.entity(finished.entity).despawn()
        });
    commands.spawn_batch((0..100).map(|_| (Wool(0), ParallelBehavior::new(Sheep::new()))));
}

/// Runs two and a half minutes of game time, as fast as the machine allows.
fn night() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, BehaviorPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Chronicle>()
        .add_systems(Startup, populate)
        .add_systems(Update, (walk, sleep).after(BehaviorSystems));
    (0..1500).for_each(|_| app.update());
    app
}

fn main() {
    let mut app = night();
    let world = app.world_mut();
    world.resource::<Chronicle>().0.iter().for_each(|line| println!("{line}"));
    let wool: u32 = world.query::<&Wool>().iter(world).map(|wool| wool.0).sum();
    println!("By morning the flock has grown {wool} tufts of wool.");
}

#[test]
fn the_bell_gets_a_guard_out_of_bed() {
    let app = night();
    let lines = app.world().resource::<Chronicle>().0.iter();
    let deeds: Vec<_> = lines.filter_map(|line| line.split_once("the west guard ")).collect();
    let deeds: Vec<_> = deeds.iter().map(|(_, deed)| *deed).take(3).collect();
    assert_eq!(deeds, ["goes to bed", "hears the bell", "stands by the sheep"]);
}

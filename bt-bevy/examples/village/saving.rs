//! Saving by serde. With the feature `reflect`, Bevy's `DynamicWorld` takes the place of `save` and
//! `load`.

use bevy_app::prelude::*;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use pleach_bevy::{Behavior, BehaviorAppExt, Chance, ParallelBehavior};

use crate::game::{Attack, Hit, Howl, Position, WalkTo, Wool};
use crate::trees::{Archer, Sheep, Swordsman, Wolf};

type Grazing = ParallelBehavior<Sheep, &'static mut Wool>;

pub fn plugin(app: &mut App) {
    app.register_behavior::<Swordsman>("swordsman")
        .register_behavior::<Archer>("archer")
        .register_behavior::<Wolf>("wolf")
        .register_task::<WalkTo>("walk to")
        .register_task::<Attack>("attack")
        .register_event::<Howl>("howl")
        .register_event::<Hit>("hit");
}

pub fn save(world: &mut World) -> ron::Result<String> {
    let mut walkers =
        world.query::<(Entity, &Name, &Position, &Behavior, Option<&WalkTo>, Option<&Attack>)>();
    let mut flock = world.query::<(&Name, &Wool, &Grazing)>();
    let walkers: Vec<_> = walkers.iter(world).collect();
    let flock: Vec<_> = flock.iter(world).collect();
    ron::to_string(&(world.resource::<Chance>(), walkers, flock))
}

pub fn load(world: &mut World, saved: &str) -> Result {
    type Walker = (Entity, Name, Position, Behavior, Option<WalkTo>, Option<Attack>);
    let (chance, walkers, flock): (Chance, Vec<Walker>, Vec<(Name, Wool, Grazing)>) =
        ron::from_str(saved)?;

    world.insert_resource(chance);
    world.spawn_batch(flock);
    let mut map: EntityHashMap<_> =
        walkers.iter().map(|(old, ..)| (*old, world.spawn_empty().id())).collect();
    for (old, name, position, mut behavior, walk, attack) in walkers {
        let mut walker = world.entity_mut(map[&old]);
        behavior.map_entities(&mut map);
        walker.insert((name, position, behavior));
        if let Some(walk) = walk {
            walker.insert(walk);
        }
        if let Some(attack) = attack {
            walker.insert(Attack { target: map.get_mapped(attack.target), ..attack });
        }
    }
    Ok(())
}

//! The fight is saved at several moments, and must go on as if it had not been.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use pleach_bevy::{Behavior, Chance};

use super::fight::*;
use super::scene::Scene;
use crate::stage::*;

const FRAMES_AFTER: u32 = 70;

/// Spawns what was saved, but for the entities in the map.
type Load = Box<dyn Fn(&mut World, EntityHashMap<Entity>)>;

fn goes_on_as_the_original(save: impl Fn(&mut Stage) -> Load) {
    for saved_after in [1, 5, 8, 29, 52] {
        let mut original = arena();
        original.run(saved_after * 3);
        begin(&mut original);
        original.run(saved_after);
        let (saved, load) = (fighters(&mut original), save(&mut original));
        let expected = watch(&mut original, FRAMES_AFTER);
        for deed in ["1 hits", "2 turns on", "3 hits", "hears", "9 hits"] {
            assert!(expected.concat().iter().any(|line| line.contains(deed)), "no `{deed}`");
        }
        // A fighter that is spawned after loading is on the app's clock.
        let untimed = |frames: Vec<Vec<String>>| {
            let cut = |line: &mut String| line.truncate(line.find(" at ").unwrap_or(line.len()));
            let mut frames = frames;
            frames.iter_mut().flatten().filter(|line| line.starts_with('9')).for_each(cut);
            frames
        };
        let expected = untimed(expected);
        let check = |stage: &mut Stage, how| {
            let frames = untimed(watch(stage, FRAMES_AFTER));
            assert_eq!(frames, expected, "saved after {saved_after} frames, and loaded {how}");
        };

        let mut new = arena();
        (0..7).for_each(|_| _ = new.spawn(()));
        load(new.world(), EntityHashMap::default());
        check(&mut new, "into a new app");

        for late in fighters(&mut original).into_iter().filter(|it| !saved.contains(it)) {
            original.edit(late).despawn();
        }
        load(original.world(), saved.iter().map(|&entity| (entity, entity)).collect());
        check(&mut original, "over the same entities");

        fighters(&mut original).into_iter().for_each(|it| original.edit(it).despawn());
        original.run(5);
        load(original.world(), EntityHashMap::default());
        check(&mut original, "into the same app");
    }
}

#[test]
fn by_reflection() {
    goes_on_as_the_original(|stage| {
        let (fighters, world) = (fighters(stage), stage.world());
        let scene = Scene::of(world, &fighters).unwrap();
        let chance = *world.resource::<Chance>();
        Box::new(move |world, mut map| {
            scene.write_to(world, &mut map);
            world.insert_resource(chance);
        })
    });
}

type Saving<'a> =
    (Entity, &'a Number, Option<&'a Swing>, Option<&'a Behavior>, Option<&'a TowerBehavior>);
type Saved = (Entity, Number, Option<Swing>, Option<Behavior>, Option<TowerBehavior>);

fn everything(stage: &mut Stage) -> (Chance, Vec<Saving<'_>>) {
    let world = stage.world();
    let mut fighters = world.query::<Saving>();
    (*world.resource(), fighters.iter(world).collect())
}

fn spawn(world: &mut World, mut map: EntityHashMap<Entity>, saved: (Chance, Vec<Saved>)) {
    world.insert_resource(saved.0);
    for (old, ..) in &saved.1 {
        map.entry(*old).or_insert_with(|| world.spawn_empty().id());
    }
    for (old, number, swing, behavior, tower) in saved.1 {
        let mut fighter = world.entity_mut(map[&old]);
        fighter.insert(number);
        if let Some(mut swing) = swing {
            swing.at = map[&swing.at];
            fighter.insert(swing);
        }
        if let Some(mut behavior) = behavior {
            behavior.map_entities(&mut map);
            fighter.insert(behavior);
        }
        if let Some(mut tower) = tower {
            tower.map_entities(&mut map);
            fighter.insert(tower);
        }
    }
}

#[test]
fn by_serde_in_json() {
    goes_on_as_the_original(|stage| {
        let text = serde_json::to_string(&everything(stage)).unwrap();
        Box::new(move |world, map| spawn(world, map, serde_json::from_str(&text).unwrap()))
    });
}

#[test]
fn by_serde_in_postcard() {
    goes_on_as_the_original(|stage| {
        let bytes = postcard::to_allocvec(&everything(stage)).unwrap();
        Box::new(move |world, map| spawn(world, map, postcard::from_bytes(&bytes).unwrap()))
    });
}

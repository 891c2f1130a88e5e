//! Single agents, and what can go wrong with them.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use pleach::{Action, Status, tree};
use pleach_bevy::{Agent, Behavior, BehaviorAppExt, ParallelBehavior, Report, Task};
use serde::{Deserialize, Serialize, Serializer};

use super::scene::Scene;
use crate::stage::*;

#[derive(Component)]
struct Dig;

#[derive(Component)]
struct Unknown;

#[derive(Event)]
struct Checkpoint;

tree! {
    #[derive(Serialize, Deserialize)]
    tree Nap(agent: &mut Agent<'_>) { Wait(2s) }

    #[derive(Serialize, Deserialize)]
    tree Work(agent: &mut Agent<'_>, is_known: bool) {
        run if is_known { Task::new(Dig) } else { Task::new(Unknown) } as Task
    }

    #[derive(Serialize, Deserialize)]
    tree Letter(agent: &mut Agent<'_>, entity: Entity, number: u64) {
        run Address::new(entity, number)
    }

    #[derive(Serialize, Deserialize)]
    tree Follower(agent: &mut Agent<'_, ()>, leader: Entity) { if leader != agent.entity() }

    #[derive(Serialize, Deserialize)]
    tree Quest(agent: &mut Agent<'_>) {
        Sequence { do agent.commands().trigger(Checkpoint), run Task::new(Dig) }
    }

    #[derive(Serialize, Deserialize)]
    tree Tidy(agent: &mut Agent<'_>) { Finally { "work": run Task::new(Dig), "fill": run Task::new(Dig) } }

    tree Stranger(agent: &mut Agent<'_>) { Running }
}

/// Has entities in every sort of place, and numbers that look like them.
#[derive(Serialize, Deserialize)]
struct Address {
    plain: Entity,
    nested: Option<Box<Place>>,
    keys: BTreeMap<Entity, Vec<Id>>,
    numbers: (u64, u32, f32),
    nobody: Entity,
    #[serde(serialize_with = "erased")]
    hidden: (u64, Entity, NonZeroU64, Vec<Entity>),
    #[serde(flatten)]
    buffered: Route,
}

#[derive(Serialize, Deserialize)]
enum Route {
    Via { entity: Entity, length: u64 },
}

/// As a trait object is written.
fn erased<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    erased_serde::serialize(value, serializer)
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Place {
    Beside { entity: Entity },
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Id(Entity);

impl Address {
    fn new(entity: Entity, number: u64) -> Self {
        Self {
            plain: entity,
            nested: Some(Box::new(Place::Beside { entity })),
            keys: BTreeMap::from([(entity, vec![Id(entity)])]),
            numbers: (number, number as u32, f32::INFINITY),
            nobody: Entity::PLACEHOLDER,
            hidden: (number, entity, number.try_into().unwrap(), vec![entity; 3]),
            buffered: Route::Via { entity, length: number },
        }
    }
}

impl Action<Agent<'_>> for Address {
    fn tick(&mut self, _: &mut Agent<'_>) -> Status {
        Status::Running
    }
}

fn registered() -> Stage {
    let mut stage = Stage::new();
    stage.app.register_behavior::<Nap>("nap").register_behavior::<Work>("work");
    stage.app.register_behavior::<Quest>("quest").register_behavior::<Tidy>("tidy");
    stage.app.register_behavior::<Letter>("letter").register_task::<Dig>("dig");
    stage.run(1);
    stage
}

fn save(stage: &mut Stage, agent: Entity) -> serde_json::Result<String> {
    serde_json::to_string(stage.world().get::<Behavior>(agent).unwrap())
}

fn load(saved: &str) -> Behavior {
    serde_json::from_str(saved).unwrap()
}

fn finishes_in(stage: &mut Stage, frames: u32) {
    assert_eq!(stage.run(frames - 1), NOTHING);
    assert_eq!(stage.run(1), ["succeeded"]);
}

#[test]
fn a_wait_keeps_the_time_that_it_had_left_through_several_saves() {
    let mut stage = registered();
    stage.run(600);
    let agent = stage.spawn(Behavior::new(Nap::new()));
    stage.run(1 + 5);
    let saved = save(&mut stage, agent).unwrap();
    finishes_in(&mut stage, 15);
    stage.spawn(load(&saved));
    finishes_in(&mut stage, 15);

    let mut new = registered();
    let agent = new.spawn(load(&saved));
    assert_eq!(save(&mut new, agent).unwrap(), saved);
    new.run(5);
    let saved = save(&mut new, agent).unwrap();
    stage.spawn(load(&saved));
    finishes_in(&mut stage, 10);
}

#[test]
fn the_time_of_the_app_may_be_loaded_too() {
    let mut stage = registered();
    stage.run(50);
    let agent = stage.spawn(Behavior::new(Nap::new()));
    stage.run(1);
    let mut new = registered();
    new.spawn(load(&save(&mut stage, agent).unwrap()));
    new.app.insert_resource(*stage.world().resource::<Time<Virtual>>());
    finishes_in(&mut new, 20);
}

#[test]
fn entities_are_mapped_wherever_they_are_and_other_numbers_are_not() {
    let [old, new] = [5, 6].map(|index| Entity::from_raw_u32(index).unwrap());
    let mut stage = registered();
    let [mut mapped, expected] = [old, new].map(|entity| {
        let agent = stage.spawn(Behavior::new(Letter::new(entity, old.to_bits())));
        stage.run(1);
        let saved = ron::to_string(stage.world().get::<Behavior>(agent).unwrap()).unwrap();
        ron::from_str::<Behavior>(&saved).unwrap()
    });
    mapped.map_entities(&mut EntityHashMap::from([(old, new), (Entity::PLACEHOLDER, new)]));
    let [mapped, expected] =
        [mapped, expected].map(|it| ron::to_string(it.tree::<Letter>().unwrap()).unwrap());
    let unstamped = |saved: &str| saved.split_once(r#""stamp""#).unwrap().0.to_owned();
    assert_eq!(unstamped(&mapped), unstamped(&expected));
}

#[test]
fn a_parallel_tree_that_serde_has_loaded_is_mapped_as_a_component_without_a_name() {
    let [old, new] = [5, 6].map(|index| Entity::from_raw_u32(index).unwrap());
    let save = |it: &ParallelBehavior<Follower, ()>| serde_json::to_string(it).unwrap();
    let [saved, expected] = [old, new].map(|it| save(&ParallelBehavior::new(Follower::new(it))));
    let mut loaded = serde_json::from_str(&saved).unwrap();
    Component::map_entities(&mut loaded, &mut EntityHashMap::from([(old, new)]));
    assert_eq!(save(&loaded), expected);
}

fn digging() -> (Stage, String) {
    let mut stage = registered();
    let agent = stage.spawn(Behavior::new(Work::new(true)));
    stage.run(1);
    let saved = save(&mut stage, agent).unwrap();
    (registered(), saved)
}

#[test]
fn a_task_has_its_report_back_at_once_even_if_it_is_loaded_twice() {
    let (mut stage, saved) = digging();
    let agent = stage.spawn((Dig, load(&saved)));
    assert!(stage.has::<Report<Dig>>(agent));
    stage.edit(agent).insert(load(&saved));
    assert_eq!(stage.run(3), NOTHING);
    stage.edit(agent).get::<Report<Dig>>().unwrap().succeed();
    finishes_in(&mut stage, 1);
    assert!(!stage.has::<Dig>(agent));
}

#[test]
fn a_task_is_saved_only_with_its_whole_component() {
    let mut stage = registered();
    let agent = stage.spawn(Behavior::new(Work::new(true)));
    stage.run(1);
    let tree = stage.app.world().get::<Behavior>(agent).unwrap().tree::<Work>();
    let error = serde_json::to_string(tree.unwrap()).unwrap_err().to_string();
    assert!(error.contains("save its whole `Behavior`"), "{error}");
}

#[test]
fn a_save_that_a_leaf_asks_for_has_the_task_after_it() {
    let mut stage = registered();
    let log = stage.log;
    stage.app.add_observer(move |_: On<Checkpoint>, agent: Single<&Behavior>| {
        log.say(serde_json::to_string(*agent).unwrap());
    });
    stage.spawn(Behavior::new(Quest::new()));
    let saved = stage.run(1).concat();

    let mut stage = registered();
    let agent = stage.spawn(load(&saved));
    assert_eq!(stage.run(3), NOTHING);
    stage.edit(agent).get::<Report<Dig>>().unwrap().succeed();
    assert_eq!(stage.run(2), ["succeeded"]);
}

#[test]
fn the_clean_up_of_a_replaced_tree_leaves_the_loaded_task_alone() {
    let mut stage = registered();
    let agent = stage.spawn(Behavior::new(Tidy::new()));
    stage.run(1);
    let saved = save(&mut stage, agent).unwrap();
    stage.edit(agent).insert((Dig, load(&saved)));
    for expected in [&NOTHING[..], &["succeeded"]] {
        assert_eq!(stage.run(3), NOTHING);
        stage.edit(agent).get::<Report<Dig>>().unwrap().succeed();
        assert_eq!(stage.run(1), expected);
    }
}

#[test]
fn a_task_fails_if_its_component_was_not_loaded_or_is_removed() {
    let (mut stage, saved) = digging();
    stage.spawn(load(&saved));
    let agent = stage.spawn((Dig, load(&saved)));
    assert_eq!(stage.run(3), ["failed"]);
    stage.edit(agent).remove::<Dig>();
    assert_eq!(stage.run(1), ["failed"]);
}

#[test]
fn a_tree_that_has_lost_its_task_in_an_edit_starts_afresh_without_the_component() {
    let (mut stage, saved) = digging();
    let agent = stage.spawn((Dig, load(&saved.replace(r#""work""#, r#""nap""#))));
    stage.run(1);
    assert!(!stage.has::<Dig>(agent));
    finishes_in(&mut stage, 20);
}

#[test]
fn what_is_not_registered_is_an_error_that_names_the_fix() {
    let mut stage = registered();
    let stranger = stage.spawn(Behavior::new(Stranger::new()));
    let worker = stage.spawn(Behavior::new(Work::new(false)));
    stage.run(1);
    for (agent, fix) in [
        (stranger, "Stranger` cannot be saved: call `register_behavior`"),
        (worker, "Unknown` cannot be saved: call `register_task`"),
    ] {
        let by_serde = save(&mut stage, agent).unwrap_err().to_string();
        let by_reflection = Scene::of(stage.world(), &[agent]).err().unwrap().to_string();
        assert!(
            by_serde.contains(fix) && by_reflection.contains(fix),
            "{by_serde}; {by_reflection}"
        );
    }
}

#[test]
fn a_save_that_cannot_be_loaded_says_why() {
    let (_, saved) = digging();
    for (from, to, reason) in [
        (r#""work""#, r#""play""#, r#""play" cannot be loaded: call `register_behavior`"#),
        (r#""dig""#, r#""sow""#, r#""sow" cannot be loaded: call `register_task`"#),
        (r#""format_version":1"#, r#""format_version":2"#, "needs a later pleach-bevy"),
    ] {
        let error = serde_json::from_str::<Behavior>(&saved.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
#[should_panic = r#"both registered as "nap""#]
fn two_trees_cannot_share_a_name() {
    registered().app.register_behavior::<Work>("nap");
}

//! Saving and loading from a system, with messages on their way.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy_ecs::system::ScheduleSystem;
use pleach::tree;
use pleach_bevy::{Agent, Behavior, BehaviorAppExt, BehaviorSystems};
use serde::{Deserialize, Serialize};

use crate::stage::*;

#[derive(Message, Clone, Serialize, Deserialize)]
struct Bell;

#[derive(Message, Clone)]
struct Glint;

#[derive(Resource)]
struct Saved(String);

tree! {
    #[derive(Serialize, Deserialize)]
    tree Porter(agent: &mut Agent<'_>) {
        Fallback { On(Bell in agent.events()) { Success }, Running }
    }
}

fn registered() -> Stage {
    let mut stage = Stage::new();
    stage.app.register_behavior::<Porter>("porter");
    stage.app.deliver_message::<Bell>().register_event::<Bell>("bell");
    stage
}

fn with_porter() -> (Stage, Entity) {
    let mut stage = registered();
    let porter = stage.spawn(Behavior::new(Porter::new()));
    stage.run(2);
    (stage, porter)
}

fn save(porter: Single<&Behavior>, mut commands: Commands) {
    commands.insert_resource(Saved(serde_json::to_string(*porter).unwrap()));
}

fn ring(mut bells: MessageWriter<Bell>) {
    bells.write(Bell);
}

fn ring_by_command(mut commands: Commands) {
    commands.write_message(Bell);
}

fn ring_exclusively(world: &mut World) {
    world.write_message(Bell);
}

fn then_save<M>(ring: impl IntoScheduleConfigs<ScheduleSystem, M>) -> impl FnOnce(&mut App) {
    |app| _ = app.add_systems(Update, (ring, save).chain().after(BehaviorSystems))
}

#[test]
fn a_save_has_the_messages_of_the_systems_before_it() {
    fn check(add_systems: impl FnOnce(&mut App)) {
        let (mut original, _) = with_porter();
        add_systems(&mut original.app);
        original.app.configure_schedules(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..ScheduleBuildSettings::default()
        });
        assert_eq!(original.run(1), NOTHING);
        let mut new = registered();
        let saved = &original.world().resource::<Saved>().0;
        new.spawn(serde_json::from_str::<Behavior>(saved).unwrap());
        assert_eq!([original.run(1), new.run(1)], [["succeeded"]; 2]);
    }

    check(then_save(ring));
    check(then_save(ring_by_command));
    check(then_save(ring_exclusively));
    check(|app| {
        app.add_systems(Update, ring_by_command.after(BehaviorSystems));
        app.add_systems(PostUpdate, save);
    });
}

#[test]
fn a_loaded_tree_misses_the_messages_of_the_world_that_it_replaces() {
    let (mut stage, porter) = with_porter();
    let saved = serde_json::to_string(stage.world().get::<Behavior>(porter).unwrap()).unwrap();
    stage.world().write_message(Bell);
    stage.edit(porter).insert(serde_json::from_str::<Behavior>(&saved).unwrap());
    stage.spawn(Behavior::new(Porter::new()));
    assert_eq!(stage.run(3), NOTHING);
    stage.world().write_message(Bell);
    assert_eq!(stage.run(1), ["succeeded"; 2]);
}

#[test]
fn each_type_that_is_delivered_must_be_registered_or_given_up() {
    let (mut stage, porter) = with_porter();
    let save =
        |stage: &Stage| serde_json::to_string(stage.app.world().get::<Behavior>(porter).unwrap());
    let before = save(&stage).unwrap();
    stage.app.deliver_message::<Glint>();
    let error = save(&stage).unwrap_err().to_string();
    assert!(error.contains("Glint` cannot be saved: call `register_event`"), "{error}");
    stage.app.never_save_event::<Glint>();
    assert_eq!(save(&stage).unwrap(), before);
}

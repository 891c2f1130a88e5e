//! A night in a village, without a window:
//! `cargo run -p pleach-bevy --features serde --example village`.
//!
//! A swordsman and an archer patrol the street, until a wolf howls among the sheep. The game is saved
//! in the middle of the fight, and a new `App` plays the rest of it.

mod game;
mod saving;
mod trees;

use std::mem;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use pleach_bevy::{Behavior, BehaviorPlugin, ParallelBehavior};

use game::{BARRACKS, Chronicle, FOREST, Position, Wool};
use trees::{Archer, Sheep, Swordsman, Wolf};

const FRAME: Duration = Duration::from_millis(100);
const MID_FIGHT: u32 = 290;
const REST_OF_THE_NIGHT: u32 = 300;

fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, BehaviorPlugin::default()))
        .add_plugins((game::plugin, saving::plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .update();
    app
}

fn populate(world: &mut World) {
    world.spawn((Name::new("the wolf"), Position(FOREST), Behavior::new(Wolf::new())));
    let (swordsman, archer) = (Swordsman::new(20.0), Archer::new(-10.0));
    world.spawn((Name::new("the swordsman"), Position(BARRACKS), Behavior::new(swordsman)));
    world.spawn((Name::new("the archer"), Position(BARRACKS), Behavior::new(archer)));
    for _ in 0..100 {
        world.spawn((Name::new("a sheep"), Wool(0), ParallelBehavior::new(Sheep::new())));
    }
}

/// Runs as fast as the machine allows, and tells what happened.
fn play(app: &mut App, frames: u32) -> Vec<String> {
    (0..frames).for_each(|_| app.update());
    let world = app.world_mut();
    let mut lines = mem::take(&mut world.resource_mut::<Chronicle>().0);
    let wool: u32 = world.query::<&Wool>().iter(world).map(|wool| wool.0).sum();
    lines.push(format!("The flock has grown {wool} tufts of wool."));
    lines
}

fn main() -> Result {
    let mut app = new_app();
    populate(app.world_mut());
    println!("{}", play(&mut app, MID_FIGHT).join("\n"));
    let saved = saving::save(app.world_mut())?;

    println!("\nThe game is saved, and loaded into a new app.\n");
    let mut app = new_app();
    saving::load(app.world_mut(), &saved)?;
    println!("{}", play(&mut app, REST_OF_THE_NIGHT).join("\n"));
    Ok(())
}

#[test]
fn the_loaded_game_ends_as_the_original_does() -> Result {
    let (mut original, mut loaded) = (new_app(), new_app());
    populate(original.world_mut());
    let before = play(&mut original, MID_FIGHT).concat();
    saving::load(loaded.world_mut(), &saving::save(original.world_mut())?)?;

    let [expected, after] = [&mut original, &mut loaded].map(|app| {
        let mut lines = play(app, REST_OF_THE_NIGHT);
        lines.sort();
        lines.concat()
    });
    assert_eq!(after, expected);
    assert!(before.contains("is hit by the archer"), "{before}");
    assert!(after.contains("is hit by the swordsman") && after.contains("runs off"), "{after}");
    Ok(())
}

//! A tree that is saved without its component.

use std::time::Duration;

use bevy_ecs::prelude::*;
use pleach::observe::{Observed, Recorder};
use pleach::{Rng, tree};
use pleach_bevy::{Agent, Behavior, ParallelBehavior};

use crate::stage::*;

trait Holder<T> {
    fn held(&self) -> &T;
}

impl<T: 'static> Holder<T> for Behavior {
    fn held(&self) -> &T {
        self.tree().unwrap()
    }
}

impl<T> Holder<T> for ParallelBehavior<T, ()> {
    fn held(&self) -> &T {
        self.tree()
    }
}

#[derive(EntityEvent)]
struct Drew(#[event_target] Entity, u32);

fn started() -> Stage {
    let mut stage = Stage::new();
    let log = stage.log;
    stage.app.add_observer(move |drew: On<Drew>| log.say(drew.1));
    stage.run(1);
    stage
}

fn frames(stage: &mut Stage) -> Vec<Vec<String>> {
    (0..30).map(|_| stage.run(1)).collect()
}

on_both_paths! {
    tree! {
        #[derive(Clone, Serialize, Deserialize)]
        tree Dice(agent: &mut Cx<'_>) {
            Repeat(4) {
                Sequence {
                    Wait(700ms),
                    do {
                        let drew = Drew(agent.entity(), agent.next_u32());
                        agent.commands().trigger(drew);
                    },
                }
            }
        }
    }

    #[test]
    fn it_keeps_the_time_that_it_had_left_and_its_draws() {
        let mut stage = started();
        stage.run(600);
        let agent = stage.spawn(Mind::new(Dice::new()));
        assert_eq!(stage.run(11).len(), 1);
        let tree: &Dice = stage.app.world().get::<mind!(Dice)>(agent).unwrap().held();
        let (json, bytes) = (serde_json::to_string(tree), postcard::to_allocvec(&tree.clone()));
        let expected = frames(&mut stage);
        assert_eq!(expected.concat().len(), 3 + 1);

        stage.spawn(Mind::new(serde_json::from_str::<Dice>(&json.unwrap()).unwrap()));
        assert_eq!(frames(&mut stage), expected, "in the same app");
        let mut new = started();
        new.spawn(Mind::new(postcard::from_bytes::<Dice>(&bytes.unwrap()).unwrap()));
        assert_eq!(frames(&mut new), expected, "in a new app");
    }

    tree! {
        #[derive(Serialize, Deserialize)]
        tree Tidy(agent: &mut Cx<'_>) {
            Finally {
                Running,
                do {
                    let drew = Drew(agent.entity(), 7);
                    agent.commands().trigger(drew);
                },
            }
        }
    }

    #[test]
    fn it_is_halted_even_before_its_first_tick() {
        let mut stage = started();
        let agent = stage.spawn(Mind::new(Tidy::new()));
        stage.run(1);
        let tree: &Tidy = stage.app.world().get::<mind!(Tidy)>(agent).unwrap().held();
        let saved = serde_json::to_string(tree).unwrap();
        let loaded = stage.spawn(Mind::new(serde_json::from_str::<Tidy>(&saved).unwrap()));
        stage.edit(loaded).remove::<mind!(Tidy)>();
        assert_eq!(stage.run(1), ["7"]);
    }
}

tree! {
    #[derive(Serialize, Deserialize)]
    tree Nap(agent: &mut Agent<'_>) { Wait(2s) }
}

#[test]
fn it_may_be_in_a_wrapper() {
    let observed = |tree| Behavior::new(Observed::new(tree, Recorder::bounded(1)));
    let mut stage = started();
    let agent = stage.spawn(observed(Nap::new()));
    stage.run(6);
    let held: &Observed<Nap, Recorder> = stage.app.world().get::<Behavior>(agent).unwrap().held();
    let saved = serde_json::to_string(&held.tree).unwrap();
    let expected = frames(&mut stage);
    stage.spawn(observed(serde_json::from_str(&saved).unwrap()));
    assert_eq!(frames(&mut stage), expected);
}

#[test]
fn a_save_without_a_stamp_has_its_deadlines_on_the_clock_of_the_app() {
    tree! {
        #[derive(Serialize, Deserialize)]
        tree Unstamped(now: &mut Duration) { Wait(2s) }
    }

    let (mut stage, mut tree) = (started(), Unstamped::new());
    tree.tick(&mut Duration::from_secs(1));
    let saved = serde_json::to_string(&tree).unwrap();
    stage.spawn(Behavior::new(serde_json::from_str::<Nap>(&saved).unwrap()));
    assert_eq!(stage.run(29), NOTHING);
    assert_eq!(stage.run(1), ["succeeded"]);
}

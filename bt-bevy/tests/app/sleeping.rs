use std::time::Duration;

use bevy_app::Update;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use pleach::{Blackboard, Children, Clock, Control, Rng, Status, Wake, tree};
use pleach_bevy::{Agent, Behavior, BehaviorSystems};

use crate::stage::*;

#[derive(Resource)]
struct Weather(u32);

tree! {
    /// Sleeps on whatever `read` reads.
    tree Watch(agent: &mut Agent<'_>, other: Entity, read: fn(&Agent<'_>, Entity)) {
        Guard({ read(agent, other); true }, wake = Wake::ON_CHANGE) { Running }
    }

    tree Hurt(agent: &mut Agent<'_>) {
        Guard(agent.get::<Health>().is_some_and(|it| it.0 > 0), wake = Wake::ON_CHANGE) {
            Sequence { do agent.get_mut::<Health>().unwrap().0 = 0, Running }
        }
    }

    tree Neighbour(agent: &mut Agent<'_>, log: Log, next: Entity, wake: Wake) {
        Forever {
            Fallback {
                Guard(agent.has::<Alarm>(), abort = both, wake = wake) {
                    Sequence {
                        do log.say(format!("{} at {:?}", agent.entity(), agent.time().elapsed())),
                        do agent.get_mut_on::<Health>(next).map(|mut health| health.0 += 1),
                        Wait(300ms),
                        do agent.remove::<Alarm>(),
                    }
                },
                Guard(agent.get::<Health>().unwrap().0 % 2 == 1, abort = both, wake = wake) {
                    Timeout(1s) { run Busy(log, "odd") }
                },
                Running,
            }
        }
    }
}

/// An agent asleep after `read`, and another entity. Both have `Health`.
fn asleep(read: fn(&Agent<'_>, Entity)) -> (Stage, Entity, Entity) {
    let mut stage = Stage::new();
    stage.world().insert_resource(Weather(0));
    let other = stage.spawn(Health(1));
    let agent = stage.spawn((Health(1), Behavior::new(Spy(stage.log, Watch::new(other, read)))));
    assert_eq!(stage.run(5), ["tick"]);
    (stage, agent, other)
}

fn heal(stage: &mut Stage, entity: Entity) {
    stage.world().get_mut::<Health>(entity).unwrap().0 += 1;
}

#[test]
fn a_component_that_was_read_wakes_as_it_changes_goes_and_comes() {
    let (mut stage, agent, other) = asleep(|agent, _| _ = agent.get::<Health>());
    heal(&mut stage, other);
    stage.edit(agent).insert(Alarm);
    assert_eq!(stage.run(5), NOTHING);

    heal(&mut stage, agent);
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).remove::<Health>();
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).insert(Health(1));
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn another_entity_wakes_as_it_changes_and_as_it_is_despawned() {
    let (mut stage, agent, other) = asleep(|agent, other| _ = agent.get_on::<Health>(other));
    heal(&mut stage, agent);
    assert_eq!(stage.run(5), NOTHING);

    heal(&mut stage, other);
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(other).despawn();
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn a_tree_that_first_waits_late_in_its_life_is_woken_too() {
    tree! {
        tree Late(agent: &mut Agent<'_>, log: Log) {
            Sequence {
                Repeat(40) { Success },
                Guard(!agent.has::<Alarm>(), wake = Wake::ON_CHANGE) { run Busy(log, "sleep") },
            }
        }
    }

    let mut stage = Stage::new();
    let agent = stage.spawn(Behavior::new(Spy(stage.log, Late::new(stage.log))));
    stage.run(45);
    assert_eq!(stage.run(5), NOTHING);
    stage.edit(agent).insert(Alarm);
    assert_eq!(stage.run(1), ["tick", "end sleep: Halted", "failed"]);
}

#[test]
fn has_does_not_watch_the_value() {
    let (mut stage, agent, _) = asleep(|agent, _| _ = agent.has::<Health>());
    heal(&mut stage, agent);
    assert_eq!(stage.run(5), NOTHING);
    stage.edit(agent).remove::<Health>();
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn a_type_that_the_world_has_never_seen_can_be_watched() {
    let (mut stage, agent, _) = asleep(|agent, _| _ = agent.has::<Alarm>());
    stage.edit(agent).insert(Alarm);
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn a_resource_wakes() {
    let (mut stage, ..) = asleep(|agent, _| _ = agent.resource::<Weather>());
    stage.world().resource_mut::<Weather>().0 += 1;
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn a_read_through_the_world_does_not() {
    let (mut stage, _, other) = asleep(|agent, other| _ = agent.world().get::<Health>(other));
    heal(&mut stage, other);
    assert_eq!(stage.run(5), NOTHING);
}

#[test]
fn only_the_reads_of_the_last_tick_are_watched() {
    let (mut stage, agent, _) =
        asleep(|agent, _| _ = agent.has::<Alarm>() || agent.get::<Health>().is_some());
    stage.edit(agent).insert(Alarm);
    assert_eq!(stage.run(5), ["tick"]);
    heal(&mut stage, agent);
    assert_eq!(stage.run(5), NOTHING);
}

#[test]
fn a_command_of_an_earlier_system_wakes_in_that_frame_and_once() {
    let (mut stage, agent, _) = asleep(|agent, _| _ = agent.get::<Health>());
    let hit = move |mut commands: Commands| _ = commands.entity(agent).insert(Health(0));
    stage.app.add_systems(Update, hit.run_if(run_once).before(BehaviorSystems));
    assert_eq!(stage.run(1), ["tick"]);
    assert_eq!(stage.run(5), NOTHING);
}

#[test]
fn a_change_by_the_trees_own_leaf_counts() {
    let mut stage = Stage::new();
    stage.spawn((Health(1), Behavior::new(Hurt::new())));
    assert_eq!(stage.run(1), NOTHING);
    assert_eq!(stage.run(1), ["failed"]);
}

#[test]
fn a_disabled_agent_catches_up_when_it_is_enabled() {
    let (mut stage, agent, _) = asleep(|agent, _| _ = agent.get::<Health>());
    stage.edit(agent).insert(Disabled);
    heal(&mut stage, agent);
    assert_eq!(stage.run(5), NOTHING);
    stage.edit(agent).remove::<Disabled>();
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn a_change_wakes_even_if_change_ticks_have_wrapped_around() {
    let (mut stage, agent, _) = asleep(|agent, _| _ = agent.get::<Health>());
    // Going round takes billions of steps. After it, a new change bears a tick that looks old.
    let mut health = stage.world().get_mut::<Health>(agent).unwrap();
    health.set_last_changed(Tick::new(health.last_changed().get().wrapping_sub(1)));
    assert_eq!(stage.run(5), ["tick"]);
}

#[test]
fn a_second_change_within_one_round_counts() {
    fn heal_unwatched(agent: &mut Agent<'_>) {
        let entity = agent.entity();
        agent.world_mut().get_mut::<Health>(entity).unwrap().0 += 1;
    }
    tree! {
        tree Relapse(agent: &mut Agent<'_>) {
            Sequence { do heal_unwatched(agent), use Hurt }
        }
    }
    let mut stage = Stage::new();
    stage.spawn((Health(0), Behavior::new(Relapse::new())));
    assert_eq!(stage.run(1), NOTHING);
    assert_eq!(stage.run(1), ["failed"]);
}

/// Ticks its child, and then skips it for four frames.
struct Throttle(Duration);

impl Throttle {
    fn new() -> Self {
        Self(Duration::ZERO)
    }
}

impl<C: Clock> Control<C> for Throttle {
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        if cx.now() < self.0 {
            return Status::Running;
        }
        self.0 = cx.now() + FRAME * 5;
        children.tick(0, cx)
    }

    fn wake(&self) -> Option<Wake> {
        Some(Wake::at(self.0))
    }
}

#[test]
fn a_skipped_child_is_not_watched_and_catches_up_when_its_node_wakes() {
    tree! {
        tree Drowsy(agent: &mut Agent<'_>) {
            @Throttle {
                Guard(agent.get::<Health>().unwrap().0 < 3, wake = Wake::ON_CHANGE) { Running }
            }
        }
    }
    let mut stage = Stage::new();
    let agent = stage.spawn((Health(1), Behavior::new(Spy(stage.log, Drowsy::new()))));
    assert_eq!(stage.run(1), ["tick"]);
    heal(&mut stage, agent);
    assert_eq!(stage.run(1), ["tick"]);
    heal(&mut stage, agent);
    assert_eq!(stage.run(3), NOTHING);
    assert_eq!(stage.run(1), ["tick", "failed"]);
}

#[test]
fn sleepers_do_the_same_things_at_the_same_times_as_pollers() {
    let history = |seed, wake| {
        let mut stage = Stage::new();
        let log = stage.log;
        let ring: Vec<_> = (0..8).map(|_| stage.spawn(Health(0))).collect();
        for (index, &agent) in ring.iter().enumerate() {
            let next = ring[(index + 3) % ring.len()];
            stage.edit(agent).insert(Behavior::new(Neighbour::new(log, next, wake)));
        }
        let mut dice = Blackboard::new(()).with_seed(seed);
        let frame = |_| {
            if let Some(&agent) = ring.get(dice.next_u32() as usize % 24) {
                stage.edit(agent).insert(Alarm);
            }
            stage.run(1)
        };
        (0..200).map(frame).collect::<Vec<_>>()
    };
    for seed in 0..4 {
        let polled = history(seed, Wake::POLL);
        assert!(polled.concat().len() > 100);
        assert_eq!(history(seed, Wake::ON_CHANGE), polled, "seed {seed}");
    }
}

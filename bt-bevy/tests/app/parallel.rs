use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_tasks::ComputeTaskPool;
use pleach::{Action, End, Status, Wake, tree};
use pleach_bevy::{Agent, Behavior, ParallelBehavior};

use crate::stage::*;

#[derive(Component)]
struct Armour(u32);

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    health: &'static mut Health,
    armour: Option<&'static Armour>,
}

tree! {
    tree Mend(body: &mut Agent<'_, Body>) {
        Sequence {
            While(body.health.0 < 10) { do body.health.0 += 1 + body.armour.map_or(0, |it| it.0) },
            do { body.commands().spawn(Alarm); },
        }
    }

    tree Live(body: &mut Agent<'_, Body>) {
        Guard(body.health.0 > 0, wake = Wake::ON_CHANGE) { Running }
    }

    tree Hurt(body: &mut Agent<'_, Body>) {
        Guard(body.health.0 > 0, wake = Wake::ON_CHANGE) {
            Sequence { do body.health.0 = 0, Running }
        }
    }

    tree Meet(agent: &mut Agent<'_, ()>) { do meet_another_thread() }
}

/// Tells its health as it starts and as it ends.
struct Witness(Log);

impl Action<Agent<'_, Body>> for Witness {
    fn start(&mut self, body: &mut Agent<'_, Body>) {
        self.0.say(format!("start with {}", body.health.0));
    }

    fn tick(&mut self, _: &mut Agent<'_, Body>) -> Status {
        Status::Running
    }

    fn end(&mut self, body: &mut Agent<'_, Body>, how: End) {
        self.0.say(format!("{how:?} with {}", body.health.0));
    }
}

/// Whether a second thread comes here while the first is waiting.
fn meet_another_thread() -> bool {
    static SEEN: Mutex<Option<HashSet<ThreadId>>> = Mutex::new(None);
    static ARRIVAL: Condvar = Condvar::new();

    let mut seen = SEEN.lock().unwrap();
    seen.get_or_insert_default().insert(thread::current().id());
    ARRIVAL.notify_all();
    let alone = |seen: &mut Option<HashSet<_>>| seen.as_ref().is_some_and(|seen| seen.len() < 2);
    !ARRIVAL.wait_timeout_while(seen, Duration::from_secs(10), alone).unwrap().1.timed_out()
}

#[test]
fn agents_are_ticked_side_by_side() {
    let mut stage = Stage::new();
    stage.world().spawn_batch((0..8).map(|_| ParallelBehavior::new(Meet::new())));
    assert_eq!(stage.run(1), ["succeeded"; 8]);
}

#[test]
fn every_agent_of_a_crowd_does_its_work_and_has_its_commands_applied() {
    let mut stage = Stage::new();
    let mend = || ParallelBehavior::new(Mend::new());
    stage.world().spawn_batch((0..500).map(|_| (Health(0), mend())));
    stage.world().spawn_batch((0..300).map(|_| (Health(0), Armour(4), mend())));
    assert_eq!(stage.run(3), ["succeeded"; 300]);
    assert_eq!(stage.run(8), ["succeeded"; 500]);

    let world = stage.world();
    assert!(world.query::<&Health>().iter(world).all(|health| health.0 == 10));
    assert_eq!(world.query::<&Alarm>().iter(world).count(), 800);
}

#[test]
fn a_tree_runs_only_while_the_entity_has_what_it_needs() {
    let mut stage = Stage::new();
    let agent = stage.spawn((Armour(1), ParallelBehavior::new(Witness(stage.log))));
    assert_eq!(stage.run(2), NOTHING);
    stage.edit(agent).insert(Health(1));
    assert_eq!(stage.run(2), ["start with 1"]);

    stage.edit(agent).remove::<Armour>().insert(Health(2));
    assert_eq!(stage.run(2), NOTHING);
    stage.edit(agent).remove::<Health>();
    assert_eq!(stage.run(2), ["Halted with 2"]);

    stage.edit(agent).insert(Health(3));
    assert_eq!(stage.run(2), ["start with 3"]);
    stage.edit(agent).clear();
    assert_eq!(stage.run(2), ["Halted with 3"]);
}

fn asleep() -> (Stage, Entity) {
    let mut stage = Stage::new();
    let agent = stage.spawn((Health(1), ParallelBehavior::new(Spy(stage.log, Live::new()))));
    assert_eq!(stage.run(5), ["tick"]);
    (stage, agent)
}

#[test]
fn a_sleeper_wakes_for_its_own_data_and_for_nothing_else() {
    let (mut stage, agent) = asleep();
    stage.spawn((Health(1), ParallelBehavior::new(Spy(stage.log, Live::new()))));
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).insert(Alarm).remove::<Alarm>();
    assert_eq!(stage.run(5), NOTHING);

    stage.edit(agent).insert(Armour(1));
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).remove::<Armour>();
    assert_eq!(stage.run(5), ["tick"]);
    stage.world().get_mut::<Health>(agent).unwrap().0 = 0;
    assert_eq!(stage.run(1), ["tick", "failed"]);
}

#[test]
fn a_change_by_the_trees_own_leaf_counts() {
    let mut stage = Stage::new();
    stage.spawn((Health(1), ParallelBehavior::new(Hurt::new())));
    assert_eq!(stage.run(1), NOTHING);
    assert_eq!(stage.run(1), ["failed"]);
}

#[test]
fn a_disabled_sleeper_catches_up_and_then_watches_again() {
    let (mut stage, agent) = asleep();
    stage.edit(agent).insert((Disabled, Health(2)));
    assert_eq!(stage.run(5), NOTHING);
    stage.edit(agent).remove::<Disabled>();
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).insert(Health(0));
    assert_eq!(stage.run(1), ["tick", "failed"]);
}

#[test]
fn one_entity_may_carry_several_trees() {
    let mut stage = Stage::new();
    let trees = (
        Behavior::new(Busy(stage.log, "a")),
        ParallelBehavior::new(Witness(stage.log)),
        ParallelBehavior::new(Mend::new()),
    );
    let agent = stage.spawn((Health(9), trees));
    assert_eq!(stage.run(3), ["start a", "start with 9", "succeeded"]);
    assert!(stage.has::<ParallelBehavior<Witness, Body>>(agent) && stage.has::<Behavior>(agent));
}

tree! {
    tree Delegate(agent: &mut Agent<'_, ()>) {
        Sequence { do use_the_pool(), do agent.insert(Alarm) }
    }
}

/// While it waits, the thread takes on other work of the pool, such as more agents.
fn use_the_pool() {
    ComputeTaskPool::get().scope(|scope| {
        (0..4).for_each(|_| scope.spawn(async { thread::sleep(Duration::from_micros(200)) }));
    });
}

#[test]
fn a_leaf_may_use_the_task_pool() {
    let mut stage = Stage::new();
    // Two uneven tables make more tasks than threads.
    let agents: Vec<_> = (0..256)
        .map(|number| {
            let mut agent = stage.world().spawn(ParallelBehavior::new(Delegate::new()));
            if number % 3 == 0 {
                agent.insert(Armour(0));
            }
            agent.id()
        })
        .collect();
    assert_eq!(stage.run(1), ["succeeded"; 256]);
    assert!(agents.into_iter().all(|agent| stage.has::<Alarm>(agent)));
}

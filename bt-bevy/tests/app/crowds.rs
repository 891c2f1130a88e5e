//! Enough `Behavior`s to be ticked in batches, which must not show.

use std::panic::{self, AssertUnwindSafe};

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use pleach::tree;
use pleach_bevy::{Agent, Behavior};

use crate::stage::*;

const SIZE: usize = 700;
/// In the middle of a large batch.
const ACTOR: usize = 400;

#[derive(Resource)]
struct Crowd(Vec<Entity>);

type Deed = fn(&mut Agent<'_>, &[Entity]);

tree! {
    /// Counts its ticks in its health.
    tree Member(agent: &mut Agent<'_>, log: Log, deed: Option<Deed>) {
        Parallel {
            run Busy(log, "member"),
            Forever { do agent.get_mut::<Health>().map(|mut health| health.0 += 1) },
            Sequence { Wait(FRAME), do act(agent, deed) },
        }
    }

    tree Nap(agent: &mut Agent<'_>) { Wait(1s) }
}

fn act(agent: &mut Agent<'_>, deed: Option<Deed>) {
    let Some(deed) = deed else { return };
    let crowd = agent.resource::<Crowd>().0.clone();
    deed(agent, &crowd);
}

/// A crowd after its first frame. In the next, the actor does the deed.
fn crowd(deed: Deed) -> (Stage, Vec<Entity>) {
    let mut stage = Stage::new();
    let log = stage.log;
    let member = |index| Behavior::new(Member::new(log, (index == ACTOR).then_some(deed)));
    let crowd: Vec<_> = (0..SIZE).map(|index| stage.spawn((Health(0), member(index)))).collect();
    stage.app.insert_resource(Crowd(crowd.clone()));
    assert_eq!(stage.run(1), ["start member"; SIZE]);
    (stage, crowd)
}

/// How many members have had so many ticks.
fn count(stage: &mut Stage, ticks: u32) -> usize {
    let world = stage.world();
    world.query::<&Health>().iter(world).filter(|health| health.0 == ticks).count()
}

fn has_its_tree(behavior: Option<&Behavior>) -> bool {
    behavior.unwrap().tree::<Member>().is_some()
}

fn all_but_the_actor(crowd: &[Entity], mut holds: impl FnMut(Entity) -> bool) {
    assert!(crowd.iter().enumerate().all(|(index, &it)| holds(it) == (index != ACTOR)));
}

#[test]
fn a_leaf_sees_every_tree_but_its_own() {
    let deeds: [Deed; 4] = [
        |agent, crowd| all_but_the_actor(crowd, |it| has_its_tree(agent.get_on(it))),
        |agent, crowd| all_but_the_actor(crowd, |it| has_its_tree(agent.get_mut_on(it).as_deref())),
        |agent, crowd| all_but_the_actor(crowd, |it| has_its_tree(agent.world().get(it))),
        |agent, crowd| all_but_the_actor(crowd, |it| has_its_tree(agent.world_mut().get(it))),
    ];
    for deed in deeds {
        let (mut stage, crowd) = crowd(deed);
        assert_eq!(stage.run(2), NOTHING);
        assert_eq!(count(&mut stage, 3), SIZE);
        crowd.into_iter().for_each(|member| stage.edit(member).despawn());
        assert_eq!(stage.run(0), ["end member: Halted"; SIZE]);
    }
}

#[test]
fn a_command_comes_before_the_next_agent_and_finds_every_tree() {
    let (mut stage, _) = crowd(|agent, crowd| {
        let crowd = crowd.to_vec();
        agent.commands().queue(move |world: &mut World| {
            assert!(crowd.iter().all(|&it| has_its_tree(world.get(it))));
            let ticks =
                [ACTOR, ACTOR + 1].map(|index| world.get::<Health>(crowd[index]).unwrap().0);
            assert_eq!(ticks, [2, 1]);
            world.spawn(Health(99));
        });
    });
    stage.run(1);
    assert_eq!((count(&mut stage, 2), count(&mut stage, 99)), (SIZE, 1));
}

#[test]
fn each_agent_has_one_tick_though_commands_move_and_despawn_others() {
    let (mut stage, _) = crowd(|agent, crowd| {
        for &member in &crowd[ACTOR - 5..ACTOR + 5] {
            agent.commands().entity(member).despawn();
        }
        for &member in crowd[ACTOR + 5..].iter().step_by(7) {
            agent.commands().entity(member).insert(Alarm);
        }
    });
    assert_eq!(stage.run(2), ["end member: Halted"; 10]);
    assert_eq!(count(&mut stage, 3), SIZE - 10);
}

#[test]
fn a_leaf_may_assign_to_its_own_component() {
    let (mut stage, crowd) =
        crowd(|agent, _| *agent.get_mut().unwrap() = Behavior::new(Nap::new()));
    assert_eq!(stage.run(2), ["end member: Halted"]);
    assert_eq!(count(&mut stage, 3), SIZE - 1);
    assert!(stage.world().get::<Behavior>(crowd[ACTOR]).unwrap().tree::<Nap>().is_some());
}

#[test]
fn a_leaf_that_panics_takes_no_other_tree_with_it() {
    let (mut stage, crowd) = crowd(|_, _| panic!("leaf"));
    assert!(panic::catch_unwind(AssertUnwindSafe(|| stage.run(1))).is_err());
    all_but_the_actor(&crowd, |it| has_its_tree(stage.world().get(it)));
}

#[test]
fn only_a_tick_marks_the_component_as_changed() {
    let (mut stage, _) = crowd(|_, _| {});
    (0..SIZE).for_each(|_| _ = stage.spawn(Behavior::new(Nap::new())));
    let changed = stage.world().register_system(|it: Query<(), Changed<Behavior>>| it.count());
    for expected in [2 * SIZE, SIZE] {
        stage.run(1);
        assert_eq!(stage.world().run_system(changed).unwrap(), expected);
    }
}

#[test]
fn a_disabling_component_outside_the_tables_is_respected() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Frozen;

    let mut stage = Stage::new();
    let frozen = stage.world().register_component::<Frozen>();
    stage.world().resource_mut::<DefaultQueryFilters>().register_disabling_component(frozen);
    for index in 0..SIZE {
        let member = stage.spawn((Health(0), Behavior::new(Member::new(stage.log, None))));
        if index == ACTOR {
            stage.edit(member).insert(Frozen);
        }
    }
    assert_eq!(stage.run(1), ["start member"; SIZE - 1]);
}

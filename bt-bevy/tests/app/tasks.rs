use bevy_app::Update;
use bevy_ecs::prelude::*;
use pleach::tree;
use pleach_bevy::{BehaviorSystems, Report, Task};

use crate::stage::*;

#[derive(Component, Debug, PartialEq)]
struct Walk(u32);

fn goal(stage: &mut Stage, agent: Entity) -> Option<u32> {
    assert_eq!(stage.has::<Walk>(agent), stage.has::<Report<Walk>>(agent));
    stage.world().get::<Walk>(agent).map(|walk| walk.0)
}

fn report(stage: &mut Stage, agent: Entity) -> &Report<Walk> {
    stage.world().get(agent).unwrap()
}

on_both_paths! {
    tree! {
        tree Stroll(agent: &mut Cx<'_>) {
            Sequence { run Task::new(Walk(1)), run Task::new(Walk(2)) }
        }

        tree Impatient(agent: &mut Cx<'_>) {
            Sequence { ForceSuccess { Timeout(FRAME * 2) { run Task::new(Walk(1)) } }, Running }
        }

        tree Startled(agent: &mut Cx<'_>) {
            ReactiveFallback {
                Sequence { if agent.time().elapsed() >= FRAME, run Task::new(Walk(2)) },
                run Task::new(Walk(1)),
            }
        }

        tree Torn(agent: &mut Cx<'_>, log: Log) {
            Parallel {
                Fallback { run Task::new(Walk(1)), do log.say("pushed out") },
                run Task::new(Walk(2)),
            }
        }

        tree Committed(agent: &mut Cx<'_>, log: Log) {
            Priority {
                agent.time().elapsed() >= FRAME => run Busy(log, "flight"),
                _ => run Task::new(Walk(1)).holding(),
            }
        }

        tree Doomed(agent: &mut Cx<'_>) {
            Sequence { do agent.despawn(), run Task::new(Walk(1)) }
        }
    }

    fn strolling() -> (Stage, Entity) {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Stroll::new()));
        assert_eq!(stage.run(3), NOTHING);
        assert_eq!(goal(&mut stage, agent), Some(1));
        (stage, agent)
    }

    #[test]
    fn a_system_does_the_work_and_no_frame_is_lost() {
        let mut stage = Stage::new();
        let (log, agent) = (stage.log, stage.spawn(Mind::new(Stroll::new())));
        let walk = move |walkers: Query<(&Walk, &Report<Walk>), Added<Walk>>| {
            for (walk, report) in &walkers {
                log.say(walk.0);
                report.succeed();
            }
        };
        stage.app.add_systems(Update, walk.after(BehaviorSystems));
        assert_eq!([stage.run(1), stage.run(1), stage.run(1)], [["1"], ["2"], ["succeeded"]]);
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn an_interruption_waits_for_a_task_that_holds() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Committed::new(stage.log)));
        assert_eq!(stage.run(5), NOTHING);
        assert_eq!(goal(&mut stage, agent), Some(1));
        report(&mut stage, agent).succeed();
        assert_eq!(stage.run(1), ["start flight"]);
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn a_hard_stop_does_not_wait_for_a_task_that_holds() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Committed::new(stage.log)));
        stage.run(5);
        stage.edit(agent).remove::<mind!(Committed)>();
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn the_first_result_counts() {
        let (mut stage, agent) = strolling();
        report(&mut stage, agent).fail();
        report(&mut stage, agent).succeed();
        assert_eq!(stage.run(1), ["failed"]);
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn the_tree_sleeps_until_the_report() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Spy(stage.log, Stroll::new())));
        assert_eq!(stage.run(10), ["tick"]);
        report(&mut stage, agent).succeed();
        assert_eq!(stage.run(10), ["tick"]);
        assert_eq!(goal(&mut stage, agent), Some(2));
    }

    #[test]
    fn a_halt_by_the_tree_takes_the_component_off() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Impatient::new()));
        stage.run(2);
        assert_eq!(goal(&mut stage, agent), Some(1));
        stage.run(1);
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn removing_the_tree_takes_the_component_off() {
        let (mut stage, agent) = strolling();
        stage.edit(agent).remove::<mind!(Stroll)>();
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn a_new_tree_keeps_its_own_component() {
        let (mut stage, agent) = strolling();
        stage.edit(agent).insert(Mind::new(Stroll::new()));
        assert_eq!(stage.run(3), NOTHING);
        assert_eq!(goal(&mut stage, agent), Some(1));
    }

    #[test]
    fn the_agent_may_be_despawned_during_the_task_or_just_before() {
        let (mut stage, agent) = strolling();
        stage.edit(agent).despawn();
        stage.spawn(Mind::new(Doomed::new()));
        assert_eq!(stage.run(2), NOTHING);
        let world = stage.world();
        assert_eq!(world.query::<&Walk>().iter(world).count(), 0);
    }

    #[test]
    fn losing_the_component_fails_the_task() {
        let (mut stage, agent) = strolling();
        stage.edit(agent).remove::<Walk>();
        assert_eq!(stage.run(1), ["failed"]);
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn losing_the_report_fails_the_task() {
        let (mut stage, agent) = strolling();
        stage.edit(agent).remove::<Report<Walk>>();
        assert_eq!(stage.run(1), ["failed"]);
        assert_eq!(goal(&mut stage, agent), None);
    }

    #[test]
    fn a_system_may_replace_the_value() {
        let (mut stage, agent) = strolling();
        stage.edit(agent).insert(Walk(7));
        assert_eq!(stage.run(2), NOTHING);
        assert_eq!(goal(&mut stage, agent), Some(7));
    }

    #[test]
    fn a_task_halted_after_its_successor_started_leaves_the_successor_alone() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Startled::new()));
        stage.run(1);
        assert_eq!(goal(&mut stage, agent), Some(1));
        assert_eq!(stage.run(3), NOTHING);
        assert_eq!(goal(&mut stage, agent), Some(2));
    }

    #[test]
    fn a_changed_report_marks_each_start_even_over_the_last_task() {
        let mut stage = Stage::new();
        let log = stage.log;
        stage.spawn(Mind::new(Startled::new()));
        let greet = move |walkers: Query<&Walk, Changed<Report<Walk>>>| {
            walkers.iter().for_each(|walk| log.say(walk.0));
        };
        stage.app.add_systems(Update, greet.after(BehaviorSystems));
        assert_eq!(stage.run(5), ["1", "2"]);
    }

    #[test]
    fn of_two_tasks_with_one_component_the_later_wins() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Torn::new(stage.log)));
        assert_eq!(stage.run(3), ["pushed out"]);
        assert_eq!(goal(&mut stage, agent), Some(2));
    }
}

//! Bindings, choices, memory and clean-up on agents.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::prelude::*;
use pleach::{Wake, tree};
use pleach_bevy::{Agent, Behavior, ParallelBehavior, Report, Task};

use crate::stage::*;

on_both_paths! {
    tree! {
        tree Rounds(agent: &mut Cx<'_>, log: Log, is_called: &'static AtomicBool) {
            Priority {
                is_called.load(Relaxed) => run Busy(log, "answer"),
                _ => Resumable {
                    For(ref door: String in ["front", "back"].map(String::from)) {
                        Sequence { do log.say(door), use Briefly { run Busy(log, "knock") } }
                    }
                },
            }
        }

        tree Briefly(agent: &mut Cx<'_>) { ForceSuccess { Timeout(2 * FRAME) { Child } } }

        tree Tidy(agent: &mut Cx<'_>, log: Log) {
            Finally { run Busy(log, "work"), run Busy(log, "tidy") }
        }
    }

    #[test]
    fn an_agent_resumes_where_it_was_called_away() {
        static IS_CALLED: AtomicBool = AtomicBool::new(false);
        const KNOCK: [&str; 2] = ["start knock", "end knock: Halted"];

        let mut stage = Stage::new();
        stage.spawn(Mind::new(Rounds::new(stage.log, &IS_CALLED)));
        assert_eq!(stage.run(4), ["front", KNOCK[0], KNOCK[1], "back", KNOCK[0]]);
        IS_CALLED.store(true, Relaxed);
        assert_eq!(stage.run(5), [KNOCK[1], "start answer"]);
        IS_CALLED.store(false, Relaxed);
        assert_eq!(stage.run(5), ["end answer: Halted", KNOCK[0], KNOCK[1], "succeeded"]);
    }

    #[test]
    fn a_despawn_gives_the_cleanup_one_tick() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Tidy::new(stage.log)));
        assert_eq!(stage.run(2), ["start work"]);
        stage.edit(agent).despawn();
        assert_eq!(stage.run(0), ["end work: Halted", "start tidy", "end tidy: Halted"]);
    }
}

#[derive(Component)]
struct Quarry(u32);

#[derive(Component)]
struct Chase(u32);

tree! {
    tree Hunt(agent: &mut Agent<'_>) {
        Guard(
            let Some(quarry: u32) = agent.get::<Quarry>().map(|it| it.0),
            on_change = restart,
            wake = Wake::ON_CHANGE,
        ) {
            run Task::new(Chase(quarry))
        }
    }

    tree Temper(agent: &mut Agent<'_, &'static Health>, log: Log) {
        Utility(margin = 10.0, wake = Wake::ON_CHANGE) {
            agent.0 as f32 => run Busy(log, "fight"),
            50.0 => run Busy(log, "flee"),
        }
    }
}

#[test]
fn a_new_value_wakes_its_guard_and_replaces_the_task() {
    let mut stage = Stage::new();
    let agent = stage.spawn((Quarry(1), Behavior::new(Spy(stage.log, Hunt::new()))));
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).insert(Quarry(2));
    assert_eq!(stage.run(5), ["tick"]);
    assert_eq!(stage.edit(agent).get::<Chase>().unwrap().0, 2);
    stage.edit(agent).get::<Report<Chase>>().unwrap().succeed();
    assert_eq!(stage.run(1), ["tick", "succeeded"]);
}

#[test]
fn a_sleeping_utility_scores_again_when_its_data_changes() {
    let mut stage = Stage::new();
    let tree = Spy(stage.log, Temper::new(stage.log));
    let agent = stage.spawn((Health(80), ParallelBehavior::<_, &Health>::new(tree)));
    assert_eq!(stage.run(5), ["tick", "start fight"]);
    stage.edit(agent).insert(Health(45));
    assert_eq!(stage.run(5), ["tick"]);
    stage.edit(agent).insert(Health(30));
    assert_eq!(stage.run(5), ["tick", "end fight: Halted", "start flee"]);
}

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use pleach::{Action, Status, Wake, tree};
use pleach_bevy::{Agent, BehaviorAppExt, BehaviorPlugin, Overflow, Scope};

use crate::stage::*;

#[derive(Message, Clone)]
struct Noise(u32);

#[derive(EntityEvent, Clone)]
struct Hit {
    entity: Entity,
    damage: u32,
}

fn listening(plugin: BehaviorPlugin) -> Stage {
    let mut stage = Stage::with(plugin);
    let log = stage.log;
    stage.app.deliver_message::<Noise>().deliver_event::<Hit>();
    stage.app.add_observer(move |overflow: On<Overflow>| {
        log.say(if overflow.is::<Noise>() { "lost a noise" } else { "lost a hit" });
    });
    stage
}

fn make_noises(stage: &mut Stage, noises: impl IntoIterator<Item = u32>) {
    stage.world().write_message_batch(noises.into_iter().map(Noise));
}

fn hit(stage: &mut Stage, entity: Entity, damage: u32) {
    stage.world().trigger(Hit { entity, damage });
    stage.world().flush();
}

/// Takes one event in each tick, and sleeps until there is another.
struct Ear(Log);

impl<D: Scope> Action<Agent<'_, D>> for Ear {
    fn tick(&mut self, agent: &mut Agent<'_, D>) -> Status {
        let hit = agent.events().next().map(|hit: Hit| format!("hit {}", hit.damage));
        let heard =
            hit.or_else(|| agent.events().next().map(|Noise(noise)| format!("noise {noise}")));
        self.0.say(heard.as_deref().unwrap_or("nothing"));
        Status::Running
    }

    fn wake(&self) -> Wake {
        Wake::ON_CHANGE
    }
}

/// Tells of each tick, and needs none.
struct Doze(Log);

impl<D: Scope> Action<Agent<'_, D>> for Doze {
    fn tick(&mut self, _: &mut Agent<'_, D>) -> Status {
        self.0.say("doze");
        Status::Running
    }

    fn wake(&self) -> Wake {
        Wake::NEVER
    }
}

on_both_paths! {
    tree! {
        tree Listener(agent: &mut Cx<'_>, log: Log) { run Ear(log) }
        tree Latecomer(agent: &mut Cx<'_>, log: Log) { Sequence { Wait(5 * FRAME), run Ear(log) } }
        tree Sentry(agent: &mut Cx<'_>, log: Log) {
            Forever {
                Fallback {
                    On(Noise(noise: u32) in agent.events(), wake = Wake::ON_CHANGE) {
                        Sequence { do log.say(noise), Wait(FRAME), Failure }
                    },
                    run Busy(log, "patrol"),
                }
            }
        }
        tree Picky(agent: &mut Cx<'_>, log: Log) {
            Forever {
                Fallback {
                    On(Noise(1) in agent.events(), wake = Wake::ON_CHANGE) { do log.say("one") },
                    use Loud(log),
                    run Doze(log),
                }
            }
        }
        tree Loud(agent: &mut Cx<'_>, log: Log) {
            On(Noise(noise: u32 @ 10..) in agent.events(), wake = Wake::ON_CHANGE) { do log.say(noise) }
        }
        tree Deaf(agent: &mut Cx<'_>) { Wait(60s) }
    }

    #[test]
    fn a_message_wakes_each_listener_and_is_taken_once() {
        let mut stage = listening(BehaviorPlugin::default());
        stage.app.deliver_message::<Noise>();
        stage.spawn(Mind::new(Listener::new(stage.log)));
        stage.spawn(Mind::new(Listener::new(stage.log)));
        assert_eq!(stage.run(5), ["nothing"; 2]);
        make_noises(&mut stage, [1, 2]);
        assert_eq!(stage.run(1), ["noise 1"; 2]);
        assert_eq!(stage.run(5), ["noise 2"; 2]);
    }

    #[test]
    fn two_ons_share_a_queue_and_sleep_over_what_neither_wants() {
        let mut stage = listening(BehaviorPlugin::default());
        stage.spawn(Mind::new(Picky::new(stage.log)));
        assert_eq!(stage.run(5), ["doze"]);
        make_noises(&mut stage, [5, 20, 1, 30]);
        assert_eq!(stage.run(10), ["one", "20", "30", "doze"]);
    }

    #[test]
    fn an_on_that_sleeps_handles_a_burst_of_messages_in_turn() {
        const PATROL: [&str; 2] = ["start patrol", "end patrol: Halted"];

        let mut stage = listening(BehaviorPlugin::default());
        stage.spawn(Mind::new(Sentry::new(stage.log)));
        assert_eq!(stage.run(30), [PATROL[0]]);
        make_noises(&mut stage, [1, 2]);
        assert_eq!(stage.run(1), [PATROL[1], "1"]);
        assert_eq!(stage.run(9), [PATROL[0], PATROL[1], "2", PATROL[0]]);
    }

    #[test]
    fn an_entity_event_reaches_its_entity_alone() {
        let mut stage = listening(BehaviorPlugin::default());
        stage.app.deliver_event::<Hit>();
        let agent = stage.spawn(Mind::new(Listener::new(stage.log)));
        stage.spawn(Mind::new(Listener::new(stage.log)));
        stage.run(2);
        hit(&mut stage, agent, 7);
        assert_eq!(stage.run(5), ["hit 7"]);
    }

    #[test]
    fn a_tree_gets_what_came_before_it_asked_but_not_before_it_was_there() {
        let mut stage = listening(BehaviorPlugin::default());
        make_noises(&mut stage, [1]);
        stage.run(1);
        stage.spawn(Mind::new(Latecomer::new(stage.log)));
        make_noises(&mut stage, [2]);
        stage.run(2);
        make_noises(&mut stage, [4]);
        assert_eq!(stage.run(10), ["noise 2", "noise 4"]);

        let agent = stage.spawn(Mind::new(Latecomer::new(stage.log)));
        hit(&mut stage, agent, 3);
        assert_eq!(stage.run(10), ["hit 3"]);
    }

    #[test]
    fn a_tree_that_is_assigned_gets_the_messages_before_its_first_tick() {
        let mut stage = listening(BehaviorPlugin::default());
        let agent = stage.spawn(Mind::new(Latecomer::new(stage.log)));
        stage.run(1);
        let new = Mind::new(Latecomer::new(stage.log));
        *stage.edit(agent).get_mut::<mind!(Latecomer)>().unwrap() = new;
        make_noises(&mut stage, [1]);
        assert_eq!(stage.run(10), ["noise 1"]);
    }

    #[test]
    fn a_full_queue_drops_its_oldest_and_says_so_once_each_time() {
        let mut stage = listening(BehaviorPlugin::default().with_queue_capacity(2));
        let agent = stage.spawn(Mind::new(Listener::new(stage.log)));
        stage.run(1);
        make_noises(&mut stage, 1..=2);
        assert_eq!(stage.run(5), ["noise 1", "noise 2"]);
        for _ in 0..2 {
            make_noises(&mut stage, 1..=5);
            assert_eq!(stage.run(5), ["lost a noise", "noise 4", "noise 5"]);
            (1..=5).for_each(|damage| hit(&mut stage, agent, damage));
            assert_eq!(stage.run(5), ["lost a hit", "hit 4", "hit 5"]);
        }
    }

    #[test]
    fn events_that_nothing_takes_hide_no_later_loss() {
        let mut stage = listening(BehaviorPlugin::default().with_queue_capacity(2));
        stage.spawn(Mind::new(Picky::new(stage.log)));
        stage.run(5);
        for noises in [[5, 5, 5], [1, 5, 5]] {
            make_noises(&mut stage, noises);
            assert_eq!(stage.run(5), ["lost a noise", "doze"]);
        }
    }

    #[test]
    fn a_disabled_agent_gets_its_messages_later() {
        let mut stage = listening(BehaviorPlugin::default());
        let agent = stage.spawn(Mind::new(Listener::new(stage.log)));
        stage.run(5);
        stage.edit(agent).insert(Disabled);
        make_noises(&mut stage, [1]);
        assert_eq!(stage.run(5), NOTHING);
        stage.edit(agent).remove::<Disabled>();
        assert_eq!(stage.run(1), ["noise 1"]);
    }

    #[test]
    fn a_loss_before_the_tree_asked_is_reported_when_it_asks() {
        let mut stage = listening(BehaviorPlugin::default().with_queue_capacity(2));
        stage.spawn(Mind::new(Latecomer::new(stage.log)));
        make_noises(&mut stage, 1..=9);
        assert_eq!(stage.run(5), NOTHING);
        assert_eq!(stage.run(5), ["noise 8", "lost a noise", "noise 9"]);
    }

    #[test]
    fn a_tree_that_never_asks_is_left_in_peace() {
        let mut stage = listening(BehaviorPlugin::default().with_queue_capacity(1));
        let agent = stage.spawn(Mind::new(Spy(stage.log, Deaf::new())));
        stage.run(1);
        make_noises(&mut stage, 1..=3);
        (1..=3).for_each(|damage| hit(&mut stage, agent, damage));
        assert_eq!(stage.run(5), NOTHING);
    }

    #[test]
    fn no_message_expires_between_rare_rounds() {
        let mut stage = listening(BehaviorPlugin::new(FixedUpdate));
        stage.world().insert_resource(Time::<Fixed>::from_duration(FRAME * 10));
        stage.spawn(Mind::new(Listener::new(stage.log)));
        assert_eq!(stage.run(12), ["nothing"]);
        make_noises(&mut stage, [1]);
        assert_eq!(stage.run(30), ["noise 1"]);
    }

    #[test]
    #[should_panic = "call `deliver_message` or `deliver_event`"]
    fn taking_a_type_that_is_not_delivered_names_the_fix() {
        let mut stage = Stage::new();
        stage.spawn(Mind::new(Listener::new(stage.log)));
        stage.run(1);
    }
}

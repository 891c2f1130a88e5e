use bevy_ecs::prelude::*;
use pleach::{Action, End, Status, tree};
use pleach_bevy::{Agent, Behavior};

use crate::stage::*;

on_both_paths! {
    tree! {
        tree Work(agent: &mut Cx<'_>, log: Log) {
            Parallel { run Busy(log, "a"), run Busy(log, "b") }
        }

        tree Vanish(agent: &mut Cx<'_>, log: Log) {
            Parallel { run Busy(log, "a"), do agent.despawn() }
        }

        tree Quit(agent: &mut Cx<'_>, log: Log) {
            Parallel { run Busy(log, "a"), do agent.remove::<mind!(Quit)>() }
        }

        tree Smite(agent: &mut Cx<'_>, victim: Entity) {
            Sequence { do agent.commands().entity(victim).despawn(), Running }
        }
    }

    const STARTS: [&str; 2] = ["start a", "start b"];
    const HALTS: [&str; 2] = ["end a: Halted", "end b: Halted"];

    fn at_work() -> (Stage, Entity) {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Work::new(stage.log)));
        assert_eq!(stage.run(2), STARTS);
        (stage, agent)
    }

    #[test]
    fn removing_the_tree_halts_it_at_once() {
        let (mut stage, agent) = at_work();
        stage.edit(agent).remove::<mind!(Work)>();
        assert_eq!(stage.run(0), HALTS);
        stage.edit(agent).despawn();
        assert_eq!(stage.run(2), NOTHING);
    }

    #[test]
    fn clearing_the_world_halts_only_the_trees_that_were_removed_first() {
        let (mut stage, agent) = at_work();
        stage.spawn(Mind::new(Work::new(stage.log)));
        assert_eq!(stage.run(1), STARTS);
        stage.edit(agent).remove::<mind!(Work)>();
        stage.world().clear_entities();
        assert_eq!(stage.run(0), HALTS);
    }

    #[test]
    fn replacing_the_tree_halts_the_old_one() {
        let (mut stage, agent) = at_work();
        let log = stage.log;
        stage.edit(agent).insert(Mind::new(Work::new(log)));
        assert_eq!(stage.run(2), [HALTS, STARTS].concat());
    }

    #[test]
    fn despawning_the_agent_halts_it() {
        let (mut stage, agent) = at_work();
        stage.edit(agent).despawn();
        assert_eq!(stage.run(2), HALTS);
    }

    #[test]
    fn despawning_the_parent_halts_it() {
        let (mut stage, agent) = at_work();
        let parent = stage.world().spawn_empty().add_child(agent).id();
        stage.edit(parent).despawn();
        assert_eq!(stage.run(2), HALTS);
    }

    #[test]
    fn a_tree_that_never_ran_has_nothing_to_halt() {
        let mut stage = Stage::new();
        let agent = stage.spawn(<mind!(Busy)>::new(Busy(stage.log, "a")));
        stage.edit(agent).despawn();
        assert_eq!(stage.run(2), NOTHING);
    }

    #[test]
    fn a_tree_that_is_moved_starts_afresh() {
        let (mut stage, agent) = at_work();
        let tree = stage.edit(agent).take::<mind!(Work)>().unwrap();
        stage.spawn(tree);
        assert_eq!(stage.run(2), [HALTS, STARTS].concat());
    }

    #[test]
    fn a_leaf_may_despawn_its_own_agent() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Vanish::new(stage.log)));
        assert_eq!(stage.run(3), ["start a", "end a: Halted"]);
        assert!(stage.world().get_entity(agent).is_err());
    }

    #[test]
    fn a_leaf_may_remove_its_own_tree() {
        let mut stage = Stage::new();
        let agent = stage.spawn(Mind::new(Quit::new(stage.log)));
        assert_eq!(stage.run(3), ["start a", "end a: Halted"]);
        assert!(!stage.has::<mind!(Quit)>(agent));
    }

    #[test]
    fn a_leaf_may_despawn_another_agent() {
        let (mut stage, victim) = at_work();
        stage.spawn(Mind::new(Smite::new(victim)));
        assert_eq!(stage.run(3), HALTS);
    }
}

/// Uses its agent in every way as it ends.
struct LastWords(Log);

impl Action<Agent<'_>> for LastWords {
    fn tick(&mut self, _: &mut Agent<'_>) -> Status {
        Status::Running
    }

    fn end(&mut self, agent: &mut Agent<'_>, _: End) {
        self.0.say(format!("{:?}", agent.get::<Health>()));
        agent.insert(Alarm);
        agent.remove::<Health>();
        agent.despawn();
    }
}

tree! {
    tree Switch(agent: &mut Agent<'_>, log: Log, by_assignment: bool) {
        Parallel {
            run Busy(log, "old"),
            do {
                let new = Behavior::new(Busy(log, "new"));
                if by_assignment { *agent.get_mut().unwrap() = new } else { agent.insert(new) }
            },
        }
    }

    tree Duel(agent: &mut Agent<'_>, log: Log, foe: Entity) {
        Parallel { run Busy(log, "duel"), do agent.commands().entity(foe).despawn() }
    }
}

#[test]
fn an_action_ends_while_the_despawning_agent_is_still_whole() {
    let mut stage = Stage::new();
    let agent = stage.spawn((Health(3), Behavior::new(LastWords(stage.log))));
    stage.run(1);
    stage.edit(agent).despawn();
    assert_eq!(stage.run(1), ["Some(Health(3))"]);
}

#[test]
fn a_leaf_may_replace_its_own_tree() {
    for by_assignment in [false, true] {
        let mut stage = Stage::new();
        stage.spawn(Behavior::new(Switch::new(stage.log, by_assignment)));
        assert_eq!(stage.run(3), ["start old", "end old: Halted", "start new"]);
    }
}

#[test]
fn an_agent_despawned_earlier_in_the_round_is_not_ticked() {
    let mut stage = Stage::new();
    let (log, one, other) = (stage.log, stage.spawn(()), stage.spawn(()));
    stage.edit(one).insert(Behavior::new(Duel::new(log, other)));
    stage.edit(other).insert(Behavior::new(Duel::new(log, one)));
    assert_eq!(stage.run(2), ["start duel"]);
}

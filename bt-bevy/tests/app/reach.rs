use bevy_ecs::prelude::*;
use pleach::{logic, tree};
use pleach_bevy::{Agent, Behavior, BehaviorPlugin};

use crate::stage::*;

#[derive(Resource)]
struct Potions(u32);

#[derive(Message)]
struct Thanks(Entity);

tree! {
    tree Medic(agent: &mut Agent<'_>) {
        Match(weakest(agent)) {
            Some(patient) => use Treat(patient),
            None => Failure,
        }
    }

    tree Treat(agent: &mut Agent<'_>, patient: Entity) {
        Sequence {
            if agent.resource::<Potions>().0 > 0,
            do agent.resource_mut::<Potions>().0 -= 1,
            do agent.get_mut_on::<Health>(patient).map(|mut health| health.0 += 10),
            do {
                let thanks = Thanks(agent.entity());
                agent.world_mut().write_message(thanks);
            },
            do { agent.commands().spawn(Alarm); },
        }
    }

    tree Nap(agent: &mut Agent<'_>) { Wait(1s) }
}

fn weakest(agent: &Agent<'_>) -> Option<Entity> {
    let mut patients = agent.world().try_query::<(Entity, &Health)>()?;
    patients.iter(agent.world()).min_by_key(|(_, health)| health.0).map(|(entity, _)| entity)
}

#[test]
fn leaves_reach_queries_resources_components_messages_and_commands() {
    let mut stage = Stage::new();
    stage.app.insert_resource(Potions(1)).add_message::<Thanks>();
    let [strong, weak] = [9, 2].map(|health| stage.spawn(Health(health)));
    let medic = stage.spawn(Behavior::new(Medic::new()));
    assert_eq!(stage.run(1), ["succeeded"]);

    let world = stage.world();
    assert_eq!([world.get(strong), world.get(weak)], [Some(&Health(9)), Some(&Health(12))]);
    assert_eq!(world.resource::<Potions>().0, 0);
    let thanked: Vec<_> = world.resource_mut::<Messages<Thanks>>().drain().map(|it| it.0).collect();
    assert_eq!(thanked, [medic]);
    assert_eq!(world.query::<&Alarm>().iter(world).count(), 1);
}

#[test]
fn systems_can_look_at_the_tree() {
    let mut stage = Stage::new();
    let agent = stage.spawn(Behavior::new(Nap::new()));
    stage.run(1);
    let behavior = stage.world().get::<Behavior>(agent).unwrap();
    assert!(behavior.tree::<Nap>().unwrap().is_running());
    assert!(behavior.tree::<Medic>().is_none());
}

trait Instincts {
    fn is_alarmed(&self) -> bool;
    fn calm_down(&mut self);
}

impl Instincts for Agent<'_> {
    fn is_alarmed(&self) -> bool {
        self.has::<Alarm>()
    }

    fn calm_down(&mut self) {
        self.remove::<Alarm>();
    }
}

logic! {
    tree Nerves(agent: &mut Agent<'_>) { Default = IsAlarmed & [CalmDown]; }
}

#[test]
fn logic_strings_call_an_extension_trait() {
    let mut stage = Stage::new();
    let agent = stage.spawn((Alarm, Behavior::new(Nerves::new())));
    assert_eq!(stage.run(1), ["succeeded"]);
    assert!(!stage.has::<Alarm>(agent));
}

on_both_paths! {
    tree! {
        tree Gambler(agent: &mut Cx<'_>, log: Log, id: u32) {
            Forever { Random { do log.say(format!("{id:03} H")), do log.say(format!("{id:03} T")) } }
        }
    }

    /// The tosses of 64 agents, a string for each frame.
    fn tosses(seed: u64) -> Vec<String> {
        let mut stage = Stage::with(BehaviorPlugin::default().with_seed(seed));
        for id in 0..64 {
            stage.spawn(Mind::new(Gambler::new(stage.log, id)));
        }
        let frame = |_| {
            let mut lines = stage.run(1);
            lines.sort();
            lines.iter().map(|line| &line[4..]).collect()
        };
        (0..20).map(frame).collect()
    }

    #[test]
    fn chance_differs_by_agent_frame_and_seed_and_by_nothing_else() {
        let frames = tosses(1);
        assert!(frames.iter().all(|frame| (16..=48).contains(&frame.matches('H').count())));
        assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
        assert_ne!(tosses(2), frames);
        assert_eq!(tosses(1), frames);
    }
}

#[test]
fn a_leaf_changes_an_entity_in_any_archetype_even_a_disabled_one() {
    #[derive(Component)]
    struct Frozen;

    tree! {
        tree Nurse(agent: &mut Agent<'_>, patient: Entity) {
            Forever { do agent.get_mut_on::<Health>(patient).map(|mut health| health.0 += 1) }
        }
    }

    for has_own_way_to_disable in [false, true] {
        let mut stage = Stage::new();
        if has_own_way_to_disable {
            stage.world().register_disabling_component::<Frozen>();
        }
        let patient = stage.spawn(Health(0));
        stage.spawn(Behavior::new(Nurse::new(patient)));
        stage.run(2);
        stage.edit(patient).insert(Frozen);
        stage.run(1);
        stage.edit(patient).insert(bevy_ecs::entity_disabling::Disabled);
        stage.run(1);
        assert_eq!(stage.edit(patient).get(), Some(&Health(4)));
    }
}

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use pleach::{Action, Clock, End, Status, tree};
use pleach_bevy::{BehaviorPlugin, BehaviorSystems};

use crate::stage::*;

on_both_paths! {
    tree! {
        tree Nap(agent: &mut Cx<'_>) { Wait(1s) }

        tree Ahead(agent: &mut Cx<'_>) { use Pause with (agent.now() + 3600s,) }
        tree Pause(_time_of_day: &mut (Duration,)) { Wait(1s) }
    }

    /// Tells the time in each tick, and at its end.
    struct Crier(Log);

    impl Action<Cx<'_>> for Crier {
        fn tick(&mut self, agent: &mut Cx<'_>) -> Status {
            self.0.say(format!("{:?} +{:?}", agent.now(), agent.time().delta()));
            Status::Running
        }

        fn end(&mut self, agent: &mut Cx<'_>, _: End) {
            self.0.say(format!("{:?}", agent.now()));
        }
    }

    #[test]
    fn a_waiting_tree_is_not_ticked_until_its_time() {
        let mut stage = Stage::new();
        stage.spawn(Mind::new(Spy(stage.log, Nap::new())));
        assert_eq!(stage.run(10), ["tick"]);
        assert_eq!(stage.run(1), ["tick", "succeeded"]);
    }

    #[test]
    fn a_subtree_on_another_clock_is_not_overslept() {
        let mut stage = Stage::new();
        stage.spawn(Mind::new(Ahead::new()));
        assert_eq!(stage.run(10), NOTHING);
        assert_eq!(stage.run(1), ["succeeded"]);
    }

    #[test]
    fn pausing_virtual_time_pauses_waits() {
        let mut stage = Stage::new();
        stage.spawn(Mind::new(Nap::new()));
        stage.run(5);
        stage.world().resource_mut::<Time<Virtual>>().pause();
        assert_eq!(stage.run(50), NOTHING);
        stage.world().resource_mut::<Time<Virtual>>().unpause();
        assert_eq!(stage.run(5), NOTHING);
        assert_eq!(stage.run(1), ["succeeded"]);
    }

    #[test]
    fn faster_virtual_time_shortens_waits() {
        let mut stage = Stage::new();
        stage.spawn(Mind::new(Nap::new()));
        stage.world().resource_mut::<Time<Virtual>>().set_relative_speed(2.0);
        assert_eq!(stage.run(5), NOTHING);
        assert_eq!(stage.run(1), ["succeeded"]);
    }

    #[test]
    fn a_fixed_schedule_gives_fixed_time_even_to_a_halt_from_outside() {
        let mut stage = Stage::with(BehaviorPlugin::new(FixedUpdate));
        stage.world().insert_resource(Time::<Fixed>::from_duration(FRAME * 2 / 5));
        let agent = stage.spawn(Mind::new(Crier(stage.log)));
        assert_eq!(stage.run(2), ["40ms +40ms", "80ms +40ms"]);
        stage.edit(agent).despawn();
        assert_eq!(stage.run(0), ["80ms"]);
    }

    #[test]
    fn a_run_condition_on_the_set_holds_trees_back() {
        #[derive(Resource)]
        struct Playing;

        let mut stage = Stage::new();
        stage.app.configure_sets(Update, BehaviorSystems.run_if(resource_exists::<Playing>));
        stage.spawn(Mind::new(Crier(stage.log)));
        assert_eq!(stage.run(3), NOTHING);
        stage.world().insert_resource(Playing);
        assert_eq!(stage.run(1), ["300ms +100ms"]);
    }
}

#[test]
#[should_panic = "add Bevy's `TimePlugin`"]
fn an_app_without_time_is_told_what_to_add() {
    App::new().add_plugins(BehaviorPlugin::default()).update();
}

//! Missions that are loaded at run time.

use pleach::xml::load::Registry;
use pleach_bevy::{Agent, Behavior};

use crate::stage::*;

const MISSION: &str = r#"
    <root BTCPP_format="4">
      <BehaviorTree ID="Rest">
        <Sequence> <Heal/> <Sleep msec="1000"/> <Heal/> </Sequence>
      </BehaviorTree>
    </root>"#;

#[test]
fn a_mission_is_a_behavior_that_can_be_saved() {
    type Loaded = pleach::xml::load::LoadedTree<Agent<'static>, pleach::xml::load::Borrowing>;

    let mut nodes = Registry::<Agent<'static>>::borrowing();
    nodes.work("Heal", |agent| agent.get_mut::<Health>().map(|mut it| it.0 += 1));
    let mission = nodes.load_text(MISSION).unwrap();

    let mut stage = Stage::new();
    let agent = stage.spawn((Health(0), Behavior::new(mission.tree())));
    stage.run(1 + 4);
    let tree = stage.app.world().get::<Behavior>(agent).unwrap().tree::<Loaded>();
    let saved = serde_json::to_value(tree.unwrap()).unwrap();
    let finish = |stage: &mut Stage, health| {
        assert_eq!(stage.run(5), NOTHING);
        assert_eq!(stage.run(1), ["succeeded"]);
        assert_eq!(stage.edit(agent).get(), Some(&Health(health)));
    };
    finish(&mut stage, 2);
    stage.edit(agent).insert(Behavior::new(mission.restore(saved).unwrap()));
    finish(&mut stage, 3);
}

//! Saves of loaded trees. `compare_with_loaded` passes them to and from each compiled tree that has not changed.

use pleach::save::RefusalKind;
use pleach::xml::XmlNode;
use pleach::xml::load::{Mission, Registry};
use pleach::{Action, Status, save_afresh};
use serde::{Deserialize, Serialize};

use crate::loading::{file, mission};
use crate::reloading::{going, with_go};
use crate::saving::{After, Before};
use crate::stage::{World, convert, registry, restored};

fn edit(main: &str) -> Mission<World> {
    registry().load_files(["tests/xml/trees/edits.xml"], Some(main)).unwrap()
}

#[test]
fn a_save_passes_through_an_edit_in_both_directions() {
    let (mut compiled, mut world) = (Before::new(), World::default());
    world.step(&mut compiled);
    assert_eq!(
        world.step(&mut restored(&edit("after"), &compiled).unwrap()),
        "knock bye ann new R"
    );

    let (mut loaded, mut world) = (edit("before").tree(), World::default());
    world.step(&mut loaded);
    assert_eq!(world.step(&mut convert::<After>(&loaded).unwrap()), "knock bye ann new R");
}

#[test]
fn a_branch_that_cannot_go_on_is_refused_or_restarted() {
    let body = r#"<Sequence><Say text="a"/><Sequence name="inner"><Play id="b" script="R"/></Sequence></Sequence>"#;
    let (mut tree, mut world) = (mission(body).tree(), World::default());
    world.step(&mut tree);
    let edited = mission(
        &body.replace(r#"<Play id="b" script="R"/>"#, r#"<Sleep msec="1"/><Say text="c"/>"#),
    );
    assert!(restored(&edited, &tree).unwrap_err().contains("was running, but is gone"));

    let mut restarted = edited.restore_or_restart(serde_json::to_value(&tree).unwrap()).unwrap();
    assert_eq!(restarted.refusal().map(|it| it.kind()), Some(RefusalKind::Gone));
    assert_eq!([(); 2].map(|()| world.step(&mut restarted.tree)), ["R", "c S"]);
}

#[test]
fn an_action_that_was_saved_with_another_goal_gets_the_new_one() {
    let [first, literal, absent] = [r#"goal="7""#, r#"goal="9""#, ""]
        .map(|it| with_go().load_text(&file(&format!(r#"<Go name="go" {it}/>"#))).unwrap());
    let (mut tree, mut world) = (first.tree(), World::default());
    world.step(&mut tree);
    let steps = [first, literal, absent].map(|it| world.step(&mut restored(&it, &tree).unwrap()));
    assert_eq!(steps, ["6 R", "9 R", "50 R"]);
}

#[test]
fn a_running_action_gets_the_edited_constant_of_its_subtree() {
    let body = r#"<SubTree ID="Part" name="it" goal="7"/>"#;
    let (mut tree, mut world) = (going(body).tree(), World::default());
    world.step(&mut tree);
    let steps = ["7", "9"]
        .map(|goal| world.step(&mut restored(&going(&body.replace('7', goal)), &tree).unwrap()));
    assert_eq!(steps, ["6 R", "9 R"]);
}

/// Holds for its first two ticks.
#[derive(XmlNode)]
struct Lift {
    #[input]
    name_of_load: Option<&'static str>,
    ticks: u32,
}

save_afresh!(Lift);

impl Action<World> for Lift {
    fn tick(&mut self, world: &mut World) -> Status {
        self.ticks += 1;
        world.log.push(format!("{}{}", self.name_of_load.unwrap_or("lift"), self.ticks));
        Status::Running
    }

    fn holds(&self) -> bool {
        self.ticks < 2
    }
}

#[test]
fn an_action_that_held_and_was_not_saved_is_started_to_wind_down() {
    let mission = registry().action::<Lift>("Lift").load_text(&file("<Lift/>")).unwrap();
    let (mut tree, world) = (mission.tree(), &mut World::default());
    assert_eq!(world.step(&mut tree), "lift1 R");
    let mut tree = restored(&mission, &tree).unwrap();
    assert_eq!([(); 2].map(|()| tree.wind_down(world)), [Status::Running, Status::Failure]);
    assert_eq!(world.take(), "lift1 lift2");
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Cargo {
    Crate { labels: Vec<String> },
}

#[derive(XmlNode)]
struct Unsaved;

impl Action<World> for Unsaved {
    fn tick(&mut self, _: &mut World) -> Status {
        Status::Success
    }
}

#[test]
fn what_cannot_be_saved_is_named_before_it_runs() {
    let error = |nodes: &Registry<World>, body: &str| {
        serde_json::to_string(&nodes.load_text(&file(body)).unwrap().tree())
            .unwrap_err()
            .to_string()
    };
    let mut nodes = registry();
    nodes.action::<Unsaved>("Unsaved").key::<Cargo>("cargo");
    assert!(error(&nodes, "<Unsaved/>").starts_with("`Unsaved` needs `Serialize`"));
    assert!(error(&nodes, "<AlwaysSuccess/>").starts_with("the key `cargo` needs `Serialize`"));

    let mission = nodes.saved_type::<Cargo>().load_text(&file("<AlwaysSuccess/>")).unwrap();
    let (mut tree, cargo) = (mission.tree(), || Cargo::Crate { labels: vec!["up".to_owned()] });
    tree.set("cargo", cargo()).unwrap();
    assert_eq!(restored(&mission, &tree).unwrap().take("cargo"), Some(cargo()));
}

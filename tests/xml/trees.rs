//! A tree from XML is a tree like any other.

use std::time::Duration;

use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status, Wake, draw, tree};

use crate::stage::{Play, Say, World, checked_steps, steps};

tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Model)]
    tree Docking(world: &mut World) { "dock": do world.log.push("dock".into()) }

    tree Twice(world: &mut World) { Sequence { use Errand(0), use Errand(5) } }
}

xml_tree! {
    /// Fetches something.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Model)]
    tree Errand(world: &mut World, item: u8) from "tests/xml/trees/errand.xml" {
        keys { trips: u32 },
        nodes { "play.it" => Play, Dock => use Docking },
    }
}

fn errand() -> Errand {
    let mut errand = Errand::new(7);
    errand.keys.trips.set(0);
    errand
}

#[test]
fn files_of_either_format_run_together() {
    assert_eq!(
        checked_steps(errand(), &Errand::model(), 5),
        "grab R | grab grab 7 R | R | R | dock S"
    );
}

#[test]
fn it_is_drawn_with_its_names_and_knows_its_lines() {
    let drawing = draw::text(Errand::SHAPE).to_string();
    assert!(drawing.starts_with("→ the \"errand\""), "{drawing}");
    assert_eq!(drawing.lines().count(), 12, "{drawing}");
    let place = |label| Errand::SHAPE.nodes().find(|it| it.label() == label).unwrap().location();
    assert_eq!(place("rest").to_string(), "tests/xml/trees/errand.xml:8:27");
    assert_eq!(place("grab").to_string(), "tests/xml/trees/parts/old.xml:5:9");
    assert_eq!(Errand::SHAPE.name(), "Errand");
}

#[test]
fn it_sleeps_until_its_next_deadline() {
    let (mut world, mut errand) = (World::default(), errand());
    world.step(&mut errand);
    assert_eq!(errand.wake(), Wake::POLL);
    world.step(&mut errand);
    assert_eq!(errand.wake(), Wake::at(Duration::from_millis(400)));
    assert_eq!(errand.active_nodes().last().unwrap().label(), "rest");
}

#[test]
fn a_use_of_it_has_keys_of_its_own() {
    // Nothing sets `trips` there.
    assert_eq!(steps(Twice::new(), 1), "F");

    xml_tree! {
        tree Tell(world: &mut World, news: u8) from ["tests/xml/trees/parts/old.xml"] { main = "Tell" }
    }
    tree! {
        tree Both(world: &mut World) { Sequence { use Tell(1), use Tell(2) } }
    }
    assert_eq!(steps(Both::new(), 1), "1 2 S");
}

#[test]
fn a_clone_has_the_keys_and_goes_on_from_the_same_place() {
    let (mut world, mut errand) = (World::default(), errand());
    world.step(&mut errand);
    let mut clone = errand.clone();
    assert_eq!(clone, errand);
    assert!(format!("{clone:?}").contains("trips: Some(1)"), "{clone:?}");
    clone.keys.item.set("mug".into());
    assert_ne!(clone, errand);
    assert_eq!(world.step(&mut clone), "grab grab mug R");
}

#[derive(XmlNode)]
struct Cruise {
    #[input]
    route: Vec<u32>,
    #[input]
    speed: f64,
}

impl<T: Extend<f64>> Action<T> for Cruise {
    fn tick(&mut self, log: &mut T) -> Status {
        log.extend([self.speed * self.route.len() as f64]);
        Status::Running
    }
}

#[test]
fn a_tick_that_writes_no_key_allocates_nothing() {
    xml_tree! {
        // `Cruise` is not `Debug`.
        #[derive(Debug)]
        tree Steady<T: Extend<f64>>(log: &mut T) from "tests/xml/trees/steady.xml";
    }
    let (mut log, mut tree) = (Vec::with_capacity(3), Steady::new());
    tree.keys.mode.set("cruise".into());
    tree.keys.speed.set(1.5);
    tree.keys.route.set(vec![1, 2]);
    tree.tick(&mut log);
    let counted = allocation_counter::measure(|| {
        tree.tick(&mut log);
        tree.tick(&mut log);
    });
    assert_eq!((counted.count_total, &log[..]), (0, &[3.0; 3][..]));
    assert!(format!("{tree:?}").contains("Cruise"));
}

#[test]
#[should_panic = "decide which children to tick"]
fn a_scaffold_runs_up_to_its_first_control() {
    let mut tree = crate::scaffolded::OpenDoor::new();
    tree.keys.force.set(-1.0);
    tree.tick(&mut Default::default());
}

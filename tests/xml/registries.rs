//! A registry from an `xml_tree!`, for nodes that are not `Send`, and for a context that borrows.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use pleach::xml::load::{Borrows, Registry};
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Clock, Status, Tree, tree};

use crate::loading::{file, mission};
use crate::stage::{Play, Say, World, compare_with_loaded, registry, steps};

const LAPS: u32 = 2;

tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Dock(world: &mut World) {
        Sequence {
            Once { do world.log.push("beep".to_owned()) },
            Uninterruptible { Wait(Duration::from_millis(250)) },
        }
    }
}

xml_tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Shipped(world: &mut World) from "tests/xml/trees/registry.xml" {
        keys { laps: u8 },
        nodes {
            IsEarly => if world.now.as_secs() < 9,
            Wave => do world.log.push("wave".to_owned()),
            Dock => use Dock,
        },
    }
}

#[test]
fn a_registry_has_all_that_a_compiled_tree_has() {
    let mission = Registry::of::<Shipped>().load("tests/xml/trees/registry.xml").unwrap();
    assert_eq!(steps(mission.tree(), 4), "wave 2 beep R | R | R | a S");
    let mut recorder = pleach::observe::Recorder::new();
    mission.tree().tick_observed(&mut World::default(), &mut recorder);
    assert!(
        mission.model().replay(&recorder.trace()).doubt().unwrap().contains("`Dock` is a compiled")
    );
    [2, 9].into_iter().for_each(|period| compare_with_loaded(Shipped::new(), &mission, period, 14));
}

type Diary = Rc<RefCell<Vec<u32>>>;

#[derive(XmlNode)]
struct Note {
    #[input]
    diary: Diary,
    ticks: Rc<RefCell<u32>>,
}

impl Action<World> for Note {
    fn tick(&mut self, _: &mut World) -> Status {
        self.diary.borrow_mut().push(self.ticks.replace_with(|it| *it + 1));
        Status::Running
    }
}

#[test]
fn a_local_tree_has_nodes_and_keys_that_are_not_send() {
    let mut nodes = registry().local();
    nodes.action::<Note>("Note").key::<Diary>("diary");
    let text = file(r#"<Sequence><Note diary="{diary}"/></Sequence>"#);
    let edited = text.replace("<Sequence>", r#"<Sequence><Say text="a"/>"#);
    // A mission has none of them in it.
    let missions =
        std::thread::spawn(move || [text, edited].map(|it| nodes.load_text(&it).unwrap()));
    let [first, second] = missions.join().unwrap();

    let (mut tree, diary, world) = (first.tree(), Diary::default(), &mut World::default());
    tree.set("diary", diary.clone()).unwrap();
    tree.tick(world);
    tree.reload(&second).unwrap();
    tree.tick(world);
    assert_eq!((diary.take(), tree.get::<Diary>("diary").is_some()), (vec![0, 1], true));
}

/// Builds only while `T` is not `Send`, since both impls would then apply.
trait IsNotSend<Which> {
    fn check(&self) {}
}

impl<T> IsNotSend<()> for T {}
impl<T: Send> IsNotSend<u8> for T {}

#[test]
fn only_a_tree_that_is_not_local_is_send() {
    let tree = registry().local().load_text(&file("<AlwaysSuccess/>")).unwrap().tree();
    IsNotSend::check(&tree);
    let tree = mission("<AlwaysSuccess/>").tree();
    assert_eq!(std::thread::spawn(|| steps(tree, 1)).join().unwrap(), "S");
}

/// As a game engine's, which is made anew for each tick.
struct Agent<'a> {
    health: &'a mut u32,
}

impl Clock for Agent<'_> {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl Borrows for Agent<'static> {
    type For<'a> = Agent<'a>;
}

#[derive(XmlNode)]
struct Heal;

impl Action<Agent<'_>> for Heal {
    fn tick(&mut self, agent: &mut Agent<'_>) -> Status {
        *agent.health += 1;
        Status::Running
    }
}

#[test]
fn a_tree_is_an_action_for_each_lifetime_of_its_context() {
    fn live(mut tree: impl for<'a> Tree<Agent<'a>> + Send + Sync + 'static) -> [u32; 2] {
        [1, 7].map(|mut health| {
            tree.tick(&mut Agent { health: &mut health });
            health
        })
    }

    let mut nodes = Registry::<Agent<'static>>::borrowing();
    nodes.nav2().action::<Heal>("Heal").condition("IsHurt", |agent| *agent.health < 5);
    let text = file(
        "<RecoveryNode><ReactiveSequence><IsHurt/><Heal/></ReactiveSequence><AlwaysFailure/></RecoveryNode>",
    );
    assert_eq!(live(nodes.load_text(&text).unwrap().tree()), [2, 7]);
}

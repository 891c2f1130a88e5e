//! A world that logs what its nodes do.

use std::fmt::Debug;
use std::time::Duration;

use pleach::observe::Recorder;
use pleach::verify::Model;
use pleach::xml::XmlNode;
use pleach::xml::load::Registry;
use pleach::{Action, Clock, End, Status, Tree};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Default)]
pub struct World {
    pub log: Vec<String>,
    pub now: Duration,
    /// How often each `Play` has been ticked.
    ticks: Vec<String>,
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

impl World {
    /// One step, 100 ms after the last: the log, and then the first letter of the status.
    pub fn step(&mut self, tree: &mut impl Action<Self>) -> String {
        let status = tree.tick(self);
        self.conclude(status)
    }

    fn conclude(&mut self, status: Status) -> String {
        self.now += Duration::from_millis(100);
        self.log.push(format!("{status:?}")[..1].to_owned());
        self.take()
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

/// The steps of a new tree, with `|` between them.
pub fn steps(mut tree: impl Action<World>, count: usize) -> String {
    let mut world = World::default();
    Vec::from_iter((0..count).map(|_| world.step(&mut tree))).join(" | ")
}

/// Saves as one type and loads as another, in JSON and in postcard, which must agree.
pub fn convert<T: DeserializeOwned + PartialEq + Debug>(
    saved: &impl Serialize,
) -> Result<T, String> {
    let json = serde_json::from_str(&serde_json::to_string(saved).unwrap());
    let compact = postcard::from_bytes::<T>(&postcard::to_allocvec(saved).unwrap());
    assert_eq!(json.as_ref().ok(), compact.as_ref().ok());
    json.map_err(|error| error.to_string())
}

/// [`steps`], which must be the same if the tree is saved and loaded before each, and must be a run
/// of its model.
pub fn checked_steps<T>(mut tree: T, model: &Model, count: usize) -> String
where
    T: Tree<World> + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let (mut world, mut other, mut recorder) =
        (World::default(), World::default(), Recorder::default());
    let mut loaded: T = convert(&tree).unwrap();
    let steps = Vec::from_iter((0..count).map(|_| {
        let status = tree.tick_observed(&mut world, &mut recorder);
        let step = world.conclude(status);
        assert_eq!(other.step(&mut loaded), step);
        loaded = convert(&loaded).unwrap();
        assert_eq!(loaded, tree);
        step
    }));
    assert_eq!(model.first_impossible_tick(&recorder.trace()), Ok(None));
    steps.join(" | ")
}

pub fn registry() -> Registry<World> {
    let mut nodes = Registry::new();
    nodes.action::<Play>("Play").action::<Say>("Say").nav2();
    nodes
}

/// The same file must give the same calls, events and wake-ups when it is loaded, unless it names nodes
/// or constants that only its test has.
pub fn compare_with_loaded(
    mut compiled: impl Tree<World>,
    (file, main): (&str, &str),
    count: usize,
) {
    fn run(tree: &mut impl Tree<World>, count: usize) -> Vec<String> {
        let (mut world, mut recorder) = (World::default(), Recorder::default());
        let mut steps = Vec::from_iter((0..=count).map(|step| {
            let status = match step < count {
                true => tree.tick_observed(&mut world, &mut recorder),
                false => tree.wind_down_observed(&mut world, &mut recorder),
            };
            let active = Vec::from_iter(tree.active_nodes().map(|it| (it, it.location())));
            format!("{} {:?} {} {active:?}", world.conclude(status), tree.wake(), tree.holds())
        }));
        steps.extend(recorder.trace().ticks().iter().map(|tick| format!("{tick:?}")));
        steps
    }

    match registry().load_files([file], Some(main)) {
        Ok(mission) => assert_eq!(run(&mut mission.tree(), count), run(&mut compiled, count)),
        Err(error) => assert!(error.to_string().contains(": there is no "), "{error}"),
    }
}

/// Gives the letters of its script in a circle, from run to run. `H` runs, and holds.
#[derive(XmlNode, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Play {
    #[input]
    id: String,
    #[input(default = "S")]
    script: String,
    holds: bool,
}

impl Action<World> for Play {
    fn tick(&mut self, world: &mut World) -> Status {
        let count = world.ticks.iter().filter(|id| **id == self.id).count();
        world.ticks.push(self.id.clone());
        world.log.push(self.id.clone());
        let letter = self.script.as_bytes()[count % self.script.len()];
        self.holds = letter == b'H';
        match letter {
            b'S' => Status::Success,
            b'F' => Status::Failure,
            _ => Status::Running,
        }
    }

    fn end(&mut self, world: &mut World, how: End) {
        if how == End::Halted {
            world.log.push(format!("-{}", self.id));
        }
    }

    fn holds(&self) -> bool {
        self.holds
    }
}

#[derive(XmlNode, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Say {
    #[input]
    text: String,
}

impl Action<World> for Say {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(self.text.clone());
        Status::Success
    }
}

/// Defines `Tree` as the tree `$id` of a file in `trees/`.
macro_rules! load {
    ($file:literal, $id:literal $(, $($options:tt)*)?) => {
        pleach::xml::xml_tree! {
            tree Tree(world: &mut $crate::stage::World) from $file { main = $id, $($($options)*)? }
        }
    };
}
pub(crate) use load;

/// The same with the derives for [`checked_steps`], and a `steps` that calls it.
macro_rules! load_whole {
    ($file:literal, $id:literal $(, $($options:tt)*)?) => {
        pleach::xml::xml_tree! {
            #[derive(Debug, PartialEq, Serialize, Deserialize, Model)]
            tree Tree(world: &mut $crate::stage::World) from $file { main = $id, $($($options)*)? }
        }

        #[allow(dead_code)]
        fn steps(tree: Tree, count: usize) -> String {
            if stringify!($($($options)*)?).is_empty() && tree == Tree::new() {
                $crate::stage::compare_with_loaded(Tree::new(), ($file, $id), count);
            }
            $crate::stage::checked_steps(tree, &Tree::model(), count)
        }
    };
}
pub(crate) use load_whole;

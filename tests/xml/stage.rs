//! A world that logs what its nodes do.

use std::fmt::Debug;
use std::time::Duration;

use pleach::observe::Recorder;
use pleach::verify::Model;
use pleach::xml::XmlNode;
use pleach::xml::load::{LoadedTree, Mission, Registry};
use pleach::{Action, Clock, End, Status, Tree};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Default)]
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

/// The tree of a `mission` that takes the save of another, which must be the same in JSON and in postcard.
pub fn restored(
    mission: &Mission<World>,
    saved: &impl Serialize,
) -> Result<LoadedTree<World>, String> {
    let (json, compact) =
        (serde_json::to_string(saved).unwrap(), postcard::to_allocvec(saved).unwrap());
    restored_from(mission, &json, &compact)
}

fn restored_from(
    mission: &Mission<World>,
    json: &str,
    compact: &[u8],
) -> Result<LoadedTree<World>, String> {
    let first = mission.restore(&mut serde_json::Deserializer::from_str(json));
    let second = mission.restore(&mut postcard::Deserializer::from_bytes(compact));
    let text = |tree: &LoadedTree<World>| serde_json::to_string(tree).unwrap();
    assert_eq!(first.as_ref().ok().map(text), second.as_ref().ok().map(text));
    first.map_err(|error| error.to_string())
}

/// Ticks, but for two steps after each `period` of them, which wind the tree down.
fn observed_step(
    tree: &mut impl Tree<World>,
    world: &mut World,
    (step, period): (usize, usize),
) -> String {
    let mut recorder = Recorder::default();
    let status = match step % (period + 2) < period {
        true => tree.tick_observed(world, &mut recorder),
        false => tree.wind_down_observed(world, &mut recorder),
    };
    let active = Vec::from_iter(tree.active_nodes().map(|it| (it, it.location())));
    let (wake, holds, trace) = (tree.wake(), tree.holds(), recorder.trace());
    format!("{} {wake:?} {holds} {active:?} {:?}", world.conclude(status), trace.ticks())
}

/// The same file must give the same calls, events and wake-ups when it is loaded: if it is left alone, if it
/// is reloaded before each step, and if it takes the compiled tree's save. So must a compiled tree that takes
/// its save, and a save that passes back and forth.
pub fn compare_with_loaded<T>(
    mut compiled: T,
    mission: &Mission<World>,
    period: usize,
    count: usize,
) where
    T: Tree<World> + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let mut trees = [(); 4].map(|()| (restored(mission, &compiled).unwrap(), World::default()));
    let mut world = World::default();
    let (mut unobserved, mut its_world) = (restored(mission, &compiled).unwrap(), World::default());
    for step in 0..count {
        trees[1].0.reload(mission).unwrap();
        trees[2].0 = restored(mission, &compiled).unwrap();
        let mut heir: T = convert(&trees[0].0).unwrap();
        let inherited = observed_step(&mut heir, &mut world.clone(), (step, period));
        let expected = observed_step(&mut compiled, &mut world, (step, period));
        assert_eq!(inherited, expected, "step {step}");
        let status = match step % (period + 2) < period {
            true => unobserved.tick(&mut its_world),
            false => unobserved.wind_down(&mut its_world),
        };
        let plain = format!("{} {:?} ", its_world.conclude(status), unobserved.wake());
        assert!(expected.starts_with(&plain), "step {step}: {plain} for {expected}");
        for (way, (tree, world)) in trees.iter_mut().enumerate() {
            assert_eq!(
                observed_step(tree, world, (step, period)),
                expected,
                "step {step}, way {way}"
            );
        }
        trees[3].0 = restored(mission, &convert::<T>(&trees[3].0).unwrap()).unwrap();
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
            let nodes = pleach::xml::load::Registry::of::<Tree>();
            let (copy, mission) = ($crate::stage::convert(&tree), nodes.load_files([$file], Some($id)));
            $crate::stage::compare_with_loaded::<Tree>(copy.unwrap(), &mission.unwrap(), count, count + 3);
            $crate::stage::checked_steps(tree, &Tree::model(), count)
        }
    };
}
pub(crate) use load_whole;

//! Random trees are saved at every tick, and loaded after random patches. No step that was done runs
//! again, none is skipped, and a tree always loads its own save. Damaged data does no harm.

#[allow(dead_code, unused_imports, reason = "a few random trees need not have every kind of node")]
mod stage;

use fastrand::Rng;
use pleach::Tree;
use pleach::save::OrRestart;
use pleach::shape::Kind;
use serde::Serialize;
use serde::de::DeserializeOwned;
use stage::{Call, World};

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

const TICKS: u64 = 24;
/// How many ticks a tree is followed for after it was saved.
const SEQUEL: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Promise {
    /// It loads, and goes on as the original does.
    Unchanged,
    /// The same, but for the steps that are new.
    Harmless,
    /// It is refused, or else as `Harmless`.
    Equivalent,
    /// It is refused, or goes on at the same leaves.
    SameLeaves,
}

/// A tree at one moment, in JSON and in postcard.
struct Save {
    world: World,
    bytes: [Vec<u8>; 2],
    sequel: Sequel,
}

#[derive(Debug, PartialEq)]
struct Sequel {
    /// The keys of the leaves that were running.
    leaves: Vec<u32>,
    calls: Vec<Call>,
}

type Load = fn(&[u8], &World) -> Result<Sequel, String>;
/// Also says whether a branch was restarted.
type Restart = fn(&[u8], &World) -> Result<(Sequel, bool), String>;

struct Case {
    promise: Promise,
    /// Those of the original.
    keys: &'static [u32],
    /// Those of the nodes that a step has been moved across, so that none of them may go on.
    crossed: &'static [u32],
    sources: [&'static str; 2],
    saves: fn(u64) -> Vec<Save>,
    /// From JSON, and from postcard.
    loads: [Load; 2],
    /// From JSON.
    restart: Restart,
}

fn case<A, B>(
    promise: Promise,
    [keys, crossed]: [&'static [u32]; 2],
    sources: [&'static str; 2],
) -> Case
where
    A: Tree<World> + Default + Serialize,
    B: Tree<World> + Serialize + DeserializeOwned,
    OrRestart<B>: DeserializeOwned,
{
    let loads: [Load; 2] = [
        |json, world| Ok(go_on(from_json::<B>(json)?, world)),
        |bytes, world| {
            Ok(go_on::<B>(postcard::from_bytes(bytes).map_err(|it| it.to_string())?, world))
        },
    ];
    let restart = |json: &[u8], world: &World| {
        let loaded: OrRestart<B> = from_json(json)?;
        // What a restart leaves is a state like any other.
        let again: B = from_json(&serde_json::to_vec(&loaded).unwrap())?;
        Ok((go_on(again, world), loaded.refusal().is_some()))
    };
    Case { promise, keys, crossed, sources, saves: saves::<A>, loads, restart }
}

fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|error| error.to_string())
}

/// Mostly a tick, but now and then the tree is halted, or wound down for a few ticks.
fn step(tree: &mut impl Tree<World>, world: &mut World) {
    match (world.tick + world.seed) % 11 {
        4 if world.seed.is_multiple_of(2) => tree.halt(world),
        8.. => _ = tree.wind_down(world),
        _ => _ = tree.tick(world),
    }
    world.tick += 1;
}

fn saves<T: Tree<World> + Default + Serialize>(seed: u64) -> Vec<Save> {
    let save = |ticks| {
        let (mut tree, mut world) = (T::default(), World { seed, ..World::default() });
        (0..ticks).for_each(|_| step(&mut tree, &mut world));
        let bytes = [serde_json::to_vec(&tree).unwrap(), postcard::to_allocvec(&tree).unwrap()];
        Save { sequel: go_on(tree, &world), world, bytes }
    };
    (1..=TICKS).map(save).collect()
}

fn go_on<T: Tree<World>>(mut tree: T, world: &World) -> Sequel {
    let leaves = tree.active_nodes().filter(|node| node.kind() == Kind::Run);
    let key = |text: &str| text.split(['K', ',']).nth(1).unwrap().parse().unwrap();
    let mut leaves = Vec::from_iter(leaves.map(|node| key(node.arguments())));
    leaves.sort_unstable();

    let mut world = World { calls: Vec::new(), ..*world };
    (0..SEQUEL).for_each(|_| step(&mut tree, &mut world));
    tree.halt(&mut world);
    assert!(!tree.is_running());
    Sequel { leaves, calls: world.calls }
}

impl Case {
    /// Says whether the save loads, or else how the promise is broken.
    fn check(&self, save: &Save) -> Result<bool, String> {
        let [json, compact] = [0, 1].map(|it| self.loads[it](&save.bytes[it], &save.world));
        assert_eq!(json.as_ref().ok(), compact.as_ref().ok());
        let (restarted, has_restarted) = (self.restart)(&save.bytes[0], &save.world)?;
        if has_restarted != json.is_err() || json.as_ref().is_ok_and(|it| *it != restarted) {
            return Err(format!("`OrRestart` gave {restarted:?}, but the tree alone {json:?}"));
        }
        let mut sequel = match (json, self.promise) {
            (Err(refusal), Promise::Unchanged | Promise::Harmless) => return Err(refusal),
            (Err(_), _) => return Ok(false),
            (Ok(sequel), _) => sequel,
        };
        if save.sequel.leaves.iter().any(|key| self.crossed.contains(key)) {
            return Err("it loads, though a step has crossed the running one".to_owned());
        }
        sequel.leaves.retain(|key| self.keys.contains(key));
        sequel.calls.retain(|(_, key, _)| self.keys.contains(key));
        let is_kept = match self.promise {
            Promise::SameLeaves => sequel.leaves == save.sequel.leaves,
            _ => sequel == save.sequel,
        };
        if is_kept { Ok(true) } else { Err(format!("{sequel:?}\nin place of\n{:?}", save.sequel)) }
    }
}

#[test]
fn a_patched_tree_is_refused_or_neither_repeats_nor_skips_a_step() {
    let (mut outcomes, mut faults) = ([0; 2], Vec::new());
    for case in cases() {
        let fault = (0..6).flat_map(case.saves).find_map(|save| {
            let fault = case.check(&save).map(|loads| outcomes[usize::from(loads)] += 1).err()?;
            let ([before, after], saved) = (case.sources, String::from_utf8_lossy(&save.bytes[0]));
            Some(format!("{:?}: {fault}\n{before}\n{after}\n{saved}\n", case.promise))
        });
        faults.extend(fault);
    }
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
    assert!(outcomes.iter().all(|&count| count > 100), "refused, and loaded: {outcomes:?}");
}

#[test]
fn damaged_data_is_refused_or_gives_a_tree_that_works() {
    let (mut rng, mut outcomes) = (Rng::with_seed(1), [0; 2]);
    for Case { saves, loads, restart, .. } in cases() {
        for Save { world, bytes, .. } in saves(0) {
            for (bytes, load) in bytes.iter().zip(loads).cycle().take(6) {
                let (mut damaged, at) = (bytes.clone(), rng.usize(..bytes.len()));
                match rng.u8(..4) {
                    0 => damaged[at] = bytes[rng.usize(..bytes.len())],
                    1 => damaged[at] = damaged[at].wrapping_add(rng.u8(1..3)),
                    2 => _ = damaged.remove(at),
                    _ => _ = damaged.drain(at..rng.usize(at..=bytes.len().min(at + 30))),
                }
                outcomes[usize::from(load(&damaged, &world).is_ok())] += 1;
                let _ = restart(&damaged, &world);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

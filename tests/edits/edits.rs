//! Each load of a random edit is refused, or goes on at the right leaves. Damaged data does no harm.

mod stage;

use fastrand::Rng;
use pleach::Tree;
use pleach::shape::Kind;
use serde::Serialize;
use serde::de::DeserializeOwned;
use stage::World;

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

/// Nodes are given by their ids in the original. One that `is_kept` lies in a `Resumable`.
#[derive(Clone, Copy, Debug)]
enum Edit {
    /// A node is added, or a label, an expression, a count or a duration has changed.
    Harmless,
    Removed {
        node: usize,
        is_kept: bool,
    },
    Wrapped {
        node: usize,
        is_kept: bool,
    },
    /// Two steps in a row.
    Swapped([usize; 2]),
}

impl Edit {
    /// Whether it must load, or must be refused, if the manual says.
    fn loads(self, active: &[usize]) -> Option<bool> {
        match self {
            Self::Harmless => Some(true),
            Self::Removed { node, .. } if active.contains(&node) => Some(false),
            Self::Wrapped { node, .. } if active.contains(&node) => None,
            Self::Removed { is_kept, .. } | Self::Wrapped { is_kept, .. } => {
                (!is_kept).then_some(true)
            }
            Self::Swapped(nodes) => nodes.iter().any(|it| active.contains(it)).then_some(false),
        }
    }
}

/// A tree at one moment, in JSON and in postcard.
struct Save {
    world: World,
    active: Vec<usize>,
    leaves: Vec<u32>,
    bytes: [Vec<u8>; 2],
}

/// Gives the keys of the running leaves.
type Load = fn(&[u8], World) -> Result<Vec<u32>, String>;

struct Case {
    edit: Edit,
    sources: [&'static str; 2],
    saves: fn(u64) -> Vec<Save>,
    loads: [Load; 2],
}

fn case<A, B>(edit: Edit, sources: [&'static str; 2]) -> Case
where
    A: Tree<World> + Default + Serialize,
    B: Tree<World> + DeserializeOwned,
{
    let loads: [Load; 2] = [
        |json, world| go_on::<B>(serde_json::from_slice(json).map_err(|it| it.to_string())?, world),
        |bytes, world| go_on::<B>(postcard::from_bytes(bytes).map_err(|it| it.to_string())?, world),
    ];
    Case { edit, sources, saves: saves::<A>, loads }
}

fn leaves(tree: &impl Tree<World>) -> Vec<u32> {
    let leaves = tree.active_nodes().filter(|node| node.kind() == Kind::Run);
    let key = |text: &str| text.split(['(', ',']).nth(1).unwrap().parse().unwrap();
    let mut keys = Vec::from_iter(leaves.map(|node| key(node.arguments())));
    keys.sort_unstable();
    keys
}

fn saves<T: Tree<World> + Default + Serialize>(seed: u64) -> Vec<Save> {
    let (mut tree, mut world) = (T::default(), World { seed, tick: 0 });
    let save = |_| {
        tree.tick(&mut world);
        world.tick += 1;
        if world.tick % 7 == 0 {
            tree.halt(&mut world);
        }
        Save {
            world: world.clone(),
            active: tree.active_nodes().map(|node| node.id().index()).collect(),
            leaves: leaves(&tree),
            bytes: [serde_json::to_vec(&tree).unwrap(), postcard::to_allocvec(&tree).unwrap()],
        }
    };
    (0..20).map(save).collect()
}

fn go_on<T: Tree<World>>(mut tree: T, mut world: World) -> Result<Vec<u32>, String> {
    let leaves = leaves(&tree);
    for _ in 0..4 {
        tree.tick(&mut world);
        world.tick += 1;
    }
    tree.halt(&mut world);
    assert!(!tree.is_running());
    Ok(leaves)
}

#[test]
fn an_edited_tree_is_refused_or_goes_on_at_the_same_leaves() {
    let (mut loaded, mut refused, mut faults) = (0, 0, Vec::new());
    for Case { edit, sources: [before, after], saves, loads } in cases() {
        let fault = (0..12).flat_map(saves).find_map(|save| {
            let [json, compact] = [0, 1].map(|it| loads[it](&save.bytes[it], save.world.clone()));
            assert_eq!(json.as_ref().ok(), compact.as_ref().ok());
            *if json.is_ok() { &mut loaded } else { &mut refused } += 1;
            // A parallel's new child counts as active at once.
            let is_old = |key: &&u32| before.contains(&format!("Leaf::new({key},"));
            let is_right =
                json.as_ref().map_or(true, |leaves| leaves.iter().filter(is_old).eq(&save.leaves));
            let is_expected = edit.loads(&save.active).is_none_or(|loads| loads == json.is_ok());
            let saved = String::from_utf8_lossy(&save.bytes[0]);
            (!is_right || !is_expected)
                .then(|| format!("{edit:?} gave {json:?}\n{before}\n{after}\n{saved}\n"))
        });
        faults.extend(fault);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(loaded > 1000 && refused > 100, "{loaded} loaded, and {refused} were refused");
}

#[test]
fn damaged_data_is_refused_or_gives_a_tree_that_works() {
    let (mut rng, mut outcomes) = (Rng::with_seed(1), [0; 2]);
    for Case { saves, loads, .. } in cases() {
        for Save { world, bytes, .. } in saves(0) {
            for (bytes, load) in bytes.iter().zip(loads).cycle().take(20) {
                let (mut damaged, at) = (bytes.clone(), rng.usize(..bytes.len()));
                match rng.u8(..4) {
                    0 => damaged[at] = bytes[rng.usize(..bytes.len())],
                    1 => damaged[at] = damaged[at].wrapping_add(rng.u8(1..3)),
                    2 => _ = damaged.remove(at),
                    _ => _ = damaged.drain(at..rng.usize(at..=bytes.len().min(at + 30))),
                }
                outcomes[usize::from(load(&damaged, world.clone()).is_ok())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

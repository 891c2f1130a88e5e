//! These read the compiled tree's calls alone, without the interpreter.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};

use super::{Fault, assert_enough, for_all, require};
use crate::stage::{Actor, Blown, Call, Ledger, Step};
use crate::trees::{Kind, Node};

/// The actions and `@` nodes that have started and not ended.
#[derive(Default)]
struct Alive(HashSet<Actor>);

impl Alive {
    fn follow(&mut self, calls: &[Call]) -> Result<(), String> {
        calls.iter().try_for_each(|call| {
            let is_in_order = match call {
                Call::Start(actor) => self.0.insert(*actor),
                Call::Tick(actor, _) | Call::WindDown(actor, _) | Call::Taken(actor) => {
                    self.0.contains(actor)
                }
                Call::End { actor, .. } => self.0.remove(actor),
                _ => true,
            };
            require(is_in_order, || format!("{call:?} is not between start and end: {calls:?}"))
        })
    }
}

#[test]
fn every_start_has_exactly_one_end() {
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let mut alive = Alive::default();
        trial.each_round(|round| {
            alive.follow(&tree.play(round, &mut world).calls)?;
            require(tree.is_running() || alive.0.is_empty(), || format!("{:?} live on", alive.0))
        })
    });
}

#[test]
fn every_bound_value_is_dropped_once_and_only_a_memory_keeps_one_in_an_idle_tree() {
    let mut made = 0;
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let mut roots = trial.case.trees.iter().map(|tree| &tree.root);
        let remembers = roots.any(remembers);
        let mut alive = Vec::new();
        trial.each_round(|round| {
            let ledger = tree.play(round, &mut world).ledger;
            made += ledger.made.len();
            settle(&mut alive, ledger)?;
            let may_keep = tree.is_running() || remembers;
            require(may_keep || alive.is_empty(), || format!("the values of {alive:?} live on"))
        })?;
        drop(tree);
        settle(&mut alive, Ledger::take())
            .and_then(|()| require(alive.is_empty(), || format!("{alive:?} outlived the tree")))
            .map_err(|what| Fault { round: trial.play.rounds.len() - 1, what })
    });
    assert_enough("values were bound", made, 1500);
}

/// `alive` has the key of each value.
fn settle(alive: &mut Vec<usize>, ledger: Ledger) -> Result<(), String> {
    alive.extend(ledger.made.iter().map(|(key, _)| key));
    ledger.dropped.iter().try_for_each(|(key, _)| {
        let index = alive.iter().position(|other| other == key);
        index.map(|index| _ = alive.swap_remove(index)).ok_or(format!("{key} was dropped twice"))
    })
}

fn remembers(node: &Node) -> bool {
    matches!(node.kind, Kind::Resumable | Kind::SequenceWithMemory | Kind::On { .. })
        || node.children.iter().any(remembers)
}

#[test]
fn a_panic_in_any_call_leaves_a_usable_tree_and_each_start_one_end() {
    let (mut rng, mut panics) = (fastrand::Rng::with_seed(0), 0);
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let mut alive = Alive::default();
        let (mut history, mut may_lack_an_end) = (String::new(), false);
        trial.each_round(|round| {
            let blown = rng.usize(..24);
            world.fuse.set(Some(blown));
            world.begin(round);
            let result =
                panic::catch_unwind(AssertUnwindSafe(|| tree.step(round.step, &mut world)));
            world.fuse.set(None);
            let mut calls = world.calls.take();
            history += &format!("\n  {:?}: {calls:?}", round.step);
            panics += usize::from(result.is_err());
            // If a `with` panics, there is no context with which to end its action.
            may_lack_an_end |= matches!(calls.get(blown), Some(Call::Read(_)));
            // What panics in its `start` has not started.
            if let Some(Call::Start(_)) = calls.get(blown) {
                calls.remove(blown);
            }
            match result {
                Ok(_) => {}
                Err(payload) if !payload.is::<Blown>() => panic::resume_unwind(payload),
                Err(_) if rng.bool() => history += " panics",
                Err(_) => {
                    tree.step(Step::Halt, &mut world);
                    history += &format!(" panics\n  Halt: {:?}", world.calls.borrow());
                    require(!tree.is_running(), || format!("a halt left it running:{history}"))?;
                    calls.extend(world.calls.take());
                }
            }
            let went = |what| format!("{what}\nwith panics, it went:{history}");
            alive.follow(&calls).map_err(went)?;
            if !tree.is_running() && std::mem::take(&mut may_lack_an_end) {
                alive.0.clear();
            }
            require(tree.is_running() || alive.0.is_empty(), || {
                went(format!("{:?} live on", alive.0))
            })
        })
    });
    assert_enough("steps panicked", panics, 1000);
}

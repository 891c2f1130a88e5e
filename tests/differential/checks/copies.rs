use std::error::Error;

use super::{Fault, PLAYS, Trial, for_all_with, require, same};
use crate::compiled::Compiled;
#[cfg(feature = "serde")]
use crate::compiled::{Format, SAVED};

/// Replaces a tree with its copy before every round, beside one that is left alone.
fn copies_go_on_identically(
    trial: &Trial,
    copy: impl Fn(&dyn Compiled) -> Result<Box<dyn Compiled>, Box<dyn Error>>,
) -> Result<(), Fault> {
    let (mut original, mut original_world) = trial.compiled();
    let (mut tree, mut world) = trial.compiled();
    trial.each_round(|round| {
        tree = copy(&*tree).map_err(|error| format!("{tree:?}: {error}"))?;
        require(tree.equals(&*original), || format!("{tree:?} is not {original:?}"))?;
        same("the hash", tree.hashed(), original.hashed())?;
        same("wake", tree.wake(), original.wake())?;

        let expected = original.play(round, &mut original_world);
        let has_moved = original.active_nodes() != tree.active_nodes();
        require(!has_moved || !tree.equals(&*original), || format!("{tree:?} == {original:?}"))?;
        same("the copy's outcome", tree.play(round, &mut world), expected)
    })
}

#[test]
fn a_clone_goes_on_identically() {
    for_all_with(PLAYS / 2, |trial| copies_go_on_identically(trial, |tree| Ok(tree.cloned())));
}

#[cfg(feature = "serde")]
fn loaded_trees_go_on_identically(format: Format) {
    let mut checked = 0;
    for_all_with(PLAYS / 2, |trial| {
        let Some((_, reload)) = SAVED.iter().find(|(seed, _)| *seed == trial.seed) else {
            return Ok(());
        };
        checked += 1;
        copies_go_on_identically(trial, |tree| reload(tree, format))
    });
    assert_eq!(checked, SAVED.len() * (PLAYS / 2));
    super::assert_enough("trees were saved", SAVED.len(), 10);
}

#[test]
#[cfg(feature = "serde")]
fn a_tree_loaded_from_json_goes_on_identically() {
    loaded_trees_go_on_identically(Format::Json);
}

#[test]
#[cfg(feature = "serde")]
fn a_tree_loaded_from_postcard_goes_on_identically() {
    loaded_trees_go_on_identically(Format::Postcard);
}

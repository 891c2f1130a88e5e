//! Writes random trees, each with some patches of it and with what loading each must come to.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, iter};

mod patches;
mod trees;

use patches::{PATCHES, Patched, patch};
use trees::{DECORATORS, Generator, Node, all_kinds};

const TREES: u64 = 6;

fn main() {
    let (first, count) = (setting("PLEACH_SEED", 0), setting("PLEACH_TREES", TREES));
    let (mut modules, mut cases, mut keys) = (String::new(), String::new(), 0);
    let mut unseen = BTreeSet::new();
    let mut has_had_all = false;
    for seed in first..first + count {
        if unseen.is_empty() {
            unseen = all_kinds();
        }
        let mut generator = Generator::new(seed);
        let tree = original(&mut generator, seed % 3 == 0, &unseen);
        unseen = &unseen - &tree.kinds();
        has_had_all |= unseen.is_empty();
        let (own, original) =
            (format!("seed_{seed}"), Patched { tree, shift: 0, crossed: Vec::new() });
        modules += &module(&own, &original);
        cases += &case("Unchanged", [&own, &own], [&original, &original]);
        for (number, (edits, promise)) in PATCHES.into_iter().enumerate() {
            let (name, patched) =
                (format!("{own}_{number}"), patch(&mut generator, &original.tree, edits));
            modules += &module(&name, &patched);
            cases += &case(promise, [&own, &name], [&original, &patched]);
        }
        keys = keys.max(generator.keys);
    }
    assert!(has_had_all || (first, count) != (0, TREES), "no tree has any of {unseen:?}");
    let keys = String::from_iter((1..=keys).map(|key| format!("pub const K{key}: u32 = {key};\n")));
    let keys = format!("#[allow(dead_code)]\nmod keys {{\n{keys}}}\n");
    let source = format!("{keys}{modules}fn cases() -> Vec<Case> {{ vec![\n{cases}] }}\n");
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("cases.rs"), source).expect("OUT_DIR is writable");
}

/// Of many small trees with a sequence and some steps, the one with most of the `unseen` kinds.
fn original(generator: &mut Generator, is_resumable: bool, unseen: &BTreeSet<&str>) -> Node {
    let trees = iter::repeat_with(|| {
        generator.keys = 0;
        generator.branch(4)
    });
    let fits = |tree: &Node| {
        let nodes = tree.nodes();
        let count = |kinds: &[&str]| nodes.iter().filter(|it| kinds.contains(&it.kind)).count();
        (12..20).contains(&nodes.len())
            && count(&["Sequence", "SequenceWithMemory", "Loop", "use with two"]) > 0
            && count(&["do"]) > 1
            && count(&["run"]) > 1
    };
    // Decorators are many, and each tree has few.
    let weight = |kind: &&str| 1 + u32::from(DECORATORS.contains(kind));
    let novelty = |tree: &Node| tree.kinds().intersection(unseen).map(weight).sum::<u32>();
    let tree = trees.filter(fits).take(400).max_by_key(novelty).unwrap();
    generator.keys = tree.key;
    if is_resumable { generator.node("Resumable", vec![tree]) } else { tree }
}

fn module(name: &str, Patched { tree, shift, .. }: &Patched) -> String {
    let (source, uses) = (tree.source(*shift), "use crate::{keys::*, stage::*};");
    format!(
        "#[allow(deprecated, unused, clippy::identity_op)]\nmod {name} {{\n{uses}\n{source}\n}}\n"
    )
}

fn case(promise: &str, [old, new]: [&str; 2], trees: [&Patched; 2]) -> String {
    let (keys, crossed) = (trees[0].tree.keys(), &trees[1].crossed);
    let sources = trees.map(|it| it.tree.source(it.shift));
    format!(
        "case::<{old}::Root, {new}::Root>(Promise::{promise}, [&{keys:?}, &{crossed:?}], {sources:?}),\n"
    )
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| text.parse().expect("a setting is a whole number"))
}

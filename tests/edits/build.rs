//! Writes random trees, each with some patches of it and with what loading each must come to.

use std::path::Path;
use std::{env, fs, iter};

mod patches;
mod trees;

use patches::{PATCHES, patch};
use trees::{Generator, Node};

fn main() {
    let first = setting("PLEACH_SEED", 0);
    let (mut modules, mut cases, mut keys) = (String::new(), String::new(), 0);
    for seed in first..first + setting("PLEACH_TREES", 7) {
        let mut generator = Generator::new(seed);
        let original = original(&mut generator, seed % 3 == 0);
        let own = format!("seed_{seed}");
        modules += &module(&own, &original);
        cases += &case("Unchanged", [&own, &own], [&original, &original]);
        for (number, (edits, promise)) in PATCHES.into_iter().enumerate() {
            let (name, patched) =
                (format!("{own}_{number}"), patch(&mut generator, &original, edits));
            modules += &module(&name, &patched);
            cases += &case(promise, [&own, &name], [&original, &patched]);
        }
        keys = keys.max(generator.keys);
    }
    let keys = String::from_iter((1..=keys).map(|key| format!("pub const K{key}: u32 = {key};\n")));
    let keys = format!("#[allow(dead_code)]\nmod keys {{\n{keys}}}\n");
    let source = format!("{keys}{modules}fn cases() -> Vec<Case> {{ vec![\n{cases}] }}\n");
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("cases.rs"), source).expect("OUT_DIR is writable");
}

fn original(generator: &mut Generator, is_resumable: bool) -> Node {
    let sized = iter::repeat_with(|| {
        generator.keys = 0;
        generator.branch(4)
    });
    let tree = sized.into_iter().find(|it| (9..17).contains(&it.paths().len())).unwrap();
    if is_resumable { generator.node("Resumable", vec![tree]) } else { tree }
}

fn module(name: &str, tree: &Node) -> String {
    let (source, uses) = (tree.source(), "use crate::{keys::*, stage::*};");
    format!(
        "#[allow(deprecated, unused, clippy::identity_op)]\nmod {name} {{\n{uses}\n{source}\n}}\n"
    )
}

fn case(promise: &str, [old, new]: [&str; 2], trees: [&Node; 2]) -> String {
    let (keys, sources) = (trees[0].keys(), trees.map(Node::source));
    format!("case::<{old}::Root, {new}::Root>(Promise::{promise}, &{keys:?}, {sources:?}),\n")
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| text.parse().expect("a setting is a whole number"))
}

//! Writes the random trees as source, for the real macro to compile.

use std::path::Path;
use std::{env, fs};

#[path = "models/write.rs"]
mod models;
#[allow(dead_code, reason = "the tests read more of a case than its source needs")]
mod trees;

const TREES: u64 = 48;

/// Random trees have dead branches, and names that they do not use.
const LINTS: &str = "#[allow(deprecated, unused_variables, dead_code)]";

fn main() {
    let (first, count) = (setting("PLEACH_SEED", 0), setting("PLEACH_TREES", TREES));
    let seeds = first..first.saturating_add(count).min(trees::WIDE_SEEDS[0]);
    println!("cargo::rustc-check-cfg=cfg(default_trees)");
    if (first, count) == (0, TREES) {
        println!("cargo::rustc-cfg=default_trees");
    }

    let (mut modules, mut list) = (String::new(), String::new());
    for seed in seeds.clone().chain(trees::WIDE_SEEDS) {
        let case = trees::Case::generate(seed);
        let reload = if case.saves { ": reload" } else { "" };
        modules +=
            &format!("{LINTS}\nmod seed_{seed} {{\nuse crate::stage::prelude::*;\n{case}}}\n");
        list += &format!("{seed} => seed_{seed}::Root{reload},\n");
    }
    let source = format!("{modules}compiled! {{\n{list}}}\n");

    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for (name, source) in [("trees.rs", source), ("models.rs", models::source(seeds))] {
        fs::write(Path::new(&folder).join(name), source).expect("OUT_DIR is writable");
    }
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}"))
    })
}

//! Writes random trees, each with some edits of it and with what loading each must come to.

use std::path::Path;
use std::{env, fs};

mod trees;

use trees::{DECORATORS, Generator, LISTS, Node};

const EDITS: usize = 7;

fn main() {
    let first = setting("PLEACH_SEED", 0);
    let (mut modules, mut cases) = (String::new(), String::new());
    for seed in first..first + setting("PLEACH_TREES", 14) {
        let mut generator = Generator::new(seed);
        let sized = std::iter::repeat_with(|| generator.branch(4));
        let original = sized.into_iter().find(|it| (9..20).contains(&it.paths().len())).unwrap();
        modules += &module(&format!("seed_{seed}"), &original);
        for number in 0..EDITS {
            let attempts = std::iter::repeat_with(|| edit(&mut generator, &original, number));
            let Some((edited, edit)) = attempts.take(100).flatten().next() else { continue };
            modules += &module(&format!("seed_{seed}_{number}"), &edited);
            let sources = [&original, &edited].map(Node::source);
            cases += &format!(
                "case::<seed_{seed}::Root, seed_{seed}_{number}::Root>({edit}, {sources:?}),\n"
            );
        }
    }
    let source = format!("{modules}fn cases() -> Vec<Case> {{ vec![\n{cases}] }}\n");
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("cases.rs"), source).expect("OUT_DIR is writable");
}

fn module(name: &str, tree: &Node) -> String {
    let source = tree.source();
    format!("#[allow(deprecated, dead_code)]\nmod {name} {{\nuse crate::stage::*;\n{source}\n}}\n")
}

/// Gives the edited tree and the source of its `Edit`, unless the node that it draws does not fit.
fn edit(generator: &mut Generator, original: &Node, number: usize) -> Option<(Node, String)> {
    let (mut tree, paths) = (original.clone(), original.paths());
    let id = generator.rng.usize(..paths.len());
    let path = &paths[id];
    let is_kept = (0..path.len()).any(|depth| tree.at(&path[..depth]).kind == "Resumable");
    let node = tree.at(path);
    let (kind, count) = (node.kind, node.children.len());
    let position = generator.rng.usize(..count.max(1));
    let id_of = |position| paths.iter().position(|it| *it == [&path[..], &[position]].concat());
    let is_list = LISTS.contains(&kind);

    let edit = match number {
        0 | 1 if is_list => {
            let added = generator.branch(2 * number as u32);
            node.children.insert(generator.rng.usize(..=count), added);
            "Edit::Harmless".to_owned()
        }
        2 => {
            node.label = Some(1000);
            "Edit::Harmless".to_owned()
        }
        3 => {
            let before = node.source();
            node.variant = 1;
            (node.source() != before).then(|| "Edit::Harmless".to_owned())?
        }
        4 if is_list => {
            node.children.remove(position);
            format!("Edit::Removed {{ node: {}, is_kept: {is_kept} }}", id_of(position)?)
        }
        5 => {
            let wrapper = generator.pick(&DECORATORS[..DECORATORS.len() - 1]);
            *node = generator.node(wrapper, vec![node.clone()]);
            format!("Edit::Wrapped {{ node: {id}, is_kept: {is_kept} }}")
        }
        6 if matches!(kind, "Sequence" | "Fallback" | "Loop" | "SequenceWithMemory") => {
            let nodes = [id_of(position)?, id_of(position + 1)?];
            node.children.swap(position, position + 1);
            format!("Edit::Swapped({nodes:?})")
        }
        _ => return None,
    };
    Some((tree, edit))
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| text.parse().expect("a setting is a whole number"))
}

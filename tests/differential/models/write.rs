//! For the build script: the source of the trees that derive `Model`.

use std::ops::Range;

use crate::LINTS;
use crate::trees::{Case, Count, Kind, Link, Node};

/// Half as many trees as there are `seeds`, from the first seed on. Two in three have no unknowns.
pub fn source(seeds: Range<u64>) -> String {
    let wanted = seeds.clone().count().div_ceil(2);
    let cases = |with_unknowns| {
        let cases = (seeds.start..crate::trees::WIDE_SEEDS[0]).map(|it| (it, Case::generate(it)));
        cases.filter(move |(_, case)| case.size > 6 && has_unknowns(case) == with_unknowns)
    };
    let chosen = cases(false).take(wanted - wanted / 3).chain(cases(true).take(wanted / 3));

    let (mut modules, mut list) = (String::new(), String::new());
    for (seed, mut case) in chosen {
        case.trees.iter_mut().for_each(|tree| label_with_keys(&mut tree.root));
        let mut source = String::new();
        case.write(&mut source, "Clone, Hash, Model").expect("a string takes any text");
        modules += &format!("{LINTS}\nmod seed_{seed} {{\nuse crate::world::*;\n{source}}}\n");
        list += &format!("{seed} => seed_{seed}::Root, {}, {source:?};\n", has_unknowns(&case));
    }
    format!("{modules}subjects! {{\n{list}}}\n")
}

fn label_with_keys(node: &mut Node) {
    node.label = (!matches!(node.kind, Kind::Inputs(_))).then(|| &*node.key.to_string().leak());
    node.children.iter_mut().for_each(label_with_keys);
}

fn has_unknowns(case: &Case) -> bool {
    case.trees.iter().any(|tree| has_an_unknown(&tree.root))
}

fn has_an_unknown(node: &Node) -> bool {
    let is_unknown = match node.kind {
        Kind::Custom(_) => true,
        Kind::Subtree { link, .. } => link != Link::Use,
        Kind::Retry(count) | Kind::Repeat(count) => !matches!(count, Count::Literal(_)),
        _ => false,
    };
    is_unknown || node.children.iter().any(has_an_unknown)
}

//! Random patches, each of several edits.

use crate::trees::{DECORATORS, Generator, LISTS, Node};

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// Changes a literal in about half of the nodes.
    Retune,
    /// Adds a step that succeeds at once.
    Note,
    Label,
    /// Wraps a node in a `Sequence` of its own.
    Nest,
    /// Moves the steps of a `Sequence` into the one around it.
    Flatten,
    /// Changes more than a literal in about half of the leaves.
    Rework,
    Rename,
    Add,
    Remove,
    Wrap,
    /// Swaps two steps of a sequence, or two children that a subtree takes in turn.
    Swap,
    /// Adds one amount to the numbers of all steps and waits, so that one gets those of another.
    Shift,
}

/// A tree after a patch.
#[derive(Clone)]
pub struct Patched {
    pub tree: Node,
    pub shift: u32,
    /// The keys of the nodes that another step has been moved across.
    pub crossed: Vec<u32>,
}

/// The edits of each patch, and the test's `Promise` for it.
pub const PATCHES: [(&[Edit], &str); 5] = {
    use Edit::*;
    [
        (&[Flatten, Retune, Note, Note, Label], "Harmless"),
        (&[Shift, Note], "Equivalent"),
        (&[Rework, Rename, Nest, Note], "Equivalent"),
        (&[Remove, Add, Wrap], "SameLeaves"),
        (&[Swap, Retune], "SameLeaves"),
    ]
};

pub fn patch(generator: &mut Generator, original: &Node, edits: &[Edit]) -> Patched {
    let mut patched = Patched { tree: original.clone(), shift: 0, crossed: Vec::new() };
    let Patched { tree, shift, crossed } = &mut patched;
    for &edit in edits {
        let mut paths = tree.paths();
        generator.rng.shuffle(&mut paths);
        if let Edit::Shift = edit {
            let distance = |kind| {
                let mut alike = original.nodes().into_iter().filter(|it| it.kind == kind);
                Some(alike.next()?.key.abs_diff(alike.next()?.key))
            };
            *shift = distance("do").or(distance("Wait")).unwrap_or(1);
        }
        let count = if matches!(edit, Edit::Retune | Edit::Rework) { paths.len() / 2 } else { 1 };
        let made = paths.iter().filter(|path| apply(generator, tree.at(path), edit, crossed));
        made.take(count).for_each(drop);
    }
    patched
}

/// Says whether the edit fits the node.
fn apply(generator: &mut Generator, node: &mut Node, edit: Edit, crossed: &mut Vec<u32>) -> bool {
    let (kind, count) = (node.kind, node.children.len());
    let position = generator.rng.usize(..count.max(1));
    let is_sequence = matches!(kind, "Sequence" | "SequenceWithMemory" | "Loop");
    match edit {
        Edit::Retune => node.tuning = 1,
        Edit::Note if is_sequence || kind == "Parallel" => {
            let note = generator.node("note", Vec::new());
            node.children.insert(generator.rng.usize(..=count), note);
        }
        Edit::Label if node.label.is_none() && node.tuning == 0 => node.label = Some(node.key),
        Edit::Rename if node.label.is_some() => {
            // Under another label these are other nodes, and rightly start as new.
            if !kind.starts_with('@') && kind != "Cooldown" {
                node.label = Some(1000 + node.key);
            }
        }
        Edit::Rework => node.is_reworked = true,
        // Its key stays, since the condition of its arm is made from that.
        Edit::Nest if count == 0 => {
            *node = Node { kind: "Sequence", label: None, children: vec![node.clone()], ..*node };
        }
        Edit::Flatten if kind == "Sequence" && node.children[position].kind == "Sequence" => {
            let steps = node.children[position].children.clone();
            node.children.splice(position..=position, steps);
        }
        Edit::Add if LISTS.contains(&kind) => {
            let added = generator.branch(2);
            node.children.insert(generator.rng.usize(..=count), added);
        }
        Edit::Remove if LISTS.contains(&kind) && count > 1 => _ = node.children.remove(position),
        Edit::Wrap => {
            let wrapper = generator.pick(&DECORATORS);
            *node = generator.node(wrapper, vec![node.clone()]);
        }
        Edit::Swap if (is_sequence || kind == "use with two") && count > 1 => {
            let second = position.max(1);
            node.children.swap(second - 1, second);
            for (step, other) in [(second - 1, second), (second, second - 1)] {
                if node.children[step].nodes().iter().any(|it| matches!(it.kind, "run" | "do")) {
                    crossed.extend(node.children[other].keys());
                }
            }
        }
        _ => return false,
    }
    true
}

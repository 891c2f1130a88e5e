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
    Swap,
}

/// The edits of each patch, and the test's `Promise` for it.
pub const PATCHES: [(&[Edit], &str); 5] = {
    use Edit::*;
    [
        (&[Retune, Note, Note, Label], "Harmless"),
        (&[Flatten, Retune, Note], "Harmless"),
        (&[Rework, Rename, Nest, Note], "Equivalent"),
        (&[Remove, Add, Wrap], "SameLeaves"),
        (&[Swap, Retune], "SameLeaves"),
    ]
};

pub fn patch(generator: &mut Generator, original: &Node, edits: &[Edit]) -> Node {
    let mut tree = original.clone();
    for &edit in edits {
        let mut paths = tree.paths();
        generator.rng.shuffle(&mut paths);
        let count = if matches!(edit, Edit::Retune | Edit::Rework) { paths.len() / 2 } else { 1 };
        let made = paths.iter().filter(|path| apply(generator, tree.at(path), edit));
        made.take(count).for_each(drop);
    }
    tree
}

/// Says whether the edit fits the node.
fn apply(generator: &mut Generator, node: &mut Node, edit: Edit) -> bool {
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
        Edit::Rename if node.label.is_some() => node.label = Some(1000 + node.key),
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
        Edit::Swap if is_sequence && position > 0 => node.children.swap(position - 1, position),
        _ => return false,
    }
    true
}

//! The limits on a mission with its subtrees written out, which is how it is run.

use pleach_xml_reader::limits::MAX_EXPANDED_NODES;
use pleach_xml_reader::model::{Argument, Node};
use pleach_xml_reader::project::Project;
use pleach_xml_reader::report::Reports;

/// Lowering, and a tick through parallels, take room on the stack for each level.
const MAX_DEPTH: usize = 160;
/// Of all attributes.
const MAX_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Default)]
struct Size {
    rows: usize,
    depth: usize,
    bytes: usize,
}

/// Gives its depth.
pub fn check(project: &Project, reports: &mut Reports) -> Option<usize> {
    let mut sizes = Vec::new();
    for tree in &project.trees {
        sizes.push(size(&tree.root, &sizes));
    }
    let (Size { rows, depth, bytes }, main) = sizes.pop().zip(project.trees.last())?;
    let limit = if rows >= MAX_EXPANDED_NODES {
        format!(
            "has fewer than {MAX_EXPANDED_NODES} nodes with its subtrees, and one with scripts counts twice"
        )
    } else if depth > MAX_DEPTH {
        format!(
            "is at most {MAX_DEPTH} nodes deep with its subtrees, and one with scripts counts twice"
        )
    } else if bytes > MAX_BYTES {
        format!("has at most {} MB of attributes with its subtrees", MAX_BYTES >> 20)
    } else {
        return Some(depth);
    };
    reports.error(main.place, format!("a tree that is loaded {limit}; make several trees of this"));
    None
}

fn size(node: &Node, trees: &[Size]) -> Size {
    let below = node.children.iter().map(|child| size(child, trees));
    let below = below.chain(node.subtree().and_then(|it| trees.get(it.tree).copied()));
    // A model may have supplied these, so they are not all among the arguments.
    let ports = node.subtree().map_or(node.ports(), |it| &it.ports).iter().map(|it| {
        let (Argument::Literal(text) | Argument::Key(text)) = &it.argument;
        it.port.len() + text.len()
    });
    let bytes = node.arguments.len().max(ports.sum()) + node.scripts.len();
    let own = 1 + usize::from(!node.hooks.is_empty());
    below.fold(Size { rows: own, depth: own, bytes }, |sum, it| Size {
        rows: sum.rows.saturating_add(it.rows),
        depth: sum.depth.max(own + it.depth),
        bytes: sum.bytes.saturating_add(it.bytes),
    })
}

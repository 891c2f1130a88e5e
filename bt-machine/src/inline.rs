//! Putting subtrees in the places of their `use`s, so that one flat machine runs them all.

use crate::tree::{Op, Row, Tree};

pub struct Inlined {
    /// Its rows are in the order in which nodes run inside each other: what a `use` hands over lies
    /// under the `Child` that stands for it.
    pub tree: Tree,
    /// By row.
    pub origins: Vec<Origin>,
    /// The first is the outermost tree.
    pub instances: Vec<Instance>,
}

/// Where a node is written.
#[derive(Clone, Copy, PartialEq)]
pub struct Origin {
    pub instance: usize,
    pub row: Row,
}

/// One tree in one place of use.
pub struct Instance {
    /// Its position among the trees that [`inline`] was given.
    pub tree: usize,
    /// The `use` that it stands under.
    pub user: Option<Row>,
    /// The row that each of its own has become.
    pub rows: Vec<Row>,
}

/// Inlines into `trees[root]`. `choose` is asked about each `use` by its tree and row, and gives the
/// subtree that is to take its place, and whether that has parameters.
///
/// A subtree that it gives must have no rules, and exactly one `Child` for each child of the `use`.
pub fn inline(
    trees: &[&Tree],
    root: usize,
    choose: impl FnMut(usize, Row) -> Option<(usize, bool)>,
) -> Inlined {
    let tree = Tree { sets_parameters: trees[root].sets_parameters, ..Tree::default() };
    let inlined = Inlined { tree, origins: Vec::new(), instances: Vec::new() };
    let mut inliner = Inliner { trees, choose, inlined };
    let instance = inliner.instance(root, None);
    let mut row = 0;
    // After the root come the bodies of rules.
    while usize::from(row) < trees[root].nodes.len() {
        inliner.copy(Origin { instance, row });
        row = trees[root].rows(row).end;
    }
    inliner.inlined
}

struct Inliner<'a, F> {
    trees: &'a [&'a Tree],
    choose: F,
    inlined: Inlined,
}

impl<F: FnMut(usize, Row) -> Option<(usize, bool)>> Inliner<'_, F> {
    fn instance(&mut self, tree: usize, user: Option<Row>) -> usize {
        self.inlined.tree.skips |= self.trees[tree].skips;
        self.inlined.instances.push(Instance {
            tree,
            user,
            rows: vec![0; self.trees[tree].nodes.len()],
        });
        self.inlined.instances.len() - 1
    }

    fn copy(&mut self, origin: Origin) {
        let (row, Instance { tree: index, user, .. }) =
            (self.inlined.tree.next_row(), &self.inlined.instances[origin.instance]);
        let (index, user) = (*index, *user);
        let tree = self.trees[index];
        let own = || {
            (
                tree.op(origin.row).clone(),
                tree.children(origin.row).map(|row| Origin { row, ..origin }).collect(),
            )
        };
        let (op, children): (_, Vec<_>) = match (tree.op(origin.row), user) {
            (Op::Use(used), _) => match (self.choose)(index, origin.row) {
                Some((subtree, has_parameters)) => {
                    let root = Origin { instance: self.instance(subtree, Some(row)), row: 0 };
                    (Op::InlinedUse { has_parameters, has_presets: used.has_presets }, vec![root])
                }
                None => own(),
            },
            (&Op::Child(position), Some(user)) => {
                let user = self.inlined.origins[usize::from(user)];
                let handed = self.trees[self.inlined.instances[user.instance].tree]
                    .children(user.row)
                    .nth(position);
                (Op::InlinedChild, Vec::from_iter(handed.map(|row| Origin { row, ..user })))
            }
            _ => own(),
        };
        self.inlined.tree.open(op);
        self.inlined.origins.push(origin);
        self.inlined.instances[origin.instance].rows[usize::from(origin.row)] = row;
        children.into_iter().for_each(|child| self.copy(child));
        self.inlined.tree.close(row);
    }
}

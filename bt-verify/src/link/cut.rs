//! Dividing a tree into pieces.
//!
//! A subtree behaves as if written in place, so a branch can become one without a change of
//! meaning. The checker explores each piece alone and joins the states that look alike from outside.
//! So lanes side by side, and memories in a row, multiply only what is left of them.

use std::mem;

use pleach_machine::machine::{Keeper, Lifetime, Machine, Usage};
use pleach_machine::tree::{Op, Order, Outcome, Pace, Row, Tree, Use};
use pleach_machine::{Options, lower};

/// A branch with more nodes than this becomes a piece.
const MOST_NODES: usize = 24;
/// A longer `Sequence` or `Fallback` is made one of shorter ones.
const MOST_IN_A_ROW: usize = 6;

pub struct Piece {
    pub tree: Tree,
    /// By row.
    pub origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub struct Origin {
    /// The row in the whole tree of this node or, if cutting has added it, of the first below it.
    pub row: Row,
    pub is_added: bool,
    /// Where a `use` leads.
    pub link: Option<Link>,
}

#[derive(Clone, Copy)]
pub enum Link {
    /// A position among the tree's pieces.
    Piece(usize),
    /// A position among its subtrees.
    Subtree(usize),
}

/// The first piece has the root. A `logic!` tree is one piece. Nodes that are `exact` may remember.
pub fn cut(tree: Tree, exact: impl Iterator<Item = Row>) -> Vec<Piece> {
    if tree.op(0).rule().is_some() {
        let origins = (0..tree.next_row()).map(|row| Origin { row, is_added: false, link: None });
        return vec![Piece { origins: origins.collect(), tree }];
    }
    let mut remembers = vec![false; tree.nodes.len()];
    remembering(&lower(&tree, Options::default()))
        .chain(exact)
        .for_each(|row| remembers[usize::from(row)] = true);
    let (mut root, mut cutter) =
        (Draft::new(&tree, 0, &mut 0), Cutter { remembers, pieces: Vec::new() });
    cutter.below(&mut root);
    let drafts = [root].into_iter().chain(cutter.pieces).enumerate();
    let pieces = drafts.map(|(position, draft)| {
        let sets_parameters = tree.sets_parameters && position == 0;
        let tree = Tree { nodes: Vec::new(), sets_parameters, ..tree };
        let mut piece = Piece { tree, origins: Vec::new() };
        draft.add_to(&mut piece);
        piece
    });
    pieces.collect()
}

/// The nodes that keep something between runs.
///
/// What a subtree remembers is for the checker to find out, and a stand-in remembers nothing. A place
/// that is kept for a user is read only if the user's own keeper has one.
pub fn remembering(machine: &Machine) -> impl Iterator<Item = Row> {
    machine.variables.values().filter_map(|variable| match variable.lifetime {
        _ if matches!(variable.usage, Usage::Memory(_) | Usage::Control) => None,
        Lifetime::Memory(row) | Lifetime::Progress(Keeper::Resumable(row)) => Some(row),
        Lifetime::Run | Lifetime::Progress(Keeper::User | Keeper::Subtree(_)) => None,
    })
}

struct Draft {
    op: Op,
    origin: Origin,
    children: Vec<Draft>,
}

impl Draft {
    fn new(tree: &Tree, row: Row, subtrees: &mut usize) -> Self {
        let op = tree.op(row).clone();
        let link = matches!(op, Op::Use(_)).then_some(Link::Subtree(*subtrees));
        *subtrees += usize::from(link.is_some());
        let children = tree.children(row).map(|child| Self::new(tree, child, subtrees)).collect();
        Self { op, origin: Origin { row, is_added: false, link }, children }
    }

    fn added(op: Op, row: Row, link: Option<Link>, children: Vec<Self>) -> Self {
        Self { op, origin: Origin { row, is_added: true, link }, children }
    }

    fn add_to(self, piece: &mut Piece) {
        let row = piece.tree.open(self.op);
        piece.origins.push(self.origin);
        self.children.into_iter().for_each(|child| child.add_to(piece));
        piece.tree.close(row);
    }

    /// Such a node must stay a child of its `Fallback`.
    fn watches_lower(&self) -> bool {
        self.op.may_watch() || self.listens()
    }

    fn listens(&self) -> bool {
        self.op.may_listen()
            || (self.op.passes_looks_on() && self.children.iter().any(Self::listens))
    }

    /// Gives each `Child` the position at which its own is `handed`.
    fn renumber(&mut self, handed: &mut Vec<usize>) {
        if let Op::Child(position) = &mut self.op {
            let known = handed.iter().position(|known| known == position);
            handed.extend(known.is_none().then_some(*position));
            *position = known.unwrap_or(handed.len() - 1);
        }
        self.children.iter_mut().for_each(|child| child.renumber(handed));
    }

    /// Whether asking if it is ready reads locals. A piece would not answer then, so its user is to.
    fn take_reads_locals(&mut self) -> bool {
        let Op::Use(used) = &mut self.op else { return false };
        let own = mem::take(&mut used.reads_locals);
        self.children.iter_mut().fold(own, |reads, child| child.take_reads_locals() || reads)
    }
}

struct Cutter {
    /// By row.
    remembers: Vec<bool>,
    /// All but the first.
    pieces: Vec<Draft>,
}

/// What is left of a branch in the piece of its root.
#[derive(Clone, Copy, Default)]
struct Rest {
    nodes: usize,
    remembers: bool,
    has_child_leaf: bool,
}

impl Cutter {
    fn below(&mut self, node: &mut Draft) -> Rest {
        let (order, has_several) = (node.op.order(), node.children.len() > 1);
        let remembers = self.remembers[usize::from(node.origin.row)];
        let mut rest =
            Rest { nodes: 1, remembers, has_child_leaf: matches!(node.op, Op::Child(_)) };
        for child in &mut node.children {
            let mut left = self.below(child);
            let pays = left.nodes > MOST_NODES
                || (node.op.has_lanes() && left.nodes > 1)
                || (has_several && left.remembers);
            // The checker follows children that are lent by the states of their pieces.
            if order == Order::Lent || (pays && !left.has_child_leaf && !child.watches_lower()) {
                self.detach(child);
                left = Rest { nodes: 1, remembers: false, ..left };
            }
            rest.nodes += left.nodes;
            rest.remembers |= left.remembers;
            rest.has_child_leaf |= left.has_child_leaf;
        }

        let group = match node.op {
            Op::Chain { pace: Pace::Plain, .. } => node.op.clone(),
            Op::Loop(skips) => Op::Chain { onward: Outcome::Success, pace: Pace::Plain, skips },
            _ => return rest,
        };
        let is_plain = !rest.has_child_leaf && !node.children.iter().any(Draft::watches_lower);
        if !is_plain || node.children.len() <= 2 * MOST_IN_A_ROW {
            return rest;
        }
        while node.children.len() > MOST_IN_A_ROW {
            let mut children = mem::take(&mut node.children).into_iter().peekable();
            while let Some(row) = children.peek().map(|first| first.origin.row) {
                let members = children.by_ref().take(MOST_IN_A_ROW).collect();
                let mut group = Draft::added(group.clone(), row, None, members);
                self.detach(&mut group);
                node.children.push(group);
            }
        }
        Rest { nodes: 1 + node.children.len(), ..Rest::default() }
    }

    /// Puts a `use` in the branch's place, which hands on each `Child` that the branch has.
    fn detach(&mut self, branch: &mut Draft) {
        let (row, mut handed) = (branch.origin.row, Vec::new());
        branch.renumber(&mut handed);
        let handed =
            handed.into_iter().map(|it| Draft::added(Op::Child(it), row, None, Vec::new()));
        let used = Use {
            reads_locals: branch.take_reads_locals(),
            watches: branch.watches_lower(),
            ..Use::default()
        };
        let link = Link::Piece(self.pieces.len() + 1);
        let user = Draft::added(Op::Use(used), row, Some(link), handed.collect());
        self.pieces.push(mem::replace(branch, user));
    }
}

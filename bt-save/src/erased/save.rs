use serde::{Serialize, Serializer};

use crate::layout::Layout;
use crate::named::Named;
use crate::node::Node;
use crate::point::Point;
use crate::purpose::Purpose;
use crate::saver::{Output, Round, Saver, SerializeTree, rounds};
use crate::write::{Entry, Walk, write};
use pleach_runtime::private::{LocalsOf, Mark, MemoryOf, New, Stamp, StateOf, Unkept};

pub type AnySaver<'a, 'o> = Saver<'a, AnyOutput<'o>>;

/// `walk` is called for each of the saver's rounds.
pub fn save_any<S: Serializer>(
    layout: &'static Layout,
    stamp: Option<Stamp>,
    walk: &dyn Fn(&mut AnySaver<'_, '_>),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write(AnyTree(layout, walk, stamp), serializer)
}

struct AnyTree<'a>(&'static Layout, &'a dyn Fn(&mut AnySaver<'_, '_>), Option<Stamp>);

impl Walk for AnyTree<'_> {
    fn layout(&self) -> &'static Layout {
        self.0
    }

    fn parameters(&self) -> impl Serialize {
        Named(&[], ())
    }

    fn walk(&self, output: &mut impl Output) {
        rounds(self.0.root(), &mut AnyOutput(output), self.1);
    }

    fn stamp(&self) -> Option<Stamp> {
        self.2
    }
}

trait ErasedOutput {
    fn erased_point(&mut self, point: Point);
    fn erased_put(&mut self, entry: Entry<'_, dyn erased_serde::Serialize + '_>);
}

impl<O: Output> ErasedOutput for O {
    fn erased_point(&mut self, point: Point) {
        self.point(point);
    }

    fn erased_put(&mut self, entry: Entry<'_, dyn erased_serde::Serialize + '_>) {
        self.put(entry);
    }
}

pub struct AnyOutput<'a>(&'a mut dyn ErasedOutput);

impl Output for AnyOutput<'_> {
    fn point(&mut self, point: Point) {
        self.0.erased_point(point);
    }

    fn put(&mut self, entry: Entry<'_, impl Serialize + ?Sized>) {
        let value = entry.value;
        self.0.erased_put(entry.with(value.as_ref().map(|it| it as _)));
    }
}

impl AnySaver<'_, '_> {
    pub fn is_at_states(&self) -> bool {
        self.round == Round::States
    }

    pub fn is_at_cells(&self) -> bool {
        self.round == Round::Locals
    }

    /// For the state of a `node` whose lane has its root at the row `top`.
    pub fn turn_to_state(&mut self, node: Node, top: u16) {
        (self.node, self.top) = (node, top);
    }

    /// Says whether the node's local for this `purpose` is to be written now.
    pub fn turn_to_local(&mut self, node: Node, purpose: Purpose) -> bool {
        node.local(purpose).is_some_and(|(_, it)| self.is_due(it) && self.turn_to(node, it))
    }

    /// The memory of a compiled tree that stands under `user`, and its run if there is a `mark`.
    pub fn compiled<T: SerializeTree>(
        &mut self,
        user: Node,
        mark: Option<Mark>,
        state: &StateOf<T, Unkept>,
        locals: &LocalsOf<T, Unkept>,
        memory: &MemoryOf<T, Unkept>,
    ) {
        self.node = user;
        if let Some(mark) = mark {
            self.subtree::<T, Unkept>(user.row, mark, state, locals);
        }
        self.subtree_memory::<T, Unkept>(memory, &New::NEW);
    }
}

//! The keys of a tree from XML, and what else lies beside them.
//!
//! Each is saved by name, as an entry of the node that it belongs to, so it follows that node through
//! an edit. A subtree's keys belong to its `use`.

use serde::{Deserialize, Deserializer, Serialize};

use super::afresh::is_afresh;
use super::loader::{LoadKeys, LoadLane, Loader, Request};
use super::saver::{Output, Saver};
use super::write::Entry;
use crate::node::Node;
use crate::purpose::Purpose;

/// Whose a cell is: the use of a tree, the row of a node there unless it is a key, and its name.
pub struct Home(pub u32, pub Option<u16>, pub &'static str);

/// For each use of a subtree, counted from 1, the use in which it is written and its row there.
pub type Users = &'static [(u32, u16)];

impl Home {
    fn node(&self, users: Users, root: Node) -> Option<Node> {
        fn root_of(scope: u32, users: Users, root: Node) -> Option<Node> {
            let Some(index) = scope.checked_sub(1) else { return Some(root) };
            let &(user, row) = users.get(index as usize)?;
            root_of(user, users, root)?.at(row).subtree_root()
        }
        root_of(self.0, users, root).map(|root| root.at(self.1.unwrap_or(0)))
    }
}

/// A key, a leaf that is kept between runs, or the count of writes that a node has seen.
pub trait Cell {
    type Value;

    fn parts(&self) -> (u32, Option<&Self::Value>);
    fn parts_mut(&mut self) -> (Option<&mut u32>, Option<&mut Option<Self::Value>>);
}

impl<T> Cell for Option<T> {
    type Value = T;

    fn parts(&self) -> (u32, Option<&T>) {
        (0, self.as_ref())
    }

    fn parts_mut(&mut self) -> (Option<&mut u32>, Option<&mut Self>) {
        (None, Some(self))
    }
}

impl Cell for u32 {
    type Value = ();

    fn parts(&self) -> (u32, Option<&()>) {
        (*self, None)
    }

    fn parts_mut(&mut self) -> (Option<&mut u32>, Option<&mut Option<()>>) {
        (Some(self), None)
    }
}

impl Cell for () {
    type Value = ();

    fn parts(&self) -> (u32, Option<&()>) {
        (0, None)
    }

    fn parts_mut(&mut self) -> (Option<&mut u32>, Option<&mut Option<()>>) {
        (None, None)
    }
}

impl<O: Output> Saver<'_, O> {
    pub fn cells<C: Cell<Value: Serialize>>(&mut self, cells: &[C], homes: &[Home], users: Users) {
        for (cell, home) in cells.iter().zip(homes) {
            let (count, value) = cell.parts();
            let is_new = count == 0 && value.is_none();
            let Some(node) = (!is_new).then(|| home.node(users, self.node)).flatten() else {
                continue;
            };
            let (owner, purpose) = match (home.1, node.parent()) {
                (Some(_), _) => (node, Purpose::Kept),
                (None, Some(user)) => (user, Purpose::Key),
                (None, None) => (node, Purpose::OwnKey),
            };
            self.cell((owner, purpose, home.2), count, value);
        }
    }

    /// A key, or what lies beside the keys.
    pub fn cell(
        &mut self,
        (owner, purpose, name): (Node, Purpose, &str),
        count: u32,
        value: Option<&impl Serialize>,
    ) {
        let value = value.filter(|value| !is_afresh(value));
        let is_constant =
            purpose == Purpose::Key && count == 1 && owner.facts().constants.contains(&name);
        let purpose = if is_constant { Purpose::Constant } else { purpose };
        if count != 0 || value.is_some() {
            self.output.put(Entry::new(owner, purpose).named(name).numbers(&count).with(value));
        }
    }
}

impl<'de, D: Deserializer<'de>> Loader<'_, 'de, D> {
    pub fn cells<C: Cell<Value: Deserialize<'de>>>(
        &mut self,
        cells: &mut [C],
        homes: &[Home],
        users: Users,
    ) {
        let Request::Cell(purpose, name) = self.request else { return };
        let is_wanted = |home: &Home| {
            (home.1.is_some(), home.2) == (purpose == Purpose::Kept, name)
                && home
                    .node(users, self.root)
                    .is_some_and(|node| node.number() == self.target.number())
        };
        let Some((cell, _)) = cells.iter_mut().zip(homes).find(|(_, home)| is_wanted(home)) else {
            return;
        };
        let (count, value) = cell.parts_mut();
        count.into_iter().for_each(|count| self.plain(count));
        value.into_iter().for_each(|value| self.optional(value));
    }
}

/// A `use` of a tree from XML keeps the keys beside its memory.
impl<'de, L: LoadLane<'de, M>, M, K: LoadKeys<'de>> LoadLane<'de, (M, K)> for L {
    fn load<D: Deserializer<'de>>(
        &mut self,
        (memory, _): &mut (M, K),
        loader: &mut Loader<'_, 'de, D>,
    ) {
        self.load(memory, loader);
    }
}

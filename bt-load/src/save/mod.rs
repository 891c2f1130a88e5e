//! Saving, restoring and reloading, by the rules of `pleach-save`.
//!
//! That knows compiled trees, in which each subtree has a machine of its own. A mission has one flat machine.
//! A [`Map`] says which row is which node, `write` shows a tree as if it were compiled, and `read` fills one.

mod layout;
mod map;
mod marks;
mod new_keys;
mod read;
mod reload;
mod variables;
mod write;

use pleach_save::OrRestart;
use pleach_save::private::{load_any, load_any_or_restart, save_any};
use serde::de::DeserializeSeed;
use serde::{Deserializer, Serialize, Serializer, de, ser};

pub use self::map::Map;
use self::map::Values;
use self::read::{Draft, Loaded};
use self::write::Writer;
use crate::mission::Plan;
use crate::run::Memory;
use crate::{Borrows, LoadedTree, Mission, Mode};

/// It is an error if the mission has a node or a key that cannot be saved, wherever the tree stands.
impl<C: ?Sized, M: Mode<C>> Serialize for LoadedTree<C, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        check(&self.mission.0, &self.memory).map_err(ser::Error::custom)?;
        Save(&self.mission.0, &self.memory, Values::Whole).serialize(serializer)
    }
}

/// As [`Mission::restore`].
impl<'de, C: ?Sized, M: Mode<C>> DeserializeSeed<'de> for &Mission<C, M> {
    type Value = LoadedTree<C, M>;

    fn deserialize<D: Deserializer<'de>>(self, save: D) -> Result<Self::Value, D::Error> {
        self.restore(save)
    }
}

impl<C: ?Sized, M: Mode<C>> Mission<C, M> {
    /// The tree that a save has in it. That may be from a compiled tree, and from before an edit.
    /// A running node whose attributes were edited, or those of a `SubTree` above it, then has all its inputs filled again.
    pub fn restore<'de, D: Deserializer<'de>>(
        &self,
        save: D,
    ) -> Result<LoadedTree<C, M>, D::Error> {
        load_any(self.draft::<D>()?, save).map(|draft| self.restored(draft))
    }

    /// The same, but a branch that cannot go on is entered afresh.
    pub fn restore_or_restart<'de, D: Deserializer<'de>>(
        &self,
        save: D,
    ) -> Result<OrRestart<LoadedTree<C, M>>, D::Error> {
        load_any_or_restart(self.draft::<D>()?, save, |draft| {
            draft.map_or_else(|| self.tree(), |draft| self.restored(draft))
        })
    }

    fn restored(&self, draft: Draft<'_, M::Family>) -> LoadedTree<C, M> {
        let Loaded { mut memory, subtrees, stale, .. } = draft.finish();
        memory.set_constants(&self.0, &subtrees);
        let (parts, keys) = memory.split();
        for &row in &stale {
            parts[usize::from(row)].iter_mut().for_each(|part| part.refill(keys));
        }
        let mut tree = LoadedTree::new(self.clone(), memory);
        tree.has_news = !stale.is_empty();
        tree
    }

    fn draft<'de, D: Deserializer<'de>>(&self) -> Result<Draft<'_, M::Family>, D::Error> {
        let memory = Memory::new(&self.0);
        check(&self.0, &memory).map_err(de::Error::custom)?;
        Ok(Draft::new(&self.0, memory, None))
    }
}

struct Save<'a, F: Borrows>(&'a Plan<F>, &'a Memory<F>, Values);

impl<F: Borrows> Serialize for Save<'_, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let writer = Writer::new(self.0, self.1, self.2);
        save_any(writer.map.layout, self.1.stamp, &|saver| writer.walk(saver), serializer)
    }
}

/// What the derives of a compiled tree would ask for.
fn check<F: Borrows>(plan: &Plan<F>, memory: &Memory<F>) -> Result<(), String> {
    let is_unsaved = |row: &usize| {
        memory.view(plan, None, |view| {
            view.host.parts[*row].as_ref().is_some_and(|it| !it.can_be_saved())
        })
    };
    if let Some(row) = (0..plan.nodes.len()).find(is_unsaved) {
        let fix = match plan.line(row as u16).kind {
            "Use" => "register it with `saved_tree` in place of `tree`, which asks for those",
            _ => "derive those, or use `save_afresh!`",
        };
        return Err(format!("`{}` needs `Serialize` and `Deserialize`; {fix}", plan.nodes[row].id));
    }
    plan.keys.iter().find(|key| !key.ty.saves).map_or(Ok(()), |key| {
        let (name, ty) = (key.name, &key.type_name);
        Err(format!(
            "the key `{name}` needs `Serialize` and `Deserialize`; derive those for `{ty}`, and if no port has that type, register it with `saved_type`"
        ))
    })
}

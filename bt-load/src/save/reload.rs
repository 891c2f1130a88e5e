//! Going on with another mission.
//!
//! A reload is a save that stays in memory. It has a number in the place of each of the user's values, and
//! once all of it has loaded, the values are moved to where their numbers have arrived.

use pleach_machine::tree::Row;
use pleach_save::private::{load_any_or_refuse, refusal};
use pleach_save::{Refusal, RefusalKind};

use super::map::Values;
use super::read::{Draft, Loaded};
use super::{Save, new_keys};
use crate::mission::{KeyPlan, Plan};
use crate::run::Memory;
use crate::run::keys::AnyKey;
use crate::run::values::Portion;
use crate::run::wires::Reloaded;
use crate::tree::NO_ROW;
use crate::{Borrows, LoadedTree, Mission, Mode};

/// What is to be taken from the old tree. Each has the old position, and then the new one.
#[derive(Default)]
pub struct Moves {
    pub parts: Vec<(Portion, usize, usize)>,
    pub keys: Vec<(usize, usize)>,
}

impl<C: ?Sized, M: Mode<C>> LoadedTree<C, M> {
    /// Goes on with another mission, from the same place, by the rules for a saved tree that was edited.
    ///
    /// The running actions, the keys and what nodes remember are moved across, and no action is called.
    /// An input that was edited has its new value before the next tick, as if its key had been written.
    /// After an error the tree is as it was.
    #[allow(clippy::result_large_err, reason = "it is the refusal of saving")]
    pub fn reload(&mut self, mission: &Mission<C, M>) -> Result<(), Refusal> {
        let damaged = |error: postcard::Error| refusal(RefusalKind::Damaged, error);
        let (old, new) = (&*self.mission.0, &*mission.0);
        let save =
            postcard::to_allocvec(&Save(old, &self.memory, Values::Numbers)).map_err(damaged)?;
        let draft = Draft::new(new, Memory::new(new), Some((old, &mut self.memory)));
        let loaded = load_any_or_refuse(draft, &mut postcard::Deserializer::from_bytes(&save));
        let Loaded { mut memory, moves, subtrees, .. } = loaded.map_err(damaged)??.finish();
        new_keys::check(old, &self.given, &moves, (new, &memory))
            .map_err(|it| refusal(RefusalKind::MissingState, it))?;
        self.given.convert(new, &mut memory.keys).map_err(|it| refusal(RefusalKind::Value, it))?;

        self.given.carry((old, &mut self.memory.keys), (new, &mut memory.keys));
        let has_news = moves.make((old, &mut self.memory), (new, &mut memory), &subtrees);
        self.has_news |= has_news;
        self.sole_action = NO_ROW;
        self.copies.clear();
        (self.mission, self.memory) = (mission.clone(), memory);
        Ok(())
    }
}

impl Moves {
    /// Says whether a node that runs has an input that was edited.
    fn make<F: Borrows>(
        self,
        (old_plan, old): (&Plan<F>, &mut Memory<F>),
        (plan, new): (&Plan<F>, &mut Memory<F>),
        subtrees: &[Row],
    ) -> bool {
        let mut origins = vec![None; plan.keys.len()];
        for (from, to) in self.keys {
            // One of another type has been converted already.
            new.keys.cells[to].swap(&mut *old.keys.cells[from]);
            let is_edited =
                new.keys.cells[to].count() == 0 && old_plan.constant(from) != plan.constant(to);
            origins[to] = (!is_edited).then_some(from);
        }
        new.set_constants(plan, subtrees);

        let (parts, keys) = new.split();
        let (reloaded, mut has_news) = (Reloaded { keys, origins: &origins }, false);
        for (portion, from, to) in self.parts {
            if let (Some(old), Some(new)) = (&mut old.parts_mut()[from], &mut parts[to]) {
                has_news |= new.adopt(portion, old.as_any(), &reloaded) && portion == Portion::Run;
            }
        }
        has_news
    }
}

impl<F: Borrows> Plan<F> {
    /// The text that its `SubTree` gives to the key in this slot.
    pub(super) fn constant(&self, slot: usize) -> Option<&'static str> {
        let KeyPlan { name, user, .. } = self.keys[slot];
        self.line(user?).constants.iter().find(|it| it.0 == name).map(|it| it.1)
    }
}

impl KeyPlan {
    /// Gives the `key` the value of the `old` one, if that is of another type. Its count stays.
    pub fn convert(
        &self,
        key: &mut dyn AnyKey,
        was: &Self,
        old: &dyn AnyKey,
    ) -> Result<(), String> {
        if was.ty.id == self.ty.id || old.get().is_none() {
            return Ok(());
        }
        let count = key.count();
        let converted = old.value().and_then(|value| key.set_value(value));
        *key.count_mut() = count;
        converted.ok_or_else(|| {
            let Self { name, type_name, .. } = self;
            format!(
                "the key `{name}` is now `{type_name}`, and its `{}` does not fit",
                was.type_name
            )
        })
    }
}

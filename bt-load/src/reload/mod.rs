//! Moving a tree to another mission. `pleach-save` says which node is which, and whether it is safe to go on.

mod layout;
mod state;

use std::collections::HashMap;
use std::mem;
use std::sync::PoisonError;

use pleach_machine::tree::Row;
use pleach_save::private::{Layout, Matches, Outline, Record, refusal};
use pleach_save::{Refusal, RefusalKind};

pub use self::layout::layout;
use crate::mission::{KeyPlan, Plan};
use crate::{LoadedTree, Mission};

/// The nodes of two missions, side by side.
struct Twins<'a, C: ?Sized> {
    old: &'a Plan<C>,
    new: &'a Plan<C>,
    is_edited: bool,
    /// By old row, the new one.
    rows: Vec<Option<Row>>,
    /// By new row.
    records: Vec<Record>,
}

impl<C: ?Sized> Plan<C> {
    fn layout(&self) -> &'static Layout {
        self.layout.get_or_init(|| layout(self))
    }
}

impl<C: ?Sized> Twins<'_, C> {
    fn of(&self, old: Row) -> Option<Row> {
        self.rows[usize::from(old)]
    }

    fn record(&self, new: Row) -> &Record {
        &self.records[usize::from(new)]
    }

    fn refuse(&self, kind: RefusalKind, new: Row, fate: &str) -> Refusal {
        refusal(kind, format_args!("`{}` was running, but {fate}", self.new.line(new).name()))
    }

    fn moved(&self, new: Row) -> Refusal {
        self.refuse(
            RefusalKind::Moved,
            new,
            "now lies under other parents, which leaves its state incomplete",
        )
    }
}

impl<C: ?Sized> LoadedTree<C> {
    /// Goes on with another mission, from the same place, by the rules for a saved tree that was edited.
    ///
    /// The running actions, the keys and what nodes remember are moved across, and no action is called.
    /// After an error the tree is as it was.
    #[allow(clippy::result_large_err, reason = "it is the refusal of saving")]
    pub fn reload(&mut self, mission: &Mission<C>) -> Result<(), Refusal> {
        let (old, mut next) = (self.mission.clone(), mission.tree());
        let twins = self.twins(&old.0, &mission.0)?;
        let stops = state::carry(&twins, self.state(), &mut next.words)?;
        let keys = self.pair_keys(&twins, &stops, &mut next)?;
        let [parts, new_parts] = [&mut self.parts, &mut next.parts]
            .map(|it| it.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut pairs = Vec::new();
        for (row, new) in
            twins.rows.iter().enumerate().filter_map(|(row, new)| Some((row, (*new)?)))
        {
            let types = [&mut parts[row], &mut new_parts[usize::from(new)]]
                .map(|part| part.as_mut().map(|it| (*it.as_any()).type_id()));
            let is_running = stops.binary_search(&new).is_ok();
            if types[0] == types[1] {
                pairs.push((row, new, is_running));
            } else if is_running {
                return Err(twins.refuse(
                    RefusalKind::Changed,
                    new,
                    "is now of another kind or type",
                ));
            }
        }

        // From here on nothing can fail.
        for (row, new, is_running) in pairs {
            if let (Some(old), Some(part)) = (&mut parts[row], &mut new_parts[usize::from(new)]) {
                let Record { is_retuned, has_moved_children, .. } = *twins.record(new);
                part.adopt(old.as_any(), is_retuned || has_moved_children, is_running);
            }
        }
        for (slot, new, count) in keys {
            next.keys.cells[new].swap(&mut *self.keys.cells[slot]);
            *next.keys.cells[new].count_mut() = count;
        }
        let seen = old.0.watchers.iter().zip(&self.keys.seen);
        let seen: HashMap<_, _> =
            seen.map(|(&(row, name), &count)| ((twins.of(row), name), count)).collect();
        for (&(row, name), count) in mission.0.watchers.iter().zip(&mut next.keys.seen) {
            *count = seen.get(&(Some(row), name)).copied().unwrap_or(0);
        }
        drop(mem::replace(self, next));
        Ok(())
    }

    #[allow(clippy::result_large_err)]
    fn twins<'a>(&self, old: &'a Plan<C>, new: &'a Plan<C>) -> Result<Twins<'a, C>, Refusal> {
        let layout = new.layout();
        let (points, remembering) = state::points(old, self.state());
        let twins = Matches::with(layout, |matches| {
            matches.compare(Outline::Of(old.layout()), points.iter().copied())?;
            remembering.iter().for_each(|&row| matches.check_remembered(row.into()));
            if let Some((_, refusal)) = matches.refusal.take() {
                return Err(refusal);
            }
            let rows =
                (0..old.nodes.len() as u32).map(|row| Some(matches.present(row)?.number() as Row));
            let nodes = (0..new.nodes.len() as u32).filter_map(|row| layout.node(row));
            let records = nodes.map(|node| matches.of(node)).collect();
            Ok(Twins { old, new, is_edited: matches.is_edited, rows: rows.collect(), records })
        });
        twins.unwrap_or_else(|| {
            Err(refusal(RefusalKind::OtherTree, "the mission is too large to compare"))
        })
    }

    /// Gives each key that goes on its new slot, and its count of writes. One of another type is converted here.
    #[allow(clippy::result_large_err)]
    fn pair_keys(
        &self,
        twins: &Twins<'_, C>,
        stops: &[Row],
        next: &mut Self,
    ) -> Result<Vec<(usize, usize, u32)>, Refusal> {
        let slots: HashMap<_, _> =
            twins.new.keys.iter().zip(0..).map(|(it, slot)| ((it.user, it.name), slot)).collect();
        let mut pairs = Vec::new();
        for (slot, (old, key)) in self.mission.0.keys.iter().zip(&self.keys.cells).enumerate() {
            let Some(user) = old.user.map_or(Some(None), |row| twins.of(row).map(Some)) else {
                continue;
            };
            let Some(&new) = slots.get(&(user, old.name)) else { continue };
            let (KeyPlan { ty, type_name, is_preset, .. }, mut count) =
                (&twins.new.keys[new], key.count());
            // A literal that only its `SubTree` has set is set again, to what the new mission says.
            if let Some(user) =
                user.filter(|&it| *is_preset && count == 1 && twins.record(it).is_retuned)
            {
                if !state::is_within(stops, twins.new.tree.rows(user)) {
                    continue;
                }
                count = 0;
            }
            let fits = ty.id == old.ty.id
                || key.get().is_none()
                || key.value().and_then(|value| next.keys.cells[new].set_value(value)).is_some();
            if !fits {
                let (name, before) = (old.name, &old.type_name);
                let reason = format!(
                    "the key `{name}` is now `{type_name}`, and its `{before}` does not fit"
                );
                return Err(refusal(RefusalKind::Value, reason));
            }
            pairs.push((slot, new, count));
        }
        Ok(pairs)
    }
}

//! Reaching the `Behavior`s of a batch, without a lookup for each where that can be done.

use std::ops::Range;

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;

use super::behavior::Behavior;
use super::desk::Slot;
use super::mind::Turn;

pub(crate) type Behaviors = QueryState<(Entity, &'static mut Behavior)>;

/// For fewer entities, looking each one up is quicker than finding their table.
const WORTH_A_SEARCH: usize = 16;

/// Where some entities lie. It holds until commands are applied.
pub(super) struct Rows<'a> {
    pub(super) entities: &'a [Entity],
    behaviors: &'a mut Behaviors,
    /// Which of the query's tables has them side by side, and where. `None` if they span two tables,
    /// or commands have moved some.
    stretch: Option<(usize, Range<u32>)>,
}

impl<'a> Rows<'a> {
    /// `may_have_moved` says whether commands have been applied since `entities` were listed.
    pub(super) fn find(
        entities: &'a [Entity],
        may_have_moved: bool,
        behaviors: &'a mut Behaviors,
        world: &World,
    ) -> Self {
        let mut search = || {
            let first = entities.first().filter(|_| entities.len() >= WORTH_A_SEARCH)?;
            let start = world.entities().get_spawned(*first).ok()?.table_row.index();
            let end = start + entities.len();
            let in_doubt = if may_have_moved { entities } else { &entities[..1] };
            let table = behaviors.contiguous_iter(world).ok()?.position(|(all, _)| {
                all.get(start..end).is_some_and(|found| found.starts_with(in_doubt))
            })?;
            Some((table, start as u32..end as u32))
        };
        Self { entities, stretch: search(), behaviors }
    }

    /// Fills a slot for each entity that still has a tree.
    #[inline]
    pub(super) fn lend(&mut self, world: &mut World, slots: &mut [Slot]) {
        if let Some(column) = self.column(world) {
            let (behaviors, _) = ContiguousMut::bypass_change_detection_split(column);
            return behaviors.iter_mut().zip(slots).for_each(|(it, slot)| it.exchange(slot));
        }
        let mut query = self.behaviors.query_mut(world);
        for (&entity, slot) in self.entities.iter().zip(slots) {
            if let Ok((_, mut behavior)) = query.get_mut(entity) {
                behavior.bypass_change_detection().exchange(slot);
            }
        }
    }

    /// Marks the components of the trees that were ticked as changed.
    #[inline]
    pub(super) fn take_back(
        &mut self,
        world: &mut World,
        slots: &mut [Slot],
        turns: &[Turn],
        put: impl Fn(&mut Behavior, &mut Slot),
    ) {
        if let Some(column) = self.column(world) {
            let now = column.this_run_tick();
            let (behaviors, mut ticks) = ContiguousMut::bypass_change_detection_split(column);
            behaviors.iter_mut().zip(slots).for_each(|(behavior, slot)| put(behavior, slot));
            for (changed, &turn) in ticks.changed_mut().iter_mut().zip(turns) {
                *changed = if turn != Turn::Slept { now } else { *changed };
            }
            return;
        }
        let mut query = self.behaviors.query_mut(world);
        for ((&entity, slot), &turn) in self.entities.iter().zip(slots).zip(turns) {
            let Ok((_, mut behavior)) = query.get_mut(entity) else { continue };
            put(behavior.bypass_change_detection(), slot);
            if turn != Turn::Slept {
                behavior.set_changed();
            }
        }
    }

    fn column<'w>(&mut self, world: &'w mut World) -> Option<ContiguousMut<'w, Behavior>> {
        let (table, rows) = self.stretch.clone()?;
        let (_, column) = self.behaviors.contiguous_iter_mut(world).ok()?.nth(table)?;
        Some(column.slice(rows))
    }
}

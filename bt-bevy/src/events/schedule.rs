//! When messages are collected.
//!
//! A tree is saved without its world, so a message must be in its queue before any system can save it.

use std::collections::HashMap;

use bevy_app::{App, FixedMainScheduleOrder, MainScheduleOrder};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::{DiGraph, Direction};
use bevy_ecs::schedule::{
    FlattenedDependencies, InternedScheduleLabel, NodeId, ScheduleBuildError, ScheduleBuildPass,
    ScheduleGraph, ScheduleLabel, SystemKey, SystemSetKey,
};
use bevy_ecs::system::SystemAccess;
use bevy_platform::hash::FixedHasher;
use indexmap::IndexSet;

use super::delivery::{Collectors, collect_messages};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Collect;

/// Collects after each schedule of a frame. So no message expires either, while rounds are rare.
pub(super) fn collect_throughout(app: &mut App) {
    let mut labels = Vec::new();
    let mut interleave = |order: &mut Vec<InternedScheduleLabel>| {
        labels.extend_from_slice(order);
        *order = order.iter().flat_map(|&label| [label, Collect.intern()]).collect();
    };
    if let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>() {
        interleave(&mut order.labels);
    }
    if let Some(mut order) = app.world_mut().get_resource_mut::<FixedMainScheduleOrder>() {
        interleave(&mut order.labels);
    }
    app.add_systems(Collect, collect_messages);
    for label in labels {
        app.edit_schedule(label, |schedule| _ = schedule.add_build_pass(AfterWriters::default()));
    }
}

/// Collects between a system that may write such a message and those that are ordered after it, much as
/// Bevy applies commands there.
#[derive(Debug, Default)]
struct AfterWriters {
    /// By writer. They are used again when the schedule is built again.
    collectors: HashMap<SystemKey, SystemKey>,
}

impl ScheduleBuildPass for AfterWriters {
    type EdgeOptions = Self;

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&Self>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        // The systems that apply commands have only just been added.
        graph.initialize(world);
        for writer in Vec::from_iter(order.nodes()) {
            let later = Vec::from_iter(order.neighbors_directed(writer, Direction::Outgoing));
            let access = graph.systems.get(writer).map(|system| system.access());
            if later.is_empty() || !access.is_some_and(|access| may_write(access, world)) {
                continue;
            }
            let collector = *self.collectors.entry(writer).or_insert_with(|| {
                let system = Box::new(IntoSystem::into_system(collect_messages));
                let collector = graph.systems.insert(system, Vec::new());
                graph.ambiguous_with_all.insert(NodeId::System(collector));
                collector
            });
            order.add_edge(writer, collector);
            later.into_iter().for_each(|later| order.add_edge(collector, later));
        }
        Ok(())
    }
}

fn may_write(access: &SystemAccess, world: &World) -> bool {
    let SystemAccess::Shared(access) = access else { return access.is_exclusive() };
    world.resource::<Collectors>().buffers().any(|id| access.combined_access().has_write(id))
}

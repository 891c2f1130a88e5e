//! Saving a [`Behavior`], whose type of tree is found in a registry.

use bevy_ecs::entity::{EntityMapper, MapEntities};
use pleach::Action;
use pleach::save::OrRestart;
use serde::de::DeserializeOwned;
use serde::de::value::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::format::{self, Saving};
use super::registry::{Entry, Load, Named, Registry, downcast, load_named};
use super::{Savable, SavedCopy};
use crate::run::Run;
use crate::serial::Mind;
use crate::state::AgentState;
use crate::{Agent, Behavior};

static TREES: Registry<TreeKind> = Registry::new("register_behavior");

#[derive(Clone, Copy)]
struct TreeKind {
    erase: fn(&dyn Mind) -> &dyn erased_serde::Serialize,
    load: Load<LoadedTree>,
    copy: fn(&dyn Mind, &mut dyn EntityMapper) -> Result<Behavior, Error>,
}

/// A tree of any type, which waits for the rest of its component.
struct LoadedTree(Box<dyn FnOnce(bool, AgentState) -> Behavior>);

pub(crate) fn register<T: for<'a> Action<Agent<'a>> + Savable>(name: &'static str)
where
    OrRestart<T>: DeserializeOwned,
{
    let kind = TreeKind {
        erase: |mind| downcast::<T>(mind.tree()),
        load: |saved| {
            let tree: T = format::restarted_if_need_be(erased_serde::deserialize(saved)?);
            Ok(LoadedTree(Box::new(|is_running, state| {
                Behavior::from_parts(Run::loaded(tree, is_running), state)
            })))
        },
        copy: |mind, mapper| {
            let (run, state) = saving(mind, downcast::<T>(mind.tree())).copy(mapper)?;
            Ok(Behavior::from_parts(run, state))
        },
    };
    TREES.add::<T>(name, kind);
}

fn saving<'a, T>(mind: &'a dyn Mind, tree: &'a T) -> Saving<'a, T> {
    Saving { tree, is_running: mind.is_running(), state: mind.state() }
}

fn look_up<E: ser::Error>(behavior: &Behavior) -> Result<(&dyn Mind, Entry<TreeKind>), E> {
    let absent = || E::custom("a `Behavior` cannot be saved in the middle of its own tick");
    let mind = behavior.mind().ok_or_else(absent)?;
    Ok((mind, TREES.for_saving(mind.tree().type_id(), mind.tree_name())?))
}

impl Serialize for Behavior {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mind, entry) = look_up(self)?;
        saving(mind, &Named(entry.name, (entry.kind.erase)(mind))).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Behavior {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (run, state) = format::load::<LoadedTree, D>(deserializer)?;
        let is_running = run.is_running();
        Ok((run.tree.0)(is_running, state))
    }
}

impl<'de> Deserialize<'de> for LoadedTree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load_named(&TREES, |kind| kind.load, deserializer)
    }
}

impl SavedCopy for Behavior {
    fn saved_copy(&self, mapper: &mut dyn EntityMapper) -> Result<Self, Error> {
        let (mind, entry) = look_up::<Error>(self)?;
        (entry.kind.copy)(mind, mapper)
    }
}

/// Maps each entity in the tree's parameters, bindings, actions and queues.
impl MapEntities for Behavior {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.map_in_place(mapper);
    }
}

//! What both components are saved as.

use std::any::type_name;
use std::time::Duration;

use bevy_ecs::entity::EntityMapper;
use pleach::save::OrRestart;
use serde::de::value::Error;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::queues::{self, LoadedQueue};
use super::tasks::{self, LoadedTask, LoadedTasks};
use super::{Savable, value};
use crate::Chance;
use crate::run::Run;
use crate::state::AgentState;
use crate::timeline::Timeline;

const VERSION: u32 = 1;

/// A component's contents, borrowed.
pub(super) struct Saving<'a, T> {
    pub(super) tree: &'a T,
    pub(super) is_running: bool,
    pub(super) state: &'a AgentState,
}

#[derive(Deserialize)]
#[serde(rename = "Behavior")]
struct Saved<T> {
    #[serde(rename = "format_version")]
    _version: Version,
    now: Option<Duration>,
    /// In halves, which JavaScript does not round.
    generator: Option<(u32, u32)>,
    is_running: bool,
    queues: Vec<LoadedQueue>,
    tree: T,
    /// Listed here too, since a tree that was edited may lose some on loading.
    tasks: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let error = || format!("this agent has format {version}, which needs a later pleach-bevy");
        (version == VERSION).then_some(Self).ok_or_else(error)
    }
}

impl<T: Serialize> Serialize for Saving<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (state, Chance(generator)) = (self.state, self.state.chance);
        let generator = state.is_seeded.then_some(((generator >> 32) as u32, generator as u32));
        let queues = queues::to_save::<S::Error>(&state.inbox)?;
        let queues = queues.iter().map(|queue| queues::named(&**queue));
        let queues = queues.collect::<Result<Vec<_>, S::Error>>()?;

        let mut fields = serializer.serialize_struct("Behavior", 7)?;
        fields.serialize_field("format_version", &VERSION)?;
        fields.serialize_field("now", &state.timeline.latest())?;
        fields.serialize_field("generator", &generator)?;
        fields.serialize_field("is_running", &self.is_running)?;
        fields.serialize_field("queues", &queues)?;
        let (written, found) = tasks::find(|| fields.serialize_field("tree", self.tree));
        written?;
        fields.serialize_field("tasks", &task_names(&found, state))?;
        fields.end()
    }
}

fn task_names(found: &[LoadedTask], state: &AgentState) -> Vec<&'static str> {
    let tasks = found.iter().chain(state.tasks.iter().flat_map(|it| &it.all));
    let mut names: Vec<_> = tasks.map(|task| task.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub(super) fn load<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<(Run<T>, AgentState), D::Error> {
    let (saved, found) = tasks::find(|| Saved::<T>::deserialize(deserializer));
    let saved = saved?;
    let mut state = AgentState::new();
    if let Some((high, low)) = saved.generator {
        (state.chance, state.is_seeded) = (Chance(u64::from(high) << 32 | u64::from(low)), true);
    }
    saved.queues.into_iter().for_each(|queue| state.inbox.add(queue.0));
    state.timeline = Timeline::loaded(saved.now);
    state.tasks = LoadedTasks::new(tasks::reconcile(saved.tasks, found)?);
    Ok((Run::loaded(saved.tree, saved.is_running), state))
}

/// A tree that was edited since it was saved loses a branch, and not the player's whole save.
pub(super) fn restarted_if_need_be<T>(loaded: OrRestart<T>) -> T {
    if let Some((branch, refusal)) = loaded.branch().zip(loaded.refusal()) {
        let (branch, tree) = (branch.label(), type_name::<T>());
        log::warn!("`{branch}` in `{tree}` starts afresh: {refusal}");
    }
    loaded.tree
}

impl<T: Savable> Saving<'_, T> {
    /// What saving and loading would give, with its entities mapped.
    pub(super) fn copy(
        &self,
        mapper: &mut dyn EntityMapper,
    ) -> Result<(Run<T>, AgentState), Error> {
        let old = self.state;
        let mut state =
            AgentState { chance: old.chance, is_seeded: old.is_seeded, ..AgentState::new() };
        for queue in queues::to_save::<Error>(&old.inbox)? {
            state.inbox.add(queues::copy(&*queue, mapper)?);
        }
        let (tree, found) = tasks::find(|| value::copy(self.tree, mapper));
        let tree = tree?;
        let tasks = tasks::reconcile::<Error>(task_names(&found, old), found)?;
        state.timeline = Timeline::loaded(old.timeline.latest());
        state.tasks = LoadedTasks::new(tasks);
        Ok((Run::loaded(tree, self.is_running), state))
    }
}

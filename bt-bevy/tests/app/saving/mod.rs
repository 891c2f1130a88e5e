//! Saving agents, and loading them again.

mod agents;
mod fight;
mod messages;
mod scene;
mod trees;
mod worlds;

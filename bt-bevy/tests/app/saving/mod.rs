//! Saving agents, and loading them again.

mod agents;
mod fight;
mod scene;
mod worlds;

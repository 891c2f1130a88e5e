//! The ready-made `@` nodes of `pleach::nodes`.

mod derives;
mod pipeline;
mod recovery;
mod round_robin;
mod shuffled;
mod stage;
mod throttle;
mod waiting;

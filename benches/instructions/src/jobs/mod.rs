//! Each file has trees of one family, and the machines that one would write in their place.

mod custom;
mod logic;
mod missions;
mod parallel;
mod reactive;
mod sequential;
mod timed;

use crate::job::Job;

pub const JOBS: &[Job] = &[
    sequential::ARM,
    sequential::SUBTREES,
    sequential::DISPATCH,
    reactive::THREE,
    reactive::NINE,
    reactive::ABORTS,
    reactive::PRIORITY,
    reactive::SUBTREES,
    parallel::ALL,
    parallel::RACE,
    parallel::QUORUM,
    parallel::BACKGROUND,
    timed::DEADLINE,
    timed::SENTRY,
    missions::ROUTE,
    missions::RESUME,
    custom::ROTA,
    custom::RECOVERY,
    logic::SURVIVOR,
];

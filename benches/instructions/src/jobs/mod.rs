//! Each file has trees of one family, and the machines that one would write in their place.

mod composed;
mod custom;
mod decorators;
mod events;
#[cfg(feature = "load")]
mod loaded;
mod logic;
mod missions;
mod parallel;
mod reactive;
mod sequential;
mod timed;
mod xml;

use crate::job::Job;

/// Each table's jobs, after what they are measured against.
pub const TABLES: &[(&str, &[Job])] = &[
    ("By hand", BY_HAND),
    ("By hand", COMPOSED),
    ("In `tree!`", xml::JOBS),
    #[cfg(feature = "load")]
    ("Compiled", loaded::JOBS),
];

const BY_HAND: &[Job] = &[
    sequential::ARM,
    sequential::SUBTREES,
    sequential::DISPATCH,
    reactive::THREE,
    reactive::NINE,
    reactive::ABORTS,
    reactive::PRIORITY,
    reactive::SUBTREES,
    events::EVENTS,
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

const COMPOSED: &[Job] = &[
    composed::NESTED,
    composed::HANDED,
    composed::FAR,
    composed::REMEDIES,
    decorators::FINALLY,
    decorators::UTILITY,
    decorators::RANDOM,
    decorators::MEMORY,
];

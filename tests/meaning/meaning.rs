//! An expression, a pattern or a type means in every position of a tree what it means in a function.
//!
//! `PLEACH_SEED` and `PLEACH_CASES` choose other cases.

use pleach::Status;

use self::stage::{Value, World};

/// Its input stays a sequence of tokens, which each tree must hand on whole.
macro_rules! same {
    ($($token:tt)*) => { ($($token)*) };
}

#[allow(dead_code, reason = "a few cases may not use all of it")]
mod stage;

struct Case {
    seed: u64,
    /// Runs the tree to its end.
    run: fn(&mut World, u32) -> Status,
    plain: fn(&World, u32) -> Vec<Value>,
}

macro_rules! case {
    ($seed:literal, $module:ident) => {
        Case {
            seed: $seed,
            run: |world, k| {
                let mut tree = $module::Root::new(k);
                loop {
                    match tree.tick(world) {
                        Status::Running => world.now = tree.wake().deadline().unwrap_or(world.now),
                        status => break status,
                    }
                }
            },
            plain: $module::Root::plain,
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

#[test]
fn rust_means_the_same_in_a_tree_as_in_a_function() {
    assert!(!CASES.is_empty());
    for Case { seed, run, plain } in CASES {
        for (a, k) in (0..6).flat_map(|a| (0..4).map(move |k| (a, k))) {
            let mut world = World::new(a);
            let expected = plain(&world, k);
            assert_eq!(run(&mut world, k), Status::Success, "seed {seed}");
            assert_eq!(world.notes.len(), expected.len(), "seed {seed}");
            for (note, (position, rust, value)) in world.notes.iter().zip(&expected) {
                assert_eq!(note, value, "seed {seed}, a = {a}, k = {k}: `{rust}` in `{position}`");
            }
        }
    }
}

//! Trees from XML that are loaded while the program runs, each against the same file compiled.

use std::marker::PhantomData;

use pleach::Status;
use pleach::xml::load::{LoadedTree, Registry};
use pleach::xml::nav2::{PipelineSequence, RateController, RecoveryNode};
use pleach::xml::xml_tree;

use super::xml::{Measure, Move, XmlArm, XmlCarry, XmlSentry};
use crate::job::{Job, Machine, machines};
use crate::world::World;

pub const JOBS: &[Job] = &[
    Job::new::<Loaded<XmlArm>, XmlArm>("loaded-arm", "Sequences, a fallback and a subtree"),
    Job::new::<Loaded<XmlSentry>, XmlSentry>("loaded-sentry", "Reactive nodes and a `Parallel`"),
    Job::new::<Loaded<XmlCarry>, XmlCarry>("loaded-keys", "A key that is written and read"),
    Job::new::<Loaded<Count>, Count>("loaded-scripts", "A script in each tick"),
    Job::new::<Loaded<Navigate>, Navigate>("loaded-nav2", "Three of Nav2's nodes"),
];

xml_tree! {
    tree Count(w: &mut World) from "trees.xml" { main = "Count" }

    tree Navigate(w: &mut World) from "trees.xml" { main = "Navigate" }
}

machines!(Count, Navigate);

/// The tree that `T` is compiled from.
struct Loaded<T>(LoadedTree<World>, PhantomData<T>);

macro_rules! loaded {
    ($($tree:ty: $main:literal),*) => {$(
        impl Default for Loaded<$tree> {
            fn default() -> Self {
                let file = concat!(env!("CARGO_MANIFEST_DIR"), "/trees.xml");
                let mission = Registry::of::<$tree>().load_files([file], Some($main));
                Self(mission.expect("the file has compiled").tree(), PhantomData)
            }
        }

        impl Machine for Loaded<$tree> {
            #[inline]
            fn step(&mut self, world: &mut World) -> Status {
                self.0.tick(world)
            }
        }
    )*};
}

loaded!(XmlArm: "Arm", XmlSentry: "Sentry", XmlCarry: "Carry", Count: "Count", Navigate: "Navigate");

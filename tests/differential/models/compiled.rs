//! The trees that the build script wrote, each of whose nodes is labelled with its key.

use std::hash::{DefaultHasher, Hash, Hasher};

use pleach::observe::{Observer, Step};
use pleach::shape::{Node, NodeId, Shape};
use pleach::verify::Model;

use crate::world::World;

pub struct Subject {
    pub seed: u64,
    pub source: &'static str,
    /// Whether it has an `@` node, a computed count, or a tree that is run as an action.
    pub has_unknowns: bool,
    pub shape: &'static Shape,
    pub tree: fn() -> Box<dyn Compiled>,
    pub model: fn() -> Model,
}

impl Subject {
    /// Those whose label is no other's. A subtree that is used twice has none.
    pub fn named_nodes(&self) -> Vec<Node> {
        let count = |label| self.shape.nodes().filter(|node| node.label() == label).count();
        self.shape.nodes().filter(|node| count(node.label()) == 1).collect()
    }
}

pub trait Compiled {
    fn step(&mut self, step: Step, observer: &mut dyn Observer);
    fn active_nodes(&self) -> Vec<NodeId>;
    fn cloned(&self) -> Box<dyn Compiled>;
    fn hashed(&self) -> u64;
}

macro_rules! subjects {
    ($($seed:literal => $tree:ty, $has_unknowns:literal, $source:literal;)*) => {
        pub const SUBJECTS: &[Subject] = &[$(Subject {
            seed: $seed,
            source: $source,
            has_unknowns: $has_unknowns,
            shape: <$tree>::SHAPE,
            tree: || Box::new(<$tree>::new(2)),
            model: <$tree>::model,
        },)*];

        $(impl Compiled for $tree {
            fn step(&mut self, step: Step, observer: &mut dyn Observer) {
                match step {
                    Step::Halt => self.halt_observed(&mut World, observer),
                    Step::WindDown => _ = self.wind_down_observed(&mut World, observer),
                    _ => _ = self.tick_observed(&mut World, observer),
                }
            }

            fn active_nodes(&self) -> Vec<NodeId> {
                self.active_nodes().map(Node::id).collect()
            }

            fn cloned(&self) -> Box<dyn Compiled> {
                Box::new(self.clone())
            }

            fn hashed(&self) -> u64 {
                let mut hasher = DefaultHasher::new();
                self.hash(&mut hasher);
                hasher.finish()
            }
        })*
    };
}

include!(concat!(env!("OUT_DIR"), "/models.rs"));

//! How a model builds these nodes, and moves their ports. It then runs them as they are.

use super::round_robin::wrapping;
use super::{NonblockingSequence, PipelineSequence, RecoveryNode, RoundRobin};
use crate::verify::__private::{Bench, Shipped};
use crate::xml::XmlNode;

/// With the defaults of its ports.
fn plain<N: XmlNode>() -> N {
    N::build(N::NO_INPUTS).expect("each of its ports has a default")
}

impl Shipped for RecoveryNode {
    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self {
        let mut node: Self = plain();
        node.number_of_retries = bench.retries(written.map(|it| it.number_of_retries));
        node
    }
}

impl Shipped for RoundRobin {
    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self {
        written.unwrap_or_else(|| {
            let mut node: Self = plain();
            node.wrap_around = bench.truth();
            node
        })
    }
}

impl Shipped for wrapping::RoundRobin {
    fn build(_: Option<Self>, _: &Bench<'_>) -> Self {
        plain()
    }
}

macro_rules! with_stages {
    ($($node:ty),*) => {$(
        impl Shipped for $node {
            fn build(_: Option<Self>, _: &Bench<'_>) -> Self {
                plain()
            }
        }
    )*};
}

with_stages!(PipelineSequence, NonblockingSequence);

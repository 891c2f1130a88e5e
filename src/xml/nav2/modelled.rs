//! How a model builds these nodes, and moves their ports. It then runs them as they are.

use core::hash::{Hash, Hasher};

use super::decorators::{Stage, period};
use super::round_robin::wrapping;
use super::{
    NonblockingSequence, PersistentSequence, PipelineSequence, RateController, RecoveryNode,
    RoundRobin, SingleTrigger,
};
use crate::verify::__private::{Bench, KEPT_STAGES, Shipped};
use crate::xml::XmlNode;

const RETRIES: &str = "number_of_retries";
const WRAPS: &str = "wrap_around";
const RATE: &str = "hz";
const POSITION: &str = "current_child_idx";

/// With the defaults of its ports.
fn plain<N: XmlNode>() -> N {
    N::build(N::NO_INPUTS).expect("each of its ports has a default")
}

impl Shipped for RecoveryNode {
    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self {
        let mut node: Self = plain();
        node.number_of_retries =
            bench.retries(written.map(|it| it.number_of_retries), bench.input(RETRIES));
        node
    }

    /// Retries that were open have not been counted, and so stay open for the run.
    fn update(&mut self, bench: &Bench<'_>) {
        if bench.has_key(RETRIES) && (self.run.is_none() || !self.has_open_retries()) {
            self.number_of_retries = bench.rebuilt::<Self>().number_of_retries;
        }
    }

    fn has_open_retries(&self) -> bool {
        Bench::is_open(self.number_of_retries)
    }

    fn drain(&mut self, _: &Bench<'_>) {
        if let Some(run) = self.run.as_mut().filter(|_| Bench::is_open(self.number_of_retries)) {
            run.used = run.used.min(1);
        }
    }

    fn was_skipped(&mut self) -> bool {
        self.take_skipped()
    }
}

impl Shipped for RoundRobin {
    fn build(written: Option<Self>, _: &Bench<'_>) -> Self {
        written.unwrap_or_else(plain)
    }

    fn update(&mut self, bench: &Bench<'_>) {
        if bench.has_key(WRAPS) {
            self.wrap_around = bench.truth(WRAPS);
        }
    }

    fn was_skipped(&mut self) -> bool {
        self.take_skipped()
    }
}

impl Shipped for wrapping::RoundRobin {
    fn was_skipped(&mut self) -> bool {
        self.take_skipped()
    }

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

            /// Between steps the node has the value and the key has not, so it can be explored alone.
            fn update(&mut self, bench: &Bench<'_>) {
                bench.output(KEPT_STAGES, self.kept.map(u64::cast_signed));
            }

            fn drain(&mut self, bench: &Bench<'_>) {
                bench.output(KEPT_STAGES, Some(0));
            }

            fn was_skipped(&mut self) -> bool {
                self.take_skipped()
            }
        }
    )*};
}

with_stages!(PipelineSequence, NonblockingSequence);

fn stage(bench: &Bench<'_>) -> Stage {
    let position = bench.input("own stage").map(|it| it as u32);
    Stage { kept: bench.input(KEPT_STAGES).map(i64::cast_unsigned), position }
}

impl Shipped for SingleTrigger {
    const START_CLEARS: bool = false;

    fn build(_: Option<Self>, _: &Bench<'_>) -> Self {
        plain()
    }

    fn fill(&mut self, bench: &Bench<'_>) {
        self.stage = stage(bench);
    }

    fn was_skipped(&mut self) -> bool {
        self.take_skipped()
    }
}

impl Shipped for RateController {
    const START_CLEARS: bool = false;

    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self {
        written.unwrap_or_else(|| {
            let mut node: Self = plain();
            let known = bench.input(RATE).map(|hz| period(hz as f64));
            node.hz = bench.length(known).as_secs_f64().recip();
            node
        })
    }

    fn fill(&mut self, bench: &Bench<'_>) {
        self.stage = stage(bench);
    }

    fn update(&mut self, bench: &Bench<'_>) {
        if bench.has_key(RATE) {
            self.hz = bench.rebuilt::<Self>().hz;
        }
    }

    fn was_skipped(&mut self) -> bool {
        self.take_skipped()
    }
}

impl Hash for RateController {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.throttle.as_ref().map(|rest| rest.rests_until).hash(state);
    }
}

impl Shipped for PersistentSequence {
    fn build(_: Option<Self>, _: &Bench<'_>) -> Self {
        Self { current_child_idx: 0, next: None }
    }

    fn fill(&mut self, bench: &Bench<'_>) {
        self.current_child_idx = bench.input(POSITION).unwrap_or(0) as i32;
    }

    fn update(&mut self, bench: &Bench<'_>) {
        self.current_child_idx =
            bench.position(POSITION).map_or(self.current_child_idx, |it| it as i32);
    }

    fn drain(&mut self, bench: &Bench<'_>) {
        bench.output("next child", self.next.take().map(i64::from));
    }
}

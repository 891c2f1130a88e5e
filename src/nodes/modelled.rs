//! How a model builds these nodes. It then runs them as they are.

use super::{Pipeline, Recovery, RoundRobin, ShuffledFallback, ShuffledSequence, Throttle};
use crate::verify::__private::{Bench, Shipped};

impl Shipped for Recovery {
    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self {
        Self::new(bench.retries(written.map(|node| node.retries), None))
    }

    fn has_open_retries(&self) -> bool {
        Bench::is_open(self.retries)
    }

    /// Then it only matters whether any was used.
    fn drain(&mut self, _: &Bench<'_>) {
        if self.has_open_retries() {
            self.used = self.used.min(1);
        }
    }
}

impl Shipped for Throttle {
    fn build(written: Option<Self>, bench: &Bench<'_>) -> Self {
        written.unwrap_or_else(|| Self::new(bench.length(None)))
    }
}

macro_rules! without_arguments {
    ($($node:ty),*) => {$(
        impl Shipped for $node {
            fn build(_: Option<Self>, _: &Bench<'_>) -> Self {
                Self::new()
            }
        }
    )*};
}

without_arguments!(Pipeline, RoundRobin, ShuffledFallback, ShuffledSequence);

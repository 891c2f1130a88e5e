//! Whether a parallel that runs can take other children, and what its counts are then.

use crate::refusal::{Refusal, RefusalKind};

/// A parallel as it was or as it is. Here and below, a pair is for successes and for failures.
#[derive(Clone, Copy)]
pub struct Parallel {
    pub children: u32,
    pub thresholds: [u32; 2],
}

impl Parallel {
    /// A threshold may stay as it was, or follow the number of children as a default does.
    pub fn may_become(self, new: Self, name: &str) -> Result<(), Refusal> {
        let [before, now] = [self.children, new.children].map(i64::from);
        let [were_needed, were_borne] = self.thresholds.map(i64::from);
        let [needed, borne] = new.thresholds.map(i64::from);
        let is_implied = were_borne == before - were_needed + 1 || borne == now - needed + 1;
        let fits = (needed == were_needed || (needed == now && were_needed == before))
            && (borne == were_borne || (is_implied && before != now));
        if fits {
            Ok(())
        } else {
            Err(Refusal::running(RefusalKind::Changed, name, "has other thresholds now"))
        }
    }

    /// Nothing counts the results that all children must have, so this adds those.
    pub fn all_counts(self, mut counts: [u32; 2], finished: u32) -> [u32; 2] {
        if let Some(all) =
            self.thresholds.iter().position(|&limit| limit > 1 && limit == self.children)
        {
            counts[all] = finished;
        }
        counts
    }

    /// The counts for the children that it has now, unless it cannot go on with them.
    pub fn fitted(self, counts: [u32; 2], finished: u32, running: u32) -> Option<[u32; 2]> {
        // Of the children that are gone, those that failed are forgotten first.
        let successes = counts[0].min(finished);
        let failures = counts[1].min(finished - successes);
        let is_open = successes < self.thresholds[0] && failures < self.thresholds[1];
        (running > 0 && successes + failures >= finished && is_open)
            .then_some([successes, failures])
    }
}

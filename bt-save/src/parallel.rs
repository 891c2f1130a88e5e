//! Fitting a parallel's counts to the children that it has now.

use super::draft::Parts;
use super::matching::{Loss, Matches};
use super::point::PENDING;
use super::refusal::{Name, Refusal};
use crate::node::Node;
use pleach_runtime::private::Place;
use pleach_runtime::shape::Kind;

/// The children whose results count.
pub(super) fn counted(parallel: Node) -> impl Iterator<Item = Node> + Clone {
    let count = if parallel.kind() == Kind::SimpleParallel { 1 } else { usize::MAX };
    parallel.children().take(count)
}

/// What was saved of a parallel.
pub(super) struct Tally {
    pub children: u32,
    /// These two are for successes, and for failures.
    pub thresholds: [u32; 2],
    pub counts: [u32; 2],
}

impl Tally {
    /// A threshold may stay as it was, or follow the number of children as a default does.
    fn fits(&self, parallel: Node) -> bool {
        let [successes, failures] = parallel.settings().modes.map(u32::from);
        let [before, now] = [self.children, parallel.children().count() as u32].map(i64::from);
        let [were_needed, were_borne] = self.thresholds.map(i64::from);
        let (needed, borne) = (i64::from(successes), i64::from(failures));
        let is_implied = were_borne == before - were_needed + 1 || borne == now - needed + 1;
        (needed == were_needed || (needed == now && were_needed == before))
            && (borne == were_borne || (is_implied && before != now))
    }

    pub fn load(
        &self,
        parts: &mut dyn Parts<'_>,
        matches: &mut Matches<'_>,
        parallel: Node,
    ) -> Result<(), Refusal> {
        let is_running =
            parts.first_stop(parallel.numbers()).is_some_and(|(_, phase)| phase != PENDING);
        let is_kept = |parts: &mut dyn Parts<'_>, node: Node| {
            parts.get(node, "place").is_some_and(|[row]| row != Place::NONE.node.into())
        };
        let lane = parallel.upwards().find(|node| node.local("place").is_some());
        if !is_running
            && lane.is_none_or(|lane| parts.get(lane, "place") != Some([parallel.row.into()]))
        {
            return Ok(());
        }
        let name = Name::of(parallel.label());
        if !self.fits(parallel) {
            return Err(Refusal::new(format_args!(
                "`{name}` was running, but has other thresholds now"
            )));
        }

        let (mut finished, mut running) = (0, 0);
        for child in counted(parallel) {
            if matches.begins(child) && is_running {
                Refusal::unless(parts.enter(child, PENDING) || parts.is_active(child))?;
            } else if matches.begins(child) && !is_kept(parts, child) {
                parts.set(child, "place", &Place::PENDING)?;
            }
            let runs = if is_running { parts.is_active(child) } else { is_kept(parts, child) };
            *if runs { &mut running } else { &mut finished } += 1;
        }

        let mut is_stopping = parts.get(parallel, "verdict").is_some_and(|[verdict]| verdict != 0);
        parts.each_stop(parallel.numbers(), |parts, stop, _| {
            let mark = parts.mark(stop);
            let mut between = stop.upwards().skip(1).take_while(|node| node.row > parallel.row);
            let is_ours = stop.is_beside(parallel)
                && !between.any(|node| matches!(node.kind(), Kind::Custom | Kind::Use));
            is_stopping |= is_ours && !mark.spares(parallel.row);
            Ok(())
        })?;
        let limits = parallel.settings().modes.map(u32::from);
        let mut counts = self.counts;
        // A parallel that is stopped has halted children, which are idle and were not counted.
        if !is_stopping && (is_running || matches.is_edited) {
            // Nothing counts the results that all children must have.
            let uncounted =
                self.thresholds.iter().position(|&limit| limit > 1 && limit == self.children);
            if let Some(all) = uncounted {
                counts[all] = finished;
            }
            let is_as_saved = counts[0].checked_add(counts[1]) == Some(finished);
            Refusal::unless(is_as_saved || matches.is_edited)?;
            // Of the children that are gone, those that failed are forgotten first.
            counts[0] = counts[0].min(finished);
            counts[1] = counts[1].min(finished - counts[0]);
            if running == 0
                || counts[0] + counts[1] < finished
                || counts[0] >= limits[0]
                || counts[1] >= limits[1]
            {
                return Err(if matches.is_edited {
                    Loss::Moved.of(name)
                } else {
                    Refusal::impossible()
                });
            }
        }
        parts.set(parallel, "successes", &counts[0].min(limits[0]))?;
        parts.set(parallel, "failures", &counts[1].min(limits[1]))
    }
}

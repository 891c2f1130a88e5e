//! Fitting a parallel's counts to the children that it has now.

use crate::counts::Parallel;
use crate::draft::{PENDING, Parts, is_unentered};
use crate::matching::Matches;
use crate::node::Node;
use crate::plain::words;
use crate::purpose::Purpose;
use crate::refusal::Refusal;
use crate::room::with_room;
use pleach_runtime::private::Place;

/// The children whose results count.
pub(super) fn counted(parallel: Node) -> impl Iterator<Item = Node> + Clone {
    parallel.children().take(parallel.facts().counted.into())
}

/// What was saved of a parallel.
pub(super) struct Tally {
    pub children: u32,
    /// These two are for successes, and for failures.
    pub thresholds: [u32; 2],
    pub counts: [u32; 2],
}

impl Tally {
    /// For a parallel from XML that keeps each child's result, since one of them can now be skipped.
    /// Which of the finished children have succeeded makes no difference to it.
    pub fn load_by_child(
        &self,
        parts: &mut dyn Parts<'_>,
        matches: &mut Matches<'_>,
        parallel: Node,
    ) -> Result<(), Refusal> {
        if !parts.is_active(parallel) && !parts.is_kept_at(parallel) {
            return Ok(());
        }
        let loaded = with_room(parallel.children().count(), false, |are_finished| {
            for (is_finished, child) in are_finished.iter_mut().zip(parallel.children()) {
                let is_open = parts.is_active(child) || parts.has_place(child);
                *is_finished = !is_open && !matches.of(child).begins;
            }
            let finished = are_finished.iter().filter(|&&it| it).count() as u32;
            let before = Parallel { children: self.children, thresholds: self.thresholds };
            let [successes, _] = before.all_counts(self.counts, finished);
            let mut results = (0..).map(|nth| nth < successes);
            let mut tally = are_finished.iter().flat_map(|&is_finished| {
                words::<1>(&if is_finished { results.next() } else { None })
            });
            parts.read(parallel, Purpose::Tally, &mut tally)
        });
        matches.of_mut(parallel).into_iter().for_each(|record| record.loaded = 1);
        loaded.unwrap_or_else(|| Err(Refusal::impossible()))
    }

    pub fn load(
        &self,
        parts: &mut dyn Parts<'_>,
        matches: &Matches<'_>,
        parallel: Node,
    ) -> Result<(), Refusal> {
        let is_running =
            parts.first_stop(parallel.numbers()).is_some_and(|(_, it)| !is_unentered(it));
        if !is_running && !parts.is_kept_at(parallel) {
            return Ok(());
        }
        let name = parallel.label();
        let limits = parallel.facts().thresholds.map(u32::from);
        let before = Parallel { children: self.children, thresholds: self.thresholds };
        let now = Parallel { children: parallel.children().count() as u32, thresholds: limits };
        before.may_become(now, name)?;

        let (mut finished, mut running) = (0, 0);
        for child in counted(parallel) {
            let begins = matches.of(child).begins;
            if begins && is_running {
                Refusal::unless(parts.enter(child, PENDING) || parts.is_active(child))?;
            } else if begins && !parts.has_place(child) {
                parts.set(child, Purpose::Place, &[Place::PENDING.node.into(), 0])?;
            }
            let runs = if is_running { parts.is_active(child) } else { parts.has_place(child) };
            *if runs { &mut running } else { &mut finished } += 1;
        }

        let mut is_stopping =
            parts.get(parallel, Purpose::Verdict).is_some_and(|[verdict]| verdict != 0);
        parts.each_stop(parallel.numbers(), |parts, stop, _| {
            let mark = parts.mark(stop);
            let mut between = stop.upwards().skip(1).take_while(|node| node.row > parallel.row);
            let is_ours = stop.is_beside(parallel) && !between.any(|node| node.facts().delegates);
            is_stopping |= is_ours && !mark.spares(parallel.row);
            Ok::<_, Refusal>(())
        })?;
        let mut counts = self.counts;
        // A parallel that is stopped has halted children, which are idle and were not counted.
        if !is_stopping && (is_running || matches.is_edited) {
            counts = before.all_counts(counts, finished);
            let is_as_saved = counts[0].checked_add(counts[1]) == Some(finished);
            Refusal::unless(is_as_saved || matches.is_edited)?;
            counts = now.fitted(counts, finished, running).ok_or_else(|| Refusal::moved(name))?;
        }
        parts.set(parallel, Purpose::Successes, &counts[0].min(limits[0]))?;
        parts.set(parallel, Purpose::Failures, &counts[1].min(limits[1]))
    }
}

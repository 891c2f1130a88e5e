//! `Parallel`, `Race` and `SimpleParallel`. A child that has finished is an idle lane.

use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::{Conduct, Lane};
use crate::lower::lane_functions::{IDLE, earliest, leave, open, take_state};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{halt_below, is_waiting, probe_by};
use crate::plan::{
    Block, FunctionId, LocalId, Pattern, Row, Status, Step, Type, Usage, Value, VariantId, all,
    any, assign, branch, give, if_some, joined, probe, returning, runtime, select, set, some,
    state, values, variable, when,
};
use crate::syntax::{Outcome, Thresholds};

/// How a parallel knows that enough children have had one result.
#[derive(Clone, Copy, PartialEq)]
enum Tally {
    /// The first decides.
    First,
    /// All must have it, and the other result decides at once: so it is when all lanes are idle.
    All,
    Counted(LocalId, usize),
}

struct Parallel<'a> {
    site: &'a Site<'a>,
    variant: VariantId,
    counted: &'a [Lane],
    background: Option<&'a Lane>,
    /// For successes, and for failures.
    tallies: [Tally; 2],
    conclude: FunctionId,
}

impl Builder<'_> {
    pub(super) fn parallel(&mut self, site: &Site<'_>, thresholds: Thresholds) -> Lowered {
        let lanes = self.kept_lanes(&site.clone().interruptible(true), !thresholds.background);
        self.describe(site, |entry| entry.interrupts = true);
        let (counted, background) = thresholds.split(&lanes);
        let variant = self.variant(site, "", lanes.iter().map(Lane::as_field).collect());
        let tallies =
            [(Usage::Successes, thresholds.successes), (Usage::Failures, thresholds.failures)].map(
                |(usage, enough)| match enough {
                    0 | 1 => Tally::First,
                    _ if enough == counted.len() => Tally::All,
                    _ => Tally::Counted(
                        self.progress(site, usage, Type::integer(enough as u64), 0_u32.into()),
                        enough,
                    ),
                },
            );
        // A mark has the result while a holder is left, but a `Resumable` keeps no marks.
        let verdict = site.kept.map(|_| {
            self.progress(site, Usage::Verdict, Type::BOOL.optional(), Value::Runtime("None"))
        });

        let stop_lanes = self.stop_lanes(site, variant, &lanes);
        let conclude = self.conclude(site, stop_lanes, verdict);
        let parallel =
            Parallel { site, variant, counted, background: background.first(), tallies, conclude };

        let fill = take_state(variant, vec![IDLE; lanes.len()]);
        let counts = tallies.into_iter().filter_map(|tally| match tally {
            Tally::Counted(count, _) => Some(set(count, 0_u32)),
            Tally::First | Tally::All => None,
        });
        let cleared = counts.chain(verdict.map(Step::Reset)).chain([fill.clone()]);
        let enter = self.place(site, "begin", parallel.tick_lanes(true).after(cleared));

        let concluded = |succeeded| returning(conclude.call(values![succeeded, 0_usize]));
        let waits = match verdict {
            Some(verdict) => Step::Nested(if_some(
                "succeeded",
                verdict.into(),
                concluded(variable("succeeded")),
                Block::default(),
            )),
            None => {
                when(is_waiting(site), concluded(state("mark", Vec::new()).ask("has_succeeded")))
            }
        };
        let resume = self.place(site, "resume", parallel.tick_lanes(false).after([waits]));

        self.conduct(
            variant,
            side_by_side(&lanes, stop_lanes, site.row, parallel.background.map(Lane::is_idle)),
        );
        let restored = lanes.iter().map(|lane| Step::Do(lane.call(lane.restore, Vec::new())));
        self.on_restore(site, Block::from(Vec::from_iter(restored)).after([fill, open(variant)]));
        Lowered::new(enter.into(), vec![Case::new(variant, resume)])
    }

    /// One pass over the lanes, of which the first `ticked` have had this tick. Says if all are idle.
    pub(super) fn stop_lanes(
        &mut self,
        site: &Site<'_>,
        variant: VariantId,
        lanes: &[Lane],
    ) -> FunctionId {
        let passes = lanes.iter().enumerate().map(|(position, lane)| {
            let stop =
                variable("stop").method("after", vec![variable("ticked").infix(">", position)]);
            Step::Do(lane.call(lane.stop, vec![stop]))
        });
        let body =
            returning(all(lanes.iter().map(Lane::is_idle))).after(passes).after([open(variant)]);
        let parameters = [("stop", Type::named("Stop")), ("ticked", Type::named("usize"))];
        self.procedure(site, "stop", parameters, Type::BOOL, body)
    }

    /// Stops the lanes that still run, and gives the result once they are gone.
    pub(super) fn conclude(
        &mut self,
        site: &Site<'_>,
        stop_lanes: FunctionId,
        verdict: Option<LocalId>,
    ) -> FunctionId {
        let pass = |stop, ticked: Value| {
            stop_lanes.call_on(Value::State, probe_by(site), vec![stop, ticked])
        };
        let with = |pass| variable("stop").method("with", vec![Value::Runtime(pass)]);
        let interrupt = vec![
            pass(with("Pass::Release"), 0_usize.into()).into(),
            when(!pass(with("Pass::Wind"), variable("ticked")), site.running()),
        ];
        let halt = Step::Do(pass(variable("stop"), 0_usize.into()));
        let stop = halt_below(site.row, site).method("with_result", vec![variable("succeeded")]);
        let steps = [
            assign("stop", stop),
            Step::Nested(branch(state("holds", Vec::new()), interrupt, halt)),
            leave(),
        ];
        let remember = verdict.map(|verdict| set(verdict, some(variable("succeeded"))));
        let body = site.succeed_if(variable("succeeded")).after(steps).after(remember);
        let parameters = [("succeeded", Type::BOOL), ("ticked", Type::named("usize"))];
        self.procedure(site, "conclude", parameters, site.output.clone(), body)
    }
}

impl Parallel<'_> {
    fn tick_lanes(&self, is_entering: bool) -> Block {
        let can_idle = self.tallies != [Tally::First; 2];
        let ticks = self.counted.iter().enumerate().map(|(position, lane)| {
            let status = lane.call(if is_entering { lane.enter } else { lane.resume }, Vec::new());
            let arms = Outcome::BOTH
                .map(|outcome| (Pattern::Status(outcome.into()), self.count(position, outcome)));
            let mut arms: Vec<_> =
                arms.into_iter().filter(|(_, block)| !block.is_empty()).collect();
            arms.push((Pattern::Any, Block::default()));
            let tick = select(status, arms);
            if can_idle && !is_entering { when(!lane.is_idle(), tick) } else { Step::Nested(tick) }
        });
        let background = self.background.map(|lane| Step::Do(lane.call(lane.tick, Vec::new())));

        let mut end = self.site.running();
        if can_idle {
            let outcome =
                if self.tallies[0] == Tally::All { Outcome::Success } else { Outcome::Failure };
            let finish = self.site.finish(outcome).after([leave()]);
            end = branch(all(self.counted.iter().map(Lane::is_idle)), finish, end);
        }
        end.after([open(self.variant)].into_iter().chain(ticks).chain(background))
    }

    /// What follows when the lane at `position` has finished.
    fn count(&self, position: usize, outcome: Outcome) -> Block {
        let cause =
            values![self.site.row, self.counted[position].root, Status::from(outcome).told()];
        let decide =
            returning(self.conclude.call(values![outcome == Outcome::Success, position + 1]));
        let decide = decide.after([probe("decided", cause)]);
        match self.tallies[outcome as usize] {
            Tally::First => decide,
            Tally::All => Block::default(),
            Tally::Counted(count, enough) => {
                let more = set(count, Value::Local(count).method("wrapping_add", values![1_u32]));
                vec![more, when(Value::Local(count).infix(">=", enough), decide)].into()
            }
        }
    }
}

/// The conduct of the node at `row`, which needs the next tick if it `has_child_to_enter`.
pub fn side_by_side(
    lanes: &[Lane],
    stop_lanes: FunctionId,
    row: Row,
    has_child_to_enter: Option<Value>,
) -> Conduct {
    let is_stopped = stop_lanes.call(values![variable("stop"), 0_usize]);
    let marks = lanes.iter().map(|lane| lane.variable().ask("mark"));
    let restart = has_child_to_enter.map(|has_child| {
        let is_due = has_child.and(variable("mark").method("spares", values![row]));
        branch(is_due, give(Value::Runtime("Wake::POLL")), give(Value::Runtime("Wake::NEVER")))
            .into()
    });
    Conduct {
        stop: Some(give(runtime("halted_if", vec![is_stopped]))),
        holds: Some(any(lanes.iter().map(Lane::holds))),
        mark: joined(marks.collect(), &|first, second| first.method("outer", vec![second])),
        wake: Some(earliest(lanes.iter().map(Lane::wake).chain(restart))),
        report: lanes.iter().map(Lane::report).collect(),
    }
}

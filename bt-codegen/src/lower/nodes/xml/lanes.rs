//! The nodes whose children run side by side: `Parallel`, `ParallelAll` and `WhileDoElse`.

use super::keys::{checked, with_setting};
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::Lane;
use crate::lower::lane_functions::{IDLE, leave, open, take_state};
use crate::lower::nodes::parallel::side_by_side;
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{halt_below, is_waiting, probe_by};
use crate::plan::{
    Block, FunctionId, Pattern, Status, Step, Type, Usage, Value, VariantId, any, if_some,
    returning, runtime, select, state, values, variable, when,
};
use crate::syntax::xml::Setting;

/// A state with a lane for each of some children.
pub struct Lanes {
    pub lanes: Vec<Lane>,
    pub variant: VariantId,
    row: u16,
    stop: FunctionId,
}

impl Lanes {
    pub fn begin(&self) -> Step {
        take_state(self.variant, vec![IDLE; self.lanes.len()])
    }

    /// The lanes are idle.
    pub fn finish(&self, site: &Site<'_>, status: Status) -> Block {
        site.finish(status).after([leave()])
    }
}

impl Builder<'_> {
    /// Lowers the children from the position `first` on.
    pub(super) fn own_lanes(&mut self, site: &Site<'_>, first: usize) -> Lanes {
        self.side_by_side.insert(site.row);
        let lanes = site.children().skip(first).map(|child| {
            let (lane, root) = self.open_lane(child.node);
            let lowered = self.node(&root.interruptible(true));
            self.close_lane(&lane, &lowered);
            lane
        });
        let lanes = Vec::from_iter(lanes);
        let variant = self.variant(site, "", lanes.iter().map(Lane::as_field).collect());
        Lanes { stop: self.stop_lanes(site, variant, &lanes), lanes, variant, row: site.row }
    }

    /// The node needs the next tick if it `has_child_to_enter`.
    pub(super) fn conduct_lanes(&mut self, lanes: &Lanes, has_child_to_enter: Option<Value>) {
        self.conduct(
            lanes.variant,
            side_by_side(&lanes.lanes, lanes.stop, lanes.row, has_child_to_enter),
        );
    }

    /// A child that is skipped has not finished, and is entered again in the next tick.
    pub(super) fn quorum(
        &mut self,
        site: &Site<'_>,
        successes: Option<&Setting<i32>>,
        failures: &Setting<i32>,
    ) -> Lowered {
        let lanes = self.own_lanes(site, 0);
        let conclude = self.conclude(site, lanes.stop, None);
        let concluded =
            |succeeded: Value, ticked: usize| returning(conclude.call(values![succeeded, ticked]));
        let (quorum, count) = (variable("quorum"), lanes.lanes.len());
        let ty = Type::Runtime("xml::Tally", vec![Type::Number(count)]);
        let tally = self.local(site, Usage::Tally, ty, Value::Runtime("xml::Tally::NEW"));
        let is_open = |child: usize| !Value::Local(tally).method("has_finished", values![child]);
        let decide = |question, ticked| {
            let verdict = quorum.clone().method(question, vec![Value::Local(tally).borrowed()]);
            Step::Nested(if_some(
                "succeeded",
                verdict,
                concluded(variable("succeeded"), ticked),
                Block::default(),
            ))
        };

        let mut steps = vec![
            Step::Let(Pattern::Mutable("quorum"), variable("thresholds")),
            open(lanes.variant),
        ];
        for (position, lane) in lanes.lanes.iter().enumerate() {
            let results = [Status::Success, Status::Failure].into_iter().map(|status| {
                let note = values![position, status == Status::Success];
                (Pattern::Status(status), Step::Do(Value::Local(tally).method("note", note)).into())
            });
            let skipped =
                (Pattern::Status(Status::Skipped), Step::Do(quorum.clone().ask("skip")).into());
            let arms = results.chain([skipped, (Pattern::Any, Block::default())]);
            steps.push(when(is_open(position), select(lane.call(lane.tick, Vec::new()), arms)));
            steps.extend(successes.map(|_| decide("verdict", position + 1)));
        }
        steps.push(when(quorum.clone().ask("is_skipped"), lanes.finish(site, Status::Skipped)));
        steps.extend(successes.is_none().then(|| decide("verdict_of_all", count)));

        let faulty = || concluded(false.into(), 0);
        let tick = |successes: Value| {
            let tick = |failures| {
                let thresholds =
                    checked(site, runtime("xml::Quorum::new", values![count, successes, failures]));
                if_some("thresholds", thresholds, site.running().after(steps), faulty())
            };
            with_setting(site, ("failures", failures), tick, faulty())
        };
        let tick = with_setting(
            site,
            ("successes", successes.unwrap_or(&Setting::Fixed(-1))),
            tick,
            faulty(),
        );
        let waits =
            when(is_waiting(site), concluded(state("mark", Vec::new()).ask("has_succeeded"), 0));
        let resume = self.place(site, "resume", tick.after([waits]));

        let is_due =
            (0..).zip(&lanes.lanes).map(|(child, lane)| lane.is_idle().and(is_open(child)));
        self.conduct_lanes(&lanes, Some(any(is_due)));
        let cleared = [Step::Reset(tally), lanes.begin()];
        Lowered::new(Block::from(resume).after(cleared), vec![Case::new(lanes.variant, resume)])
    }

    /// While the condition runs, so may a branch. After waiting for a holder, it asks again.
    pub(super) fn while_do_else(&mut self, site: &Site<'_>) -> Lowered {
        let lanes = self.own_lanes(site, 0);
        let (condition, branches) = (&lanes.lanes[0], &lanes.lanes[1..]);
        let interrupt = |lane: &Lane| {
            let interruption = lane.interrupt.call_on(
                lane.variable(),
                probe_by(site),
                values![halt_below(site.row, site), false],
            );
            select(
                interruption,
                [
                    (Pattern::unit("Interruption::Holding"), site.running()),
                    (Pattern::Any, Block::default()),
                ],
            )
        };
        let take = |taken: Option<usize>, otherwise: Status| {
            let others =
                branches.iter().enumerate().filter(|&(position, _)| Some(position) != taken);
            let cleared = others.map(|(_, lane)| when(!lane.is_idle(), interrupt(lane)));
            let Some(lane) = taken.and_then(|position| branches.get(position)) else {
                return lanes.finish(site, otherwise).after(cleared);
            };
            let finished =
                self.results().iter().map(|&it| (Pattern::Status(it), lanes.finish(site, it)));
            select(
                lane.call(lane.tick, Vec::new()),
                finished.chain([(Pattern::Any, site.running())]),
            )
            .after(cleared)
        };
        let arms =
            [(Status::Success, Some(0)), (Status::Failure, Some(1)), (Status::Skipped, None)];
        let arms = arms.into_iter().filter(|(status, _)| self.results().contains(status));
        let arms = arms.map(|(status, taken)| (Pattern::Status(status), take(taken, status)));
        let undecided = (Pattern::Any, site.running().after(branches.iter().map(Lane::report)));
        let waits = branches.iter().map(|lane| {
            when(lane.variable().method("waits_for", values![site.row]), interrupt(lane))
        });
        let resume = select(condition.call(condition.tick, Vec::new()), arms.chain([undecided]));
        let resume = resume.after(waits).after([open(lanes.variant)]);
        let resume = self.place(site, "resume", resume);
        self.conduct_lanes(&lanes, Some(condition.is_idle()));
        Lowered::new(
            Block::from(resume).after([lanes.begin()]),
            vec![Case::new(lanes.variant, resume)],
        )
    }
}

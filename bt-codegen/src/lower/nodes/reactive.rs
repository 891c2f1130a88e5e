//! `ReactiveSequence` and `ReactiveFallback`.

use crate::lower::builder::Builder;
use crate::lower::site::{Case, Lowered, Site};
use crate::lower::stopping::halt_below;
use crate::plan::{
    Block, Exit, FunctionId, Pattern, Status, Step, Trait, Type, Value, Variants, assign, branch,
    give, probe, returning, runtime, select, state, values, variable, when,
};
use crate::syntax::{Op, Outcome};

impl Builder<'_> {
    /// One place serves entry and later ticks: it goes through the children in a straight line, and
    /// each that can run asks whether it is the state.
    pub(super) fn reactive(&mut self, site: &Site<'_>, onward: Outcome) -> Lowered {
        // An earlier child runs for a moment beside the later one.
        self.side_by_side.insert(site.row);
        let decisive = onward.opposite();
        let (mut children, mut exits) = (Vec::new(), Vec::new());
        for child in site.children() {
            let decide = self.declare(&child, "decide");
            let child = match child.node.node.op {
                Op::Condition(_) => child.leaving(onward.into(), Exit::Next).on(decisive, decide),
                _ => child.returning(),
            };
            children.push(self.node(&child));
            exits.push(decide);
        }
        let Some(last) = children.last().map(|child| child.states.clone()) else {
            return Lowered::instant(site.finish(onward));
        };
        let after = |child: &Lowered| Variants {
            indices: child.states.indices.end..last.indices.end,
            ..last
        };
        let (states, rechecked) = (children[0].states.through(&last), after(&children[0]));

        let mut steps = Vec::new();
        for ((child, lowered), decide) in site.children().zip(children).zip(exits) {
            let has_later = !after(&lowered).is_empty();
            let halt = when(
                !state("is_idle", Vec::new()),
                self.halt_later(site, &child, decisive.into(), Value::State),
            );
            self.define(decide, site.finish(decisive).after(has_later.then_some(halt)));
            steps.push(Step::Nested(match child.node.node.op {
                Op::Condition(_) => lowered.enter,
                _ => {
                    let status = self.poll(site, &child, lowered, has_later);
                    let decided = (Pattern::Status(decisive.into()), decide.into());
                    let running = (Pattern::Status(Status::Running), site.running());
                    select(status, [running, decided, (Pattern::Any, Block::default())])
                }
            }));
        }
        self.need(site, &rechecked, Value::Runtime("Wake::POLL"));
        let body = self.in_turn(site, steps, site.finish(onward));
        let poll = self.place(site, "poll", body);
        Lowered::new(poll.into(), Case::all(&states, poll))
    }

    /// Ticks one child, and gives its status.
    fn poll(
        &mut self,
        site: &Site<'_>,
        child: &Site<'_>,
        lowered: Lowered,
        has_later: bool,
    ) -> Value {
        let (is_active, resume) = (lowered.is_active(), lowered.resume());
        let mut enter = self.place(child, "tick_afresh", lowered.enter);
        if lowered.states.is_empty() {
            return enter.call(Vec::new());
        }
        if has_later {
            enter = self.displace(site, child, enter);
        }
        let resume = self.place(child, "tick_again", resume);
        branch(is_active, give(resume.call(Vec::new())), give(enter.call(Vec::new()))).into()
    }

    /// A child's tick comes before the halt of a later one, so it is entered in a lane of its own.
    fn displace(&mut self, site: &Site<'_>, child: &Site<'_>, enter: FunctionId) -> FunctionId {
        let (fresh, status) = (variable("fresh"), variable("status"));
        let idle = Value::Item(Type::Enum(site.lane), Trait::Plain("Lane"), "IDLE");
        let halt = when(
            !fresh.clone().ask("is_idle"),
            self.halt_later(site, child, Status::Running, fresh.clone()),
        );
        let swap = runtime("swap", vec![Value::State, fresh.clone().lent()]);
        let body = returning(&status).after([
            Step::Let(Pattern::Mutable("fresh"), idle),
            assign("status", enter.call_on(fresh, Value::Probe, Vec::new())),
            when(status.infix("==", Status::Running), vec![swap.into(), halt]),
        ]);
        self.procedure(child, "displace", [], Type::Status, body)
    }

    fn halt_later(
        &mut self,
        site: &Site<'_>,
        child: &Site<'_>,
        status: Status,
        lane: Value,
    ) -> Vec<Step> {
        let stop = self.draft(site.lane).lane.stop;
        vec![
            probe("decided", values![site.row, child.row, status.told()]),
            stop.call_on(
                lane,
                crate::lower::stopping::probe_by(site),
                vec![halt_below(site.row, site)],
            )
            .into(),
        ]
    }
}

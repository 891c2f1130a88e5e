//! `ReactiveSequence` and `ReactiveFallback`.

use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::site::{Lowered, Site};

use crate::plan::{
    Block, Exit, FunctionId, Inlining, Pattern, Status, Step, Trait, Type, Value, Variants, assign,
    branch, give, probe, returning, runtime, select, values, variable, when,
};
use crate::syntax::{Op, Outcome};

impl Builder<'_> {
    /// One place serves entry and later ticks: it goes through the children in a straight line, and
    /// each that can run asks whether it is the state.
    pub(super) fn reactive(&mut self, site: &Site<'_>, onward: Outcome) -> Lowered {
        self.reactive_noting(site, onward, [None, None], site.finish(onward))
    }

    /// Each tick begins with `begin`, a child that gives `onward` is followed by `note`, and after the
    /// last comes `end`.
    pub(super) fn reactive_noting(
        &mut self,
        site: &Site<'_>,
        onward: Outcome,
        [begin, note]: [Option<Step>; 2],
        end: Block,
    ) -> Lowered {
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

        let mut steps = Vec::from_iter(begin);
        for ((child, lowered), decide) in site.children().zip(children).zip(exits) {
            let later = after(&lowered);
            let halt = self.halt_later(site, &child, &later, decisive.into(), Value::State);
            self.define(decide, site.finish(decisive).after(halt));
            steps.push(Step::Nested(match child.node.node.op {
                Op::Condition(_) => lowered.enter,
                _ => {
                    let status = self.poll(site, &child, lowered, &later);
                    let decided = (Pattern::Status(decisive.into()), decide.into());
                    let running = (Pattern::Status(Status::Running), site.running());
                    let noted =
                        note.clone().map(|note| (Pattern::Status(onward.into()), note.into()));
                    select(
                        status,
                        [running, decided]
                            .into_iter()
                            .chain(noted)
                            .chain([(Pattern::Any, Block::default())]),
                    )
                }
            }));
        }
        self.need(site, &rechecked, Value::Runtime("Wake::POLL"));
        let body = self.in_turn(site, steps, end);
        let poll = self.place(site, "poll", body);
        if site.node.children.iter().all(|child| child.children.is_empty())
            && states.indices.len() <= 2
        {
            self.plan.functions[poll].inlining = Inlining::Always;
        }
        Lowered::new(poll.into(), Case::all(&states, poll))
    }

    /// Ticks one child, and gives its status.
    fn poll(
        &mut self,
        site: &Site<'_>,
        child: &Site<'_>,
        lowered: Lowered,
        later: &Variants,
    ) -> Value {
        let (is_active, resume) = (lowered.is_active(), lowered.resume());
        let mut enter = self.in_line(child, "tick_afresh", lowered.enter);
        if lowered.states.is_empty() {
            return enter.call(Vec::new());
        }
        if !later.is_empty() {
            enter = self.displace(site, child, later, enter);
        }
        let resume = self.in_line(child, "tick_again", resume);
        branch(is_active, give(resume.call(Vec::new())), give(enter.call(Vec::new()))).into()
    }

    /// The optimiser takes a call that follows many conditions for a rare one, and leaves it a call.
    fn in_line(&mut self, child: &Site<'_>, verb: &str, body: Block) -> FunctionId {
        let function = self.procedure(child, verb, [], Type::Status, body);
        self.plan.functions[function].inlining = Inlining::Always;
        function
    }

    /// A child's tick comes before the halt of a later one, so it is entered in a lane of its own.
    fn displace(
        &mut self,
        site: &Site<'_>,
        child: &Site<'_>,
        later: &Variants,
        enter: FunctionId,
    ) -> FunctionId {
        let (fresh, status) = (variable("fresh"), variable("status"));
        let idle = Value::Item(Type::Enum(site.lane), Trait::Plain("Lane"), "IDLE");
        let halt = self.halt_later(site, child, later, Status::Running, fresh.clone());
        let swap = runtime("swap", vec![Value::State, fresh.clone().lent()]);
        let body = returning(&status).after([
            Step::Let(Pattern::Mutable("fresh"), idle),
            assign("status", enter.call_on(fresh, Value::Probe, Vec::new())),
            when(
                status.infix("==", Status::Running),
                Vec::from_iter([swap.into()].into_iter().chain(halt)),
            ),
        ]);
        self.in_line(child, "displace", body)
    }

    /// Halts what `lane` has of the `later` states, since `child` has returned `status`.
    fn halt_later(
        &mut self,
        site: &Site<'_>,
        child: &Site<'_>,
        later: &Variants,
        status: Status,
        lane: Value,
    ) -> Option<Step> {
        if later.is_empty() {
            return None;
        }
        let cause = probe("decided", values![site.row, child.row, status.told()]);
        Some(when(!lane.clone().ask("is_idle"), vec![cause, self.halt_among(site, later, lane)]))
    }
}

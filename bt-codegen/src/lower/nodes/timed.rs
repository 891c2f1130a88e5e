//! `Wait`, `Timeout`, `Cooldown` and `Service`.

use super::leaves::suspend;
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::leave;
use crate::lower::site::{Lowered, Readiness, Site};
use crate::lower::stopping::is_waiting;
use crate::plan::{
    Access, Block, Body, ExpressionId, LocalId, Status, Step, Type, Usage, Value, assign, branch,
    probe, returning, runtime, set, some, state, values, variable, when,
};
use crate::syntax::{Expr, Length};

const PAST: Value = Value::Runtime("Deadline::PAST");

/// The function that reads the context's clock.
pub(super) struct Clock(ExpressionId);

impl Clock {
    pub(super) fn start(&self, deadline: LocalId, length: Value) -> Step {
        Value::Local(deadline)
            .method("start", vec![Value::Context, Value::UserFunction(self.0), length])
            .into()
    }

    pub(super) fn is_up(&self, deadline: LocalId) -> Value {
        Value::Local(deadline).method("is_up", vec![Value::Context, Value::UserFunction(self.0)])
    }

    fn now(&self) -> Value {
        Value::User(self.0, Vec::new())
    }
}

impl Builder<'_> {
    pub(super) fn wait(&mut self, site: &Site<'_>, length: &Length) -> Lowered {
        let (deadline, clock) = (self.deadline(site), self.clock(site));
        let start = clock.start(deadline, self.length(site, "length", length));
        let variant = self.variant(site, "", Vec::new());
        self.conduct(variant, Conduct::waking(Value::Local(deadline).ask("wake")));
        let is_over = clock.is_up(deadline);
        let enter = branch(is_over.clone(), site.succeed(), suspend(site, variant)).after([start]);
        let resume = branch(is_over, site.succeed().after([leave()]), site.running());
        let case = Case::new(variant, self.place(site, "resume", resume));
        self.restarting(site, Lowered::new(enter, vec![case]))
    }

    pub(super) fn timeout(&mut self, site: &Site<'_>, length: &Length) -> Lowered {
        let (deadline, clock) = (self.deadline(site), self.clock(site));
        let start = clock.start(deadline, self.length(site, "length", length));
        self.on_resume(site, vec![start.clone()]);

        let mut abort = self.abort(site, variable("ticked"), site.fail());
        if self.is_loaded() {
            // Format 1 has no deadline for a holder that has begun to wind down, and loads as equal.
            abort = abort.after([when(
                !variable("ticked"),
                set(deadline, Value::Runtime("Deadline::NEVER")),
            )]);
        }
        let abort =
            self.procedure(site, "abort", [("ticked", Type::BOOL)], site.output.clone(), abort);
        let abort = |ticked: bool| returning(abort.call(values![ticked]));
        let expire = |ticked| abort(ticked).after([probe("timed_out", values![site.row])]);
        let is_up = clock.is_up(deadline);
        let settle =
            self.place(site, "settle", branch(is_up.clone(), expire(true), site.running()));
        let child = self.node(&site.child(0).on(Status::Running, settle).interruptible(true));

        let resume = child.resume().after([
            when(is_waiting(site), abort(false)),
            when(state("holds", Vec::new()).and(is_up), expire(false)),
        ]);
        let resume = self.place(site, "resume", resume);
        self.need(site, &child.states, Value::Local(deadline).ask("wake"));
        Lowered::new(child.enter.after([start]), Case::all(&child.states, resume))
    }

    pub(super) fn cooldown(&mut self, site: &Site<'_>, length: &Length) -> Lowered {
        let (ready_at, clock) =
            (self.memory(site, Usage::ReadyAt, Type::named("Deadline"), PAST), self.clock(site));
        let (evaluate, length) = self.kept_length(site, Usage::Length, length);
        self.on_resume(site, Vec::from_iter(evaluate.clone()));
        let cool = clock.start(ready_at, length);
        let cooled = |status| Some(site.finish(status).after([cool.clone()]));
        let child = self.with_bindings(site, site.child(0), None, cooled);
        self.on_halt(site, vec![cool]);

        let is_ready = clock.is_up(ready_at);
        let enter = branch(is_ready.clone(), child.enter.after(evaluate), site.fail());
        let readiness = Readiness {
            is_ready,
            ready_at: some(ready_at),
            is_on_clock: true,
            reads_locals: false,
        };
        Lowered { readiness: Some(readiness), ..Lowered::new(enter, child.cases) }
    }

    pub(super) fn service(
        &mut self,
        site: &Site<'_>,
        work: &Expr,
        every: &Length,
        jitter: Option<&Length>,
    ) -> Lowered {
        let serve =
            self.expression(site, "serve", Access::Mutable, Type::UNIT, Body::Effect(work.clone()));
        let (serve, deadline) = (Step::Do(Value::User(serve, Vec::new())), self.deadline(site));
        let (evaluate, mut interval) = self.kept_length(site, Usage::Length, every);
        let mut evaluate = Vec::from_iter(evaluate);
        if let Some(jitter) = jitter {
            let (also, jitter) = self.kept_length(site, Usage::Jitter, jitter);
            evaluate.extend(also);
            interval = runtime("jitter", vec![interval, jitter, self.draw(site)]);
        }
        self.on_resume(site, [&evaluate[..], &[set(deadline, PAST)]].concat());
        let (look, now) = (assign("now", self.clock(site).now()), variable("now"));
        let schedule = set(deadline, runtime("Deadline::after", values![&now, interval]));
        let child = self.node(&site.child(0));

        let serve_if_due = when(
            Value::Local(deadline).method("has_passed", vec![now]),
            vec![serve.clone(), schedule.clone()],
        );
        let resume = self.place(site, "resume", child.resume().after([look.clone(), serve_if_due]));
        self.need(site, &child.states, Value::Local(deadline).ask("wake"));
        let enter: Block =
            child.enter.after([look, serve].into_iter().chain(evaluate).chain([schedule]));
        Lowered::new(enter, Case::all(&child.states, resume))
    }

    pub(super) fn clock(&mut self, site: &Site<'_>) -> Clock {
        Clock(self.ask_context(site, "now", "Clock::now", Access::Shared, "Duration"))
    }

    pub(super) fn deadline(&mut self, site: &Site<'_>) -> LocalId {
        self.local(site, Usage::Deadline, Type::named("Deadline"), PAST)
    }

    fn length(&mut self, site: &Site<'_>, verb: &str, length: &Length) -> Value {
        match length {
            Length::Literal(length) => runtime(
                "Duration::new",
                values![Value::Number(length.as_secs()), length.subsec_nanos()],
            ),
            Length::Computed(length) => self.read(site, verb, "Duration", length),
        }
    }

    /// A duration that is used after entry: the step that evaluates it, and its value from then on.
    fn kept_length(
        &mut self,
        site: &Site<'_>,
        usage: Usage,
        length: &Length,
    ) -> (Option<Step>, Value) {
        let value = self.length(site, usage.name(), length);
        // A saved node keeps its duration, whatever the tree that loads it says.
        if matches!(length, Length::Literal(_)) && !self.is_saved() {
            return (None, value);
        }
        let local =
            self.local(site, usage, Type::named("Duration"), Value::Runtime("Duration::ZERO"));
        (Some(set(local, value)), local.into())
    }
}

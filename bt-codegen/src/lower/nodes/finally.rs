//! `Finally`, the one node that goes on working while it is stopped.

use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::{Conduct, Lane};
use crate::lower::lane_functions::{IDLE, leave, open, take_state};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::own_mark;
use crate::plan::{
    Block, FunctionId, LocalId, Pattern, Status, Step, Type, Usage, Value, VariantId, assign,
    branch, give, returning, runtime, select, set, some, values, variable, when,
};

/// One of the two children, and the state in which it runs.
struct Phase {
    lane: Lane,
    variant: VariantId,
}

impl Phase {
    fn begin(&self) -> Step {
        take_state(self.variant, values![IDLE, 0_u32])
    }

    fn tick(&self) -> Value {
        self.lane.call(self.lane.tick, Vec::new())
    }

    fn restore(&self) -> Block {
        vec![self.begin(), open(self.variant), self.lane.call(self.lane.restore, Vec::new()).into()]
            .into()
    }

    fn conduct(&self, stop: Block) -> Conduct {
        let (mark, wake) = (Some(own_mark()), Some(self.lane.wake()));
        Conduct {
            stop: Some(stop),
            holds: Some(true.into()),
            mark,
            wake,
            report: vec![self.lane.report()],
        }
    }
}

/// A clean-up is owed no tick beyond those that it asks for, so its mark is never pending.
fn marking(how: Value) -> Value {
    let stop = variable("stop").method("with", vec![Value::Runtime("Pass::Wind")]);
    stop.method("mark", vec![variable("mark"), how])
}

impl Builder<'_> {
    pub(super) fn finally(&mut self, site: &Site<'_>) -> Lowered {
        let Ok(lanes) = <[Lane; 2]>::try_from(self.kept_lanes(site, false)) else {
            return Lowered::instant(site.fail());
        };
        let mut suffixes = ["Main", "Cleanup"].into_iter();
        let [main, cleanup] = lanes.map(|lane| {
            let fields = vec![lane.as_field(), self.mark_field()];
            Phase { variant: self.variant(site, suffixes.next().unwrap_or_default(), fields), lane }
        });
        // What `main` came to. It is `None` if that was stopped.
        let result =
            self.progress(site, Usage::Result, Type::BOOL.optional(), Value::Runtime("None"));

        let running = (Pattern::Status(Status::Running), site.running());
        let finish = site.succeed_if(Value::Local(result).infix("==", some(true))).after([leave()]);
        let clean_up = select(cleanup.tick(), [running.clone(), (Pattern::Any, finish)]);
        let clean_up = self.place(site, "clean_up", clean_up.after([open(cleanup.variant)]));
        let succeeded = some(variable("status").infix("!=", Status::Failure));
        let finished = Block::from(clean_up).after([set(result, succeeded), cleanup.begin()]);
        let work = select(main.tick(), [running, (Pattern::Variable("status"), finished)]);
        let work = self.place(site, "resume", work.after([open(main.variant)]));

        let stop_cleanup = self.stop_cleanup(site, &cleanup, result);
        let pass = |ticks: Value| give(stop_cleanup.call(vec![variable("stop"), ticks]));
        let stop_main = branch(
            variable("stop").ask("releases").or(!main.lane.is_idle()),
            give(marking(Value::Runtime("None"))),
            pass(true.into()).after([cleanup.begin()]),
        );
        let stop_main =
            stop_main.after([main.lane.call(main.lane.stop, vec![variable("stop")]).into()]);
        self.conduct(main.variant, main.conduct(stop_main));
        self.conduct(cleanup.variant, cleanup.conduct(pass(variable("stop").ask("winds"))));

        let mut cases = vec![Case::new(main.variant, work), Case::new(cleanup.variant, clean_up)];
        if site.kept.is_some() {
            let (suspend, case) = self.suspended(site, Block::from(work));
            let unfinished =
                branch(Value::Local(result).ask("is_some"), cleanup.restore(), main.restore());
            let was_halted =
                variable("place").field("how").infix("==", Value::Runtime("End::Halted"));
            self.on_restore(site, branch(was_halted, unfinished, suspend));
            cases.push(case);
        }
        Lowered::new(Block::from(work).after([Step::Reset(result), main.begin()]), cases)
    }

    /// One pass of a stop, in which the clean-up gets an ordinary tick if it `ticks`.
    fn stop_cleanup(&mut self, site: &Site<'_>, cleanup: &Phase, result: LocalId) -> FunctionId {
        let lane = &cleanup.lane;
        // After an unfinished `main` the clean-up is to run again, so no `Resumable` keeps its place.
        let inner = variable("stop").method("within", values![lane.root]);
        let stop = branch(Value::Local(result).ask("is_some"), give(variable("stop")), give(inner));
        let halt = returning(some(Value::Runtime("End::Halted")));
        let halt = halt.after([
            assign("stop", stop.into()),
            lane.call(lane.stop, vec![variable("stop")]).into(),
        ]);
        let body =
            returning(marking(runtime("ended_if", values![lane.is_idle(), result]))).after([
                open(cleanup.variant),
                when(variable("ticks"), Step::Do(cleanup.tick())),
                when(variable("stop").ask("halts"), halt),
            ]);
        let parameters = [("stop", Type::named("Stop")), ("ticks", Type::BOOL)];
        self.procedure(site, "stop", parameters, Type::named("End").optional(), body)
    }
}

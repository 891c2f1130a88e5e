//! `@` nodes. The runtime's `ControlNode` has the rules; this gives it the children.
//!
//! The node lies in the memory between runs, and in the state during one.

use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::{Conduct, Lane};
use crate::lower::lane_functions::{IDLE, earliest, ending, open};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{marking, own_mark};
use crate::plan::{
    Block, Field, Inlining, LocalId, Pattern, Role, Source, Step, StoredId, Trait, Type, Usage,
    Value, any, assign, give, if_some, returning, runtime, set, some, values, variable, when,
};
use crate::syntax::{Expr, Stored};

/// Steps before and after the calls of the node, which see it as `control`.
#[derive(Default)]
pub struct Around {
    pub step: [Option<Step>; 2],
    pub end: [Option<Step>; 2],
}

impl Builder<'_> {
    pub(super) fn custom(&mut self, site: &Site<'_>, node: &Stored<Vec<Expr>>) -> Lowered {
        let stored = self.stored(&node.ty, Role::Control);
        let kept = self.kept_control(site, stored);
        let (built, _) =
            self.built(site, stored, Source::New(node.ty.clone(), node.source.clone()));
        let build = when(Value::Local(kept).ask("is_none"), set(kept, some(built)));
        self.control(site, stored, kept, Some(build), Around::default())
    }

    pub(super) fn kept_control(&mut self, site: &Site<'_>, stored: StoredId) -> LocalId {
        self.memory(site, Usage::Control, Type::Stored(stored).optional(), Value::Runtime("None"))
    }

    /// `build` puts the node into `kept`, unless it is there on entry.
    pub(super) fn control(
        &mut self,
        site: &Site<'_>,
        stored: StoredId,
        kept: LocalId,
        build: Option<Step>,
        around: Around,
    ) -> Lowered {
        let Around { step: [before_step, after_step], end: [before_end, after_end] } = around;
        let (control, progress) = (variable("control"), variable("progress"));
        let call = |method, arguments| {
            Value::Item(Type::Stored(stored), Trait::ForContext("ControlNode"), method)
                .apply(arguments)
        };
        let handed = self.handed(site);
        let lanes = &handed.lanes;

        let sizes = vec![Type::Number(lanes.len()), Type::Number(lanes.len() / 8 + 1)];
        let own = [
            Field::new("control", Type::Stored(stored)),
            Field::new("progress", Type::Runtime("Progress", sizes)),
        ];
        let fields =
            own.into_iter().chain(lanes.iter().map(Lane::as_field)).chain([self.mark_field()]);
        let variant = self.variant(site, "", fields.collect());
        let fields = [
            values![&control, Value::Runtime("Progress::START")],
            vec![IDLE; lanes.len()],
            values![0_u32],
        ];
        let start = [
            Step::Let(
                Pattern::some("control"),
                call("start", vec![Value::Local(kept).lent(), Value::Context]),
            ),
            set(Value::State.pointee(), Value::Variant(variant, fields.concat())),
        ];
        let start = self.start(site, Vec::new(), build.into_iter().chain(start).collect());

        let arguments = values![
            &control,
            variable("pass"),
            &progress,
            handed.value(),
            Value::Context,
            Value::Probe,
            site.row
        ];
        let unheard = lanes.iter().enumerate();
        let unheard = unheard.map(|(index, lane)| {
            when(progress.clone().method("passed_over", values![index]), lane.report())
        });
        let describe = Step::Do(call("describe", values![&control, Value::Probe, site.row]));
        let report = when(
            runtime("is_a_tick", vec![variable("pass")]),
            Vec::from_iter(unheard.chain([describe])),
        );
        let step = [
            Some(open(variant)),
            before_step,
            Some(assign("how", call("step", arguments))),
            after_step,
            Some(report),
        ];
        let step = returning(variable("how")).after(step.into_iter().flatten());
        let how = Type::named("End");
        let step = self.procedure(
            site,
            "step",
            [("pass", Type::named("Pass").optional())],
            how.clone().optional(),
            step,
        );
        self.plan.functions[step].inlining = Inlining::Always;

        let end = call(
            "end",
            values![&control, Value::Local(kept).lent(), Value::Context, variable("how")],
        );
        let end = ending(
            vec![variant],
            Vec::from_iter([before_end, Some(end.into()), after_end].into_iter().flatten()),
        );
        let end = self.procedure(site, "end", [("how", how)], Type::UNIT, end);
        let end = Step::Do(end.call(vec![variable("how")]));
        let finish = site
            .succeed_if(variable("how").infix("==", Value::Runtime("End::Success")))
            .after([end.clone()]);
        let resume =
            if_some("how", step.call(vec![Value::Runtime("None")]), finish, site.running());
        let resume = self.place(site, "resume", resume);

        let stop = give(variable("how")).after([
            assign("how", step.call(vec![some(variable("stop").field("pass"))])),
            open(variant),
            Step::Nested(if_some("how", marking(variable("how")), end.into(), Block::default())),
        ]);
        let idle = Value::Array(lanes.iter().map(Lane::is_idle).collect());
        let wake = call("wake", values![&control, &progress, idle, own_mark().ask("is_set")]);
        let conduct = Conduct {
            stop: Some(stop),
            holds: Some(any([call("holds", vec![control, progress])]
                .into_iter()
                .chain(lanes.iter().map(Lane::holds)))),
            mark: Some(own_mark()),
            wake: Some(earliest([wake].into_iter().chain(lanes.iter().map(Lane::wake)))),
            report: lanes.iter().map(Lane::report).collect(),
        };
        self.conduct(variant, conduct);
        self.restarting(
            site,
            Lowered::new(Block::from(resume).after([start]), vec![Case::new(variant, resume)]),
        )
    }
}

//! `use`, and `Child`, by which a subtree reaches the children that its `use` hands it.

use super::handed::Handed;
use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::{Conduct, Lane};
use crate::lower::lane_functions::{IDLE, earliest, leave, open, take_state};
use crate::lower::site::{Lowered, Readiness, Site};
use crate::lower::stopping::{marking, own_mark};
use crate::plan::{
    Access, Block, Body, ExpressionId, Field, LocalId, Nested, Pattern, Role, Source, Status, Step,
    StoredId, Trait, Type, Usage, Value, assign, give, runtime, select, set, values, variable,
};
use crate::syntax::{Expr, Stored};

struct Use<'a> {
    site: &'a Site<'a>,
    subtree: StoredId,
    memory: LocalId,
    /// The expression that has its `with`.
    gateway: Option<ExpressionId>,
    handed: Handed,
    /// The number of this use, if the subtree is handed the keys.
    instance: Option<Value>,
}

impl Use<'_> {
    fn item(&self, name: &'static str) -> Value {
        Value::Item(Type::Stored(self.subtree), Trait::Plain("Subtree"), name)
    }

    fn probe(&self) -> Value {
        Value::Probe.method("subtree", values![self.site.row])
    }

    /// Hands the subtree a `Call`. Through a gateway, the outcome comes with the time on its clock.
    fn call(&self, call: Value, children: impl FnOnce(&Handed) -> Value) -> Value {
        let memory = Value::Local(self.memory);
        if let Some(gateway) = self.gateway {
            return Value::User(gateway, vec![call, memory.lent(), self.probe()]);
        }
        if let Some(instance) = &self.instance {
            let method =
                Value::Item(Type::Stored(self.subtree), Trait::Plain("xml::CallKeyed"), "call");
            return method.apply(values![
                call,
                memory.lent(),
                Value::Context,
                self.probe(),
                Value::Keys,
                instance
            ]);
        }
        let method = Value::Item(
            Type::Part(self.subtree, "Itself"),
            Trait::ForContext("SubtreeFor"),
            "call",
        );
        let call = |memory: Value, children: Value| {
            method.apply(vec![call, memory.lent(), Value::Context, self.probe(), children.lent()])
        };
        if self.handed.lanes.is_empty() {
            return call(memory, Value::Tuple(Vec::new()));
        }
        // The children need this tree's memory, so the subtree's is taken out of it for the call.
        let lent = variable("lent");
        let steps = [
            Step::Let(
                Pattern::Mutable("lent"),
                runtime("replace", vec![memory.clone().lent(), self.item("MEMORY")]),
            ),
            assign("outcome", call(lent.clone(), children(&self.handed))),
            set(memory, lent),
        ];
        give(variable("outcome")).after(steps).into()
    }
}

impl Builder<'_> {
    pub(super) fn subtree(
        &mut self,
        site: &Site<'_>,
        leaf: &Stored<Vec<Expr>>,
        instance: Option<Value>,
    ) -> Lowered {
        let subtree = self.stored(&leaf.ty, Role::Subtree);
        self.nest(site, Nested::Subtree { subtree, handed: site.node.children.len() });
        let (built, parameters) =
            self.built(site, subtree, Source::New(leaf.ty.clone(), leaf.source.clone()));
        let initial = Value::Item(Type::Stored(subtree), Trait::Plain("Subtree"), "MEMORY");
        let memory = self.memory(site, Usage::Memory, Type::Part(subtree, "Memory"), initial);
        let gateway = leaf.with.clone().map(|part| {
            self.expression(
                site,
                "call",
                Access::Mutable,
                Type::UNIT,
                Body::Gateway { subtree, part },
            )
        });
        let used = Use { site, subtree, memory, gateway, handed: self.handed(site), instance };
        let (lanes, clocks) = (&used.handed.lanes, self.clocks(leaf.with.as_ref()));

        // If only the lane's owner can interrupt it, the subtree's own mark says as much.
        let mark = site.is_interruptible.then(|| self.mark_field());
        let own = [("subtree", "State"), ("subtree_locals", "Locals")];
        let fields =
            own.map(|(name, part)| Field::new(name, Type::Part(subtree, part))).into_iter();
        let fields = fields
            .chain(lanes.iter().map(Lane::as_field))
            .chain(clocks.field())
            .chain(mark.clone());
        let variant = self.variant(site, "", fields.collect());
        let fields = [IDLE, used.item("into_locals").apply(vec![built])]
            .into_iter()
            .chain(vec![IDLE; lanes.len()]);
        let fields = fields.chain(clocks.initial()).chain(mark.as_ref().map(|_| 0_u32.into()));
        let start = vec![set(Value::State.pointee(), Value::Variant(variant, fields.collect()))];
        let start = self.start(site, parameters, start);

        let (state, locals) = (variable("subtree"), variable("subtree_locals"));
        let tick = used.call(runtime("Call::Tick", values![&state, &locals]), Handed::value);
        let outcome = if gateway.is_some() { clocks.compare(tick) } else { tick };
        let resume = self.by_outcome(site, outcome).after([open(variant)]);
        let resume = self.place(site, "resume", resume);

        let stop = runtime("Stop::by_owner", values![variable("stop").field("pass"), 0_u32]);
        let stop = Step::Do(
            used.call(runtime("Call::Stop", values![&state, &locals, stop]), Handed::value),
        );
        let how = runtime("halted_if", vec![state.clone().ask("is_idle")]);
        let needs =
            used.item("needs").apply(values![&state, locals, Value::Local(memory).borrowed()]);
        let report = Step::Do(state.clone().method("report", vec![used.probe()]));
        let conduct = Conduct {
            stop: Some(give(if mark.is_some() { marking(how) } else { how }).after([stop])),
            holds: Some(state.clone().ask("holds")),
            mark: Some(if mark.is_some() { own_mark() } else { state.ask("mark").ask("outside") }),
            wake: Some(earliest(
                [clocks.trust(needs)].into_iter().chain(lanes.iter().map(Lane::wake)),
            )),
            report: [report].into_iter().chain(lanes.iter().map(Lane::report)).collect(),
        };
        self.conduct(variant, conduct);
        let lowered =
            Lowered::new(Block::from(resume).after([start]), vec![Case::new(variant, resume)]);
        Lowered {
            readiness: Some(self.readiness(&used, !clocks.may_differ())),
            ..self.restarting(site, lowered)
        }
    }

    fn readiness(&self, used: &Use<'_>, is_on_clock: bool) -> Readiness {
        let ready_at = used.item("ready_at").apply(vec![Value::Local(used.memory).borrowed()]);
        let answer = used.call(Value::Runtime("Call::IsReady"), Handed::idle_value);
        let is_ready = match used.gateway {
            // The `with` is not evaluated for a subtree that can always start.
            Some(_) => ready_at.clone().ask("is_none").or(is_success(answer.field(0))),
            None => is_success(answer),
        };
        let names =
            used.gateway.is_some_and(|gateway| !self.plan.expressions[gateway].names.is_empty());
        Readiness {
            is_ready,
            ready_at,
            is_on_clock,
            reads_locals: names || used.handed.reads_locals(),
        }
    }

    pub(super) fn handed_child(&mut self, site: &Site<'_>, index: usize) -> Lowered {
        self.plan.children = self.plan.children.max(index + 1);
        self.child_leaves.push((site.row, index));
        // The lane is out of reach between ticks, so the state notes whether it holds.
        let variant =
            self.variant(site, "", vec![Field::new("holds", Type::BOOL), self.mark_field()]);
        let order = |order| Value::Children.method("order", values![index, order, Value::Context]);
        let standing = |field| Value::Children.method("standing", values![index]).field(field);
        let note = set(variable("holds").pointee(), standing("holds"));

        let ticked =
            [open(variant), assign("outcome", order(Value::Runtime("Order::Tick"))), note.clone()];
        let resume = self.by_outcome(site, variable("outcome")).after(ticked);
        let resume = self.place(site, "resume", resume);
        let stop = order(runtime(
            "Order::Stop",
            vec![variable("stop").field("pass"), Value::Probe.ask("stopper")],
        ));
        let conduct = Conduct {
            stop: Some(
                give(marking(runtime("halted_if", vec![!standing("running")])))
                    .after([stop.into(), note]),
            ),
            holds: Some(variable("holds").pointee()),
            mark: Some(own_mark()),
            ..Conduct::waking(Value::Runtime("Wake::NEVER"))
        };
        self.conduct(variant, conduct);

        let enter = Block::from(resume).after([take_state(variant, values![false, 0_u32])]);
        let readiness = Readiness {
            is_ready: is_success(order(Value::Runtime("Order::IsReady"))),
            ready_at: Value::Runtime("None"),
            is_on_clock: true,
            reads_locals: false,
        };
        Lowered {
            readiness: Some(readiness),
            ..self.restarting(site, Lowered::new(enter, vec![Case::new(variant, resume)]))
        }
    }

    /// Takes the edge for an `Outcome`. A tree that knows nothing of skipping takes it for a success.
    fn by_outcome(&self, site: &Site<'_>, outcome: Value) -> Block {
        let outcome = if self.plan.skips { outcome } else { outcome.ask("status") };
        let finished = self
            .results()
            .iter()
            .map(|&it| (Pattern::Status(it), site.finish(it).after([leave()])));
        select(
            outcome,
            [(Pattern::Status(Status::Running), site.running())].into_iter().chain(finished),
        )
    }
}

fn is_success(outcome: Value) -> Value {
    outcome.infix("==", Value::Runtime("Outcome::Success"))
}

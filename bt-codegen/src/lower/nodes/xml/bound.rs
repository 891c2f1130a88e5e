//! The user's nodes, whose ports are wired to keys, and subtrees, which are handed the keys.

use super::keys::{call_at, checked};
use crate::lower::builder::Builder;
use crate::lower::dispatch::{Case, by_status};
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::{ending, open};
use crate::lower::nodes::custom::Around;
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{marking, own_mark};
use crate::plan::{
    Block, Field, Pattern, Role, Step, Trait, Type, Value, assign, branch, give, if_some,
    returning, runtime, select, set, values, variable,
};
use crate::syntax::xml::{Bound, Scope};
use crate::syntax::{Expr, Stored};

fn at_plus(offset: usize) -> Value {
    if offset == 0 { Value::Instance } else { Value::Instance.infix("+", offset) }
}

impl Builder<'_> {
    pub(super) fn bound_action(&mut self, site: &Site<'_>, leaf: &Bound) -> Lowered {
        let [node, bound] =
            [&leaf.node, &leaf.ty].map(|ty| Type::Stored(self.stored(ty, Role::Action)));
        let (action, slot) = (variable("action"), at_plus(leaf.first_slot));
        let method = |name| Value::Item(node.clone(), Trait::ForContext("xml::Leaf"), name);
        let act = |name, action: Value, more: Vec<Value>| {
            let wire = runtime("xml::Wire", vec![action, Value::Keys, Value::Instance]);
            method(name).apply([vec![wire, Value::Context], more].concat())
        };
        let ask = |name| method(name).apply(vec![action.clone().ask("node")]);
        let variant =
            self.variant(site, "", vec![Field::new("action", bound.clone()), self.mark_field()]);

        let built = checked(
            site,
            Value::Item(bound, Trait::Inherent, "leaf").apply(values![
                Value::Keys,
                Value::Instance,
                &slot
            ]),
        );
        let started = returning(true).after([
            act("start", action.clone().lent(), Vec::new()).into(),
            set(Value::State.pointee(), Value::Variant(variant, values![&action, 0_u32])),
        ]);
        let start = select(
            built,
            [
                (Pattern::Runtime("Some", vec![Pattern::Mutable("action")]), started),
                (Pattern::Any, returning(false)),
            ],
        );
        let start = self.procedure(site, "start", [], Type::BOOL, start);

        let end =
            ending(vec![variant], act("end", action.clone().lent(), vec![variable("how"), slot]));
        let end = self.procedure(site, "end", [("how", Type::named("End"))], Type::UNIT, end);
        let end = |how| Step::Do(end.call(vec![how]));
        let [success, failure] = [(site.succeed(), "End::Success"), (site.fail(), "End::Failure")]
            .map(|(finish, how)| finish.after([end(Value::Runtime(how))]));
        let status = act("tick", action.clone(), values![Value::Probe, site.row]);
        let resume = self.place(
            site,
            "resume",
            by_status(status, site.running(), success, failure).after([open(variant)]),
        );

        let stop = give(variable("how")).after([
            assign(
                "how",
                marking(act(
                    "interrupt_pass",
                    action.clone(),
                    vec![variable("stop").field("pass")],
                )),
            ),
            Step::Nested(if_some(
                "how",
                variable("how"),
                end(variable("how")).into(),
                Block::default(),
            )),
        ]);
        let (holds, wake) = (Some(ask("holds")), Some(ask("wake")));
        self.conduct(
            variant,
            Conduct { stop: Some(stop), holds, mark: Some(own_mark()), wake, ..Conduct::PLAIN },
        );
        let enter = branch(start.call(Vec::new()), resume, site.fail());
        self.afresh(site, Lowered::new(enter, vec![Case::new(variant, resume)]))
    }

    pub(super) fn bound_control(&mut self, site: &Site<'_>, control: &Bound) -> Lowered {
        let stored = self.stored(&control.ty, Role::Control);
        let kept = self.kept_control(site, stored);
        let wire = |method, more: Option<Value>| {
            variable("control")
                .method(method, [Value::Keys, Value::Instance].into_iter().chain(more).collect())
        };
        let on_kept = |function| {
            runtime(function, vec![Value::Local(kept).lent(), Value::Keys, Value::Instance])
        };
        let around = Around {
            step: [
                Some(wire("before_step", None).into()),
                Some(assign("how", wire("after_step", Some(variable("how"))))),
            ],
            end: [Some(wire("before_call", None).into()), Some(on_kept("xml::ended").into())],
        };
        let lowered = self.control(site, stored, kept, None, around);
        Lowered::new(
            branch(
                checked(site, on_kept("xml::prepare")).ask("is_some"),
                lowered.enter,
                site.fail(),
            ),
            lowered.cases,
        )
    }

    pub(super) fn keyed_subtree(
        &mut self,
        site: &Site<'_>,
        subtree: &Stored<Vec<Expr>>,
        scope: &Scope,
    ) -> Lowered {
        let at = at_plus(scope.first_use);
        let Lowered { mut enter, cases, .. } =
            self.subtree(site, subtree, self.plan.keyed.map(|_| at.clone()));
        if let Some(presets) = &scope.presets {
            enter =
                branch(call_at(site, presets, at, Vec::new()).ask("is_some"), enter, site.fail());
        }
        Lowered::new(enter, cases)
    }

    /// The root's entry, after the step that sets keys to the tree's parameters.
    pub fn with_parameters_set(&self, site: &Site<'_>, enter: Block) -> Block {
        let Some(set) = &self.tree.extras.sets_parameters else {
            return enter;
        };
        let parameters = (0..self.plan.header.parameters.len()).map(Value::Parameter).collect();
        let failure = site.fail().after([Step::Enter(site.row, site.row)]);
        branch(call_at(site, set, Value::Instance, parameters).ask("is_some"), enter, failure)
    }
}

//! The nodes of `logic!`. A rule is one function, which gives a `Ruling`, wherever it is used.

use proc_macro2::Ident;

use crate::lower::builder::{Builder, Rule, WithinRule};
use crate::lower::dispatch::{Case, by_status};
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::{leave, open, take_state};
use crate::lower::numbered::Numbered;
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::probe_by;
use crate::plan::{
    Access, Block, Body, Exit, Field, Nested, Pattern, Source, Status, Step, Type, Value,
    VariantId, assign, give, probe, returning, runtime, select, set, some, values, variable,
};
use crate::syntax::{Op, callees_first};

/// Makes the action's id count from the root of the caller, whose node at `offset` called its rule.
fn nest(acting: VariantId, offset: u32) -> [Step; 2] {
    let further = variable("action").method("wrapping_add", values![offset.saturating_add(1)]);
    [open(acting), set(variable("action").pointee(), further)]
}

impl Builder<'_> {
    /// The root. An action leaves its id in the state, for observers, and that stays if it runs.
    pub(super) fn logic(&mut self, site: &Site<'_>) -> Lowered {
        let variant = self.variant(site, "", Vec::new());
        self.rules(variant);
        let len = self.rules.get(&0).map_or(0, |rule| rule.len);
        let field = Field::new("action", Type::integer(len.into()));
        self.plan.enums[variant.of].variants[variant.index].fields.push(field);

        let action = runtime("widened", vec![variable("action")]);
        let before = [
            (Pattern::Fields(vec![variant]), give(some(&action))),
            (Pattern::Any, give(Value::Runtime("None"))),
        ];
        let moved =
            |to: Value| Step::Do(probe_by(site).method("moved", vec![variable("before"), to]));
        let [success, failure] = [site.succeed(), site.fail()].map(|it| it.after([leave()]));
        let acted = by_status(variable("status"), site.running(), success.clone(), failure.clone());
        let told = probe("acted", values![&action, variable("status")]);
        let acted = acted.after([moved(some(&action)), told]).after(nest(variant, 0));
        let [yes, no] = [success, failure].map(|it| it.after([moved(Value::Runtime("None"))]));
        let body = self.follow(site, 0, [yes, no, acted]);
        let before = assign("before", select(Value::State, before).into());
        let tick = self.place(site, "follow", body.after([before]));

        let stop =
            give(some(Value::Runtime("End::Halted"))).after([probe("halted", values![&action])]);
        let report = vec![probe("acted", vec![action, Status::Running.told()])];
        self.conduct(variant, Conduct { stop: Some(stop), report, ..Conduct::PLAIN });
        Lowered::new(tick.into(), vec![Case::new(variant, tick)])
    }

    fn rules(&mut self, acting: VariantId) {
        let (rules, own) = (&self.tree.rules, self.plan.outlines.pop());
        self.first_number = 1;
        for index in callees_first(rules) {
            let root = Numbered::new(&rules[index].body);
            let outline = self.outline(rules[index].name.clone(), &root);
            let (mut offsets, mut len) = (Vec::new(), 0_u32);
            root.visit(0, &mut |node, _| {
                offsets.push(len);
                let called = if let Op::Rule(callee) = node.node.op {
                    self.rules.get(&callee)
                } else {
                    None
                };
                len = len.saturating_add(1).saturating_add(called.map_or(0, |rule| rule.len));
            });
            self.within_rule = Some(WithinRule { acting, offsets });

            let truth = |truth| Exit::Return(Value::Runtime(truth));
            let site = Site::root(&root, acting.of).leaving(Status::Success, truth("Ruling::True"));
            let mut site = site.leaving(Status::Failure, truth("Ruling::False"));
            site.output = Type::named("Ruling");
            let body = self.node(&site).enter;
            self.lay_out(&root);
            let function = self.procedure(&site, "rule", [], site.output.clone(), body);
            self.rules.insert(index, Rule { function, outline, len });
            self.first_number += usize::from(root.end);
        }
        self.first_number = 0;
        self.plan.outlines.extend(own);
    }

    /// The id of a node, counting from the root of its rule.
    fn offset(&self, site: &Site<'_>) -> u32 {
        self.within_rule.as_ref().map_or(0, |rule| rule.offsets[usize::from(site.row)])
    }

    pub(super) fn call_rule(&mut self, site: &Site<'_>, rule: usize) -> Lowered {
        let acted = returning(runtime("Ruling::Acted", vec![variable("status")]));
        let nested = self.within_rule.as_ref().map(|it| nest(it.acting, self.offset(site)));
        let acted = acted.after(nested.into_iter().flatten());
        Lowered::instant(self.follow(site, rule, [site.succeed(), site.fail(), acted]))
    }

    /// Calls a rule. `acted` sees the action's `status`.
    fn follow(&mut self, site: &Site<'_>, rule: usize, [yes, no, acted]: [Block; 3]) -> Block {
        let Some(&Rule { function, outline, .. }) = self.rules.get(&rule) else { return no };
        self.nest(site, Nested::Outline(outline));
        let probe = Value::Probe.method("subtree", values![site.row]);
        let acted = (Pattern::Runtime("Ruling::Acted", vec![Pattern::Variable("status")]), acted);
        let arms =
            [(Pattern::unit("Ruling::True"), yes), (Pattern::unit("Ruling::False"), no), acted];
        select(function.call_on(Value::State, probe, Vec::new()), arms)
    }

    pub(super) fn word(&mut self, site: &Site<'_>, word: &Ident) -> Lowered {
        let check = self.expression(
            site,
            "check",
            Access::Mutable,
            Type::BOOL,
            Body::Truth(Source::Method(word.clone())),
        );
        Lowered::instant(site.succeed_if(Value::User(check, Vec::new())))
    }

    pub(super) fn decide(&mut self, site: &Site<'_>, word: &Ident) -> Lowered {
        let status = self.status_of(site, Source::Method(word.clone()));
        let action = Value::from(self.offset(site));
        let note = self.within_rule.as_ref().map(|rule| take_state(rule.acting, vec![action]));
        let acted = returning(runtime("Ruling::Acted", vec![variable("status")]));
        Lowered::instant(acted.after(note).after([assign("status", status)]))
    }
}

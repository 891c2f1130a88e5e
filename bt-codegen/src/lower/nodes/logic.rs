//! The nodes of `logic!`. A rule is one function, which gives a `Ruling`, wherever it is used.

use proc_macro2::Ident;

use super::leaves::by_status;
use crate::lower::builder::{Builder, Rule};
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::{leave, take_state};
use crate::lower::numbered::Numbered;
use crate::lower::site::{Case, Lowered, Site};
use crate::plan::{
    Access, Block, Body, EnumId, Exit, Field, Nested, Pattern, Source, Status, Step, Type, Value,
    assign, give, probe, returning, runtime, select, some, values, variable,
};
use crate::syntax::{self, Op, callees_first};

impl<'t> Builder<'t> {
    pub fn rules(&mut self, rules: &'t [syntax::Rule]) {
        self.first_number = 1;
        for index in callees_first(rules) {
            let root = Numbered::new(&rules[index].body);
            let outline = self.outline(rules[index].name.clone(), &root);
            let mut len = 0_u32;
            self.offsets.clear();
            root.visit(0, &mut |node, _| {
                self.offsets.push(len);
                let called = if let Op::Rule(callee) = node.node.op {
                    self.rules.get(&callee)
                } else {
                    None
                };
                len = len.saturating_add(1).saturating_add(called.map_or(0, |rule| rule.len));
            });

            let truth = |truth| Exit::Return(Value::Runtime(truth));
            let site =
                Site::root(&root, EnumId::ROOT).leaving(Status::Success, truth("Ruling::True"));
            let mut site = site.leaving(Status::Failure, truth("Ruling::False"));
            site.output = Type::named("Ruling");
            let body = self.node(&site).enter;
            self.lay_out(&root);
            let function = self.procedure(&site, "rule", [], site.output.clone(), body);
            self.rules.insert(index, Rule { function, outline, len });
            self.first_number += usize::from(root.end);
        }
        (self.first_number, self.offsets) = (0, vec![0]);
    }

    /// The root. Its state has the id of the action that runs, for observers.
    pub(super) fn logic(&mut self, site: &Site<'_>) -> Lowered {
        let len = self.rules.get(&0).map_or(0, |rule| rule.len);
        let variant = self.variant(site, "", vec![Field::new("action", Type::integer(len.into()))]);
        let (running, action) = (runtime("widened", vec![variable("action")]), variable("action"));
        let before = [
            (Pattern::Fields(vec![variant]), give(some(&running))),
            (Pattern::Any, give(Value::Runtime("None"))),
        ];
        let moved = |to: Value| {
            Step::Do(
                Value::Probe
                    .method("by", values![site.row])
                    .method("moved", vec![variable("before"), to]),
            )
        };

        let suspend = site
            .running()
            .after([take_state(variant, vec![runtime("narrowed", values![&action])])]);
        let acted = by_status(variable("status"), suspend, site.succeed(), site.fail());
        let acted = acted
            .after([moved(some(&action)), probe("acted", values![&action, variable("status")])]);
        let judged = |block: Block| block.after([moved(Value::Runtime("None"))]);
        let body = self.follow(site, 0, [judged(site.succeed()), judged(site.fail()), acted]);
        let tick = self.place(
            site,
            "follow",
            body.after([assign("before", select(Value::State, before).into()), leave()]),
        );

        let stop =
            give(some(Value::Runtime("End::Halted"))).after([probe("halted", values![&running])]);
        let report = vec![probe("acted", vec![running, Status::Running.told()])];
        self.conduct(variant, Conduct { stop: Some(stop), report, ..Conduct::PLAIN });
        Lowered::new(tick.into(), vec![Case::new(variant, tick)])
    }

    pub(super) fn call_rule(&mut self, site: &Site<'_>, rule: usize) -> Lowered {
        let acted =
            returning(runtime("Ruling::Acted", vec![variable("status"), variable("action")]));
        Lowered::instant(self.follow(site, rule, [site.succeed(), site.fail(), acted]))
    }

    /// Calls a rule. `acted` sees the `status` of the `action`, whose id counts from this rule's root.
    fn follow(&mut self, site: &Site<'_>, rule: usize, [yes, no, acted]: [Block; 3]) -> Block {
        let Some(&Rule { function, outline, .. }) = self.rules.get(&rule) else { return no };
        self.nest(site, Nested::Outline(outline));
        let ruling = function.call_on(
            Value::State,
            Value::Probe.method("subtree", values![site.row]),
            Vec::new(),
        );
        let nested = runtime(
            "nested",
            values![self.offsets[usize::from(site.row)].saturating_add(1), variable("action")],
        );
        let fields = vec![Pattern::Variable("status"), Pattern::Variable("action")];
        let acted =
            (Pattern::Runtime("Ruling::Acted", fields), acted.after([assign("action", nested)]));
        select(
            ruling,
            [(Pattern::unit("Ruling::True"), yes), (Pattern::unit("Ruling::False"), no), acted],
        )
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
        Lowered::instant(returning(runtime(
            "Ruling::Acted",
            values![status, self.offsets[usize::from(site.row)]],
        )))
    }
}

//! The nodes of `logic!`. A rule is one function, wherever it is used.

use std::collections::BTreeMap;

use crate::lower::Lowerer;
use crate::lower::site::{Lowered, Site};
use crate::machine::{Case, Content, Exit, FunctionId, Output, Poll, Reply, RuleCall};
use crate::tree::{Role, Row, Status};

#[derive(Default)]
pub struct Rules {
    /// By the row of its body: each rule's function, and its number of nodes with those of the rules that it calls.
    lowered: BTreeMap<Row, (FunctionId, u32)>,
    /// By row: the id of each node, counting from its rule's root and through the rules that it calls.
    offsets: BTreeMap<Row, u32>,
}

impl<'t> Lowerer<'t> {
    /// The root. An action that runs leaves its id in the state, for observers.
    pub(super) fn logic(&mut self, site: &Site<'t>, first: Row) -> Lowered {
        let state = self.state(site, "", Content::Rules { len: 0 });
        for body in self.tree.callees_first(first) {
            let mut len = 0_u32;
            for row in self.tree.rows(body) {
                self.rules.offsets.insert(row, len);
                let called =
                    self.tree.op(row).rule().and_then(|callee| self.rules.lowered.get(&callee));
                len = len.saturating_add(1).saturating_add(called.map_or(0, |&(_, len)| len));
            }
            let truth = |truth| Exit::Return(Reply::Truth(truth));
            let mut root = Site::root(self.tree, body, site.lane)
                .leaving(Status::Success, truth(true))
                .leaving(Status::Failure, truth(false));
            root.output = Output::Ruling;
            let enter = self.node(&root).enter;
            let function = self.function(&root, "rule", Output::Ruling, enter);
            self.rules.lowered.insert(body, (function, len));
            // The first rule comes last.
            self.machine.lanes[site.lane].states[state.index].content = Content::Rules { len };
        }
        let tick = self
            .rule_call(site, first)
            .map_or_else(|| site.fail(), |call| site.follow(Poll::Rules(call, state)));
        let tick = self.label(site, "follow", tick);
        Lowered::new(tick, vec![Case::new(state, tick)])
    }

    pub(super) fn call_rule(&mut self, site: &Site<'_>, body: Row) -> Lowered {
        let call = self
            .rule_call(site, body)
            .map(|call| Exit::Rule(call, Box::new([site.succeed(), site.fail()])));
        Lowered::instant(call.map_or_else(|| site.fail(), Into::into))
    }

    pub(super) fn decide(&mut self, site: &Site<'_>) -> Lowered {
        Lowered::instant(
            Exit::Act { work: site.expr(Role::Work), offset: self.offset(site) }.into(),
        )
    }

    fn rule_call(&self, site: &Site<'_>, body: Row) -> Option<RuleCall> {
        let &(function, _) = self.rules.lowered.get(&body)?;
        Some(RuleCall { node: site.row, function, offset: self.offset(site) })
    }

    fn offset(&self, site: &Site<'_>) -> u32 {
        self.rules.offsets.get(&site.row).copied().unwrap_or(0)
    }
}

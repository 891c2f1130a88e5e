//! `IfThenElse` and `Switch`.

use super::keys::call;
use crate::lower::builder::Builder;
use crate::lower::dispatch::by_position;
use crate::lower::site::{Lowered, Site};
use crate::plan::{Status, if_some, variable};
use crate::syntax::Recheck;
use crate::syntax::xml::Method;

impl Builder<'_> {
    pub(super) fn if_then_else(&mut self, site: &Site<'_>) -> Lowered {
        let entries: Vec<_> =
            site.children().skip(1).map(|branch| self.declare(&branch, "enter")).collect();
        let edges = [Status::Success, Status::Failure].into_iter().zip(&entries);
        let mut condition = self
            .node(&edges.fold(site.child(0), |child, (status, &entry)| child.on(status, entry)));
        for (branch, entry) in site.children().skip(1).zip(entries) {
            let branch = self.node(&branch);
            self.define(entry, branch.enter);
            condition.cases.extend(branch.cases);
        }
        Lowered::new(condition.enter, condition.cases)
    }

    pub(super) fn switch_by_key(&mut self, site: &Site<'_>, choice: &Method) -> Lowered {
        let switch = self.switch(site);
        let children = self.branches(site, true);
        let arms =
            site.children().zip(&children).map(|(child, lowered)| switch.take(&child, lowered));
        let choice = if_some(
            "case",
            call(site, choice),
            by_position(variable("case"), arms.collect()),
            switch.fail(site),
        );
        self.switching(site, &switch, &Recheck { wake: None }, &children, choice)
    }
}

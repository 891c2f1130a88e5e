//! Every `match` on a state.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use super::Emitter;
use super::flow::status;
use super::states::PAGE;
use crate::machine::{Id, Resumed};
use crate::syntax::{Op, Outcome};

/// What a tick does at any of `points`.
pub struct Arm<'a> {
    pub points: &'a [Id],
    pub body: TokenStream,
}

/// An arm as it is written out, with the point of each pattern.
pub struct Case {
    pub patterns: Vec<(Id, TokenStream)>,
    pub body: TokenStream,
}

/// Puts `body` in a closure. The borrow checker's time is quadratic in the length of a function, so
/// a very long one is cut into these.
pub fn apart(body: TokenStream) -> TokenStream {
    code!(__pleach::evaluate(|| #body))
}

impl Emitter<'_> {
    /// The arms that resume whatever runs at or below `id`.
    pub(super) fn resuming(&self, id: Id) -> Vec<Arm<'_>> {
        let mut arms = Vec::new();
        for Resumed { node, points } in self.machine.resumed(id) {
            match self.machine[node].op {
                // Told which child runs, it has no need to look again.
                Op::Reactive(_) => {
                    arms.extend(self.positions(node, |running| self.poll(node, running)))
                }
                Op::Running | Op::Logic => {
                    arms.push(Arm { points, body: self.call("enter", node) })
                }
                _ => arms.push(Arm { points, body: self.call("resume", node) }),
            }
        }
        arms
    }

    pub(super) fn dispatch(&self, id: Id) -> TokenStream {
        self.select(self.resuming(id))
    }

    /// A `match` on a state that is in one of `arms`. The one with the most points is written `_`,
    /// so that nested matches do not list a point once for each level.
    pub(super) fn select(&self, mut arms: Vec<Arm<'_>>) -> TokenStream {
        let widest = (0..arms.len()).max_by_key(|&arm| arms[arm].points.len());
        let otherwise = widest.map_or(status(Outcome::Failure), |widest| arms.remove(widest).body);
        if arms.is_empty() { otherwise } else { self.switch(code!(), self.cases(arms), otherwise) }
    }

    pub(super) fn cases(&self, arms: Vec<Arm<'_>>) -> Vec<Case> {
        let pattern = |&point: &Id| (point, self.ticked_pattern(point, code!(_)));
        let case =
            |Arm { points, body }| Case { patterns: points.iter().map(pattern).collect(), body };
        arms.into_iter().map(case).collect()
    }

    /// A `match` with a body for each of `points`, which finds what the point has in `stored`.
    pub(super) fn at_each(
        &self,
        points: impl IntoIterator<Item = Id>,
        body: impl Fn(Id) -> TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        let case = |point| Case {
            patterns: vec![(point, self.pattern(point, code!(stored)))],
            body: body(point),
        };
        self.switch(code!(), points.into_iter().map(case).collect(), otherwise)
    }

    /// `first` is any arm that is for no point.
    pub(super) fn switch(
        &self,
        first: TokenStream,
        cases: Vec<Case>,
        otherwise: TokenStream,
    ) -> TokenStream {
        let arm = |patterns: &[(Id, TokenStream)], body: &TokenStream| {
            let patterns = patterns.iter().map(|(_, pattern)| pattern);
            code!(#(#patterns)|* => { #body })
        };
        if cases.len() <= 4 * PAGE {
            let arms = cases.iter().map(|case| arm(&case.patterns, &case.body));
            return code!(match state { #first #(#arms)* _ => { #otherwise } });
        }
        let mut pages = BTreeMap::<Id, TokenStream>::new();
        for Case { patterns, body } in &cases {
            for patterns in patterns.chunk_by(|a, b| self.page_start(a.0) == self.page_start(b.0)) {
                pages
                    .entry(self.page_start(patterns[0].0))
                    .or_default()
                    .extend(arm(patterns, body));
            }
        }
        let pages = pages.into_iter().map(|(start, arms)| {
            let (page, body) =
                (self.page_pattern(start), apart(code!(match state { #arms _ => { #otherwise } })));
            code!(#page => #body,)
        });
        code!(match state { #first #(#pages)* _ => { #otherwise } })
    }

    /// An arm for each child that can run, made from its position.
    pub(super) fn positions(
        &self,
        id: Id,
        body: impl Fn(TokenStream) -> TokenStream,
    ) -> Vec<Arm<'_>> {
        let children = self.machine[id].children.iter().enumerate();
        let arm = |(position, &child): (usize, &Id)| Arm {
            points: self.machine.points(child),
            body: body(code!(#position)),
        };
        children.map(arm).filter(|arm| !arm.points.is_empty()).collect()
    }
}

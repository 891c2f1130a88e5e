//! `run`, `let .. = run`, and the user's leaves in XML.

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch};
use crate::lower::site::{Lowered, Site};
use crate::machine::{
    Action, Block, Case, Content, Keeper, Poll, Product, Source, StateId, Step, Test,
};
use crate::tree::Pattern;

impl Lowerer<'_> {
    pub(super) fn run(
        &mut self,
        site: &Site<'_>,
        pattern: Option<Pattern>,
        has_with: bool,
        has_ports: bool,
    ) -> Lowered {
        let keeper = self.keeper(site);
        let product =
            pattern.map(|pattern| Product { bindings: self.bindings(site, pattern), keeper });
        // Most trees are never kept by their users, so they get no further state for that.
        let suspends_for =
            keeper.filter(|&it| it == Keeper::User && product.is_none() && !has_with && !has_ports);
        let state =
            self.state(site, "", Content::Action(Action { has_ports, product, suspends_for }));

        let mut lowered = self.stored(site, state, has_ports);
        if site.source == Source::Own {
            lowered = self.afresh(site, lowered);
        }
        match suspends_for {
            Some(_) => self.on_restore(site, block![Step::Suspend(state)]),
            None => lowered = self.restarting(site, lowered),
        }
        Lowered { binds: product.and_then(|product| product.bindings), ..lowered }
    }

    /// A node that starts what `state` stores, and ticks that until it has a result.
    pub(super) fn stored(&mut self, site: &Site<'_>, state: StateId, has_ports: bool) -> Lowered {
        self.stored_with(site, state, has_ports, site.follow(Poll::Content(state)))
    }

    /// The same, with a `tick` of the caller's.
    pub(super) fn stored_with(
        &mut self,
        site: &Site<'_>,
        state: StateId,
        has_ports: bool,
        tick: Block,
    ) -> Lowered {
        let resume = self.label(site, "resume", tick);
        let enter = match has_ports {
            true => branch(Test::Starts(state), resume, site.fail()),
            false => block![Step::Start(state, site.source) => resume],
        };
        Lowered::new(enter, vec![Case::new(state, resume)])
    }
}

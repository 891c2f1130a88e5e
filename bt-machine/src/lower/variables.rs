//! Adding variables to the machine.

use super::Lowerer;
use super::site::Site;
use crate::machine::{Content, Lifetime, Step, Usage, Variable, VariableId};
use crate::tree::Row;

/// How far the machine had got, so that what a node's descendants add can be found.
#[derive(Clone, Copy)]
pub struct Since {
    variables: usize,
    lanes: usize,
}

impl Lowerer<'_> {
    /// A variable that is alive while the node is active. Whoever enters the node sets it.
    pub fn local(&mut self, site: &Site<'_>, usage: Usage) -> VariableId {
        self.variable(site, usage, Lifetime::Run)
    }

    /// The same, for one that is part of the place which a `Resumable` keeps.
    pub fn progress(&mut self, site: &Site<'_>, usage: Usage) -> VariableId {
        self.variable(site, usage, self.keeper(site).map_or(Lifetime::Run, Lifetime::Progress))
    }

    /// A variable that outlives a run.
    pub fn memory(&mut self, site: &Site<'_>, usage: Usage) -> VariableId {
        self.variable(site, usage, Lifetime::Memory(site.row))
    }

    pub fn variable(&mut self, site: &Site<'_>, usage: Usage, lifetime: Lifetime) -> VariableId {
        self.machine.variables.push(Variable { usage, scope: site.rows(), lifetime })
    }

    pub fn now(&self) -> Since {
        Since { variables: self.machine.variables.count(), lanes: self.machine.lanes.count() }
    }

    /// Resets the `wanted` of the variables that were added `since`.
    pub fn resets(&self, since: Since, wanted: impl Fn(&Variable) -> bool) -> Vec<Step> {
        self.added(since, wanted).map(Step::Reset).collect()
    }

    pub fn added(
        &self,
        since: Since,
        wanted: impl Fn(&Variable) -> bool,
    ) -> impl Iterator<Item = VariableId> {
        let added = self.machine.variables.ids().skip(since.variables);
        added.filter(move |&id| wanted(&self.machine.variables[id]))
    }

    /// Clears all that the node at `site` and those below it remember. They were lowered `since`.
    pub fn forgetting(&self, site: &Site<'_>, since: Since) -> Vec<Step> {
        let first: Row = site.row;
        let own = self.machine.lanes[site.lane]
            .states
            .iter()
            .rev()
            .take_while(|state| state.node >= first);
        let added = self.machine.lanes.values().skip(since.lanes).flat_map(|lane| &lane.states);
        let handed = own.chain(added).filter_map(|state| match state.content {
            Content::Child { position, .. } => Some(Step::ForgetChild(position)),
            _ => None,
        });
        self.resets(since, |it| it.remembered_by() >= Some(first))
            .into_iter()
            .chain(handed)
            .collect()
    }
}

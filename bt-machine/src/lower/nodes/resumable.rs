//! `Resumable`. What the nodes inside one do is in [`places`](crate::lower::places).

use crate::lower::Lowerer;
use crate::lower::blocks::{block, branch};
use crate::lower::site::{Lowered, Site};
use crate::machine::{End, Keeper, Lifetime, Step, Test, Usage};

impl<'t> Lowerer<'t> {
    pub(super) fn resumable(&mut self, site: &Site<'t>) -> Lowered {
        let (mut child, keeper) = (site.child(), Keeper::Resumable(site.row));
        let kept = self.keep_place(&mut child, keeper);
        let (lowered, _) = self.clearing_counts(site, child.clone(), keeper);
        let go_on = block![Step::Call(self.restore(&child, kept)) => lowered.resume()];
        let enter = branch(Test::HasPlace(self.place(kept)), go_on, lowered.enter);
        self.restart_at(site, child.rows(), Some(End::Halted));
        self.restarting(site, Lowered::new(enter, lowered.cases))
    }

    /// Lowers `node`, which clears the counts that `keeper` keeps when it finishes, and then takes the
    /// edges of `outer`. What is remembered is compared and saved as it lies. Also gives the steps that clear.
    pub(super) fn clearing_counts(
        &mut self,
        outer: &Site<'t>,
        node: Site<'t>,
        keeper: Keeper,
    ) -> (Lowered, Vec<Step>) {
        let (since, row) = (self.now(), node.row);
        let exits = Vec::from_iter(
            self.results().iter().map(|&status| (status, self.declare(outer, "clear"))),
        );
        let lowered =
            self.node(&exits.iter().fold(node, |node, &(status, exit)| node.on(status, exit)));
        let cleared = self.resets(since, |it| {
            it.lifetime == Lifetime::Progress(keeper)
                && !it.usage.is_bindings()
                && it.usage != Usage::Place
        });
        for (status, exit) in exits {
            let next = if outer.row == row { outer.edge(status) } else { outer.finish(status) };
            self.define(exit, block![cleared.clone() => next]);
        }
        (lowered, cleared)
    }
}

//! `do`, `Running` and `Yield`.

use crate::lower::Lowerer;
use crate::lower::blocks::block;
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Case, Content, Exit, Poll, Step};
use crate::tree::{Role, Status};

impl Lowerer<'_> {
    pub(super) fn work(&mut self, site: &Site<'_>) -> Lowered {
        let state = self.pause(site, true);
        let edges = Status::ALL.map(|status| {
            let pause = (status == Status::Running).then_some(Step::Take(state));
            block![pause => site.edge(status)]
        });
        let work = Exit::Poll(Poll::Work(site.expr(Role::Work)), Some(site.row), Box::new(edges));
        let work = self.label(site, "do", Block::from(work));
        Lowered::new(work, vec![Case::new(state, block![Step::Leave => work])])
    }

    pub(super) fn running(&mut self, site: &Site<'_>) -> Lowered {
        let state = self.pause(site, false);
        Lowered::new(site.pause_in(state), vec![Case::new(state, site.running())])
    }

    pub(super) fn yielding(&mut self, site: &Site<'_>) -> Lowered {
        let state = self.state(site, "", Content::Pause { polls: true });
        let resume = Case::new(state, block![Step::Leave => site.succeed()]);
        self.restarting(site, Lowered::new(site.pause_in(state), vec![resume]))
    }
}

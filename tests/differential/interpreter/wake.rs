//! When a running node next needs a tick.

use std::time::Duration;

use pleach::{Action, Control, Wake};

use super::Place;
use crate::stage::World;
use crate::trees::{Guard, Kind, Link};

impl Place<'_> {
    pub(super) fn wake(&self, now: Duration) -> Wake {
        let running = self.children.iter().filter(|child| child.running);
        running.map(|child| child.wake(now)).fold(self.own_need(now), Wake::or)
    }

    fn own_need(&self, now: Duration) -> Wake {
        let run = &self.run;
        let is_between_runs = self.children.iter().all(|child| !child.running);
        match self.node.kind {
            _ if run.verdict.is_some() || run.switching => Wake::NEVER,
            Kind::Run(_) | Kind::Let { .. } => {
                run.action.as_ref().map_or(Wake::NEVER, Action::<World>::wake)
            }
            Kind::Custom(_) => self.control_need(),
            _ if run.interrupted => Wake::NEVER,

            Kind::Running => Wake::NEVER,
            Kind::Wait(_) => Wake::at(run.deadline),
            _ if is_between_runs => Wake::POLL,
            Kind::Timeout(_) | Kind::Service { .. } => Wake::at(run.deadline),
            Kind::SimpleParallel if !self.children[1].running => Wake::POLL,
            Kind::ReactiveSequence | Kind::ReactiveFallback if run.at > 0 => Wake::POLL,
            Kind::While { watches: true, sleeps }
            | Kind::Guard(Guard { watches_self: true, sleeps, .. })
            | Kind::Match { watches: true, sleeps, .. }
            | Kind::Priority { sleeps, .. } => watch(sleeps),
            Kind::Utility { watches: true, sleeps, .. } => {
                let ends = run.cooling.iter().map(|&arm| Wake::at(self.children[arm].ready_at()));
                ends.fold(watch(sleeps), Wake::or)
            }
            Kind::Fallback => self.children[..run.fired.unwrap_or(run.at)]
                .iter()
                .map(|earlier| earlier.watcher_need(now))
                .fold(Wake::NEVER, Wake::or),
            _ => Wake::NEVER,
        }
    }

    fn watcher_need(&self, now: Duration) -> Wake {
        let Kind::Guard(Guard { watches_lower: true, sleeps, .. }) = self.node.kind else {
            return self.listener_need();
        };
        match self.children[0].ready_at() {
            // While the condition is false, the end of the cooldown changes nothing.
            ready_at if ready_at <= now || !self.memory.condition => watch(sleeps),
            ready_at => watch(sleeps).or(Wake::at(ready_at)),
        }
    }

    fn listener_need(&self) -> Wake {
        match self.node.kind {
            Kind::On { sleeps, .. } if self.memory.is_cooling => {
                watch(sleeps).or(Wake::at(self.children[0].ready_at()))
            }
            Kind::On { sleeps, .. } => watch(sleeps && self.memory.is_drained),
            Kind::Subtree { link: Link::Use, .. } | Kind::Fallback => {
                self.children.iter().map(Self::listener_need).fold(Wake::NEVER, Wake::or)
            }
            Kind::Child(..) => {
                self.benches[0].borrow().as_ref().map_or(Wake::NEVER, Self::listener_need)
            }
            _ => Wake::NEVER,
        }
    }

    fn control_need(&self) -> Wake {
        let running = (0..self.children.len()).filter(|&index| self.children[index].running);
        let is_settled = self.run.interrupted || running.eq(self.run.ticked.iter().copied());
        let stated = self.memory.control.as_ref().and_then(Control::<World>::wake);
        stated.unwrap_or(if is_settled { Wake::NEVER } else { Wake::POLL })
    }
}

fn watch(sleeps: bool) -> Wake {
    if sleeps { Wake::ON_CHANGE } else { Wake::POLL }
}

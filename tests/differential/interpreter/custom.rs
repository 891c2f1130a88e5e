//! What an `@` node can do with its children.

use std::collections::BTreeSet;

use pleach::Status;
use pleach::observe::Event;
use pleach::shape::NodeId;

use super::stop::Stop;
use super::{Context, Place};
use crate::stage::{Brood, World};

impl Place<'_> {
    /// Ticks the user's node, or winds it down if there is an `interrupter`.
    pub(super) fn steer(&mut self, interrupter: Option<Stop>, cx: &mut Context) -> Status {
        self.run.had_turn = true;
        self.run.ticked.clear();
        let mut brood = Interpreted {
            children: &mut self.children,
            ticked: &mut self.run.ticked,
            owner: self.id,
            interrupter,
            cx,
        };
        let control = self.memory.control.as_mut().expect("built on entry");
        let status = control.steer(&mut brood, interrupter.is_some());

        let goes_on = status == Status::Running && interrupter.is_none();
        for (index, child) in self.children.iter().enumerate() {
            if goes_on && !self.run.ticked.contains(&index) {
                child.linger(cx);
            }
        }
        status
    }

    /// Reports all that still runs in a child that was left alone.
    fn linger(&self, cx: &mut Context) {
        if self.running {
            self.children.iter().for_each(|child| child.linger(cx));
            self.report(Event::Returned(Status::Running), cx);
        }
    }
}

struct Interpreted<'a, 'b, 'c> {
    children: &'a mut [Place<'c>],
    ticked: &'a mut BTreeSet<usize>,
    owner: Option<NodeId>,
    interrupter: Option<Stop>,
    cx: &'a mut Context<'b>,
}

impl Brood for Interpreted<'_, '_, '_> {
    fn world(&mut self) -> &mut World {
        self.cx.world
    }

    fn len(&self) -> usize {
        self.children.len()
    }

    fn tick(&mut self, index: usize) -> Status {
        self.ticked.insert(index);
        if self.interrupter.is_some() || self.children[index].run.interrupted {
            self.wind_down(index)
        } else {
            // A child that is ticked twice in a step takes each for a step.
            self.children[index].new_turn();
            self.children[index].tick(self.cx)
        }
    }

    fn halt(&mut self, index: usize) {
        self.children[index].halt(Stop::by(self.owner), self.cx);
    }

    fn reset(&mut self, index: usize) {
        self.halt(index);
        self.children[index].forget();
    }

    fn wind_down(&mut self, index: usize) -> Status {
        self.ticked.insert(index);
        self.children[index].wind_down(self.interrupter.map_or(self.owner, |stop| stop.by), self.cx)
    }

    fn look(&self, index: usize) -> [bool; 3] {
        let child = &self.children[index];
        [child.running, child.holds(), self.interrupter.is_some()]
    }
}

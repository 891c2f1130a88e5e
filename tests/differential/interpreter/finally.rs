//! `Finally` and `Uninterruptible`, which go on working while they are stopped.

use std::mem;

use pleach::Status::{self, Running};
use pleach::observe::Event;

use super::stop::Stop;
use super::{Context, Place};

const MAIN: usize = 0;
const CLEANUP: usize = 1;

impl Place<'_> {
    pub(super) fn finally(&mut self, cx: &mut Context) -> Status {
        if self.run.results[MAIN] == Running {
            self.run.results[MAIN] = self.children[MAIN].tick(cx);
        }
        let result = self.run.results[MAIN];
        if result == Running || self.clean_up(cx) == Running { Running } else { result }
    }

    pub(super) fn halt_finally(&mut self, stop: Stop, cx: &mut Context) {
        self.children[MAIN].halt(stop, cx);
        if !self.children[CLEANUP].running {
            self.clean_up(cx);
        }
        // After an unfinished `main`, the clean-up is to run again from its beginning.
        let keeps = stop.keeps && self.run.results[MAIN] != Running;
        self.children[CLEANUP].halt(Stop { keeps, ..stop }, cx);
    }

    pub(super) fn wind_finally(&mut self, stop: Stop, cx: &mut Context) {
        self.children[MAIN].wind(stop, cx);
        let had_turn = self.children[CLEANUP].running && mem::replace(&mut self.run.had_turn, true);
        if self.children[MAIN].running || had_turn || self.clean_up(cx) == Running {
            return self.report(Event::Held { by: stop.by }, cx);
        }
        match self.run.results[MAIN] {
            Running => self.leave_halted(stop, cx),
            result => self.finish_winding(result, stop, cx),
        }
    }

    pub(super) fn uninterruptible(&mut self, cx: &mut Context) -> Status {
        self.run.had_turn = true;
        self.child(cx)
    }

    pub(super) fn wind_uninterruptible(&mut self, stop: Stop, cx: &mut Context) {
        cx.record.may_poll |= self.run.had_turn;
        match if self.run.had_turn { Running } else { self.uninterruptible(cx) } {
            Running => self.report(Event::Held { by: stop.by }, cx),
            result => self.finish_winding(result, stop, cx),
        }
    }

    fn clean_up(&mut self, cx: &mut Context) -> Status {
        self.run.had_turn = true;
        self.children[CLEANUP].tick(cx)
    }
}

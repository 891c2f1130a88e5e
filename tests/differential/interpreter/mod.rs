//! The rules of the language, written as plainly as possible: a recursive walk over node objects.
//! It shares no logic with the compiler.

mod choice;
mod custom;
mod enter;
mod expressions;
mod finally;
mod guards;
mod leaves;
mod logic;
mod memory;
mod place;
mod scope;
mod stop;
mod tick;
mod wake;

use std::collections::BTreeSet;
use std::time::Duration;

use pleach::observe::Event;
use pleach::shape::NodeId;
use pleach::{Status, Wake};

use self::place::{Place, Source};
use self::scope::{Slot, Value};
use self::stop::Stop;
use crate::stage::{Player, Step, World};
use crate::trees::{Case, Node};

pub struct Interpreter<'c> {
    root: Place<'c>,
    pub record: Record,
}

#[derive(Default)]
pub struct Record {
    /// What an observer should hear in the last step.
    pub events: Vec<(NodeId, Event)>,
    /// Whether the last step left something that may take one more tick to settle: a holder that
    /// has yet to be wound down, or a watching guard whose condition may have turned unseen.
    pub may_poll: bool,
    /// The keys of the nodes that have ever been entered.
    pub entered: BTreeSet<usize>,
    /// The keys of the `Retry`s whose child has ever failed, and `Repeat`s whose child succeeded.
    pub retried: BTreeSet<usize>,
}

impl<'c> Interpreter<'c> {
    pub fn new(case: &'c Case, argument: u32) -> Self {
        let tree = case.trees.last().expect("a case has a root");
        let argument = Slot::new(Some(Value::Number(argument)).into());
        let root = Source { case, tree }.root(&argument, &[], &mut Some(0));
        Self { root, record: Record::default() }
    }

    pub fn holds(&self) -> bool {
        self.root.holds()
    }

    pub fn wake(&self, now: Duration) -> Wake {
        if self.root.running { self.root.wake(now) } else { Wake::POLL }
    }

    /// The nodes that an observer knows of, in order of id, and whether each is running.
    pub fn nodes(&self) -> Vec<(&'c Node, bool)> {
        let mut nodes = Vec::new();
        self.root.list(&mut nodes);
        nodes.sort_by_key(|(id, ..)| *id);
        nodes.into_iter().map(|(_, node, running)| (node, running)).collect()
    }
}

impl Player for Interpreter<'_> {
    fn step(&mut self, step: Step, world: &mut World) -> Option<Status> {
        self.root.new_turn();
        self.record.events.clear();
        self.record.may_poll = false;
        let cx = &mut Context { world, record: &mut self.record };
        match step {
            Step::Halt => self.root.halt(Stop::by(None), cx),
            Step::Tick if !self.root.run.interrupted => {
                return Some(self.root.tick(cx));
            }
            Step::Tick | Step::WindDown => return Some(self.root.wind_down(None, cx)),
        }
        None
    }
}

struct Context<'a> {
    world: &'a mut World,
    record: &'a mut Record,
}

impl Place<'_> {
    fn report(&self, event: Event, cx: &mut Context) {
        cx.record.events.extend(self.id.map(|id| (id, event)));
    }
}

//! The rules of the language, written as plainly as possible: a recursive walk over node objects.
//! It shares no logic with the compiler.

mod custom;
mod logic;
mod stop;
mod tick;
mod wake;

use std::collections::BTreeSet;
use std::time::Duration;

use pleach::observe::Event;
use pleach::shape::NodeId;
use pleach::{Status, Wake};

use crate::stage::{Leaf, Player, Steer, Step, World};
use crate::trees::{Case, Kind, Link, Node, Tree};

pub struct Interpreter<'c> {
    root: Place<'c>,
    argument: u32,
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
        let root = Place::new(case, tree, &tree.root, &mut Some(0));
        Self { root, argument, record: Record::default() }
    }

    pub fn holds(&self) -> bool {
        self.root.holds()
    }

    pub fn wake(&self, now: Duration) -> Wake {
        if self.root.running { self.root.wake(now) } else { Wake::POLL }
    }

    /// The nodes that an observer knows of, in order of id, and whether each is running.
    pub fn nodes(&self) -> Vec<(&'c Node, bool)> {
        let (mut nodes, mut stack) = (Vec::new(), vec![&self.root]);
        while let Some(place) = stack.pop() {
            nodes.push((place.node, place.running));
            stack.extend(place.children.iter().rev().filter(|child| child.id.is_some()));
        }
        nodes
    }
}

impl Player for Interpreter<'_> {
    fn step(&mut self, step: Step, world: &mut World) -> Option<Status> {
        self.root.new_turn();
        self.record.events.clear();
        self.record.may_poll = false;
        let cx = &mut Context { world, record: &mut self.record };
        match step {
            Step::Halt => self.root.halt(None, cx),
            Step::Tick if !self.root.run.interrupted => {
                return Some(self.root.tick(self.argument, cx));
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

/// A node in one place of use. A subtree is the one child of the leaf that names it.
struct Place<'c> {
    node: &'c Node,
    /// None inside a tree that is run as an action, where observers do not look.
    id: Option<NodeId>,
    children: Vec<Place<'c>>,
    running: bool,
    run: Run,
    memory: Memory,
}

/// Progress, forgotten when the node stops. Each kind uses the fields that it needs.
#[derive(Default)]
struct Run {
    /// The current child.
    at: usize,
    /// Attempts or repetitions left, a subtree's argument, or what a `Match` matched.
    count: u32,
    span: Duration,
    jitter: Duration,
    deadline: Duration,
    /// Set once a `Cooldown` has entered its child.
    cooldown: Option<Duration>,
    /// What each child of a parallel came to.
    results: Vec<Status>,
    action: Option<Leaf>,
    /// What it will return once the holders below it are gone.
    verdict: Option<Status>,
    /// The guard that a `Fallback` will enter once the holders below it are gone.
    fired: Option<usize>,
    /// Whether a guard's condition has been true.
    passed: bool,
    interrupted: bool,
    /// Whether the user's action or `@` node has been ticked or wound down in this step.
    had_turn: bool,
    /// The children that an `@` node ticked or wound down in its last tick.
    ticked: BTreeSet<usize>,
}

/// What outlives a run.
#[derive(Default)]
struct Memory {
    ready_at: Duration,
    /// What a guard watches, as it last saw it.
    seen: bool,
    /// Its condition alone.
    condition: bool,
    result: Option<Status>,
    control: Option<Steer>,
}

impl<'c> Place<'c> {
    fn new(case: &'c Case, tree: &'c Tree, node: &'c Node, next_id: &mut Option<u32>) -> Self {
        let id = next_id.map(NodeId::new);
        *next_id = next_id.map(|id| id + 1);
        let children = match node.kind {
            Kind::Subtree { tree, link, .. } => {
                let next_id = if link == Link::Use { next_id } else { &mut None };
                vec![Self::new(case, &case.trees[tree], &case.trees[tree].root, next_id)]
            }
            Kind::Rule(rule) => vec![Self::new(case, tree, &tree.rules[rule], next_id)],
            _ => node.children.iter().map(|child| Self::new(case, tree, child, next_id)).collect(),
        };
        Self { node, id, children, running: false, run: Run::default(), memory: Memory::default() }
    }

    fn new_turn(&mut self) {
        self.run.had_turn = false;
        self.children.iter_mut().for_each(Self::new_turn);
    }

    fn forget(&mut self) {
        self.memory = Memory::default();
        self.children.iter_mut().for_each(Self::forget);
    }

    fn report(&self, event: Event, cx: &mut Context) {
        cx.record.events.extend(self.id.map(|id| (id, event)));
    }

    /// When the `Cooldown` that this node is, or is a `use` of, ends.
    fn ready_at(&self) -> Duration {
        match self.node.kind {
            Kind::Subtree { link: Link::Use, .. } => self.children[0].ready_at(),
            _ => self.memory.ready_at,
        }
    }
}

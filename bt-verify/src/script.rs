//! The world of a rehearsal.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use pleach_interpreter::Posture;
use pleach_observe::Recorder;
use pleach_runtime::Status;
use pleach_runtime::observe::{Cause, Event, Observer, Step};
use pleach_runtime::private::{Deadline, FullStatus, SKIPPED};
use pleach_runtime::shape::{Kind, NodeId};

use crate::assumption::{Freedom, Steering};
use crate::keys::{Keyring, Plan, Wanted};
use crate::link::{Layout, PartId};
use crate::stage::{Act, Branches, PartCall, Position, Reply, Stage, StateId, World};

pub struct Script {
    pub layout: Rc<Layout>,
    pub stage: Stage,
    pub position: Position,
    pub keys: Keyring,
    /// One for each node.
    pub cues: Vec<Cue>,
    pub now: Duration,
    pub recorder: RefCell<Recorder>,
    /// Those of the latest step.
    pub events: RefCell<Vec<(NodeId, Event)>>,
}

/// What one node is to answer.
#[derive(Clone, Default)]
pub struct Cue {
    /// The uses of one word in a `logic!` tree share theirs.
    pub results: Rc<RefCell<VecDeque<Status>>>,
    pub holds: bool,
    pub arm: Option<usize>,
    pub changes: u32,
    pub count: Option<u32>,
    pub length: Option<Duration>,
    /// If an `@` node is assumed to go on to its next child after this status.
    pub goes_on: Option<Status>,
}

impl Script {
    pub fn new(layout: Rc<Layout>, freedoms: &[Freedom], given: &[usize]) -> Self {
        let plan = Plan::new(&layout, Wanted { given, is_rehearsal: true, ..Wanted::default() });
        let cue = |freedom: &Freedom| match freedom.steering {
            Steering::InOrder(status) => Cue { goes_on: Some(status), ..Cue::default() },
            Steering::Free | Steering::OneAtATime => Cue::default(),
        };
        Self {
            keys: Keyring::new(Rc::clone(&layout), Rc::new(plan)),
            stage: Stage::new(&layout),
            position: Position::default(),
            cues: freedoms.iter().map(cue).collect(),
            now: Duration::ZERO,
            recorder: RefCell::default(),
            events: RefCell::default(),
            layout,
        }
    }

    pub fn step(&mut self, step: Step) -> Status {
        self.events.get_mut().clear();
        let mut position = self.position;
        let status =
            self.recording(step, || self.stage.step(&self.layout, self, &mut position, step));
        self.position = position;
        status
    }

    /// Tells the recorder of the step that `take` takes.
    pub fn recording(&self, step: Step, take: impl FnOnce() -> Status) -> Status {
        self.recorder.borrow_mut().begin(self.layout.shape, step);
        if step != Step::Halt {
            self.recorder.borrow_mut().time(self.now);
        }
        let status = take();
        self.recorder.borrow_mut().end();
        status
    }

    /// The node's next result, if it has a script. The last one repeats.
    fn next(&self, node: NodeId) -> Option<Status> {
        let mut results = self.cues[node.index()].results.borrow_mut();
        if results.len() > 1 { results.pop_front() } else { results.front().copied() }
    }

    fn reply(&self, node: NodeId, status: Status) -> Reply {
        Reply { status, holds: status == Status::Running && self.cues[node.index()].holds }
    }
}

impl World for Script {
    fn act(&self, leaf: NodeId, _: Act) -> Reply {
        self.reply(leaf, self.next(leaf).unwrap_or(Status::Success))
    }

    #[track_caller]
    fn is_true(&self, node: NodeId) -> bool {
        let (status, label) = (self.next(node), self.layout.node(node).label());
        assert!(status != Some(Status::Running), "{label:?} is true or false, and cannot run");
        status != Some(Status::Failure)
    }

    fn keys(&self) -> &Keyring {
        &self.keys
    }

    fn settled(&self, node: NodeId, truth: bool) -> bool {
        if self.dictates(node) { self.is_true(node) } else { truth }
    }

    fn settled_arm(&self, node: NodeId, arm: usize) -> usize {
        self.cues[node.index()].arm.unwrap_or(arm)
    }

    fn fails_without(&self, node: NodeId, _: usize, is_surely_unset: bool) -> bool {
        is_surely_unset && !self.dictates(node)
    }

    /// Only a script that is a leaf can be made to fail.
    fn is_faulty(&self, node: NodeId) -> bool {
        self.layout.node(node).kind() == Kind::Do && !self.is_true(node)
    }

    fn arm(&self, node: NodeId, choices: usize) -> usize {
        self.cues[node.index()].arm.unwrap_or(0).min(choices - 1)
    }

    fn value(&self, guard: NodeId) -> u32 {
        self.cues[guard.index()].changes
    }

    fn count(&self, node: NodeId, known: Option<u32>) -> u32 {
        self.cues[node.index()].count.or(known).unwrap_or(1)
    }

    fn has_item(&self, node: NodeId, round: u32) -> bool {
        round < self.count(node, None)
    }

    fn is_counted(&self, _: NodeId, _: Option<u32>) -> bool {
        true
    }

    fn length(&self, node: NodeId, known: Option<Duration>) -> Duration {
        self.cues[node.index()].length.or(known).unwrap_or(Duration::from_secs(1))
    }

    fn now(&self) -> Duration {
        self.now
    }

    fn time_to_compare(&self, _: NodeId) -> Duration {
        self.now
    }

    fn retries(&self, node: NodeId, known: Option<u32>) -> Option<u32> {
        Some(self.count(node, known))
    }

    fn makes_hold(&self, node: NodeId) -> bool {
        self.cues[node.index()].holds
    }

    fn dictates(&self, node: NodeId) -> bool {
        !self.cues[node.index()].results.borrow().is_empty()
    }

    fn has_passed(&self, _: NodeId, deadline: Deadline) -> bool {
        deadline.has_passed(self.now)
    }

    fn steer(&self, node: NodeId, act: Act, branches: Branches<'_>) -> Reply {
        let status = match self.next(node) {
            Some(status) => status,
            None if act == Act::WindDown => Status::Running,
            None => {
                let goes_on = self.cues[node.index()].goes_on;
                let status = branches.in_order(goes_on.unwrap_or(Status::Success));
                assert!(
                    goes_on.is_some() || status != Status::Failure,
                    "a child of {:?} has failed, and the model does not know what that node does then: \
                     implement `Exact`, assume `like_sequence` or `like_fallback`, or `script` the node",
                    self.layout.node(node).label()
                );
                status
            }
        };
        self.reply(node, status)
    }

    fn call(&self, call: PartCall<'_>) -> FullStatus {
        self.stage.call(&self.layout, self, call)
    }

    fn posture(&self, part: PartId, state: StateId) -> Posture {
        self.stage.posture(part, state)
    }

    fn report(&self, part: PartId, state: StateId) {
        self.stage.report(&self.layout, self, part, state);
    }

    fn skip(&self, node: NodeId) {
        self.recorder.borrow_mut().value(node, SKIPPED, &true);
    }

    fn hear(&self, node: NodeId, event: Event) {
        self.events.borrow_mut().push((node, event));
        self.recorder.borrow_mut().event(node, event);
    }

    fn cause(&self, node: NodeId, cause: Cause) {
        self.recorder.borrow_mut().cause(node, cause);
    }
}

//! What a model has in place of the user's expressions, actions, `@` nodes and subtrees.

use std::time::Duration;

use pleach_interpreter::{Host, Lent, Posture};
use pleach_machine::machine::Usage;
use pleach_machine::tree::{Count, Expr, Role, Row};
use pleach_runtime::private::{Activity, Command, Deadline, FullStatus, Lanes, Probe, Watch};
use pleach_runtime::shape::NodeId;
use pleach_runtime::{Action, End, Pass, Status, Wake};

use super::actor::{Actor, HOLDS, Instances};
use super::world::{Act, PartCall, Request, World};
use crate::link::{Part, PartId};

pub struct StandIn<'a> {
    pub(super) world: &'a dyn World,
    pub(super) part: &'a Part,
    handed: &'a mut dyn Lanes<()>,
    instances: &'a Instances,
    /// The answer that the conditions, scores or weights of one choice share.
    pub(super) arm: usize,
    /// Whether the `@` node that has just ended was skipped, if that is known.
    pub(super) was_skipped: Option<bool>,
}

impl<'a> StandIn<'a> {
    pub fn new(
        world: &'a dyn World,
        part: &'a Part,
        handed: &'a mut dyn Lanes<()>,
        instances: &'a Instances,
    ) -> Self {
        Self { world, part, handed, instances, arm: 0, was_skipped: None }
    }

    /// A rule is lowered once for all its uses, so the probe says where a word is.
    fn node(&self, expr: Expr, probe: impl Probe) -> NodeId {
        probe.by(expr.node).stopper().unwrap_or(self.part.first)
    }

    fn link(&self, row: Row) -> PartId {
        self.part.links[usize::from(row)].expect("each `use` is linked")
    }

    fn actor<'w>(&self, row: Row, word: &'w mut u32) -> Actor<'a, 'w> {
        let (world, node) = (self.world, self.part.node(row));
        let maker = self.part.makers[usize::from(row)].as_ref().filter(|_| !world.dictates(node));
        Actor { world, node, word, maker, instances: self.instances }
    }
}

/// A model is ticked in every round, and has no values but those of guards that restart.
impl Host for StandIn<'_> {
    type Context = ();

    fn condition(&mut self, expr: Expr, (): &mut (), probe: impl Probe) -> bool {
        let Role::When(position) = expr.role else {
            return self.world.is_true(self.node(expr, probe));
        };
        let truth = self.is_chosen(expr.node, position);
        self.world.weighed(self.part.node(expr.node), position.into(), truth);
        truth
    }

    fn work(&mut self, expr: Expr, (): &mut (), probe: impl Probe) -> Status {
        self.world.act(self.node(expr, probe), Act::Do).status
    }

    fn perform(&mut self, expr: Expr, (): &mut (), _: impl Probe) {
        if matches!(expr.role, Role::Hook(_)) {
            self.found(expr, 0);
        }
    }

    fn find(&mut self, expr: Expr, round: u32, (): &mut (), _: impl Probe) -> Option<i64> {
        self.found(expr, round)
    }

    fn count(&mut self, expr: Expr, (): &mut ()) -> u32 {
        self.world.count(self.part.node(expr.node), self.part.count(expr.node))
    }

    fn weight(&mut self, expr: Expr, _: Option<u32>, (): &mut ()) -> u32 {
        matches!(expr.role, Role::Weight(position) if self.is_chosen(expr.node, position)).into()
    }

    fn score(&mut self, expr: Expr, (): &mut ()) -> f32 {
        if let Role::Score(position) = expr.role { self.score_of(expr.node, position) } else { 0.0 }
    }

    fn length(&mut self, expr: Expr, (): &mut ()) -> Duration {
        self.world.length(self.part.node(expr.node), self.part.length(expr.node))
    }

    fn wake_by(&self, _: Expr, _: Option<&()>) -> Wake {
        Wake::POLL
    }

    fn now(&self, (): &()) -> Duration {
        self.world.now()
    }

    /// The middle leaves an interval without jitter, and only one weight is ever above 0.
    fn draw(&mut self, (): &mut ()) -> u32 {
        1 << 31
    }

    fn has_passed(&mut self, row: Row, deadline: Deadline, _: Duration) -> bool {
        self.world.has_passed(self.part.node(row), deadline)
    }

    fn is_counted(&self, row: Row, usage: Usage) -> bool {
        let node = self.part.node(row);
        let most = match usage {
            Usage::Attempts(Count::Literal(count)) | Usage::Rounds(Count::Literal(count)) => {
                Some(count)
            }
            _ => self.part.count(row).or_else(|| self.world.keys().bound(node)),
        };
        self.world.is_counted(node, most)
    }

    fn has_more(&mut self, row: Row) -> bool {
        self.world.has_more(self.part.node(row))
    }

    fn see(&mut self, row: Row, seen: Watch) -> Watch {
        self.world.see(self.part.node(row), seen)
    }

    fn fires(&mut self, row: Row, seen: &mut Watch, is_ready: bool) -> bool {
        self.world.fires(self.part.node(row), seen, is_ready)
    }

    fn start(&mut self, row: Row, word: &mut u32, (): &mut (), _: impl Probe) -> bool {
        if self.part.piece.origins[usize::from(row)].is_added {
            return true;
        }
        let (world, node) = (self.world, self.part.node(row));
        let can_start = world.keys().can_start(world, node);
        let starts = can_start != Some(false) && world.starts(node, can_start.is_none());
        if starts {
            world.keys().note_start(node);
            self.actor(row, word).start();
        }
        starts
    }

    fn end(&mut self, row: Row, word: &mut u32, how: End, (): &mut ()) {
        self.was_skipped = self.actor(row, word).end(how);
        if how == End::Success {
            self.world.keys().note_success(self.part.node(row));
        }
    }

    fn holds(&self, _: Row, word: u32) -> bool {
        word & HOLDS != 0
    }

    fn wake(&self, _: Row, _: u32) -> Option<Wake> {
        Some(Wake::POLL)
    }

    fn forget(&mut self, row: Row) {
        self.world.keys().note_forgotten(self.part.node(row));
    }

    fn tick(&mut self, row: Row, word: &mut u32, (): &mut (), _: impl Probe) -> Status {
        Action::tick(&mut self.actor(row, word), &mut ())
    }

    fn pass(&mut self, row: Row, word: &mut u32, pass: Pass, (): &mut ()) -> Option<End> {
        self.actor(row, word).interrupt_pass(&mut (), pass)
    }

    /// A product that does not match fails the node as the node itself could.
    fn product(&mut self, _: Row) -> Option<u32> {
        Some(0)
    }

    fn step(
        mut children: Lent<'_, Self, impl Probe>,
        word: &mut u32,
        pass: Option<Pass>,
        (): &mut (),
    ) -> Option<End> {
        children.step(&mut children.host.actor(children.row, word), pass, &mut ())
    }

    fn call(
        mut children: Lent<'_, Self, impl Probe>,
        state: &mut u32,
        command: Command,
        (): &mut (),
    ) -> FullStatus {
        let (request, stopper) = match command {
            Command::Tick => (Request::Tick, None),
            Command::IsReady => (Request::IsReady, None),
            Command::Look => (Request::Look, None),
            Command::Stop { pass, keeps, by } => (Request::Stop(pass, keeps), by),
            Command::Restore => (Request::Restore, None),
            Command::Forget => unreachable!("a subtree is forgotten with its word"),
        };
        let (world, part) = (children.host.world, children.host.link(children.row));
        world.call(PartCall { part, request, state, stopper, handed: &mut children })
    }

    fn posture(&self, row: Row, state: u32) -> Posture {
        self.world.posture(self.link(row), state)
    }

    fn abandon(&mut self, row: Row, state: &mut u32) {
        let (part, request) = (self.link(row), Request::Abandon);
        self.world.call(PartCall { part, request, state, stopper: None, handed: &mut () });
    }

    fn ready_at(&self, _: Row, _: u32) -> Option<Deadline> {
        None
    }

    fn report(&self, row: Row, state: u32, _: impl Probe) {
        self.world.report(self.link(row), state);
    }

    fn activity(&self, position: usize) -> Activity {
        self.handed.activity(position)
    }

    fn command(&mut self, position: usize, command: Command, (): &mut ()) -> FullStatus {
        if let Command::Forget = command {
            self.world.forgotten(self.part.first, position);
        }
        self.handed.command(position, command, &mut ())
    }
}

//! A host whose leaves do as a table says, and which logs the calls of `start` and `end`.

use std::time::Duration;

use pleach_interpreter::{Host, Lent, Posture, Program, Run, State, View};
use pleach_machine::tree::{Expr, Op, Row, Tree};
use pleach_machine::{Options, lower};
use pleach_runtime::observe::Step;
use pleach_runtime::private::{Activity, Blind, Command, Deadline, FullStatus, Probe};
use pleach_runtime::{Action, Children, Control, End, Pass, Status, Wake};

pub struct Node(pub Op, pub Vec<Node>);

/// As an action, a condition and a score alike.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub status: Status,
    pub holds: bool,
}

impl Action<Duration> for Leaf {
    fn tick(&mut self, _: &mut Duration) -> Status {
        self.status
    }

    fn holds(&self) -> bool {
        self.holds
    }
}

/// Ticks all its children, and has the status of the last.
struct Each;

impl Control<Duration> for Each {
    fn tick(&mut self, now: &mut Duration, children: &mut impl Children<Duration>) -> Status {
        (0..children.len()).fold(Status::Success, |_, index| children.tick(index, now))
    }
}

pub struct Leaves {
    /// By row.
    pub all: Vec<Leaf>,
    /// A start has no `End`.
    pub log: Vec<(Row, Option<End>)>,
}

pub struct Robot {
    pub program: Program,
    pub words: Vec<u32>,
    pub leaves: Leaves,
    pub now: Duration,
}

impl Robot {
    /// Each leaf gives `status`.
    pub fn new(root: Node, status: Status) -> Self {
        fn add(tree: &mut Tree, Node(op, children): Node) {
            let row = tree.open(op);
            children.into_iter().for_each(|child| add(tree, child));
            tree.close(row);
        }

        let mut tree = Tree::default();
        add(&mut tree, root);
        let (program, count) = (Program::new(lower(&tree, Options::default())), tree.nodes.len());
        let all = vec![Leaf { status, holds: false }; count];
        let leaves = Leaves { all, log: Vec::with_capacity(16 * count) };
        Self { words: vec![0; program.room()], program, leaves, now: Duration::ZERO }
    }

    pub fn step(&mut self, step: Step) -> Status {
        let state = State { program: &self.program, words: &mut self.words[..] };
        Run { state, host: &mut self.leaves, cx: &mut self.now }.step(step, Blind)
    }

    pub fn view(&self) -> View<'_, Leaves> {
        View { state: State { program: &self.program, words: &self.words }, host: &self.leaves }
    }
}

/// The methods that these trees never call.
macro_rules! unused {
    ($(fn $name:ident($($parameter:tt)*) $(-> $output:ty)?;)*) => {$(
        fn $name($($parameter)*) $(-> $output)? {
            unreachable!(stringify!($name))
        }
    )*};
}

impl Host for Leaves {
    type Context = Duration;

    fn condition(&mut self, expr: Expr, _: &mut Duration, _: impl Probe) -> bool {
        self.all[usize::from(expr.node)].status != Status::Failure
    }

    fn weight(&mut self, _: Expr, written: Option<u32>, _: &mut Duration) -> u32 {
        written.unwrap_or(0)
    }

    fn now(&self, now: &Duration) -> Duration {
        *now
    }

    fn draw(&mut self, _: &mut Duration) -> u32 {
        1 << 31
    }

    fn start(&mut self, row: Row, _: &mut u32, _: &mut Duration, _: impl Probe) -> bool {
        self.log.push((row, None));
        true
    }

    fn end(&mut self, row: Row, _: &mut u32, how: End, _: &mut Duration) {
        self.log.push((row, Some(how)));
    }

    fn holds(&self, row: Row, _: u32) -> bool {
        self.all[usize::from(row)].holds
    }

    fn wake(&self, _: Row, _: u32) -> Option<Wake> {
        Some(Wake::ON_CHANGE)
    }

    fn tick(&mut self, row: Row, _: &mut u32, now: &mut Duration, _: impl Probe) -> Status {
        self.all[usize::from(row)].tick(now)
    }

    fn pass(&mut self, row: Row, _: &mut u32, pass: Pass, now: &mut Duration) -> Option<End> {
        self.all[usize::from(row)].interrupt_pass(now, pass)
    }

    fn step(
        mut children: Lent<'_, Self, impl Probe>,
        _: &mut u32,
        pass: Option<Pass>,
        now: &mut Duration,
    ) -> Option<End> {
        children.step(&mut Each, pass, now)
    }

    unused! {
        fn work(&mut self, _: Expr, _: &mut Duration, _: impl Probe) -> Status;
        fn perform(&mut self, _: Expr, _: &mut Duration, _: impl Probe);
        fn find(&mut self, _: Expr, _: u32, _: &mut Duration, _: impl Probe) -> Option<i64>;
        fn count(&mut self, _: Expr, _: &mut Duration) -> u32;
        fn score(&mut self, _: Expr, _: &mut Duration) -> f32;
        fn length(&mut self, _: Expr, _: &mut Duration) -> Duration;
        fn wake_by(&self, _: Expr, _: Option<&Duration>) -> Wake;
        fn forget(&mut self, _: Row);
        fn product(&mut self, _: Row) -> Option<u32>;
        fn call(_: Lent<'_, Self, impl Probe>, _: &mut u32, _: Command, _: &mut Duration) -> FullStatus;
        fn posture(&self, _: Row, _: u32) -> Posture;
        fn abandon(&mut self, _: Row, _: &mut u32);
        fn ready_at(&self, _: Row, _: u32) -> Option<Deadline>;
        fn report(&self, _: Row, _: u32, _: impl Probe);
        fn activity(&self, _: usize) -> Activity;
        fn command(&mut self, _: usize, _: Command, _: &mut Duration) -> FullStatus;
    }
}

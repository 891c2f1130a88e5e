use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fs, mem};

use futures_executor::block_on;
use pleach::drive::Remote;
use pleach::observe::{LastFailure, Observed};
use pleach::{Action, Blackboard, End, Status, Tree, tree};
use pleach_ros::{
    ActionType, MessageType, Middleware, Node, Options, Publisher, ServiceType, Subscription,
};
use serde::{Deserialize, Serialize};

/// Longer than anything takes on a busy machine.
pub const LONG: Duration = Duration::from_secs(120);

pub struct Count;

impl ActionType for Count {
    const NAME: &str = "test_msgs/action/Count";
    type Goal = i32;
    type Result = i32;
    type Feedback = i32;
}

/// A goal that is never reached.
pub const ENDLESS: i32 = 1_000_000;

pub struct Add;

impl ServiceType for Add {
    const NAME: &str = "example_interfaces/srv/AddTwoInts";
    type Request = (i64, i64);
    type Response = i64;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text(pub String);

impl MessageType for Text {
    const NAME: &str = "std_msgs/msg/String";
}

pub fn text(text: &str) -> Text {
    Text(text.into())
}

/// A domain of its own, for one test.
pub struct Network(pub Options);

impl Network {
    pub fn new() -> Self {
        static NEXT_DOMAIN: AtomicU16 = AtomicU16::new(1);

        let devices = fs::read_to_string("/proc/net/dev").unwrap();
        let names = devices.lines().filter_map(|line| Some(line.split_once(':')?.0.trim()));
        assert_eq!(Vec::from_iter(names), ["lo"], "run these tests through .ci/ros");

        let mut options = Options::from_env().unwrap();
        options.domain_id = NEXT_DOMAIN.fetch_add(1, Ordering::Relaxed);
        options.middleware = Middleware::FastDds;
        Self(options)
    }

    pub fn node(&self, name: &str) -> Node {
        Node::with_options(name, &self.0).unwrap()
    }
}

/// Runs a tree to its end, and gives the reason if it fails.
pub fn run(tree: impl Tree<Node>, node: &mut Node) -> Result<(), String> {
    let mut tree = Observed::new(tree, LastFailure::new());
    match drive(&mut tree, node) {
        End::Success => Ok(()),
        _ => Err(tree.observer.get().unwrap().reason().unwrap_or_default().into()),
    }
}

/// Nothing polls this driver, so a leaf that does not wake it is halted by the watchdog.
pub fn drive(action: impl Action<Node>, node: &mut Node) -> End {
    let mut driver = node.driver().poll_every(LONG * 2);
    let (_alive, watchdog) = mpsc::channel::<()>();
    let remote = driver.remote();
    thread::spawn(move || (watchdog.recv_timeout(LONG), remote.halt()));
    let end = block_on(driver.run(action, node));
    assert_ne!(end, End::Halted, "the tree hangs");
    end
}

pub fn until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < LONG, "it never came to that");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Waits out discovery, and then has `message` be the last that is on its way.
pub fn get_through(publisher: &Publisher<Text>, subscription: &Subscription<Text>, message: &str) {
    until(|| {
        publisher.publish(text("anyone there?")).unwrap();
        subscription.latest() == Some(text("anyone there?"))
    });
    publisher.publish(text(message)).unwrap();
    until(|| subscription.latest() == Some(text(message)));
}

/// Holds for one tick when it is interrupted.
struct Brake {
    is_moving: bool,
}

impl Action<Board> for Brake {
    fn tick(&mut self, _: &mut Board) -> Status {
        Status::Running
    }

    fn holds(&self) -> bool {
        self.is_moving
    }

    fn wind_down(&mut self, board: &mut Board) -> Status {
        if mem::take(&mut self.is_moving) {
            _ = board.log.send("brake".into());
        }
        Status::Running
    }
}

struct Counter {
    count: i32,
    log: Sender<String>,
}

type Board = Blackboard<Counter>;

tree! {
    /// Fails at 13.
    tree CountTo(board: &mut Board, goal: i32) {
        Race {
            run Brake { is_moving: goal >= ENDLESS },
            While(board.count < goal) {
                Sequence { Wait(20ms), do board.count += 1, if (board.count, goal) != (13, 13) }
            },
        }
    }
}

/// Offers `/count` from a node of its own, and rejects a negative goal.
pub struct CountServer {
    log: Receiver<String>,
    remote: Remote,
    thread: Option<JoinHandle<()>>,
}

impl CountServer {
    pub fn new(network: &Network) -> Self {
        let node = network.node("counter");
        let mut server = node.action_server_if::<Count>("count", |&goal| goal >= 0).unwrap();
        let (mut driver, (log, lines)) = (node.driver(), mpsc::channel());
        let remote = driver.remote();
        let serve = async move {
            while let Some(goal) = server.next_goal(&mut driver).await {
                _ = log.send(format!("start {}", *goal));
                let mut board = Board::new(Counter { count: 0, log: log.clone() });
                let tree = CountTo::new(*goal);
                let end = goal.run(&mut driver, tree, &mut board, |_, board| board.count).await;
                _ = log.send(format!("{end:?}"));
                goal.finish(end, board.count);
            }
        };
        Self { log: lines, remote, thread: Some(thread::spawn(|| block_on(serve))) }
    }

    #[track_caller]
    pub fn expect(&self, lines: &[&str]) {
        let heard = lines.iter().map_while(|_| self.log.recv_timeout(LONG).ok());
        assert_eq!(Vec::from_iter(heard), lines);
    }
}

impl Drop for CountServer {
    fn drop(&mut self) {
        self.remote.halt();
        _ = self.thread.take().unwrap().join();
    }
}

use std::pin::pin;
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use futures_executor::block_on;
use pleach::{Action, Blackboard, Clock, End, Status, tree};
use pleach_ros::{MessageType, Node, Publish, Receive, Time};
use serde::{Deserialize, Serialize};

use crate::fixtures::{Network, Text, get_through, run, text, until};

tree! {
    pub tree Hear(_node: &mut Node, topic: &'static str, expected: &'static str) {
        Sequence { let ref heard: Text = run Receive::<Text>::next(topic), if heard.0 == expected }
    }
}

#[test]
fn the_first_message_of_a_program_that_ends_at_once_arrives() {
    let network = Network::new();
    let (listener, mut talker) = (network.node("listener"), network.node("talker"));
    let said = listener.subscription::<Text>("said").unwrap();
    assert_eq!(Publish::new("said", text("stop")).tick(&mut talker), Status::Success);
    drop(talker);
    until(|| said.latest() == Some(text("stop")));
}

#[test]
fn the_first_message_waits_for_a_subscriber_that_is_found_late() {
    let network = Network::new();
    let (listener, mut talker) = (network.node("listener"), network.node("talker"));
    assert_eq!(Publish::new("said", text("stop")).tick(&mut talker), Status::Success);
    thread::sleep(Duration::from_millis(1200));
    let said = listener.subscription::<Text>("said").unwrap();
    until(|| said.latest() == Some(text("stop")));
}

#[test]
fn next_waits_for_a_new_message_and_latest_does_not() {
    let network = Network::new();
    let mut node = network.node("listener");
    let said = node.subscription::<Text>("said").unwrap();
    let publisher = network.node("talker").publisher("said").unwrap();
    get_through(&publisher, &said, "old");

    let (mut latest, mut next) = (Receive::<Text>::latest("said"), Receive::<Text>::next("said"));
    latest.start(&mut node);
    next.start(&mut node);
    assert_eq!((latest.tick(&mut node), next.tick(&mut node)), (Status::Success, Status::Running));
    publisher.publish(text("new")).unwrap();
    until(|| next.tick(&mut node) == Status::Success);
    assert_eq!((latest.message, next.message), (Some(text("old")), Some(text("new"))));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tick(Time);

impl MessageType for Tick {
    const NAME: &str = "rosgraph_msgs/msg/Clock";
}

#[test]
fn a_wrong_type_and_a_message_that_does_not_fit_have_their_reasons() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Outdated(u32);

    impl MessageType for Outdated {
        const NAME: &str = Text::NAME;
    }

    let network = Network::new();
    let (mut node, talker) = (network.node("listener"), network.node("talker"));
    let _wrong = talker.publisher::<Tick>("wrong").unwrap();
    let reason = run(Hear::new("wrong", ""), &mut node).unwrap_err();
    assert_eq!(reason, "the publisher's type is rosgraph_msgs/msg/Clock, not std_msgs/msg/String");

    let said = node.subscription::<Text>("said").unwrap();
    let (mut next, outdated) = (pin!(said.next()), talker.publisher("said").unwrap());
    until(|| {
        outdated.publish(Outdated(u32::MAX)).unwrap();
        let heard = next.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        heard.map(|it| assert!(it.unwrap_err().to_string().contains("does not fit"))).is_ready()
    });
    get_through(&talker.publisher("said").unwrap(), &said, "fits");
}

#[test]
fn simulated_time_neither_jumps_at_first_nor_goes_back() {
    tree! {
        tree Pause(_board: &mut Blackboard<()>) { Wait(3600s) }
    }

    let mut network = Network::new();
    let clock = network.node("simulator").publisher("/clock").unwrap();
    network.0.use_sim_time = true;
    let node = network.node("robot");
    let set = |sec| {
        until(|| {
            clock.publish(Tick(Time { sec, nanosec: 0 })).unwrap();
            node.stamp().sec == sec
        });
        node.now().as_secs()
    };

    let (mut driver, mut board) = (node.driver(), Blackboard::new(()));
    let mut run = pin!(driver.run(Pause::new(), &mut board));
    let mut is_pending =
        || (0..3).all(|_| run.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert!(is_pending());
    assert_eq!([set(50_000), set(53_000), set(10), set(609)], [0, 3000, 3000, 3599]);
    assert!(is_pending());
    set(610);
    assert_eq!(block_on(run), End::Success);

    let mut board = Blackboard::new(());
    let mut sec = 610;
    let report = node.tick_loop(1).run_with(Pause::new(), &mut board, |_, _| {
        sec += 1200;
        set(sec);
    });
    assert_eq!((report.ticks, board.now()), (4, Duration::from_secs(3600)));
}

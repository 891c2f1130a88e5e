//! Against Eclipse Cyclone DDS, which `peer.py` drives.

use std::io::{BufRead, BufReader, Write};
use std::pin::pin;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use pleach::{Action, Status, tree};
use pleach_ros::{CallService, Middleware, Node, ServiceType, Time};

use crate::actions::{Ask, under_way};
use crate::fixtures::{
    Add, Count, CountServer, LONG, Network, Text, get_through, run, text, until,
};
use crate::services::Sum;
use crate::topics::Hear;

struct Peer {
    process: Child,
    output: mpsc::Receiver<String>,
    unclaimed: Vec<String>,
}

impl Peer {
    fn new(network: &Network) -> Self {
        let mut process = Command::new("python3")
            .args(["tests/network/peer.py", &network.0.domain_id.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, output)) = (process.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(lines).lines().try_for_each(|it| sender.send(it.unwrap()))
        });
        let mut peer = Self { process, output, unclaimed: Vec::new() };
        peer.expect("ready");
        peer
    }

    fn tell(&mut self, command: &str) -> &mut Self {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{command}\n").as_bytes()).unwrap();
        self
    }

    /// Stands still for a second, as on a busy machine, while `work` goes on.
    fn stall_during(&self, work: impl FnOnce()) {
        let id = self.process.id();
        let signal = |name| {
            let kill = Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status();
            assert!(kill.unwrap().success());
        };
        signal("STOP");
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_secs(1));
                signal("CONT");
            });
            work();
        });
    }

    /// Waits for these lines, in any order.
    #[track_caller]
    fn expect(&mut self, lines: &str) {
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            while !self.unclaimed.iter().any(|it| it == line) {
                match self.output.recv_timeout(LONG) {
                    Ok(heard) => self.unclaimed.push(heard),
                    Err(_) => panic!("no `{line}` in {:#?}", self.unclaimed),
                }
            }
            self.unclaimed.retain(|it| it != line);
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn network() -> Network {
    let mut network = Network::new();
    network.0.middleware = Middleware::CycloneDds;
    network
}

#[test]
fn names_types_and_qos_are_those_of_ros_2() {
    let mut network = network();
    network.0.use_sim_time = true;
    let (mut peer, node) = (Peer::new(&network), network.node("/robot/mission"));
    let _server = node.action_server::<Count>("served").unwrap();
    let _client = node.action_client::<Count>("/called").unwrap();
    let _service = node.service_client::<Add>("~/add").unwrap();
    node.publisher("/said").unwrap().publish(text("hello")).unwrap();
    peer.expect("
        reader rq/robot/served/_action/send_goalRequest test_msgs::action::dds_::Count_SendGoal_Request_ reliable volatile
        writer rr/robot/served/_action/send_goalReply test_msgs::action::dds_::Count_SendGoal_Response_ reliable volatile
        reader rq/robot/served/_action/get_resultRequest test_msgs::action::dds_::Count_GetResult_Request_ reliable volatile
        writer rr/robot/served/_action/get_resultReply test_msgs::action::dds_::Count_GetResult_Response_ reliable volatile
        reader rq/robot/served/_action/cancel_goalRequest action_msgs::srv::dds_::CancelGoal_Request_ reliable volatile
        writer rr/robot/served/_action/cancel_goalReply action_msgs::srv::dds_::CancelGoal_Response_ reliable volatile
        writer rt/robot/served/_action/feedback test_msgs::action::dds_::Count_FeedbackMessage_ reliable volatile
        writer rt/robot/served/_action/status action_msgs::msg::dds_::GoalStatusArray_ reliable transient_local
        writer rq/called/_action/send_goalRequest test_msgs::action::dds_::Count_SendGoal_Request_ reliable volatile
        reader rt/called/_action/feedback test_msgs::action::dds_::Count_FeedbackMessage_ reliable volatile
        reader rt/called/_action/status action_msgs::msg::dds_::GoalStatusArray_ reliable transient_local
        writer rq/robot/mission/addRequest example_interfaces::srv::dds_::AddTwoInts_Request_ reliable volatile
        reader rr/robot/mission/addReply example_interfaces::srv::dds_::AddTwoInts_Response_ reliable volatile
        writer rt/said std_msgs::msg::dds_::String_ reliable volatile
        reader rt/clock rosgraph_msgs::msg::dds_::Clock_ best_effort volatile
        heard hello
    ");
    until(|| node.stamp() == Time { sec: 1234, nanosec: 5 });
}

#[test]
fn services_and_topics_work_both_ways() {
    struct Reset;

    impl ServiceType for Reset {
        const NAME: &str = "std_srvs/srv/Empty";
        type Request = ();
        type Response = ();
    }

    tree! {
        tree CallEmpty(_node: &mut Node) {
            run CallService::<Reset>::new("/peer/reset", ()).wait_for_server(LONG).server_timeout(LONG)
        }
    }

    let mut network = network();
    let (mut peer, mut node) = (Peer::new(&network), network.node("client"));
    let _before_discovery = node.subscription::<Text>("map").unwrap();
    let _adder = node.serve::<Add>("add", |(a, b)| a + b).unwrap();
    assert_eq!(run(Sum::new("/peer/add", 20, 22), &mut node), Ok(()));
    assert_eq!(run(CallEmpty::new(), &mut node), Ok(()));
    peer.tell("add 3 4").expect("sum 7");
    for (topic, message) in [("map", "the map"), ("scan", "a scan"), ("map", "the map")] {
        assert_eq!(run(Hear::new(topic, message), &mut node), Ok(()));
    }

    network.0.middleware = Middleware::FastDds;
    let reason = run(Sum::new("/peer/add", 1, 2), &mut network.node("misfit")).unwrap_err();
    assert!(reason.ends_with("set RMW_IMPLEMENTATION=rmw_cyclonedds_cpp"), "{reason}");
}

#[test]
fn our_client_gets_over_a_lost_answer_a_late_one_and_a_killed_server() {
    const UNANSWERED: i32 = 7;
    const ANSWERED_LATE: i32 = 8;

    let network = network();
    let (mut peer, mut node) = (Peer::new(&network), network.node("client"));
    assert_eq!(run(Ask::new("/peer/count", 3), &mut node), Ok(()));
    assert_eq!(run(Ask::new("/peer/count", UNANSWERED), &mut node), Ok(()));

    let mut tree = Ask::new("/peer/count", ANSWERED_LATE);
    assert_eq!(tree.tick(&mut node), Status::Running);
    tree.halt(&mut node);
    peer.expect("goal 8 \n cancel of an unknown goal");
    peer.tell("answer").expect("cancel 8");

    let mut leaf = under_way("/peer/count", &mut node);
    drop(peer);
    let mut peer = Peer::new(&network);
    until(|| leaf.tick(&mut node) == Status::Failure);
    assert_eq!(run(Ask::new("/peer/count", 4), &mut node), Ok(()));
    peer.expect("goal 4");
    assert!(!peer.unclaimed.iter().any(|line| line.starts_with("goal")), "an old goal came again");
}

#[test]
fn a_goal_is_lost_once_its_killed_servers_lease_runs_out() {
    let network = network();
    let (peer, mut node) = (Peer::new(&network), network.node("client"));
    let mut leaf = under_way("/peer/count", &mut node);
    drop(peer);
    until(|| leaf.tick(&mut node) == Status::Failure);
}

#[test]
fn a_publisher_that_offers_less_is_heard_too_and_no_old_message_comes_again() {
    let network = network();
    let (mut peer, node) = (Peer::new(&network), network.node("listener"));
    let news = node.subscription::<Text>("news").unwrap();
    let publisher = network.node("talker").publisher("news").unwrap();
    get_through(&publisher, &news, "careful");

    let mut next = pin!(news.next());
    let mut heard = || next.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    peer.tell("hurry").expect("reader rt/news std_msgs::msg::dds_::String_ best_effort volatile");
    assert!(heard().is_pending());
    until(|| {
        peer.tell("tell");
        news.latest() == Some(text("hurried"))
    });
    until(|| {
        publisher.publish(text("careful again")).unwrap();
        news.latest() == Some(text("careful again"))
    });
}

#[test]
fn our_server_keeps_to_the_protocol() {
    let network = network();
    let (mut peer, _server) = (Peer::new(&network), CountServer::new(&network));
    // The statuses are 2 executing, 4 succeeded, 5 cancelled, 6 aborted and 0 unknown.
    peer.tell("send 1 2").expect("answer 1 True \n result 1 4 \n statuses 4");
    peer.tell("send 2 -1").expect("answer 2 False \n result 2 0");
    peer.tell("send 3 1000000").expect("feedback 3 \n statuses 4 2");
    peer.tell("send 4 1000000").expect("result 3 6 \n feedback 4 \n statuses 4 6 2");
    peer.tell("cancel 3").expect("cancelling 3 0");
    peer.tell("cancel 9").expect("cancelling 2 0");
    peer.tell("cancel 4").expect("cancelling 0 1 \n result 4 5");
    peer.tell("send 5 1000000").expect("feedback 5");
    peer.tell("cancel 0").expect("cancelling 0 1 \n result 5 5 \n statuses 4 6 5 5");
    peer.tell("send 1 2").expect("answer 1 False");
}

#[test]
fn a_peer_that_is_slow_to_find_us_gets_the_first_goal_request_and_message() {
    let network = network();
    let (mut peer, mut node) = (Peer::new(&network), network.node("client"));
    assert_eq!(run(Hear::new("map", "the map"), &mut node), Ok(()));
    peer.stall_during(|| assert_eq!(run(Ask::new("/peer/count", 3), &mut node), Ok(())));
    peer.stall_during(|| assert_eq!(run(Sum::new("/peer/add", 1, 2), &mut node), Ok(())));
    peer.stall_during(|| node.publisher("said").unwrap().publish(text("stop")).unwrap());
    peer.expect("heard stop");
    assert!(!peer.unclaimed.iter().any(|line| line.starts_with("heard")), "{:?}", peer.unclaimed);
}

use pleach::goal::SendGoal;
use pleach::xml::load::Registry;
use pleach::xml::{tree_nodes_model, xml_tree};
use pleach::{Action, Blackboard, End, Status, tree};
use pleach_ros::{ActionType, CallAction, CallService, Node, Publish, Receive};

use crate::fixtures::{
    Add, Count, CountServer, ENDLESS, LONG, Network, Text, drive, run, text, until,
};

tree! {
    pub tree Ask(_node: &mut Node, name: &'static str, goal: i32) {
        Sequence {
            let total: i32 = run CallAction::<Count>::new(name, goal).wait_for_server(LONG).server_timeout(LONG),
            if total == goal,
        }
    }
}

/// A leaf whose endless goal has been accepted.
pub fn under_way(name: &str, node: &mut Node) -> CallAction<Count> {
    let mut leaf =
        CallAction::<Count>::new(name, ENDLESS).wait_for_server(LONG).server_timeout(LONG);
    leaf.cancel_timeout = leaf.server_timeout;
    leaf.start(node);
    until(|| {
        assert_eq!(leaf.tick(node), Status::Running);
        leaf.feedback.is_some()
    });
    leaf
}

#[test]
fn a_goal_succeeds_is_aborted_or_is_rejected() {
    let network = Network::new();
    let (_server, mut node) = (CountServer::new(&network), network.node("client"));
    assert_eq!(run(Ask::new("count", 3), &mut node), Ok(()));
    assert_eq!(run(Ask::new("/count", 13), &mut node).unwrap_err(), "the server aborted the goal");
    let rejection = run(Ask::new("count", -1), &mut node).unwrap_err();
    assert!(rejection.starts_with("the goal was rejected"), "{rejection}");
}

#[test]
fn a_bad_name_a_wrong_type_and_a_missing_server_have_their_reasons() {
    struct Other;

    impl ActionType for Other {
        const NAME: &str = "test_msgs/action/Other";
        type Goal = i32;
        type Result = i32;
        type Feedback = ();
    }

    tree! {
        tree Search(_node: &mut Node) {
            run CallAction::<Count> { wait_for_service_timeout: Some(50), ..CallAction::new("nobody", 1) }
        }
    }

    let network = Network::new();
    let mut node = network.node("client");
    let _server = network.node("server").action_server::<Other>("other").unwrap();
    let reason = run(Ask::new("two words", 1), &mut node).unwrap_err();
    assert!(reason.starts_with("`two words` is not a name in ROS 2"), "{reason}");
    let reason = run(Ask::new("other", 1), &mut node).unwrap_err();
    assert!(reason.ends_with("is test_msgs/action/Other, not test_msgs/action/Count"), "{reason}");
    assert_eq!(run(Search::new(), &mut node).unwrap_err(), "the server was not found within 50ms");
}

#[test]
fn an_interruption_holds_until_the_server_has_the_cancel_and_winds_its_tree_down() {
    let network = Network::new();
    let (server, mut node) = (CountServer::new(&network), network.node("client"));
    let mut leaf = under_way("count", &mut node);
    assert!(Action::<Node>::holds(&leaf));
    until(|| leaf.wind_down(&mut node) == Status::Running && !Action::<Node>::holds(&leaf));
    server.expect(&["start 1000000", "brake", "Halted"]);
    assert_eq!(run(Ask::new("count", 2), &mut node), Ok(()));
}

#[test]
fn a_halt_just_before_the_program_ends_still_cancels() {
    let network = Network::new();
    let (server, mut node) = (CountServer::new(&network), network.node("client"));
    assert_eq!(run(Ask::new("count", 0), &mut node), Ok(()));
    server.expect(&["start 0", "Success"]);

    let mut tree = Ask::new("count", ENDLESS);
    assert_eq!(tree.tick(&mut node), Status::Running);
    server.expect(&["start 1000000"]);
    tree.halt(&mut node);
    drop(node);
    server.expect(&["brake", "Halted"]);
}

#[test]
fn a_new_input_pre_empts_the_goal() {
    let network = Network::new();
    let (server, node) = (CountServer::new(&network), network.node("client"));
    let client = node.action_client::<Count>("count").unwrap();
    let mut leaf = SendGoal::new(client, |board: &Blackboard<i32>| board.data)
        .on_feedback(|board, _| board.data = 2);
    let mut board = Blackboard::new(ENDLESS);
    until(|| leaf.tick(&mut board) == Status::Success);
    server.expect(&["start 1000000", "brake", "Halted", "start 2", "Success"]);
}

#[test]
fn another_client_pre_empts_a_goal_but_not_with_one_that_is_rejected() {
    let network = Network::new();
    let (server, mut node) = (CountServer::new(&network), network.node("client"));
    let (mut leaf, mut other) = (under_way("count", &mut node), network.node("other"));
    assert!(run(Ask::new("count", -1), &mut other).is_err());
    assert_eq!(leaf.tick(&mut node), Status::Running);
    assert_eq!(run(Ask::new("count", 1), &mut other), Ok(()));
    until(|| leaf.tick(&mut node) == Status::Failure);
    assert!(leaf.result.is_some());
    server.expect(&["start 1000000", "brake", "Halted", "start 1", "Success"]);
}

#[test]
fn a_server_that_is_stopped_aborts_its_goal_and_its_successor_gets_no_old_one() {
    let network = Network::new();
    let (server, mut node) = (CountServer::new(&network), network.node("client"));
    let mut leaf = under_way("count", &mut node);
    drop(server);
    until(|| leaf.tick(&mut node) == Status::Failure);
    assert!(leaf.result.is_some());

    let server = CountServer::new(&network);
    assert_eq!(run(Ask::new("count", 1), &mut node), Ok(()));
    server.expect(&["start 1", "Success"]);
}

#[test]
fn an_action_is_offered_once_and_rejects_goals_after_its_server() {
    let network = Network::new();
    let (mut node, server) = (network.node("client"), network.node("server"));
    let first = server.action_server::<Count>("count").unwrap();
    assert!(server.action_server::<Count>("count").is_err());
    drop(first);
    assert!(run(Ask::new("count", 1), &mut node).unwrap_err().starts_with("the goal was rejected"));
    assert!(server.action_server::<Count>("count").is_ok());
}

#[test]
fn every_leaf_serves_in_xml() {
    xml_tree! {
        tree Leaves(node: &mut Node) from "tests/network/leaves.xml" {
            nodes {
                CountTo => CallAction<Count>,
                Sum => CallService<Add>,
                Say => Publish<Text>,
                Hear => Receive<Text>,
            },
        }
    }

    let network = Network::new();
    let (_server, mut node) = (CountServer::new(&network), network.node("client"));
    let _adder = node.serve::<Add>("add", |(a, b)| a + b).unwrap();
    let said = node.subscription::<Text>("said").unwrap();
    let mut tree = Leaves::new();
    tree.keys.terms.set((2, 3));
    tree.keys.greeting.set(text("hello"));
    assert_eq!(drive(&mut tree, &mut node), End::Success);
    assert_eq!((tree.keys.total.get(), tree.keys.sum.get()), (Some(&3), Some(&5)));
    assert!(tree.keys.at.get().is_some());
    assert_eq!((tree.keys.heard.take(), said.latest()), (Some(text("hello")), Some(text("hello"))));
    assert!(tree_nodes_model::<Leaves>().to_string().contains(r#"name="server_timeout""#));
}

#[test]
fn every_leaf_serves_in_a_loaded_mission() {
    let mut nodes = Registry::<Node>::new();
    nodes.action::<CallAction<Count>>("CountTo").action::<CallService<Add>>("Sum");
    nodes.action::<Publish<Text>>("Say").action::<Receive<Text>>("Hear");
    let text_with_key = include_str!("leaves.xml").replace(r#"goal="3""#, r#"goal="{goal}""#);
    let mut tree = nodes.load_text(&text_with_key).unwrap().tree();
    tree.set("goal", 3_i32).unwrap();
    tree.set("terms", (2_i64, 3_i64)).unwrap();
    tree.set("greeting", text("hello")).unwrap();

    let network = Network::new();
    let (_server, mut node) = (CountServer::new(&network), network.node("client"));
    let _adder = node.serve::<Add>("add", |(a, b)| a + b).unwrap();
    let _said = node.subscription::<Text>("said").unwrap();
    assert_eq!(drive(&mut tree, &mut node), End::Success);
    assert_eq!((tree.get::<i32>("total"), tree.get::<i64>("sum")), (Some(&3), Some(&5)));
    assert_eq!(tree.get::<Text>("heard"), Some(&text("hello")));
}

//! A goal on a server whose every reply the test makes.

use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use pleach::Status::{Failure, Running, Success};
use pleach::goal::{Client, Outcome, Replies, SendGoal};
use pleach::observe::{Event, LastFailure, Observer};
use pleach::shape::NodeId;
use pleach::{Blackboard, End, Status, tree};
use tokio::time::sleep;

use crate::fixtures::{ms, on_tokio, tick_times};

#[derive(Clone, Default)]
struct Server(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    goals: Vec<Replies<u32, &'static str>>,
    heard: Vec<String>,
    is_away: bool,
    waiting: Option<Waker>,
}

impl Client for Server {
    type Goal = [f64; 2];
    type Feedback = u32;
    type Result = &'static str;

    fn send(&self, [goal, _]: [f64; 2], replies: Replies<u32, &'static str>) {
        let mut state = self.0.lock().unwrap();
        state.heard.push(format!("goal {goal}"));
        state.goals.push(replies);
    }

    fn poll_ready(&self, task: &mut Context<'_>) -> Poll<()> {
        let mut state = self.0.lock().unwrap();
        state.waiting = Some(task.waker().clone());
        if state.is_away { Poll::Pending } else { Poll::Ready(()) }
    }
}

impl Server {
    fn goal(&self, index: usize) -> Replies<u32, &'static str> {
        self.0.lock().unwrap().goals[index].clone()
    }

    fn accept(&self, index: usize) {
        let state = Arc::clone(&self.0);
        let cancel = move || state.lock().unwrap().heard.push(format!("cancel #{index}"));
        self.goal(index).accepted(cancel);
    }

    fn heard(&self) -> Vec<String> {
        self.0.lock().unwrap().heard.clone()
    }
}

#[derive(Default)]
struct Robot {
    server: Server,
    target: [f64; 2],
    is_blocked: bool,
    news: Vec<String>,
}

type Board = Blackboard<Robot>;

tree! {
    tree Go(board: &mut Board) {
        Guard(!board.is_blocked, wake = pleach::Wake::ON_CHANGE) {
            run SendGoal::<Board, Server>::new(board.server.clone(), |board| board.target)
                .on_feedback(|board, left| board.news.push(left.to_string()))
                .on_result(|board, result| board.news.push(result.to_string()))
                .wait_for_server(ms(500))
                .server_timeout(ms(100))
                .cancel_timeout(ms(50))
        }
    }
}

struct Stage {
    tree: Go,
    board: Board,
    last: LastFailure,
}

impl Stage {
    fn new() -> (Self, Server) {
        let board = Board::default();
        let server = board.server.clone();
        (Self { tree: Go::new(), board, last: LastFailure::new() }, server)
    }

    /// The first goal has been sent.
    fn sent() -> (Self, Server) {
        let (mut stage, server) = Self::new();
        assert_eq!(stage.after(0), Running);
        (stage, server)
    }

    fn accepted() -> (Self, Server) {
        let (mut stage, server) = Self::sent();
        server.accept(0);
        assert_eq!(stage.after(0), Running);
        (stage, server)
    }

    fn after(&mut self, millis: u64) -> Status {
        self.board.advance(ms(millis));
        self.tree.tick_observed(&mut self.board, &mut self.last)
    }

    #[track_caller]
    fn fails_after(&mut self, millis: u64, reason: &str) {
        assert_eq!(self.after(millis), Failure);
        assert_eq!(self.last.get().unwrap().reason(), Some(reason));
    }
}

#[test]
fn a_slow_server_may_take_any_time_once_it_has_accepted() {
    let (mut stage, server) = Stage::sent();
    assert_eq!(stage.after(99), Running);
    server.accept(0);
    server.goal(0).feedback(9);
    server.goal(0).feedback(8);
    assert_eq!([stage.after(1), stage.after(1_000_000)], [Running, Running]);
    server.goal(0).feedback(0);
    server.goal(0).finished(Outcome::Succeeded, "arrived");
    assert_eq!(stage.after(1), Success);
    assert_eq!(stage.board.news, ["8", "0", "arrived"]);
    assert_eq!(server.heard(), ["goal 0"]);
}

#[test]
fn a_silent_server_fails_the_leaf_and_its_late_acceptance_is_cancelled() {
    let (mut stage, server) = Stage::sent();
    stage.fails_after(100, "the server did not answer within 100ms");
    server.accept(0);
    server.accept(0);
    assert_eq!(server.heard(), ["goal 0", "cancel #0"]);
}

#[test]
fn each_bad_end_has_its_reason() {
    type Reply = fn(Replies<u32, &'static str>);
    let cases: [(Reply, &str, &[&str]); 4] = [
        (|it| it.rejected("too far"), "the goal was rejected: too far", &[]),
        (|it| it.finished(Outcome::Aborted, "stuck"), "the server aborted the goal", &["stuck"]),
        (|it| it.cancelled(), "someone else cancelled the goal", &[]),
        (|it| it.lost("it crashed"), "the goal was lost: it crashed", &[]),
    ];
    for (reply, reason, news) in cases {
        let (mut stage, server) = Stage::sent();
        reply(server.goal(0));
        stage.fails_after(0, reason);
        assert_eq!(stage.board.news, news);
    }
}

#[test]
fn a_restarted_server_loses_the_goal_and_takes_the_next() {
    let (mut stage, server) = Stage::accepted();
    server.0.lock().unwrap().goals.clear();
    stage.fails_after(0, "the goal was lost: the client stopped listening");

    server.0.lock().unwrap().is_away = true;
    assert_eq!([stage.after(0), stage.after(499)], [Running, Running]);
    server.0.lock().unwrap().is_away = false;
    assert_eq!([stage.after(0), stage.after(99)], [Running, Running]);
    server.goal(0).finished(Outcome::Succeeded, "arrived");
    assert_eq!(stage.after(0), Success);
    assert_eq!(server.heard(), ["goal 0", "cancel #0", "goal 0"]);
}

#[test]
fn no_goal_is_left_waiting_for_a_server_that_never_comes() {
    let (mut stage, server) = Stage::new();
    server.0.lock().unwrap().is_away = true;
    assert_eq!(stage.after(0), Running);
    stage.fails_after(500, "the server was not found within 500ms");
    assert!(server.heard().is_empty());
}

#[test]
fn a_result_may_overtake_the_acceptance() {
    let (mut stage, server) = Stage::sent();
    server.goal(0).finished(Outcome::Succeeded, "arrived");
    server.goal(0).finished(Outcome::Aborted, "again");
    assert_eq!(stage.after(0), Success);
    server.accept(0);
    assert_eq!(stage.board.news, ["arrived"]);
    assert_eq!(server.heard(), ["goal 0"]);
}

#[test]
fn a_new_input_replaces_the_goal_and_the_old_ones_replies_are_ignored() {
    let (mut stage, server) = Stage::sent();
    for target in [1.0, 2.0] {
        stage.board.target[0] = target;
        assert_eq!(stage.after(1), Running);
    }
    assert_eq!(server.heard(), ["goal 0"], "one goal is unanswered at a time");
    server.accept(0);
    assert_eq!(stage.after(1), Running);
    assert_eq!(server.heard(), ["goal 0", "goal 2"]);

    server.accept(1);
    assert_eq!(stage.after(1), Running);
    server.goal(0).feedback(7);
    server.goal(0).finished(Outcome::Aborted, "pre-empted");
    assert_eq!(stage.after(1), Running);
    assert_eq!(server.heard(), ["goal 0", "goal 2", "cancel #0"]);
    assert!(stage.board.news.is_empty());
}

#[test]
fn a_new_goal_neither_succeeds_nor_is_replaced_while_the_old_one_may_be_running() {
    for is_acknowledged in [true, false] {
        let (mut stage, server) = Stage::accepted();
        stage.board.target[0] = 1.0;
        stage.after(0);
        server.goal(1).finished(Outcome::Succeeded, "arrived");
        assert_eq!(stage.after(0), Running);
        stage.board.target[0] = 2.0;
        assert_eq!(stage.after(49), Running);
        stage.board.target[0] = 1.0;
        if is_acknowledged {
            server.goal(0).cancelled();
            assert_eq!(stage.after(1), Success);
        } else {
            stage.fails_after(1, "the server did not acknowledge the cancel within 50ms");
        }
        assert_eq!(server.heard(), ["goal 0", "goal 1", "cancel #0"]);
    }
}

#[test]
fn success_of_a_goal_that_is_out_of_date_is_no_success() {
    let (mut stage, server) = Stage::accepted();
    server.goal(0).finished(Outcome::Succeeded, "the old place");
    stage.board.target[0] = 1.0;
    assert_eq!(stage.after(0), Running);
    assert_eq!(server.heard(), ["goal 0", "goal 1"]);
}

#[test]
fn a_leaf_that_winds_down_takes_no_result_of_a_goal_that_is_out_of_date() {
    for (target, news) in [(0.0, &["there"][..]), (1.0, &[])] {
        let (mut stage, server) = Stage::sent();
        stage.board.target[0] = target;
        stage.after(0);
        stage.board.is_blocked = true;
        assert_eq!(stage.after(0), Running);
        server.goal(0).finished(Outcome::Succeeded, "there");
        assert_eq!(stage.after(0), Failure);
        assert_eq!(stage.board.news, news);
    }
}

#[test]
fn a_rejected_replacement_fails_once_the_old_goal_has_stopped() {
    for is_acknowledged in [true, false] {
        let (mut stage, server) = Stage::accepted();
        stage.board.target[0] = 1.0;
        stage.after(0);
        server.goal(1).rejected("busy");
        assert_eq!([stage.after(0), stage.after(49)], [Running; 2]);
        if is_acknowledged {
            server.goal(0).cancelled();
            stage.fails_after(0, "the goal was rejected: busy");
        } else {
            stage.fails_after(1, "the server did not acknowledge the cancel within 50ms");
        }
        assert_eq!(server.heard(), ["goal 0", "goal 1", "cancel #0"]);
    }
}

#[test]
fn a_goal_with_a_nan_is_sent_once_and_can_still_change() {
    let (mut stage, server) = Stage::new();
    stage.board.target[1] = f64::NAN;
    stage.after(0);
    server.accept(0);
    stage.after(1);
    stage.board.target[0] = 1.0;
    stage.after(1);
    assert_eq!(server.heard(), ["goal 0", "goal 1"]);
}

#[test]
fn an_interruption_holds_until_the_cancel_is_acknowledged_or_too_late() {
    for is_acknowledged in [true, false] {
        let (mut stage, server) = Stage::accepted();
        stage.board.is_blocked = true;
        assert_eq!([stage.after(0), stage.after(48)], [Running, Running]);
        assert_eq!(server.heard(), ["goal 0", "cancel #0"]);
        if is_acknowledged {
            server.goal(0).cancelled();
        } else {
            assert_eq!(stage.after(1), Running);
        }
        assert_eq!(stage.after(1), Failure);
    }
}

#[test]
fn an_observer_hears_of_a_cancel_that_is_never_acknowledged() {
    #[derive(Default)]
    struct Reasons(Vec<String>);

    impl Observer for Reasons {
        fn event(&mut self, _: NodeId, _: Event) {}

        fn reason(&mut self, node: NodeId, text: &dyn Display) {
            self.0.push(format!("{}: {text}", node.index()));
        }
    }

    let (Stage { mut tree, mut board, .. }, mut reasons) =
        (Stage::accepted().0, Reasons::default());
    assert_eq!(tree.wind_down_observed(&mut board, &mut reasons), Running);
    board.advance(ms(50));
    assert_eq!(tree.wind_down_observed(&mut board, &mut reasons), Failure);
    assert_eq!(reasons.0, ["1: the server did not acknowledge the cancel within 50ms"]);
}

#[test]
fn an_interruption_waits_for_both_goals_in_either_order() {
    for order in [[0, 1], [1, 0]] {
        let (mut stage, server) = Stage::accepted();
        stage.board.target[0] = 1.0;
        stage.after(0);
        server.accept(1);
        stage.board.is_blocked = true;
        assert_eq!(stage.after(0), Running);
        assert_eq!(server.heard(), ["goal 0", "goal 1", "cancel #1", "cancel #0"]);
        let statuses = order.map(|goal| {
            server.goal(goal).cancelled();
            stage.after(1)
        });
        assert_eq!(statuses, [Running, Failure]);
    }
}

#[test]
fn a_halt_or_a_drop_cancels_even_if_the_acceptance_comes_later() {
    for (halts, is_late) in [(true, true), (true, false), (false, true), (false, false)] {
        let (mut stage, server) = if is_late { Stage::sent() } else { Stage::accepted() };
        if halts {
            stage.tree.halt(&mut stage.board)
        } else {
            drop(stage)
        }
        assert!(!server.goal(0).is_wanted());
        if is_late {
            assert_eq!(server.heard(), ["goal 0"]);
            server.accept(0);
        }
        assert_eq!(server.heard(), ["goal 0", "cancel #0"]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_leaf_sleeps_between_messages_and_until_its_limits() {
    let mut board = Board::default();
    let server = board.server.clone();
    server.0.lock().unwrap().is_away = true;
    tokio::spawn(async move {
        sleep(ms(333)).await;
        server.0.lock().unwrap().is_away = false;
        server.0.lock().unwrap().waiting.take().unwrap().wake();
        sleep(ms(11)).await;
        server.accept(0);
        sleep(ms(1000)).await;
        server.goal(0).feedback(1);
        sleep(ms(1000)).await;
        server.goal(0).finished(Outcome::Succeeded, "arrived");
    });
    let ticks = tick_times(on_tokio(), Go::new(), &mut board).await;
    assert_eq!(ticks, (End::Success, vec![0, 333, 344, 377, 1344, 1377, 2344]));

    let ticks = tick_times(on_tokio(), Go::new(), &mut Board::default()).await;
    assert_eq!(ticks, (End::Failure, vec![0, 100]));
}

#[tokio::test(start_paused = true)]
async fn a_sleeping_leaf_sends_a_goal_that_a_later_leaf_has_changed() {
    tree! {
        tree Divert(board: &mut Board) {
            Parallel { use Go, Sequence { Wait(500ms), do board.target[0] = 1.0 } }
        }
    }

    let mut board = Board::default();
    let server = board.server.clone();
    tokio::spawn(async move {
        sleep(ms(5)).await;
        server.accept(0);
    });
    let run = tokio::time::timeout(ms(600), tick_times(on_tokio(), Divert::new(), &mut board));
    assert!(run.await.is_err());
    assert_eq!(board.server.heard(), ["goal 0", "goal 1", "cancel #0"]);
}

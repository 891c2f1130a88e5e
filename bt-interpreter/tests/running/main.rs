//! What models do not ask of the interpreter. The random trees of `tests/differential` try the rest.

mod robot;

use std::thread;
use std::time::Duration;

use pleach_interpreter::{Slot, State};
use pleach_machine::machine::{LaneId, Usage};
use pleach_machine::tree::{Count, Length, Op, Outcome, Thresholds};
use pleach_runtime::Status::{Failure, Running, Success};
use pleach_runtime::observe::Step;
use pleach_runtime::private::Deadline;
use pleach_runtime::{End, Wake};

use self::robot::{Node, Robot};

const SECOND: Duration = Duration::from_secs(1);

fn action() -> Node {
    Node(Op::Run { pattern: None, has_with: false, has_ports: false }, Vec::new())
}

fn actions(count: usize) -> Vec<Node> {
    (0..count).map(|_| action()).collect()
}

fn sequence(children: Vec<Node>) -> Node {
    Node(Op::chain(Outcome::Success), children)
}

fn timeout(child: Node) -> Node {
    Node(Op::Timeout { length: Length::Literal(SECOND), is_strict: false }, vec![child])
}

fn retry(child: Node) -> Node {
    Node(Op::Counted { repeats: Outcome::Failure, count: Count::Literal(3) }, vec![child])
}

#[test]
fn a_tree_wakes_for_its_deadline_and_its_action_and_at_once_for_a_holder() {
    let mut robot = Robot::new(timeout(action()), Running);
    robot.leaves.all[1].holds = true;
    assert_eq!(robot.view().wake(), Wake::POLL);
    robot.step(Step::Tick);
    assert_eq!(robot.view().wake(), Wake::at(SECOND).or(Wake::ON_CHANGE));

    robot.now = SECOND;
    assert_eq!(robot.step(Step::Tick), Running);
    assert_eq!(robot.view().wake(), Wake::ON_CHANGE);
    robot.leaves.all[1].status = Success;
    assert_eq!(robot.step(Step::Tick), Failure);
    assert_eq!(robot.leaves.log, [(1, None), (1, Some(End::Success))]);

    // The holder has had the tick in which its sibling wins, and is yet to be wound down.
    let race = Thresholds { successes: 1, failures: 1, background: false };
    let mut robot = Robot::new(Node(Op::Parallel(race), actions(2)), Running);
    (robot.leaves.all[1].holds, robot.leaves.all[2].status) = (true, Success);
    assert_eq!((robot.step(Step::Tick), robot.view().wake()), (Running, Wake::POLL));
    assert_eq!((robot.step(Step::Tick), robot.view().wake()), (Running, Wake::ON_CHANGE));
}

#[test]
fn steps_allocate_nothing_however_many_children_a_node_has() {
    let random = Node(Op::Random { weights: vec![Count::Literal(1); 70] }, actions(70));
    let mut children = actions(69);
    children
        .push(Node(Op::Custom { has_ports: false, can_skip: false }, vec![retry(timeout(random))]));
    let mut robot =
        Robot::new(Node(Op::Custom { has_ports: false, can_skip: false }, children), Running);
    let allocations = allocation_counter::measure(|| {
        assert_eq!([Step::Tick; 2].map(|step| robot.step(step)), [Running; 2]);
        assert_eq!(robot.view().wake(), Wake::at(SECOND).or(Wake::ON_CHANGE));
        assert_eq!(robot.step(Step::WindDown), Failure);
    });
    assert_eq!(allocations.count_total, 0);
    // Two `@` nodes and 70 actions, of which the last is in the middle of the `Random`.
    let started = Vec::from_iter(robot.leaves.log.iter().filter(|(_, how)| how.is_none()));
    assert_eq!((started.len(), started[71].0, robot.leaves.log.len()), (72, 74 + 35, 144));
}

#[test]
fn siblings_take_no_room_on_the_stack() {
    for op in [Op::chain(Outcome::Success), Op::reactive(Outcome::Success)] {
        let mut robot = Robot::new(Node(op, actions(5_000)), Success);
        let tick = move || (robot.step(Step::Tick), robot.leaves.log.len());
        let ticked = thread::Builder::new().stack_size(64 << 10).spawn(tick).unwrap().join();
        assert_eq!(ticked.unwrap(), (Success, 10_000));
    }
}

#[test]
fn a_state_can_be_read_and_given_to_another_tree() {
    let tree = || retry(timeout(sequence(actions(2))));
    let mut first = Robot::new(tree(), Running);
    first.leaves.all[3].status = Success;
    first.step(Step::Tick);
    let (state, variables) = (first.view().state, &first.program.machine().variables);
    let [attempts, deadline] = [Usage::Attempts(Count::Literal(3)), Usage::Deadline]
        .map(|usage| variables.ids().find(|&id| variables[id].usage == usage).unwrap());
    assert_eq!((state.of(LaneId::ROOT).node, state.get::<u32>(attempts)), (4, 3));
    assert_eq!(state.get::<Deadline>(deadline), Deadline::at(SECOND));

    let mut second = Robot::new(tree(), Failure);
    let mut loaded = State { program: &second.program, words: &mut second.words[..] };
    loaded.set_slot(
        LaneId::ROOT,
        Slot { state: state.index(LaneId::ROOT) as u32, ..Slot::default() },
    );
    loaded.set(attempts, 1_u32);
    assert_eq!(second.step(Step::Tick), Failure);
    assert_eq!(second.leaves.log, [(4, Some(End::Failure))]);
}

#[test]
fn a_tidy_tree_keeps_nothing_of_nodes_that_have_finished() {
    let mut robot = Robot::new(retry(timeout(action())), Success);
    robot.step(Step::Tick);
    assert!(robot.words.iter().any(|&word| word != 0));
    State { program: &robot.program, words: &mut robot.words[..] }.tidy();
    assert!(robot.words.iter().all(|&word| word == 0));
}

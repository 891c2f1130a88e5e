use pleach::tree;

struct Robot {
    goal: Option<u32>,
}

tree! {
    tree Task(robot: &mut Robot, goal: u32) {
        Match(robot.goal) { Some(goal) if goal > 0 => do assert!(robot.goal.is_some(), "{goal}"), _ => Failure }
    }
}

fn main() {}

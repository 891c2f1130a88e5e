use pleach::tree;

struct Robot {
    next: Option<Box<Robot>>,
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Match(robot.next.as_mut()) { Some(robot) => do { let one = 1; robot.steps += one }, None => Failure }
    }
}

fn main() {}

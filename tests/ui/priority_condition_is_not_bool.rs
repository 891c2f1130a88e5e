use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Priority { robot.steps => Success, _ => Failure }
    }
}

fn main() {}

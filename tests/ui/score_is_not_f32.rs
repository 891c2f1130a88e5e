use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Utility { robot.steps => Success, 0.5 => Failure }
    }
}

fn main() {}

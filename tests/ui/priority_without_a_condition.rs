use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Priority { robot.steps > 3 => Success, Failure }
    }
}

fn main() {}

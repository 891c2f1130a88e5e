use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let steps = robot.steps, if steps > 3, do robot.steps = steps }
    }
}

fn main() {}

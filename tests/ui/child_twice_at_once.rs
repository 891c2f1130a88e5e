use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Parallel { Child, Sequence { if robot.steps > 3, Child } }
    }
}

fn main() {}

use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        use Both { if robot.steps > 3 }
    }

    tree Both(_robot: &mut Robot) { Sequence { Child(0), Child(1) } }
}

fn main() {}

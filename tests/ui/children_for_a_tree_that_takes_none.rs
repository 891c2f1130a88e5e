use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        use Plain { if robot.steps > 3 }
    }

    tree Plain(_robot: &mut Robot) { Success }
}

fn main() {}
